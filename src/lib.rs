//! Switchback lays roads on terrain and exports them as cubic Hermite splines.
//!
//! The library's stable API is [`curve`], with which a game follows an exported road at constant speed, and
//! [`traffic`], with which it drives trips across a network and forecasts them.
//! Turn off the default features to use it without the editor, the command line and their file formats.

#![cfg_attr(not(feature = "unstable"), warn(missing_docs))]
// Much of the inside has no caller without the editor.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod advice;
mod align;
#[cfg(feature = "cli")]
mod cli;
pub mod curve;
#[cfg(feature = "editor")]
mod editor;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod import;
mod network;
#[cfg(feature = "cli")]
mod project;
mod quantity;
mod real;
mod road;
mod route;
#[cfg(feature = "cli")]
mod simulation;
#[cfg(feature = "cli")]
mod solve;
#[cfg(feature = "cli")]
mod storage;
#[cfg(feature = "cli")]
mod surface;
mod task;
mod terrain;
pub mod traffic;
#[cfg(feature = "unstable")]
#[doc(hidden)]
pub mod unstable;

/// The binary's entry point, not part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;
