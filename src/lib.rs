//! Switchback lays roads on terrain and exports them as cubic Hermite splines.
//!
//! The library's stable API is [`curve`], with which a game follows an exported road at constant speed, and
//! [`traffic`], with which it drives trips across a network and forecasts them.
//! Turn off the default `editor` feature to use it without any GUI code.

// Editing, undo and previews have no caller without the editor.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

mod atomic_file;
mod cli;
pub mod curve;
#[cfg(feature = "editor")]
mod editor;
mod export;
#[cfg(feature = "unstable")]
mod fuzzing;
mod import;
mod json;
mod network;
mod numerals;
mod project;
mod road;
mod route;
mod small_file;
mod solve;
mod surface;
mod task;
mod terrain;
pub mod traffic;
mod units;

/// The binary's entry point, not part of the API.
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
}
