//! `setup-python`, `setup-uv`, `setup-miniconda` and `setup-micromamba`, with no network.

use crate::support::{Repo, conda, program, torch};

/// Writes a conda channel that has Pythons 3.98 and 3.99, which only print their versions.
const CHANNEL: &str = r##"
import hashlib, io, json, os, sys, tarfile

folder = sys.argv[1] + "/noarch"
os.makedirs(folder)
packages = {}
for name, version in ("python", "3.98.0"), ("python", "3.99.1"), ("pip", "1"), ("tool", "2"):
    index = dict(name=name, version=version, build="0", build_number=0, depends=[], subdir="noarch")
    program = f'#!/bin/sh\n[ "$1" != --version ] || printf "Python "\necho {version}\n'
    files = {"info/index.json": json.dumps(index), "info/files": f"bin/{name}", f"bin/{name}": program}
    path = f"{folder}/{name}-{version}-0.tar.bz2"
    with tarfile.open(path, "w:bz2") as archive:
        for member, text in files.items():
            entry = tarfile.TarInfo(member)
            entry.size, entry.mode = len(text), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))
    digest = hashlib.sha256(open(path, "rb").read()).hexdigest()
    packages[os.path.basename(path)] = dict(index, size=os.path.getsize(path), sha256=digest)
with open(folder + "/repodata.json", "w") as file:
    json.dump({"info": {"subdir": "noarch"}, "packages": packages}, file)
"##;

/// A site that has the named one of the tools, and no way to download anything.
fn site_with(tool: &str) -> Option<Repo> {
    let base = conda()?;
    let mut repo = Repo::new();
    let home = repo.root.join("home");
    let channel = repo.root.join("conda-forge").display().to_string();
    repo.run(base.join("bin/python"), &["-c", CHANNEL, &channel])
        .succeeds();

    let mut hidden = vec!["conda", "mamba", "micromamba", "uv"];
    hidden.retain(|name| *name != tool);
    repo.hide_programs(&hidden);
    match tool {
        "conda" => repo.prepend_path(base.join("condabin")),
        "python" => {}
        _ => drop(program(tool)?),
    }
    repo.set_env("HOME", &home);
    repo.set_env("MAMBA_ROOT_PREFIX", home.join("mamba"));
    repo.set_env("CONDA_PKGS_DIRS", home.join("packages"));
    repo.set_env("CONDA_CHANNELS", format!("file://{channel}"));
    repo.set_env(
        "CONDA_CHANNEL_ALIAS",
        format!("file://{}", repo.root.display()),
    );
    for name in ["MAMBA_OFFLINE", "UV_OFFLINE", "PIP_NO_INDEX"] {
        repo.set_env(name, "true");
    }
    Some(repo)
}

#[test]
fn make_shell_has_the_python_of_the_job() {
    let (Some(python), Some(mut repo)) = (torch(), site_with("conda")) else {
        return;
    };
    repo.prepend_path(python.join("bin"));
    for (action, inputs, version) in [
        ("actions/setup-python@v5", "python-version: '3.11'", "3.11."),
        (
            "conda-incubator/setup-miniconda@v3",
            "python-version: '3.98'",
            "3.98.",
        ),
    ] {
        let steps = format!(
            "- {{ uses: {action}, with: {{ {inputs} }} }}\n\
             - {{ run: 'type -P python >$TRACE; false', shell: 'bash -el {{0}}' }}"
        );
        repo.run_steps(&steps).fails();
        let shell = "make -s -C slurm/main shell <<<'type -P python; python --version'";
        let shown = repo.run("bash", &["-c", shell]).succeeds();
        shown.says(&repo.trace()[0]).says(version);
        let files = repo.files(repo.state());
        assert!(!files.iter().any(|it| it.ends_with("condarc.yml")));
    }
}

#[test]
fn setup_python_gives_the_job_its_own_python_which_uv_installs_into() {
    let (Some(python), Some(mut repo)) = (torch(), site_with("uv")) else {
        return;
    };
    repo.prepend_path(python.join("bin"));
    repo.write(
        "pyproject.toml",
        "[project]\nrequires-python = \">=3.11, <3.12\"\n",
    );
    let steps = r#"
        - uses: actions/checkout@v4
        - uses: actions/setup-python@v5
          id: python
          with: { python-version-file: pyproject.toml, cache: pip }
        - uses: astral-sh/setup-uv@v5
        - run: |
            [[ ${{ steps.python.outputs.python-version }} == 3.11.* ]]
            [[ $(type -P python) == '${{ steps.python.outputs.python-path }}' ]]
            [[ $(pip --version) == *"$RUNNER_TOOL_CACHE"* ]]

            mkdir mine-1.dist-info
            printf 'Metadata-Version: 2.1\nName: mine\nVersion: 1\n' >mine-1.dist-info/METADATA
            printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\n' >mine-1.dist-info/WHEEL
            touch mine.py mine-1.dist-info/RECORD
            python -m zipfile -c mine-1-py3-none-any.whl mine.py mine-1.dist-info
            [[ $(uv python find --system) == "$RUNNER_TOOL_CACHE"/* ]]
            uv pip install --system mine-1-py3-none-any.whl
            cd /; [[ $(python -c 'import mine; print(mine.__file__)') == "$RUNNER_TOOL_CACHE"/* ]]
        - uses: astral-sh/setup-uv@v6
          id: uv
          with: { version: '>=0.5', python-version: '3.11', activate-environment: true }
        - run: |
            [[ $(type -P python) == '${{ steps.uv.outputs.venv }}/bin/python' && $UV_PYTHON == 3.11 ]]
            rm -r "$VIRTUAL_ENV"
        - uses: astral-sh/setup-uv@0123abc # v5.4.2
          with: { python-version: '3.11' }
        - run: test -x .venv/bin/python
    "#;
    repo.run_steps(steps).succeeds();
}

#[test]
fn setup_python_falls_back_on_conda() {
    let Some(repo) = site_with("micromamba") else {
        return;
    };
    let steps = r#"
        - uses: actions/setup-python@v5
          with: { python-version: '3.98' }
        - run: python >>"$TRACE"
    "#;
    repo.run_steps(steps).succeeds();
    assert_eq!(repo.trace(), ["3.98.0"]);
}

#[test]
fn what_the_site_lacks_fails_the_step() {
    let Some(repo) = site_with("python") else {
        return;
    };
    let cases = [
        // Without quotes YAML reads this as 3.1, as it does on GitHub.
        (
            "actions/setup-python@v5, with: { python-version: 3.10 }",
            "found no Python 3.1 ",
        ),
        (
            "actions/setup-python@v5, with: { architecture: x86 }",
            "`architecture` is x86",
        ),
        (
            "astral-sh/setup-uv@v5, with: { version: 0.0.0 }",
            "found no uv 0.0.0",
        ),
        ("conda-incubator/setup-miniconda@v3", "there is no conda"),
    ];
    for (step, message) in cases {
        repo.run_steps(&format!("- {{ uses: {step} }}"))
            .fails()
            .says(message);
    }
}

#[test]
fn version_ranges_mean_what_they_do_on_github() {
    let repo = Repo::new();
    let common = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/templates/runtime/actions/setup/common.sh"
    );
    let satisfies = |range| {
        let check = r#"source "$0"; wf_tool_satisfies 3.11.7 "$1""#;
        repo.run("bash", &["-c", check, common, range]).code == 0
    };
    let holding = "3|3.x|3.11|3.11.7|==3.11.*|>=3.9 <3.12|~=3.9|~3.11.2|^3.9|3.9 - 3.11|<=3.11|*";
    for range in holding.split('|').chain(["3.8 || 3.11"]) {
        assert!(satisfies(range), "{range}");
    }
    for range in "3.1|3.11.8|>3.11|>=3.9,!=3.11|~=3.9.1|~3.10|^2.7|3.8 - 3.10|newest".split('|') {
        assert!(!satisfies(range), "{range}");
    }
}

const ENVIRONMENT: &str = "name: mine\ndependencies:\n  - python=3.98\n  - tool\n";

#[test]
fn setup_miniconda_activates_its_environment_in_login_shells() {
    for tool in ["conda", "micromamba"] {
        let Some(repo) = site_with(tool) else { return };
        repo.write("environment.yml", ENVIRONMENT);
        let steps = r#"
            - uses: actions/checkout@v4
            - uses: conda-incubator/setup-miniconda@v3
              with: { environment-file: environment.yml, python-version: '3.99' }
            - run: echo "$(python) $(tool)" >>"$TRACE"; [[ $CONDA_PREFIX == "$CONDA/envs/test" ]]
              shell: bash -el {0}
            - run: '[[ -z $CONDA_PREFIX$(git status --short) ]]; conda activate test; tool >>"$TRACE"'
        "#;
        repo.run_steps(steps).succeeds();
        assert_eq!(repo.trace(), ["3.99.1 2", "2"]);
    }
}

#[test]
fn setup_miniconda_keeps_an_environment_that_is_named_by_its_path() {
    let Some(repo) = site_with("micromamba") else {
        return;
    };
    let history = repo.write(repo.root.join("kept/conda-meta/history"), "# mine\n");
    let step = format!(
        "- {{ uses: conda-incubator/setup-miniconda@v3, with: {{ activate-environment: {}/kept }} }}",
        repo.root.display()
    );
    repo.run_steps(&step).succeeds();
    assert_eq!(repo.read(history), "# mine\n");
}

#[test]
fn setup_micromamba_creates_the_files_environment() {
    for tool in ["micromamba", "conda"] {
        let Some(repo) = site_with(tool) else { return };
        repo.write("environment.yml", ENVIRONMENT);
        let steps = r#"
            - uses: actions/checkout@v4
            - uses: mamba-org/setup-micromamba@v2
              id: mamba
              with: { environment-file: environment.yml, create-args: pip }
            - run: echo "$(python) $(pip)" >>"$TRACE"
              shell: bash -el {0}
            - run: tool >>"$TRACE"; [[ $CONDA_PREFIX == '${{ steps.mamba.outputs.environment-path }}' ]]
              shell: micromamba-shell {0}
        "#;
        repo.run_steps(steps).succeeds();
        assert_eq!(repo.trace(), ["3.98.0 1", "2"]);
    }
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn test_infras_setup_miniconda_gives_conda_run() {
    for tool in ["conda", "micromamba"] {
        let Some(repo) = site_with(tool) else { return };
        let steps = r#"
            - uses: pytorch/test-infra/.github/actions/setup-miniconda@main
              with: { python-version: '3.98', default-packages: tool }
            - run: ($CONDA_RUN python; $CONDA_RUN tool) >>"$TRACE"
        "#;
        repo.run_steps(steps).succeeds();
        assert_eq!(repo.trace(), ["3.98.0", "2"]);
    }
}
