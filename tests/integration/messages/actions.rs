//! Built-in actions that go on without doing all that was asked, or that refuse.

use crate::support::{Repo, conda};

/// Makes `deps` and saves it, then traces whether a restore finds it. `§` runs before the restore.
const SAVE_AND_RESTORE: &str = r#"
    - run: ${{ vars.MAKE_DEPS }}
    - { uses: actions/cache/save@v4, with: { path: deps, key: k } }
    - run: rm -f deps; §
    - { id: restore, uses: actions/cache/restore@v4, with: { path: deps, key: k } }
    - run: echo "${{ steps.restore.outputs.cache-hit || 'miss' }}" >>"$TRACE"
"#;

#[track_caller]
fn assert_cache_misses(repo: &Repo, make_deps: &str, meanwhile: &str, warning: &str) {
    repo.steps(&SAVE_AND_RESTORE.replace('§', meanwhile));
    repo.run_here(&[&format!("VAR_MAKE_DEPS={make_deps}")])
        .succeeds()
        .says(warning);
    assert_eq!(repo.trace(), ["miss"]);
}

#[test]
fn a_cache_of_nothing_is_not_saved() {
    let warning = "the cache 'k' is not saved: none of its paths exists";
    assert_cache_misses(&Repo::new(), "true", "", warning);
}

#[test]
fn a_cache_over_the_limit_is_not_saved() {
    let mut repo = Repo::new();
    repo.set_env("WF2SLURM_CACHE_MB", "1");
    let warning = "the cache 'k' is not saved: it is over 1 MB. WF2SLURM_CACHE_MB sets the limit";
    assert_cache_misses(&repo, "truncate -s 2M deps", "", warning);
}

#[test]
fn a_cache_that_cannot_be_packed_is_not_saved() {
    let repo = Repo::new();
    repo.stand_in("tar", "echo 'tar: Disk quota exceeded' >&2; exit 2");
    let warning = "the cache 'k' is not saved: its files could not be copied";
    assert_cache_misses(&repo, "touch deps", "", warning);
}

#[test]
fn a_damaged_cache_is_a_miss() {
    let damage = r#"find "$WF2SLURM_STATE" -name '*.tar' -exec truncate -s 100 {} +"#;
    let warning = "could not restore the cache 'k'";
    assert_cache_misses(&Repo::new(), "touch deps", damage, warning);
}

#[test]
fn an_upload_of_nothing_makes_no_artifact() {
    let steps = "
        - { name: Up, uses: actions/upload-artifact@v4, with: { path: absent, name: wheel } }
        - { name: Down, uses: actions/download-artifact@v4, with: { name: wheel } }
    ";
    Repo::new()
        .run_steps(steps)
        .fails()
        .says("warning: no files match 'absent', so there is no artifact 'wheel'")
        .says("step 'Down'")
        .says("has no artifact 'wheel'");
}

#[test]
fn the_sites_tool_stands_in_for_a_version_that_is_no_number() {
    let repo = Repo::new();
    repo.stand_in("node", "echo v20.11.1");
    let steps = r#"
        - { id: node, uses: actions/setup-node@v4, with: { node-version: lts/* } }
        - run: echo ${{ steps.node.outputs.node-version }} >>"$TRACE"
    "#;
    repo.run_steps(steps)
        .succeeds()
        .says("node 20.11.1 stands in for 'lts/*'");
    assert_eq!(repo.trace(), ["20.11.1"]);
}

#[test]
fn setup_python_without_a_version_takes_the_one_on_path() {
    let Some(prefix) = conda() else { return };
    let mut repo = Repo::new();
    repo.prepend_path(prefix.join("bin"));
    let steps = r#"
        - uses: actions/setup-python@v5
        - run: python -c 'import sys; print(sys.base_prefix)' >>"$TRACE"
    "#;
    repo.run_steps(steps)
        .succeeds()
        .says("no python-version is given, so the Python on PATH is used");
    assert_eq!(repo.trace(), [prefix.to_string_lossy()]);
}

#[test]
fn retry_goes_on_after_its_own_command_has_failed() {
    let repo = Repo::new();
    let steps = r#"
        - uses: nick-fields/retry@v3
          with:
            timeout_minutes: 5
            retry_wait_seconds: 1
            on_retry_command: 'false'
            command: echo tried >>"$TRACE"; test $(wc -l <"$TRACE") = 2
    "#;
    repo.run_steps(steps)
        .succeeds()
        .says("warning: on_retry_command failed");
    assert_eq!(repo.trace(), ["tried"; 2]);
}

#[test]
fn an_action_that_cannot_do_its_work_fails_with_the_cause() {
    let cases = [
        (
            "actions/cache@v4",
            "path: a, key: 'a,b'",
            "with no comma, unlike 'a,b'",
        ),
        (
            "actions/checkout@v4",
            "ref: absent",
            "has no branch, tag or commit 'absent'; fetch it there first",
        ),
        (
            "actions/download-artifact@v4",
            "run-id: 1",
            "no run 1 has artifacts on this cluster",
        ),
        (
            "actions/setup-go@v5",
            "go-version: 1",
            "the job has no go; load it with `modules`",
        ),
        (
            "actions/setup-python@v5",
            "python-version-file: absent",
            "the python-version-file absent does not exist",
        ),
        (
            "webfactory/ssh-agent@v0.9.0",
            "ssh-private-key: '${{ secrets.KEY }}'",
            "ssh-private-key holds no key; was its secret given?",
        ),
    ];
    let repo = Repo::new();
    repo.stand_in("go", "exit 127");
    let mut steps = String::new();
    for (number, (action, with, _)) in cases.iter().enumerate() {
        steps +=
            &format!("- {{ id: s{number}, if: always(), uses: {action}, with: {{ {with} }} }}\n");
    }
    steps += "- if: always()\n  run: echo ${{ join(steps.*.outcome) }} >>$TRACE";

    let mut ran = repo.run_steps(&steps).fails();
    for (_, _, message) in cases {
        ran = ran.says(message);
    }
    assert_eq!(repo.trace(), [cases.map(|_| "failure").join(",")]);
}
