//! How a road looks: the same rows edit a class and a road's changes to it, under a drawing of the cross-section.

use eframe::egui::{DragValue, TextEdit, Ui};

use super::section_drawing::section_drawing_ui;
use crate::editor::commands::Command;
use crate::editor::linked::{Linked, TextureOwner};
use crate::editor::widgets::{choice_ui, field_row, optional_row, quantity_row, removable_file_ui, table_ui};
use crate::project::{Finish, FinishValues, Lanes, keyword};
use crate::road::{CentreLine, Furniture, Hand, Placing, RoadsideValues};

struct FurnitureRow {
    furniture: Furniture,
    name: &'static str,
    tooltip: &'static str,
}

const FURNITURE_ROWS: [FurnitureRow; 6] = [
    FurnitureRow { furniture: Furniture::Barrier, name: "Barrier", tooltip: "Auto: on bridges and above drops" },
    FurnitureRow {
        furniture: Furniture::Wall,
        name: "Retaining wall",
        tooltip: "Auto: where a slope can't meet the ground. One that you ask for takes the slope's place",
    },
    FurnitureRow {
        furniture: Furniture::Posts,
        name: "Posts",
        tooltip: "Auto: along a marked road, where it has no barrier",
    },
    FurnitureRow {
        furniture: Furniture::Chevrons,
        name: "Chevrons",
        tooltip: "Auto: outside a marked road's tight bends",
    },
    FurnitureRow { furniture: Furniture::Lamps, name: "Lamps", tooltip: "Auto: along kerbs" },
    FurnitureRow { furniture: Furniture::Trees, name: "Trees", tooltip: "An avenue, only where you ask for one" },
];

/// What is being edited.
pub struct FinishOf<'a> {
    pub owner: TextureOwner,
    pub base: &'a Finish,
    pub width_m: f64,
    pub drive_on: Hand,
}

/// A ticked row overrides the base.
pub fn finish_ui(ui: &mut Ui, values: &mut FinishValues, of: FinishOf, command: &mut Option<Command>) {
    let FinishOf { owner, base, width_m, drive_on } = of;
    let finish = base.clone().with(values);
    section_drawing_ui(ui, &finish, width_m, drive_on);
    table_ui(ui, "finish", |ui| {
        optional_row(ui, "Surface", "What it is paved with", &mut values.surface, base.paving, choice_ui);
        optional_row(
            ui,
            "Lanes",
            "Forward, and backward",
            &mut values.lanes,
            finish.lanes(width_m),
            |ui, label, lanes| {
                for (is_forward, way) in [(true, " on"), (false, " back")] {
                    let (own, other) = if is_forward {
                        (&mut lanes.forward, lanes.backward)
                    } else {
                        (&mut lanes.backward, lanes.forward)
                    };
                    let range = u8::from(other == 0)..=Lanes::MOST_EACH_WAY;
                    ui.add(DragValue::new(own).range(range).speed(0.05).suffix(way)).labelled_by(label);
                }
            },
        );
        quantity_row(ui, "Crown", "The fall from the middle to each edge", &mut values.crown, base.crown.into());
        quantity_row(
            ui,
            "Shoulder",
            "The part of its width outside each edge line",
            &mut values.shoulder,
            base.shoulder.into(),
        );
        optional_row(
            ui,
            "Edge",
            "A verge, a kerb with a footway, or a verge with a ditch in cuttings",
            &mut values.edge,
            base.edge,
            choice_ui,
        );
        field_row(ui, "Your texture", "A PNG or JPEG that tiles, in place of the surface's", |ui, _| {
            match &values.textures {
                Some(own) if removable_file_ui(ui, &own.colour.path, "Use the surface's own") => values.textures = None,
                Some(_) => {}
                None => Command::Choose(Linked::Texture(owner)).button_ui(ui, command),
            }
        });
        if let Some(own) = &mut values.textures {
            let usual_m = crate::surface::Coat::Own(own).size_m();
            quantity_row(ui, "Texture size", "The side of one repeat", &mut own.size, usual_m);
        }
        field_row(ui, "Material", "Its name in the engine. For Godot, a path that starts with res://", |ui, label| {
            let mut typed = values.material.clone().unwrap_or_default();
            let field = TextEdit::singleline(&mut typed)
                .desired_width(130.0)
                .hint_text(base.material.as_deref().unwrap_or("generated"));
            if ui.add(field).labelled_by(label).changed() {
                values.material = Some(typed).filter(|typed| !typed.is_empty());
            }
        });
    });
    ui.collapsing("Roadside", |ui| roadside_ui(ui, &mut values.roadside, base.roadside));
}

/// Sides are as seen going from the road's start. A click on the chosen value takes the choice back.
pub fn roadside_ui(ui: &mut Ui, values: &mut RoadsideValues, base: RoadsideValues) {
    fn row_ui<T: clap::ValueEnum + Copy + PartialEq>(
        ui: &mut Ui,
        name: &str,
        tooltip: &str,
        value: &mut Option<T>,
        usual: T,
    ) {
        ui.weak(name).on_hover_text(tooltip);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for &choice in T::value_variants() {
                let button =
                    ui.selectable_label(value.unwrap_or(usual) == choice, keyword(&choice)).on_hover_text(tooltip);
                button.widget_info(|| {
                    eframe::egui::WidgetInfo::labeled(
                        eframe::egui::Role::Button,
                        true,
                        format!("{name} {}", keyword(&choice)),
                    )
                });
                if button.clicked() {
                    *value = Some(choice).filter(|&choice| choice != usual && *value != Some(choice));
                }
            }
        });
    }
    for FurnitureRow { furniture, name, tooltip } in FURNITURE_ROWS {
        row_ui(ui, name, tooltip, values.placing_mut(furniture), base.placing(furniture).unwrap_or(Placing::Auto));
    }
    let tooltip = "Auto: solid where a driver can't see far enough to overtake";
    row_ui(ui, "Centre line", tooltip, &mut values.centre_line, base.centre_line.unwrap_or(CentreLine::Auto));
}

pub fn roadside_in_words(values: RoadsideValues) -> impl Iterator<Item = String> {
    let placed = move |row: FurnitureRow| {
        Some(format!("{} {}", row.name.to_lowercase(), keyword(&values.placing(row.furniture)?)))
    };
    FURNITURE_ROWS
        .into_iter()
        .filter_map(placed)
        .chain(values.centre_line.map(|line| format!("centre line {}", keyword(&line))))
}
