//! `uses: $/`, the `job` context, unknown properties, and what `needs` holds.

use crate::support::Repo;

#[test]
fn a_dollar_names_the_commit_under_test_wherever_it_stands() {
    let repo = Repo::new();
    repo.workflow(
        "main",
        "on: push\njobs: { call: { uses: $/.github/workflows/inner.yml } }",
    );
    repo.workflow(
        "inner",
        "on: workflow_call\njobs: { work: { runs-on: self-hosted, steps: [uses: $/a/b/outer] } }",
    );
    repo.write(
        "a/b/outer/action.yml",
        "runs: { using: composite, steps: [uses: $/inner] }",
    );
    repo.write(
        "inner/action.yml",
        r#"
        runs:
          using: composite
          steps:
            - shell: bash
              run: |
                cat "$GITHUB_ACTION_PATH/../beside" >>"$TRACE"
                echo '${{ job.workflow_ref }}' >>"$TRACE"
        "#,
    );
    repo.write("beside", "found\n");
    repo.run_here(&[]).succeeds();
    let defined_in = "acme/widgets/.github/workflows/inner.yml@refs/heads/main";
    assert_eq!(repo.trace(), ["found", defined_in]);

    for (uses, problem) in [
        ("$/", "does not name an action"),
        ("$/lost", "no `action.yml` in `lost`"),
        ("$/../inner", "no `action.yml` in `$/../inner`"),
    ] {
        repo.steps(&format!("- uses: {uses}"));
        repo.build(&[]).fails().says(problem);
    }
}

#[test]
fn a_property_that_would_be_empty_gets_a_warning() {
    let repo = Repo::new();
    repo.steps(
        "- run: echo ${{ github.refname }} ${{ job.check_run_id }} ${{ Runner.Debug }} ${{ github.event.x }}",
    );
    repo.build(&[])
        .succeeds()
        .says("`github.refname` is unknown")
        .says("only GitHub knows `job.check_run_id`")
        .never_says("`runner.")
        .never_says("`github.event");
}

#[test]
fn only_the_condition_of_a_job_sees_its_indirect_needs() {
    let repo = Repo::new();
    repo.workflow(
        "main",
        r#"
        on: push
        jobs:
          first: { runs-on: self-hosted, if: false, steps: [run: 'true'] }
          second: { runs-on: self-hosted, needs: first, if: always(), steps: [run: 'true'] }
          third:
            runs-on: self-hosted
            needs: second
            if: always() && contains(needs.*.result, 'skipped') && needs.second.result == 'success'
            strategy:
              matrix:
                seen: ["${{ join(needs.*.result) }}"]
            steps:
              - run: echo "${{ matrix.seen }} [${{ needs.first.result }}]" >>"$TRACE"
        "#,
    );
    repo.build(&[])
        .says("`first`, which the job needs only through others");
    repo.run_here(&[]).succeeds();
    assert_eq!(repo.trace(), ["success []"]);
}
