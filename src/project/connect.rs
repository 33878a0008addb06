//! The request to join all places, which stands for roads that the document does not list.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Anchor, Place, Road, RoadId, Unknown};
use crate::road::values::Share;
use crate::road::{ClassValues, GEODESIC, Lambda};

/// Joins the places that no road joins yet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with the \"class\" of the roads that join the places")]
pub struct Connect {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(default)]
    pub lambda: Lambda,
    /// From 0, the fewest roads, to 1, a loop wherever it shortens a trip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loops: Option<Share>,
    /// The ids of roads that it must not make.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<RoadId>,
    #[serde(flatten)]
    pub overrides: ClassValues,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

impl Connect {
    pub fn class_name(&self) -> &str {
        self.class.as_deref().unwrap_or(GEODESIC)
    }

    pub fn loop_share(&self) -> f64 {
        self.loops.map_or(0.0, f64::from)
    }

    pub fn allows(&self, places: [&Place; 2]) -> bool {
        let [a, b] = places.map(Place::link_number);
        self.exclude.iter().all(|id| id.link_numbers() != Some([a.min(b), a.max(b)]))
    }

    /// The road that it would make between two places.
    pub fn road(&self, id: RoadId, [from, to]: [&Place; 2], class: &str) -> Road {
        Road {
            lambda: self.lambda,
            class: Some(class.into()),
            overrides: if class == self.class_name() { self.overrides } else { ClassValues::default() },
            ..Road::new(id, Anchor::Place(from.name.clone()).into(), Anchor::Place(to.name.clone()).into())
        }
    }
}
