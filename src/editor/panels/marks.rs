//! What can be asked of the selected stretch, and the list of all that the selected road has been told.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Button, Label, PopupCloseBehavior, ScrollArea, Ui};

use super::finish::{roadside_in_words, roadside_ui};
use crate::editor::design::Design;
use crate::editor::selection::SelectedStretch;
use crate::editor::widgets::number_ui;
use crate::project::Road;
use crate::quantity::units;
use crate::road::values::Quantity;
use crate::road::{GradeRule, LaidRoad, Mark, SpanChoice};

const MAX_LISTED: usize = 40;
const SPANS: [Choice<SpanChoice>; 3] = [
    Choice { value: SpanChoice::Bridge, name: "Bridge", tooltip: "Make this stretch a bridge" },
    Choice { value: SpanChoice::Tunnel, name: "Tunnel", tooltip: "Make this stretch a tunnel" },
    Choice { value: SpanChoice::None, name: "No span", tooltip: "Forbid bridges and tunnels here" },
];
const GRADES: [Choice<GradeRule>; 2] = [
    Choice { value: GradeRule::Level, name: "Level", tooltip: "Keep this stretch at one height" },
    Choice { value: GradeRule::Even, name: "One grade", tooltip: "Give this stretch no crest and no sag" },
];

struct Choice<T> {
    value: T,
    name: &'static str,
    tooltip: &'static str,
}

/// In place of the profile's legend, while a stretch is selected.
pub fn stretch_ui(ui: &mut Ui, design: &mut Design, laid: &LaidRoad) {
    let (Some(old), ranges_m) = (design.stretch_mark(), design.stretch_ranges_m()) else { return };
    let (mut mark, obstacle) = (old, design.profile_obstacle());
    ScrollArea::horizontal().id_salt("stretch").show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.strong(units::metres(ranges_m.iter().map(|range_m| range_m.end() - range_m.start()).sum()));
        if ui.button("Clear").on_hover_text("Take out every mark that touches this stretch").clicked() {
            design.clear_stretch();
        }
        ui.separator();
        let heights = ui.add_enabled_ui(obstacle.is_none(), |ui| {
            choices_ui(ui, &SPANS, &mut mark.span);
            ui.separator();
            choices_ui(ui, &GRADES, &mut mark.grade);
        });
        heights.response.on_disabled_hover_text(obstacle.unwrap_or_default());
        ui.separator();
        let section = laid
            .summary
            .station_near(ranges_m.first().map_or(0.0, |own_m| own_m.start().midpoint(*own_m.end())))
            .section;
        optional_ui(
            ui,
            "Width",
            "From edge to edge along this stretch",
            &mut mark.width,
            units::rounded(section.width_m, 1),
        );
        optional_ui(
            ui,
            "Bank",
            "The lean along this stretch. Positive lowers the left edge",
            &mut mark.bank,
            (100.0 * section.bank).round() + 0.0,
        );
        let usual =
            design.selection.road_id().and_then(|id| design.session.solution.road(id)).map(|road| road.finish.roadside);
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let menu = MenuButton::from_button(Button::new("Roadside").selected(!mark.roadside.is_empty())).config(config);
        let (button, _) = menu.ui(ui, |ui| roadside_ui(ui, &mut mark.roadside, usual.unwrap_or_default()));
        button.on_hover_text("Barriers, walls, props and the centre line along this stretch");
    });
    if mark != old {
        design.change_mark(old.at, old.to, |own| *own = mark);
    }
}

/// A click on the chosen one takes the choice back.
fn choices_ui<T: Copy + PartialEq>(ui: &mut Ui, choices: &[Choice<T>], chosen: &mut Option<T>) {
    for Choice { value, name, tooltip } in choices {
        if ui.add(Button::new(*name).selected(*chosen == Some(*value))).on_hover_text(*tooltip).clicked() {
            *chosen = Some(*value).filter(|&value| *chosen != Some(value));
        }
    }
}

fn optional_ui<Q: Quantity>(ui: &mut Ui, name: &str, tooltip: &str, value: &mut Option<Q>, initial: f64) {
    let button = ui.add(Button::new(name).selected(value.is_some())).on_hover_text(tooltip);
    if button.clicked() {
        *value = initial.try_into().ok().filter(|_| value.is_none());
    }
    if let Some(mut number) = value.map(Into::into) {
        number_ui(ui, button.id, &mut number, Q::RANGE, Q::UNIT).on_hover_text(tooltip);
        *value = number.try_into().ok().or(*value);
    }
}

/// All but its height.
pub fn mark_in_words(mark: &Mark) -> String {
    let span = SPANS.iter().find(|choice| Some(choice.value) == mark.span).map(|choice| choice.name.to_lowercase());
    let grade = mark.grade.map(|grade| {
        GRADES
            .iter()
            .find(|choice| choice.value == grade)
            .map_or("free of the ground".into(), |choice| choice.name.to_lowercase())
    });
    let layer = mark.layer.map(|layer| format!("layer {layer}"));
    let width = mark.width.map(|width| format!("{} m wide", f64::from(width)));
    let bank = mark.bank.map(|bank| format!("{}% bank", f64::from(bank)));
    [span, grade, layer, width, bank]
        .into_iter()
        .flatten()
        .chain(roadside_in_words(mark.roadside))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn marks_ui(ui: &mut Ui, design: &mut Design, road: &mut Road) {
    let mut removed = None;
    for (index, mark) in road.marks.iter_mut().map(|own| &mut own.mark).enumerate().take(MAX_LISTED) {
        let placed = design.selected_whole().and_then(|laid| mark.place_on(index, laid.centreline(), f64::INFINITY));
        ui.horizontal(|ui| {
            removed =
                removed.or(ui.small_button("Remove").on_hover_text("Take this mark out").clicked().then_some(index));
            let at = placed.map_or_else(|| units::point(mark.at.round()), |placed| units::metres(placed.at_m));
            let label = match mark.to {
                Some(to) => {
                    let stretch = SelectedStretch { road: road.id, at: mark.at, to };
                    let button = ui
                        .add(Button::selectable(design.stretch == Some(stretch), format!("From {at}")))
                        .on_hover_text("Select its stretch in the profile");
                    design.stretch = if button.clicked() { Some(stretch) } else { design.stretch };
                    button
                }
                None => ui.weak(format!("At {at}")),
            };
            if let Some(mut height_m) = mark.height.map(f64::from) {
                number_ui(ui, label.id, &mut height_m, -1e6..=1e6, " m").on_hover_text("The pinned height");
                mark.height = height_m.try_into().ok();
            }
            ui.add(Label::new(mark_in_words(mark)).truncate());
        });
    }
    if road.marks.len() > MAX_LISTED {
        ui.weak(format!("{} more are in the profile.", road.marks.len() - MAX_LISTED));
    }
    if road.marks.len() > 1
        && ui.button("Remove all").on_hover_text("Leave its heights and its width to its class").clicked()
    {
        road.marks.clear();
    } else if let Some(index) = removed {
        road.marks.remove(index);
    }
}
