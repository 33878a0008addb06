//! Junctions: each road's ribbon is cut back, and one patch with rounded corners fills the space between the cuts.

mod cutting;
mod heights;
mod outline;
mod patch;
mod triangles;

pub use cutting::{cut_back, twist_into_plane};
pub use patch::{Patch, fill_patch};
