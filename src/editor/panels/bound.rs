//! The figures behind the selected road's detour limit.

use eframe::egui::{RichText, Ui};

use crate::editor::map::{LEMMA_IN_WORDS, LEMMA_NAME, LIMIT_IN_WORDS, shown_gradient, shown_lemma};
use crate::editor::settings::Settings;
use crate::editor::theme;
use crate::editor::widgets::{fact_row, table_ui};
use crate::quantity::units;
use crate::road::{Ellipse, LaidRoad};
use crate::terrain::Terrain;

pub fn bound_ui(ui: &mut Ui, laid: &LaidRoad, terrain: &Terrain, settings: &mut Settings) {
    let size = |ellipse: Ellipse| {
        format!("{} × {}", units::metres(2.0 * ellipse.semi_major_m), units::metres(2.0 * ellipse.semi_minor_m))
    };
    ui.weak(LIMIT_IN_WORDS);
    for (index, leg) in laid.legs.iter().enumerate() {
        if laid.legs.len() > 1 {
            ui.label(format!("Leg {}", index + 1));
        }
        table_ui(ui, &format!("leg {index}"), |ui| {
            let limit = RichText::new(size(leg.bound.tight)).color(theme::on_panel(ui, theme::LIMIT));
            fact_row(ui, "Size", "Along the straight line, and across it", limit);
            fact_row(
                ui,
                "Distance D",
                "The straight distance between the ends, in plan",
                units::metres(leg.bound.chord_m()),
            );
            fact_row(ui, "Detour ratio", "The road's length in plan, over D", format!("×{:.2}", leg.detour_ratio()));
            if let Some(lemma) = shown_lemma(leg, laid.request.lambda, terrain, settings) {
                let gradient = format!("{:.0}%", 100.0 * shown_gradient(leg, terrain, settings));
                fact_row(ui, "Slope G", "The steepest slope met on the straight line, or on the whole map", gradient);
                fact_row(
                    ui,
                    LEMMA_NAME,
                    LEMMA_IN_WORDS,
                    RichText::new(size(lemma)).color(theme::on_panel(ui, theme::LEMMA)),
                );
            }
        });
    }
    super::view_bar::searched_ground_ui(ui, settings);
    if laid.legs.iter().any(|leg| leg.bound.lemma_holds) {
        ui.checkbox(&mut settings.shows_lemma, "Draw the lemma's ellipse").on_hover_text(LEMMA_IN_WORDS);
        ui.checkbox(&mut settings.uses_map_wide_gradient, "Take G from the whole map")
            .on_hover_text("Use the steepest slope anywhere, as the published lemma does. On real mountains its ellipse is then far larger than the map");
    }
}
