//! The selected zone.

use eframe::egui::Ui;

use crate::editor::commands::Command;
use crate::editor::design::Design;
use crate::editor::linked::Linked;
use crate::editor::widgets::{choice_ui, field_row, name_row, quantity_row, removable_file_ui, table_ui};
use crate::project::{DEFAULT_STRENGTH, Edit, ZoneId, ZoneKind};

pub fn zone_ui(ui: &mut Ui, design: &mut Design, id: ZoneId, command: &mut Option<Command>) {
    let document = std::sync::Arc::clone(design.session.document());
    let Some(stored) = document.zone(id) else { return };
    let (mut zone, choose_mask) = (stored.clone(), Command::Choose(Linked::ZoneMask(id)));
    table_ui(ui, "zone", |ui| {
        name_row(ui, "For your own use", &mut zone.name, stored.title());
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
            Some(file) if removable_file_ui(ui, &file.path, "Keep only what was painted") => zone.mask = None,
            _ => {}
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
        design.apply(Edit::replace_zone(zone));
    }
}
