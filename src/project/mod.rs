//! The document: what the designer meant. Roads' shapes are derived from it.

mod document;
mod edit;
mod file;
mod history;
mod source;
#[cfg(test)]
mod tests;
mod values;
mod waypoint;

pub use document::{Document, Place, PlaceId, Road, RoadId};
pub use edit::Edit;
pub use file::{EXTENSION, demo, is_project, open, save};
pub use history::History;
pub use source::{HeightSource, Origin, TerrainSource};
pub use values::Metres;
pub use waypoint::{Anchor, Waypoint};

/// Fields that this release doesn't know. They are written back as they came.
type Unknown = serde_json::Map<String, serde_json::Value>;
