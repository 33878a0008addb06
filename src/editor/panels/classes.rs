//! Class values: the same rows edit a class and a road's overrides of it.

use eframe::egui::{Button, ComboBox, Id, TextEdit, Ui};

use super::finish::{FinishOf, finish_ui};
use crate::editor::commands::Command;
use crate::editor::design::Design;
use crate::editor::linked::TextureOwner;
use crate::editor::widgets::{choice_ui, field_row, optional_row, quantity_row, table_ui};
use crate::project::{ClassDefinition, Document, Edit};
use crate::quantity::units;
use crate::road::{BUILT_IN_CLASSES, Class, ClassValues, Structures};

/// A ticked row overrides `base`.
pub fn class_values_ui(ui: &mut Ui, name: &str, values: &mut ClassValues, base: &Class) {
    table_ui(ui, name, |ui| {
        quantity_row(ui, "Steepest grade", "Rise over distance in plan", &mut values.max_grade, base.max_grade.into());
        quantity_row(
            ui,
            "Tightest turn",
            "The smallest radius; never less than the width",
            &mut values.min_radius,
            base.min_radius.into(),
        );
        let tooltip = "How far the centre line may be below or above the ground";
        quantity_row(ui, "Cut and fill", tooltip, &mut values.max_earthwork, base.max_earthwork.into());
        let tooltip = "How far it may stray from the straight line between its waypoints";
        quantity_row(
            ui,
            "Greatest offset",
            tooltip,
            &mut values.max_offset,
            base.max_offset.map_or(10.0 * base.bend_m(), f64::from),
        );
        let tooltip = "Crests and sags are made long enough for this speed";
        quantity_row(ui, "Design speed", tooltip, &mut values.design_speed, base.speed_kmh().round());
        quantity_row(ui, "Width", "On a straight; bends widen", &mut values.width, base.width.into());
        optional_row(
            ui,
            "Structures",
            "Whether bridges, or tunnels too, may be built",
            &mut values.structures,
            base.structures,
            choice_ui,
        );
    });
    let structures = values.structures.unwrap_or(base.structures);
    eframe::egui::CollapsingHeader::new("Spans, bank and side slopes").id_salt(name).show_unindented(ui, |ui| {
        table_ui(ui, "more", |ui| {
            let worth = "How many metres of plain road one metre of it is worth";
            if structures >= Structures::Bridges {
                quantity_row(
                    ui,
                    "Longest bridge",
                    "From abutment to abutment",
                    &mut values.max_bridge,
                    base.max_bridge.into(),
                );
                quantity_row(ui, "Bridge cost", worth, &mut values.bridge_cost, base.bridge_cost.into());
            }
            if structures == Structures::Both {
                quantity_row(
                    ui,
                    "Longest tunnel",
                    "From portal to portal",
                    &mut values.max_tunnel,
                    base.max_tunnel.into(),
                );
                quantity_row(ui, "Tunnel cost", worth, &mut values.tunnel_cost, base.tunnel_cost.into());
            }
            optional_row(
                ui,
                "Crossings",
                "Whether it meets the roads it crosses, or passes over or under them where it can",
                &mut values.crossings,
                base.crossings,
                choice_ui,
            );
            quantity_row(
                ui,
                "Steepest bank",
                "The most that a bend leans in",
                &mut values.max_bank,
                base.max_bank.into(),
            );
            quantity_row(
                ui,
                "Cut slope",
                "Metres across for each metre up",
                &mut values.cut_slope,
                base.cut_slope.into(),
            );
            quantity_row(
                ui,
                "Fill slope",
                "Metres across for each metre down",
                &mut values.fill_slope,
                base.fill_slope.into(),
            );
            quantity_row(
                ui,
                "Slope reach",
                "A side slope ends in a retaining wall this far out",
                &mut values.slope_reach,
                base.slope_reach.into(),
            );
        });
    });
}

/// Returns the class that was picked, if any.
pub fn class_choice_ui(ui: &mut Ui, label: Id, document: &Document, current: &str) -> Option<String> {
    let mut picked = None;
    let choices = ComboBox::from_id_salt(label).selected_text(current).height(400.0).show_ui(ui, |ui| {
        for name in document.class_names() {
            let summary = match document.class(name).map(|class| class.limits()) {
                Some(Some(limits)) => format!(
                    "{}%, radius {}",
                    units::rounded(100.0 * limits.max_grade, 1),
                    units::metres(limits.min_radius_m)
                ),
                Some(None) => "no limits".into(),
                None => "broken".into(),
            };
            let row = Button::selectable(name == current, name).right_text(eframe::egui::RichText::new(summary).weak());
            if ui.add_sized([230.0, 20.0], row).clicked() {
                picked = Some(name.to_owned());
            }
        }
    });
    choices
        .response
        .labelled_by(label)
        .on_hover_text("The class sets the limits: steepest grade, tightest turn, cut and fill");
    picked
}

pub fn classes_ui(ui: &mut Ui, design: &mut Design, command: &mut Option<Command>) {
    let document = std::sync::Arc::clone(design.session.document());
    let [shown_id, typed_id] = ["shown", "typed"].map(|purpose| ui.scope_id().with(purpose));
    let remembered = ui.data(|data| data.get_temp::<String>(shown_id)).filter(|name| document.class(name).is_some());
    let mut name = remembered
        .unwrap_or_else(|| design.selected_road().map_or("mountain".into(), |road| road.class_name().to_owned()));
    table_ui(ui, "class", |ui| {
        field_row(ui, "Drive on the", "For every road of the project", |ui, label| {
            let mut hand = document.drive_on;
            choice_ui(ui, label, &mut hand);
            if hand != document.drive_on {
                design.apply(Edit::DriveOn(hand));
            }
        });
        field_row(ui, "Class to edit", "Changes apply to every road of this class", |ui, label| {
            if let Some(picked) = class_choice_ui(ui, label, &document, &name) {
                ui.data_mut(|data| data.insert_temp(shown_id, picked.clone()));
                name = picked;
            }
        });
    });
    let stored = document.classes.get(&name).cloned().unwrap_or_default();
    let mut definition = stored.clone();
    let origin = stored.base.as_ref().map_or(String::new(), |base| format!(" The rest come from {base}."));
    ui.weak(format!("Tick a value to change it for every {name} road.{origin}"));
    if let Some(base) = document.base_of_class(&name) {
        class_values_ui(ui, "class values", &mut definition.values, &base);
        let of = FinishOf {
            owner: TextureOwner::Class(document.class_names().position(|own| own == name).unwrap_or(0)),
            base: &document.base_finish_of_class(&name),
            width_m: base.with(&definition.values).width.into(),
            drive_on: document.drive_on,
        };
        ui.add_space(6.0);
        finish_ui(ui, &mut definition.finish, of, command);
    }
    let is_built_in = BUILT_IN_CLASSES.contains(&name.as_str());
    if definition != stored {
        let is_needed = !is_built_in || definition != ClassDefinition::default();
        design.apply(Edit::Class { name: name.clone(), definition: is_needed.then(|| Box::new(definition)) });
    }

    let mut typed: String = ui.data(|data| data.get_temp(typed_id)).unwrap_or_default();
    ui.horizontal(|ui| {
        let is_free = !typed.trim().is_empty() && document.class_names().all(|taken| taken != typed.trim());
        let add = ui
            .add_enabled(is_free, Button::new("Add class"))
            .on_hover_text("A new class, based on this one")
            .on_disabled_hover_text("Type a new name first");
        ui.add(TextEdit::singleline(&mut typed).hint_text("New name")).labelled_by(add.id);
        if add.clicked() {
            let new_name = std::mem::take(&mut typed).trim().to_owned();
            ui.data_mut(|data| data.insert_temp(shown_id, new_name.clone()));
            design.apply(Edit::Class { name: new_name, definition: Some(Box::new(ClassDefinition::based_on(&name))) });
        }
    });
    ui.data_mut(|data| data.insert_temp(typed_id, typed));
    let is_used = document.roads.iter().any(|road| road.class_name() == name)
        || document.connect.iter().any(|connect| connect.class_name() == name)
        || document.places.iter().any(|place| place.class.as_ref() == Some(&name))
        || document.zones.iter().any(|zone| zone.classes.contains(&name))
        || document.classes.values().any(|other| other.base.as_ref() == Some(&name));
    if !is_built_in
        && ui
            .add_enabled(!is_used, Button::new("Delete class"))
            .on_hover_text("Remove it from the project")
            .on_disabled_hover_text("Something in the project uses it")
            .clicked()
    {
        design.apply(Edit::Class { name, definition: None });
    }
}
