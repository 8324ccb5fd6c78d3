//! The `#SBATCH` lines of one job. A later flag replaces an earlier one of the same name.

use indexmap::IndexMap;

use crate::expr::Template;
use crate::launch::Size;

/// One line of the header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive {
    /// As sbatch's command line takes it. [`Directive::quoted`] is for the header.
    pub flag: String,
    /// Where the value came from, on one line.
    pub origin: String,
}

impl Directive {
    /// The flag as it must follow `#SBATCH`, where a blank is fatal and a `#` starts a comment.
    pub fn quoted(&self) -> String {
        let is_plain = |c: char| !c.is_whitespace() && !"\"'\\#".contains(c);
        match self.flag.split_once('=') {
            Some((name, value)) if !value.chars().all(is_plain) => {
                let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
                format!("{name}=\"{escaped}\"")
            }
            _ => self.flag.clone(),
        }
    }
}

#[derive(Default)]
pub struct Header {
    lines: IndexMap<String, (Option<Directive>, Option<Template>)>,
}

impl Header {
    pub fn set(&mut self, flag: String, origin: &str) {
        let directive = directive(&flag, origin);
        self.lines.insert(family(&flag), (Some(directive), None));
    }

    /// Sets a flag whose value is known when the job is submitted.
    pub fn set_late(&mut self, name: &str, flag: Template) {
        self.lines.insert(family(name), (None, Some(flag)));
    }

    /// Sets the flag that is `start` and then a size. The header has `stand_in` for a late one.
    pub fn set_size(&mut self, start: &str, size: &Size, stand_in: u64, origin: &str) {
        if let Some(count) = size.known() {
            return self.set(format!("{start}{count}"), origin);
        }
        let origin = format!("{origin}; make sets the real value");
        let directive = directive(&format!("{start}{stand_in}"), &origin);
        let late = Template::parse(&format!("{}{size}", Template::literal(start))).ok();
        self.lines.insert(family(start), (Some(directive), late));
    }

    pub fn finish(self) -> (Vec<Directive>, Vec<Template>) {
        let (directives, late): (Vec<_>, Vec<_>) = self.lines.into_values().unzip();
        (
            directives.into_iter().flatten().collect(),
            late.into_iter().flatten().collect(),
        )
    }
}

/// No text from a workflow can start a line of its own.
fn directive(flag: &str, origin: &str) -> Directive {
    Directive {
        flag: flag.replace(char::is_control, " "),
        origin: origin.replace(char::is_control, " "),
    }
}

/// Slurm refuses two ways of asking for memory, so those count as one flag.
fn family(flag: &str) -> String {
    let name = flag.split('=').next().unwrap_or(flag);
    match name.trim_start_matches('-') {
        "mem-per-cpu" | "mem-per-gpu" => "mem".to_owned(),
        name => name.to_owned(),
    }
}
