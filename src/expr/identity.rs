//! An array or object equals only itself, but a folded one is printed as `fromJSON('…')`, which
//! makes a new one each time. So a comparison that is left for run time must not be able to meet
//! the same folded collection on both sides, as in `matrix[env.KEY] == matrix.gpu`.

use super::error::EvalError;
use super::function::Function;
use super::tree::Expr;
use super::value::Value;

pub fn check(expr: &Expr) -> Result<(), EvalError> {
    let (left, right) = match expr {
        Expr::Compare(_, left, right) => (results(left), results(right)),
        Expr::Call(Function::Contains, arguments) => {
            (inside(results(&arguments[0])), results(&arguments[1]))
        }
        _ => return Ok(()),
    };
    if left
        .iter()
        .any(|a| right.iter().any(|b| a.loosely_equals(b)))
    {
        return Err(EvalError::IdentityLost);
    }
    Ok(())
}

/// The folded collections that an expression may give, or may give a filtered array of.
fn results(expr: &Expr) -> Vec<&Value> {
    match expr {
        Expr::Literal(value) if !value.is_scalar() => vec![value],
        Expr::Filter(base) => results(base),
        Expr::Index(base, _) => inside(results(base)),
        Expr::Logical(_, operands) => operands.iter().flat_map(results).collect(),
        Expr::Call(Function::Case, arguments) => {
            let values = arguments.chunks(2).filter_map(|pair| pair.last());
            values.flat_map(results).collect()
        }
        _ => Vec::new(),
    }
}

/// The collections at any depth inside the given ones.
fn inside(mut pending: Vec<&Value>) -> Vec<&Value> {
    let mut found = Vec::new();
    while let Some(collection) = pending.pop() {
        for child in collection
            .children()
            .into_iter()
            .filter(|child| !child.is_scalar())
        {
            found.push(child);
            pending.push(child);
        }
    }
    found
}
