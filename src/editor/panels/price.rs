//! What a road's price is made of.

use eframe::egui::{Rect, Sense, Ui, vec2};

use crate::editor::theme;
use crate::editor::widgets::{fact_row, table_ui};
use crate::quantity::units;
use crate::road::Price;

const BAR_POINTS: f32 = 70.0;

pub fn price_ui(ui: &mut Ui, price: &Price) {
    let parts = [
        ("Distance", "Each metre of road", price.length),
        ("Climbing", "What λ adds for its rise and fall", price.climbing),
        ("Bends", "For turning, and more for turning tightly or in a curl", price.turning + price.curling),
        ("Earthwork", "Cut and fill over the whole cross-section", price.earthwork),
        ("Walls", "For holding it on a hillside too steep for an embankment", price.walls),
        ("Bridges, tunnels", "On top of their length", price.spans),
        ("Zones", "Ground to avoid costs more, and preferred ground less", price.zones),
    ];
    table_ui(ui, "price", |ui| {
        let tooltip =
            "What the search makes as small as it can: the length of straight, level road that would cost as much";
        fact_row(ui, "In all", tooltip, units::metres(price.total()));
        for (name, tooltip, part) in parts.into_iter().filter(|(.., part)| part.abs() >= 0.005 * price.total()) {
            let share = (part / price.total()) as f32;
            ui.weak(name).on_hover_text(tooltip);
            ui.horizontal(|ui| {
                let (room, _) = ui.allocate_exact_size(vec2(BAR_POINTS, 8.0), Sense::hover());
                ui.painter().rect_filled(room, 2.0, ui.visuals().widgets.inactive.bg_fill);
                ui.painter().rect_filled(
                    Rect::from_min_size(room.min, vec2(BAR_POINTS * share.abs().min(1.0), 8.0)),
                    2.0,
                    theme::ACCENT,
                );
                ui.label(format!("{:.0}%", 100.0 * share));
            });
            ui.end_row();
        }
    });
}
