//! How the heightmap is read, and its water.

use eframe::egui::{DragValue, Label, RichText, Ui};

use glam::DVec2;

use super::fields::{choice_ui, fact_row, field_row, number_ui, optional_row, table_ui};
use crate::editor::commands::Command;
use crate::editor::files::Linked;
use crate::editor::notices::sentence;
use crate::editor::workspace::Workspace;
use crate::project::Edit;
use crate::solve::LoadedTerrain;
use crate::terrain::{CellSize, Channel, Encoding, HeightRange, Heightmap, RawFormat, RawSize, ReadOptions};
use crate::units;

const CHOOSE_MASK: Command = Command::Choose(Linked::WaterMask);
const HEIGHTS_M: std::ops::RangeInclusive<f64> = -100_000.0..=100_000.0;

pub fn terrain_ui(ui: &mut Ui, workspace: &mut Workspace, command: &mut Option<Command>) {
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
        fact_row(ui, "Samples", "Columns and rows", format!("{} × {}", heights.cols(), heights.rows()));
        let [east, north] = heights.cell_m().to_array().map(units::metres);
        fact_row(ui, "Cells", "The distance between samples", format!("{east} × {north}"));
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
        field_row(ui, "Water mask", CHOOSE_MASK.tooltip(), |ui, _| match &source.water_mask {
            None if ui.button(CHOOSE_MASK.label()).clicked() => *command = Some(CHOOSE_MASK),
            None => {}
            Some(file) => {
                let name = file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                if ui.button("Remove").on_hover_text("Use no water mask").clicked() {
                    source.water_mask = None;
                }
                ui.add(Label::new(name).truncate());
            }
        });
    });
    let loaded = &workspace.session.solution.terrain;
    if source.heightmap.path().is_some() {
        read_options_ui(ui, &mut source.read, Some(loaded));
    }
    for note in &loaded.notes {
        ui.label(RichText::new(sentence(note)).small().color(ui.visuals().warn_fg_color));
    }
    if source != *stored {
        let cell_m =
            |read: &ReadOptions| read.cell_size.map_or(DVec2::ONE, |cell| DVec2::new(cell.east_m, cell.north_m));
        // A file that states its own cell size ignores the option.
        let is_resized =
            stored.read.cell_size != source.read.cell_size && (cell_m(&loaded.source.read) == heights.cell_m());
        let stretch = is_resized
            .then(|| Edit::stretch(workspace.session.document(), cell_m(&source.read) / cell_m(&stored.read)));
        workspace.apply(Edit::Several(stretch.into_iter().chain([Edit::set_terrain(source)]).collect()));
    }
}

/// `loaded` is the heightmap as it was last read, which gives each option its first value.
pub fn read_options_ui(ui: &mut Ui, read: &mut ReadOptions, loaded: Option<&LoadedTerrain>) {
    let current = loaded.map(|loaded| &**loaded.ground.heights());
    // The reader names the flag for every guess it makes, so an option it doesn't name is settled by the file.
    let is_open = |flag: &str| loaded.is_none_or(|loaded| loaded.notes.iter().any(|note| note.contains(flag)));
    let cell_m = current.map_or(DVec2::ONE, Heightmap::cell_m);
    let longer_side_m = current.map_or(1024.0, |heights| heights.extent_m().max_element());
    table_ui(ui, "scale", |ui| {
        if read.cell_size.is_some() || is_open("--cell-size") {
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
        }
        if read.height_range.is_some() || is_open("--height-range") {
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
        }
    });
    eframe::egui::CollapsingHeader::new("File layout").default_open(is_open("--encoding")).show_unindented(ui, |ui| {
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
