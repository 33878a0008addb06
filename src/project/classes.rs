//! A project's own road classes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FinishValues, Unknown};
use crate::road::ClassValues;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a class, with values such as \"max_grade\"")]
pub struct ClassDefinition {
    /// The class that gives the values not set here. By default it is the built-in one of the same name, or `mountain`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    #[serde(flatten)]
    pub values: ClassValues,
    #[serde(flatten)]
    pub finish: FinishValues,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

impl ClassDefinition {
    pub fn based_on(base: &str) -> Self {
        Self { base: Some(base.into()), ..Self::default() }
    }
}
