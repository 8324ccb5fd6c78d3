//! Prints an expression in GitHub's syntax, with no more parentheses than it needs.

use std::fmt::{Display, Formatter, Result};

use super::lexer::is_name;
use super::number;
use super::tree::{Comparison, Expr, Logic};
use super::value::Value;

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let own = precedence(self);
        // Operators group to the left, so one of the same level needs parentheses on the right.
        let left = |expr| Operand {
            expr,
            needs_parentheses: precedence(expr) < own,
        };
        let right = |expr| Operand {
            expr,
            needs_parentheses: precedence(expr) <= own,
        };
        match self {
            Expr::Literal(value) => f.write_str(&literal(value)),
            Expr::Context(name) => f.write_str(name),
            Expr::Index(base, key) => match &**key {
                Expr::Literal(Value::String(key)) if is_name(key) => {
                    write!(f, "{}.{key}", left(base))
                }
                _ => write!(f, "{}[{key}]", left(base)),
            },
            Expr::Filter(base) => write!(f, "{}.*", left(base)),
            Expr::Not(operand) => write!(f, "!{}", left(operand)),
            Expr::Compare(operator, a, b) => {
                write!(f, "{} {} {}", left(a), operator.symbol(), right(b))
            }
            Expr::Logical(logic, operands) => {
                let operands: Vec<_> = operands.iter().map(|it| left(it).to_string()).collect();
                f.write_str(&operands.join(&format!(" {} ", logic.symbol())))
            }
            Expr::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(Expr::to_string).collect();
                write!(f, "{function}({})", arguments.join(", "))
            }
        }
    }
}

#[derive(PartialEq, PartialOrd)]
enum Precedence {
    Or,
    And,
    Equality,
    Order,
    Not,
    /// Below `Path`, because `'text'.key` does not parse.
    Scalar,
    Path,
}

fn precedence(expr: &Expr) -> Precedence {
    match expr {
        Expr::Logical(Logic::Or, _) => Precedence::Or,
        Expr::Logical(Logic::And, _) => Precedence::And,
        Expr::Compare(Comparison::Equal | Comparison::NotEqual, ..) => Precedence::Equality,
        Expr::Compare(..) => Precedence::Order,
        Expr::Not(_) => Precedence::Not,
        Expr::Literal(value) if value.is_scalar() => Precedence::Scalar,
        _ => Precedence::Path,
    }
}

struct Operand<'a> {
    expr: &'a Expr,
    needs_parentheses: bool,
}

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if self.needs_parentheses {
            write!(f, "({})", self.expr)
        } else {
            self.expr.fmt(f)
        }
    }
}

fn literal(value: &Value) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
    match value {
        Value::Null | Value::Bool(_) => value.to_json(),
        Value::Number(number) => number::to_exact_text(*number),
        Value::String(text) => quoted(text),
        Value::Array(_) | Value::Object(_) => format!("fromJSON({})", quoted(&value.to_json())),
    }
}
