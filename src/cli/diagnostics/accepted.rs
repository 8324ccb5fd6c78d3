//! Checks the config's `accept`.

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Severity, closest};
use crate::site::Site;

/// Warns of entries that can hide nothing.
pub fn check_accepted(site: &Site, diagnostics: &mut Diagnostics) {
    for entry in &site.accept {
        let code = entry.value.as_str();
        let is_of = |severity| Code::names(severity).any(|name| name == code);
        if is_of(Severity::Warning) {
            continue;
        }
        let message = match is_of(Severity::Error) {
            true => format!("`{code}` is an error, and only warnings can be accepted"),
            false => format!("no warning has the code `{code}`"),
        };
        let help = match closest(code, Code::names(Severity::Warning)) {
            Some(known) => format!("did you mean `{known}`?"),
            None => "remove it; a warning shows its code as `warning[CODE]`".to_owned(),
        };
        let warning = Diagnostic::new(Code::UnknownCode, message);
        diagnostics.push(warning.at(entry.span).help(help));
    }
}
