//! The codes that exist. Their one list is the manual's page, which a test holds to the source.

use crate::diagnostic::{Diagnostic, Diagnostics, Severity, closest};
use crate::site::Site;

const PAGE: &str = include_str!("../../../docs/diagnostics.md");

/// Warns of entries of the config's `accept` that can hide nothing.
pub fn check_accepted(site: &Site, diagnostics: &mut Diagnostics) {
    let (warnings, errors) = (codes(Severity::Warning), codes(Severity::Error));
    for entry in &site.accept {
        let code = entry.value.as_str();
        if warnings.contains(&code) {
            continue;
        }
        let message = match errors.contains(&code) {
            true => format!("`{code}` is an error, and only warnings can be accepted"),
            false => format!("no warning has the code `{code}`"),
        };
        let help = match closest(code, warnings.iter().copied()) {
            Some(known) => format!("did you mean `{known}`?"),
            None => "remove it; a warning shows its code as `warning[CODE]`".to_owned(),
        };
        let warning = Diagnostic::warning("unknown-code", message);
        diagnostics.push(warning.at(entry.span).help(help));
    }
}

/// The first cells of the page's tables for one severity.
fn codes(severity: Severity) -> Vec<&'static str> {
    let (warnings, errors) = PAGE.split_once("\n## Errors").unwrap_or_default();
    let part = match severity {
        Severity::Warning => warnings,
        Severity::Error => errors,
    };
    let rows = part.lines().filter_map(|line| line.strip_prefix("| `"));
    rows.filter_map(|row| row.split('`').next()).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;
    use std::path::Path;

    use super::*;

    /// The text of every source file, without its tests.
    fn sources(folder: &Path, texts: &mut Vec<String>) {
        for entry in fs::read_dir(folder).expect("a folder of sources") {
            let path = entry.expect("an entry").path();
            if path.file_stem().is_some_and(|stem| stem == "tests") {
                continue;
            } else if path.is_dir() {
                sources(&path, texts);
            } else if path.extension().is_some_and(|it| it == "rs") {
                let text = fs::read_to_string(path).expect("UTF-8");
                texts.extend(text.split("mod tests {").next().map(str::to_owned));
            }
        }
    }

    /// Where a code comes from a variable, every string of that file that looks like one counts.
    fn codes_in(text: &str, constructor: &str) -> Vec<String> {
        let is_code = |it: &&str| {
            let is_word =
                |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase());
            it.contains('-') && it.split('-').all(is_word)
        };
        let mut found = Vec::new();
        for call in text.split(constructor).skip(1) {
            match call.trim_start().strip_prefix('"') {
                Some(rest) => found.extend(rest.split('"').next()),
                None => found.extend(text.split('"').filter(is_code)),
            }
        }
        found.into_iter().map(str::to_owned).collect()
    }

    #[test]
    fn the_page_and_the_source_have_the_same_codes() {
        let mut texts = Vec::new();
        sources(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
            &mut texts,
        );
        for (severity, constructor) in [
            (Severity::Warning, "Diagnostic::warning("),
            (Severity::Error, "Diagnostic::error("),
        ] {
            let used = texts.iter().flat_map(|text| codes_in(text, constructor));
            let used: BTreeSet<String> = used.collect();
            let listed = BTreeSet::from_iter(codes(severity).into_iter().map(str::to_owned));
            assert_eq!(
                listed.len(),
                codes(severity).len(),
                "a code is listed twice"
            );

            let undocumented: Vec<_> = used.difference(&listed).collect();
            let unused: Vec<_> = listed.difference(&used).collect();
            assert!(
                undocumented.is_empty() && unused.is_empty(),
                "{severity:?}s in docs/diagnostics.md: add {undocumented:?}, remove {unused:?}"
            );
        }
    }
}
