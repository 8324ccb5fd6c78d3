//! The reference workflows that use containers, unedited, with the real conda inside the image.

use std::fs;
use std::path::{Path, PathBuf};

use super::site::{Site, reports};
use crate::support::{Outcome, Running, conda, shared_dir, wait_until};

/// A cluster on which these images are the test image with conda and the stand-ins added.
fn cluster(workflow: &str, repository: &str, images: &[&str]) -> Option<Site> {
    let (workflows, conda) = (shared_dir("workflows")?, conda()?);
    let mut site = Site::on_lab()?;
    let text = fs::read(workflows.join(format!("{workflow}.yml"))).expect("it is test data");
    site.write_bytes(".github/workflows/main.yml", &text);
    let origin = format!("https://github.com/{repository}.git");
    site.git(&["remote", "set-url", "origin", &origin]);

    let image = site.unpack_image();
    let mut furnish = site.command("bash");
    furnish.args(["-c", include_str!("furnish-image.sh"), "furnish-image.sh"]);
    Running::start(furnish.arg(&image).arg(&conda))
        .wait()
        .succeeds();
    // Sites mount their software like this, and it keeps the image small.
    site.set_env("APPTAINER_BIND", format!("{0}:{0}:ro", conda.display()));

    let scratch = site.root.join("scratch");
    site.write(scratch.join("cifar-10/batch"), "");
    site.write(scratch.join("llama-tiny/weights"), "");
    site.write(scratch.join("gpt_data/small-gpt-dataset.json"), "");
    let mut config =
        format!("[container]\nmounts = {{ '/data/scratch' = {scratch:?} }}\n[images]\n");
    for name in images {
        config += &format!("{name:?} = {image:?}\n");
    }
    site.config(&config);
    Some(site)
}

/// Adds a mirror of another repository, which holds one file, to the config.
fn add_mirror(site: &Site, repository: &str, file: &str) {
    let mirror: PathBuf = site.root.join("mirror");
    site.write(mirror.join(file), repository);
    let folder = mirror.to_string_lossy();
    site.git(&["-C", &folder, "init", "-qb", "main"]);
    site.git(&["-C", &folder, "add", "-A"]);
    site.git(&["-C", &folder, "commit", "-qm", "Start"]);
    let config = site.read("wf2slurm.toml");
    site.config(&format!(
        "{config}[repositories]\n{repository:?} = {mirror:?}\n"
    ));
}

fn count(outcome: &Outcome, start: &str) -> usize {
    let all = reports(outcome);
    all.iter().filter(|line| line.starts_with(start)).count()
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn colossalai_examples_run_to_the_last_step() {
    let images = ["frankleeeee/pytorch-cuda:1.10.1-11.3.0"];
    let Some(site) = cluster(
        "colossalai-examples",
        "hpcaitech/ColossalAI-Examples",
        &images,
    ) else {
        return;
    };
    add_mirror(
        &site,
        "hpcaitech/ColossalAI",
        "requirements/requirements.txt",
    );
    site.git(&["config", "github.user", "ver217"]);
    let workflow = site.read(".github/workflows/main.yml");
    let commands = || workflow.lines().map(str::trim);
    for folder in commands().filter_map(|line| line.strip_prefix("cd ")) {
        site.write(Path::new(folder).join("README.md"), "");
    }

    let outcome = site.run_on_lab("main", &[]).succeeds();
    let launches = commands().filter(|line| line.starts_with("python -m torch"));
    assert_eq!(count(&outcome, "trained"), launches.count(), "{outcome}");
    let last = "trained in /__w/ColossalAI-Examples/ColossalAI-Examples/language/gpt \
        on 8 GPUs with /data/gpt_data/small-gpt-dataset.json";
    assert_eq!(reports(&outcome).last(), Some(&last));
    outcome.says("@ pip reads hpcaitech/ColossalAI");
    site.assert_nothing_is_left();
}

/// Runs the workflow for a pull request that changes one file.
fn pull_request_changing(file: &str) -> Option<(Site, Outcome)> {
    let images = ["hpcaitech/pytorch-cuda:2.2.2-12.1.0"];
    let site = cluster("colossalai-build-on-pr", "hpcaitech/ColossalAI", &images)?;
    add_mirror(&site, "hpcaitech/TensorNVMe", "requirements.txt");
    site.write("requirements/requirements-test.txt", "pytest");
    site.write(".gitignore", "slurm\n");
    site.commit();
    site.git(&["checkout", "-qb", "feature"]);
    site.write(file, "changed");
    let outcome = site.run_on_lab("main", &[]).succeeds();
    Some((site, outcome))
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn colossalai_builds_and_reports_when_python_has_changed() {
    let Some((site, outcome)) = pull_request_changing("colossalai/layer.py") else {
        return;
    };
    outcome
        .says("colossalai/layer.py was changed")
        .says("@ pip reads hpcaitech/TensorNVMe")
        .says("@ pytest finds /opt/conda/bin/cmake and /data/scratch/llama-tiny/weights");
    assert_eq!(site.states("main")["build"], "success");

    let files = site.files(site.state());
    let is_uploaded =
        |path: &&String| path.contains("report.artifact/") && !path.ends_with("expires");
    let report = files.iter().filter(is_uploaded);
    let report: Vec<_> = report
        .map(|path| site.read(site.state().join(path)))
        .collect();
    assert_eq!(report, ["87\n", "colossalai/layer.py 87%\n", "\n"]);
    site.assert_nothing_is_left();
}

#[test]
fn colossalai_allocates_nothing_to_build_a_readme() {
    let Some((site, outcome)) = pull_request_changing("README.md") else {
        return;
    };
    outcome.never_says("Start the container");
    let rows = site.status("main");
    let states: Vec<_> = rows.iter().map(|it| (&*it.job, &*it.state)).collect();
    assert_eq!(states, [("detect", "success"), ("build", "skipped")]);

    wait_until("no job is left", || site.queue().is_empty());
    // Slurm notes the nodes of every job that it has ended.
    let log = Path::new(&std::env::var_os("LAB_DIR").expect("the lab is up")).join("log/jobs.log");
    let folder = site.root.to_string_lossy();
    let log = site.read(log);
    let allocated = log
        .lines()
        .filter(|job| job.contains(&*folder) && job.contains("NodeList=node"));
    let names = allocated.filter_map(|job| job.split_once(" Name=")?.1.split(' ').next());
    assert_eq!(names.collect::<Vec<_>>(), ["main.detect"]);
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn each_of_torchaos_eight_legs_has_its_own_venv() {
    let images = [
        "pytorch/almalinux-builder:cpu",
        "pytorch/almalinux-builder:cuda12.4",
        "pytorch/conda-builder:cpu",
        "pytorch/conda-builder:cuda12.1",
    ];
    let Some(site) = cluster("torchao-regression", "pytorch/ao", &images) else {
        return;
    };
    site.write("dev-requirements.txt", "pytest");
    let outcome = site.run_on_lab("main", &[]).succeeds();

    let all = reports(&outcome);
    let mut legs: Vec<_> = all
        .iter()
        .filter_map(|it| it.strip_prefix("pytest in "))
        .collect();
    legs.sort_unstable();
    let leg = |gpus, torch| format!("/opt/conda/envs/venv on {gpus} GPUs has {torch}");
    let torches = ["torch", "torch==2.3.0", "torch==2.4.0", "torch==2.5.1"];
    let expected = [0, 4].map(|gpus| torches.map(|torch| leg(gpus, torch)));
    assert_eq!(legs, expected.concat(), "{outcome}");
    assert_eq!(count(&outcome, "yum installs"), 6);
    site.assert_nothing_is_left();
}
