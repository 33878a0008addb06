//! The menus, and the λ slider, which is always in view.

use eframe::egui::{Label, MenuBar, RichText, Slider, SliderClamping, ThemePreference, Ui};

use super::classes::class_choice_ui;
use super::fields::{field_row, number_ui, table_ui};
use crate::editor::commands::Command;
use crate::editor::files::Linked;
use crate::editor::selection::Selection;
use crate::editor::settings::{RecentFiles, Settings, Views};
use crate::editor::workspace::Workspace;
use crate::export::Format;
use crate::import::Wanted;
use crate::route::Lambda;

const SLIDER_MAX: f64 = 10_000.0;
const LAMBDA_TOOLTIP: &str = "λ, the penalty on climbing. At 0 a road takes the shortest way over the ground. \
    The higher it is, the further the road goes round to stay level.";

pub fn top_bar_ui(ui: &mut Ui, workspace: Option<&mut Workspace>, recent: &RecentFiles, command: &mut Option<Command>) {
    ui.add_space(3.0);
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            Command::Open.item_ui(ui, true, command);
            ui.add_enabled_ui(!recent.paths().is_empty(), |ui| {
                ui.menu_button("Open recent", |ui| recent_ui(ui, recent, command))
            });
            Command::OpenDemo.item_ui(ui, true, command);
            ui.separator();
            Command::Save.item_ui(ui, workspace.is_some(), command);
            Command::SaveAs.item_ui(ui, workspace.is_some(), command);
            ui.separator();
            for choice in [
                Command::Import(Wanted::Places),
                Command::Import(Wanted::Roads),
                Command::Reload,
                Command::Choose(Linked::Heightmap),
            ] {
                choice.item_ui(ui, workspace.is_some(), command);
            }
            ui.separator();
            Command::Quit.item_ui(ui, true, command);
        });
        let Some(workspace) = workspace else { return };
        ui.menu_button("Edit", |ui| {
            Command::Undo.item_ui(ui, workspace.session.history.can_undo(), command);
            Command::Redo.item_ui(ui, workspace.session.history.can_redo(), command);
            ui.separator();
            Command::SelectAll.item_ui(ui, true, command);
            Command::ToggleLock.item_ui(ui, !workspace.selection.group().roads.is_empty(), command);
            Command::Delete.item_ui(ui, workspace.selection != Selection::Nothing, command);
            Command::Cancel.item_ui(ui, workspace.selection != Selection::Nothing, command);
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
            Command::ExportAgain.item_ui(ui, workspace.session.document().exports.is_some(), command);
            ui.separator();
            for format in [Format::Json, Format::KnotsCsv, Format::SamplesCsv] {
                Command::Export(format).item_ui(ui, !workspace.session.solution.roads.is_empty(), command);
            }
            Command::ExportForecast.item_ui(ui, !workspace.session.document().vehicles.is_empty(), command);
        });
        ui.menu_button("Help", |ui| Command::ListShortcuts.item_ui(ui, true, command));
        ui.add_space(20.0);
        let label = ui.label(RichText::new("Class").strong());
        if let Some(name) = class_choice_ui(ui, label.id, workspace.session.document(), &workspace.class_name()) {
            workspace.set_class(name);
        }
        ui.add_space(16.0);
        lambda_ui(ui, workspace);
    });
    ui.add_space(1.0);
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

pub fn export_settings_ui(ui: &mut Ui, settings: &mut Settings) {
    table_ui(ui, "export", |ui| {
        field_row(
            ui,
            "Sample spacing",
            "The longest step between the evenly spaced points of an export",
            |ui, label| {
                number_ui(ui, label, &mut settings.export_spacing_m, 0.01..=1000.0, " m");
            },
        );
    });
    ui.checkbox(&mut settings.exports_details, "Include paths and ellipses")
        .on_hover_text("Add each leg's searched path, cost and ellipses to the JSON");
}

fn lambda_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let lambdas = workspace.tuned_lambdas();
    let mut value = lambdas.first().unwrap_or(&workspace.settings.lambda).get();
    let scope = match workspace.selected_road() {
        Some(road) => format!("for {}", road.title()),
        None if lambdas.is_empty() => "for new roads".into(),
        None => {
            let which = if workspace.selection == Selection::Nothing { "all roads" } else { "the selected roads" };
            let differ = lambdas.iter().any(|lambda| lambda.get() != value);
            format!("for {which}{}", if differ { ", which differ now" } else { "" })
        }
    };
    let label = ui.label(RichText::new("Climb penalty λ").strong()).on_hover_text(LAMBDA_TOOLTIP);
    ui.label(RichText::new("direct").small().weak());
    ui.spacing_mut().slider_width = (ui.available_width() - 330.0).clamp(120.0, 380.0);
    let slider = Slider::new(&mut value, 0.0..=SLIDER_MAX).logarithmic(true).smallest_positive(0.1).show_value(false);
    let mut response =
        ui.add(slider.clamping(SliderClamping::Edits)).labelled_by(label.id).on_hover_text(LAMBDA_TOOLTIP);
    ui.label(RichText::new("level").small().weak());
    response |= number_ui(ui, label.id, &mut value, f64::MIN..=f64::MAX, "").on_hover_text("Click to type a value");
    // Dragging the number just stops at the ends, but a typed one that is refused deserves a reason.
    let refusal_id = label.id.with("refusal");
    if response.changed() {
        match Lambda::new(if response.dragged() { value.clamp(0.0, Lambda::MAX) } else { value }) {
            Ok(lambda) => workspace.set_lambda(lambda),
            Err(error) => drop(ui.data_mut(|data| data.insert_temp(refusal_id, error.to_string()))),
        }
    } else if ui.input(|input| input.pointer.any_pressed()) {
        ui.data_mut(|data| data.remove::<String>(refusal_id));
    }
    let remark = ui.data(|data| data.get_temp::<String>(refusal_id));
    let remark =
        remark.map_or(RichText::new(scope).weak(), |refusal| RichText::new(refusal).color(ui.visuals().error_fg_color));
    ui.add(Label::new(remark).truncate()).on_hover_text("With nothing selected (Esc), λ is set on every road");
}
