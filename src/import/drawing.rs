//! Turns one line into the corners and marks of a drawn road.

use glam::DVec2;

use super::corners::Fit;
use super::feature::{Attributes, LinePoint};
use crate::curve::fillet::{Vertex, turn_rad};
use crate::curve::polyline::{Polyline, simplified};
use crate::project::{Road, Waypoint};
use crate::quantity::units;
use crate::road::values::Metres;
use crate::road::{GradeRule, Mark, Plan};

/// How far the road may be from a value at a point that gets no mark.
const HEIGHT_TOLERANCE_M: f64 = 0.1;
const WIDTH_TOLERANCE_M: f64 = 0.1;
const BANK_TOLERANCE_PERCENT: f64 = 0.3;

/// Sets all of `road` but its ends' anchors. A ring's last point repeats its first.
pub fn draw(road: &mut Road, points: &[LinePoint], attributes: &Attributes, fit: Fit) {
    let plan: Vec<DVec2> = points.iter().map(|point| point.at).collect();
    let ends = [plan[0], plan[plan.len() - 1]].map(|end| rounded(end, 3));
    (road.from, road.to, road.plan) = (ends[0].into(), ends[1].into(), Plan::Drawn);
    road.via = corners_of(&plan, fit);
    if let ([_, second, .., before_last, _], true) = (&plan[..], ends[0] == ends[1]) {
        let [arriving, leaving] = [plan[0] - before_last, second - plan[0]];
        road.from.radius = radius_in_figures(
            fit.lone_radius_m(turn_rad(arriving, leaving), 0.3 * arriving.length().min(leaving.length())),
        );
    }
    let whole = Mark {
        span: attributes.span,
        layer: attributes.layer.filter(|&layer| layer != attributes.span.map_or(0, |span| span.usual_layer())),
        grade: points.iter().all(|point| point.height_m.is_some()).then_some(GradeRule::Free),
        ..Mark::stretch(ends[0], ends[1])
    };
    road.marks =
        whole.shapes_profile().then_some(whole).into_iter().chain(point_marks(points)).map(Into::into).collect();
}

pub fn corners_of(plan: &[DVec2], fit: Fit) -> Vec<Waypoint> {
    let corner = |vertex: Vertex| {
        let mut waypoint = Waypoint::from(rounded(vertex.at, 3));
        waypoint.radius = radius_in_figures(vertex.radius_m);
        waypoint
    };
    fit.corners(plan).into_iter().map(corner).collect()
}

fn radius_in_figures(radius_m: f64) -> Option<Metres> {
    ((10.0 * radius_m).floor() / 10.0).clamp(0.5, 100_000.0).try_into().ok()
}

fn rounded(point: DVec2, decimals: i32) -> DVec2 {
    point.map(|metres| units::rounded(metres, decimals))
}

/// Only where a value departs from the straight run between its neighbours.
fn point_marks(points: &[LinePoint]) -> impl Iterator<Item = Mark> {
    let plan: Vec<DVec2> = points.iter().map(|point| point.at).collect();
    let along_m = Polyline::new(&plan).distances_m().to_vec();
    let telling = |value: fn(&LinePoint) -> Option<f64>, tolerance: f64| -> Vec<(usize, f64)> {
        let known: Vec<(usize, f64)> =
            points.iter().enumerate().filter_map(|(index, point)| Some((index, value(point)?))).collect();
        let graph: Vec<DVec2> = known.iter().map(|&(index, value)| DVec2::new(along_m[index], value)).collect();
        let miss = |[from, at, to]: [DVec2; 3]| {
            (at.y - from.y - (to.y - from.y) * (at.x - from.x) / (to.x - from.x).max(1e-9)).abs()
        };
        simplified(&graph, tolerance, miss).into_iter().filter_map(|kept| known.get(kept).copied()).collect()
    };
    let mut marks: Vec<Mark> = plan.iter().map(|&at| Mark::point(rounded(at, 3))).collect();
    for (index, height_m) in telling(|point| point.height_m, HEIGHT_TOLERANCE_M) {
        marks[index].height = units::rounded(height_m, 2).try_into().ok();
    }
    let widths = telling(|point| point.width_m, WIDTH_TOLERANCE_M);
    let is_even = widths.windows(2).all(|pair| (pair[0].1 - pair[1].1).abs() < WIDTH_TOLERANCE_M);
    for (index, width_m) in widths.into_iter().filter(|_| !is_even) {
        marks[index].width = units::rounded(width_m, 2).try_into().ok();
    }
    for (index, percent) in telling(|point| point.bank_percent, BANK_TOLERANCE_PERCENT) {
        marks[index].bank = units::rounded(percent, 1).try_into().ok();
    }
    marks.into_iter().filter(|mark| !mark.asks_nothing())
}
