//! Switchback lays roads on terrain and exports them as cubic Hermite splines.
//!
//! The library's stable API is [`curve`], with which a game follows an exported road at constant speed, and
//! [`traffic`], with which it drives trips across a network and forecasts them.
//! Turn off the default features to use it without the editor, the command line and their file formats.

#![cfg_attr(not(feature = "unstable"), warn(missing_docs))]
// Much of the inside has no caller without the editor.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod atomic_file;
#[cfg(feature = "cli")]
mod cli;
pub mod curve;
#[cfg(feature = "editor")]
mod editor;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "unstable")]
mod fuzzing;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "cli")]
mod json;
mod network;
mod numerals;
mod plan;
#[cfg(feature = "cli")]
mod project;
mod road;
mod roads_version;
mod route;
#[cfg(feature = "cli")]
mod small_file;
#[cfg(feature = "cli")]
mod solve;
#[cfg(feature = "cli")]
mod surface;
mod task;
mod terrain;
pub mod traffic;
mod units;

/// The binary's entry point, not part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;

/// Internals for this crate's own tests and benchmarks. Any release may change them.
#[cfg(feature = "unstable")]
#[doc(hidden)]
pub mod unstable {
    pub use crate::curve::hermite::Cubic;
    pub use crate::curve::polyline::Polyline;
    #[cfg(feature = "editor")]
    pub use crate::editor::rig;
    pub mod fuzzing {
        pub use crate::fuzzing::{heightmap, import, project};
    }
    pub use crate::project::{Document, from_json};
    pub use crate::road::*;
    pub use crate::route::*;
    pub use crate::solve::{Land, LoadedTerrain, Memory, Solution, Works, solve};
    pub use crate::task::*;
    pub use crate::terrain::*;
    pub use crate::traffic::forecast::forecast_by_all_pairs;
}
