//! Which operands of `&&` and `||` can be dropped. Both return an operand, not a boolean.

use super::fold::constant;
use super::function::Function;
use super::tree::{Expr, Logic};

/// The operands that can be the result or raise an error. There is always one.
pub fn reachable<T>(logic: Logic, operands: Vec<T>, expr: impl Fn(&T) -> &Expr) -> Vec<T> {
    let last = operands.len() - 1;
    let mut kept = Vec::new();
    for (position, operand) in operands.into_iter().enumerate() {
        let stops = truth(expr(&operand)).map(|truth| truth == logic.stops_at());
        if stops != Some(false) || position == last {
            kept.push(operand);
        }
        if stops == Some(true) {
            break;
        }
    }
    kept
}

/// The truth of a folded expression, if that is the same on every run and no run is an error.
pub fn truth(expr: &Expr) -> Option<bool> {
    let Expr::Logical(logic, operands) = expr else {
        return constant(expr).map(|value| value.truthy());
    };
    let settled = operands
        .iter()
        .any(|operand| truth(operand) == Some(logic.stops_at()));
    let can_fail = || expr.functions().into_iter().any(Function::can_fail);
    (settled && !can_fail()).then_some(logic.stops_at())
}

/// The simplest expression with the same truth as a folded one.
pub fn as_condition(expr: Expr) -> Expr {
    if let Some(truth) = truth(&expr) {
        return Expr::literal(truth);
    }
    match expr {
        Expr::Not(operand) => Expr::Not(as_condition(*operand).into()),
        Expr::Logical(logic, operands) => {
            let neutral = Expr::literal(!logic.stops_at());
            let operands = operands.into_iter().map(as_condition);
            let kept: Vec<_> = operands.filter(|operand| *operand != neutral).collect();
            if kept.is_empty() {
                neutral
            } else {
                Expr::logical(logic, kept)
            }
        }
        other => other,
    }
}
