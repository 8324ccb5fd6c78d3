//! Leaves out of a job's script the parts of the core that the job can never reach.
//!
//! A function of the core stays if code that stays names it. All of any other feature stays, so
//! names that are computed at run time must lead there. Three kinds of line steer this:
//!
//! - `# only-for: NAME...` keeps the next statement only in a script that has one of these
//!   features, functions or facts of the plan.
//! - `# rest-only-for: NAME...` does the same for the rest of the block.
//! - `# lent`, above a function that only a leg of a run calls, leaves it to the run to provide.

#[cfg(test)]
mod lints;
mod outline;
mod selection;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use self::outline::Outline;
pub use self::outline::without_markers;
use self::selection::Selection;
use super::features::{self, FILES, Part};
use crate::plan::CORE;
use crate::plan::facts::CALLS_ANYTHING;

const MAIN: &str = "wf_main";

/// The code that the driver has a job's script run for `make shell`.
const VISITOR: &str = "driver/debug-job";

/// All that follows `job` in a standalone script.
pub fn runtime(features: &[&'static str], facts: &[&'static str]) -> Vec<&'static str> {
    let parts = parts_of(features);
    let outlines: Vec<&Outline> = parts.iter().map(outline_of).collect();
    let selection = select(&parts, &outlines, facts);
    let mut pieces = Vec::new();
    for (part, outline) in parts.iter().zip(&outlines) {
        pieces.extend(&part.top);
        match facts.contains(&CALLS_ANYTHING) {
            true => outline.push(|_| true, &mut pieces),
            false => outline.push(|span| selection.has(span), &mut pieces),
        }
    }
    pieces.extend(["\n", MAIN, " \"$@\"\n"]);
    pieces
}

/// What a leg of a run may need beyond the smallest script.
pub fn lent_functions() -> String {
    let parts = parts_of(&[CORE]);
    let outlines: Vec<&Outline> = parts.iter().map(outline_of).collect();
    let visitor = Outline::read(FILES[file_of(VISITOR)].1, false);
    select(&parts, &outlines, &[]).lent(&outlines, &visitor)
}

fn select<'a>(parts: &[Part<'a>], outlines: &[&'a Outline], facts: &[&'a str]) -> Selection<'a> {
    let features = parts.iter().map(|part| part.feature);
    let given = features.chain([MAIN]);
    Selection::new(outlines, given.chain(facts.iter().copied()))
}

fn parts_of(features: &[&'static str]) -> Vec<Part<'static>> {
    features::parts(features.iter().copied()).expect("every feature is listed")
}

/// A file is read once, however many scripts have it.
fn outline_of(part: &Part<'static>) -> &'static Outline<'static> {
    static OUTLINES: [OnceLock<Outline>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    OUTLINES[file_of(part.feature)].get_or_init(|| Outline::read(part.code, is_core(part.feature)))
}

fn file_of(feature: &str) -> usize {
    let path = [feature, ".sh"].concat();
    let found = FILES.binary_search_by_key(&path.as_str(), |it| it.0);
    found.expect("it is listed")
}

/// Whether a script may carry only some of this feature's functions.
fn is_core(feature: &str) -> bool {
    feature.starts_with("runtime/core/") || feature == "store/leg"
}
