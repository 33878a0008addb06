//! The document: what the designer meant. Roads' shapes are derived from it.

mod document;
mod edit;
mod file;
mod history;
mod source;
#[cfg(test)]
mod tests;
mod waypoint;

pub use document::{ClassDefinition, Document, Place, PlaceId, Road, RoadId};
pub use edit::Edit;
pub use file::{EXTENSION, demo, is_project, open, save};
pub use history::History;
pub use source::{HeightSource, LinkedFile, Origin, TerrainSource};
pub use waypoint::{Anchor, Fixed, Waypoint};

/// Fields that this release doesn't know. They are written back as they came.
type Unknown = serde_json::Map<String, serde_json::Value>;
