//! Heights in the map frame, and where they come from.

mod heightmap;

pub use heightmap::Heightmap;
