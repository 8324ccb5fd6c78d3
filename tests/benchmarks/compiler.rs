//! `wf2slurm build`.

use std::fs;
use std::path::Path;

use similar::{ChangeTag, TextDiff};

use crate::measure::{cost_of, fact, medians, row};
use crate::support::{CACHE_STEP, Repo, WF2SLURM, program, shared_dir};

/// The name and the config of each form of the output.
const FORMS: [(&str, &str); 2] = [("standalone", ""), ("shared", "shared-runtime = true")];

fn reference_workflows() -> Option<Repo> {
    let repo = Repo::new();
    repo.copy(shared_dir("workflows")?, ".github/workflows");
    Some(repo)
}

pub fn check() {
    if let Some(repo) = reference_workflows() {
        check_beside_actionlint("five reference workflows", &repo);
    }
    let Some(large) = std::env::var_os("WF2SLURM_LARGE") else {
        return eprintln!("skipped: WF2SLURM_LARGE does not name a large repository");
    };
    let repo = Repo::new();
    repo.copy(Path::new(&large).join(".github"), ".github");
    check_beside_actionlint("a large repository", &repo);
}

fn check_beside_actionlint(name: &str, repo: &Repo) {
    let Some(actionlint) = program("actionlint") else {
        return;
    };
    for (form, config) in FORMS {
        repo.config(config);
        repo.build(&["--keep-going"]);
        repo.build(&["--keep-going", "--check"])
            .says("is up to date");
        compare_with(&actionlint, &format!("{name}, {form}"), repo);
    }
}

fn compare_with(actionlint: &Path, name: &str, repo: &Repo) {
    let ours = || {
        cost_of(
            repo.command(WF2SLURM)
                .args(["build", "--check", "--keep-going"]),
            1,
        )
    };
    let theirs = || {
        cost_of(
            repo.command(actionlint)
                .args(["-shellcheck=", "-pyflakes="]),
            1,
        )
    };
    let [ours, theirs] = medians(31, [&ours, &theirs]);
    let work = format!("`build --check`, {name}");
    row(
        &format!("{work}, CPU"),
        ours.cpu_seconds * 1e3,
        "actionlint",
        theirs.cpu_seconds * 1e3,
        "ms",
    );
    row(
        &format!("{work}, memory"),
        ours.megabytes,
        "actionlint",
        theirs.megabytes,
        "MB",
    );
}

/// A workflow of this many jobs, each with 256 legs.
pub fn wide_workflow(jobs: usize) -> Repo {
    let axis: Vec<usize> = (0..16).collect();
    let job = |number| {
        format!(
            "  job{number}:
    runs-on: self-hosted
    strategy: {{ matrix: {{ a: {axis:?}, b: {axis:?} }} }}
    steps:
      - uses: actions/checkout@v4
      - run: torchrun --nproc_per_node=2 train.py ${{{{ matrix.a }}}} ${{{{ matrix.b }}}}\n"
        )
    };
    let repo = Repo::new();
    repo.workflow(
        "main",
        &format!(
            "on: push\njobs:\n{}",
            (0..jobs).map(job).collect::<String>()
        ),
    );
    repo
}

pub fn scale() {
    let (small, large) = (wide_workflow(1), wide_workflow(10));
    let build = |repo: &Repo| {
        let _ = fs::remove_dir_all(repo.dir.join("slurm"));
        cost_of(repo.command(WF2SLURM).arg("build"), 0)
    };
    let [large, small] = medians(9, [&|| build(&large), &|| build(&small)]);
    row(
        "`build` of 2,560 legs, time",
        large.seconds,
        "256 legs",
        small.seconds,
        "s",
    );
    row(
        "`build` of 2,560 legs, memory",
        large.megabytes,
        "256 legs",
        small.megabytes,
        "MB",
    );
}

pub fn size() {
    size_of_a_sweep();
    size_of_the_reference_workflows();
}

fn size_of_a_sweep() {
    let changes = [
        ("A sweep of 60 legs", 60, ""),
        ("One more leg", 61, ""),
        ("A cache step on all 61", 61, CACHE_STEP),
    ];
    for (form, config) in FORMS {
        let repo = Repo::new();
        repo.config(config);
        for (change, legs, step) in changes {
            repo.sweep(legs, step);
            let lines = repo.lines_to_review();
            fact(&format!("{change}, {form}"), &format!("{lines} lines"));
        }
    }
}

fn size_of_the_reference_workflows() {
    let Some(repo) = reference_workflows() else {
        return;
    };
    let generated = || {
        repo.build(&[]).succeeds();
        Vec::from_iter(
            repo.files("slurm")
                .iter()
                .map(|path| repo.read(format!("slurm/{path}"))),
        )
    };
    for (form, config) in FORMS {
        repo.config(config);
        let files = generated();
        let lines: usize = files.iter().map(|text| text.lines().count()).sum();
        let scripts = files.iter().filter(|text| text.contains("\n#SBATCH"));
        let longest = scripts.map(|text| text.lines().count()).max().unwrap_or(0);
        fact(
            &format!("Generated for the reference workflows, {form}"),
            &format!("{lines} lines, {longest} in the longest script"),
        );
    }
    let before = generated();
    let tops = before
        .iter()
        .filter_map(|text| text.split_once("# ---- wf2slurm runtime"));
    let tops: Vec<usize> = tops.map(|(top, _)| top.lines().count()).collect();
    let lines: usize = tops.iter().sum();
    fact(
        "Above the runtime marker",
        &format!("{lines} lines in {} scripts", tops.len()),
    );

    // The first line of the last script in each workflow gains a command.
    for name in repo.files(".github/workflows") {
        let path = format!(".github/workflows/{name}");
        let source = repo.read(&path);
        let Some(start) = ["run: |\n", "script: |\n"]
            .iter()
            .find_map(|it| Some(source.rfind(it)? + it.len()))
        else {
            continue;
        };
        let line = source[start..].lines().next().unwrap_or_default();
        let indent = start + line.len() - line.trim_start().len();
        repo.write_bytes(
            &path,
            format!("{}: changed; {}", &source[..indent], &source[indent..]).as_bytes(),
        );
        let changed: Vec<usize> = before
            .iter()
            .zip(generated())
            .map(|(old, new)| new_lines(old, &new))
            .collect();
        let files = changed.iter().filter(|count| **count > 0).count();
        let lines: usize = changed.iter().sum();
        fact(
            &format!("One line of a step changes in {name}"),
            &format!("{lines} line(s) in {files} file(s)"),
        );
        repo.write_bytes(&path, source.as_bytes());
    }
}

fn new_lines(old: &str, new: &str) -> usize {
    let diff = TextDiff::from_lines(old, new);
    diff.iter_all_changes()
        .filter(|change| change.tag() == ChangeTag::Insert)
        .count()
}
