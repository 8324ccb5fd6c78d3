//! One warning for each kind of thing that a step would do to the account.

use crate::support::Repo;

/// Builds each step list as a job of its own, and demands one warning that names just those of `warned`.
#[track_caller]
fn check(repo: &Repo, code: &str, warned: &[&str], quiet: &[&str]) {
    let mut workflow =
        "on: push\njobs:\n  first: { runs-on: box, steps: [run: 'true'] }\n".to_owned();
    let all: Vec<&str> = warned.iter().chain(quiet).copied().collect();
    for (index, case) in all.iter().enumerate() {
        let keys = match case.contains("steps:") {
            true => (*case).to_owned(),
            false => format!("steps: [run: {case:?}]"),
        };
        workflow += &format!("  j{index}: {{ needs: first, runs-on: box, {keys} }}\n");
    }
    repo.workflow("main", &workflow);
    let built = repo.build(&["--format", "json"]).succeeds();
    let text = built.stdout;
    let json: serde_json::Value = serde_json::from_str(&text).expect("it prints JSON");
    let diagnostics = json["diagnostics"].as_array().into_iter().flatten();
    let found: Vec<_> = diagnostics.filter(|it| it["code"] == code).collect();
    assert_eq!(found.len(), usize::from(!warned.is_empty()), "{text}");

    let jobs = found.iter().flat_map(|it| it["jobs"].as_array()).flatten();
    let indexes =
        jobs.filter_map(|job| job.as_str()?.strip_prefix("main/j")?.parse::<usize>().ok());
    assert_eq!(indexes.map(|index| all[index]).collect::<Vec<_>>(), warned);
}

#[test]
fn installing_on_the_host() {
    let repo = Repo::new();
    repo.write("Makefile", "deps:\n\tpip3 install six\n");
    let warned = [
        "pip install --upgrade .",
        "python3.11 -m pip uninstall -y torch",
        "make deps",
        "uv pip install --system six",
        "conda install -y numpy",
        "conda activate test; pip install --user six",
        "pipx install ruff",
        "steps: [run: . venv/bin/activate, run: pip install six]",
        "steps: [uses: conda-incubator/setup-miniconda@v3, run: pip install six]",
    ];
    let quiet = [
        "source venv/bin/activate && pip install six",
        "conda activate test; conda install numpy; pip install six",
        "conda run -n test pip install six",
        ".venv/bin/python -m pip install six",
        "uv venv; uv pip install six",
        "pip install --target libs six; pip list",
        "container: a, steps: [run: pip install six]",
        "steps: [uses: actions/setup-python@v5, run: pip install six]",
        "steps: [run: echo venv/bin >>$GITHUB_PATH, run: pip install six]",
        "steps: [uses: conda-incubator/setup-miniconda@v3, {run: pip install six, shell: 'bash -el {0}'}]",
    ];
    check(&repo, "installs-on-host", &warned, &quiet);

    repo.config("[defaults]\nhome = 'private'");
    check(&repo, "installs-on-host", &warned[3..5], &warned[..3]);
    repo.config("[defaults]\nconda = 'test'");
    check(&repo, "installs-on-host", &[], &warned[..5]);
}

#[test]
fn deleting_under_the_home() {
    let repo = Repo::new();
    let warned = [
        "rm -rf build ~/.cache",
        "cache=${HOME}/.cache; sudo rm -r \"$cache\"/*",
        "cd ~/work && rm -rf old",
        "find $HOME/logs -delete",
    ];
    let quiet = [
        "rm -rf build $RUNNER_TEMP/a; ls ~",
        "cd ~; cd /tmp; rm a",
        "export HOME=/tmp/h; rm -r $HOME/a",
        "container: a, steps: [run: rm -r ~/a]",
        "env: {HOME: /tmp/h}, steps: [run: rm -r ~/a]",
    ];
    check(&repo, "deletes-in-home", &warned, &quiet);
    repo.config("[defaults]\nhome = 'private'");
    check(&repo, "deletes-in-home", &[], &warned);
}

#[test]
fn killing_by_name() {
    let warned = [
        "pkill -f train.py || true",
        "ray stop --force",
        "kill -9 $(pgrep python)",
        "ps aux | grep serve | awk '{print $2}' | xargs -r kill",
        "container: a, steps: [run: killall python]",
    ];
    let quiet = [
        "./serve & kill $!",
        "pkill -P $$",
        "pgrep python",
        "ps -p $id && kill $id",
    ];
    check(&Repo::new(), "kills-by-name", &warned, &quiet);
}

#[test]
fn a_system_package_manager() {
    let repo = Repo::new();
    let warned = ["apt-get -y install graphviz", "sudo dnf install gcc"];
    let quiet = [
        "apt list --installed",
        "container: a, steps: [run: apt-get update]",
    ];
    check(&repo, "system-packages", &warned, &quiet);
    repo.config("keep-sudo = true");
    check(&repo, "system-packages", &warned[..1], &warned[1..]);
}

#[test]
fn gh_and_ssh() {
    let repo = Repo::new();
    let warned = [
        "gh pr view",
        "env: {GH_TOKEN: '${{ github.token }}'}, steps: [run: gh release list]",
    ];
    let quiet = [
        "gh --version",
        "env: {GH_TOKEN: '${{ secrets.BOT }}'}, steps: [run: gh release list]",
    ];
    check(&repo, "gh-without-token", &warned, &quiet);

    let warned = ["ssh \"$LOGIN\" srun ./check", "rsync -a out/ $HOST:/data"];
    let quiet = [
        "ssh -T git@github.com",
        "rsync -a out/ /data",
        "ssh-keygen -l",
    ];
    check(&repo, "calls-ssh", &warned, &quiet);
}

#[test]
fn expecting_an_earlier_jobs_workspace() {
    let warned = [
        "cat ${{ github.workspace }}/product",
        "cd $GITHUB_WORKSPACE; source activate test; pytest tests",
        "nvidia-smi; ./build/test >/dev/null",
        "steps: [{run: ctest, working-directory: build}]",
        "steps: [{uses: actions/checkout@v4, with: {clean: false}}]",
    ];
    let quiet = [
        "echo done; rm -rf build",
        "git clone $URL code; cd code",
        "echo 1 >count; cat count",
        "cd /shared/build; make test",
        "steps: [uses: actions/checkout@v4, run: make]",
        "steps: [uses: actions/download-artifact@v4, run: ./test]",
    ];
    check(&Repo::new(), "workspace-not-kept", &warned, &quiet);
}
