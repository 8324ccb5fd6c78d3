//! Runs the commands of the README and the tutorial, and holds what they quote to the real thing.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::support::{Outcome, Repo, WF2SLURM, conda, fixture, lab, torch};

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(project(path)).expect("the file is in the project")
}

/// The page's fenced blocks in this language.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = read(page);
    let fenced = text.split("```").skip(1).step_by(2);
    let bodies = fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    bodies.map(str::to_owned).collect()
}

fn follow(page: &str, repo: &mut Repo) -> Outcome {
    repo.prepend_path(Path::new(WF2SLURM).parent().expect("a file has a folder"));
    for role in ["AUTHOR", "COMMITTER"] {
        repo.set_env(&format!("GIT_{role}_NAME"), "Test");
        repo.set_env(&format!("GIT_{role}_EMAIL"), "test@example.com");
    }
    repo.run("bash", &["-ec", &blocks(page, "bash").concat()])
        .succeeds()
}

#[test]
fn the_readme_shows_the_example_as_it_is() {
    assert_eq!(
        blocks("README.md", "yaml"),
        [read("fixtures/example/.github/workflows/ci.yml")]
    );
    let script = read("fixtures/example/slurm/ci/train/0.1.sbatch");
    for excerpt in blocks("README.md", "sh")[0].split("...\n") {
        assert!(script.contains(excerpt), "{excerpt}");
    }
}

#[test]
fn the_diffs_of_a_changed_step_and_a_new_leg_are_real() {
    let path = ".github/workflows/ci.yml";
    let edits = [("rate }}", "rate }} --epochs 3"), ("0.5]", "0.5, 0.9]")];
    let diffs = blocks("docs/reviewing.md", "diff");
    for (index, (old, new)) in edits.into_iter().enumerate() {
        let repo = Repo::new();
        repo.copy(fixture("example"), "");
        repo.write(path, &repo.read(path).replace(old, new));
        let printed = repo.build(&["--check"]).exits(1).stdout;
        for excerpt in diffs[index].split("...\n") {
            assert!(printed.contains(excerpt), "{excerpt}\n{printed}");
        }
    }
}

#[test]
fn the_readmes_commands_run_the_example_on_a_cluster() {
    if !lab() {
        return;
    }
    let mut repo = Repo::new();
    repo.copy(fixture("example"), "");
    fs::remove_dir_all(repo.dir.join("slurm")).unwrap();
    fs::remove_file(repo.dir.join("wf2slurm.toml")).unwrap();
    repo.commit();
    follow("README.md", &mut repo).says("weight 3.000 at rate 0.5");
    assert!(repo.files("").iter().any(|path| path.ends_with(".html")));
}

#[test]
fn the_tutorial_leads_to_a_two_node_run() {
    let (true, Some(conda), Some(torch)) = (lab(), conda(), torch()) else {
        return;
    };
    let mut repo = Repo::new();
    let home = repo.root.join("home");
    fs::create_dir_all(home.join(".conda/envs")).unwrap();
    symlink(torch, home.join(".conda/envs/trainer")).unwrap();
    repo.set_env("HOME", home);
    repo.prepend_path(conda.join("condabin"));

    let shown = follow("docs/tutorial.md", &mut repo).text();
    for line in blocks("docs/tutorial.md", "text").concat().lines() {
        assert!(shown.contains(line), "{line:?} is missing from\n{shown}");
    }
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    let pages = fs::read_dir(project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for page in pages.chain([project("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let target = fs::read_to_string(target).unwrap_or_else(|_| panic!("{page:?}: {link}"));
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            assert!(
                anchor.is_empty() || headings.any(|it| anchor_of(it) == anchor),
                "{page:?}: {link}"
            );
        }
    }
}

fn anchor_of(heading: &str) -> String {
    let words = heading
        .trim_start_matches(['#', ' '])
        .to_lowercase()
        .replace(' ', "-");
    words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}
