//! The desktop editor. Nothing outside this module knows egui.

// Each group of modules uses only the groups above it.
mod background;
mod camera;
mod linked;
mod room;
mod selection;
mod session;
mod theme;
mod watcher;
mod widgets;

mod colouring;
mod gesture;
mod notices;
mod orbit;
mod paint;

mod scale;
mod settings;

mod commands;
mod scenery;

mod layers;

mod workspace;

mod files;
mod tools;

mod map;
mod scene;

mod panels;

mod app;

mod window;

#[cfg(feature = "unstable")]
pub mod rig;
#[cfg(test)]
mod tests;

pub use window::run;
