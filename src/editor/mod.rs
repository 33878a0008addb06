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

#[cfg(feature = "unstable")]
pub mod rig;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use eframe::egui::{IconData, ViewportBuilder};

use crate::terrain::ReadOptions;
use app::Editor;
use files::{Dialogs, OpenRequest};

#[derive(Debug, thiserror::Error)]
#[error(
    "cannot open a window: {0}; check the display and graphics driver, or use `switchback route`, which needs neither"
)]
pub struct WindowError(String);

/// Opens a project, a heightmap or, with no file, the demo, and returns when the window closes.
pub fn run(file: Option<PathBuf>, read: ReadOptions) -> Result<(), WindowError> {
    let viewport = ViewportBuilder::default()
        .with_title("Switchback")
        .with_app_id("switchback")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([960.0, 600.0])
        .with_drag_and_drop(true)
        .with_icon(icon());
    let request = file.map_or(OpenRequest::Demo, |path| OpenRequest::File { path, read });
    let autosaves = eframe::storage_dir("switchback").map(|folder| folder.join("autosaves"));
    eframe::run_native(
        "Switchback",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(|creation| Ok(Box::new(Editor::new(creation, request, Dialogs::Native, autosaves)))),
    )
    // winit starts its message with a path in its own source.
    .map_err(|error| {
        WindowError(error.to_string().rsplit(": ").next().unwrap_or_default().trim_end_matches('.').into())
    })
}

fn icon() -> IconData {
    image::load_from_memory(include_bytes!("../../assets/icon.png")).map_or_else(
        |_| IconData::default(),
        |icon| IconData { width: icon.width(), height: icon.height(), rgba: icon.into_rgba8().into_raw() },
    )
}
