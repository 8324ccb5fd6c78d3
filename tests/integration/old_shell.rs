//! bash 4.4 and make 4.2, as on Red Hat 8.

use crate::support::{Repo, lab, old_shell};

const WORKFLOW: &str = r#"
on: push
jobs:
  list:
    runs-on: ubuntu-latest
    outputs: { legs: "${{ steps.list.outputs.legs }}" }
    steps:
      - uses: actions/checkout@v4
      - { id: list, run: "echo 'legs=[\"a b\"]' >>$GITHUB_OUTPUT" }
  train:
    needs: list
    runs-on: self-hosted
    strategy: { matrix: { leg: "${{ fromJSON(needs.list.outputs.legs) }}" } }
    steps:
      - run: |
          echo "${{ matrix.leg }} ${BASH_VERSION::3}" >>"$TRACE"
          torchrun --nnodes=2 --nproc_per_node=1 train.py
          false
"#;

#[test]
fn a_two_node_run_and_its_debug_shell_work() {
    let (true, Some(prefix)) = (lab(), old_shell()) else {
        return;
    };
    let mut repo = Repo::with_workflow(WORKFLOW);
    repo.prepend_path(prefix.join("bin"));
    repo.stand_in(
        "torchrun",
        r#"echo "rank $NODE_RANK"; echo "error $NODE_RANK" >&2"#,
    );
    for script in [
        "slurm/main/list/list.sbatch",
        "slurm/main/train/train.sbatch",
    ] {
        let shebang = format!("#!{}", prefix.join("bin/bash").display());
        repo.write_bytes(
            script,
            repo.read(script)
                .replacen("#!/bin/bash", &shebang, 1)
                .as_bytes(),
        );
    }

    repo.make("main", &[]).fails().says("exit code 1");
    assert_eq!(repo.trace(), ["a b 4.4"]);
    repo.make("main", &["logs"])
        .says("] rank 0")
        .says("] rank 1")
        .says("] error 1");
    let shell = "make -s -C slurm/main shell <<<'echo $((6 * 7)) $GITHUB_JOB'";
    repo.run("bash", &["-c", shell]).succeeds().says("42 train");
}
