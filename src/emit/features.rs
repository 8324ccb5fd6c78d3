//! The shell and awk files under `templates/`, and how they are joined into one runtime.
//!
//! A feature is one shell file, named by its path without `.sh`. Four kinds of line in its first
//! paragraph stay out of the scripts: `# shellcheck shell=bash`, `# requires: FEATURE...`,
//! `# embed: VARIABLE FILE...` and `# if-present: FEATURE...`. The last names features that it uses
//! only in the jobs to which the plan gives them. The lints hold these lines to the code.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::prune::{lent_functions, without_markers};
use crate::site::{label_rules, refusal_rules};
use crate::workflow::EVENTS;

macro_rules! templates {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../templates/", $path))),)*]
    };
}

/// Every file that a runtime or the driver can be made of, in alphabetical order.
pub(super) const FILES: &[(&str, &str)] = templates![
    "driver/apply.sh",
    "driver/artifacts.sh",
    "driver/ask.sh",
    "driver/attempt.sh",
    "driver/backend/asked.sh",
    "driver/backend/flags.sh",
    "driver/backend/gpu-flags.sh",
    "driver/backend/header.sh",
    "driver/backend/local.sh",
    "driver/backend/main.sh",
    "driver/backend/queue.sh",
    "driver/backend/refusal.sh",
    "driver/backend/sbatch.sh",
    "driver/backend/slurm.sh",
    "driver/backend/survey.sh",
    "driver/backend/time-limit.awk",
    "driver/backend/time-limit.sh",
    "driver/caller.sh",
    "driver/cancel.sh",
    "driver/changes.sh",
    "driver/choice.sh",
    "driver/clean.sh",
    "driver/close.sh",
    "driver/colleagues.sh",
    "driver/commit.sh",
    "driver/concurrency.sh",
    "driver/debug-job.sh",
    "driver/debug.sh",
    "driver/decide-leg.sh",
    "driver/decide.sh",
    "driver/dispatch.sh",
    "driver/environment.sh",
    "driver/filters.sh",
    "driver/fix.sh",
    "driver/follow.sh",
    "driver/for-job.sh",
    "driver/help.sh",
    "driver/inputs.sh",
    "driver/judge.sh",
    "driver/labels.sh",
    "driver/logs.sh",
    "driver/main.sh",
    "driver/matrix.awk",
    "driver/options.sh",
    "driver/patterns.sh",
    "driver/progress.sh",
    "driver/pull.sh",
    "driver/pulled.sh",
    "driver/request.sh",
    "driver/rerun.sh",
    "driver/scrontab.sh",
    "driver/secrets.sh",
    "driver/select.sh",
    "driver/settle.sh",
    "driver/stale.sh",
    "driver/start.sh",
    "driver/states.sh",
    "driver/status.sh",
    "driver/submit.sh",
    "driver/summary.sh",
    "driver/table.sh",
    "driver/tree.sh",
    "driver/values.sh",
    "driver/view.sh",
    "driver/workflow.sh",
    "runtime/account/export.sh",
    "runtime/account/git.sh",
    "runtime/account/home.sh",
    "runtime/account/pip.sh",
    "runtime/actions/alls-green.sh",
    "runtime/actions/cache/main.sh",
    "runtime/actions/cache/move.sh",
    "runtime/actions/cache/restore.sh",
    "runtime/actions/cache/save.sh",
    "runtime/actions/cache/store.sh",
    "runtime/actions/changed-files.sh",
    "runtime/actions/changed-files/commits.sh",
    "runtime/actions/changed-files/outputs.sh",
    "runtime/actions/changes/diff.sh",
    "runtime/actions/changes/groups.sh",
    "runtime/actions/changes/history.sh",
    "runtime/actions/changes/match.sh",
    "runtime/actions/changes/picomatch.sh",
    "runtime/actions/checkout/lfs.sh",
    "runtime/actions/checkout/main.sh",
    "runtime/actions/checkout/mirrors.sh",
    "runtime/actions/checkout/ref.sh",
    "runtime/actions/checkout/remote.sh",
    "runtime/actions/checkout/sparse.sh",
    "runtime/actions/checkout/state.sh",
    "runtime/actions/checkout/submodules.sh",
    "runtime/actions/checkout/token.sh",
    "runtime/actions/cloud-runner.sh",
    "runtime/actions/download-artifact.sh",
    "runtime/actions/paths-filter.sh",
    "runtime/actions/paths-filter/commits.sh",
    "runtime/actions/pre-commit.sh",
    "runtime/actions/retry.sh",
    "runtime/actions/run.sh",
    "runtime/actions/setup-linux.sh",
    "runtime/actions/setup-nvidia.sh",
    "runtime/actions/setup/common.sh",
    "runtime/actions/setup/conda-run.sh",
    "runtime/actions/setup/environment.sh",
    "runtime/actions/setup/micromamba.sh",
    "runtime/actions/setup/miniconda.sh",
    "runtime/actions/setup/python.sh",
    "runtime/actions/setup/uv.sh",
    "runtime/actions/site-tool.sh",
    "runtime/actions/ssh-agent.sh",
    "runtime/actions/upload-artifact.sh",
    "runtime/call.sh",
    "runtime/composite.sh",
    "runtime/conda.sh",
    "runtime/conda/commands.sh",
    "runtime/conda/guard.sh",
    "runtime/container/apptainer.sh",
    "runtime/container/config.sh",
    "runtime/container/each-node.sh",
    "runtime/container/engine.sh",
    "runtime/container/identity.sh",
    "runtime/container/image.sh",
    "runtime/container/job.sh",
    "runtime/container/late.sh",
    "runtime/container/node.sh",
    "runtime/container/paths.sh",
    "runtime/container/python.sh",
    "runtime/container/pyxis.sh",
    "runtime/container/request.sh",
    "runtime/container/scratch.sh",
    "runtime/container/step.sh",
    "runtime/container/volumes.sh",
    "runtime/copy.sh",
    "runtime/core/about.sh",
    "runtime/core/alone.sh",
    "runtime/core/bin.sh",
    "runtime/core/commands.sh",
    "runtime/core/context.sh",
    "runtime/core/current.sh",
    "runtime/core/ending.sh",
    "runtime/core/entries.sh",
    "runtime/core/environment.sh",
    "runtime/core/event.sh",
    "runtime/core/expression.sh",
    "runtime/core/foreign.sh",
    "runtime/core/git.sh",
    "runtime/core/given.sh",
    "runtime/core/handlers.awk",
    "runtime/core/hooks.sh",
    "runtime/core/join.sh",
    "runtime/core/log.awk",
    "runtime/core/log.sh",
    "runtime/core/main.sh",
    "runtime/core/network.sh",
    "runtime/core/process.sh",
    "runtime/core/program.sh",
    "runtime/core/script.sh",
    "runtime/core/settings.sh",
    "runtime/core/setup.sh",
    "runtime/core/shell.sh",
    "runtime/core/signals.sh",
    "runtime/core/state.sh",
    "runtime/core/step.sh",
    "runtime/core/verdict.sh",
    "runtime/core/workflow.sh",
    "runtime/core/workspace.sh",
    "runtime/evaluator.sh",
    "runtime/expr/evaluate.awk",
    "runtime/expr/functions.awk",
    "runtime/expr/json.awk",
    "runtime/expr/main.awk",
    "runtime/expr/parse.awk",
    "runtime/expr/value.awk",
    "runtime/glob.sh",
    "runtime/hash-files.sh",
    "runtime/host-path.sh",
    "runtime/inputs.sh",
    "runtime/job-context.sh",
    "runtime/launch/allocation.sh",
    "runtime/launch/command.sh",
    "runtime/launch/each-node.sh",
    "runtime/launch/label.sh",
    "runtime/launch/launchers.sh",
    "runtime/launch/port.sh",
    "runtime/launch/rendezvous.sh",
    "runtime/launch/srun-flags.sh",
    "runtime/launch/srun-queue.sh",
    "runtime/launch/srun.sh",
    "runtime/launch/sudo.sh",
    "runtime/launch/variables.sh",
    "runtime/leave-conda.sh",
    "runtime/leave-venv.sh",
    "runtime/local-action.sh",
    "runtime/modules.sh",
    "runtime/node.sh",
    "runtime/offline/environment.sh",
    "runtime/offline/git.sh",
    "runtime/offline/installers.sh",
    "runtime/offline/main.sh",
    "runtime/offline/pull/conda.sh",
    "runtime/offline/pull/files.sh",
    "runtime/offline/pull/gate.sh",
    "runtime/offline/pull/main.sh",
    "runtime/offline/pull/rules.sh",
    "runtime/offline/pull/uv.sh",
    "runtime/offline/pull/wheels.sh",
    "runtime/offline/python/sitecustomize.py",
    "runtime/offline/python/wf2slurm_pip.py",
    "runtime/offline/python/wf2slurm_uv.py",
    "runtime/offline/store.sh",
    "runtime/paste.sh",
    "runtime/post.sh",
    "runtime/preamble.sh",
    "runtime/scope.sh",
    "runtime/stack.sh",
    "runtime/step-context.sh",
    "runtime/terms.sh",
    "runtime/uses.sh",
    "runtime/vars.sh",
    "runtime/with.sh",
    "store/artifacts.sh",
    "store/debug.sh",
    "store/files.sh",
    "store/groups.sh",
    "store/held.sh",
    "store/jobs.sh",
    "store/keep.sh",
    "store/leg.sh",
    "store/run.sh",
    "store/runs.sh",
    "store/sharing.sh",
    "store/states.sh",
    "store/tries.sh",
];

/// Files to embed that are written from what Rust knows, so that the shell need not restate it.
static GENERATED: [(&str, LazyLock<String>); 4] = [
    ("driver/events.list", LazyLock::new(|| EVENTS.join("\n"))),
    ("driver/labels.rules", LazyLock::new(label_rules)),
    ("driver/lent.functions", LazyLock::new(lent_functions)),
    ("driver/refusals.rules", LazyLock::new(refusal_rules)),
];

/// The text of features in pieces: each once, and after what it requires.
/// The error names a file that is not listed.
pub fn assemble(
    features: impl IntoIterator<Item = &'static str>,
) -> Result<Vec<&'static str>, String> {
    Ok(parts(features)?.iter().flat_map(Part::pieces).collect())
}

/// The text of one feature, without what it requires.
pub struct Part<'a> {
    pub feature: &'a str,
    /// The files that it embeds.
    pub top: Vec<&'a str>,
    /// This still has the lines that steer the pruning.
    pub code: &'a str,
}

impl<'a> Part<'a> {
    /// All of it, for any job.
    pub fn pieces(&self) -> Vec<&'a str> {
        [self.top.clone(), without_markers(self.code)].concat()
    }
}

/// The same text as from [`assemble`], feature by feature.
pub fn parts(
    features: impl IntoIterator<Item = &'static str>,
) -> Result<Vec<Part<'static>>, String> {
    let mut assembler = Assembler::new(FILES);
    for feature in features {
        assembler.add(feature)?;
    }
    Ok(assembler.parts)
}

struct Assembler<'a> {
    files: &'a [(&'a str, &'a str)],
    seen: BTreeSet<&'a str>,
    parts: Vec<Part<'a>>,
}

impl<'a> Assembler<'a> {
    fn new(files: &'a [(&'a str, &'a str)]) -> Self {
        Self {
            files,
            seen: BTreeSet::new(),
            parts: Vec::new(),
        }
    }

    fn add(&mut self, feature: &'a str) -> Result<(), String> {
        if !self.seen.insert(feature) {
            return Ok(());
        }
        let mut top = Vec::new();
        let mut rest = self.read(feature, ".sh")?;
        while let Some((line, after)) = rest.split_once('\n').filter(|(line, _)| !line.is_empty()) {
            if let Some(required) = line.strip_prefix("# requires:") {
                for feature in required.split_ascii_whitespace() {
                    self.add(feature)?;
                }
            } else if let Some(embedded) = line.strip_prefix("# embed:") {
                self.embed(embedded, &mut top)?;
            } else if line != "# shellcheck shell=bash" && !line.starts_with("# if-present:") {
                top.extend([line, "\n"]);
            }
            rest = after;
        }
        if !top.is_empty() {
            top.insert(0, "\n");
        }
        self.parts.push(Part {
            feature,
            top,
            code: rest,
        });
        Ok(())
    }

    /// With a count, `read` takes blocks. With a delimiter it would take a byte at a time.
    fn embed(&self, words: &'a str, top: &mut Vec<&'a str>) -> Result<(), String> {
        let mut words = words.split_ascii_whitespace();
        let variable = words.next().unwrap_or_default();
        let is_awk = words.clone().all(|path| path.ends_with(".awk"));
        let end = if is_awk { "AWK" } else { "TEXT" };
        top.extend([
            "IFS= read -rN 1000000 ",
            variable,
            " <<'",
            end,
            "' || true\n",
        ]);
        for path in words {
            top.extend([self.read(path, "")?.trim_end_matches('\n'), "\n"]);
        }
        top.extend([end, "\n"]);
        Ok(())
    }

    fn read(&self, stem: &str, extension: &str) -> Result<&'a str, String> {
        let path = [stem, extension].concat();
        if let Ok(index) = self.files.binary_search_by_key(&path.as_str(), |it| it.0) {
            return Ok(self.files[index].1);
        }
        let generated = GENERATED.iter().find(|(name, _)| *name == path);
        generated.map(|(_, text)| text.as_str()).ok_or(path)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn features_come_once_and_after_what_they_require() {
        let files = [
            ("a.sh", "# shellcheck shell=bash\n# requires: b c\n\na\n"),
            ("b.sh", "# requires: c a\nb\n"),
            ("c.sh", "# embed: WF_C one.awk two.awk\n"),
            ("one.awk", "1\n"),
            ("two.awk", "2"),
        ];
        let mut assembler = Assembler::new(&files);
        assembler.add("a").unwrap();
        assert_eq!(
            assembler
                .parts
                .iter()
                .flat_map(Part::pieces)
                .collect::<String>(),
            "\nIFS= read -rN 1000000 WF_C <<'AWK' || true\n1\n2\nAWK\n\nb\n\na\n"
        );
        assert_eq!(assembler.add("d"), Err("d.sh".to_owned()));
    }

    #[test]
    fn the_files_are_in_the_order_that_the_search_expects() {
        assert!(FILES.is_sorted_by_key(|(path, _)| path));
    }

    #[test]
    fn every_feature_finds_what_it_names() {
        let features = FILES
            .iter()
            .filter_map(|(path, _)| path.strip_suffix(".sh"));
        let text = assemble(features).unwrap().concat();
        assert!(!text.contains("\n# requires:") && !text.contains("\n# embed:"));
    }

    /// A local that nothing sets or nothing reads shows only when the features are joined.
    #[test]
    fn shellcheck_is_silent_on_all_features_together() {
        let features = FILES
            .iter()
            .filter_map(|(path, _)| path.strip_suffix(".sh"));
        let runtime = features.filter(|name| name.starts_with("runtime/"));
        let runtime = assemble(["runtime/core/main"].into_iter().chain(runtime))
            .unwrap()
            .concat();
        let driver = assemble(["driver/main"]).unwrap().concat();
        let job = "about() { :; }\njob() { :; }";
        for text in [
            format!("{job}{runtime}wf_main"),
            format!("{driver}driver_main"),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, format!("#!/bin/bash\n{text} \"$@\"\n")).unwrap();
            let mut lint = std::process::Command::new("shellcheck");
            lint.args(["--exclude", crate::emit::EXEMPTIONS])
                .arg(file.path());
            let Ok(found) = lint.output() else {
                return crate::testing::skip("shellcheck is not installed");
            };
            assert!(
                found.status.success(),
                "{}",
                String::from_utf8_lossy(&found.stdout)
            );
        }
    }

    #[test]
    fn every_file_is_listed() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("templates");
        let mut folders = Vec::from(["driver", "runtime", "store"].map(|name| root.join(name)));
        let mut missing = Vec::new();
        while let Some(folder) = folders.pop() {
            for entry in std::fs::read_dir(folder).unwrap() {
                let path = entry.unwrap().path();
                if path.is_dir() {
                    folders.push(path);
                } else if !FILES.iter().any(|(name, _)| root.join(name) == path) {
                    missing.push(path);
                }
            }
        }
        assert!(missing.is_empty(), "add to `FILES`: {missing:?}");
    }
}
