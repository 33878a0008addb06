//! The menus, and beside them the selected roads' class and λ, which are always in view.

use eframe::egui::{MenuBar, ThemePreference, Ui};

use super::lambda::tuning_ui;
use crate::editor::commands::Command;
use crate::editor::design::Design;
use crate::editor::linked::Linked;
use crate::editor::selection::Selection;
use crate::editor::selection_menu::selection_menu_ui;
use crate::editor::settings::{RecentFiles, Views};
use crate::export::Format;
use crate::import::Wanted;

pub fn top_bar_ui(ui: &mut Ui, design: Option<&mut Design>, recent: &RecentFiles, command: &mut Option<Command>) {
    ui.add_space(3.0);
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            Command::Open.item_ui(ui, true, command);
            ui.add_enabled_ui(!recent.paths().is_empty(), |ui| {
                ui.menu_button("Open recent", |ui| recent_ui(ui, recent, command))
            });
            Command::OpenDemo.item_ui(ui, true, command);
            ui.separator();
            Command::Save.item_ui(ui, design.is_some(), command);
            Command::SaveAs.item_ui(ui, design.is_some(), command);
            ui.separator();
            for choice in [
                Command::Import(Wanted::Places),
                Command::Import(Wanted::Roads),
                Command::Reload,
                Command::Choose(Linked::Heightmap),
            ] {
                choice.item_ui(ui, design.is_some(), command);
            }
            ui.separator();
            Command::Quit.item_ui(ui, true, command);
        });
        let Some(design) = design else { return help_ui(ui, command) };
        ui.menu_button("Edit", |ui| {
            Command::Undo.item_ui(ui, design.session.can_undo(), command);
            Command::Redo.item_ui(ui, design.session.history.can_redo(), command);
            ui.separator();
            selection_menu_ui(ui, &design.selection, command);
            Command::Cancel.item_ui(ui, design.selection != Selection::Nothing, command);
        });
        ui.menu_button("View", |ui| {
            [Views::Map, Views::Both, Views::Scene]
                .into_iter()
                .for_each(|views| Command::Show(views).item_ui(ui, true, command));
            ui.separator();
            for choice in [Command::FitMap, Command::FitSelection, Command::Explore, Command::Play] {
                choice.item_ui(ui, true, command);
            }
            ui.separator();
            ui.menu_button("Theme", theme_ui);
            ui.menu_button("Interface size", eframe::egui::gui_zoom::zoom_menu_buttons);
        });
        ui.menu_button("Export", |ui| {
            Command::ExportTargets.item_ui(ui, true, command);
            Command::ExportAgain.item_ui(ui, design.session.document().exports.is_some(), command);
            ui.separator();
            for format in [Format::Json, Format::KnotsCsv, Format::SamplesCsv] {
                Command::Export(format).item_ui(ui, !design.session.solution.roads.is_empty(), command);
            }
            Command::ExportForecast.item_ui(ui, !design.session.document().vehicles.is_empty(), command);
        });
        help_ui(ui, command);
        ui.add_space(12.0);
        tuning_ui(ui, design);
    });
    ui.add_space(1.0);
}

fn help_ui(ui: &mut Ui, command: &mut Option<Command>) {
    ui.menu_button("Help", |ui| {
        Command::OpenManual.item_ui(ui, true, command);
        Command::ListShortcuts.item_ui(ui, true, command);
        ui.separator();
        ui.weak(concat!("Switchback ", env!("CARGO_PKG_VERSION")));
    });
}

pub fn recent_ui(ui: &mut Ui, recent: &RecentFiles, command: &mut Option<Command>) {
    for (index, path) in recent.paths().iter().enumerate() {
        if ui
            .button(path.file_name().unwrap_or_default().to_string_lossy())
            .on_hover_text(path.display().to_string())
            .clicked()
        {
            *command = Some(Command::OpenRecent(index));
        }
    }
}

fn theme_ui(ui: &mut Ui) {
    let mut preference = ui.ctx().options(|options| options.theme_preference);
    for (choice, name) in
        [(ThemePreference::System, "As the system"), (ThemePreference::Light, "Light"), (ThemePreference::Dark, "Dark")]
    {
        if ui.radio_value(&mut preference, choice, name).changed() {
            ui.ctx().set_theme(preference);
        }
    }
}
