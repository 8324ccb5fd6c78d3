//! What a step may not set, give or run.

use crate::support::Repo;

#[test]
fn node_options_is_the_one_variable_that_github_env_does_not_set() {
    let mut repo = Repo::new();
    repo.set_env("NODE_OPTIONS", "before");
    let steps = r#"
        - run: printf '%s\n' NODE_OPTIONS=after OTHER=set >>"$GITHUB_ENV"
        - run: echo "$NODE_OPTIONS $OTHER" >>"$TRACE"
    "#;
    repo.run_steps(steps)
        .succeeds()
        .says("NODE_OPTIONS cannot be set through GITHUB_ENV");
    assert_eq!(repo.trace(), ["before set"]);
}

#[test]
fn an_output_that_holds_a_secret_does_not_reach_the_next_job() {
    let mut repo = Repo::new();
    repo.set_env("SECRET_TOKEN", "opensesame");
    let workflow = r#"
        on: push
        jobs:
          first:
            runs-on: self-hosted
            outputs: { url: "https://${{ secrets.TOKEN }}@host", plain: kept }
            steps: [run: 'true']
          second:
            needs: first
            runs-on: self-hosted
            steps:
              - run: echo "[${{ needs.first.outputs.url }}] ${{ needs.first.outputs.plain }}" >>"$TRACE"
    "#;
    repo.workflow("main", workflow);
    repo.run_here(&[])
        .succeeds()
        .says("the output url is dropped, as it holds a secret");
    assert_eq!(repo.trace(), ["[] kept"]);
    assert_eq!(repo.state_files_with("opensesame"), [""; 0]);
}

#[test]
fn outsiders_text_is_warned_of_only_where_github_would_have_run_it() {
    const WARNING: &str = "`github.ref_name` comes from a secret or from outsiders' text, \
        so it is passed as text";
    for (quote, is_warned_of) in [("", true), ("\"", true), ("'", false)] {
        let repo = Repo::new();
        repo.git(&["checkout", "-qb", "fix-$HOME"]);
        let step = r#"- run: echo §${{ github.ref_name }}§ >>"$TRACE""#;
        let ran = repo.run_steps(&step.replace('§', quote)).succeeds();
        assert_eq!(ran.text().contains(WARNING), is_warned_of, "{ran}");
        assert_eq!(repo.trace(), ["fix-$HOME"]);
    }
}

#[test]
fn a_step_that_cannot_be_obeyed_fails_with_the_cause_and_the_job_goes_on() {
    let cases = [
        (
            "{ run: 'echo ::set-env name=A::b' }",
            "the `set-env` command is disabled; write to $GITHUB_ENV",
        ),
        (
            "{ run: 'echo ::set-output::b' }",
            "the `set-output` command needs a name",
        ),
        (
            "{ run: 'echo word >>$GITHUB_OUTPUT' }",
            "line 1 of GITHUB_OUTPUT is neither NAME=value nor NAME<<END",
        ),
        (
            "{ run: 'true', working-directory: absent }",
            "absent does not exist",
        ),
        (
            "{ run: 'true', shell: 'absent {0}' }",
            "absent: command not found",
        ),
        (
            "{ run: 'true', timeout-minutes: '${{ vars.WORD }}' }",
            "timeout-minutes must be a number, not 'soon'",
        ),
        (
            "{ run: 'echo ${{ fromJSON(vars.WORD) }}' }",
            "cannot evaluate `fromJSON(vars.WORD)`",
        ),
    ];
    let repo = Repo::new();
    let mut steps = String::new();
    for (number, (step, _)) in cases.iter().enumerate() {
        let keys = step.trim_start_matches('{');
        steps += &format!("- {{ id: s{number}, if: always(), {keys}\n");
    }
    steps += "- if: always()\n  run: echo ${{ join(steps.*.outcome) }} ${A-unset} >>$TRACE";
    repo.steps(&steps);

    let mut ran = repo.run_here(&["VAR_WORD=soon"]).fails();
    for (_, message) in cases {
        ran = ran.says(message);
    }
    let outcomes = cases.map(|_| "failure").join(",");
    assert_eq!(repo.trace(), [format!("{outcomes} unset")]);
}
