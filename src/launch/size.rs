//! Counts that are known now, or when the job is submitted.

use std::fmt;

use crate::expr::Expr;

#[derive(Clone, Debug, PartialEq)]
pub enum Size {
    Known(u64),
    /// One `${{ }}`.
    Late(Expr),
    /// Shell arithmetic on such expressions, which the driver works out.
    Computed(String),
}

impl Size {
    pub const ONE: Self = Self::Known(1);

    pub fn known(&self) -> Option<u64> {
        match self {
            Self::Known(count) => Some(*count),
            _ => None,
        }
    }

    pub fn plus(&self, amount: u64) -> Self {
        match self {
            Self::Known(count) => Self::Known(count.saturating_add(amount)),
            _ => Self::Computed(format!("{} + {amount}", self.operand())),
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => Self::Known(a.saturating_mul(*b)),
            (Self::Known(1), size) | (size, Self::Known(1)) => size.clone(),
            _ => Self::Computed(format!("{} * {}", self.operand(), other.operand())),
        }
    }

    /// Divides, rounding up.
    pub fn shared_by(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => Self::Known(a.div_ceil(*b.max(&1))),
            (size, Self::Known(0 | 1)) => size.clone(),
            _ if self == other => Self::ONE,
            _ => {
                let (a, b) = (self.operand(), other.operand());
                Self::Computed(format!("({a} + {b} - 1) / {b}"))
            }
        }
    }

    pub fn max(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => Self::Known(*a.max(b)),
            // Nobody asks for less than one of something.
            (Self::Known(0 | 1), size) | (size, Self::Known(0 | 1)) => size.clone(),
            _ if self == other => self.clone(),
            _ => {
                let (a, b) = (self.operand(), other.operand());
                Self::Computed(format!("{a} > {b} ? {a} : {b}"))
            }
        }
    }

    fn operand(&self) -> String {
        match self {
            Self::Computed(arithmetic) => format!("({arithmetic})"),
            _ => self.to_string(),
        }
    }
}

/// Writes the size as template text for the end of a flag.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(count) => write!(f, "{count}"),
            Self::Late(expr) => write!(f, "${{{{ {expr} }}}}"),
            Self::Computed(arithmetic) => write!(f, "$(({arithmetic}))"),
        }
    }
}
