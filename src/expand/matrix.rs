//! `strategy.matrix` to its legs. `templates/driver/matrix.awk` does the same at run time.

use std::fmt;

use super::names;
use crate::expr::{Object, Value};

/// GitHub's limit.
const MAX_LEGS: usize = 256;
/// Before `exclude`, so that a huge matrix is refused without being walked.
const MAX_PRODUCT: usize = 65_536;

/// One leg: its file name, and its `matrix` context.
#[derive(Clone, Debug, PartialEq)]
pub struct Combination {
    pub name: String,
    pub values: Object,
}

/// The legs in GitHub's order, which gives `strategy.job-index`.
pub fn legs(matrix: &Value) -> Result<Vec<Combination>, MatrixError> {
    let matrix = Matrix::read(matrix)?;
    let mut legs = matrix.product()?;
    let mut added = Vec::new();
    for entry in &matrix.include {
        if !matrix.extend(&mut legs, entry) {
            added.push(matrix.axes_first(entry));
        }
    }
    legs.append(&mut added);
    match legs.len() {
        0 => return Err(MatrixError::NoLegs),
        1..=MAX_LEGS => {}
        _ => return Err(MatrixError::TooManyLegs),
    }
    let named = names::leg_names(&legs).into_iter().zip(legs);
    Ok(named
        .map(|(name, values)| Combination { name, values })
        .collect())
}

#[derive(Default)]
struct Matrix<'a> {
    axes: Object,
    include: Vec<&'a Object>,
    exclude: Vec<&'a Object>,
}

impl<'a> Matrix<'a> {
    fn read(value: &'a Value) -> Result<Self, MatrixError> {
        let Value::Object(members) = value else {
            return Err(MatrixError::NotAMapping);
        };
        let mut matrix = Matrix::default();
        for (key, list) in members.iter() {
            let Value::Array(items) = list else {
                return Err(MatrixError::NotAList(key.to_owned()));
            };
            match key {
                "include" => matrix.include = entries(key, items)?,
                "exclude" => matrix.exclude = entries(key, items)?,
                _ if items.is_empty() => return Err(MatrixError::EmptyAxis(key.to_owned())),
                _ => matrix.axes.insert(key, list.clone()),
            }
        }
        let mut excluded = matrix.exclude.iter().flat_map(|entry| entry.iter());
        if let Some((key, _)) = excluded.find(|(key, _)| !matrix.is_axis(key)) {
            return Err(MatrixError::UnknownExcludeKey(key.to_owned()));
        }
        Ok(matrix)
    }

    /// Every combination that is not excluded. The last axis varies fastest.
    fn product(&self) -> Result<Vec<Object>, MatrixError> {
        let axes: Vec<_> = self
            .axes
            .iter()
            .map(|(key, list)| (key, list.children()))
            .collect();
        let sizes = axes.iter().map(|(_, values)| values.len());
        let total = sizes.reduce(usize::saturating_mul).unwrap_or(0);
        if total > MAX_PRODUCT {
            return Err(MatrixError::TooManyCombinations);
        }
        let mut legs = Vec::new();
        for position in 0..total {
            let mut leg = Object::new();
            let mut stride = total;
            for (key, values) in &axes {
                stride /= values.len();
                leg.insert(*key, values[position / stride % values.len()].clone());
            }
            if !self.exclude.iter().any(|entry| self.selects(entry, &leg)) {
                legs.push(leg);
            }
            if legs.len() > MAX_LEGS {
                return Err(MatrixError::TooManyLegs);
            }
        }
        Ok(legs)
    }

    /// Adds an `include` entry's other keys to the legs that it selects, and says if it did.
    fn extend(&self, legs: &mut [Object], entry: &Object) -> bool {
        let mut selected = false;
        for leg in legs.iter_mut().filter(|leg| self.selects(entry, leg)) {
            selected = true;
            for (key, value) in entry.iter().filter(|(key, _)| !self.is_axis(key)) {
                leg.insert(key, value.clone());
            }
        }
        selected
    }

    /// GitHub's order of keys in a leg that `include` adds, which `toJSON(matrix)` shows.
    fn axes_first(&self, entry: &Object) -> Object {
        let (axes, others): (Vec<_>, Vec<_>) = entry.iter().partition(|(key, _)| self.is_axis(key));
        let members = axes.into_iter().chain(others);
        members.map(|(key, value)| (key, value.clone())).collect()
    }

    fn selects(&self, entry: &Object, leg: &Object) -> bool {
        let mut on_axes = entry.iter().filter(|(key, _)| self.is_axis(key));
        on_axes.all(|(key, pattern)| matches(pattern, leg.get(key)))
    }

    fn is_axis(&self, key: &str) -> bool {
        self.axes.get(key).is_some()
    }
}

fn entries<'a>(key: &str, items: &'a [Value]) -> Result<Vec<&'a Object>, MatrixError> {
    let entry = |item: &'a Value| match item {
        Value::Object(entry) if !entry.is_empty() => Ok(entry),
        _ => Err(MatrixError::BadEntry(key.to_owned())),
    };
    items.iter().map(entry).collect()
}

/// GitHub compares each scalar of the pattern with `==`, so a part of an object is enough, and
/// `'3.10'` selects `3.1`.
fn matches(pattern: &Value, value: Option<&Value>) -> bool {
    let value = value.unwrap_or(&Value::Null);
    let matches_at = |key: Value, inner| matches(inner, value.get(&key));
    match pattern {
        Value::Object(members) => members
            .iter()
            .all(|(key, inner)| matches_at(key.into(), inner)),
        Value::Array(items) => {
            let mut items = items.iter().enumerate();
            items.all(|(index, inner)| matches_at((index as f64).into(), inner))
        }
        scalar => scalar.loosely_equals(value),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum MatrixError {
    NotAMapping,
    NotAList(String),
    EmptyAxis(String),
    BadEntry(String),
    UnknownExcludeKey(String),
    NoLegs,
    TooManyLegs,
    TooManyCombinations,
}

impl MatrixError {
    pub fn help(&self) -> &'static str {
        match self {
            Self::NotAMapping | Self::NotAList(_) | Self::EmptyAxis(_) => {
                "give each key a list of values, such as `python: ['3.11', '3.12']`"
            }
            Self::BadEntry(_) => "write each entry as keys and values, such as `- python: '3.12'`",
            Self::UnknownExcludeKey(_) => {
                "`exclude` applies before `include`, and cannot use its keys"
            }
            Self::NoLegs => "add a list of values or an `include` entry, or exclude less",
            Self::TooManyLegs | Self::TooManyCombinations => {
                "split the job, or list the legs that matter under `include`"
            }
        }
    }
}

impl fmt::Display for MatrixError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAMapping => write!(f, "the matrix is not a mapping"),
            Self::NotAList(key) => write!(f, "the matrix key `{key}` is not a list"),
            Self::EmptyAxis(key) => write!(f, "the matrix key `{key}` has no values"),
            Self::BadEntry(key) => write!(f, "an entry of `{key}` is empty or not a mapping"),
            Self::UnknownExcludeKey(key) => {
                write!(f, "`exclude` names `{key}`, which is not a matrix key")
            }
            Self::NoLegs => write!(f, "the matrix has no legs"),
            Self::TooManyLegs => write!(f, "the matrix has more than {MAX_LEGS} legs"),
            Self::TooManyCombinations => {
                write!(
                    f,
                    "the matrix has over {MAX_PRODUCT} combinations; the limit is {MAX_LEGS} legs"
                )
            }
        }
    }
}

#[cfg(test)]
mod tests;
