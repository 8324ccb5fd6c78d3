//! Objects keep their keys in order and as written, and find them in any letter case.

use std::rc::Rc;

use indexmap::IndexMap;

use super::value::{Value, upper_case};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// By the key in upper case.
    members: Rc<IndexMap<String, (String, Value)>>,
}

impl Object {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.members.get(&upper_case(key)).map(|(_, value)| value)
    }

    /// A key that is already there keeps its place and its spelling.
    pub fn insert(&mut self, key: impl Into<String>, value: Value) {
        let key = key.into();
        let member = Rc::make_mut(&mut self.members).entry(upper_case(&key));
        member.or_insert((key, Value::Null)).1 = value;
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.members
            .values()
            .map(|(key, value)| (key.as_str(), value))
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Whether the two are one object, rather than two with the same members.
    pub(super) fn is(&self, other: &Object) -> bool {
        Rc::ptr_eq(&self.members, &other.members)
    }
}

impl<Key: Into<String>> FromIterator<(Key, Value)> for Object {
    fn from_iter<Members: IntoIterator<Item = (Key, Value)>>(members: Members) -> Self {
        let mut object = Self::new();
        for (key, value) in members {
            object.insert(key, value);
        }
        object
    }
}
