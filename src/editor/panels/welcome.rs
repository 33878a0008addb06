//! What the window shows before a terrain is open.

use eframe::egui::{Button, RichText, ScrollArea, Ui, vec2};

use super::top_bar::recent_ui;
use crate::editor::commands::Command;
use crate::editor::files::Files;

pub fn welcome_ui(ui: &mut Ui, files: &Files, command: &mut Option<Command>) {
    ui.set_min_size(ui.available_size());
    ui.add_space(ui.available_height() * 0.14);
    ui.vertical_centered(|ui| {
        ui.label(RichText::new("Switchback").size(34.0).strong());
        if files.activity().is_some() {
            ui.label("Preparing the terrain…");
            return;
        }
        ui.weak("Roads on terrain, from heightmap to game engine");
        ui.add_space(18.0);
        for (choice, name) in [(Command::Open, "Open a heightmap or a project…"), (Command::OpenDemo, "Try the demo")]
        {
            let button = ui.add_sized(vec2(300.0, 40.0), Button::new(RichText::new(name).size(15.0)));
            if button.on_hover_text(choice.tooltip()).clicked() {
                *command = Some(choice);
            }
        }
        ui.weak("or drop a file on this window");
        if !files.recent.paths().is_empty() {
            ui.add_space(18.0);
            ui.strong("Continue");
            ScrollArea::vertical().show(ui, |ui| recent_ui(ui, &files.recent, command));
        }
    });
}
