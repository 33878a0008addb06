//! The figures of the selected road's detour bound.

use eframe::egui::{RichText, Ui};

use crate::editor::map::{LEMMA_IN_WORDS, LEMMA_NAME, TIGHT_IN_WORDS, TIGHT_NAME};
use crate::editor::theme;
use crate::editor::widgets::{fact_row, table_ui};
use crate::editor::workspace::Workspace;
use crate::quantity::units;
use crate::road::{Ellipse, LaidRoad};

pub fn bound_ui(ui: &mut Ui, workspace: &mut Workspace, laid: &LaidRoad) {
    let size = |ellipse: Ellipse| {
        format!("{} × {}", units::metres(2.0 * ellipse.semi_major_m), units::metres(2.0 * ellipse.semi_minor_m))
    };
    for (index, leg) in laid.legs.iter().enumerate() {
        if laid.legs.len() > 1 {
            ui.label(format!("Leg {}", index + 1));
        }
        table_ui(ui, &format!("leg {index}"), |ui| {
            fact_row(
                ui,
                "Distance D",
                "The straight distance between the ends, in plan",
                units::metres(leg.bound.chord_m()),
            );
            let gradient = format!("{:.0}%", 100.0 * workspace.shown_gradient(leg));
            fact_row(ui, "Slope G", "The steepest slope met on the straight line, or on the whole map", gradient);
            fact_row(ui, "Detour ratio", "The road's length in plan, over D", format!("×{:.2}", leg.detour_ratio()));
            let lemma =
                if leg.bound.lemma_holds { size(workspace.shown_lemma(laid, leg)) } else { "doesn't apply".into() };
            let tight = RichText::new(size(leg.bound.tight)).color(theme::on_panel(ui, theme::TIGHT));
            fact_row(ui, TIGHT_NAME, TIGHT_IN_WORDS, tight);
            fact_row(ui, LEMMA_NAME, LEMMA_IN_WORDS, RichText::new(lemma).color(theme::on_panel(ui, theme::LEMMA)));
        });
    }
    super::view_bar::searched_ground_ui(ui, &mut workspace.settings);
    ui.checkbox(&mut workspace.settings.uses_map_wide_gradient, "Take G from the whole map")
        .on_hover_text("Use the steepest slope anywhere, as the published lemma does. On real mountains the rough limit is then far larger than the map");
}
