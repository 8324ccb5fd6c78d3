//! The config's JSON Schema, for editors.

use serde_json::{Map, Value, json};

use super::check::LARGEST_COUNT;
use super::keys::{CONFIG, Shape};

pub fn json_schema() -> Value {
    let mut schema = schema_of(&CONFIG);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("wf2slurm.toml");
    schema
}

fn schema_of(shape: &Shape) -> Value {
    match shape {
        Shape::Bool => json!({ "type": "boolean" }),
        Shape::Count { min } => {
            json!({ "type": "integer", "minimum": min, "maximum": LARGEST_COUNT })
        }
        Shape::Text(_) => json!({ "type": "string" }),
        Shape::Choice(choices) => json!({ "enum": choices }),
        Shape::List(item) => json!({ "type": "array", "items": schema_of(item) }),
        Shape::Map(_, value) => {
            json!({ "type": "object", "additionalProperties": schema_of(value) })
        }
        Shape::Either(shapes) => {
            json!({ "anyOf": shapes.iter().map(schema_of).collect::<Vec<_>>() })
        }
        Shape::Table(groups) => {
            let mut properties = Map::new();
            for key in groups.iter().copied().flatten() {
                let mut property = schema_of(&key.shape);
                property["description"] = json!(key.about);
                properties.insert(key.name.to_owned(), property);
            }
            json!({ "type": "object", "properties": properties, "additionalProperties": false })
        }
    }
}
