//! What `build` does because the runtime is shared, or could be.

use std::path::Path;

use super::freshness::built_workflows;
use super::note;
use super::output::has_shared_runtime;
use super::project::Project;
use crate::diagnostic::{Code, Diagnostic};
use crate::emit::Output;

/// GitHub shows no more of a pull request.
const MOST_LINES_TO_REVIEW: usize = 20_000;

/// A shared runtime is written or removed whole, so all the workflows in `out` are built together.
pub fn include_sharers(project: &mut Project, out: &Path) -> Result<(), Diagnostic> {
    if !project.site.shared_runtime && !has_shared_runtime(out) {
        return Ok(());
    }
    for other in built_workflows(out) {
        let source = &other.source;
        if !project.include(source) {
            continue;
        }
        if other.config != project.site.name() {
            let message = format!(
                "`{source}` was built into `{}` with `{}`, and workflows that share a runtime need one config",
                out.display(),
                other.config
            );
            let help = "give each config its own folder with `--out`, or name all the workflows";
            return Err(Diagnostic::new(Code::MixedConfigs, message).help(help));
        }
        note(&format!(
            "Also building `{source}`, because of the shared runtime."
        ));
    }
    Ok(())
}

pub fn suggest_sharing(standalone: &Output) {
    let lines = standalone.lines();
    if lines > MOST_LINES_TO_REVIEW {
        note(&format!(
            "The output has {lines} lines. With `shared-runtime = true` in the config it would have {}.",
            standalone.lines_if_shared()
        ));
    }
}
