//! `run.sh dispatch` and `run.sh scrontab`, and the hand-over from a GitHub runner.

use crate::support::{Outcome, Repo, lab};

/// Each workflow traces its own name.
fn repo_with(workflows: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    let job = r#"{ test: { runs-on: self-hosted, steps: [run: 'echo § "${{ github.event.schedule }}" | xargs echo >>"$TRACE"'] } }"#;
    for (name, on) in workflows {
        repo.workflow(name, &format!("on: {on}\njobs: {}", job.replace('§', name)));
    }
    repo.build(&[]).succeeds();
    repo.commit();
    repo
}

fn dispatch(repo: &Repo, arguments: &[&str]) -> Outcome {
    repo.run("slurm/run.sh", &[&["dispatch"], arguments].concat())
}

#[track_caller]
fn started(repo: &Repo, arguments: &[&str]) -> String {
    let listed = dispatch(repo, &[arguments, &["--list"]].concat())
        .succeeds()
        .stdout;
    listed.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn change(repo: &Repo, path: &str) {
    repo.write(path, &repo.git(&["rev-parse", "HEAD"]));
    repo.commit();
}

#[test]
fn a_push_is_filtered_by_branch_and_tag() {
    let repo = repo_with(&[
        ("all", "push"),
        ("main", "{ push: { branches: [main] } }"),
        ("not-main", "{ push: { branches-ignore: [main] } }"),
        (
            "releases",
            "{ push: { branches: ['releases/**', '!releases/**-alpha'] } }",
        ),
        (
            "versions",
            "{ push: { tags: ['v[12].[0-9]+.*'], paths: [never] } }",
        ),
        ("pulls", "pull_request"),
    ]);
    assert_eq!(started(&repo, &[]), "all main");
    for (branch, expected) in [
        ("releases/a/b", "all not-main releases"),
        ("releases/1-alpha", "all not-main"),
    ] {
        repo.git(&["checkout", "-qb", branch]);
        assert_eq!(started(&repo, &[]), expected, "{branch}");
    }
    for (tag, expected) in [
        ("v1.10.3", "all versions"),
        ("v1x10.3", "all"),
        ("v3.0.0", "all"),
    ] {
        repo.write(
            "event.json",
            &format!(r#"{{ "ref": "refs/tags/{tag}", "before": "000" }}"#),
        );
        assert_eq!(
            started(&repo, &["push", "PAYLOAD=event.json"]),
            expected,
            "{tag}"
        );
    }
}

#[test]
fn a_push_is_filtered_by_the_files_that_it_changes() {
    let repo = repo_with(&[
        ("code", "{ push: { paths: ['src/**', '!**.md'] } }"),
        ("not-docs", "{ push: { paths-ignore: ['**/*.md'] } }"),
        ("top", "{ push: { paths: ['*.jsx?'] } }"),
    ]);
    let start = format!("--since={}", repo.git(&["rev-parse", "HEAD"]));
    for (path, expected) in [
        ("src/a/b.py", "code not-docs"),
        ("src/a.js", "code not-docs"),
        ("a.js", "not-docs top"),
        ("src/notes.md", ""),
        ("README.md", ""),
    ] {
        change(&repo, path);
        assert_eq!(started(&repo, &["push"]), expected, "{path}");
    }
    assert_eq!(started(&repo, &[&start]), "code not-docs top");
    dispatch(&repo, &["--since=lost"])
        .fails()
        .says("names no commit");
    repo.git(&["commit", "--amend", "-qm", "Tidy [skip ci]"]);
    assert_eq!(started(&repo, &[&start]), "");
}

#[test]
fn a_pull_request_is_filtered_by_type_base_and_all_its_commits() {
    let repo = repo_with(&[
        ("code", "{ pull_request: { paths: ['src/**'] } }"),
        ("labelled", "{ pull_request: { types: [labeled] } }"),
        ("stable", "{ pull_request: { branches: [stable] } }"),
    ]);
    repo.git(&["checkout", "-qb", "feature"]);
    change(&repo, "src/a.py");
    change(&repo, "README.md");
    assert_eq!(started(&repo, &["pull_request"]), "code");
    repo.write(
        "event.json",
        r#"{ "action": "labeled", "pull_request": { "base": { "ref": "stable" } } }"#,
    );
    assert_eq!(
        started(&repo, &["pull_request", "PAYLOAD=event.json"]),
        "labelled"
    );
}

#[test]
fn a_git_hook_can_start_what_a_commit_would() {
    let repo = repo_with(&[("one", "push"), ("two", "push"), ("other", "release")]);
    repo.write(
        ".git/hooks/post-commit",
        "#!/bin/sh\nexec slurm/run.sh dispatch --local\n",
    );
    repo.commit();
    assert_eq!(repo.trace(), ["one", "two"]);
}

#[test]
fn a_misspelt_event_or_trigger_is_named() {
    let repo = repo_with(&[("main", "push")]);
    dispatch(&repo, &["pusj"]).fails().says("no event `pusj`");
    dispatch(&repo, &["workflow_dispatch"])
        .fails()
        .says("names one workflow: make -C slurm/WORKFLOW");
    dispatch(&repo, &["watch"])
        .succeeds()
        .says("No workflow starts");
    for (on, code) in [
        ("schedule: [cron: '61 * * * *']", "invalid-cron"),
        ("schedule: [cron: '@daily']", "invalid-cron"),
        ("push: { tags: a, tags-ignore: b }", "conflicting-filters"),
    ] {
        repo.workflow(
            "main",
            &format!("on: {{ {on} }}\njobs: {{ a: {{ runs-on: x, steps: [run: ls] }} }}"),
        );
        repo.build(&[]).says(code);
    }
}

#[test]
fn a_job_cannot_dispatch() {
    let repo = Repo::new();
    let steps = "- uses: actions/checkout@v4\n- run: slurm/run.sh dispatch --local";
    repo.steps(steps);
    repo.build(&[]).succeeds();
    repo.run_here(&[]).fails().says("a job cannot dispatch");
}

fn under_a_runner() -> Repo {
    let mut repo = Repo::new();
    let workflow = r#"
        on: push
        jobs:
          test:
            runs-on: self-hosted
            steps:
              - run: |
                  echo "Summary of § in run $GITHUB_RUN_ID on $GITHUB_REF_NAME" >>"$GITHUB_STEP_SUMMARY"
                  hold §
                  [[ § == good ]]
    "#;
    for name in ["good", "bad"] {
        repo.workflow(name, &workflow.replace('§', name));
    }
    repo.build(&[]).succeeds();
    repo.commit();
    let event = repo.write(
        repo.root.join("event.json"),
        r#"{ "ref": "refs/heads/topic" }"#,
    );
    repo.set_env("GITHUB_EVENT_PATH", event);
    repo.set_env("GITHUB_STEP_SUMMARY", repo.root.join("summary"));
    for (name, value) in [
        ("ACTIONS", "true"),
        ("EVENT_NAME", "push"),
        ("RUN_ID", "77"),
    ] {
        repo.set_env(&format!("GITHUB_{name}"), value);
    }
    repo
}

#[test]
fn the_hand_over_gives_github_the_status_and_the_summaries() {
    if !lab() {
        return;
    }
    let repo = under_a_runner();
    repo.release("good");
    repo.release("bad");
    dispatch(&repo, &["--wait"])
        .exits(1)
        .says("good: success    test")
        .says("bad: failure    test");
    let summary = repo.read(repo.root.join("summary"));
    for text in [
        "### bad: failure",
        "### good: success",
        "Summary of good in run 77 on topic",
    ] {
        assert!(summary.contains(text), "{summary}");
    }
    repo.make("good", &[]).succeeds();
}

#[test]
fn cancelling_on_github_cancels_the_runs() {
    if !lab() {
        return;
    }
    let repo = under_a_runner();
    let step = repo.start_interruptible(&["slurm/run.sh", "dispatch", "--wait"]);
    repo.await_trace("good");
    repo.await_trace("bad");
    // A runner signals only the step's own process.
    repo.run("kill", &["-INT", &step.pid()]).succeeds();
    step.wait().fails();
    assert_eq!(repo.states("good")["test"], "cancelled");
    repo.await_nothing_left();
}

#[test]
fn schedules_become_entries_whose_commands_run() {
    let repo = repo_with(&[
        (
            "nightly",
            "{ schedule: [cron: '0 3 * * MON-FRI', cron: '20/15 4 1 1 *'] }",
        ),
        ("other", "push"),
    ]);
    let table = repo
        .run("slurm/run.sh", &["scrontab"])
        .succeeds()
        .never_says("other")
        .stdout;
    let (_, command) = table.split_once("\n20,35,50 4 1 1 * ").expect(&table);
    assert!(table.contains(
        "#SCRON --job-name=nightly.schedule --time=10
0 3 * * 1-5 "
    ));
    if !lab() {
        return;
    }
    repo.run("bash", &["-c", command]).succeeds();
    repo.make("nightly", &["wait"]).succeeds();
    assert_eq!(repo.trace(), ["nightly 20/15 4 1 1 *"]);
}
