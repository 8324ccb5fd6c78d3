//! What is known about `matrix`, `strategy` and `inputs` at one place in a workflow.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;

use crate::expr::{EvalError, Expr, Function, Known, Object, Part, Template, Value};

/// A context that is not here is read at run time.
#[derive(Clone, Default)]
pub struct Scope {
    contexts: BTreeMap<&'static str, Rc<Context>>,
    /// This place may never be reached, so an expression that fails is left for run time.
    pub is_conditional: bool,
}

#[derive(Clone)]
pub enum Binding {
    Known(Value),
    /// Read from the context at run time.
    Late,
    /// Late as well, but the template takes the place of whatever reads it.
    Inline(Template),
}

struct Context {
    /// Its value, if every member is known.
    whole: Option<Value>,
    /// Each with its name as written, by that name in lower case.
    members: IndexMap<String, (String, Binding)>,
    /// Whether any member is [`Binding::Inline`].
    inlines: bool,
}

impl Scope {
    #[must_use]
    pub fn with_value(self, name: &'static str, value: Value) -> Self {
        self.with_context(name, Some(value), IndexMap::new())
    }

    #[must_use]
    pub fn with_members(
        self,
        name: &'static str,
        members: impl IntoIterator<Item = (String, Binding)>,
    ) -> Self {
        let members: IndexMap<_, _> = members
            .into_iter()
            .map(|member| (member.0.to_lowercase(), member))
            .collect();
        let whole = members.values().map(|(key, binding)| match binding {
            Binding::Known(value) => Some((key, value.clone())),
            _ => None,
        });
        let whole = whole.collect::<Option<Object>>().map(Value::from);
        self.with_context(name, whole, members)
    }

    /// Inside a composite action `inputs` is the action's, so nothing that reads it may move there.
    #[must_use]
    pub fn without_outer_inputs(self) -> Self {
        let Some(matrix) = self.contexts.get("matrix").filter(|it| it.whole.is_none()) else {
            return self;
        };
        let mut members: Vec<_> = matrix.members.values().cloned().collect();
        for (_, binding) in &mut members {
            if let Binding::Inline(template) = binding
                && paths(template).any(|path| path[0] == "inputs")
            {
                *binding = Binding::Late;
            }
        }
        self.with_members("matrix", members)
    }

    pub fn fold(&self, template: &Template) -> Result<Template, EvalError> {
        let folded = if self.is_conditional {
            template.fold_deferring_errors(self)?
        } else {
            template.fold(self)?
        };
        if !folded.has_expressions() || !self.contexts.values().any(|it| it.inlines) {
            return Ok(folded);
        }
        // What was moved in speaks of another scope, so it must not be folded in this one.
        let parts = folded
            .parts()
            .iter()
            .flat_map(|part| self.inline_part(part));
        let inlined: Template = parts.collect();
        inlined.fold_deferring_errors(&Object::new())
    }

    fn with_context(
        mut self,
        name: &'static str,
        whole: Option<Value>,
        members: IndexMap<String, (String, Binding)>,
    ) -> Self {
        let mut bindings = members.values().map(|(_, binding)| binding);
        let inlines = bindings.any(|binding| matches!(binding, Binding::Inline(_)));
        self.contexts.insert(
            name,
            Rc::new(Context {
                whole,
                members,
                inlines,
            }),
        );
        self
    }

    fn inline_part(&self, part: &Part) -> Vec<Part> {
        match part {
            Part::Text(_) => vec![part.clone()],
            Part::Expr(expr) => match self.replacement(expr) {
                Some(template) => template.parts().to_vec(),
                None => vec![Part::Expr(self.inline(expr))],
            },
        }
    }

    fn inline(&self, expr: &Expr) -> Expr {
        if let Some(template) = self.replacement(expr) {
            return template.to_expr();
        }
        let one = |operand: &Expr| Box::new(self.inline(operand));
        let all = |operands: &[Expr]| operands.iter().map(|it| self.inline(it)).collect();
        match expr {
            Expr::Literal(_) => expr.clone(),
            Expr::Context(name) => {
                let context = self.contexts.get(name.as_str());
                context.and_then(|it| it.to_expr()).unwrap_or(expr.clone())
            }
            Expr::Index(base, key) => Expr::Index(one(base), one(key)),
            Expr::Filter(base) => Expr::Filter(one(base)),
            Expr::Not(operand) => Expr::Not(one(operand)),
            Expr::Compare(operator, left, right) => Expr::Compare(*operator, one(left), one(right)),
            Expr::Logical(logic, operands) => Expr::Logical(*logic, all(operands)),
            Expr::Call(function, arguments) => Expr::Call(*function, all(arguments)),
        }
    }

    fn replacement(&self, expr: &Expr) -> Option<&Template> {
        let [context, key] = expr.as_path()?[..] else {
            return None;
        };
        match self.contexts.get(context)?.member(key)? {
            Binding::Inline(template) => Some(template),
            _ => None,
        }
    }
}

impl Known for Scope {
    fn get(&self, path: &[&str]) -> Option<Value> {
        // Steps for other systems drop out, with the actions that only they use.
        if matches!(path, ["runner", key] if key.eq_ignore_ascii_case("os")) {
            return Some("Linux".into());
        }
        let context = self.contexts.get(path.first()?)?;
        match path {
            [_] => context.whole.clone(),
            [_, key] => match context.member(key) {
                Some(Binding::Known(value)) => Some(value.clone()),
                Some(_) => None,
                None => Some(Value::Null),
            },
            _ => None,
        }
    }
}

impl Context {
    fn member(&self, key: &str) -> Option<&Binding> {
        let member = self.members.get(&key.to_lowercase());
        member.map(|(_, binding)| binding)
    }

    /// An expression that builds the whole context, unless a member is only there at run time.
    fn to_expr(&self) -> Option<Expr> {
        let mut json = Vec::new();
        for (key, binding) in self.members.values() {
            let opening = if json.is_empty() { '{' } else { ',' };
            let key = Value::from(key.as_str()).to_json();
            json.push(Part::Text(format!("{opening}{key}:")));
            json.push(match binding {
                Binding::Known(value) => Part::Text(value.to_json()),
                Binding::Inline(it) => Part::Expr(Expr::Call(Function::ToJson, vec![it.to_expr()])),
                Binding::Late => return None,
            });
        }
        json.push(Part::Text("}".to_owned()));
        let json = Template::from_iter(json).to_expr();
        Some(Expr::Call(Function::FromJson, vec![json]))
    }
}

impl Binding {
    /// For a value that no context will hold at run time.
    pub fn inline(value: &Template) -> Self {
        value
            .as_value()
            .map_or_else(|| Self::Inline(value.clone()), Self::Known)
    }

    /// For an input that a context will hold. Text with expressions in it is often a script, whose
    /// launchers and quoting show only if it is inlined. `is_same_inside` says what it may read.
    pub fn input(value: &Template, is_same_inside: impl Fn(&[&str]) -> bool) -> Self {
        let mut functions = value.expressions().flat_map(|(expr, _)| expr.functions());
        let can_move = value.as_expression().is_none()
            && !functions.any(|function| function == Function::HashFiles)
            && paths(value).all(|path| is_same_inside(&path));
        if can_move || value.as_value().is_some() {
            Self::inline(value)
        } else {
            Self::Late
        }
    }
}

/// The context paths that a template reads.
pub fn paths(template: &Template) -> impl Iterator<Item = Vec<&str>> {
    template.expressions().flat_map(|(expr, _)| expr.paths())
}
