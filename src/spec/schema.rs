//! The JSON Schema of `spec.toml`, for editors. It is derived from the types that read a spec.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::raw::{Many, RawSpec};

pub fn schema() -> String {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<RawSpec>();
    schema.insert("title".into(), "gradelark spec".into());
    schema.insert("required".into(), vec!["format", "files", "test"].into());
    let mut schema = schema.to_value();
    forget_null(&mut schema);
    crate::report::json(&schema)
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
