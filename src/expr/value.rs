//! Values, and GitHub's rules for converting and comparing them.

use std::cmp::Ordering;
use std::rc::Rc;

use super::number;
use super::object::Object;

/// Arrays and objects are shared, so a clone is cheap and is the same one to GitHub's `==`.
/// Rust's `==` compares contents instead.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Rc<[Value]>),
    Object(Object),
}

impl Value {
    pub fn truthy(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(value) => *value,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.is_empty(),
            Self::Array(_) | Self::Object(_) => true,
        }
    }

    /// The text that `${{ }}` pastes.
    pub fn to_text(&self) -> String {
        match self {
            Self::Null => String::new(),
            Self::Bool(value) => value.to_string(),
            Self::Number(number) => number::to_text(*number),
            Self::String(text) => text.clone(),
            Self::Array(_) => "Array".to_owned(),
            Self::Object(_) => "Object".to_owned(),
        }
    }

    pub fn into_text(self) -> String {
        match self {
            Self::String(text) => text,
            other => other.to_text(),
        }
    }

    /// The number that a comparison sees: NaN for anything that is not one.
    pub fn to_number(&self) -> f64 {
        match self {
            Self::Null => 0.0,
            Self::Bool(value) => f64::from(*value),
            Self::Number(number) => *number,
            Self::String(text) => number::parse(text),
            Self::Array(_) | Self::Object(_) => f64::NAN,
        }
    }

    /// The type, as it reads in a sentence.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::Array(_) => "an array",
            Self::Object(_) => "an object",
        }
    }

    pub fn is_scalar(&self) -> bool {
        !matches!(self, Self::Array(_) | Self::Object(_))
    }

    /// An array's elements or an object's values. A scalar has none.
    pub fn children(&self) -> Vec<&Value> {
        match self {
            Self::Array(items) => items.iter().collect(),
            Self::Object(object) => object.values().collect(),
            _ => Vec::new(),
        }
    }

    /// What `self[key]` finds.
    pub fn get(&self, key: &Value) -> Option<&Value> {
        match self {
            Self::Array(items) => {
                let index = key.to_number();
                (index >= 0.0).then(|| items.get(index as usize))?
            }
            Self::Object(object) if key.is_scalar() => object.get(&key.to_text()),
            _ => None,
        }
    }

    /// GitHub's `==`.
    pub fn loosely_equals(&self, other: &Value) -> bool {
        self.compare(other) == Some(Ordering::Equal)
    }

    /// Strings ignore case, a collection equals only itself, and all else compares as numbers.
    pub(super) fn compare(&self, other: &Value) -> Option<Ordering> {
        match (self, other) {
            (Self::String(a), Self::String(b)) => Some(upper_case(a).cmp(&upper_case(b))),
            (Self::Array(a), Self::Array(b)) => Rc::ptr_eq(a, b).then_some(Ordering::Equal),
            (Self::Object(a), Self::Object(b)) => a.is(b).then_some(Ordering::Equal),
            _ => self.to_number().partial_cmp(&other.to_number()),
        }
    }
}

/// GitHub maps letters one to one, and never from outside ASCII into it (`ı` is not `I`).
pub(super) fn upper_case(text: &str) -> String {
    let upper = |letter: char| {
        let mut mapped = letter.to_uppercase();
        match (mapped.next(), mapped.next()) {
            (Some(upper), None) if upper.is_ascii() == letter.is_ascii() => upper,
            _ => letter,
        }
    };
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    text.chars().map(upper).collect()
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            _ => false,
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Self::Array(items.into())
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(object)
    }
}
