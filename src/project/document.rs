//! The document's types, which are also the project file's.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Anchor, Metres, TerrainSource, Unknown, Waypoint};
use crate::route::Lambda;

/// The project format that this release writes.
pub(super) const VERSION: u64 = 1;

/// Ids are unique within their list, and so are the names of places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    version: u64,
    pub terrain: TerrainSource,
    #[serde(default)]
    pub places: Vec<Place>,
    #[serde(default)]
    pub roads: Vec<Road>,
    /// The highest id that a deleted road had. An engine may still know that road by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) last_deleted_road_id: Option<RoadId>,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

/// Counted from 1. While a file is being opened, 0 stands for a missing id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlaceId(pub(super) u32);

/// Counted from 1. While a file is being opened, 0 stands for a missing id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RoadId(pub(super) u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a place, with \"name\" and \"at\"")]
pub struct Place {
    #[serde(default)]
    pub id: PlaceId,
    pub name: String,
    pub at: DVec2,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    #[serde(default)]
    pub lambda: Lambda,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<Metres>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Metres>,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

impl Document {
    pub fn new(terrain: TerrainSource) -> Self {
        Self {
            version: VERSION,
            terrain,
            places: Vec::new(),
            roads: Vec::new(),
            last_deleted_road_id: None,
            unknown: Unknown::new(),
        }
    }

    pub fn road(&self, id: RoadId) -> Option<&Road> {
        self.roads.iter().find(|road| road.id == id)
    }

    pub fn place(&self, id: PlaceId) -> Option<&Place> {
        self.places.iter().find(|place| place.id == id)
    }

    pub fn place_named(&self, name: &str) -> Option<&Place> {
        self.places.iter().find(|place| place.name == name)
    }

    /// `None` if it names a place that doesn't exist.
    pub fn locate(&self, anchor: &Anchor) -> Option<DVec2> {
        match anchor {
            Anchor::Place(name) => self.place_named(name).map(|place| place.at),
            Anchor::Point(point) => Some(*point),
        }
    }

    /// A road with an unused id, ready to be added.
    pub fn new_road(&self, from: Waypoint, to: Waypoint) -> Road {
        Road {
            id: RoadId(unused_id(
                self.roads.iter().map(|road| road.id).chain(self.last_deleted_road_id).map(|id| id.0),
            )),
            name: None,
            from,
            to,
            via: Vec::new(),
            lambda: Lambda::DEFAULT,
            class: None,
            width: None,
            tolerance: None,
            unknown: Unknown::new(),
        }
    }

    /// A place with an unused id and name, ready to be added.
    pub fn new_place(&self, at: DVec2) -> Place {
        let id = unused_id(self.places.iter().map(|place| place.id.0));
        let mut names = (u64::from(id)..).map(|number| format!("Place {number}"));
        let name = names.find(|name| self.place_named(name).is_none()).unwrap_or_default();
        Place { id: PlaceId(id), name, at, unknown: Unknown::new() }
    }
}

/// One above the highest; or, should that overflow, the first gap.
pub(super) fn unused_id(ids: impl Iterator<Item = u32> + Clone) -> u32 {
    let next = ids.clone().max().unwrap_or(0).checked_add(1);
    next.or_else(|| (1..u32::MAX).find(|&id| !ids.clone().any(|used| used == id))).unwrap_or(0)
}

impl Road {
    /// The start, the via points and the end.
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
