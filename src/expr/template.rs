//! Text with `${{ }}` in it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use super::error::{EvalError, ParseError};
use super::fold::Known;
use super::function::Function;
use super::tree::Expr;
use super::value::Value;

const OPEN: &str = "${{";
const CLOSE: &str = "}}";

/// No text part is empty, and no two are adjacent.
#[derive(Clone, Debug, Default)]
pub struct Template(Rc<Pieces>);

/// Shared, since each leg and each stage keeps most templates as they are.
#[derive(Clone, Debug, Default)]
struct Pieces {
    parts: Vec<Part>,
    /// For each expression, the bytes of the parsed text that it came from.
    ranges: Vec<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    Expr(Expr),
}

impl Template {
    pub fn parse(text: &str) -> Result<Template, ParseError> {
        if !text.contains(OPEN) {
            return Ok(Template::literal(text));
        }
        let mut template = Template::default();
        let mut position = 0;
        while let Some(offset) = text[position..].find(OPEN) {
            let open = position + offset;
            template.push_text(&text[position..open]);
            let (expr, length) = expression(&text[open..]).map_err(|error| error.shifted(open))?;
            position = open + length;
            template.push_expression(expr, open..position);
        }
        template.push_text(&text[position..]);
        Ok(template)
    }

    /// Text in which `${{` means nothing.
    pub fn literal(text: impl Into<String>) -> Template {
        match text.into() {
            text if text.is_empty() => Template::default(),
            text => Template(Rc::new(Pieces {
                parts: vec![Part::Text(text)],
                ranges: Vec::new(),
            })),
        }
    }

    pub fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    /// Each expression, with the bytes of its `${{ }}` in the parsed text.
    pub fn expressions(&self) -> impl Iterator<Item = (&Expr, Range<usize>)> {
        let expressions = self.0.parts.iter().filter_map(|part| match part {
            Part::Expr(expr) => Some(expr),
            Part::Text(_) => None,
        });
        expressions.zip(self.0.ranges.iter().cloned())
    }

    /// The value, if nothing is left to evaluate. Exactly one expression keeps its type.
    pub fn as_value(&self) -> Option<Value> {
        match self.0.parts.as_slice() {
            [] => Some("".into()),
            [Part::Text(text)] => Some(text.as_str().into()),
            [Part::Expr(expr)] => expr.as_value().cloned(),
            _ => None,
        }
    }

    /// The text, if nothing is left to evaluate.
    pub fn as_text(&self) -> Option<String> {
        self.as_value().map(Value::into_text)
    }

    /// What `to_string` gives, without a copy of plain text.
    pub fn printed(&self) -> Cow<'_, str> {
        match self.parts() {
            [Part::Text(text)] if !text.contains(OPEN) => text.into(),
            _ => self.to_string().into(),
        }
    }

    /// Its text, with a stand-in for each expression.
    pub fn text_around(&self, stand_in: &str) -> String {
        let pieces = self.parts().iter().map(|part| match part {
            Part::Text(text) => text.as_str(),
            Part::Expr(_) => stand_in,
        });
        pieces.collect()
    }

    pub fn has_expressions(&self) -> bool {
        !matches!(self.parts(), [] | [Part::Text(_)])
    }

    /// The expression, if the template is exactly one.
    pub fn as_expression(&self) -> Option<&Expr> {
        match self.0.parts.as_slice() {
            [Part::Expr(expr)] => Some(expr),
            _ => None,
        }
    }

    /// One expression with the same value: a call of `format` if there are several parts.
    pub fn to_expr(&self) -> Expr {
        if let Some(value) = self.as_value() {
            return Expr::Literal(value);
        }
        self.as_expression()
            .cloned()
            .unwrap_or_else(|| self.to_format())
    }

    /// Pastes what is known. A lone expression that gives something other than a string stays
    /// an expression, such as `${{ 3 }}`, and so keeps its type.
    pub fn fold(&self, known: &dyn Known) -> Result<Template, EvalError> {
        self.fold_each(|expr| expr.fold(known))
    }

    /// See `Expr::fold_deferring_errors`.
    pub fn fold_deferring_errors(&self, known: &dyn Known) -> Result<Template, EvalError> {
        self.fold_each(|expr| expr.fold_deferring_errors(known))
    }

    fn fold_each(
        &self,
        fold: impl Fn(&Expr) -> Result<Expr, EvalError>,
    ) -> Result<Template, EvalError> {
        if !self.has_expressions() {
            return Ok(self.clone());
        }
        let typed = self.as_expression().is_some();
        let mut folded = Template::default();
        let mut ranges = self.0.ranges.iter().cloned();
        for part in &self.0.parts {
            match part {
                Part::Text(text) => folded.push_text(text),
                Part::Expr(expr) => match (fold(expr)?, ranges.next()) {
                    (Expr::Literal(Value::String(text)), _) => folded.push_text(text),
                    (Expr::Literal(value), _) if !typed => folded.push_text(value.to_text()),
                    (left, range) => folded.push_expression(left, range.unwrap_or_default()),
                },
            }
        }
        // An expression whose neighbours all came out empty must still give a string.
        if !typed && folded.as_expression().is_some() {
            Rc::make_mut(&mut folded.0).parts = vec![Part::Expr(folded.to_format())];
        }
        Ok(folded)
    }

    fn to_format(&self) -> Expr {
        let mut format = String::new();
        let mut arguments = Vec::new();
        for part in &self.0.parts {
            match part {
                Part::Text(text) => format.push_str(&text.replace('{', "{{").replace('}', "}}")),
                Part::Expr(expr) => {
                    format.push_str(&format!("{{{}}}", arguments.len()));
                    arguments.push(expr.clone());
                }
            }
        }
        arguments.insert(0, Expr::literal(format));
        Expr::Call(Function::Format, arguments)
    }

    fn push_text(&mut self, text: impl AsRef<str> + Into<String>) {
        if text.as_ref().is_empty() {
            return;
        }
        let parts = &mut Rc::make_mut(&mut self.0).parts;
        match parts.last_mut() {
            Some(Part::Text(last)) => last.push_str(text.as_ref()),
            _ => parts.push(Part::Text(text.into())),
        }
    }

    fn push_expression(&mut self, expr: Expr, range: Range<usize>) {
        let pieces = Rc::make_mut(&mut self.0);
        pieces.parts.push(Part::Expr(expr));
        pieces.ranges.push(range);
    }
}

/// The expression in the `${{ }}` that starts `text`, and the length of it all.
fn expression(text: &str) -> Result<(Expr, usize), ParseError> {
    let mut quoted = false;
    let close = text.as_bytes().windows(CLOSE.len()).position(|pair| {
        quoted ^= pair[0] == b'\'';
        !quoted && pair == CLOSE.as_bytes()
    });
    let Some(close) = close else {
        let error = ParseError::new("this `${{` is not closed", 0..OPEN.len());
        return Err(error.with_help("add `}}`, or the quote that ends a string inside it"));
    };
    let inside = &text[OPEN.len()..close];
    let length = close + CLOSE.len();
    if inside.trim().is_empty() {
        let error = ParseError::new("this expression is empty", 0..length);
        return Err(error.with_help("for the characters themselves, write `${{ '${{' }}`"));
    }
    let expr = Expr::parse(inside).map_err(|error| error.shifted(OPEN.len()))?;
    Ok((expr, length))
}

/// Parts that were not parsed have empty ranges.
impl FromIterator<Part> for Template {
    fn from_iter<Parts: IntoIterator<Item = Part>>(parts: Parts) -> Self {
        let mut template = Template::default();
        for part in parts {
            match part {
                Part::Text(text) => template.push_text(text),
                Part::Expr(expr) => template.push_expression(expr, 0..0),
            }
        }
        template
    }
}

impl From<Expr> for Template {
    fn from(expr: Expr) -> Self {
        Template::from_iter([Part::Expr(expr)])
    }
}

impl PartialEq for Template {
    fn eq(&self, other: &Self) -> bool {
        self.0.parts == other.0.parts
    }
}

/// A `${{` in the text is printed as an expression, so that it is not evaluated a second time.
impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.parts.iter().try_for_each(|part| match part {
            Part::Text(text) if !text.contains(OPEN) => f.write_str(text),
            Part::Text(text) => f.write_str(&text.replace(OPEN, "${{ '${{' }}")),
            Part::Expr(expr) => write!(f, "{OPEN} {expr} {CLOSE}"),
        })
    }
}
