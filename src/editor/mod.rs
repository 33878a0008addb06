//! The desktop editor. Nothing outside this module knows egui.

// Each group of modules uses only the groups above it.
mod background;
mod camera;
mod finder;
mod label_placer;
mod linked;
mod manual;
mod selection;
mod session;
mod theme;
mod watcher;
mod widgets;

mod colouring;
mod gesture;
mod hover;
mod notices;
mod orbit;
mod paint;
mod road_style;

mod design;
mod scale;
mod settings;

mod commands;
mod scenery;

mod explorer;
mod lane_map;
mod layers;
mod offers;
mod selection_menu;
mod test_drive;

mod traffic;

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
