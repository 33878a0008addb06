//! Roads as lines in a picture.

use eframe::egui::Color32;
use glam::Vec3Swizzles;
use tiny_skia::{LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::road::{LaidRoad, ProfilePoint};
use crate::terrain::Shot;

/// Zoomed out, a road of 6 m is drawn this wide, and others in proportion to the root of their width.
const SYMBOL_POINTS: f32 = 3.0;
const PIECE_PIXELS: f64 = 2.0;

pub fn symbol_points(width_m: f64) -> f32 {
    (SYMBOL_POINTS * (width_m as f32 / 6.0).sqrt()).clamp(1.6, 5.0)
}

pub fn ink(colour: Color32) -> Paint<'static> {
    let (mut paint, [red, green, blue, alpha]) = (Paint::default(), colour.to_srgba_unmultiplied());
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

/// Strokes each run of a road that has one colour, and leaves out those that have none.
pub fn stroke_road(
    pixmap: &mut Pixmap,
    shot: &Shot,
    road: &LaidRoad,
    width_pixels: f32,
    colour_at: impl Fn(&ProfilePoint) -> Option<Color32>,
) {
    let stations = &road.summary.stations;
    let stride = ((PIECE_PIXELS * shot.metres_per_pixel / stations[1].distance_m) as usize).max(1);
    let sparse: Vec<&ProfilePoint> = stations.iter().step_by(stride).chain(stations.last()).collect();
    let stroke =
        Stroke { width: width_pixels, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
    let mut start = 0;
    for run in sparse.chunk_by(|a, b| colour_at(a) == colour_at(b)) {
        let mut path = PathBuilder::new();
        for (index, station) in sparse[start..].iter().take(run.len() + 1).enumerate() {
            let at = shot.pixels_from_map(station.position.xy()).as_vec2();
            if index == 0 { path.move_to(at.x, at.y) } else { path.line_to(at.x, at.y) }
        }
        if let Some((path, colour)) = path.finish().zip(colour_at(run[0])) {
            pixmap.stroke_path(&path, &ink(colour), &stroke, Transform::identity(), None);
        }
        start += run.len();
    }
}
