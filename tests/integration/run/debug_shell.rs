//! `make shell`.

use crate::support::{Outcome, Repo, lab};

const FAILING: &str = r#"
on: push
env: { DECLARED: declared }
jobs:
  test:
    runs-on: l40s-2gpu
    strategy: { fail-fast: false, matrix: { leg: [a, b] } }
    steps:
      - run: |
          mkdir bin && printf '#!/bin/sh\necho tool-${{ matrix.leg }}' >bin/tool && chmod +x bin/tool
          echo "$PWD/bin" >>"$GITHUB_PATH"
          echo WRITTEN=written >>"$GITHUB_ENV"
      - run: exit 3
        env: { OWN: own, KEY: "${{ secrets.KEY }}" }
"#;

fn type_into_shell(repo: &Repo, line: &str) -> Outcome {
    repo.run(
        "bash",
        &["-c", r#"make -s -C slurm/main shell LEG=b <<<"$0""#, line],
    )
}

#[test]
fn the_shell_has_the_legs_workspace_variables_and_resources() {
    for (target, gpus) in [("local", ""), ("run", "2")] {
        if target == "run" && !lab() {
            return;
        }
        let repo = Repo::with_workflow(FAILING);
        let secrets = repo.entries("SECRETS", &[("KEY", "plum-walrus")]);
        repo.make("main", &[target, &secrets])
            .fails()
            .says("shell RUN=");
        let before = repo.status("main");
        repo.make("main", &["shell"])
            .fails()
            .says("choose one")
            .says("LEG=a")
            .says("LEG=b");

        let line = r#"echo "[$(ls) $(tool) $DECLARED $WRITTEN $OWN ($KEY) $SLURM_GPUS_ON_NODE]""#;
        let expected = format!("[bin tool-b declared written own () {gpus}]");
        type_into_shell(&repo, line).succeeds().says(&expected);
        assert_eq!(repo.status("main"), before);
        assert_eq!(repo.state_files_with("plum-walrus"), [""; 0]);
    }
}
