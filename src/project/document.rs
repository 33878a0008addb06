//! The document, whose fields are also the project file's.

use std::collections::BTreeMap;
use std::path::Path;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Anchor, Ban, ClassDefinition, Connect, Exports, Fleet, LinkedFile, OwnTextures, Place, PlaceId, Road, RoadId,
    TerrainSource, Unknown, Zone, ZoneId,
};
use crate::road::Hand;
use crate::road::values::Horizon;

/// The project format that this release writes.
pub(super) const VERSION: u64 = 2;

/// A Switchback project. Ids are unique within their list, and so are the names of places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    /// Where a text editor finds the schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    #[schemars(range(min = 1, max = VERSION))]
    pub(super) version: u64,
    pub terrain: TerrainSource,
    /// New classes, and changes to the built-in ones.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub classes: BTreeMap<String, ClassDefinition>,
    /// The side that traffic keeps to.
    #[serde(default, skip_serializing_if = "is_right")]
    pub drive_on: Hand,
    #[serde(default)]
    pub places: Vec<Place>,
    #[serde(default)]
    pub roads: Vec<Road>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connect: Option<Connect>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<Zone>,
    /// Turns that traffic may not make.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bans: Vec<Ban>,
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
    /// The highest id that a deleted place had. The ids of links may still speak of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) last_deleted_place_id: Option<PlaceId>,
    /// The highest id that a deleted road had. An engine may still know that road by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) last_deleted_road_id: Option<RoadId>,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
    /// A field of its file seems mistyped, so its roads may not be the ones that are meant, and must not be stored.
    #[serde(skip)]
    pub has_typos: bool,
}

fn is_right(hand: &Hand) -> bool {
    *hand == Hand::Right
}

impl Document {
    pub const MAX_PLACES: usize = 10_000;

    pub fn new(terrain: TerrainSource) -> Self {
        Self {
            schema: None,
            has_typos: false,
            version: VERSION,
            terrain,
            classes: BTreeMap::new(),
            drive_on: Hand::Right,
            places: Vec::new(),
            roads: Vec::new(),
            connect: None,
            zones: Vec::new(),
            bans: Vec::new(),
            vehicles: Fleet::default(),
            horizon: None,
            picture: None,
            exports: None,
            last_deleted_place_id: None,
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

    /// The files that its roads depend on.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.terrain.inputs_with(self.zones.iter().flat_map(|zone| &zone.mask))
    }

    /// Its inputs, and the pictures that change only how things look.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        let of_roads = self.roads.iter().map(|road| &road.finish);
        let finishes = self.classes.values().map(|class| &class.finish).chain(of_roads);
        let textures = finishes.flat_map(|finish| &finish.textures).flat_map(OwnTextures::files);
        self.inputs().chain(textures.chain(&self.picture).map(|file| file.path.as_path()))
    }

    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut LinkedFile> {
        let of_roads = self.roads.iter_mut().map(|road| &mut road.finish);
        let finishes = self.classes.values_mut().map(|class| &mut class.finish).chain(of_roads);
        self.terrain
            .files_mut()
            .chain(finishes.flat_map(|finish| &mut finish.textures).flat_map(OwnTextures::files_mut))
            .chain(self.zones.iter_mut().filter_map(|zone| zone.mask.as_mut()))
            .chain(&mut self.picture)
            .chain(self.exports.iter_mut().filter_map(|exports| exports.folder.as_mut()))
    }

    /// For a file that has moved.
    pub fn relink(&mut self, old: &Path, new: &Path) {
        self.files_mut().filter(|file| file.path == old).for_each(|file| file.path = new.into());
    }
}

/// The JSON Schema of a project file.
pub fn schema() -> schemars::Schema {
    schemars::schema_for!(Document)
}
