//! Several places and roads, edited together.

use eframe::egui::Ui;

use super::classes::class_values_ui;
use super::review::totals_ui;
use crate::editor::commands::Command;
use crate::editor::design::Design;
use crate::editor::selection::Group;
use crate::editor::widgets::section_ui;
use crate::quantity::units;
use crate::road::Totals;

pub fn group_ui(ui: &mut Ui, design: &mut Design, group: &Group, command: &mut Option<Command>) {
    let roads = design.selected_intents();
    section_ui(ui, "Selection", true, |ui| {
        ui.label(format!("{} and {}", units::count(group.places.len(), "place"), units::count(roads.len(), "road")));
        if !roads.is_empty() {
            totals_ui(ui, &Totals::of(design.selected_parts().map(|laid| &**laid)));
            let mut reuse = roads.iter().all(|road| road.reuse);
            if ui
                .checkbox(&mut reuse, "Use other roads")
                .on_hover_text("Join a road that is at least as good, rather than run beside it")
                .changed()
            {
                design.tune(|road| road.reuse = reuse);
            }
        }
        ui.horizontal_wrapped(|ui| {
            if !roads.is_empty() {
                Command::ToggleLock.button_ui(ui, command);
                Command::LayAfresh.button_ui(ui, command);
            }
            if roads.len() == 2 {
                Command::Join.button_ui(ui, command);
            }
            Command::Delete.button_ui(ui, command);
        });
    });
    let Some((first, class)) =
        roads.first().and_then(|road| Some((road, design.session.document().class(road.class_name())?)))
    else {
        return;
    };
    section_ui(ui, "Limits of the selected roads", false, |ui| {
        ui.weak(format!("These are {}'s. What you change is changed on all.", first.title()));
        let mut values = first.overrides;
        class_values_ui(ui, "group values", &mut values, &class);
        if values != first.overrides {
            design.tune(|road| road.overrides.change_like(&first.overrides, &values));
        }
    });
}
