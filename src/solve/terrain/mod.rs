//! A document's terrain in memory, with its zones.

mod loaded;
mod painted_zone;
mod zoned;

pub use loaded::{LoadedTerrain, Serial};
pub use zoned::{ClassTerrain, ZonedTerrain};
