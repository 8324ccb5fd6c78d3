//! Holds the shell under `templates/` to its conventions. Each lint returns its complaints.

mod samples;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::features::FILES;
use crate::shell::Names;

/// Variables that belong to bash or to other programs. One that ends in `_` is a prefix.
const ENVIRONMENT: &str = "
    _ BASH BASHOPTS BASHPID BASH_ CDPATH EUID HOME HOSTNAME HOSTTYPE IFS LC_ALL PATH PWD RANDOM REPLY
    SHELLOPTS TMPDIR UID USER CONDA_ ENROOT_ GITHUB_ GIT_ GLOO_SOCKET_IFNAME MAMBA_EXE MODULESHOME
    NVIDIA_ PET_ PYENV_ROOT PYTHON_EXEC SLURMD_ SLURM_ SQUEUE_ UV_ WF2SLURM_ XDG_ APPTAINER_ SINGULARITY_
    ACTIONS_ NO_COLOR PMI RUN RUNNER_ SACCT_ SBATCH_ SCANCEL_ SCRATCH SECONDS SLURM SRUN_ TERM WF_CALLER WF_GIVEN
    FUNCNAME MAMBA_OFFLINE POSIXLY_CORRECT PYTHONPATH
    CONDARC LOCAL_RANK PPID PYENV_VIRTUAL_ENV RANK VIRTUAL_ENV WORLD_SIZE";

fn is_environment(name: &str) -> bool {
    let mut known = ENVIRONMENT.split_ascii_whitespace();
    known.any(|it| name == it || (it.len() > 1 && it.ends_with('_') && name.starts_with(it)))
}

struct Feature {
    name: &'static str,
    requires: Vec<&'static str>,
    if_present: Vec<&'static str>,
    names: Names,
}

impl Feature {
    fn read(name: &'static str, text: &'static str) -> Self {
        let header = |key: &'static str| {
            let lines = text.lines().take_while(|line| !line.is_empty());
            let lines = lines.filter_map(move |line| line.strip_prefix(key));
            lines.map(str::split_ascii_whitespace)
        };
        let mut names = Names::of(text);
        let embedded = header("# embed:").filter_map(|mut words| words.next());
        names.assigned.extend(embedded.map(str::to_owned));
        names.read.retain(|name| !is_environment(name));
        names.assigned.retain(|name| !is_environment(name));
        Self {
            name,
            requires: header("# requires:").flatten().collect(),
            if_present: header("# if-present:").flatten().collect(),
            names,
        }
    }

    fn is_driver(&self) -> bool {
        let mut names = self.requires.iter().chain([&self.name]);
        names.any(|name| name.starts_with("driver/"))
    }

    fn defines(&self, name: &str) -> bool {
        self.names.assigned.contains(name) || self.names.functions.iter().any(|it| it == name)
    }

    /// A mere word counts only with a `_`, as `rerun` may be a message's word and a function too.
    fn uses(&self) -> BTreeSet<&String> {
        let names = &self.names;
        let mentioned = names.mentioned.iter().filter(|word| word.contains('_'));
        (names.called.iter().chain(&names.read).chain(mentioned)).collect()
    }
}

struct Shell(Vec<Feature>);

impl Shell {
    fn read(files: &[(&'static str, &'static str)]) -> Self {
        let features = files
            .iter()
            .filter_map(|(path, text)| Some(Feature::read(path.strip_suffix(".sh")?, text)));
        Self(features.collect())
    }

    /// The features that can be in one script with this one. A job's script has nothing of the driver.
    fn beside<'a>(&'a self, feature: &'a Feature) -> impl Iterator<Item = &'a Feature> {
        let features = self.0.iter();
        features.filter(|other| feature.is_driver() || !other.is_driver())
    }

    /// These features, and all that they require in turn.
    fn reach(&self, start: &[&'static str]) -> BTreeSet<&'static str> {
        let mut reached = BTreeSet::new();
        let mut waiting = start.to_vec();
        while let Some(name) = waiting.pop() {
            if reached.insert(name) {
                let feature = self.0.iter().find(|feature| feature.name == name);
                waiting.extend(feature.iter().flat_map(|feature| &feature.requires));
            }
        }
        reached
    }

    /// Globals are in capitals, so any other name is a caller's local, or a local not declared.
    fn unset_names(&self) -> Vec<String> {
        let mut complaints = Vec::new();
        for feature in &self.0 {
            let (file, names) = (feature.name, &feature.names);
            let is_lower = |name: &&String| name.contains(|it: char| it.is_ascii_lowercase());
            for name in names.read.union(&names.assigned).filter(is_lower) {
                complaints.push(format!("{file}: `{name}` is no local of its function"));
            }
            let variables = names.read.iter().filter(|name| !is_lower(name));
            let functions = names.called.iter().filter(|name| name.starts_with("wf_"));
            for name in variables.chain(functions) {
                if !self.beside(feature).any(|other| other.defines(name)) {
                    complaints.push(format!("{file}: nothing defines `{name}`"));
                }
            }
        }
        complaints
    }

    fn missing_requires(&self) -> Vec<String> {
        let mut complaints = Vec::new();
        for feature in &self.0 {
            let (file, reached) = (feature.name, self.reach(&[feature.name]));
            let mut unused: BTreeSet<_> = feature.if_present.iter().collect();
            for name in feature.uses() {
                let owners = self.beside(feature).filter(|other| other.defines(name));
                let owners: Vec<_> = owners.collect();
                if (owners.iter()).any(|it| reached.contains(it.name)) {
                    continue;
                }
                let optional = (owners.iter()).find(|it| feature.if_present.contains(&it.name));
                if let Some(owner) = optional {
                    unused.remove(&owner.name);
                } else if let Some(Feature { name: owner, .. }) = owners.first() {
                    complaints.push(format!("{file}: `{name}` needs `# requires: {owner}`"));
                }
            }
            let needless = |name| format!("{file}: `# if-present: {name}` is needless");
            complaints.extend(unused.into_iter().map(needless));
        }
        complaints
    }

    fn shared_globals(&self) -> Vec<String> {
        let assignments = (self.0.iter())
            .flat_map(|feature| feature.names.assigned.iter().map(|it| (it, feature.name)));
        repeated(assignments, "is assigned in")
    }

    /// Any features of the runtime may meet in a job's script.
    fn double_bodies(&self) -> Vec<String> {
        let driver = self.reach(&["driver/main"]);
        let in_script = |is_in: &dyn Fn(&Feature) -> bool| {
            let bodies = (self.0.iter().filter(|feature| is_in(feature)))
                .flat_map(|feature| feature.names.functions.iter().map(|it| (it, feature.name)));
            repeated(bodies, "has a body in")
        };
        let mut complaints = in_script(&|feature| !feature.is_driver());
        complaints.extend(in_script(&|feature| driver.contains(feature.name)));
        complaints.sort();
        complaints.dedup();
        complaints
    }

    fn driver_cycles(&self) -> Vec<String> {
        let driver = self.0.iter().filter(|feature| feature.is_driver());
        driver
            .filter(|feature| self.reach(&feature.requires).contains(feature.name))
            .map(|feature| format!("{}: its requires lead back to it", feature.name))
            .collect()
    }
}

fn repeated<'a>(found: impl Iterator<Item = (&'a String, &'a str)>, what: &str) -> Vec<String> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, file) in found {
        files.entry(name).or_default().push(file);
    }
    files.retain(|_, files| files.len() > 1);
    let complaint = |(name, files): (_, Vec<_>)| format!("`{name}` {what} {}", files.join(" and "));
    files.into_iter().map(complaint).collect()
}

static OURS: LazyLock<Shell> = LazyLock::new(|| Shell::read(FILES));

#[track_caller]
fn assert_silent(lint: fn(&Shell) -> Vec<String>) {
    let complaints = lint(&OURS);
    assert!(complaints.is_empty(), "\n{}\n", complaints.join("\n"));
}

#[test]
fn every_name_is_a_local_or_is_defined_somewhere() {
    assert_silent(Shell::unset_names);
}

#[test]
fn every_file_requires_what_it_uses() {
    assert_silent(Shell::missing_requires);
}

#[test]
fn every_global_is_assigned_in_one_file() {
    assert_silent(Shell::shared_globals);
}

#[test]
fn no_script_has_two_bodies_for_a_function() {
    assert_silent(Shell::double_bodies);
}

#[test]
fn the_drivers_requires_have_no_cycle() {
    assert_silent(Shell::driver_cycles);
}
