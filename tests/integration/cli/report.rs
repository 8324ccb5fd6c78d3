//! `wf2slurm report`, on runs that the generated scripts made.

use crate::support::{Repo, lab, program, wait_until};

pub fn report(repo: &Repo, format: &str) -> String {
    let arguments = ["report", "--format", format, "--out", "-"];
    repo.wf2slurm(&arguments).succeeds().stdout
}

/// Each test case's name, with the element that says why it did not pass.
fn cases(repo: &Repo) -> Vec<String> {
    let describe = |case: &str| {
        let name = case.split('"').nth(3).expect("a name");
        let mut outcomes = ["failure", "error", "skipped"].into_iter();
        let outcome = outcomes.find(|it| case.contains(&format!("<{it} ")));
        format!("{name}: {}", outcome.unwrap_or("passed"))
    };
    report(repo, "junit")
        .split("<testcase")
        .skip(1)
        .map(describe)
        .collect()
}

#[test]
fn late_matrices_calls_and_reruns_are_all_there() {
    let repo = Repo::new();
    repo.workflow(
        "inner",
        "on: workflow_call\njobs:\n  pack: { runs-on: cpu, steps: [run: echo packed] }",
    );
    repo.workflow(
        "main",
        r#"
        on: push
        jobs:
          pick:
            runs-on: cpu
            outputs: { sizes: '${{ steps.pick.outputs.sizes }}' }
            steps:
              - { id: pick, run: 'echo "sizes=[1, 2]" >>$GITHUB_OUTPUT; echo ch""osen' }
          build:
            needs: pick
            strategy:
              matrix: { size: '${{ fromJSON(needs.pick.outputs.sizes) }}' }
            uses: ./.github/workflows/inner.yml
          flaky: { runs-on: cpu, steps: [run: 'test -s $TRACE'] }
          allowed: { runs-on: cpu, continue-on-error: true, steps: [run: exit 3] }
          last: { needs: flaky, runs-on: cpu, steps: [run: 'true'] }
        "#,
    );
    repo.commit();
    repo.build(&[]).succeeds();
    repo.make("main", &["local"]).fails();
    let mut wanted = [
        "pick: passed",
        "build.pack (1-build.pack): passed",
        "build.pack (2-build.pack): passed",
        "flaky: failure",
        "allowed: passed",
        "last: skipped",
    ];
    assert_eq!(cases(&repo), wanted);

    repo.write("../trace", "mended");
    repo.make("main", &["rerun"]).succeeds();
    (wanted[3], wanted[5]) = ("flaky: passed", "last: passed");
    assert_eq!(cases(&repo), wanted);
    assert!(report(&repo, "junit").contains("chosen"));
    let page = report(&repo, "html");
    assert_eq!(page.matches("kept from attempt 1").count(), 4);
    assert_eq!(page.matches("chosen").count(), 1);
    assert!(page.contains("exit code 1"), "the first attempt is lost");
}

#[test]
fn an_unfinished_run_of_one_leg_shows_only_its_own_jobs() {
    let repo = Repo::with_workflow(
        "
        on: push
        jobs:
          slow:
            runs-on: cpu
            steps:
              - { name: Wait, run: 'echo >>$TRACE; until [ ! -s $TRACE ]; do sleep 0.1; done' }
          test:
            needs: slow
            runs-on: cpu
            strategy: { matrix: { n: [one, two] } }
            steps: [run: 'true']
          other: { runs-on: cpu, steps: [run: 'true'] }
        ",
    );
    let running = repo.start_make("main/test", &["local", "LEG=two"]);
    wait_until("the step runs", || !repo.trace().is_empty());
    assert_eq!(cases(&repo), ["slow: error", "test (two): error"]);
    let page = report(&repo, "html");
    for text in [
        "was not over",
        "running: Wait",
        "pending: waiting for the jobs",
    ] {
        assert!(page.contains(text), "{text} is missing from {page}");
    }

    repo.clear_trace();
    running.wait().succeeds();
    assert_eq!(cases(&repo), ["slow: passed", "test (two): passed"]);
}

#[test]
fn runs_are_found_where_the_scripts_put_them() {
    let mut repo = Repo::named("mein Größe");
    repo.workflow(
        "main",
        "on: push\njobs:\n  a: { runs-on: cpu, steps: [run: 'true'] }",
    );
    repo.config("state = '${SHARE}/my runs'");
    repo.set_env("SHARE", repo.root.clone());
    repo.set_env("WF2SLURM_STATE", "");
    repo.commit();
    repo.build(&[]).succeeds();
    for origin in [
        "ssh://git@example.com:22/a/b/c.git/",
        "work:d/e",
        "/srv/f/g.git",
        "file:///srv/git/h/i.git",
    ] {
        repo.git(&["remote", "set-url", "origin", origin]);
        repo.wf2slurm(&["report"])
            .exits(1)
            .says("`make` starts one");
        let started = repo.make("main", &["local"]).succeeds().stdout;
        let id = started.split(' ').nth(1).expect("the run's id");
        repo.wf2slurm(&["report"]).succeeds();
        assert!(
            repo.read(format!("run-{id}.html"))
                .contains("main: success")
        );
    }
}

#[test]
fn a_run_on_slurm_has_job_ids_and_sizes() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(
        "on: push\njobs:\n  a: { runs-on: 2gpu, steps: [run: 'echo $SLURM_JOB_ID >>$TRACE'] }",
    );
    repo.make("main", &[]).succeeds();
    let page = report(&repo, "html");
    let job = format!("Slurm job {}<", repo.trace()[0]);
    assert!(page.contains(&job) && page.contains(">2 GPUs<"), "{page}");
}

#[test]
fn the_page_opens_with_what_failed_and_has_artifacts_and_summaries() {
    let repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          test:
            runs-on: cpu
            strategy: { fail-fast: false, matrix: { n: [good, bad] } }
            steps:
              - run: printf '| Loss |\n|---|\n| **0.5** |\n' | tee $GITHUB_STEP_SUMMARY a >b
              - uses: actions/upload-artifact@v4
                with: { name: 'loss-${{ matrix.n }}', path: '[ab]' }
              - { run: echo harmless; false, continue-on-error: true }
              - { name: Check, run: 'seq 100; test ${{ matrix.n }} = good' }
              - { run: echo afterwards; false, if: failure() }
        "#,
    );
    repo.make("main", &["local"]).fails();
    let page = report(&repo, "html");
    let sections: Vec<&str> = page.split("<section").collect();
    let (failed, artifacts, legs) = (sections[1], sections[2], sections[3]);
    assert!(failed.contains("test (bad)") && !failed.contains("good"));
    assert!(
        failed.contains("<pre>\n87\n") && failed.contains("\n100\n"),
        "{failed}"
    );
    assert!(artifacts.contains("loss-good") && artifacts.contains("2 files"));
    assert!(artifacts.contains("54 bytes"), "{artifacts}");
    assert!(legs.contains("<td><strong>0.5</strong></td>"), "{legs}");
}

const MARKUP: &str = r#"</pre></title>"'><img src=x onerror="document.title=1">]]>&amp;"#;

#[test]
fn what_a_job_prints_or_names_stays_text() {
    let mut repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          a:
            runs-on: cpu
            steps:
              - name: Step ${{ vars.MARKUP }}
                run: |
                  echo "Summary $MARKUP" >>$GITHUB_STEP_SUMMARY
                  printf 'Log %s\n\e[1;31mred\e[0m \a \xff \xef\xbf\xbf' "$MARKUP"
                  exit 1
        "#,
    );
    repo.set_env("MARKUP", MARKUP);
    repo.git(&["checkout", "-qb", "<img>"]);
    let vars = repo.entries("VARS", &[("MARKUP", MARKUP)]);
    repo.make("main", &["local", &vars]).fails();
    repo.wf2slurm(&["report", "--out", "page.html"]).succeeds();
    repo.write_bytes("junit.xml", report(&repo, "junit").as_bytes());
    assert!(!repo.read("page.html").contains("<img"));

    if let Some(python) = program("python3") {
        let script = "from xml.etree.ElementTree import parse\n\
                      print(parse('junit.xml').find('.//failure').text)";
        let parsed = repo.run(python, &["-X", "utf8", "-c", script]).succeeds();
        parsed.says(&format!("Log {MARKUP}\nred \u{FFFD} \u{FFFD} \u{FFFD}"));
    }
    let Some(chromium) = program("chromium") else {
        return;
    };
    let profile = format!("--user-data-dir={}", repo.root.join("browser").display());
    let page = format!("file://{}", repo.dir.join("page.html").display());
    let offline = "--disable-background-networking";
    let arguments = [
        "--headless",
        "--no-sandbox",
        offline,
        &profile,
        "--dump-dom",
        &page,
    ];
    let shown = repo.run(chromium, &arguments).succeeds().stdout;
    let as_text = MARKUP
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    // In Markdown, `&amp;` is a way to write `&`.
    let summary = as_text.replace("&amp;amp;", "&amp;");
    for (place, text) in [("Step", &as_text), ("Summary", &summary), ("Log", &as_text)] {
        assert!(shown.contains(&format!("{place} {text}")), "{shown}");
    }
    assert!(shown.contains("<title>main: failure") && shown.contains("<dd>&lt;img&gt;</dd>"));
}
