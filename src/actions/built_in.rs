//! The declaration of a built-in action, and the check of a step against it.

use super::version::{Older, Version};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, closest};
use crate::source::Span;

#[derive(Debug)]
pub struct BuiltIn {
    /// What `uses` may call it, in lower case. The first is the name that messages use.
    pub names: &'static [&'static str],
    /// Its name in `wf_uses`: `cache-save` runs the function `wf_action_cache_save`.
    pub runtime_name: &'static str,
    /// The runtime feature that defines that function.
    pub feature: &'static str,
    pub inputs: &'static [(&'static str, Input)],
    /// The outputs that it sets, or `None` if its inputs decide their names.
    pub outputs: Option<&'static [&'static str]>,
    pub older_versions: &'static [Older],
}

/// What becomes of one key under `with`.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    Honoured,
    /// Honoured, and the step is an error without it.
    Required,
    /// Honoured by a runtime feature that other steps do without.
    Feature(&'static str),
    /// It changes nothing that a job on a cluster could observe.
    Irrelevant,
    /// Dropped with a warning that gives this reason.
    Ignored(&'static str),
    /// An error that gives `reason`, unless the value is empty or `default`.
    Refused {
        default: &'static str,
        reason: &'static str,
    },
}

/// One key of a step's `with`.
#[derive(Clone, Debug)]
pub struct Argument<'a> {
    pub name: &'a str,
    /// The value, unless an expression is left in it.
    pub text: Option<String>,
    pub span: Span,
}

/// How the runtime is to call a built-in action.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    /// The arguments to pass on: the index of each, and its name as the runtime spells it.
    pub kept: Vec<(usize, &'static str)>,
    /// More inputs to pass, as names and plain text.
    pub implied: Vec<(&'static str, &'static str)>,
    pub features: Vec<&'static str>,
}

impl BuiltIn {
    /// Checks a step's `with`. An unknown `version` counts as the newest. `span` is that of `uses`.
    pub fn invoke(
        &self,
        version: Option<Version>,
        span: Span,
        with: &[Argument],
        diagnostics: &mut Diagnostics,
    ) -> Invocation {
        let mut invocation = Invocation {
            features: vec![self.feature],
            ..Invocation::default()
        };
        for (index, argument) in with.iter().enumerate() {
            let Some((name, input)) = self.input(argument.name) else {
                diagnostics.push(self.unknown_input(argument));
                continue;
            };
            if version.is_some_and(|version| self.lacks(name, version)) {
                diagnostics.push(self.later_input(argument));
                continue;
            }
            match input {
                Input::Honoured | Input::Required => invocation.kept.push((index, name)),
                Input::Feature(feature) if !argument.is("false") => {
                    invocation.kept.push((index, name));
                    if !invocation.features.contains(&feature) {
                        invocation.features.push(feature);
                    }
                }
                Input::Ignored(reason) if !argument.is("false") => {
                    diagnostics.push(self.ignored_input(argument, reason));
                }
                Input::Refused { default, reason } if !argument.is(default) => {
                    diagnostics.push(self.refused_input(argument, reason));
                }
                _ => {}
            }
        }

        let is_given = |name| invocation.kept.iter().any(|(_, kept)| *kept == name);
        for (name, input) in self.inputs {
            if matches!(input, Input::Required) && !is_given(*name) {
                diagnostics.push(self.missing_input(name).at(span));
            }
        }
        let mut implied = Vec::new();
        for older in self.older_versions {
            let Older::Implies {
                versions,
                input,
                value,
                doubt,
            } = older
            else {
                continue;
            };
            match (version, doubt) {
                _ if is_given(input) => {}
                (Some(version), _) if versions.contains(&version) => implied.push((*input, *value)),
                (None, Some(doubt)) if (doubt.matters)(with) => {
                    diagnostics.push(self.unknown_version(doubt.difference).at(span));
                }
                _ => {}
            }
        }
        invocation.implied = implied;
        invocation
    }

    /// Reports an output that an expression at `span` reads and that this action never sets.
    pub fn check_output(&self, name: &str, span: Span, diagnostics: &mut Diagnostics) {
        let Some(outputs) = self.outputs else { return };
        if outputs.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            return;
        }
        let help = match closest(name, outputs.iter().copied()) {
            Some(similar) => format!("did you mean `{similar}`?"),
            None => "it will be empty".to_owned(),
        };
        let message = format!("the built-in `{}` sets no output `{name}`", self.names[0]);
        diagnostics.push(
            Diagnostic::new(Code::UnknownActionOutput, message)
                .at(span)
                .help(help),
        );
    }

    fn input(&self, name: &str) -> Option<(&'static str, Input)> {
        self.inputs
            .iter()
            .copied()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
    }

    fn lacks(&self, name: &str, version: Version) -> bool {
        self.older_versions.iter().any(|older| {
            matches!(older, Older::Lacks { versions, input } if *input == name && versions.contains(&version))
        })
    }

    fn unknown_version(&self, difference: &str) -> Diagnostic {
        let message = format!(
            "the version of `{}` is unknown, so it behaves as the newest",
            self.names[0]
        );
        Diagnostic::new(Code::UnknownActionVersion, message).help(format!(
            "{difference};\nname the version in a comment on this line, in the form `# v1.2.3`"
        ))
    }

    fn later_input(&self, argument: &Argument) -> Diagnostic {
        let message = format!(
            "this version of `{}` has no input `{}`",
            self.names[0], argument.name
        );
        Diagnostic::new(Code::UnknownActionInput, message)
            .at(argument.span)
            .help("the step runs without it, as on GitHub; a later version has it")
    }

    fn unknown_input(&self, argument: &Argument) -> Diagnostic {
        let help = match closest(argument.name, self.inputs.iter().map(|(name, _)| *name)) {
            Some(similar) => format!("did you mean `{similar}`?"),
            None => "the step runs without it".to_owned(),
        };
        let message = format!(
            "the built-in `{}` has no input `{}`",
            self.names[0], argument.name
        );
        Diagnostic::new(Code::UnknownActionInput, message)
            .at(argument.span)
            .help(help)
    }

    fn ignored_input(&self, argument: &Argument, reason: &str) -> Diagnostic {
        let message = format!(
            "input `{}` of `{}` is ignored",
            argument.name, self.names[0]
        );
        Diagnostic::new(Code::IgnoredActionInput, message)
            .at(argument.span)
            .help(reason)
    }

    fn refused_input(&self, argument: &Argument, reason: &str) -> Diagnostic {
        let action = self.names[0];
        let message = format!(
            "the built-in `{action}` cannot honour `{}`: {reason}",
            argument.name
        );
        Diagnostic::new(Code::UnsupportedActionInput, message)
            .at(argument.span)
            .help(format!(
                "remove the input, take the real action with `wf2slurm vendor {action}`,\n\
                 or replace it in wf2slurm.toml:\n\
                 [actions]\n\
                 \"{action}\" = {{ run = \"...\" }}"
            ))
    }

    fn missing_input(&self, name: &str) -> Diagnostic {
        let message = format!("`{}` needs the input `{name}`", self.names[0]);
        Diagnostic::new(Code::MissingActionInput, message)
            .help(format!("add `{name}` under the step's `with`"))
    }
}

impl Argument<'_> {
    /// Whether it is known to be `default`. Actions take an empty input for their default.
    fn is(&self, default: &str) -> bool {
        let text = self.text.as_deref().map(str::trim);
        text.is_some_and(|text| text.is_empty() || text.eq_ignore_ascii_case(default))
    }
}

/// Whether a step's `with` has this input, with a value that may be neither empty nor `false`.
pub fn sets(with: &[Argument], name: &str) -> bool {
    let mut named = with.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
    named.any(|argument| !argument.is("false"))
}
