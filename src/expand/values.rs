//! Folds the fields of a job or step. `None` means that an error has been reported.

use indexmap::IndexMap;

use super::Expander;
use super::model::{Concurrency, Outputs, Variables};
use super::scope::Scope;
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Expr, Function, Object, Part, Template, Value};
use crate::source::{Span, Spanned};
use crate::workflow::{Data, Field, Text};

impl Expander<'_, '_> {
    pub(super) fn text(&mut self, text: &Text, scope: &Scope) -> Option<Template> {
        match scope.fold(&text.value) {
            Ok(folded) => self.checked(folded, text.span),
            Err(error) => self.fail(
                Diagnostic::new(Code::InvalidExpression, error.to_string())
                    .at(text.span)
                    .help("correct the expression, or the values that it reads"),
            ),
        }
    }

    /// Text for which empty is the same as absent.
    pub(super) fn optional_text(&mut self, text: Option<&Text>, scope: &Scope) -> Option<Template> {
        let folded = self.text(text?, scope)?;
        (folded.as_text().as_deref() != Some("")).then_some(folded)
    }

    pub(super) fn field(&mut self, field: &Field, scope: &Scope) -> Option<Field> {
        match field.fold_with(&|template| scope.fold(template)) {
            Ok(folded) => Some(folded),
            Err(error) => self.fail(error),
        }
    }

    /// A field that has been folded, and must not have become a list or a mapping.
    pub(super) fn scalar(&mut self, field: &Field) -> Option<Template> {
        match field.value.to_template() {
            Some(template) => self.checked(template, field.span),
            None => self.wrong_type(field.span, "a single value"),
        }
    }

    /// A setting such as `continue-on-error`, unless it has its default.
    pub(super) fn switch(&mut self, field: &Field, default: bool) -> Option<Template> {
        match field.value.as_value() {
            None => self.scalar(field),
            Some(Value::Null) => None,
            Some(Value::Bool(on)) => (on != default).then(|| Template::literal(on.to_string())),
            Some(_) => self.wrong_type(field.span, "`true` or `false`"),
        }
    }

    /// A setting such as `timeout-minutes`, unless it is empty.
    pub(super) fn number(&mut self, field: &Field) -> Option<Template> {
        match field.value.as_value() {
            None => self.scalar(field),
            Some(value) if value.to_text().is_empty() => None,
            Some(value) if value.to_number() > 0.0 && value.to_number().is_finite() => {
                Some(Template::literal(Value::from(value.to_number()).to_text()))
            }
            Some(_) => self.wrong_type(field.span, "a number above 0"),
        }
    }

    pub(super) fn timeout(&mut self, field: Option<&Field>, scope: &Scope) -> Option<Template> {
        let field = self.field(field?, scope)?;
        self.number(&field)
    }

    pub(super) fn continue_on_error(
        &mut self,
        field: Option<&Field>,
        scope: &Scope,
    ) -> Option<Template> {
        let field = self.field(field?, scope)?;
        self.switch(&field, false)
    }

    pub(super) fn variables(&mut self, field: Option<&Field>, scope: &Scope) -> Variables {
        let entries = self.entries(field, scope).into_iter();
        entries.map(|(name, value)| (name.value, value)).collect()
    }

    /// The entries of `env` or `with`, whose values are all text.
    pub(super) fn entries(
        &mut self,
        field: Option<&Field>,
        scope: &Scope,
    ) -> Vec<(Spanned<String>, Template)> {
        let Some(field) = field.and_then(|field| self.field(field, scope)) else {
            return Vec::new();
        };
        match &field.value {
            Data::Mapping(_) | Data::Scalar(Value::Null) => {}
            Data::Template(_) => self.report(late_shape(field.span, "these entries")),
            _ => self.report(wrong_type(field.span, "a mapping")),
        }
        let entries = field.value.entries();
        entries
            .filter_map(|(name, value)| {
                if name.value.is_empty() || name.value.contains(['=', '\0']) {
                    return self.wrong_type(name.span, "a name without `=` in it");
                }
                Some((name.clone(), as_string(self.scalar(value)?)))
            })
            .collect()
    }

    pub(super) fn outputs(&mut self, outputs: &IndexMap<String, Text>, scope: &Scope) -> Outputs {
        let fold = |(name, text): (&String, &Text)| {
            let value = as_string(self.text(text, scope)?);
            Some((name.clone(), Spanned::new(value, text.span)))
        };
        outputs.iter().filter_map(fold).collect()
    }

    pub(super) fn concurrency(
        &mut self,
        field: Option<&Field>,
        scope: &Scope,
    ) -> Option<Concurrency> {
        let field = self.field(field?, scope)?;
        let group = as_string(self.scalar(field.value.get("group").unwrap_or(&field))?);
        let cancel = field.value.get("cancel-in-progress");
        let cancel = cancel.and_then(|cancel| self.switch(cancel, false));
        (!group.parts().is_empty()).then_some(Concurrency { group, cancel })
    }

    /// Writes out the implied `success() &&`, which must be decided before folding drops any call.
    pub(super) fn condition(&mut self, written: &Spanned<Expr>, scope: &Scope) -> Expr {
        let mut complete = written.value.clone();
        if !complete.uses_status() {
            complete = Expr::and(success(), complete);
        }
        let Some(folded) = self.text(&Spanned::new(complete.into(), written.span), scope) else {
            return success();
        };
        let folded = folded.to_expr();
        let simple = folded.fold_condition(&Object::new()).unwrap_or(folded);
        let is_false = |clause: &Expr| clause.as_value().is_some_and(|value| !value.truthy());
        if simple.clauses().iter().any(is_false) {
            return Expr::literal(false);
        }
        simple
    }

    /// Like [`Self::condition`], with `None` for plain `success()`.
    pub(super) fn optional_condition(
        &mut self,
        written: Option<&Spanned<Expr>>,
        scope: &Scope,
    ) -> Option<Expr> {
        Some(self.condition(written?, scope)).filter(|condition| *condition != success())
    }

    pub(super) fn wrong_type<T>(&mut self, span: Span, expected: &str) -> Option<T> {
        self.fail(wrong_type(span, expected))
    }

    fn checked(&mut self, template: Template, span: Span) -> Option<Template> {
        let mut bytes = 0;
        for part in template.parts() {
            match part {
                Part::Text(text) if text.contains('\0') => {
                    let message = "this holds a NUL character, which no shell can pass on";
                    let error = Diagnostic::new(Code::NulCharacter, message).at(span);
                    return self.fail(error.help("remove it, or have the step print it"));
                }
                Part::Text(text) => bytes += text.len(),
                Part::Expr(expr) => bytes += expr.to_string().len(),
            }
        }
        self.count_bytes(bytes, span)?;
        Some(template)
    }
}

pub fn is_never(condition: Option<&Expr>) -> bool {
    condition == Some(&Expr::literal(false))
}

/// Where only the text matters, `${{ 3 }}` is better written as `3`.
pub fn as_string(template: Template) -> Template {
    template.as_text().map_or(template, Template::literal)
}

/// The error for a mapping that one late expression gives as a whole.
pub fn late_shape(span: Span, what: &str) -> Diagnostic {
    Diagnostic::new(
        Code::LateKey,
        format!("{what} cannot be known at build time"),
    )
    .at(span)
    .help("write each key out; its value may still be an expression")
}

fn wrong_type(span: Span, expected: &str) -> Diagnostic {
    Diagnostic::new(Code::WrongType, format!("this must be {expected}"))
        .at(span)
        .help("correct it, or the values that its expressions read")
}

fn success() -> Expr {
    Expr::Call(Function::Success, Vec::new())
}
