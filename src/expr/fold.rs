//! Evaluates as much of an expression as is known, and never changes its answer.
//!
//! This is the only evaluator in Rust: with every context known, folding leaves a literal.

use super::error::EvalError;
use super::function::{self, Function};
use super::object::Object;
use super::tree::{Expr, Logic};
use super::value::Value;
use super::{identity, logic};

/// What is known about the contexts.
pub trait Known {
    /// The value at a path, or nothing if that is not known yet. Folding asks for `["inputs"]`,
    /// then for `["inputs", "nodes"]`, and so on until it has an answer. The context's name is
    /// in lower case, and the keys are as written.
    fn get(&self, path: &[&str]) -> Option<Value>;
}

/// Each member is a context that is known in full.
impl Known for Object {
    fn get(&self, path: &[&str]) -> Option<Value> {
        match path {
            [context] => Object::get(self, context).cloned(),
            _ => None,
        }
    }
}

impl<F: Fn(&[&str]) -> Option<Value>> Known for F {
    fn get(&self, path: &[&str]) -> Option<Value> {
        self(path)
    }
}

impl Expr {
    /// Fails only if evaluating the expression is certain to fail. An error in a branch that may
    /// not be taken is left for run time. Status functions and `hashFiles` never fold.
    pub fn fold(&self, known: &dyn Known) -> Result<Expr, EvalError> {
        let folded = fold(self, known)?;
        match folded.error {
            Some(error) => Err(error),
            None => Ok(folded.into_expr()),
        }
    }

    /// Like `fold`, for a place that may never be reached, such as a step with an `if`: even a
    /// certain error is left for run time.
    pub fn fold_deferring_errors(&self, known: &dyn Known) -> Result<Expr, EvalError> {
        Ok(fold(self, known)?.into_expr())
    }

    /// Like `fold`, where only the truth of the result matters: `x && true` becomes `x`, and
    /// `success() && null` becomes `false`.
    pub fn fold_condition(&self, known: &dyn Known) -> Result<Expr, EvalError> {
        self.fold(known).map(logic::as_condition)
    }
}

/// A folded operand.
#[derive(Clone)]
pub(super) struct Folded {
    /// A known result of `.*` stays `Filter(Literal(array))`, since a key after it applies to
    /// each element.
    expr: Expr,
    /// What evaluating `expr` is certain to raise, if it is ever evaluated.
    error: Option<EvalError>,
}

/// Why an operand has no value now.
pub(super) enum Stop {
    Later,
    Fails(EvalError),
}

impl From<EvalError> for Stop {
    fn from(error: EvalError) -> Self {
        Self::Fails(error)
    }
}

impl Folded {
    /// The result if there is one, else the expression that is left.
    fn new(result: Result<Expr, Stop>, left: impl FnOnce() -> Expr) -> Self {
        let (expr, error) = match result {
            Ok(expr) => (expr, None),
            Err(Stop::Later) => (left(), None),
            Err(Stop::Fails(error)) => (left(), Some(error)),
        };
        Self { expr, error }
    }

    pub(super) fn value(&self) -> Result<Value, Stop> {
        if let Some(error) = &self.error {
            return Err(error.clone().into());
        }
        constant(&self.expr).cloned().ok_or(Stop::Later)
    }

    pub(super) fn text_size(&self) -> usize {
        match &self.expr {
            Expr::Literal(Value::String(text)) => text.len(),
            _ => 0,
        }
    }

    /// For a place where no key can follow.
    fn into_expr(self) -> Expr {
        match &self.expr {
            Expr::Filter(base) if base.as_value().is_some() => (**base).clone(),
            _ => self.expr,
        }
    }
}

impl From<Expr> for Folded {
    fn from(expr: Expr) -> Self {
        Self { expr, error: None }
    }
}

/// The value of a folded expression that has one.
pub(super) fn constant(expr: &Expr) -> Option<&Value> {
    match expr {
        Expr::Filter(base) => base.as_value(),
        _ => expr.as_value(),
    }
}

/// The error here is only ever `IdentityLost`. All others travel in `Folded`.
fn fold(expr: &Expr, known: &dyn Known) -> Result<Folded, EvalError> {
    let fold_all = |operands: &[Expr]| -> Result<Vec<Folded>, EvalError> {
        operands
            .iter()
            .map(|operand| fold(operand, known))
            .collect()
    };
    let folded = match expr {
        Expr::Literal(_) | Expr::Context(_) => expr.clone().into(),
        Expr::Index(base, key) => index(fold(base, known)?, fold(key, known)?),
        Expr::Filter(base) => {
            let base = fold(base, known)?;
            let result = select(&base, Value::children);
            Folded::new(result, || Expr::Filter(base.expr.into()))
        }
        Expr::Not(operand) => {
            let operand = fold(operand, known)?;
            let truth = operand.value().map(|value| value.truthy());
            let truth = truth.or_else(|stop| logic::truth(&operand.expr).ok_or(stop));
            let result = truth.map(|truth| Expr::literal(!truth));
            Folded::new(result, || Expr::Not(operand.expr.into()))
        }
        Expr::Compare(operator, left, right) => {
            let (left, right) = (fold(left, known)?, fold(right, known)?);
            let holds = || {
                Ok(Expr::literal(
                    operator.holds(&left.value()?, &right.value()?),
                ))
            };
            Folded::new(holds(), || {
                Expr::Compare(*operator, left.into_expr().into(), right.into_expr().into())
            })
        }
        Expr::Logical(logic, operands) => logical(*logic, fold_all(operands)?),
        Expr::Call(function, arguments) => call(*function, fold_all(arguments)?),
    };
    identity::check(&folded.expr)?;
    match folded.expr.as_path().and_then(|path| known.get(&path)) {
        Some(value) => Ok(Expr::Literal(value).into()),
        None => Ok(folded),
    }
}

fn index(base: Folded, key: Folded) -> Folded {
    let look_up = || {
        let collection = base.value()?;
        if collection.is_scalar() {
            return Ok(Expr::Literal(Value::Null));
        }
        let key = key.value()?;
        match base.expr {
            Expr::Filter(_) => select(&base, |item| item.get(&key).into_iter().collect()),
            _ => Ok(Expr::Literal(
                collection.get(&key).cloned().unwrap_or_default(),
            )),
        }
    };
    Folded::new(look_up(), || {
        Expr::Index(base.expr.into(), key.into_expr().into())
    })
}

/// A filtered array of what `pick` finds in `base`, or in each element if that is filtered too.
fn select(base: &Folded, pick: impl Fn(&Value) -> Vec<&Value>) -> Result<Expr, Stop> {
    let value = base.value()?;
    let sources = match base.expr {
        Expr::Filter(_) => value.children(),
        _ => vec![&value],
    };
    let items: Vec<Value> = sources.into_iter().flat_map(pick).cloned().collect();
    Ok(Expr::Filter(Expr::literal(items).into()))
}

fn logical(logic: Logic, operands: Vec<Folded>) -> Folded {
    let mut kept = logic::reachable(logic, operands, |operand| &operand.expr);
    Folded {
        error: kept[0].error.take(),
        expr: Expr::logical(
            logic,
            kept.into_iter().map(|operand| operand.expr).collect(),
        ),
    }
}

fn call(function: Function, arguments: Vec<Folded>) -> Folded {
    // `case` hands its argument on as it is, whether that is known or not.
    if function == Function::Case {
        return match function::case(&arguments) {
            Ok(picked) => picked.clone(),
            Err(stop) => Folded::new(Err(stop), || {
                Expr::Call(
                    function,
                    arguments
                        .into_iter()
                        .map(|argument| argument.expr)
                        .collect(),
                )
            }),
        };
    }
    let result = function.call(&arguments).map(Expr::Literal);
    Folded::new(result, || {
        Expr::Call(
            function,
            arguments.into_iter().map(Folded::into_expr).collect(),
        )
    })
}
