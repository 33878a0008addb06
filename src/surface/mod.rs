//! The roads as things that stand on the ground: their meshes, and the ground carved to meet them.

mod build;
mod carve;
mod chunk;
mod corridor;
mod input;
mod junction;
mod mesh;
mod pad;
mod structures;
#[cfg(test)]
mod tests;

pub use build::Surface;
pub use carve::{CarvedTile, Carver, PaintLayer};
pub use chunk::Chunk;
pub use corridor::Corridor;
pub use input::SurfaceInput;
pub use mesh::{Material, Mesh};
