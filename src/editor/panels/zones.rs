//! The brush's settings, the list of zones, and the selected zone.

use eframe::egui::{Label, RichText, Slider, TextEdit, Ui};

use super::fields::{choice_ui, field_row, quantity_row, table_ui};
use super::outline::{list_ui, row_ui};
use crate::editor::commands::Command;
use crate::editor::files::Linked;
use crate::editor::map::{Brush, Tool};
use crate::editor::theme;
use crate::editor::workspace::{Selection, Workspace};
use crate::project::{DEFAULT_STRENGTH, Edit, ZoneId, ZoneKind};
use crate::units;

pub fn brush_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let radius = units::metres(workspace.brush_radius_m());
    let brush = &mut workspace.settings.brush;
    ui.horizontal(|ui| {
        for (kind, name, tooltip) in [
            (ZoneKind::Forbid, "Forbid", "No part of a road may be here, even on a bridge or in a tunnel"),
            (ZoneKind::Avoid, "Avoid", "A road costs more here"),
            (ZoneKind::Prefer, "Prefer", "A road costs less here"),
        ] {
            if ui.selectable_label(!brush.erases && brush.kind == kind, name).on_hover_text(tooltip).clicked() {
                (brush.kind, brush.erases) = (kind, false);
            }
        }
        brush.erases |=
            ui.selectable_label(brush.erases, "Erase").on_hover_text("Rub out every zone under the brush").clicked();
    });
    table_ui(ui, "brush", |ui| {
        field_row(ui, "Brush radius", "It keeps its size on screen, so zoom in for fine work", |ui, label| {
            ui.add(Slider::new(&mut brush.radius_points, Brush::RADII_POINTS).logarithmic(true).show_value(false))
                .labelled_by(label);
            ui.label(radius);
        });
    });
}

pub fn zones_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let document = std::sync::Arc::clone(workspace.session.document());
    list_ui(ui, "zones", &document.zones, |ui, zone| {
        let classes = if zone.classes.is_empty() { "all classes".into() } else { zone.classes.join(", ") };
        let detail = RichText::new(classes).small().color(theme::zone(zone.kind).lerp_to_gamma(theme::ROAD, 0.45));
        if row_ui(ui, workspace.selection == Selection::Zone(zone.id), &zone.title(), detail) {
            (workspace.selection, workspace.settings.brush.kind) = (Selection::Zone(zone.id), zone.kind);
        }
    });
    if ui.button("New zone").on_hover_text("An empty zone, to paint into or to give a mask image").clicked() {
        let zone = document.new_zone(workspace.settings.brush.kind);
        (workspace.selection, workspace.tool) = (Selection::Zone(zone.id), Tool::Zone);
        workspace.apply(Edit::add_zone(zone));
    }
}

pub fn zone_ui(ui: &mut Ui, workspace: &mut Workspace, id: ZoneId, command: &mut Option<Command>) {
    let document = std::sync::Arc::clone(workspace.session.document());
    let Some(stored) = document.zone(id) else { return };
    let (mut zone, choose_mask) = (stored.clone(), Command::Choose(Linked::ZoneMask(id)));
    table_ui(ui, "zone", |ui| {
        field_row(ui, "Name", "For your own use", |ui, label| {
            let mut name = zone.name.clone().unwrap_or_default();
            if ui
                .add(TextEdit::singleline(&mut name).desired_width(150.0).hint_text(zone.title()))
                .labelled_by(label)
                .changed()
            {
                zone.name = Some(name).filter(|name| !name.is_empty());
            }
        });
        field_row(ui, "Kind", "What it means to a road", |ui, label| choice_ui(ui, label, &mut zone.kind));
        if zone.kind != ZoneKind::Forbid {
            quantity_row(
                ui,
                "Strength",
                "How many times dearer, or cheaper, a road is here",
                &mut zone.strength,
                DEFAULT_STRENGTH,
            );
        }
        field_row(ui, "Mask", choose_mask.tooltip(), |ui, _| match &stored.mask {
            None if ui.button(choose_mask.label()).clicked() => *command = Some(choose_mask),
            None => {}
            Some(file) => {
                zone.mask.take_if(|_| ui.button("Remove").on_hover_text("Keep only what was painted").clicked());
                ui.add(Label::new(file.path.file_name().unwrap_or_default().to_string_lossy()).truncate());
            }
        });
    });
    ui.weak(if zone.classes.is_empty() {
        "It applies to all classes. Pick some to narrow it."
    } else {
        "It applies to these classes."
    });
    ui.horizontal_wrapped(|ui| {
        for name in document.class_names() {
            let is_picked = zone.classes.iter().any(|own| own == name);
            if ui.selectable_label(is_picked, name).on_hover_text("Whether the zone applies to this class").clicked() {
                zone.classes.retain(|own| own != name);
                zone.classes.extend((!is_picked).then(|| name.into()));
            }
        }
    });
    if ui.button("Delete zone").on_hover_text("Remove it; Undo brings it back").clicked() {
        *command = Some(Command::Delete);
    }
    if zone != *stored {
        workspace.settings.brush.kind = zone.kind;
        workspace.apply(Edit::replace_zone(zone));
    }
}
