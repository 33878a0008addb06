//! Tables of labelled values.

use std::ops::RangeInclusive;
use std::path::Path;

use clap::ValueEnum;
use eframe::egui::{CollapsingHeader, ComboBox, DragValue, Grid, Id, Label, Response, RichText, TextEdit, Ui};

use super::typed_numbers::{Unreadable, parse_quantity};
use crate::road::values::Quantity;

pub fn section_ui(ui: &mut Ui, title: &str, is_open_at_first: bool, content: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open_at_first).show_unindented(ui, content);
    ui.separator();
}

/// Two columns, of labels and of values.
pub fn table_ui(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) {
    Grid::new(name).num_columns(2).min_col_width(112.0).spacing([8.0, 5.0]).show(ui, rows);
}

pub fn fact_row(ui: &mut Ui, label: &str, tooltip: &str, value: impl Into<RichText>) {
    ui.weak(label).on_hover_text(tooltip);
    ui.label(value.into()).on_hover_text(tooltip);
    ui.end_row();
}

/// `field` gets the label's id, by which screen readers name it.
pub fn field_row(ui: &mut Ui, label: &str, tooltip: &str, field: impl FnOnce(&mut Ui, Id)) {
    let label = ui.weak(label).on_hover_text(tooltip);
    ui.horizontal(|ui| field(ui, label.id)).response.on_hover_text(tooltip);
    ui.end_row();
}

/// `fallback` shows while there is no name.
pub fn name_row(ui: &mut Ui, tooltip: &str, name: &mut Option<String>, fallback: String) {
    field_row(ui, "Name", tooltip, |ui, label| {
        let mut typed = name.clone().unwrap_or_default();
        let field = TextEdit::singleline(&mut typed).desired_width(150.0).hint_text(fallback);
        if ui.add(field).labelled_by(label).changed() {
            *name = Some(typed).filter(|typed| !typed.is_empty());
        }
    });
}

/// A file's name after a Remove button. Returns whether that was clicked.
pub fn removable_file_ui(ui: &mut Ui, path: &Path, tooltip: &str) -> bool {
    let is_removed = ui.button("Remove").on_hover_text(tooltip).clicked();
    ui.add(Label::new(path.file_name().unwrap_or_default().to_string_lossy()).truncate());
    is_removed
}

/// A value that is `None` until its box is ticked, when it starts as `initial`.
pub fn optional_row<T>(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    value: &mut Option<T>,
    initial: T,
    field: impl FnOnce(&mut Ui, Id, &mut T),
) {
    let mut is_set = value.is_some();
    let tick = ui.checkbox(&mut is_set, label).on_hover_text(tooltip);
    let mut shown = value.take().unwrap_or(initial);
    ui.add_enabled_ui(is_set, |ui| ui.horizontal(|ui| field(ui, tick.id, &mut shown))).response.on_hover_text(tooltip);
    *value = is_set.then_some(shown);
    ui.end_row();
}

/// Typing takes effect on Enter, and merely showing a value never changes it.
pub fn number_ui(ui: &mut Ui, label: Id, value: &mut f64, range: RangeInclusive<f64>, unit: &str) -> Response {
    let speed = (value.abs() * 0.005).clamp(0.02, 1.0);
    let field = DragValue::new(value).range(range).clamp_existing_to_range(false).speed(speed).max_decimals(3);
    let format = |value: f64, _| crate::quantity::units::rounded(value, 3).to_string();
    let ctx = ui.ctx().clone();
    let parse = |text: &str| {
        let number = parse_quantity(text, unit.trim());
        if number.is_none() {
            ctx.data_mut(|data| data.insert_temp(Id::NULL, Unreadable(text.trim().into())));
        }
        number
    };
    ui.add(field.suffix(unit).update_while_editing(false).custom_formatter(format).custom_parser(parse))
        .labelled_by(label)
}

/// An [`optional_row`] for a checked number.
pub fn quantity_row<Q: Quantity>(ui: &mut Ui, label: &str, tooltip: &str, value: &mut Option<Q>, initial: f64) {
    let mut number = value.map(Into::into);
    optional_row(ui, label, tooltip, &mut number, initial, |ui, label, number| {
        drop(number_ui(ui, label, number, Q::RANGE, Q::UNIT))
    });
    *value = number.and_then(|number| number.try_into().ok());
}

/// Offers the values that the command line does, by the same names.
pub fn choice_ui<T: ValueEnum + PartialEq>(ui: &mut Ui, label: Id, value: &mut T) {
    let name = |value: &T| crate::project::keyword(value);
    let choices = ComboBox::from_id_salt(label).selected_text(name(value)).show_ui(ui, |ui| {
        for choice in T::value_variants() {
            ui.selectable_value(value, choice.clone(), name(choice));
        }
    });
    choices.response.labelled_by(label);
}

/// Fills the room where there is nothing to show.
pub fn remark_ui(ui: &mut Ui, text: &str) {
    ui.centered_and_justified(|ui| ui.weak(text));
}
