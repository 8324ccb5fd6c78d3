//! Several users with one state folder.

use std::fs;

use crate::support::{Outcome, Repo, Running, WF2SLURM, other_users};

const TEAM: &str = "64100";
const OWNER: User = User("65534", TEAM);
const COLLEAGUE: User = User("64102", TEAM);
const OUTSIDER: User = User("64103", "64103");

/// It leaves the secret wherever a step can, in a form that masking does not know.
const CARELESS: &str = r#"
on: push
concurrency: one
jobs:
  test:
    runs-on: cpu
    outputs: { key: '${{ steps.spill.outputs.key }}' }
    steps:
      - id: spill
        env: { KEY: '${{ secrets.KEY }}' }
        run: |
          echo "hello $KEY"
          echo "key=${KEY%-*}" | tee file $RUNNER_TEMP/file $GITHUB_ENV >>$GITHUB_OUTPUT
      - { uses: actions/upload-artifact@v4, with: { name: new-kind, path: file } }
      - { uses: actions/upload-artifact@v3, with: { name: old-kind, path: file } }
      - run: hold spilt; false
"#;

/// A user's number, and that of their second group.
struct User(&'static str, &'static str);

impl User {
    fn command(&self, line: &str) -> Vec<String> {
        let Self(uid, group) = self;
        let become_user = format!("setpriv --reuid={uid} --regid={uid} --groups={group}");
        vec![
            "-c".to_owned(),
            format!("{become_user} bash -c \"$0\""),
            line.to_owned(),
        ]
    }

    fn run(&self, repo: &Repo, line: &str) -> Outcome {
        let command = self.command(line);
        let outcome = repo.run("bash", &Vec::from_iter(command.iter().map(String::as_str)));
        outcome.never_says("Permission denied")
    }

    fn make(&self, repo: &Repo, arguments: &str) -> Outcome {
        self.run(repo, &format!("make -s -C slurm/main {arguments}"))
    }
}

fn project(config: &str) -> Repo {
    let mut repo = Repo::new();
    repo.config(config);
    repo.workflow("main", CARELESS);
    repo.commit();
    repo.build(&[]).succeeds();
    fs::copy(WF2SLURM, repo.root.join("bin/wf2slurm")).expect("the folder is ours");
    repo.write("../gitconfig", "[safe]\ndirectory = *\n");
    repo.set_env("GIT_CONFIG_GLOBAL", repo.root.join("gitconfig"));
    repo.set_env("HOME", repo.root.clone());
    repo.set_env("SECRET_KEY", "plum-walrus");
    repo.run("chmod", &["-R", "a+rwX", ".."]).succeeds();
    repo
}

fn id_of(started: &Outcome) -> &str {
    started.stdout.split(' ').nth(1).expect("the run's id")
}

fn name_of_owner(repo: &Repo) -> String {
    repo.run("id", &["-nu", OWNER.0]).stdout.trim().to_owned()
}

#[test]
fn the_group_reads_a_run_and_reaches_no_secret() {
    if !other_users() {
        return;
    }
    for umask in ["077", "002"] {
        let repo = project(&format!("share-with = '{TEAM}'"));
        let assert_safe = || {
            let search = "grep -rls -D skip plum ../state; find ../state/*/*/* -writable 2>&-";
            assert_eq!(COLLEAGUE.run(&repo, search).stdout, "");
            assert!(!repo.state_files_with("plum").is_empty());
        };
        let line = format!("umask {umask}; make -s -C slurm/main local VAR_FRUIT=plum");
        let run = Running::start(repo.command("bash").args(OWNER.command(&line)));
        repo.await_trace("spilt");
        assert_safe();
        COLLEAGUE.make(&repo, "status").succeeds().says("running");
        let whose = format!("belongs to {}", name_of_owner(&repo));
        for target in ["cancel", "artifacts"] {
            COLLEAGUE.make(&repo, target).fails().says(&whose);
        }
        repo.release("spilt");
        let first = run.wait().fails();
        OWNER.run(&repo, &format!("umask {umask}; make -C slurm/main rerun"));
        assert_safe();

        COLLEAGUE.make(&repo, "status").says("attempt 2: failure");
        COLLEAGUE.make(&repo, "logs").succeeds().says("hello ***");
        let page = COLLEAGUE.run(&repo, "wf2slurm report --out -").succeeds();
        page.says("hello ***").says("old-kind").never_says("plum");
        OUTSIDER.make(&repo, "status").fails().says(&whose);

        let second = COLLEAGUE.make(&repo, "local").fails().says("exit code 1");
        let listed = OWNER.run(&repo, "wf2slurm runs").succeeds();
        listed.says(id_of(&second)).says("2 runs");
        OWNER.make(&repo, "status").says(id_of(&first));
        COLLEAGUE.make(&repo, "clean").says("removed: 1");
        COLLEAGUE.make(&repo, "status").says(id_of(&first));
    }
}

#[test]
fn without_the_key_a_colleague_is_told_whose_run_it_is() {
    if !other_users() {
        return;
    }
    for umask in ["022", "077"] {
        let repo = project("");
        repo.release("spilt");
        let started = OWNER.run(&repo, &format!("umask {umask}; make -sC slurm/main local"));
        let owner = name_of_owner(&repo);
        for line in [
            "make -C slurm/main status",
            &format!("make -C slurm/main logs RUN={}", id_of(&started)),
            "make -C slurm/main local",
            "wf2slurm report",
        ] {
            let refused = COLLEAGUE.run(&repo, line).fails();
            refused
                .says(&format!("belongs to {owner}"))
                .says("share-with");
        }
        COLLEAGUE.run(&repo, "wf2slurm runs").says(&owner);
    }
}

#[test]
fn a_group_that_the_user_is_not_in_shares_nothing() {
    let repo = Repo::new();
    repo.config("share-with = 'no such group'");
    let run = repo.run_steps("- run: 'true'").succeeds();
    run.says("this run is not shared");
    let open = repo.run("find", &["../state", "-name", "private", "-perm", "/077"]);
    assert_eq!(open.succeeds().stdout, "");
}
