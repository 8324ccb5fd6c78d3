//! What the workflow declares around a step: its `env`, and the inputs of composite actions.

use std::cell::Cell;

use indexmap::IndexMap;

use super::StepScript;
use super::value::{Piece, Value};
use crate::expr::{Expr, Function, Object, Part, Template};

/// Entries can name each other, and themselves. Past this many lookups a value is unknown.
const MOST_LOOKUPS: usize = 64;

pub struct Declared<'a> {
    env: &'a IndexMap<String, Template>,
    inputs: &'a [IndexMap<String, Template>],
    lookups_left: Cell<usize>,
}

impl<'a> Declared<'a> {
    pub fn of(step: &StepScript<'a>) -> Self {
        Self {
            env: step.env,
            inputs: step.composite_inputs,
            lookups_left: Cell::new(0),
        }
    }

    /// The value of an `env` entry.
    pub fn variable(&self, name: &str) -> Option<Value> {
        Some(self.value(self.env.get(name)?))
    }

    /// The value of one of the step's keys.
    pub fn value(&self, template: &Template) -> Value {
        self.lookups_left.set(MOST_LOOKUPS);
        self.template(template, self.inputs.len())
    }

    /// What an expression puts in the script. The shell goes on to expand any `$` in that.
    pub fn pasted(&self, expr: &Expr) -> Value {
        self.lookups_left.set(MOST_LOOKUPS);
        let mut value = Value::default();
        for piece in self.expression(expr, self.inputs.len()).pieces() {
            if let Piece::Text(text) = piece
                && let Some(at) = text.find(['$', '`'])
            {
                value.push(Piece::Text(text[..at].to_owned()));
                value.push(Piece::Unknown);
                break;
            }
            value.push(piece.clone());
        }
        value
    }

    /// `level` is the number of composite actions around the text.
    fn template(&self, template: &Template, level: usize) -> Value {
        let mut value = Value::default();
        for part in template.parts() {
            match part {
                Part::Text(text) => value.push(Piece::Text(text.clone())),
                Part::Expr(expr) => value.append(&self.expression(expr, level)),
            }
        }
        value
    }

    fn expression(&self, expr: &Expr, level: usize) -> Value {
        if let Some((template, level)) = self.lookup(expr, level) {
            return self.template(template, level);
        }
        let for_driver = self.for_driver(expr, level);
        match for_driver.and_then(|expr| expr.fold(&Object::new()).ok()) {
            Some(Expr::Literal(value)) => value.to_text().as_str().into(),
            Some(late) => Piece::Late(late).into(),
            None => Value::unknown(),
        }
    }

    /// The declaration that `env.NAME` or a composite's `inputs.NAME` reads, and its level.
    fn lookup(&self, expr: &Expr, level: usize) -> Option<(&'a Template, usize)> {
        let Expr::Index(base, key) = expr else {
            return None;
        };
        let (Expr::Context(context), Expr::Literal(key)) = (&**base, &**key) else {
            return None;
        };
        let key = key.to_text();
        let found = match context.as_str() {
            "env" => (self.env.get(&key)?, level),
            "inputs" => {
                let mut inputs = self.inputs[..level].last()?.iter();
                let (_, value) = inputs.find(|(name, _)| name.eq_ignore_ascii_case(&key))?;
                (value, level - 1)
            }
            _ => return None,
        };
        self.lookups_left
            .set(self.lookups_left.get().checked_sub(1)?);
        Some(found)
    }

    /// The expression in terms of what is known when the job is submitted, if it has such terms.
    fn for_driver(&self, expr: &Expr, level: usize) -> Option<Expr> {
        if let Some((template, level)) = self.lookup(expr, level) {
            return self.for_driver(&template.to_expr(), level);
        }
        let one = |inner: &Expr| self.for_driver(inner, level);
        let boxed = |inner: &Expr| one(inner).map(Box::new);
        let all = |inner: &[Expr]| inner.iter().map(one).collect::<Option<Vec<_>>>();
        Some(match expr {
            Expr::Literal(_) => expr.clone(),
            Expr::Context(name) => match name.as_str() {
                "github" | "vars" | "needs" | "matrix" | "strategy" => expr.clone(),
                "inputs" if level == 0 => expr.clone(),
                _ => return None,
            },
            Expr::Index(base, key) => Expr::Index(boxed(base)?, boxed(key)?),
            Expr::Filter(base) => Expr::Filter(boxed(base)?),
            Expr::Not(inner) => Expr::Not(boxed(inner)?),
            Expr::Compare(how, left, right) => Expr::Compare(*how, boxed(left)?, boxed(right)?),
            Expr::Logical(logic, operands) => Expr::Logical(*logic, all(operands)?),
            Expr::Call(function, _) if function.is_status() || *function == Function::HashFiles => {
                return None;
            }
            Expr::Call(function, arguments) => Expr::Call(*function, all(arguments)?),
        })
    }
}
