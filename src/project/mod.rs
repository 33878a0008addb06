//! The document: what the designer meant. Roads' shapes are derived from it.

mod classes;
mod connect;
mod document;
mod edit;
mod file;
mod history;
mod ids;
mod leniency;
mod locking;
mod place;
mod rescale;
mod review;
mod road;
mod road_id;
mod sketch;
mod source;
mod targets;
#[cfg(test)]
mod tests;
mod vehicle;
mod waypoint;
mod zone;

pub use classes::ClassDefinition;
pub use connect::Connect;
pub use document::Document;
pub use edit::Edit;
#[cfg(any(test, feature = "unstable"))]
pub use file::from_json;
pub use file::{EXTENSION, Opened, demo, is_project, open, save, schema};
pub use history::History;
pub use ids::IdLedger;
pub use place::{Place, PlaceId};
pub use rescale::Rescale;
pub use road::Road;
pub use road_id::RoadId;
pub use sketch::Sketch;
pub use source::{HeightSource, LinkedFile, TerrainSource};
pub use targets::{Exports, Target, TerrainFormat, keyword};
pub use vehicle::{Fleet, Side, Vehicle, VehicleId};
pub use waypoint::{Anchor, Fixed, LockedStretch, Waypoint};
pub use zone::{DEFAULT_STRENGTH, Stroke, Zone, ZoneId, ZoneKind};

/// Fields that this release doesn't know. They are written back as they came.
type Unknown = serde_json::Map<String, serde_json::Value>;
