//! The document's types, which are also the project file's.

use std::collections::BTreeMap;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Anchor, Exports, Fleet, LinkedFile, RoadId, Sketch, TerrainSource, Unknown, Waypoint, Zone, ZoneId, ZoneKind,
};
use crate::road::values::{Horizon, Metres, Share};
use crate::road::{BUILT_IN_CLASSES, Class, ClassValues, GEODESIC};
use crate::route::Lambda;

/// The project format that this release writes.
pub(super) const VERSION: u64 = 1;

/// A Switchback project. Ids are unique within their list, and so are the names of places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    /// Where a text editor finds the schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    #[schemars(extend("const" = VERSION))]
    version: u64,
    pub terrain: TerrainSource,
    /// New classes, and changes to the built-in ones.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub classes: BTreeMap<String, ClassDefinition>,
    #[serde(default)]
    pub places: Vec<Place>,
    #[serde(default)]
    pub roads: Vec<Road>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connect: Option<Connect>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<Zone>,
    #[serde(default, skip_serializing_if = "Fleet::is_empty")]
    pub vehicles: Fleet,
    /// When the forecast stops. By default, once every trip could have ended and every patrol gone round twice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub horizon: Option<Horizon>,
    /// A colour map or a drawing that the editor can lay over the map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<LinkedFile>,
    /// What the editor exports.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exports: Option<Exports>,
    /// The highest id that a deleted road had. An engine may still know that road by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) last_deleted_road_id: Option<RoadId>,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

/// Counted from 1. While a file is being opened, 0 stands for a missing id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct PlaceId(pub(super) u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a place, with \"name\" and \"at\"")]
pub struct Place {
    #[serde(default)]
    pub id: PlaceId,
    pub name: String,
    /// Metres east and north of the map's south-west corner.
    #[schemars(with = "[f64; 2]")]
    pub at: DVec2,
    /// The radius of the level ground around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pad: Option<Metres>,
    /// The class of road by which `connect` reaches it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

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

    pub fn allows(&self, places: [PlaceId; 2]) -> bool {
        !self.exclude.contains(&RoadId::of_link(places, |_| false))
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a class, with values such as \"max_grade\"")]
pub struct ClassDefinition {
    /// The class that gives the values not set here. By default it is the built-in one of the same name, or `mountain`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    #[serde(flatten)]
    pub values: ClassValues,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

impl From<PlaceId> for u32 {
    fn from(id: PlaceId) -> Self {
        id.0
    }
}

impl ClassDefinition {
    pub fn based_on(base: &str) -> Self {
        Self { base: Some(base.into()), ..Self::default() }
    }
}

impl Document {
    pub const MOST_PLACES: usize = 10_000;

    /// The built-in classes, then the project's own.
    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        let own = self.classes.keys().map(String::as_str).filter(|name| !BUILT_IN_CLASSES.contains(name));
        BUILT_IN_CLASSES.into_iter().chain(own)
    }

    /// `None` if there is no such class, or its bases are missing or go round in a circle.
    pub fn class(&self, name: &str) -> Option<Class> {
        let base = self.base_of_class(name)?;
        Some(self.classes.get(name).map_or(base, |definition| base.with(&definition.values)))
    }

    /// The class as it would be without its own values.
    pub fn base_of_class(&self, name: &str) -> Option<Class> {
        let mut chain = vec![name];
        let root = loop {
            let last = chain[chain.len() - 1];
            match self.classes.get(last).map(|definition| definition.base.as_deref().filter(|&base| base != last)) {
                Some(Some(base)) if chain.contains(&base) => return None,
                Some(Some(base)) => chain.push(base),
                Some(None) => break Class::built_in(last).or(Class::built_in("mountain"))?,
                None => break Class::built_in(last)?,
            }
        };
        Some(
            chain[1..]
                .iter()
                .rev()
                .filter_map(|&name| self.classes.get(name))
                .fold(root, |class, base| class.with(&base.values)),
        )
    }

    pub fn new(terrain: TerrainSource) -> Self {
        Self {
            schema: None,
            version: VERSION,
            terrain,
            classes: BTreeMap::new(),
            places: Vec::new(),
            roads: Vec::new(),
            connect: None,
            zones: Vec::new(),
            vehicles: Fleet::default(),
            horizon: None,
            picture: None,
            exports: None,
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

    pub fn zone(&self, id: ZoneId) -> Option<&Zone> {
        self.zones.iter().find(|zone| zone.id == id)
    }

    pub fn place_named(&self, name: &str) -> Option<&Place> {
        self.places.iter().find(|place| place.name == name)
    }

    /// `None` if it names a place that doesn't exist.
    pub fn locate(&self, anchor: &Anchor) -> Option<DVec2> {
        match anchor {
            Anchor::Place(name) => self.place_named(name).map(|place| place.at),
            Anchor::Point(point) | Anchor::OnRoad { at: point, .. } => Some(*point),
            Anchor::Locked(stretch) => Some(stretch.knots.point_at(0.0).truncate()),
        }
    }

    /// A road with an unused id, ready to be added.
    pub fn new_road(&self, from: Waypoint, to: Waypoint) -> Road {
        let ids = self.roads.iter().map(|road| road.id).filter(|id| !id.is_derived()).chain(self.last_deleted_road_id);
        let id = RoadId(unused_id(ids.map(|id| id.0)));
        Road::new((id.0..).map(RoadId).find(|&id| self.road(id).is_none()).unwrap_or(id), from, to)
    }

    /// An empty zone with an unused id, ready to be added.
    pub fn new_zone(&self, kind: ZoneKind) -> Zone {
        let id = ZoneId(unused_id(self.zones.iter().map(|zone| zone.id.0)));
        Zone {
            id,
            name: None,
            kind,
            classes: Vec::new(),
            strength: None,
            mask: None,
            strokes: Vec::new(),
            unknown: Unknown::new(),
        }
    }

    /// The files that its roads depend on.
    pub fn inputs(&self) -> impl Iterator<Item = &std::path::Path> {
        let masks = self.terrain.water_mask.iter().chain(self.zones.iter().filter_map(|zone| zone.mask.as_ref()));
        self.terrain.heightmap.path().into_iter().chain(masks.map(|file| &*file.path))
    }

    pub(super) fn files_mut(&mut self) -> impl Iterator<Item = &mut LinkedFile> {
        self.terrain
            .files_mut()
            .chain(self.zones.iter_mut().filter_map(|zone| zone.mask.as_mut()))
            .chain(&mut self.picture)
            .chain(self.exports.iter_mut().filter_map(|exports| exports.folder.as_mut()))
    }

    /// For a file that has moved.
    pub fn relink(&mut self, old: &std::path::Path, new: &std::path::Path) {
        self.files_mut().filter(|file| file.path == old).for_each(|file| file.path = new.into());
    }

    /// A place with an unused id and name, ready to be added.
    pub fn new_place(&self, at: DVec2) -> Place {
        let id = unused_id(self.places.iter().map(|place| place.id.0));
        let mut names = (u64::from(id)..).map(|number| format!("Place {number}"));
        let name = names.find(|name| self.place_named(name).is_none()).unwrap_or_default();
        Place { id: PlaceId(id), name, at, pad: None, class: None, unknown: Unknown::new() }
    }
}

/// One above the highest; or, should that overflow, the first gap.
fn unused_id(ids: impl Iterator<Item = u32> + Clone) -> u32 {
    let next = ids.clone().max().unwrap_or(0).checked_add(1);
    next.or_else(|| (1..u32::MAX).find(|&id| !ids.clone().any(|used| used == id))).unwrap_or(0)
}

impl Road {
    fn new(id: RoadId, from: Waypoint, to: Waypoint) -> Self {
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
