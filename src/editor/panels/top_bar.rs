//! The menus, and the λ slider, which is always in view.

use eframe::egui::{Label, MenuBar, RichText, Slider, SliderClamping, Ui};

use super::classes::class_choice_ui;
use super::fields::{field_row, number_ui, table_ui};
use crate::editor::commands::Command;
use crate::editor::files::Linked;
use crate::editor::map::Colouring;
use crate::editor::workspace::{Selection, Settings, Workspace};
use crate::export::Format;
use crate::route::Lambda;

const SLIDER_MAX: f64 = 10_000.0;
const LAMBDA_TOOLTIP: &str = "λ, the penalty on climbing. At 0 a road takes the shortest way over the ground. \
    The higher it is, the further the road goes round to stay level.";

pub fn top_bar_ui(ui: &mut Ui, workspace: Option<&mut Workspace>, command: &mut Option<Command>) {
    ui.add_space(3.0);
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            Command::Open.item_ui(ui, true, command);
            Command::OpenDemo.item_ui(ui, true, command);
            ui.separator();
            Command::Save.item_ui(ui, workspace.is_some(), command);
            Command::SaveAs.item_ui(ui, workspace.is_some(), command);
            ui.separator();
            for choice in [Command::Import, Command::Reload, Command::Choose(Linked::Heightmap)] {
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
            Command::ToggleLock.item_ui(ui, workspace.selection.road_id().is_some(), command);
            Command::Delete.item_ui(ui, workspace.selection != Selection::Nothing, command);
            Command::Cancel.item_ui(ui, workspace.selection != Selection::Nothing, command);
        });
        ui.menu_button("View", |ui| {
            Command::FitMap.item_ui(ui, true, command);
            Command::ToggleMarker.item_ui(ui, true, command);
            ui.separator();
            let settings = &mut workspace.settings;
            ui.checkbox(&mut settings.shows_contours, "Contours").on_hover_text("Lines of equal height");
            ui.checkbox(&mut settings.shows_ellipses, "Ellipses")
                .on_hover_text("The bounds on how far a road can stray");
            ui.separator();
            ui.weak("Colour roads by");
            for colouring in Colouring::ALL {
                ui.radio_value(&mut settings.colouring, colouring, colouring.label())
                    .on_hover_text("Shown against each road's own limit");
            }
        });
        ui.menu_button("Export", |ui| {
            Command::ExportTargets.item_ui(ui, true, command);
            Command::ExportAgain.item_ui(ui, workspace.session.document().exports.is_some(), command);
            ui.separator();
            for format in [Format::Json, Format::KnotsCsv, Format::SamplesCsv] {
                Command::Export(format).item_ui(ui, !workspace.session.solution.roads.is_empty(), command);
            }
        });
        ui.add_space(24.0);
        let label = ui.label(RichText::new("Class").strong());
        if let Some(name) = class_choice_ui(ui, label.id, workspace.session.document(), &workspace.class_name()) {
            workspace.set_class(name);
        }
        ui.add_space(16.0);
        lambda_ui(ui, workspace);
    });
    ui.add_space(1.0);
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
    let lambdas: Vec<Lambda> = workspace
        .tuned_roads()
        .iter()
        .map(|road| road.lambda)
        .chain(workspace.tuned_connect().map(|connect| connect.lambda))
        .collect();
    let mut value = lambdas.first().unwrap_or(&workspace.settings.lambda).get();
    let scope = match workspace.selected_road() {
        Some(road) => format!("for {}", road.title()),
        None if lambdas.is_empty() => "for new roads".into(),
        None if lambdas.iter().all(|lambda| lambda.get() == value) => "for all roads".into(),
        None => "for all roads, which differ now".into(),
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
