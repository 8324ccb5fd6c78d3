//! Jobs and steps that are left out, and what would have read their outputs.

use super::{build_workflow, passes};
use crate::support::{Outcome, Repo, dedent};

fn build_skipping(job: &str, repo: &Repo) -> Outcome {
    repo.config(&format!("[jobs.\"main/{job}\"]\nskip = true\n"));
    repo.build(&[])
}

const MEASURE_AND_PUBLISH: &str = r#"
    on: push
    jobs:
      measure:
        runs-on: ubuntu-latest
        outputs: { machine: "${{ steps.machine.outputs.runners-info }}" }
        steps:
          - run: echo measured >>"$TRACE"
          - { id: machine, uses: pytorch/test-infra/.github/actions/gather-runners-info@main }
      publish:
        needs: measure
        uses: pytorch/test-infra/.github/workflows/upload_benchmark_results.yml@main
        with: { runners-info: "${{ needs.measure.outputs.machine }}" }
"#;

#[test]
fn a_workflow_that_only_publishes_is_left_out_with_what_feeds_it() {
    let repo = Repo::new();
    build_workflow(&repo, MEASURE_AND_PUBLISH);
    let warning = "upload_benchmark_results.yml` is left out";
    repo.build(&[]).succeeds().says(warning);
    assert_eq!(passes(&repo, &[]), ["measured"]);
}

#[test]
fn a_missing_output_is_an_error_once_a_job_that_runs_can_read_it() {
    let repo = Repo::with_workflow(MEASURE_AND_PUBLISH);
    repo.config(
        r#"
        [actions]
        "pytorch/test-infra/.github/workflows/upload_benchmark_results.yml" = { run = "./keep" }
        "#,
    );
    repo.build(&[]).fails().says("left-out-output");
}

#[test]
fn no_key_of_a_job_may_read_a_job_that_is_left_out() {
    for key in [
        "container: '${{ needs.image.outputs.value }}'",
        "container: { image: 'acme/ci:${{ needs.image.outputs.value }}' }",
        "timeout-minutes: ${{ fromJSON(needs.image.outputs.value) }}",
        "concurrency: ${{ needs.image.outputs.value }}",
    ] {
        let workflow = r#"
            on: push
            jobs:
              image:
                runs-on: ubuntu-latest
                outputs: { value: "${{ steps.make.outputs.value }}" }
                steps: [{ id: make, run: ./make }]
              test:
                needs: image
                runs-on: ubuntu-latest
                KEY
                steps: [run: ./test]
        "#;
        let repo = Repo::with_workflow(&workflow.replace("KEY", key));
        build_skipping("image", &repo)
            .fails()
            .says("reads the outputs of `image`");
    }
}

#[test]
fn an_output_is_followed_into_a_called_workflow() {
    let called = r#"
        on:
          workflow_call:
            outputs:
              tag: { value: "${{ jobs.image.outputs.tag }}" }
              version: { value: "${{ jobs.version.outputs.number }}" }
              either: { value: "${{ jobs.version.outputs.number || jobs.image.outputs.tag }}" }
        jobs:
          image:
            runs-on: ubuntu-latest
            outputs: { tag: latest }
            steps: [run: ./make]
          version:
            runs-on: ubuntu-latest
            outputs: { number: "3" }
            steps: [run: ./count]
    "#;
    let caller = r#"
        on: push
        jobs:
          prepare: { uses: ./.github/workflows/called.yml }
          test:
            needs: prepare
            runs-on: ubuntu-latest
            steps: [run: "./test ${{ needs.prepare.outputs.NAME }}"]
    "#;
    let build_reading = |name| {
        let repo = Repo::new();
        repo.workflow("called", called);
        repo.workflow("main", &caller.replace("NAME", name));
        build_skipping("prepare.image", &repo)
    };
    build_reading("version").succeeds();
    build_reading("either").succeeds();
    build_reading("tag")
        .fails()
        .says("reads the outputs of `image`");
}

#[test]
fn a_job_follows_the_one_that_chooses_its_runner_to_another_system() {
    let repo = Repo::new();
    repo.workflow(
        "called",
        r#"
        on: { workflow_call: { inputs: { system: { type: string } } } }
        jobs:
          build:
            runs-on: ${{ inputs.system }}
            outputs: { tester: self-hosted }
            steps: [run: "true"]
          test:
            needs: build
            runs-on: ${{ needs.build.outputs.tester }}
            steps:
              - { if: inputs.system == 'windows-2025', uses: acme/setup-msvc@v1 }
              - run: echo ${{ inputs.system }} >>"$TRACE"
        "#,
    );
    build_workflow(
        &repo,
        r#"
        on: push
        jobs:
          each:
            strategy: { matrix: { system: [windows-2025, ubuntu-24.04] } }
            uses: ./.github/workflows/called.yml
            with: { system: "${{ matrix.system }}" }
        "#,
    );
    repo.build(&[]).succeeds().says("job `test` is left out");
    assert_eq!(passes(&repo, &[]), ["ubuntu-24.04"]);
}

#[test]
fn a_late_label_may_already_name_another_system() {
    let has_script = |label: &str| {
        let workflow = r#"
            on: push
            jobs:
              test:
                runs-on: LABEL
                steps: [run: ./test]
        "#;
        let repo = Repo::new();
        repo.workflow("main", &dedent(workflow).replace("LABEL", label));
        repo.config("[labels.mac-gpu-1]\ngpus = 1");
        repo.build(&[]).succeeds();
        repo.exists("slurm/main/test/test.sbatch")
    };
    assert!(!has_script("windows-${{ vars.YEAR }}"));
    assert!(has_script("mac${{ vars.REST_OF_WORD }}"));
    assert!(has_script("rocky-os${{ vars.VERSION }}"));
    assert!(has_script("mac-gpu-${{ vars.NUMBER }}"));
}

#[test]
fn a_job_that_only_consults_one_on_another_system_is_not_dropped() {
    let repo = Repo::new();
    repo.workflow(
        "called",
        r#"
        on: workflow_call
        jobs:
          build: { runs-on: windows-2025, outputs: { big: "true" }, steps: [run: "true"] }
          test:
            needs: build
            runs-on: ${{ needs.build.outputs.big && 'ubuntu-24.04' || 'ubuntu-22.04' }}
            steps: [run: ./test]
        "#,
    );
    let call = "call: { uses: ./.github/workflows/called.yml }";
    repo.workflow("main", &format!("on: push\njobs:\n  {call}"));
    repo.build(&[]).fails().says("reads the outputs of `build`");
}
