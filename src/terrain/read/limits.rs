//! The bounds on a heightmap and on what can be said about it.

pub const MAX_SIDE: usize = 32_769;
pub const MIN_CELL_M: f64 = 0.001;
pub const MAX_CELL_M: f64 = 100_000.0;
pub const MAX_FILLED_SAMPLES: u32 = 100_000;
pub const MAX_HEIGHT_M: f64 = 1_000_000.0;
/// Above Everest, values are shades or marks rather than heights.
pub(super) const MAX_LAND_M: f64 = 9000.0;
