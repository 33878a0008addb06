//! A road as the designer asks for it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Anchor, RoadId, Sketch, Unknown, Waypoint};
use crate::road::values::Metres;
use crate::road::{ClassValues, GEODESIC, Lambda};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a road, with \"from\" and \"to\"")]
pub struct Road {
    #[serde(default)]
    pub id: RoadId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub from: Waypoint,
    pub to: Waypoint,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<Waypoint>,
    /// A rough line that it follows between its waypoints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sketch: Option<Sketch>,
    #[serde(default)]
    pub lambda: Lambda,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(flatten)]
    pub overrides: ClassValues,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Metres>,
    /// Whether it uses other roads where it would run beside them.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub reuse: bool,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

fn yes() -> bool {
    true
}

impl Road {
    pub(super) fn new(id: RoadId, from: Waypoint, to: Waypoint) -> Self {
        Self {
            id,
            name: None,
            from,
            to,
            via: Vec::new(),
            sketch: None,
            lambda: Lambda::DEFAULT,
            class: None,
            overrides: ClassValues::default(),
            tolerance: None,
            reuse: true,
            unknown: Unknown::new(),
        }
    }

    pub fn class_name(&self) -> &str {
        self.class.as_deref().unwrap_or(GEODESIC)
    }

    /// The start, the via points and locked stretches, and the end.
    pub fn waypoints(&self) -> impl Iterator<Item = &Waypoint> {
        [&self.from].into_iter().chain(&self.via).chain([&self.to])
    }

    pub fn waypoints_mut(&mut self) -> impl Iterator<Item = &mut Waypoint> {
        [&mut self.from].into_iter().chain(&mut self.via).chain([&mut self.to])
    }

    /// Its own name, or else one made from its ends or its id.
    pub fn title(&self) -> String {
        match (&self.name, &self.from.anchor, &self.to.anchor) {
            (Some(name), ..) => name.clone(),
            (None, Anchor::Place(from), Anchor::Place(to)) => format!("{from} – {to}"),
            _ => format!("Road {}", self.id.0),
        }
    }
}
