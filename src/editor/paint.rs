//! Drawing that the map, the tools and the 3D view share.

use std::sync::Arc;

use eframe::egui::epaint::TextShape;
use eframe::egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, TextureId, Vec2, pos2, vec2};

use super::theme;

/// The stretches of a line that may be on screen. Zoomed in, the rest would be costly to dash or outline.
pub fn visible_runs(points: impl IntoIterator<Item = Pos2>, screen: Rect) -> Vec<Vec<Pos2>> {
    let mut runs: Vec<Vec<Pos2>> = Vec::new();
    let (mut previous, mut is_running) = (None, false);
    for point in points {
        let Some(from) = previous.replace(point) else { continue };
        let is_visible = Rect::from_two_pos(from, point).intersects(screen);
        match runs.last_mut() {
            Some(run) if is_visible && is_running => run.push(point),
            _ if is_visible => runs.push(vec![from, point]),
            _ => {}
        }
        is_running = is_visible;
    }
    runs
}

/// For [`halo_text`].
pub fn label_galley(painter: &Painter, text: String, size: f32) -> Arc<Galley> {
    painter.layout_no_wrap(text, FontId::proportional(size), Color32::PLACEHOLDER)
}

/// Text with a pale outline, which reads on any ground. It is turned clockwise about its top left corner.
pub fn halo_text(painter: &Painter, corner: Pos2, angle_rad: f32, galley: Arc<Galley>, colour: Color32) {
    let halo = (0..8_u8).map(|eighth| {
        (1.3 * Vec2::angled(f32::from(eighth) * std::f32::consts::FRAC_PI_4), Color32::from_white_alpha(190))
    });
    // Twice, since the font is light.
    for (offset, colour) in halo.chain([(Vec2::ZERO, colour); 2]) {
        painter.add(TextShape::new(corner + offset, galley.clone(), colour).with_angle(angle_rad));
    }
}

/// A circle that shows on any ground.
pub fn ring(painter: &Painter, centre: Pos2, radius: f32, colour: Color32) {
    painter.circle_stroke(centre, radius, Stroke::new(3.5, Color32::from_white_alpha(colour.a() / 2)));
    painter.circle_stroke(centre, radius, Stroke::new(1.5, colour));
}

pub fn plate_colour(painter: &Painter) -> Color32 {
    painter.ctx().global_style().visuals.panel_fill.gamma_multiply(0.92)
}

pub fn text_colour(painter: &Painter) -> Color32 {
    painter.ctx().global_style().visuals.text_color()
}

/// Text on a plate of the panels' colour.
pub fn plate(painter: &Painter, corner: Pos2, text: String, colour: Color32) -> Rect {
    let galley =
        painter.layout(text, FontId::proportional(13.0), colour, (painter.clip_rect().width() - 60.0).min(560.0));
    let padding = vec2(9.0, 5.0);
    let rect = Rect::from_min_size(corner, galley.size() + 2.0 * padding);
    painter.rect_filled(rect, 5.0, plate_colour(painter));
    painter.galley(rect.min + padding, galley, colour);
    rect
}

/// All of a texture, stretched over a rectangle.
pub fn picture(painter: &Painter, texture: TextureId, rect: Rect) {
    painter.image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
}

pub const SIGN_RADIUS_POINTS: f32 = 8.5;

pub fn warning_sign(painter: &Painter, at: Pos2) {
    let corners = vec![at - vec2(0.0, 9.0), at + vec2(SIGN_RADIUS_POINTS, 6.0), at + vec2(-SIGN_RADIUS_POINTS, 6.0)];
    painter.add(Shape::convex_polygon(corners, theme::FAILED_ROAD, Stroke::new(1.2, Color32::WHITE)));
    painter.text(at, Align2::CENTER_CENTER, "!", FontId::proportional(12.0), Color32::WHITE);
}

pub fn diamond(painter: &Painter, centre: Pos2, reach: f32, fill: Color32) {
    let corners = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| centre + reach * way);
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.6, Color32::WHITE)));
}
