//! Fields that this release doesn't know. They are saved as they came, to the spelling of their numbers.

use std::borrow::Cow;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use serde::ser::{Error, SerializeMap};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

/// Serde would round the numbers of flattened fields, so an object's unknown ones reach it as text, under this key.
pub(super) const KEY: &str = "$unknown";
/// No field of any release starts with this.
pub(super) const OWN_PREFIX: &str = "my_";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Unknown {
    #[serde(rename = "$unknown", default)]
    fields: Vec<UnknownField>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct UnknownField {
    name: String,
    json: String,
}

impl Unknown {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }
}

impl UnknownField {
    /// `text` is the whole file.
    pub fn of(property: &ObjectProp, text: &str) -> Self {
        let typed = property.value.text(text);
        let json = match serde_json::from_str::<&RawValue>(typed) {
            Ok(_) => typed.replace("\r\n", "\n"),
            Err(_) => strict_json(&property.value, text),
        };
        Self { name: property.name.as_str().into(), json }
    }

    /// With as many prefixes as it takes to be free.
    pub fn renamed(mut self, is_taken: impl Fn(&str) -> bool) -> Self {
        self.name.insert_str(0, OWN_PREFIX);
        while is_taken(&self.name) {
            self.name.insert_str(0, OWN_PREFIX);
        }
        self
    }
}

/// Without comments and trailing commas.
fn strict_json(value: &Value, text: &str) -> String {
    match value {
        Value::Array(array) => {
            format!("[{}]", array.elements.iter().map(|item| strict_json(item, text)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(object) => {
            let field = |own: &ObjectProp| format!("{}: {}", own.name.text(text), strict_json(&own.value, text));
            format!("{{{}}}", object.properties.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        scalar => scalar.text(text).into(),
    }
}

impl Serialize for Unknown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.fields.len()))?;
        for UnknownField { name, json } in &self.fields {
            map.serialize_entry(name, serde_json::from_str::<&RawValue>(json).map_err(S::Error::custom)?)?;
        }
        map.end()
    }
}

impl schemars::JsonSchema for Unknown {
    fn schema_name() -> Cow<'static, str> {
        "Unknown".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object", "additionalProperties": true})
    }
}
