//! Reads the expressions in a scalar, and checks that each uses only what its place offers.

use std::ops::Range;

use super::data::Data;
use super::model::{Condition, Text};
use super::properties;
use super::reader::{Reader, Record};
use super::scope::Scope;
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::expr::{Expr, ParseError, Part, Template, Value};
use crate::source::{Span, Spanned};
use crate::yaml::{self, Node};

const OPEN: &str = "${{";

/// A scalar's decoded text, and where it was written.
#[derive(Clone, Copy)]
struct Written<'a> {
    text: &'a str,
    span: Span,
}

impl Reader<'_> {
    pub fn optional_text(&mut self, record: &Record, key: &str, scope: Scope) -> Option<Text> {
        self.text(record.get(key)?, scope)
    }

    pub fn text(&mut self, node: &Node, scope: Scope) -> Option<Text> {
        let text = self.scalar_text(node)?;
        let template = self.template(&text, node.span, scope)?;
        Some(Spanned::new(template, node.span))
    }

    /// Text in a place that takes no expression.
    pub fn string(&mut self, node: &Node) -> Option<Spanned<String>> {
        let mut text = self.scalar_text(node)?;
        if text.contains(OPEN) {
            text = self.template(&text, node.span, Scope::NOTHING)?.as_text()?;
        }
        Some(Spanned::new(text, node.span))
    }

    pub fn scalar(&mut self, node: &Node, value: Value, scope: Scope) -> Option<Data> {
        let template = match &value {
            Value::String(text) if text.contains(OPEN) => self.template(text, node.span, scope)?,
            _ => return Some(Data::Scalar(value)),
        };
        if template.has_expressions() {
            return Some(Data::Template(template));
        }
        template.as_value().map(Data::Scalar)
    }

    /// A mapping's key, and its template if it has to be computed.
    pub fn key(
        &mut self,
        node: &Node,
        scope: Scope,
    ) -> Option<(Spanned<String>, Option<Template>)> {
        let written = self.scalar_text(node)?;
        if !written.is_empty() && !written.contains('$') {
            return Some((Spanned::new(written, node.span), None));
        }
        if written.split_whitespace().collect::<String>() == "${{insert}}" {
            let error = Diagnostic::new(Code::UnsupportedKey, "`insert` is not supported");
            self.report(error.at(node.span).help("write the entries out"));
            return None;
        }
        let template = self.template(&written, node.span, scope)?;
        match template.as_text() {
            Some(key) if key.is_empty() => self.wrong_type(node, "a key"),
            Some(key) => Some((Spanned::new(key, node.span), None)),
            None => Some((Spanned::new(written, node.span), Some(template))),
        }
    }

    /// An `if`, with or without `${{ }}`. An empty one is as good as none.
    pub fn optional_condition(
        &mut self,
        record: &Record,
        key: &str,
        scope: Scope,
    ) -> Option<Condition> {
        let node = record.get(key)?;
        let template = self.text(node, scope)?.value;
        let span = node.span;
        let expr = match template.parts() {
            [] => return None,
            [Part::Text(text)] => self.bare_expression(Written { text, span }, scope)?,
            [Part::Expr(expr)] => expr.clone(),
            parts => {
                if parts.iter().any(|part| matches!(part, Part::Text(_))) {
                    self.report(always_true(span));
                }
                template.to_expr()
            }
        };
        Some(Spanned::new(expr, span))
    }

    fn bare_expression(&mut self, written: Written, scope: Scope) -> Option<Expr> {
        if written.text.trim().is_empty() {
            return None;
        }
        match Expr::parse(written.text) {
            Ok(expr) => self
                .check_scope(&expr, written, 0..written.text.len(), scope)
                .then_some(expr),
            Err(error) => {
                self.invalid_expression(error, written, 0);
                None
            }
        }
    }

    fn template(&mut self, text: &str, span: Span, scope: Scope) -> Option<Template> {
        let written = Written { text, span };
        let template = match Template::parse(text) {
            Ok(template) => template,
            Err(error) => {
                self.invalid_template(error, written);
                return None;
            }
        };
        // GitHub takes a lone string as the text itself, so it may stand anywhere.
        if let Some(Expr::Literal(Value::String(text))) = template.as_expression() {
            return Some(Template::literal(text));
        }
        let mut is_sound = true;
        for (expr, range) in template.expressions() {
            is_sound &= self.check_scope(expr, written, range, scope);
        }
        is_sound.then_some(template)
    }

    /// Reports the first mistake, then any in the expressions after it.
    fn invalid_template(&mut self, first: ParseError, written: Written) {
        let mut next = Some((first, 0));
        while let Some((error, offset)) = next.take() {
            let end = offset + error.range.end;
            self.invalid_expression(error, written, offset);
            if !self.has_said_enough()
                && let Some(rest) = written.text.get(end..).filter(|rest| rest.contains(OPEN))
            {
                next = Template::parse(rest).err().map(|error| (error, end));
            }
        }
    }

    fn invalid_expression(&mut self, error: ParseError, written: Written, offset: usize) {
        let span = self.locate(
            written,
            offset + error.range.start..offset + error.range.end,
        );
        let diagnostic = Diagnostic::new(Code::InvalidExpression, error.message).at(span);
        let general = "check the expression's quotes, brackets and operators";
        self.report(diagnostic.help(error.help.as_deref().unwrap_or(general)));
    }

    fn check_scope(
        &mut self,
        expr: &Expr,
        written: Written,
        range: Range<usize>,
        scope: Scope,
    ) -> bool {
        if scope == Scope::NOTHING {
            let message = "GitHub does not evaluate expressions here";
            let error = Diagnostic::new(Code::ExpressionNotAllowed, message);
            let span = self.locate(written, range);
            self.report(error.at(span).help("write the value out"));
            return false;
        }
        let paths = expr.paths();
        let contexts = paths.iter().filter_map(|path| path.first());
        let functions = expr.functions().into_iter().map(|it| format!("{it}()"));
        let restricted = functions.filter(|name| Scope::EVERYTHING.allows(name));

        let mut is_sound = true;
        for name in contexts.map(ToString::to_string).chain(restricted) {
            if !scope.allows(&name) {
                let span = self.locate_name(&name, written, range.clone());
                self.report(out_of_scope(&name, scope).at(span));
                is_sound = false;
            }
        }
        for path in &paths {
            if let [context, key, ..] = path[..]
                && let Some(warning) = properties::check(context, key)
            {
                let span = self.locate_name(&format!("{context}.{key}"), written, range.clone());
                self.report(warning.at(span));
            }
        }
        is_sound
    }

    /// The first use of a context or function in an expression, or else the whole expression.
    fn locate_name(&self, name: &str, written: Written, range: Range<usize>) -> Span {
        if self.has_said_enough() {
            return written.span;
        }
        let name = name.trim_end_matches("()").to_ascii_lowercase();
        let text = written.text[range.clone()].to_ascii_lowercase();
        let is_in_path = |c: char| c.is_alphanumeric() || "._-'".contains(c);
        let mut starts = text.match_indices(&name).map(|(start, _)| start);
        let found = starts.find(|start| !text[..*start].ends_with(is_in_path));
        let found = found.map(|start| range.start + start..range.start + start + name.len());
        self.locate(written, found.unwrap_or(range))
    }

    fn locate(&self, written: Written, range: Range<usize>) -> Span {
        if self.has_said_enough() {
            return written.span;
        }
        yaml::span_within(self.source, written.span, written.text, range)
    }
}

fn out_of_scope(name: &str, scope: Scope) -> Diagnostic {
    let available: Vec<_> = scope.names().map(|name| format!("`{name}`")).collect();
    let available = format!("this place can use {}", available.join(", "));
    if Scope::EVERYTHING.allows(name) {
        let message = format!("GitHub does not offer `{name}` here");
        return Diagnostic::new(Code::ContextNotAllowed, message).help(available);
    }
    let help = match closest(name, scope.names()) {
        Some(known) => format!("did you mean `{known}`?"),
        None => format!("put text in single quotes; {available}"),
    };
    Diagnostic::new(Code::UnknownContext, format!("unknown context `{name}`")).help(help)
}

fn always_true(span: Span) -> Diagnostic {
    let message =
        "this condition is always true: text or a line end around `${{ }}` makes it a string";
    Diagnostic::new(Code::ConditionAlwaysTrue, message)
        .at(span)
        .help("remove the `${{` and `}}`, which an `if` does not need")
}
