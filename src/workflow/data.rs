//! Values that may still hold expressions.

use std::collections::HashSet;

use super::model::Field;
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{EvalError, Expr, Function, Object, Part, Template, Value};
use crate::source::{Span, Spanned};

#[derive(Clone, Debug)]
pub enum Data {
    /// A null, boolean, number or string that needs no evaluation.
    Scalar(Value),
    /// Text with at least one expression. If that is all, its value may be of any type.
    Template(Template),
    Sequence(Vec<Field>),
    Mapping(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Spanned<String>,
    /// Set while the key holds an expression. [`Field::fold_with`] settles it or fails.
    pub computed_key: Option<Template>,
    pub value: Field,
}

impl Data {
    /// The value of a mapping's key, whatever its letter case.
    pub fn get(&self, key: &str) -> Option<&Field> {
        self.entries()
            .find(|(name, _)| name.value.eq_ignore_ascii_case(key))
            .map(|(_, value)| value)
    }

    /// A mapping's entries. Anything else has none, even an expression that will give a mapping.
    pub fn entries(&self) -> impl Iterator<Item = (&Spanned<String>, &Field)> {
        let entries = match self {
            Self::Mapping(entries) => entries.as_slice(),
            _ => &[],
        };
        entries.iter().map(|entry| (&entry.key, &entry.value))
    }

    /// A scalar, which keeps its type, or a template; `None` for a collection.
    pub fn to_template(&self) -> Option<Template> {
        match self {
            Self::Scalar(Value::String(text)) => Some(Template::literal(text)),
            Self::Scalar(value) => Some(Expr::Literal(value.clone()).into()),
            Self::Template(template) => Some(template.clone()),
            Self::Sequence(_) | Self::Mapping(_) => None,
        }
    }

    /// The whole value, if no expression is left in it.
    pub fn as_value(&self) -> Option<Value> {
        match self {
            Self::Scalar(value) => Some(value.clone()),
            Self::Template(template) => template.as_value(),
            Self::Sequence(items) => {
                let values = items.iter().map(|item| item.value.as_value());
                values.collect::<Option<Vec<_>>>().map(Value::from)
            }
            Self::Mapping(entries) if entries.iter().any(|it| it.computed_key.is_some()) => None,
            Self::Mapping(_) => {
                let mut object = Object::new();
                for (key, field) in self.entries() {
                    object.insert(&key.value, field.value.as_value()?);
                }
                Some(object.into())
            }
        }
    }

    /// JSON text in which each leftover expression stands as `${{ toJSON(…) }}`.
    pub fn to_json_template(&self) -> Template {
        let mut parts = Vec::new();
        self.write_json(&mut parts);
        parts.into_iter().collect()
    }

    fn write_json(&self, parts: &mut Vec<Part>) {
        let text = |text: &str| Part::Text(text.to_owned());
        let separator = |position| text(if position == 0 { "" } else { "," });
        match self {
            Self::Scalar(value) => parts.push(Part::Text(value.to_json())),
            Self::Template(template) => {
                let call = Expr::Call(Function::ToJson, vec![template.to_expr()]);
                parts.push(Part::Expr(call));
            }
            Self::Sequence(items) => {
                parts.push(text("["));
                for (position, item) in items.iter().enumerate() {
                    parts.push(separator(position));
                    item.value.write_json(parts);
                }
                parts.push(text("]"));
            }
            Self::Mapping(_) => {
                parts.push(text("{"));
                for (position, (key, field)) in self.entries().enumerate() {
                    let key = Value::from(key.value.as_str()).to_json();
                    parts.extend([separator(position), Part::Text(key), text(":")]);
                    field.value.write_json(parts);
                }
                parts.push(text("}"));
            }
        }
    }

    /// Every part of the result points to `span`, the expression that gave the value.
    fn from_value(value: &Value, span: Span) -> Self {
        let field = |value| Spanned::new(Self::from_value(value, span), span);
        match value {
            Value::Array(items) => Self::Sequence(items.iter().map(field).collect()),
            Value::Object(object) => {
                let entries = object.iter().map(|(key, value)| Entry {
                    key: Spanned::new(key.to_owned(), span),
                    computed_key: None,
                    value: field(value),
                });
                Self::Mapping(entries.collect())
            }
            scalar => Self::Scalar(scalar.clone()),
        }
    }
}

type Folder<'a> = dyn Fn(&Template) -> Result<Template, EvalError> + 'a;

impl Field {
    /// Evaluates what is known. An expression that gives a collection becomes that collection,
    /// whose shape nobody has checked.
    pub fn fold_with(&self, fold: &Folder) -> Result<Field, Diagnostic> {
        let data = match &self.value {
            Data::Scalar(value) => Data::Scalar(value.clone()),
            Data::Template(template) => {
                let folded = fold(template).map_err(|error| failed(&error, self.span))?;
                match folded.as_value() {
                    Some(value) => Data::from_value(&value, self.span),
                    None => Data::Template(folded),
                }
            }
            Data::Sequence(items) => Data::Sequence(fold_items(items, fold)?),
            Data::Mapping(entries) => Data::Mapping(fold_entries(entries, fold)?),
        };
        Ok(Spanned::new(data, self.span))
    }
}

fn fold_items(items: &[Field], fold: &Folder) -> Result<Vec<Field>, Diagnostic> {
    let mut folded = Vec::new();
    for item in items {
        let Spanned { value, span } = item.fold_with(fold)?;
        match (&item.value, value) {
            // GitHub splices in the list that an item's expression gives.
            (Data::Template(_), Data::Sequence(spliced)) => folded.extend(spliced),
            (_, value) => folded.push(Spanned::new(value, span)),
        }
    }
    Ok(folded)
}

fn fold_entries(entries: &[Entry], fold: &Folder) -> Result<Vec<Entry>, Diagnostic> {
    let mut seen = HashSet::new();
    let mut folded = Vec::new();
    for entry in entries {
        let span = entry.key.span;
        let key = match &entry.computed_key {
            None => entry.key.value.clone(),
            Some(template) => {
                let key = fold(template).map_err(|error| failed(&error, span))?;
                key.as_text().ok_or_else(|| late_key(span))?
            }
        };
        if !seen.insert(key.to_uppercase()) {
            let error = Diagnostic::new(Code::DuplicateKey, format!("`{key}` is given twice"));
            return Err(error
                .at(span)
                .help("an expression gives the same key as another"));
        }
        folded.push(Entry {
            key: Spanned::new(key, span),
            computed_key: None,
            value: entry.value.fold_with(fold)?,
        });
    }
    Ok(folded)
}

fn failed(error: &EvalError, span: Span) -> Diagnostic {
    Diagnostic::new(Code::InvalidExpression, error.to_string())
        .at(span)
        .help("this fails on GitHub too; correct the expression or the values that it reads")
}

fn late_key(span: Span) -> Diagnostic {
    Diagnostic::new(Code::LateKey, "this key is not known at build time")
        .at(span)
        .help("write the key out, or set a variable from a step through `$GITHUB_ENV`")
}
