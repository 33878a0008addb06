//! Internals for this crate's own tests and benchmarks. Any release may change them.

pub mod fuzzing;

pub use crate::curve::hermite::Cubic;
pub use crate::curve::polyline::Polyline;
#[cfg(feature = "editor")]
pub use crate::editor::rig;
pub use crate::project::{Document, from_json};
pub use crate::road::*;
pub use crate::route::*;
pub use crate::solve::{Land, LoadedTerrain, Memory, Solution, Works, solve};
pub use crate::task::*;
pub use crate::terrain::*;
pub use crate::traffic::forecast::forecast_by_all_pairs;
