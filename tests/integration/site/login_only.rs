//! The partition `loginonly` takes no jobs from the nodes.

use super::project;

#[test]
fn the_follower_submits_a_late_matrix() {
    let workflow = r#"
        on: push
        jobs:
          plan:
            runs-on: ubuntu-latest
            outputs:
              legs: ${{ steps.choose.outputs.legs }}
            steps:
              - id: choose
                run: echo "legs=[1,2]" >>"$GITHUB_OUTPUT"
          test:
            needs: plan
            runs-on: ubuntu-latest
            strategy:
              matrix:
                n: ${{ fromJSON(needs.plan.outputs.legs) }}
            steps:
              - run: echo ${{ matrix.n }} >>"$TRACE"
    "#;
    let Some(repo) = project(workflow, "partition = 'loginonly'") else {
        return;
    };
    repo.make("main", &[]).succeeds();
    assert_eq!(repo.sorted_trace(), ["1", "2"]);
}
