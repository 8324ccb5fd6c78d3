//! Checks a call against what the called workflow declares.

use std::collections::HashSet;

use super::data::Data;
use super::model::{Call, CallSecrets, Event, InputKind, Workflow};
use super::reader::suggest;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expr::Value;
use crate::source::Spanned;

pub fn check_call(call: &Call, callee: &Workflow, diagnostics: &mut Diagnostics) {
    let Some(declared) = callee.event("workflow_call") else {
        let message = format!("`{}` cannot be called", call.uses.value);
        let error = Diagnostic::new(Code::NotCallable, message).at(call.uses.span);
        diagnostics.push(error.help("add `workflow_call` under its `on`"));
        return;
    };

    let inputs = declared.inputs.iter();
    let inputs = Parameters {
        what: "input",
        key: "with",
        codes: (Code::UnknownInput, Code::MissingInput),
        declared: inputs.map(|it| (&*it.name.value, it.required)).collect(),
    };
    inputs.check(call, &call.with, diagnostics);
    check_types(call, declared, diagnostics);

    if let CallSecrets::Named(given) = &call.secrets {
        let secrets = declared.secrets.iter();
        let secrets = Parameters {
            what: "secret",
            key: "secrets",
            codes: (Code::UnknownSecret, Code::MissingSecret),
            declared: secrets.map(|it| (&*it.name, it.required)).collect(),
        };
        secrets.check(call, given, diagnostics);
    }
}

/// A workflow's inputs, or its secrets.
struct Parameters<'a> {
    what: &'static str,
    key: &'static str,
    /// For one that is not declared, and for one that is not given.
    codes: (Code, Code),
    /// Each name, and whether it is required.
    declared: Vec<(&'a str, bool)>,
}

impl Parameters<'_> {
    fn check<T>(&self, call: &Call, given: &[(Spanned<String>, T)], diagnostics: &mut Diagnostics) {
        let Self { what, key, .. } = self;
        let callee = &call.uses.value;

        let names: Vec<_> = self.declared.iter().map(|(name, _)| *name).collect();
        let known: HashSet<_> = names.iter().map(|name| name.to_uppercase()).collect();
        for (name, _) in given {
            if !known.contains(&name.value.to_uppercase()) {
                let message = format!("`{callee}` has no {what} `{}`", name.value);
                let error = Diagnostic::new(self.codes.0, message).at(name.span);
                diagnostics.push(error.help(suggest(&name.value, &names)));
            }
        }

        let given: HashSet<_> = given.iter().map(|it| it.0.value.to_uppercase()).collect();
        for (name, required) in &self.declared {
            if *required && !given.contains(&name.to_uppercase()) {
                let message = format!("`{callee}` needs the {what} `{name}`");
                let error = Diagnostic::new(self.codes.1, message).at(call.uses.span);
                diagnostics.push(error.help(format!("add `{name}:` under `{key}`")));
            }
        }
    }
}

fn check_types(call: &Call, declared: &Event, diagnostics: &mut Diagnostics) {
    for (name, given) in &call.with {
        let mut inputs = declared.inputs.iter();
        if let Some(input) = inputs.find(|it| it.name.value.eq_ignore_ascii_case(&name.value))
            && let Data::Scalar(value) = &given.value
            && !input.kind.accepts(value)
        {
            let (name, kind) = (&name.value, input.kind.name());
            let message = format!("the input `{name}` is a {kind}, not {}", value.to_json());
            let error = Diagnostic::new(Code::WrongType, message).at(given.span);
            diagnostics.push(error.help(format!("give a {kind}, without quotes")));
        }
    }
}

impl InputKind {
    /// As a workflow's `type` spells it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Boolean => "boolean",
            Self::Number => "number",
            Self::Choice(_) => "choice",
        }
    }

    /// Whether a caller may pass this scalar. Any scalar will do as text.
    fn accepts(&self, value: &Value) -> bool {
        match self {
            Self::Boolean => matches!(value, Value::Bool(_)),
            Self::Number => matches!(value, Value::Number(_)),
            Self::String | Self::Choice(_) => true,
        }
    }

    /// A declared default in this type. GitHub's form reads `'true'` and `'8'` despite the quotes.
    pub(super) fn convert(&self, value: &Value) -> Option<Value> {
        let text = value.to_text();
        match self {
            Self::Boolean if text.is_empty() => Some(Value::Bool(false)),
            Self::Boolean => text.to_lowercase().parse().ok().map(Value::Bool),
            Self::Number if text.is_empty() => Some(Value::Number(0.0)),
            Self::Number => text.parse().ok().map(Value::Number),
            Self::String | Self::Choice(_) => Some(Value::String(text)),
        }
    }
}
