//! How the heightmap is read, its water, and the designer's picture of it.

use eframe::egui::{DragValue, Label, RichText, Slider, Ui};

use super::fields::{choice_ui, fact_row, field_row, number_ui, optional_row, table_ui};
use crate::editor::commands::Command;
use crate::editor::files::Linked;
use crate::editor::notices::sentence;
use crate::editor::settings::Overlay;
use crate::editor::workspace::Workspace;
use crate::project::Edit;
use crate::terrain::{Channel, Encoding, Heightmap, RawFormat, RawSize, ReadOptions};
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
        let scaling = &loaded.scaling;
        if scaling.is_cell_size_open || scaling.open_range.is_some() || scaling.terraces.is_some() {
            Command::SetScale.button_ui(ui, command);
        }
        layout_ui(ui, &mut source.read, Some(heights));
    }
    for note in &loaded.notes {
        ui.label(RichText::new(sentence(note)).small().color(ui.visuals().warn_fg_color));
    }
    if source != *stored {
        workspace.apply(Edit::set_terrain(source));
    }
}

pub fn picture_ui(ui: &mut Ui, workspace: &mut Workspace, command: &mut Option<Command>) {
    let Some(file) = &workspace.session.document().picture else {
        return Command::Choose(Linked::Picture).button_ui(ui, command);
    };
    let (settings, mut is_removed) = (&mut workspace.settings, false);
    table_ui(ui, "picture", |ui| {
        field_row(ui, "File", &file.path.display().to_string(), |ui, _| {
            is_removed = ui.button("Remove").on_hover_text("Use no picture").clicked();
            ui.add(Label::new(file.path.file_name().unwrap_or_default().to_string_lossy()).truncate());
        });
        field_row(ui, "Opacity", "How much of it shows over the map's own colours", |ui, label| {
            if ui
                .add(Slider::new(&mut settings.picture_opacity, 0.0..=1.0).show_value(false))
                .labelled_by(label)
                .changed()
            {
                settings.overlay = Overlay::Picture;
            }
        });
    });
    if is_removed {
        workspace.apply(Edit::Picture(None));
    }
}

/// For a file that would not open.
pub fn read_options_ui(ui: &mut Ui, read: &mut ReadOptions) {
    if read.height_range.is_some()
        && ui.button("Forget the height range").on_hover_text("Take the heights as the file has them").clicked()
    {
        read.height_range = None;
    }
    layout_ui(ui, read, None);
}

/// `current` is the heightmap as it was last read, which gives an option its first value.
fn layout_ui(ui: &mut Ui, read: &mut ReadOptions, current: Option<&Heightmap>) {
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
                    ui.add(DragValue::new(samples).range(1..=100_000).update_while_editing(false)).labelled_by(label);
                },
            );
        });
        ui.checkbox(&mut read.flip_rows, "First row is south")
            .on_hover_text("Turn the map over, north to south (--flip-rows)");
    });
}
