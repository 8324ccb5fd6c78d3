//! An action or a workflow of this repository that a `uses` names in full, as `OWNER/NAME/PATH@REF`.

use super::Expander;
use super::library::normalise;
use crate::diagnostic::{Code, Diagnostic};
use crate::site::{toml_key, toml_text};
use crate::source::Span;

impl Expander<'_, '_> {
    /// The folder of the action, if it is ours and the repository still has it.
    pub(super) fn own_action(&mut self, uses: &str, span: Span) -> Option<String> {
        self.own(uses, span, &["/action.yml", "/action.yaml"])
    }

    pub(super) fn own_workflow(&mut self, uses: &str, span: Span) -> Option<String> {
        self.own(uses, span, &[""])
    }

    fn own(&mut self, uses: &str, span: Span, endings: &[&str]) -> Option<String> {
        let (name, reference) = uses.split_once('@')?;
        let mut parts = name.splitn(3, '/');
        let repository = format!("{}/{}", parts.next()?, parts.next()?);
        let path = normalise(parts.next().unwrap_or_default())?;
        let is_there = |ending: &&str| {
            let file = format!("{path}{ending}");
            self.library.exists(file.trim_start_matches('/'))
        };
        if !endings.iter().any(is_there) || !self.library.is_named(&repository) {
            return None;
        }
        if self.library.vendored.prefers_real(name) {
            return None;
        }
        let message =
            format!("`{name}` is taken from the commit under test, not from `{reference}`");
        let help = format!(
            "to say that this is meant, add `{} = {{ path = {} }}` under [actions] in wf2slurm.toml;\n\
             to take it from `{reference}`, run `wf2slurm vendor {name}`",
            toml_key(name),
            toml_text(if path.is_empty() { "." } else { &path }),
        );
        self.report(
            Diagnostic::new(Code::OwnAction, message)
                .at(span)
                .help(help),
        );
        Some(path)
    }
}
