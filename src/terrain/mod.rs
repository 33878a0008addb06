//! Heights in the map frame, and where they come from.

mod crossing;
mod ground;
mod heightmap;
mod roughness;

pub use ground::{CLEARANCE_CELLS, Obstacle, Terrain};
pub use heightmap::Heightmap;
