//! Colours and spacing: dark, quiet panels around a light map.

use eframe::egui::style::ScrollStyle;
use eframe::egui::{Color32, Context, CornerRadius, Stroke, TextStyle, Theme, vec2};

use crate::project::ZoneKind;

pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 46);
pub const ERROR: Color32 = Color32::from_rgb(255, 112, 100);
pub const PANEL: Color32 = Color32::from_rgb(31, 34, 39);
pub const BACKDROP: Color32 = Color32::from_rgb(20, 22, 26);
/// Outlines and text on the map.
pub const INK: Color32 = Color32::from_rgb(38, 32, 28);
pub const ROAD: Color32 = Color32::from_rgb(255, 252, 242);
pub const FAILED_ROAD: Color32 = Color32::from_rgb(214, 38, 30);
pub const LEMMA: Color32 = Color32::from_rgb(158, 84, 230);
pub const TIGHT: Color32 = Color32::from_rgb(20, 132, 232);
pub const MARKER: Color32 = Color32::from_rgb(228, 52, 64);
pub const CUT: Color32 = Color32::from_rgb(206, 74, 52);
pub const FILL: Color32 = Color32::from_rgb(52, 128, 214);
pub const WATER: Color32 = Color32::from_rgb(150, 214, 226);
pub const BRIDGE: Color32 = Color32::from_rgb(226, 226, 220);
pub const TUNNEL: Color32 = Color32::from_rgb(176, 122, 232);
pub const LOCKED: Color32 = Color32::from_rgb(24, 92, 196);
pub const GROUND: Color32 = Color32::from_rgb(128, 150, 112);

pub fn zone(kind: ZoneKind) -> Color32 {
    match kind {
        ZoneKind::Forbid => Color32::from_rgb(214, 44, 52),
        ZoneKind::Avoid => Color32::from_rgb(150, 70, 200),
        ZoneKind::Prefer => Color32::from_rgb(10, 176, 168),
    }
}

pub fn install(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, |style| {
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.scroll = ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        for (text_style, size) in
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 16.0)]
        {
            style.text_styles.entry(text_style).and_modify(|font| font.size = size);
        }
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BACKDROP);
        visuals.selection.bg_fill = Color32::from_rgb(112, 78, 26);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 170));
        visuals.slider_trailing_fill = true;
        (visuals.error_fg_color, visuals.warn_fg_color) = (ERROR, ACCENT);
        visuals.weak_text_color = Some(Color32::from_gray(150));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(208);
        widgets.inactive.fg_stroke.color = Color32::from_gray(220);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) =
            (Color32::from_rgb(56, 61, 69), Color32::from_rgb(49, 54, 61));
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}
