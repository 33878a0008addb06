//! Lists that lay out only the rows in view.

use eframe::egui::{Button, Response, RichText, ScrollArea, Ui};

const LIST_HEIGHT_POINTS: f32 = 6.5 * ROW_POINTS;
pub const ROW_POINTS: f32 = 21.0;

/// A few rows high.
pub fn list_ui<T>(ui: &mut Ui, name: &str, items: &[T], item_ui: impl FnMut(&mut Ui, &T)) {
    rows_ui(ui, ScrollArea::vertical().id_salt(name).max_height(LIST_HEIGHT_POINTS), items, item_ui);
}

/// As high as there is room for.
pub fn tall_list_ui<T>(ui: &mut Ui, items: &[T], item_ui: impl FnMut(&mut Ui, &T)) {
    rows_ui(ui, ScrollArea::vertical().auto_shrink(false), items, item_ui);
}

pub fn rows_ui<T>(ui: &mut Ui, area: ScrollArea, items: &[T], mut item_ui: impl FnMut(&mut Ui, &T)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW_POINTS, items.len(), |ui, rows| items[rows].iter().for_each(|item| item_ui(ui, item)));
    });
}

pub fn row_ui(ui: &mut Ui, is_selected: bool, title: &str, detail: RichText, tooltip: &str) -> Response {
    let row = Button::selectable(is_selected, title).right_text(detail).truncate();
    ui.add_sized([ui.available_width(), ROW_POINTS], row).on_hover_text(tooltip)
}
