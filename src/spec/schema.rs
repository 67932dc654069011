//! The JSON Schema of `spec.toml`, for editors. It is derived from the types that read a spec.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::raw::{Many, RawSpec};

/// `kinds` gives the schema of each struct whose fields are further keys of a test.
pub fn schema(kinds: impl FnOnce(&mut SchemaGenerator) -> Vec<Schema>) -> serde_json::Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let kinds = kinds(&mut generator);
    let mut schema = generator.into_root_schema_for::<RawSpec>().to_value();
    schema["title"] = "gradelark spec".into();
    schema["required"] = vec!["format", "files", "test"].into();
    for keys in kinds.iter().filter_map(|kind| kind.get("properties")?.as_object()) {
        for (key, meaning) in keys {
            schema["definitions"]["Test"]["properties"][key] = meaning.clone();
        }
    }
    forget_null(&mut schema);
    schema
}

/// TOML has no null, so a key is optional only by being left out.
fn forget_null(schema: &mut serde_json::Value) {
    use serde_json::Value;
    match schema {
        Value::Array(choices) => {
            choices.retain(|choice| choice != "null" && choice["type"] != "null");
            choices.iter_mut().for_each(forget_null);
        }
        Value::Object(fields) => {
            fields.retain(|key, value| key != "default" && !value.is_null());
            fields.values_mut().for_each(forget_null);
        }
        _ => {}
    }
}

impl<T: JsonSchema> JsonSchema for Many<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Many{}", T::schema_name()).into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [item, { "type": "array", "items": item }] })
    }
}
