//! Heights in the map frame, and where they come from.

mod crossing;
mod demo;
mod flag_pyramid;
mod ground;
mod heightmap;
mod pyramid;
mod read;
mod roughness;
mod water;
mod write;

pub use demo::{DEMO_WATER_LEVEL_M, demo_heightmap};
pub use ground::{CLEARANCE_CELLS, Obstacle, Terrain};
pub use heightmap::Heightmap;
pub use pyramid::Pyramid;
pub use read::{CellSize, Channel, Encoding, HeightRange, RawFormat, RawSize, ReadError, ReadOptions, read_heightmap};
pub use water::{Water, WaterMask};
pub use write::write_r32;
