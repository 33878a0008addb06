//! Heights in the map frame, and where they come from.

mod cost_map;
mod crossing;
#[cfg(feature = "cli")]
mod crs;
#[cfg(feature = "cli")]
mod demo;
mod flag_pyramid;
mod forbidden;
#[cfg(feature = "cli")]
mod georeference;
mod ground;
mod heightmap;
mod mask;
mod pages;
mod patches;
#[cfg(feature = "cli")]
mod picture;
mod preferred;
mod pyramid;
#[cfg(feature = "cli")]
mod read;
#[cfg(feature = "cli")]
mod reframe;
mod region;
mod roughness;
#[cfg(feature = "cli")]
mod shading;
mod sketch_band;
mod specks;
mod terraces;
mod void_filling;
#[cfg(feature = "cli")]
mod write;

pub use cost_map::CostMap;
#[cfg(feature = "cli")]
pub use crs::{Crs, CrsError};
#[cfg(feature = "cli")]
pub use demo::{DEMO_WATER_LEVEL_M, demo_heightmap};
pub use forbidden::Exclusion;
#[cfg(feature = "cli")]
pub use georeference::Georeference;
pub use ground::{CLEARANCE_CELLS, Obstacle, Terrain, Water};
pub use heightmap::Heightmap;
pub use mask::Mask;
pub use patches::Patches;
#[cfg(feature = "cli")]
pub use picture::Picture;
pub use pyramid::Pyramid;
#[cfg(feature = "cli")]
pub use read::{
    CellSize, Channel, Encoding, FILL_VALUES, HeightRange, RawFormat, RawSize, ReadError, ReadOptions, Reading,
    Scaling, Stamp, read_heightmap, read_when_whole,
};
#[cfg(feature = "editor")]
pub use read::{HEIGHTMAP_EXTENSIONS, limits};
#[cfg(feature = "cli")]
pub use reframe::Reframe;
pub use region::{Region, Run, capsule_in_band};
#[cfg(feature = "cli")]
pub use shading::{HEIGHT_TINTS, SLOPE_BANDS, SUN, Shader, Shot, Tint};
pub use sketch_band::{STRAYING_COST_FACTOR, SketchBand};
pub use terraces::Terraces;
#[cfg(feature = "cli")]
pub use write::{
    Levels, RowOrder, write_exr, write_geotiff, write_grey_png, write_png16, write_png16_as_red_and_green, write_r16,
    write_r32,
};
