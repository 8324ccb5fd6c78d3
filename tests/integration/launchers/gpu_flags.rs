//! A header asks for GPUs once, in the spelling that the config chooses, and `plan` counts them.

use serde_json::Value;

use super::job;
use crate::support::Repo;

const PER_NODE: &str = "gpu-flag = 'gpus-per-node'\n";

/// The header's flags for GPUs and tasks, and the GPU-hours of a job that may take one hour.
fn asked(top: &str, settings: &str, script: &str) -> (String, Option<f64>) {
    let repo = Repo::new();
    repo.config(&format!("{top}[jobs.'main/test']\ntime = 60\n{settings}"));
    repo.workflow(
        "main",
        &format!("on: push\njobs:\n{}", job("test", "2gpu", script)),
    );
    repo.build(&[]).succeeds();
    let header = repo.header("main/test/test.sbatch");
    let names = [
        "gres",
        "gpus",
        "gpus-per-node",
        "gpus-per-task",
        "ntasks-per-node",
    ];
    let flags = names
        .iter()
        .filter_map(|name| Some(format!("{name}={}", header.get(name)?)));
    let plan = repo.wf2slurm(&["plan", "--format=json"]).succeeds().stdout;
    let plan: Value = serde_json::from_str(&plan).expect("the plan is JSON");
    (
        Vec::from_iter(flags).join(" "),
        plan["gpu_hours"]["at_most"].as_f64(),
    )
}

#[test]
fn the_key_chooses_the_spelling() {
    for (top, settings, script, flags) in [
        ("", "", "a", "gres=gpu:2"),
        (PER_NODE, "", "a", "gpus-per-node=2"),
        (PER_NODE, "gres = 'gpu:a100'", "a", "gpus-per-node=a100:2"),
        (PER_NODE, "gres = 'npu'", "a", "gres=npu:2"),
        (
            PER_NODE,
            "",
            "srun --gres=gpu:2,tmp:1G a",
            "gres=tmp:1G gpus-per-node=2",
        ),
    ] {
        assert_eq!(asked(top, settings, script), (flags.to_owned(), Some(2.0)));
    }
}

#[test]
fn a_flag_of_the_config_replaces_the_request() {
    for top in ["", PER_NODE] {
        for (sbatch, flags, hours) in [
            ("'--gpus-per-node=4'", "gpus-per-node=4", Some(4.0)),
            ("'--gres=gpu:4'", "gres=gpu:4", Some(4.0)),
            ("'--gpus=4'", "gpus=4", Some(4.0)),
            (
                "'--gpus=a:4', '--nodes=2'",
                "gpus=a:4 gpus-per-node=a:2",
                Some(4.0),
            ),
            ("'--gpus=3', '--nodes=2'", "gpus=3", None),
            (
                "'--gpus-per-task=3'",
                "gpus-per-task=3 ntasks-per-node=1",
                Some(3.0),
            ),
            (
                "'--gpus-per-task=3', '--ntasks=2'",
                "gpus-per-task=3",
                Some(6.0),
            ),
            (
                "'--gpus-per-node=4', '--gres=none'",
                "gres=none gpus-per-node=4",
                Some(4.0),
            ),
        ] {
            let found = asked(top, &format!("sbatch = [{sbatch}]"), "a");
            assert_eq!(found, (flags.to_owned(), hours), "{top}{sbatch}");
        }
    }
    let (flags, _) = asked("", "sbatch = ['--gpus=4']", "srun --gres=gpu:2,tmp:1G a");
    assert_eq!(flags, "gres=tmp:1G gpus=4");
}
