//! How the heightmap is read, and its water.

use clap::ValueEnum;
use eframe::egui::{ComboBox, DragValue, Id, Label, RichText, Ui};

use super::fields::{fact_row, number_ui, optional_row, table_ui};
use crate::editor::workspace::Workspace;
use crate::project::Edit;
use crate::terrain::{CellSize, Channel, Encoding, HeightRange, Heightmap, RawFormat, RawSize, ReadOptions};
use crate::units;

const HEIGHTS_M: std::ops::RangeInclusive<f64> = -100_000.0..=100_000.0;

pub fn terrain_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let stored = &workspace.session.document().terrain;
    let mut source = stored.clone();
    let heights = workspace.session.terrain().heights();
    let extent_m = heights.extent_m();
    table_ui(ui, "terrain", |ui| {
        let (name, tooltip) = match source.heightmap.path() {
            Some(path) => {
                (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path.display().to_string())
            }
            None => ("Built-in demo".into(), "Saving the project writes it to a file".into()),
        };
        ui.weak("Heightmap");
        ui.add(Label::new(name).truncate()).on_hover_text(tooltip);
        ui.end_row();
        fact_row(
            ui,
            "Size",
            "West to east, and south to north",
            format!("{} × {}", units::metres(extent_m.x), units::metres(extent_m.y)),
        );
        let samples = format!("{} × {}, {} apart", heights.cols(), heights.rows(), units::metres(heights.cell_m().x));
        fact_row(ui, "Samples", "Columns and rows", samples);
        let initial_m =
            Some(heights.height_at(extent_m / 2.0).round()).filter(|height_m| height_m.is_finite()).unwrap_or(0.0);
        optional_row(
            ui,
            "Water level",
            "Ground below this height is under water",
            &mut source.water_level,
            initial_m,
            |ui, label, level_m| {
                number_ui(ui, label, level_m, HEIGHTS_M, " m");
            },
        );
    });
    if source.heightmap.path().is_some() {
        read_options_ui(ui, &mut source.read, Some(heights));
    }
    for note in &workspace.session.solution.terrain.notes {
        ui.label(RichText::new(note).small().color(ui.visuals().warn_fg_color));
    }
    if source != *stored {
        workspace.apply(Edit::set_terrain(source));
    }
}

/// `current` is the heightmap as it was last read, which gives each option its first value.
pub fn read_options_ui(ui: &mut Ui, read: &mut ReadOptions, current: Option<&Heightmap>) {
    let cell_m = current.map_or(glam::DVec2::ONE, Heightmap::cell_m);
    let longer_side_m = current.map_or(1024.0, |heights| heights.extent_m().max_element());
    table_ui(ui, "scale", |ui| {
        let initial = CellSize { east_m: cell_m.x, north_m: cell_m.y };
        optional_row(
            ui,
            "Cell size",
            "Metres between samples, for a file that doesn't say (--cell-size)",
            &mut read.cell_size,
            initial,
            |ui, label, cell| {
                let is_square = cell.east_m == cell.north_m;
                number_ui(ui, label, &mut cell.east_m, 0.001..=100_000.0, " m");
                if is_square {
                    cell.north_m = cell.east_m;
                } else {
                    number_ui(ui, label, &mut cell.north_m, 0.001..=100_000.0, " m");
                }
            },
        );
        let initial = HeightRange { min_m: 0.0, max_m: longer_side_m / 8.0 };
        optional_row(
            ui,
            "Height range",
            "The heights of black and of white (--height-range)",
            &mut read.height_range,
            initial,
            |ui, label, range| {
                number_ui(ui, label, &mut range.min_m, *HEIGHTS_M.start()..=range.max_m - 0.01, " m");
                number_ui(ui, label, &mut range.max_m, range.min_m + 0.01..=*HEIGHTS_M.end(), " m");
            },
        );
    });
    eframe::egui::CollapsingHeader::new("File layout").default_open(current.is_none()).show_unindented(ui, |ui| {
        table_ui(ui, "layout", |ui| {
            let initial = current.map_or(RawSize { cols: 1025, rows: 1025 }, |heights| RawSize {
                cols: heights.cols(),
                rows: heights.rows(),
            });
            optional_row(
                ui,
                "RAW size",
                "Columns and rows of a RAW file (--raw-size)",
                &mut read.raw_size,
                initial,
                |ui, label, size| {
                    for side in [&mut size.cols, &mut size.rows] {
                        ui.add(DragValue::new(side).range(2..=32_769).update_while_editing(false)).labelled_by(label);
                    }
                },
            );
            optional_row(
                ui,
                "RAW format",
                "The type and byte order of a RAW file's samples (--raw-format)",
                &mut read.raw_format,
                RawFormat::U16le,
                choice_ui,
            );
            optional_row(
                ui,
                "Channel",
                "The colour channel that holds the heights (--channel)",
                &mut read.channel,
                Channel::R,
                choice_ui,
            );
            optional_row(
                ui,
                "Encoding",
                "How a web map tile packs metres into colours (--encoding)",
                &mut read.encoding,
                Encoding::TerrainRgb,
                choice_ui,
            );
        });
        ui.checkbox(&mut read.flip_rows, "First row is south")
            .on_hover_text("Turn the map over, north to south (--flip-rows)");
    });
}

/// Offers the values that the command line does, by the same names.
pub fn choice_ui<T: ValueEnum + PartialEq>(ui: &mut Ui, label: Id, value: &mut T) {
    let name = |value: &T| value.to_possible_value().map(|possible| possible.get_name().to_owned()).unwrap_or_default();
    let choices = ComboBox::from_id_salt(label).selected_text(name(value)).show_ui(ui, |ui| {
        for choice in T::value_variants() {
            ui.selectable_value(value, choice.clone(), name(choice));
        }
    });
    choices.response.labelled_by(label);
}
