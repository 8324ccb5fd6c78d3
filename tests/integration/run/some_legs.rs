//! `LEG` as a list or a pattern, and what a rerun says about newer code.

use crate::support::Repo;

/// A leg fails until a file has its name.
fn sweep(strategy: &str) -> Repo {
    Repo::with_workflow(&format!(
        r#"
        on: push
        jobs:
          pick:
            runs-on: cpu
            outputs: {{ legs: '["a1", "a2", "b1"]' }}
            steps: [run: 'true']
          test:
            needs: pick
            runs-on: cpu
            strategy: {{ {strategy} }}
            steps:
              - run: echo ${{{{ matrix.n }}}} >>$TRACE; test -e $TRACE-${{{{ matrix.n }}}}
          publish: {{ needs: test, runs-on: cpu, steps: [run: echo publish >>$TRACE] }}
        "#
    ))
}

const FIXED: &str = "max-parallel: 1, matrix: { n: [a1, a2, b1] }";
const LATE: &str = "max-parallel: 1, matrix: { n: '${{ fromJSON(needs.pick.outputs.legs) }}' }";

fn mend(repo: &Repo, legs: &[&str]) {
    for leg in legs {
        repo.write(format!("../trace-{leg}"), "");
    }
    repo.clear_trace();
}

#[test]
fn a_run_of_some_legs_is_never_a_plain_success() {
    for strategy in [FIXED, LATE] {
        let repo = sweep(strategy);
        for (list, legs) in [("LEG=a*", ["a1", "a2"]), ("LEG=b1, a2", ["a2", "b1"])] {
            mend(&repo, &legs);
            let partial = format!("partial success (only job test, {list})");
            let run = repo.make("main/test", &["local", list]);
            run.succeeds().says(&partial);
            assert_eq!(repo.trace(), legs);
            repo.make("main", &["status"]).says(&partial);
        }
        let page = repo.wf2slurm(&["report", "--out", "-"]);
        page.says("<title>main: partial success");
        repo.make("main/test", &["local", "LEG=a1,c*"])
            .fails()
            .says("there is no leg `c*`");
    }
}

#[test]
fn a_rerun_of_some_legs_keeps_the_failures_of_the_others() {
    for strategy in [FIXED, LATE] {
        let repo = sweep(strategy);
        repo.make("main", &["local"]).fails();
        mend(&repo, &["a1", "a2", "b1"]);
        repo.make("main", &["rerun", "LEG=b1,typo"])
            .fails()
            .says("has no leg `typo`");

        // The failure of a1 stands, and must not cancel b1 by fail-fast.
        repo.make("main", &["rerun", "LEG=b*"]).fails();
        let states = Vec::from_iter(repo.status("main").into_iter().map(|it| it.state));
        let wanted = ["success", "failure", "cancelled", "success", "skipped"];
        assert_eq!(states, wanted);
        let shell = "make -s -C slurm/main shell LEG=a1 <<<'echo in $PWD'";
        repo.run("bash", &["-c", shell]).says("/widgets/widgets");
        repo.make("main", &["rerun", "LEG=b1"])
            .says("Nothing to run again");

        repo.make("main", &["rerun"]).succeeds();
        assert_eq!(repo.trace(), ["b1", "a1", "a2", "publish"]);
    }
}

#[test]
fn a_rerun_gives_the_command_that_tests_newer_code() {
    let mut repo = sweep(FIXED);
    repo.set_env("PWD", repo.dir.clone());
    repo.write("code", "broken");
    repo.commit();
    let tested = repo.git(&["rev-parse", "--short=7", "HEAD"]);
    mend(&repo, &["a1"]);
    repo.make("main", &["local", "VAR_SIZE=1"]).fails();
    repo.make("main", &["status"])
        .says(&format!("Commit {tested} on main, push"));
    repo.make("main", &["rerun"]).never_says("warning");

    let command = "make -C slurm/main/test local LEG=a2,b1";
    repo.write("code", "mended");
    repo.make("main", &["rerun"])
        .says(&format!("{command} DIRTY=1 (and give VAR_SIZE as before)"));
    repo.commit();
    repo.make("main/test", &["rerun"])
        .says("HEAD has moved")
        .says(&format!(
            "tests commit {tested} again. To test HEAD: {command} "
        ));

    mend(&repo, &["a2", "b1"]);
    repo.run("bash", &["-c", command]).succeeds();
    assert_eq!(repo.trace(), ["a2", "b1"]);
}
