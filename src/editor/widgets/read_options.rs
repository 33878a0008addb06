//! The controls for how a heightmap's file is laid out.

use eframe::egui::{CollapsingHeader, DragValue, Ui};

use super::{choice_ui, number_ui, optional_row, table_ui};
use crate::terrain::limits::{MAX_FILLED_SAMPLES, MAX_SIDE};
use crate::terrain::{Channel, Encoding, Heightmap, RawFormat, RawSize, ReadOptions};

/// `current` is the heightmap as it was last read, which gives an option its first value.
pub fn read_options_ui(ui: &mut Ui, read: &mut ReadOptions, current: Option<&Heightmap>) {
    CollapsingHeader::new("File layout").default_open(current.is_none()).show_unindented(ui, |ui| {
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
                        ui.add(DragValue::new(side).range(2..=MAX_SIDE).update_while_editing(false)).labelled_by(label);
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
            optional_row(
                ui,
                "No data",
                "A stored value that means a void (--nodata)",
                &mut read.nodata,
                -9999.0,
                |ui, label, value| {
                    number_ui(ui, label, value, f64::MIN..=f64::MAX, "");
                },
            );
            optional_row(
                ui,
                "Fill voids",
                "Fill those of up to this many samples (--fill-voids)",
                &mut read.fill_voids,
                1000,
                |ui, label, samples| {
                    ui.add(DragValue::new(samples).range(1..=MAX_FILLED_SAMPLES).update_while_editing(false))
                        .labelled_by(label);
                },
            );
        });
        ui.checkbox(&mut read.flip_rows, "First row is south")
            .on_hover_text("Turn the map over, north to south (--flip-rows)");
    });
}
