//! The tree of an expression, and the questions that later stages ask of it.

use super::function::Function;
use super::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Literal(Value),
    /// A context such as `github`, in lower case.
    Context(String),
    /// `base.key` or `base[key]`.
    Index(Box<Expr>, Box<Expr>),
    /// `base.*`.
    Filter(Box<Expr>),
    Not(Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// Two or more operands, none of which has the same operator.
    Logical(Logic, Vec<Expr>),
    Call(Function, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Logic {
    And,
    Or,
}

impl Expr {
    pub fn literal(value: impl Into<Value>) -> Expr {
        Expr::Literal(value.into())
    }

    /// `left && right`.
    pub fn and(left: Expr, right: Expr) -> Expr {
        Expr::logical(Logic::And, vec![left, right])
    }

    /// Joins one or more operands.
    pub(super) fn logical(logic: Logic, operands: Vec<Expr>) -> Expr {
        let mut flat = Vec::new();
        for operand in operands {
            match operand {
                Expr::Logical(inner, operands) if inner == logic => flat.extend(operands),
                other => flat.push(other),
            }
        }
        match flat.len() {
            1 => flat.remove(0),
            _ => Expr::Logical(logic, flat),
        }
    }

    pub fn as_value(&self) -> Option<&Value> {
        match self {
            Expr::Literal(value) => Some(value),
            _ => None,
        }
    }

    /// The context and keys, if the expression is nothing but a path such as `env.CC`.
    pub fn as_path(&self) -> Option<Vec<&str>> {
        self.path_with_room(0)
    }

    fn path_with_room(&self, keys_to_come: usize) -> Option<Vec<&str>> {
        let (mut path, last) = match self {
            Expr::Context(name) => (Vec::with_capacity(1 + keys_to_come), name),
            Expr::Index(base, key) => match &**key {
                Expr::Literal(Value::String(key)) => (base.path_with_room(keys_to_come + 1)?, key),
                _ => return None,
            },
            _ => return None,
        };
        path.push(last.as_str());
        Some(path)
    }

    /// The paths that are read, each as far as its keys are constant strings.
    pub fn paths(&self) -> Vec<Vec<&str>> {
        match self.as_path() {
            Some(path) => vec![path],
            None => self.operands().flat_map(Expr::paths).collect(),
        }
    }

    /// The functions that are called, outermost first.
    pub fn functions(&self) -> Vec<Function> {
        let own = match self {
            Expr::Call(function, _) => Some(*function),
            _ => None,
        };
        let inner = self.operands().flat_map(Expr::functions);
        own.into_iter().chain(inner).collect()
    }

    /// Whether a condition lacks the implied `success() &&`. Ask before folding, which may drop
    /// the call: `true || always()`.
    pub fn uses_status(&self) -> bool {
        self.functions().into_iter().any(Function::is_status)
    }

    /// The operands of a top-level `&&`, else the whole expression.
    pub fn clauses(&self) -> &[Expr] {
        match self {
            Expr::Logical(Logic::And, operands) => operands,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        let (first, rest) = match self {
            Expr::Literal(_) | Expr::Context(_) => (None, &[][..]),
            Expr::Filter(operand) | Expr::Not(operand) => (Some(&**operand), &[][..]),
            Expr::Index(left, right) | Expr::Compare(_, left, right) => {
                (Some(&**left), std::slice::from_ref(&**right))
            }
            Expr::Logical(_, operands) | Expr::Call(_, operands) => (None, operands.as_slice()),
        };
        first.into_iter().chain(rest)
    }
}

impl Comparison {
    pub(super) fn holds(self, left: &Value, right: &Value) -> bool {
        let Some(order) = left.compare(right) else {
            return self == Self::NotEqual;
        };
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    pub(super) fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }
}

impl Logic {
    /// The truth of an operand that ends the evaluation, and is the result.
    pub(super) fn stops_at(self) -> bool {
        self == Self::Or
    }

    pub(super) fn symbol(self) -> &'static str {
        match self {
            Self::And => "&&",
            Self::Or => "||",
        }
    }
}
