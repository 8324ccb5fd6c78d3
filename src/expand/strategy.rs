//! A job's `strategy`: one scope for each leg, and what is left for the driver.

use std::collections::HashMap;

use super::model::Strategy;
use super::scope::{Binding, Scope};
use super::values::late_shape;
use super::{Expander, matrix};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Expr, Function, Object, Template, Value};
use crate::source::Span;
use crate::workflow::{Data, Field};

pub struct Variant {
    /// `None` for the only leg of a job whose matrix is absent or late.
    pub name: Option<String>,
    pub scope: Scope,
}

/// Late values of a matrix, by the text that stands in for them while it is expanded.
type StandIns = HashMap<String, Template>;

impl Expander<'_, '_> {
    pub(super) fn strategy(
        &mut self,
        written: Option<&Field>,
        scope: &Scope,
    ) -> Option<(Strategy, Vec<Variant>)> {
        let field = match written {
            Some(written) => Some(self.field(written, scope)?),
            None => None,
        };
        if let Some(field) = &field
            && matches!(field.value, Data::Template(_))
        {
            return self.fail(late_shape(field.span, "the keys of `strategy`"));
        }
        let get = |key| field.as_ref().and_then(|field| field.value.get(key));
        let mut strategy = Strategy {
            late_matrix: None,
            fail_fast: get("fail-fast").and_then(|it| self.switch(it, true)),
            max_parallel: get("max-parallel").and_then(|it| self.number(it)),
        };

        let Some(matrix) = get("matrix") else {
            let scope = scope.clone().with_value("matrix", Value::Null);
            let scope = with_strategy(scope, &strategy, 0, 1);
            return Some((Strategy::default(), vec![Variant { name: None, scope }]));
        };
        let mut stand_ins = StandIns::new();
        let Some(value) = with_stand_ins(&matrix.value, &mut stand_ins) else {
            self.warn_of_splices(&matrix.value);
            strategy.late_matrix = Some(matrix.value.to_json_template());
            let scope = scope.clone();
            return Some((strategy, vec![Variant { name: None, scope }]));
        };

        let legs = self.combinations(&value, matrix.span)?;
        let variants = legs.iter().enumerate().map(|(index, leg)| {
            let members = leg.values.iter().map(|(key, value)| {
                let binding = match stand_ins.get(&value.to_text()) {
                    Some(late) => Binding::Inline(late.clone()),
                    None => Binding::Known(value.clone()),
                };
                (key.to_owned(), binding)
            });
            let scope = scope.clone().with_members("matrix", members);
            Variant {
                name: Some(leg.name.clone()),
                scope: with_strategy(scope, &strategy, index, legs.len()),
            }
        });
        let variants = variants.collect();
        Some((strategy, variants))
    }

    fn combinations(&mut self, value: &Value, span: Span) -> Option<Vec<matrix::Combination>> {
        match matrix::legs(value) {
            Ok(legs) => Some(legs),
            Err(error) => self.fail(
                Diagnostic::new(Code::InvalidMatrix, error.to_string())
                    .at(span)
                    .help(error.help()),
            ),
        }
    }

    /// GitHub splices a list into the list whose item gave it. The driver does not.
    fn warn_of_splices(&mut self, matrix: &Data) {
        for (_, axis) in matrix.entries() {
            let Data::Sequence(items) = &axis.value else {
                continue;
            };
            for item in items {
                if matches!(&item.value, Data::Template(it) if may_give_list(it)) {
                    let message = "this is taken as one item, even if it gives a list";
                    let help =
                        "to take the items of a list, put the expression in the list's place";
                    let warning = Diagnostic::new(Code::LateListItem, message);
                    self.report(warning.at(item.span).help(help));
                }
            }
        }
    }
}

fn with_strategy(scope: Scope, strategy: &Strategy, index: usize, total: usize) -> Scope {
    let number = |count: usize| Value::from(count as f64);
    let setting = |given: &Option<Template>, default: Value| match given {
        None => Binding::Known(default),
        Some(given) => match given.as_text() {
            Some(text) if text == "false" => Binding::Known(false.into()),
            Some(text) => Binding::Known(Value::from(text).to_number().into()),
            None => Binding::Inline(given.clone()),
        },
    };
    let members = [
        ("fail-fast", setting(&strategy.fail_fast, true.into())),
        ("job-index", Binding::Known(number(index))),
        ("job-total", Binding::Known(number(total))),
        (
            "max-parallel",
            setting(&strategy.max_parallel, number(total)),
        ),
    ];
    scope.with_members("strategy", members.map(|(key, it)| (key.to_owned(), it)))
}

/// The matrix as a value, if its late values have no say in which legs there are.
fn with_stand_ins(matrix: &Data, stand_ins: &mut StandIns) -> Option<Value> {
    if let Some(value) = matrix.as_value() {
        return Some(value);
    }
    let Data::Mapping(_) = matrix else {
        return None;
    };
    let mut object = Object::new();
    for (key, field) in matrix.entries() {
        let value = match (field.value.as_value(), &field.value) {
            (Some(value), _) => value,
            (None, Data::Sequence(items)) => {
                let items = items
                    .iter()
                    .map(|item| item_with_stand_ins(matrix, &key.value, &item.value, stand_ins));
                items.collect::<Option<Vec<_>>>()?.into()
            }
            _ => return None,
        };
        object.insert(&key.value, value);
    }
    Some(object.into())
}

fn item_with_stand_ins(
    matrix: &Data,
    list: &str,
    item: &Data,
    stand_ins: &mut StandIns,
) -> Option<Value> {
    let mut stand_in = |late: &Template| {
        stand_ins.insert(late.to_string(), late.clone());
        Value::from(late.to_string())
    };
    if let Some(value) = item.as_value() {
        return Some(value);
    }
    match (list, item) {
        ("include", Data::Mapping(_)) => {
            let members = item.entries().map(|(key, field)| match &field.value {
                // An entry is matched against the legs by its values for the axes.
                Data::Template(late) if matrix.get(&key.value).is_none() => {
                    Some((&key.value, stand_in(late)))
                }
                other => Some((&key.value, other.as_value()?)),
            });
            members.collect::<Option<Object>>().map(Value::from)
        }
        ("include" | "exclude", _) => None,
        (axis, Data::Template(late)) if !may_give_list(late) && !is_matched(matrix, axis) => {
            Some(stand_in(late))
        }
        _ => None,
    }
}

/// Whether an entry of `include` or `exclude` names the axis.
fn is_matched(matrix: &Data, axis: &str) -> bool {
    let lists = ["include", "exclude"].into_iter();
    lists.filter_map(|key| matrix.get(key)).any(|list| {
        matches!(&list.value, Data::Sequence(items)
            if items.iter().any(|item| item.value.get(axis).is_some()))
    })
}

fn may_give_list(template: &Template) -> bool {
    fn check(expr: &Expr) -> bool {
        match expr {
            Expr::Literal(value) => !value.is_scalar(),
            Expr::Call(Function::FromJson, _) | Expr::Filter(_) => true,
            Expr::Call(Function::Case, operands) | Expr::Logical(_, operands) => {
                operands.iter().any(check)
            }
            Expr::Index(base, _) => match expr.as_path().as_deref() {
                Some(["github", "event", key, ..]) => *key != "inputs",
                _ => check(base),
            },
            _ => false,
        }
    }
    template.as_expression().is_some_and(check)
}
