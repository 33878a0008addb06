//! Roads and places as one picture, for views with more of them than the UI thread can outline in a frame.

use std::sync::Arc;

use tiny_skia::{FillRule, PathBuilder, Pixmap, Transform};

use super::layer::Raster;
use super::stroking::{ink, stroke_road, symbol_points};
use crate::editor::background::Same;
use crate::editor::camera::Camera;
use crate::editor::colouring::Colouring;
use crate::editor::road_style::RoadStyle;
use crate::editor::selection::Group;
use crate::editor::theme;
use crate::road::{LaidRoad, ProfilePoint, SpanKind};
use crate::solve::Solution;
use crate::task::Task;
use crate::terrain::Shot;

/// The length of road that is outlined at most, with each road and place counting for a little more.
const MAX_POINTS: f64 = 9000.0;
const POINTS_PER_ITEM: f64 = 40.0;
#[derive(Clone, PartialEq)]
pub struct CrowdOrder {
    pub solution: Same<Solution>,
    pub shot: Shot,
    pub colouring: Colouring,
    pub group: Option<Arc<Group>>,
}

pub fn is_crowded(solution: &Solution, camera: &Camera) -> bool {
    let [min, max] = camera.bounds(0.0);
    let road_points = |laid: &LaidRoad| {
        let [low, high] = laid.centreline().bounds();
        let share = ((high.min(max) - low.max(min) + 1.0) / (high - low + 1.0)).min_element();
        if share > 0.0 {
            POINTS_PER_ITEM + share * laid.alignment.spline.length() / camera.metres_per_point()
        } else {
            0.0
        }
    };
    let roads = solution.roads.iter().filter_map(|road| Some(road_points(road.laid()?)));
    let places = solution.places.iter().filter(|place| place.at.clamp(min, max) == place.at).map(|_| POINTS_PER_ITEM);
    let mut total = 0.0;
    places.chain(roads).any(|points| {
        total += points;
        total > MAX_POINTS
    })
}

pub fn paint(CrowdOrder { solution, shot, colouring, group }: CrowdOrder, _: &Task) -> Option<Raster> {
    let mut pixmap = Pixmap::new(shot.size[0] as u32, shot.size[1] as u32)?;
    let (scale, group) = (shot.pixels_per_point, group.unwrap_or_default());
    let laid = solution.roads.iter().filter_map(|road| Some((road, road.laid()?)));
    let visible: Vec<_> = laid.filter(|(_, laid)| laid.centreline().comes_into(shot.bounds())).collect();
    // Symbols shrink where they would otherwise cover the map.
    let size = (300.0 / visible.len().max(solution.places.len() / 4) as f32).sqrt().clamp(0.55, 1.0) * scale;
    let width = |laid: &LaidRoad| {
        let width_m = f64::from(laid.request.class.width);
        (symbol_points(width_m) * size).max((width_m / shot.metres_per_pixel) as f32)
    };
    for (_, laid) in &visible {
        let casing = |at: &ProfilePoint| (at.span != Some(SpanKind::Tunnel)).then_some(theme::INK);
        stroke_road(&mut pixmap, &shot, laid, width(laid) + 2.2 * size, casing);
    }
    for (road, laid) in &visible {
        let plain = match road.violations[..] {
            _ if group.roads.contains(&road.id) => theme::ACCENT,
            [] => RoadStyle::of(&laid.request.class).fill(),
            _ => theme::ROAD.lerp_to_gamma(theme::FAILED_ROAD, 0.5),
        };
        stroke_road(&mut pixmap, &shot, laid, width(laid), |at| colouring.colour(laid, at).or(Some(plain)));
    }
    for place in &solution.places {
        let centre = shot.pixels_from_map(place.at).as_vec2();
        let fill = if group.places.contains(&place.id) { theme::ACCENT } else { theme::ROAD };
        for (radius, colour) in [(5.4, theme::INK), (3.8, fill)] {
            let disc = PathBuilder::from_circle(centre.x, centre.y, radius * size)?;
            pixmap.fill_path(&disc, &ink(colour), FillRule::Winding, Transform::identity(), None);
        }
    }
    Some(Raster { shot, pixels: pixmap.take() })
}
