//! JavaScript and composite actions that the config's `path` points to.

use super::{build_steps, passes};
use crate::support::{Repo, program};

/// `acme/greet` traces its phase, its input and the state that its earlier phases saved.
fn with_copies() -> Option<Repo> {
    program("node")?;
    let repo = Repo::new();
    repo.config(
        r#"
        [actions]
        "acme/greet" = { path = "vendor/greet" }
        "acme/inner" = { path = "vendor/inner" }
        "acme/outer" = { path = "vendor/outer" }
        "#,
    );
    repo.write(
        "vendor/greet/action.yml",
        "
        inputs: { who-to-greet: { default: world } }
        runs: { using: node20, pre: pre.js, main: main.js, post: post.js }
        ",
    );
    repo.write(
        "vendor/greet/phase.js",
        r#"
        const { appendFileSync } = require('fs');
        const env = process.env;
        module.exports = (phase) => {
          const seen = env.STATE_seen || '';
          appendFileSync(env.TRACE, `${phase} ${env['INPUT_WHO-TO-GREET']} [${seen}]\n`);
          appendFileSync(env.GITHUB_STATE, `seen=${seen}${phase[1]}\n`);
          appendFileSync(env.GITHUB_OUTPUT, `phase=${phase}\n`);
        };
        "#,
    );
    for phase in ["pre", "main", "post"] {
        let script = format!("require('./phase')('{phase}');");
        repo.write(format!("vendor/greet/{phase}.js"), &script);
    }
    Some(repo)
}

#[test]
fn pre_steps_come_first_and_post_steps_last_in_reverse() {
    let Some(repo) = with_copies() else { return };
    build_steps(
        &repo,
        r#"
        - run: echo first step >>"$TRACE"
        - { uses: acme/greet@v1, id: greet }
        - { uses: acme/greet@v1, with: { who-to-greet: you } }
        - run: echo output ${{ steps.greet.outputs.phase }} >>"$TRACE"; exit 1
        "#,
    );
    repo.make("main", &["local"]).fails();
    let expected = [
        "pre world []",
        "pre you []",
        "first step",
        "main world [r]",
        "main you [r]",
        "output main",
        "post you [ra]",
        "post world [ra]",
    ];
    assert_eq!(repo.trace(), expected, "{}", repo.logs("main"));
}

#[test]
fn a_post_step_keeps_the_scope_of_its_composite() {
    let Some(repo) = with_copies() else { return };
    repo.write(
        "vendor/greet/action.yml",
        "runs: { using: node20, main: main.js, post: post.js }",
    );
    repo.write(
        "vendor/inner/action.yml",
        r#"
        inputs: { word: {} }
        runs:
          using: composite
          steps:
            - { id: step, shell: bash, run: 'echo "out=inner-${{ inputs.word }}" >>"$GITHUB_OUTPUT"' }
            - uses: acme/greet@v1
              with: { who-to-greet: "${{ inputs.word }} ${{ steps.step.outputs.out }}" }
            - uses: actions/cache@v4
              with: { key: k, path: "${{ steps.step.outputs.out }}" }
            - shell: bash
              run: ls ${{ steps.step.outputs.out }} >>"$TRACE" || touch ${{ steps.step.outputs.out }}
        "#,
    );
    repo.write(
        "vendor/outer/action.yml",
        r#"
        inputs: { word: {} }
        runs:
          using: composite
          steps:
            - { id: step, shell: bash, run: 'echo "out=outer-${{ inputs.word }}" >>"$GITHUB_OUTPUT"' }
            - { uses: acme/inner@v1, with: { word: "${{ steps.step.outputs.out }}" } }
        "#,
    );
    build_steps(
        &repo,
        r#"
        - { id: step, run: 'echo out=job >>"$GITHUB_OUTPUT"' }
        - { uses: acme/outer@v1, with: { word: a } }
        - { uses: acme/outer@v1, with: { word: b } }
        "#,
    );
    let expected = [
        "main outer-a inner-outer-a []",
        "main outer-b inner-outer-b []",
        "post outer-b inner-outer-b [a]",
        "post outer-a inner-outer-a [a]",
    ];
    assert_eq!(passes(&repo, &[]), expected);
    let again = passes(&repo, &[]);
    assert_eq!([&again[1], &again[3]], ["inner-outer-a", "inner-outer-b"]);
}

#[test]
fn a_pre_step_inside_a_composite_runs_at_the_top_of_the_job() {
    let Some(repo) = with_copies() else { return };
    repo.write(
        "vendor/outer/action.yml",
        r#"
        inputs: { word: { default: nested } }
        runs:
          using: composite
          steps:
            - { uses: acme/greet@v1, with: { who-to-greet: "${{ inputs.word }}" } }
        "#,
    );
    build_steps(
        &repo,
        "- run: echo first step >>\"$TRACE\"\n- uses: acme/outer@v1",
    );
    let expected = [
        "pre nested []",
        "first step",
        "main nested [r]",
        "post nested [ra]",
    ];
    assert_eq!(passes(&repo, &[]), expected);
}
