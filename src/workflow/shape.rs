//! The shapes of the values in which an expression may stand for any part, and their reading.

use super::data::{Data, Entry};
use super::model::Field;
use super::reader::{Reader, Record, head, value_of};
use super::scope::Scope;
use crate::expr::Value;
use crate::source::Spanned;
use crate::yaml::{Content, Node};

pub enum Shape {
    Any,
    /// Any scalar, keeping its type.
    Scalar,
    /// Any scalar, turned into a string.
    Text,
    /// Text that is not empty.
    Name,
    Boolean,
    Number,
    List(&'static Shape),
    Mapping(Keys),
    /// Shapes that differ in being a scalar, a list or a mapping.
    Either(&'static [Shape]),
    /// A part that may read more contexts than the value around it.
    Within(Scope, &'static Shape),
}

pub struct Keys {
    what: &'static str,
    known: &'static [(&'static str, Shape)],
    required: &'static [&'static str],
    /// The shape under any other key, if the user may choose keys.
    others: Option<&'static Shape>,
}

pub const VARIABLES: Shape = map_of(&Shape::Text);

pub const STRATEGY: Shape = record(
    "`strategy`",
    &[
        ("matrix", MATRIX),
        ("fail-fast", Shape::Boolean),
        ("max-parallel", Shape::Number),
    ],
    &[],
);

const MATRIX: Shape = Shape::Mapping(Keys {
    what: "`matrix`",
    known: &[("include", COMBINATIONS), ("exclude", COMBINATIONS)],
    required: &[],
    others: Some(&Shape::List(&Shape::Any)),
});

const COMBINATIONS: Shape = Shape::List(&map_of(&Shape::Any));

const NAMES: Shape = Shape::List(&Shape::Name);

pub const RUNS_ON: Shape = Shape::Either(&[
    Shape::Name,
    NAMES,
    record(
        "`runs-on`",
        &[
            ("group", Shape::Name),
            ("labels", Shape::Either(&[Shape::Name, NAMES])),
        ],
        &[],
    ),
]);

pub const CONCURRENCY: Shape = Shape::Either(&[
    Shape::Text,
    record(
        "`concurrency`",
        &[
            ("group", Shape::Name),
            ("cancel-in-progress", Shape::Boolean),
            ("queue", Shape::Name),
        ],
        &["group"],
    ),
]);

pub const ENVIRONMENT: Shape = Shape::Either(&[
    Shape::Text,
    record(
        "`environment`",
        &[
            ("name", Shape::Text),
            ("url", Shape::Within(Scope::ENVIRONMENT_URL, &Shape::Text)),
            ("deployment", Shape::Boolean),
        ],
        &["name"],
    ),
]);

pub const CONTAINER: Shape = Shape::Either(&[
    Shape::Text,
    record("`container`", SERVICE_KEYS.split_at(6).0, &["image"]),
]);

pub const SERVICES: Shape = map_of(&Shape::Either(&[
    Shape::Text,
    record("a service", SERVICE_KEYS, &["image"]),
]));

/// A job's own container has all but the last two.
const SERVICE_KEYS: &[(&str, Shape)] = &[
    ("image", Shape::Name),
    ("options", Shape::Text),
    ("env", Shape::Within(Scope::ON_RUNNER, &VARIABLES)),
    ("ports", NAMES),
    ("volumes", NAMES),
    ("credentials", Shape::Within(Scope::CREDENTIALS, &LOGIN)),
    ("entrypoint", Shape::Text),
    ("command", Shape::Text),
];

const LOGIN: Shape = record(
    "`credentials`",
    &[("username", Shape::Name), ("password", Shape::Name)],
    &[],
);

const fn record(
    what: &'static str,
    known: &'static [(&'static str, Shape)],
    required: &'static [&'static str],
) -> Shape {
    Shape::Mapping(Keys {
        what,
        known,
        required,
        others: None,
    })
}

const fn map_of(values: &'static Shape) -> Shape {
    Shape::Mapping(Keys {
        what: "a mapping",
        known: &[],
        required: &[],
        others: Some(values),
    })
}

const ANY: &[Shape] = &[Shape::Scalar, Shape::List(&Shape::Any), map_of(&Shape::Any)];

impl Reader<'_> {
    pub fn optional_field(
        &mut self,
        record: &Record,
        key: &str,
        shape: &Shape,
        scope: Scope,
    ) -> Option<Field> {
        self.field(record.get(key)?, shape, scope)
    }

    pub fn field(&mut self, node: &Node, shape: &Shape, scope: Scope) -> Option<Field> {
        let data = match (shape.choose(node), &node.content) {
            (Shape::Within(wider, shape), _) => return self.field(node, shape, *wider),
            (chosen, Content::Scalar(scalar)) => {
                match self.scalar(node, value_of(scalar), scope)? {
                    Data::Scalar(value) => match chosen.admit(value) {
                        Some(value) => Data::Scalar(value),
                        None => return self.wrong_type(node, &shape.describe()),
                    },
                    template => template,
                }
            }
            (Shape::List(item_shape), Content::Sequence(items)) => {
                let read = |item| self.field(item, item_shape, scope);
                Data::Sequence(items.iter().filter_map(read).collect())
            }
            (Shape::Mapping(keys), Content::Mapping(_)) => self.mapping(node, keys, scope)?,
            _ => return self.wrong_type(node, &shape.describe()),
        };
        Some(Spanned::new(data, head(node)))
    }

    fn mapping(&mut self, node: &Node, keys: &Keys, scope: Scope) -> Option<Data> {
        let mut entries = Vec::new();
        let mut missing = keys.required.to_vec();
        for (key_node, value) in self.entries(node)? {
            // Keys that GitHub defines could be computed too, but would then escape these checks.
            let key_scope = keys.others.map_or(Scope::NOTHING, |_| scope);
            let Some((key, computed_key)) = self.key(key_node, key_scope) else {
                continue;
            };
            missing.retain(|name| *name != key.value);
            let known = keys.known.iter().find(|(name, _)| *name == key.value);
            let Some(shape) = known.map(|(_, shape)| shape).or(keys.others) else {
                let names: Vec<_> = keys.known.iter().map(|(name, _)| *name).collect();
                self.unknown_key(&key, keys.what, &names);
                continue;
            };
            entries.extend(self.field(value, shape, scope).map(|value| Entry {
                key,
                computed_key,
                value,
            }));
        }
        for key in missing {
            self.missing_key(head(node), keys.what, key);
        }
        Some(Data::Mapping(entries))
    }
}

impl Shape {
    /// The alternative that is of the node's kind, if there is one.
    fn choose(&self, node: &Node) -> &Self {
        let alternatives = match self {
            Self::Any => ANY,
            Self::Either(alternatives) => alternatives,
            _ => return self,
        };
        let fits = |shape: &&Self| match node.content {
            Content::Sequence(_) => matches!(shape, Self::List(_)),
            Content::Mapping(_) => matches!(shape, Self::Mapping(_)),
            Content::Scalar(_) => !matches!(shape, Self::List(_) | Self::Mapping(_)),
        };
        alternatives.iter().find(fits).unwrap_or(self)
    }

    /// The scalar as this shape holds it, if it can.
    fn admit(&self, value: Value) -> Option<Value> {
        match (self, &value) {
            (Self::Scalar, _)
            | (Self::Boolean, Value::Bool(_))
            | (Self::Number, Value::Number(_)) => Some(value),
            (Self::Name, _) if value.to_text().is_empty() => None,
            (Self::Text | Self::Name, _) => Some(Value::String(value.to_text())),
            _ => None,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Any | Self::Scalar => "a single value".to_owned(),
            Self::Text | Self::Name => "some text".to_owned(),
            Self::Boolean => "`true` or `false`".to_owned(),
            Self::Number => "a number".to_owned(),
            Self::List(_) => "a list".to_owned(),
            Self::Mapping(_) => "a mapping".to_owned(),
            Self::Within(_, shape) => shape.describe(),
            Self::Either(alternatives) => {
                let described: Vec<_> = alternatives.iter().map(Self::describe).collect();
                described.join(" or ")
            }
        }
    }
}
