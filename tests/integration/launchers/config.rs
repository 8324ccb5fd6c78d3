//! How the config, labels and steps combine in one header.

use super::job;
use crate::support::{Header, Repo};

const SRUN: &str = "srun -p step -N2 --gres=gpu:2 a";

fn build(config: &str, script: &str) -> Repo {
    let repo = Repo::new();
    repo.config(config);
    let job = job("test", "big", script);
    repo.workflow("main", &format!("on: push\njobs:\n{job}"));
    repo.build(&[]).succeeds();
    repo
}

fn header(config: &str, script: &str) -> Header {
    build(config, script).header("main/test/test.sbatch")
}

#[test]
fn names_follow_defaults_then_steps_then_labels_then_jobs() {
    let defaults = "[defaults]\npartition = 'all'\n[defaults.gpu]\npartition = 'gpu'\n";
    let label = format!("{defaults}[labels.big]\npartition = 'label'\n");
    let job = format!("{label}[jobs.'main/test']\npartition = 'job'\n");
    for (config, script, partition) in [
        (defaults, "true", "all"),
        (defaults, "torchrun a.py", "gpu"),
        (defaults, SRUN, "step"),
        (defaults, "export SLURM_PARTITION=env; srun a", "env"),
        (&label, SRUN, "label"),
        (&job, SRUN, "job"),
    ] {
        assert_eq!(header(config, script).get("partition"), Some(partition));
    }
}

#[test]
fn a_size_is_the_largest_unless_the_job_sets_it() {
    for (config, shape) in [
        ("[defaults]\nnodes = 3\ngpus = 8", (2, 2)),
        ("[labels.big]\nnodes = 1\ngpus = 8", (2, 8)),
        (
            "[labels.big]\ngpus = 8\n[jobs.'main/test']\nnodes = 4\ngpus = 1",
            (4, 1),
        ),
    ] {
        assert_eq!(header(config, SRUN).shape(), shape, "{config}");
    }
}

#[test]
fn a_header_asks_for_memory_in_one_way() {
    let default = "[defaults]\nmem = '64G'\n";
    let of_job = format!("{default}[jobs.'main/test']\nsbatch = ['--mem-per-cpu=3G']");
    for (config, script, expected) in [
        (default, "srun a", "mem=64G"),
        (default, "srun --mem 512 a; srun --mem=8G b", "mem=8G"),
        (default, "srun --mem-per-cpu=2G a", "mem-per-cpu=2G"),
        (default, "srun -G1 --mem-per-gpu=9G a", "mem-per-gpu=9G"),
        (
            default,
            "srun -c4 --mem-per-cpu=2G a; srun --mem=1G b",
            "mem=8G",
        ),
        (&of_job, "true", "mem-per-cpu=3G"),
        (&of_job, "srun --mem-per-cpu=2G a", "mem-per-cpu=3G"),
    ] {
        let header = header(config, script);
        let found = ["mem", "mem-per-cpu", "mem-per-gpu"].into_iter();
        let found = found.filter_map(|name| Some(format!("{name}={}", header.get(name)?)));
        assert_eq!(Vec::from_iter(found), [expected], "{config}\n{script}");
    }
}

#[test]
fn each_line_says_where_its_value_came_from() {
    let repo = build("[labels.big]\naccount = 'ml'", SRUN);
    let script = repo.read("slurm/main/test/test.sbatch");
    let lines = script.lines().filter_map(|line| {
        let (flag, origin) = line.strip_prefix("#SBATCH ")?.split_once('#')?;
        Some((flag.trim(), origin.trim()))
    });
    let lines: Vec<_> = lines.collect();
    for expected in [
        ("--account=ml", "wf2slurm.toml, [labels.big]"),
        ("--partition=step", "srun -p, step \"Go\""),
        ("--nodes=2", "srun -N, step \"Go\""),
        ("--gres=gpu:2", "srun --gres, step \"Go\""),
        ("--cpus-per-task=8", "4 per GPU"),
    ] {
        assert!(lines.contains(&expected), "{expected:?} in {lines:#?}");
    }
}

#[test]
fn a_label_that_another_file_picks_still_sizes_the_job() {
    let repo = Repo::new();
    repo.workflow(
        "pick",
        "
        on:
          workflow_call:
            outputs:
              runner: { value: '${{ jobs.pick.outputs.runner }}' }
        jobs:
          pick:
            runs-on: ubuntu-latest
            outputs: { runner: l40s-4gpu, gpu-kind: any }
            steps: [run: nvidia-smi]
        ",
    );
    let test = job("test", "${{ needs.pick.outputs.runner }}", "true");
    let pick = "  pick: { uses: ./.github/workflows/pick.yml }";
    let main = format!("on: push\njobs:\n{pick}\n{test}    needs: pick\n");
    repo.workflow("main", &main);
    repo.build(&[]).succeeds();
    let script = repo.read("slurm/main/test/test.sbatch");
    let labels = script
        .lines()
        .filter(|line| line.starts_with("  wf_label "));
    let with_gpus: Vec<_> = labels.filter(|line| line.contains("--gres")).collect();
    assert_eq!(
        with_gpus,
        ["  wf_label l40s-4gpu --gres=gpu:4 --cpus-per-task=16"]
    );
}

#[test]
fn a_late_label_that_the_config_skips_leaves_the_job_out() {
    let repo = Repo::new();
    let test = job("test", "${{ vars.RUNNER }}", r#"echo ran >>"$TRACE""#);
    repo.workflow("main", &format!("on: push\njobs:\n{test}"));
    repo.config("labels.kiosk.skip = true");
    repo.commit();
    repo.build(&[]).succeeds();
    let script = repo.read("slurm/main/test/test.sbatch");
    assert!(script.contains("  wf_left_out_label kiosk 'the config skips its label'\n"));

    repo.make("main", &["local", "VAR_RUNNER=Kiosk"])
        .succeeds()
        .says("left out: the config skips its label");
    assert!(repo.trace().is_empty());
}
