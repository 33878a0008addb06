//! Joining places automatically.

use eframe::egui::{Slider, Ui};

use super::classes::{class_choice_ui, class_values_ui};
use crate::editor::design::Design;
use crate::editor::settings::Settings;
use crate::editor::widgets::{field_row, number_ui, table_ui};
use crate::project::{Connect, Document, Edit};
use crate::quantity::units;
use crate::road::Lambda;

pub fn network_ui(ui: &mut Ui, design: &mut Design, settings: &mut Settings) {
    let document = std::sync::Arc::clone(design.session.document());
    let mut is_on = document.connect.is_some();
    ui.checkbox(&mut is_on, "Connect places").on_hover_text("Join every place that no road of yours joins yet");
    let mut connect = is_on.then(|| document.connect.clone().unwrap_or_else(|| settings.new_connect(&document)));
    if let Some(connect) = &mut connect {
        connect_ui(ui, &document, connect);
    }
    if connect != document.connect {
        settings.joins_places = is_on;
        design.apply(Edit::set_connect(connect));
    }
}

fn connect_ui(ui: &mut Ui, document: &Document, connect: &mut Connect) {
    table_ui(ui, "connect", |ui| {
        field_row(ui, "Road class", "For the places that ask for no class of their own", |ui, label| {
            connect.class = class_choice_ui(ui, label, document, connect.class_name()).or(connect.class.take());
        });
        field_row(ui, "Loops", "From the fewest roads, to a loop wherever one shortens a trip", |ui, label| {
            let mut loops = connect.loops.map_or(0.0, f64::from);
            ui.spacing_mut().slider_width = 100.0;
            if ui.add(Slider::new(&mut loops, 0.0..=1.0).step_by(0.05).fixed_decimals(2)).labelled_by(label).changed() {
                connect.loops = units::rounded(loops, 2).try_into().ok();
            }
        });
        field_row(ui, "λ", "The penalty on climbing, for these roads", |ui, label| {
            let mut lambda = connect.lambda.get();
            number_ui(ui, label, &mut lambda, 0.0..=Lambda::MAX, "");
            connect.lambda = Lambda::new(lambda).unwrap_or(connect.lambda);
        });
    });
    if !connect.exclude.is_empty()
        && ui
            .button(format!("Restore {}", units::count(connect.exclude.len(), "deleted road")))
            .on_hover_text("Let these pairs of places be joined again")
            .clicked()
    {
        connect.exclude.clear();
    }
    if let Some(class) = document.class(connect.class_name()) {
        ui.collapsing("Limits of automatic roads", |ui| {
            class_values_ui(ui, "connect values", &mut connect.overrides, &class)
        });
    }
}
