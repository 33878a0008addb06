//! How the heightmap is read, its water, and the designer's picture of it.

use eframe::egui::{Label, RichText, Slider, Ui};

use crate::editor::commands::Command;
use crate::editor::design::Design;
use crate::editor::linked::Linked;
use crate::editor::notices::with_controls;
use crate::editor::settings::Overlay;
use crate::editor::settings::Settings;
use crate::editor::widgets::{
    fact_row, field_row, number_ui, optional_row, read_options_ui, removable_file_ui, table_ui,
};
use crate::project::Edit;
use crate::quantity::units;

const CHOOSE_MASK: Command = Command::Choose(Linked::WaterMask);
const HEIGHTS_M: std::ops::RangeInclusive<f64> = -100_000.0..=100_000.0;

pub fn terrain_ui(ui: &mut Ui, design: &mut Design, command: &mut Option<Command>) {
    let stored = &design.session.document().terrain;
    let mut source = stored.clone();
    let heights = design.session.terrain().heights();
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
            Some(file) if removable_file_ui(ui, &file.path, "Use no water mask") => source.water_mask = None,
            _ => {}
        });
    });
    let loaded = &design.session.solution.terrain;
    if source.heightmap.path().is_some() {
        let scaling = &loaded.scaling;
        if scaling.is_cell_size_open || scaling.open_range.is_some() || scaling.terraces.is_some() {
            Command::SetScale.button_ui(ui, command);
        }
        read_options_ui(ui, &mut source.read, Some(heights));
    }
    for note in &loaded.notes {
        ui.label(RichText::new(with_controls(note)).small().color(ui.visuals().warn_fg_color));
    }
    if source != *stored {
        design.apply(Edit::set_terrain(source));
    }
}

pub fn picture_ui(ui: &mut Ui, design: &mut Design, settings: &mut Settings, command: &mut Option<Command>) {
    let Some(file) = &design.session.document().picture else {
        return Command::Choose(Linked::Picture).button_ui(ui, command);
    };
    let mut is_removed = false;
    table_ui(ui, "picture", |ui| {
        field_row(ui, "File", &file.path.display().to_string(), |ui, _| {
            is_removed = removable_file_ui(ui, &file.path, "Use no picture");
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
        design.apply(Edit::Picture(None));
    }
}
