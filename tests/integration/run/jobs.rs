//! Conditions, strategies and sizes that the driver decides.

use crate::support::{Repo, lab};

#[test]
fn a_gpu_job_whose_condition_is_false_is_never_allocated() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          detect:
            runs-on: ubuntu-latest
            outputs: { changed: "${{ steps.look.outputs.changed }}" }
            steps: [{ id: look, run: echo changed=no >>"$GITHUB_OUTPUT" }]
          train:
            needs: detect
            if: needs.detect.outputs.changed == 'yes'
            runs-on: l40s-4gpu
            steps: [run: echo trained >>"$TRACE"]
        "#,
    );
    repo.make("main", &[]).succeeds();
    let train = &repo.status("main")[1];
    assert_eq!(train.state, "skipped");
    assert!(
        train.reason.contains("== 'yes'` is false") && train.reason.contains("'no'"),
        "{train:?}"
    );
    repo.await_nothing_left();
    let job = repo.run("scontrol", &["show", "job", &train.slurm_id]);
    job.says("JobState=CANCELLED").says(" NodeList=\n");
}

#[test]
fn force_passes_guards_but_not_status_or_needs() {
    let repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          test:
            if: github.repository == 'other/widgets'
            runs-on: self-hosted
            steps: [run: echo test >>"$TRACE"]
          notify:
            needs: test
            if: failure() && github.ref == 'refs/heads/release'
            runs-on: self-hosted
            steps: [run: echo notify >>"$TRACE"]
        "#,
    );
    repo.make("main", &["local"])
        .succeeds()
        .says("nothing ran")
        .says("FORCE=1");
    repo.make("main", &["local", "FORCE=1"]).succeeds();
    assert_eq!(repo.trace(), ["test"]);
}

const LIMITED: &str = r#"
on: push
jobs:
  test:
    runs-on: self-hosted
    strategy: { max-parallel: 2, matrix: { leg: [a, b, c, d] } }
    steps: [run: "hold ${{ matrix.leg }}"]
"#;

#[test]
fn max_parallel_holds_the_other_legs_back() {
    for target in ["local", "run"]
        .into_iter()
        .filter(|it| *it == "local" || lab())
    {
        let repo = Repo::with_workflow(LIMITED);
        let run = repo.start_make("main", &[target]);
        repo.await_trace("a");
        repo.await_trace("b");
        repo.release("a");
        repo.await_trace("c");
        assert_eq!(repo.sorted_trace(), ["a", "b", "c"]);
        ["b", "c", "d"].iter().for_each(|leg| repo.release(leg));
        run.wait().succeeds();
        assert_eq!(repo.trace().len(), 4);
    }
}

#[test]
fn legs_of_a_late_matrix_choose_their_own_runner() {
    if !lab() {
        return;
    }
    let repo = Repo::new();
    repo.config("[labels.big-box]\ngpus = 3\npartition = 'gpu'");
    repo.workflow(
        "main",
        r#"
        on: push
        jobs:
          list:
            runs-on: ubuntu-latest
            outputs: { runners: "${{ steps.list.outputs.runners }}" }
            steps:
              - id: list
                run: echo 'runners=["big-box", "l40s-2gpu", "ubuntu-latest", "windows-2022"]' >>"$GITHUB_OUTPUT"
          test:
            needs: list
            strategy:
              matrix: { runner: "${{ fromJSON(needs.list.outputs.runners) }}" }
            runs-on: ${{ matrix.runner }}
            steps:
              - run: echo ${{ matrix.runner }} $SLURM_JOB_PARTITION ${SLURM_GPUS_ON_NODE:-0} >>"$TRACE"
        "#,
    );
    repo.commit();
    repo.build(&[]).succeeds();
    repo.make("main", &[])
        .succeeds()
        .says("left out: it runs on Windows");
    assert_eq!(
        repo.sorted_trace(),
        [
            "big-box gpu 3",
            "l40s-2gpu batch 2",
            "ubuntu-latest batch 0"
        ]
    );
}

#[test]
fn a_size_may_come_from_an_input() {
    if !lab() {
        return;
    }
    let repo = Repo::with_workflow(
        r#"
        on: { workflow_dispatch: { inputs: { nodes: { type: number, default: 1 }, gpus: { default: '1' } } } }
        jobs:
          train:
            runs-on: self-hosted
            steps:
              - run: torchrun --nnodes=${{ inputs.nodes }} --nproc_per_node=${{ inputs.gpus }} train.py
        "#,
    );
    repo.stand_in(
        "torchrun",
        r#"echo "$NODE_RANK $SLURM_GPUS_ON_NODE" >>"$TRACE""#,
    );
    repo.make("main", &["INPUT_nodes=2", "INPUT_gpus=3"])
        .succeeds();
    assert_eq!(repo.sorted_trace(), ["0 3", "1 3"]);
    repo.make("main", &["INPUT_gpus=2 --wrap=false"])
        .fails()
        .says("size is not valid");
}

#[test]
fn calls_nest_with_a_late_matrix_outside_and_a_fixed_one_inside() {
    let repo = Repo::new();
    repo.workflow(
        "main",
        r#"
        on: { workflow_dispatch: { inputs: { models: { default: '["a", "b"]' } } } }
        jobs:
          outer:
            strategy: { matrix: { model: "${{ fromJSON(inputs.models) }}" } }
            uses: ./.github/workflows/middle.yml
            with: { model: "${{ matrix.model }}" }
            secrets: { KEY: "${{ secrets.TOKEN }}" }
        "#,
    );
    repo.workflow(
        "middle",
        r#"
        on: { workflow_call: { inputs: { model: { type: string } }, secrets: { KEY: {} } } }
        jobs:
          middle:
            strategy: { matrix: { slow: [true, false] } }
            uses: ./.github/workflows/inner.yml
            with: { model: "${{ inputs.model }}", slow: "${{ matrix.slow }}" }
            secrets: inherit
        "#,
    );
    repo.workflow(
        "inner",
        r#"
        on: { workflow_call: { inputs: { model: { type: string }, slow: { type: boolean } } } }
        jobs:
          slow:
            if: inputs.slow
            runs-on: self-hosted
            steps: [run: 'echo "${{ inputs.model }} ${{ secrets.KEY }}${{ secrets.TOKEN }}" >>"$TRACE"']
        "#,
    );
    repo.run_here(&[&repo.entries("SECRETS", &[("TOKEN", "plum")])])
        .succeeds()
        .never_says("warning");
    assert_eq!(repo.sorted_trace(), ["a plum", "b plum"]);
    let skipped = repo
        .status("main")
        .into_iter()
        .filter(|row| row.state == "skipped");
    assert_eq!(skipped.count(), 2);
}

#[test]
fn a_job_that_reads_needs_says_how_to_run_it() {
    let repo = Repo::with_workflow(
        r#"
        on: push
        jobs:
          first: { runs-on: self-hosted, steps: [run: 'true'] }
          gated:
            needs: first
            if: needs.first.result == 'failure'
            runs-on: self-hosted
            steps: [run: echo gated >>"$TRACE"]
          reader:
            needs: first
            runs-on: self-hosted
            steps: [run: "echo ${{ needs.first.result }}"]
        "#,
    );
    repo.run("bash", &["slurm/main/gated/gated.sbatch"])
        .succeeds();
    assert_eq!(repo.trace(), ["gated"]);
    repo.run("bash", &["slurm/main/reader/reader.sbatch"])
        .fails()
        .says("as it reads what other jobs give it; run: make -C slurm/main/reader");
    repo.await_no_process();
}

#[test]
fn a_job_that_the_config_skips_lets_its_dependents_run_unless_they_read_it() {
    let repo = Repo::new();
    repo.config("[jobs.'main/image']\nskip = true");
    let workflow = r#"
        on: push
        jobs:
          image: { runs-on: ubuntu-latest, outputs: { tag: x }, steps: [run: docker build .] }
          test:
            needs: image
            runs-on: self-hosted
            steps:
              - run: echo tested >>"$TRACE"
    "#;
    repo.workflow("main", workflow);
    repo.run_here(&[])
        .succeeds()
        .says("left out: the config skips it");
    assert_eq!(repo.trace(), ["tested"]);
    repo.workflow(
        "main",
        &workflow.replace("tested", "${{ needs.image.outputs.tag }}"),
    );
    repo.build(&[])
        .exits(1)
        .says("reads the outputs of `image`, which is left out");
}

#[test]
fn the_condition_of_a_job_that_is_left_out_still_guards_its_dependents() {
    let repo = Repo::with_workflow(
        r#"
        on: [push, release]
        jobs:
          windows: { runs-on: windows-latest, if: github.event_name == 'release', steps: [run: dir] }
          publish: { needs: windows, runs-on: self-hosted, steps: [run: echo $GITHUB_EVENT_NAME >>"$TRACE"] }
        "#,
    );
    repo.make("main", &["local"]).succeeds();
    repo.make("main", &["local", "EVENT=release"])
        .succeeds()
        .says("left out: it runs on Windows");
    assert_eq!(repo.trace(), ["release"]);
}

#[test]
fn a_job_that_did_not_compile_fails_the_workflow_but_not_the_others() {
    let repo = Repo::new();
    let workflow = r#"
        on: push
        jobs:
          good: { runs-on: self-hosted, steps: [run: 'true'] }
          bad: { runs-on: self-hosted, steps: [uses: acme/unknown@v1] }
          misspelt: { runs-on: self-hosted, stepz: [] }
    "#;
    repo.workflow("main", workflow);
    repo.commit();
    repo.build(&["--keep-going"]).exits(1);
    repo.make("main", &["local"])
        .fails()
        .says("did not compile");
    let states = repo.states("main");
    assert_eq!(
        ["good", "bad", "misspelt"].map(|job| &states[job]),
        ["success", "failure", "failure"]
    );
    repo.make("main/good", &["local"]).succeeds();
}

#[test]
fn a_called_job_may_be_named_as_the_files_of_a_leg_are() {
    let repo = Repo::new();
    repo.workflow(
        "main",
        "on: push\njobs: { call: { uses: ./.github/workflows/inner.yml } }",
    );
    repo.workflow(
        "inner",
        r#"
        on: workflow_call
        jobs:
          leg: { runs-on: self-hosted, steps: [run: 'true'] }
          try-1: { needs: leg, runs-on: self-hosted, steps: [run: exit 4] }
        "#,
    );
    repo.run_here(&[]).fails().says("exit code 4");
}
