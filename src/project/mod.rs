//! The document: what the designer meant. Roads' shapes are derived from it.

mod change;
mod class_lookup;
mod classes;
mod clipping;
mod connect;
mod document;
mod edit;
mod field;
mod file;
mod history;
mod ids;
mod limits;
mod locking;
mod new_items;
mod normalise;
mod numbering;
mod place;
mod reframing;
mod review;
mod road;
mod road_id;
mod sketch;
mod source;
mod stretch_fields;
mod syntax;
mod targets;
#[cfg(test)]
mod tests;
mod unknown;
mod vehicle;
mod waypoint;
mod write_lock;
mod zone;

pub use change::change_in_words;
pub use classes::ClassDefinition;
pub use clipping::Clipping;
pub use connect::Connect;
pub use document::{Document, schema};
pub use edit::Edit;
#[cfg(any(test, feature = "unstable"))]
pub use file::from_json;
pub use file::{EXTENSION, Opened, demo, is_project, open, save};
pub use history::History;
pub use ids::IdLedger;
pub use place::{Place, PlaceId};
pub use road::Road;
pub use road_id::RoadId;
pub use sketch::Sketch;
pub use source::{HeightSource, LinkedFile, TerrainSource};
pub use targets::{Exports, Target, TerrainFormat, keyword};
use unknown::Unknown;
pub use vehicle::{Fleet, Side, Vehicle, VehicleId};
pub use waypoint::{Anchor, Fixed, LockedStretch, Waypoint};
pub use write_lock::WriteLock;
pub use zone::{DEFAULT_STRENGTH, Stroke, Zone, ZoneId, ZoneKind};
