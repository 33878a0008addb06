//! The few triangles that are made afresh for each picture.

use eframe::egui::Color32;
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::tile::GpuVertex;
use crate::editor::orbit::View;
use crate::editor::road_style::RoadStyle;
use crate::editor::test_drive::Body;
use crate::editor::theme;
use crate::road::{LaidRoad, ProfilePoint, SpanKind};
use crate::terrain::{SUN, Terrain};

const EDGING_POINTS: f64 = 1.4;
const EDGING_PIECE_POINTS: f64 = 4.0;
const FAR_LINE_POINTS: f64 = 2.2;
const MAX_LINE_VERTICES: usize = 120_000;
/// The water reaches this share of the map beyond it, which takes it into the mist.
const SEA_MARGIN: f64 = 0.25;
const MIN_VEHICLE_POINTS: f64 = 9.0;

fn add_quad(vertices: &mut Vec<GpuVertex>, corners: [DVec3; 4], normal: DVec3, colour: Color32) {
    let paint = [colour.r(), colour.g(), colour.b(), 0];
    let vertex = |corner: usize| GpuVertex {
        position: corners[corner].as_vec3().into(),
        normal: normal.as_vec3().into(),
        uv: [0.0; 2],
        paint,
    };
    vertices.extend([0, 1, 2, 0, 2, 3].map(vertex));
}

pub fn add_water(vertices: &mut Vec<GpuVertex>, terrain: &Terrain) {
    if let Some(level_m) = terrain.water_level_m() {
        let extent_m = terrain.heights().extent_m();
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| {
            (corner * extent_m + (2.0 * corner - 1.0) * SEA_MARGIN * extent_m.max_element()).extend(level_m)
        });
        add_quad(vertices, corners, DVec3::Z, Color32::BLACK);
    }
}

/// A line along each edge, as thick on screen at any distance, to show that a road is selected.
pub fn add_edging(vertices: &mut Vec<GpuVertex>, road: &LaidRoad, view: &View) {
    let metres_per_point = |at: DVec3| at.distance(view.eye) / view.focal_points();
    let edges = |at: &ProfilePoint| {
        let (left, thickness_m) = (
            DVec3::from(road.alignment.spline.frame_at(at.distance_m).left),
            EDGING_POINTS * metres_per_point(at.position),
        );
        [-0.5, 0.5].map(|side| {
            let point = at.position + left.xy().extend(-at.section.bank) * side * at.section.width_m;
            ribbon_across(point, left.cross(DVec3::Z), thickness_m, view)
        })
    };
    let (mut last, stations) = (&road.summary.stations[0], &road.summary.stations);
    for at in &stations[1..] {
        if at.distance_m - last.distance_m >= EDGING_PIECE_POINTS * metres_per_point(at.position)
            || std::ptr::eq(at, &stations[stations.len() - 1])
        {
            for ([a, b], [d, c]) in edges(last).into_iter().zip(edges(at)) {
                add_quad(
                    vertices,
                    [a, b, c, d],
                    SUN.as_dvec3() * 0.7,
                    theme::ACCENT.lerp_to_gamma(Color32::BLACK, 0.1),
                );
            }
            last = at;
        }
    }
}

/// A line along the stretches of a road that are too far off to show by themselves.
pub fn add_far_line(vertices: &mut Vec<GpuVertex>, road: &LaidRoad, view: &View) {
    let (spline, class) = (&road.alignment.spline, &road.request.class);
    let [min, max] = road.centreline().bounds();
    if vertices.len() > MAX_LINE_VERTICES
        || !view.sees(
            spline.point_at(spline.length() / 2.0),
            min.distance(max) + road.summary.climb_m + road.summary.descent_m,
        )
    {
        return;
    }
    let (colour, mut from_m) = (RoadStyle::of(class).fill().lerp_to_gamma(Color32::BLACK, 0.1), 0.0);
    while from_m < spline.length() {
        let metres_per_point = spline.point_at(from_m).distance(view.eye) / view.focal_points();
        let (to_m, thickness_m) =
            (from_m + (EDGING_PIECE_POINTS * metres_per_point).max(class.width.0), FAR_LINE_POINTS * metres_per_point);
        if 1.5 * thickness_m > class.width.0 && road.alignment.span_at(from_m) != Some(SpanKind::Tunnel) {
            let [[a, b], [d, c]] = [from_m, to_m]
                .map(|at_m| ribbon_across(spline.point_at(at_m), spline.tangent_at(at_m).into(), thickness_m, view));
            add_quad(vertices, [a, b, c, d], SUN.as_dvec3() * 0.7, colour);
        }
        from_m = to_m;
    }
}

/// The two sides of a line that faces the eye. Coarse ground may be a little above a road, so it comes a little nearer.
fn ribbon_across(point: DVec3, forward: DVec3, thickness_m: f64, view: &View) -> [DVec3; 2] {
    let point = point.lerp(view.eye, 0.01);
    let across = forward.cross(point - view.eye).normalize_or_zero() * thickness_m / 2.0;
    [point - across, point + across]
}

/// A body and a cabin. From afar it is enlarged, so that it stays in sight.
pub fn add_vehicle(vertices: &mut Vec<GpuVertex>, Body { at, forward, diameter_m, colour }: Body, view: &View) {
    let size_m = diameter_m.max(MIN_VEHICLE_POINTS * at.distance(view.eye) / view.focal_points());
    let left = DVec3::Z.cross(forward).normalize_or(DVec3::X);
    let axes = DMat3::from_cols(forward, left, forward.cross(left));
    let glass = colour.lerp_to_gamma(Color32::from_rgb(20, 28, 40), 0.75);
    let wheels = [[0.45, 0.31], [0.45, -0.31], [-0.45, 0.31], [-0.45, -0.31]]
        .map(|[x, y]| ([x, y, 0.12], [0.12, 0.05, 0.12], theme::INK));
    let body = [
        ([0.0, 0.0, 0.24], [0.72, 0.33, 0.13], colour),
        ([-0.1, 0.0, 0.46], [0.34, 0.29, 0.09], glass),
        ([-0.1, 0.0, 0.56], [0.35, 0.3, 0.012], colour),
    ];
    for (centre, half, colour) in body.into_iter().chain(wheels) {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let [normal, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
            let corners = [-u - v, u - v, u + v, v - u].map(|corner| {
                at + axes * (DVec3::from(centre) + (normal + corner) * side * DVec3::from(half)) * size_m
            });
            add_quad(vertices, corners, axes * normal * side, colour);
        }
    }
}
