//! `wf2slurm plan`

use serde_json::{Value, json};

use super::unbuilt;
use crate::support::Repo;

fn pipeline() -> Repo {
    let repo = Repo::new();
    repo.config("[defaults.gpu]\npartition = 'gpu'\ngres = 'gpu:a100'");
    repo.workflow(
        "inner",
        "
        on: workflow_call
        jobs:
          pack: { runs-on: ubuntu-latest, steps: [run: make] }
          end: { needs: pack, runs-on: 1gpu, timeout-minutes: 25, steps: [run: make] }
        ",
    );
    repo.workflow(
        "main",
        "
        on: push
        jobs:
          lint: { runs-on: ubuntu-latest, steps: [run: ruff check] }
          train:
            needs: lint
            runs-on: gpu
            timeout-minutes: 85
            strategy:
              matrix:
                include: [{ name: a, nodes: 1 }, { name: b, nodes: 2 }, { name: c, nodes: 2 }]
            steps:
              - name: Train
                run: torchrun --nnodes=${{ matrix.nodes }} --nproc_per_node=8 train.py
          release: { needs: train, uses: ./.github/workflows/inner.yml }
          windows: { runs-on: windows-latest, steps: [run: dir] }
        ",
    );
    repo
}

fn as_json(repo: &Repo) -> Value {
    let printed = repo.wf2slurm(&["plan", "--format", "json"]).succeeds();
    serde_json::from_str(&printed.stdout).expect("stdout is JSON")
}

#[test]
fn the_text_shows_the_graph_and_each_allocation() {
    let repo = pipeline();
    let printed = repo.wf2slurm(&["plan"]).succeeds();
    insta::assert_snapshot!(printed.text());
    assert!(!repo.exists("slurm"));
}

#[test]
fn the_flowchart_nests_called_jobs() {
    let printed = pipeline().wf2slurm(&["plan", "--format", "mermaid"]);
    insta::assert_snapshot!(printed.succeeds().stdout);
}

#[test]
fn json_has_the_sizes_and_their_sum() {
    let plan = as_json(&pipeline());
    // Five nodes of 8 GPUs for 90 minutes, and one GPU for 30.
    assert_eq!(plan["gpu_hours"], json!({ "at_most": 60.5, "known": 60.5 }));
    let jobs = plan["workflows"][0]["jobs"].as_array().expect("a list");
    let job = |folder: &str| {
        jobs.iter()
            .find(|job| job["folder"] == folder)
            .expect("a job")
    };

    let leg = &job("train")["legs"][1];
    assert_eq!(leg["script"], "main/train/b.sbatch");
    let origin = "torchrun --nnodes, step \"Train\"";
    assert_eq!(
        leg["nodes"],
        json!({ "value": 2, "expression": null, "origin": origin })
    );
    assert_eq!(
        job("release.end")["needs"],
        json!([job("release.pack")["id"]])
    );
    assert_eq!(job("release.end")["called_by"], job("release")["id"]);
}

#[test]
fn what_is_known_only_later_makes_the_total_unknown() {
    let cases = [
        (
            "runs-on: 2gpu, strategy: { matrix: { n: '${{ fromJSON(vars.N) }}' } }",
            "make",
            "matrix",
        ),
        (
            "runs-on: gpu",
            "torchrun --nproc_per_node=${{ vars.N }} a.py",
            "a size",
        ),
        (
            "runs-on: 2gpu, timeout-minutes: '${{ fromJSON(vars.N) }}'",
            "make",
            "a size",
        ),
        ("runs-on: '${{ vars.RUNNER }}'", "make", "runs-on"),
        ("runs-on: login", "srun --gres=gpu:$(cat n) a.py", "srun"),
    ];
    let repo = Repo::new();
    for (keys, script, reason) in cases {
        let known = "known: { runs-on: 2gpu, timeout-minutes: 55, steps: [run: make] }";
        let late = format!("late: {{ {keys}, steps: [run: '{script}'] }}");
        repo.workflow("main", &format!("on: push\njobs:\n  {known}\n  {late}\n"));
        let plan = as_json(&repo);
        assert_eq!(
            plan["gpu_hours"],
            json!({ "at_most": null, "known": 2.0 }),
            "{late}"
        );
        let because = &plan["workflows"][0]["jobs"][1]["legs"][0]["unknown_because"];
        assert!(because.to_string().contains(reason), "{late}: {because}");
    }
    repo.wf2slurm(&["plan"])
        .says("unknown before a run: at most 2.0, plus");
}

#[test]
fn a_flag_of_the_config_replaces_a_size() {
    let repo = Repo::new();
    repo.workflow(
        "main",
        "on: push\njobs:\n  a: { runs-on: 2gpu, steps: [run: make] }",
    );
    repo.config("[jobs.'main/a']\nsbatch = ['--time=1-00:00:00', '--nodes=3']");
    assert_eq!(as_json(&repo)["gpu_hours"]["at_most"], 144.0);
}

#[test]
fn errors_leave_no_plan() {
    let repo = pipeline();
    repo.workflow("broken", "on: push\njobs:\n  a: { steps: [run: make] }");
    let refused = repo.wf2slurm(&["plan", "--format", "json"]).exits(1);
    assert_eq!(refused.says("error[missing-key]").stdout, "");
}

#[test]
fn keep_going_plans_the_jobs_that_compile() {
    let repo = unbuilt(
        "
        on: push
        jobs:
          good: { runs-on: 2gpu, steps: [run: make] }
          bad: { runs-on: 2gpu, steps: [uses: acme/bench@v1] }
        ",
    );
    repo.wf2slurm(&["plan"])
        .exits(1)
        .says("--keep-going")
        .never_says("GPUs per node");
    repo.wf2slurm(&["plan", "--keep-going"])
        .exits(1)
        .says("error[unknown-action]")
        .says("GPUs per node")
        .says("did not compile");
}

#[test]
fn the_sizes_behind_a_late_label_are_shown() {
    let repo = unbuilt(
        "
        on: push
        jobs:
          big:
            runs-on: ${{ vars.RUNNER || 'h100x8' }}
            steps: [run: make]
        ",
    );
    repo.wf2slurm(&["plan"]).succeeds().says("on h100x8      8");
    let printed = repo.wf2slurm(&["plan", "--format", "json"]).succeeds();
    let plan: Value = serde_json::from_str(&printed.stdout).unwrap();
    let leg = &plan["workflows"][0]["jobs"][0]["legs"][0];
    assert_eq!(leg["nodes"]["value"], 1);
    assert_eq!(leg["gpus_per_node"]["value"], Value::Null);
    assert_eq!(
        leg["gpus_per_node"]["expression"],
        "${{ vars.RUNNER || 'h100x8' }}"
    );
    assert_eq!(leg["late_labels"][0]["label"], "h100x8");
    assert_eq!(leg["late_labels"][0]["gpus_per_node"]["value"], 8);
}
