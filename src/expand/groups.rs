//! Reads the YAML that the built-in actions for changed files take, wherever it is known.

use sha2::{Digest, Sha256};

use super::Expander;
use super::library::normalise;
use super::model::Variables;
use crate::actions::groups::{Dialect, is_plain, to_plain_form};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::Template;
use crate::source::Span;

impl Expander<'_, '_> {
    pub(super) fn read_filters(&mut self, with: &mut Variables, span: Span) {
        // On GitHub a token from an expression is hardly ever empty, though here it is.
        let token = with.shift_remove("token").and_then(|it| it.as_text());
        if token.is_some_and(|it| it.trim().is_empty()) {
            with.insert("without-token".to_owned(), Template::literal("true"));
        }
        let filters = text(with, "filters");
        if filters.contains([':', '\n']) {
            self.read_input(with, "filters", Dialect::PathsFilter, span);
        } else {
            let folder = text(with, "working-directory");
            self.read_file(with, [&folder, &filters], Dialect::PathsFilter, span);
        }
    }

    pub(super) fn read_files_yaml(&mut self, with: &mut Variables, span: Span) {
        self.read_input(with, "files_yaml", Dialect::ChangedFiles, span);
        let folder = text(with, "path");
        for file in text(with, "files_yaml_from_source_file").lines() {
            self.read_file(with, [&folder, file.trim()], Dialect::ChangedFiles, span);
        }
    }

    fn read_input(&mut self, with: &mut Variables, input: &str, dialect: Dialect, span: Span) {
        let yaml = text(with, input);
        if let Some(plain) = self.plain_form(&yaml, input, dialect, span) {
            with.insert(input.to_owned(), Template::literal(plain));
        }
    }

    /// A step may change the file, so the input is named after the text that it stands for.
    fn read_file(&mut self, with: &mut Variables, place: [&str; 2], dialect: Dialect, span: Span) {
        // The folder may be one of the repository, or the one that it is checked out to.
        let [folder, file] = place;
        let paths = [format!("./{folder}/{file}"), file.to_owned()];
        let mut paths = paths.iter().filter_map(|path| normalise(path));
        let read = |path: String| self.library.sources.read(&path).ok().flatten();
        let Some(yaml) = paths.find_map(read) else {
            return;
        };
        let plain = self.plain_form(&yaml, file, dialect, span);
        if let Some(plain) = plain.filter(|_| !is_plain(&yaml)) {
            with.insert(input_for(&yaml), Template::literal(plain));
        }
    }

    fn plain_form(&mut self, yaml: &str, name: &str, dialect: Dialect, at: Span) -> Option<String> {
        if yaml.is_empty() {
            return None;
        }
        let plain = to_plain_form(yaml, dialect).inspect_err(|problem| {
            let message = format!("the patterns in `{name}` are not valid: {problem}");
            let help = "on GitHub this step fails; put each pattern in quotes, under a name";
            self.report(
                Diagnostic::new(Code::InvalidPatterns, message)
                    .at(at)
                    .help(help),
            );
        });
        plain.ok()
    }
}

/// Empty if the input is not given, or is known only at run time.
fn text(with: &Variables, input: &str) -> String {
    let text = with.get(input).and_then(Template::as_text);
    text.unwrap_or_default().trim().to_owned()
}

/// As `wf_read_groups_from` names it.
fn input_for(yaml: &str) -> String {
    let sum = Sha256::digest(yaml.replace('\r', "").trim_end_matches('\n'));
    let digits: String = sum[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("file-{digits}")
}
