//! The submitter's shell settings reach the steps, and change nothing for a job's own code.

use crate::support::{Outcome, Repo, Running, lab, old_shell};

const SCRIPT: &str = "slurm/main/test/test.sbatch";
const SECRET: &str = "plum-walrus-9";

/// These steps read no settings themselves, so any difference is the runtime's.
const NEUTRAL: &str = r#"
on: push
env: { lower: own }
defaults: { run: { shell: 'bash -p {0}' } }
jobs:
  test:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - { id: one, run: "echo '::set-output name=v::é${{ secrets.WORD != '' }}'" }
      - { id: two, run: "test -n '${{ secrets.WORD }}' && touch a.lock" }
      - if: steps.one.outputs.v == 'étrue'
        env: { LOWER: other }
        run: echo "[${{ steps.two.outputs.v }}] ${{ env.lower }} ${{ hashFiles('*.lock') != '' }}" >>"$TRACE"
"#;

const OPTIONS: &str = "allexport:errexit:noclobber:noglob:nounset:physical:pipefail:verbose:xtrace";
const SHOPTS: &str = "dotglob:expand_aliases:extglob:failglob:nocasematch:nullglob:xpg_echo";
const COMMANDS: &[&str] = &[
    "awk", "cat", "cd", "declare", "echo", "env", "export", "git", "local", "mkdir", "printf",
    "read", "rm", "set", "shopt", "unset",
];

type Settings = Vec<(String, String)>;

fn settings(pairs: &[(&str, &str)]) -> Settings {
    let owned = |(name, value): &(&str, &str)| (name.to_string(), value.to_string());
    pairs.iter().map(owned).collect()
}

fn exported_options() -> Settings {
    settings(&[("SHELLOPTS", OPTIONS), ("BASHOPTS", SHOPTS)])
}

fn exported_functions() -> Settings {
    let function = |name| {
        let body = format!(r#"() {{ builtin echo "the user's {name}" >>"$TRACE"; return 1; }}"#);
        (format!("BASH_FUNC_{name}%%"), body)
    };
    COMMANDS.iter().map(function).collect()
}

fn variables() -> Settings {
    settings(&[
        ("BASH_COMPAT", "4.2"),
        ("CDPATH", "/"),
        ("EXECIGNORE", "*/git"),
        ("FUNCNEST", "4"),
        ("GLOBIGNORE", "*.lock"),
        ("LC_ALL", "C.UTF-8"),
        ("POSIXLY_CORRECT", "1"),
        ("TMOUT", "0.001"),
    ])
}

fn profile_text() -> String {
    let mut text = format!(
        "trap 'builtin echo trapped >>\"$TRACE\"' ERR\nset -E -o {}\nshopt -s {}\nIFS=$'\\n'\n",
        OPTIONS.replace(':', " -o "),
        SHOPTS.replace(':', " "),
    );
    for name in COMMANDS {
        text += &format!("builtin alias {name}=false\n");
    }
    text + "function mktemp { false; }\n"
}

fn profile(repo: &Repo) -> Settings {
    let path = repo.write(repo.root.join("profile"), &profile_text());
    settings(&[("BASH_ENV", &path.to_string_lossy())])
}

#[track_caller]
fn start(repo: &Repo, settings: &Settings, command: &[&str]) -> Outcome {
    repo.clear_trace();
    let mut program = repo.command(command[0]);
    program.args(&command[1..]).env("SECRET_WORD", SECRET);
    Running::start(program.envs(settings.iter().cloned())).wait()
}

#[track_caller]
fn assert_changes_nothing(repo: &Repo, settings: &Settings, command: &[&str]) {
    let outcome = start(repo, settings, command).succeeds().never_says(SECRET);
    assert_eq!(repo.trace(), ["[] own true"], "{settings:?} {outcome}");
    let (_, log) = outcome.stdout.split_once("==>").expect("a step has run");
    let is_ours = |line: &str| line.starts_with("==>") || line.starts_with("wf2slurm: ");
    assert!(log.lines().skip(1).all(is_ours), "{settings:?} {outcome}");
}

fn each_kind(repo: &Repo) -> [Settings; 4] {
    [
        exported_options(),
        exported_functions(),
        variables(),
        profile(repo),
    ]
}

fn check_each_kind(bash: &str) {
    let repo = Repo::with_workflow(NEUTRAL);
    for settings in each_kind(&repo) {
        assert_changes_nothing(&repo, &settings, &[bash, SCRIPT]);
    }
}

#[test]
fn no_kind_of_setting_changes_a_job() {
    check_each_kind("bash");
}

#[test]
fn nor_under_the_oldest_bash() {
    let Some(prefix) = old_shell() else { return };
    check_each_kind(&prefix.join("bin/bash").to_string_lossy());
}

/// Its job is submitted by the first one's end, and fails in the first attempt.
const LATE_JOB: &str = r#"
  late:
    needs: test
    runs-on: self-hosted
    strategy: { matrix: { attempt: "${{ fromJSON(format('[{0}]', github.run_number)) }}" } }
    steps: [run: '[[ $GITHUB_RUN_ATTEMPT == 2 ]]']
"#;

#[test]
fn nor_do_they_change_the_driver() {
    let repo = Repo::with_workflow(&format!("{NEUTRAL}{LATE_JOB}"));
    let targets = ["local", "run"].into_iter();
    for target in targets.filter(|target| *target == "local" || lab()) {
        for settings in each_kind(&repo) {
            // The lab's commands are scripts, which the user's settings would break.
            let on_login = ["lab-run", "login", "env"].map(str::to_owned);
            let on_login = on_login.into_iter().filter(|_| target == "run");
            let given = settings
                .iter()
                .map(|(name, value)| format!("{name}={value}"));
            let start_make = |target: &str| {
                let make = ["make", "-s", "-C", "slurm/main", target].map(str::to_owned);
                let words = ["env".to_owned()].into_iter().chain(on_login.clone());
                let words: Vec<String> = words.chain(given.clone()).chain(make).collect();
                let words: Vec<&str> = words.iter().map(String::as_str).collect();
                start(&repo, &Settings::new(), &words).never_says(SECRET)
            };
            start_make(target).fails().says("(1 success, 1 failure)");
            assert_eq!(repo.trace(), ["[] own true"], "{settings:?}");
            start_make("rerun").succeeds().says("(2 success)");
            start_make("logs").succeeds().says("job ended: success");
        }
    }
}

#[test]
fn a_rerun_hands_on_the_users_functions() {
    let mut repo = Repo::new();
    repo.set_env("BASH_FUNC_greet%%", r#"() { echo "$1" >>"$TRACE"; }"#);
    repo.run_steps("- run: greet $GITHUB_RUN_ATTEMPT; false")
        .fails();
    repo.make("main", &["rerun"]).fails();
    assert_eq!(repo.trace(), ["1", "2"]);
}

#[test]
fn nor_does_what_the_configs_setup_leaves_behind() {
    let repo = Repo::new();
    repo.workflow("main", NEUTRAL);
    let setup = profile_text().replace("-o verbose -o xtrace", "");
    let setup = format!("builtin export LC_ALL=C.UTF-8 TMOUT=0.001\n{setup}");
    repo.config(&format!("[defaults]\nsetup = '''{setup}'''"));
    repo.commit();
    repo.build(&[]).succeeds();
    assert_changes_nothing(&repo, &Settings::new(), &["bash", SCRIPT]);
}

#[test]
fn steps_and_the_site_still_get_the_users_functions_and_variables() {
    let mut repo = Repo::new();
    repo.config(
        r#"
        [defaults]
        modules = ["cuda"]
        conda = "venv"
        env = { LC_ALL = "C.UTF-8" }
        setup = 'greet setup; from_setup() { echo "made by setup"; }; export -f from_setup'
        "#,
    );
    repo.steps(
        r#"
        - run: |
            greet "$LOADED $ACTIVE $(from_setup) $(type -t module)"
            greet "$TMOUT $LC_ALL [$(printenv SHELLOPTS CDPATH)] $(cd)"
        - env: { TMOUT: 7, POSIXLY_CORRECT: y }
          run: conda activate other && greet "$TMOUT $POSIXLY_CORRECT $ACTIVE"
        "#,
    );
    repo.commit();
    repo.build(&[]).succeeds();
    let base = repo.root.join("base");
    repo.write(
        base.join("bin/conda"),
        "#!/bin/sh\necho \"export ACTIVE=$3\"\n",
    );
    let profile = format!(
        "module() {{ export LOADED=$2; }}\nconda() {{ echo '{}'; }}\n",
        base.display()
    );
    repo.write(repo.root.join("profile"), &profile);
    repo.hide_programs(&["conda", "mamba", "micromamba"]);
    let settings = settings(&[
        ("BASH_ENV", "${TRACE%/*}/profile"),
        ("BASH_FUNC_greet%%", r#"() { echo "$1" >>"$TRACE"; }"#),
        ("BASH_FUNC_cd%%", "() { echo mine; }"),
        ("CDPATH", "/"),
        ("SHELLOPTS", "noclobber"),
        ("TMOUT", "900"),
    ]);
    for bash in [&["bash", SCRIPT][..], &["bash", "-p", SCRIPT]] {
        start(&repo, &settings, bash).succeeds();
        let expected = [
            "setup",
            "cuda venv made by setup function",
            "900 C.UTF-8 [] mine",
            "7 y other",
        ];
        assert_eq!(repo.trace(), expected, "{bash:?}");
    }
}

#[test]
fn an_action_that_runs_as_a_step_does_is_not_changed_either() {
    let repo = Repo::new();
    repo.steps(
        r#"
        - { id: uv, uses: astral-sh/setup-uv@v6 }
        - run: builtin echo ${{ steps.uv.outputs.uv-version }} >>"$TRACE"
        "#,
    );
    repo.commit();
    repo.build(&[]).succeeds();
    repo.write(repo.root.join("bin/uv"), "#!/bin/bash -p\necho uv 0.9.9\n");
    let profile = "set -f\nIFS=:\nshopt -s expand_aliases\nalias ln=false\nawk() { false; }\n";
    let profile = repo.write(repo.root.join("profile"), profile);
    let settings = settings(&[
        ("BASH_ENV", &profile.to_string_lossy()),
        ("BASH_FUNC_cd%%", "() { false; }"),
    ]);
    start(&repo, &settings, &["bash", SCRIPT]).succeeds();
    assert_eq!(repo.trace(), ["0.9.9"]);
}

#[test]
fn under_sbatch_the_launchers_pass_the_settings_on_and_obey_none() {
    if !lab() {
        return;
    }
    let repo = Repo::new();
    repo.steps(
        r#"
        - shell: bash -p {0}
          run: |
            set -e
            export nodes=mine gpus=mine
            torchrun --nnodes=2 --nproc_per_node=1 train.py
            env SHELLOPTS=xtrace srun --nodes=2 show srun
        "#,
    );
    repo.commit();
    repo.build(&[]).succeeds();
    let show = r#"
        #!/bin/bash -p
        options=$(tr '\0' '\n' </proc/$$/environ | grep ^SHELLOPTS=)
        echo "$nodes $gpus $TMOUT $POSIXLY_CORRECT $(env | grep -c ^BASH_FUNC_) [$options]" >>"$TRACE"
    "#;
    for name in ["torchrun", "show"] {
        repo.write(repo.root.join("bin").join(name), show);
    }

    // In POSIX mode, bash does not start with a function that has a special builtin's name.
    let mut functions = exported_functions();
    functions.retain(|(name, _)| !name.contains("set") && !name.contains("export"));
    let count = functions.len();
    let all = [exported_options(), functions, variables()].concat();
    let all = all.iter().map(|(name, value)| format!("{name}={value}"));
    // The lab's own sbatch and srun go through sh, which drops functions.
    let mut sbatch = repo.command("lab-run");
    sbatch.args(["login", "env"]).args(all);
    sbatch.arg(format!("PATH={}/bin:/usr/bin:/bin", repo.root.display()));
    sbatch.args(["sbatch", "--wait", "--output=log", SCRIPT]);
    let code = Running::start(&mut sbatch).wait().code;
    let log = repo.read("log");
    assert_eq!(code, 0, "{log}");
    let seen = |options| format!("mine mine 0.001 1 {count} [{options}]");
    let expected = ["", "", "SHELLOPTS=xtrace", "SHELLOPTS=xtrace"].map(seen);
    assert_eq!(repo.trace(), expected, "{log}");
}
