//! Draws the roads, their points and the travelling marker.

use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::{DVec3, Vec3Swizzles};

use super::picking::{Handle, Pick};
use super::strokes::{halo_text, visible_runs};
use super::{Camera, Gesture};
use crate::curve::Spline;
use crate::curve::hermite::Cubic;
use crate::editor::theme;
use crate::editor::workspace::{Selection, Workspace};
use crate::project::Road;

const THINNEST_ROAD_POINTS: f32 = 2.6;
/// Curves are drawn as straight pieces about this long.
const PIECE_POINTS: f32 = 3.0;

pub fn paint_roads(painter: &Painter, workspace: &Workspace, hovered: Pick) {
    let is_selected = |road: &&Road| Some(road.id) == workspace.selection.road_id();
    let roads = &workspace.session.document().roads;
    for road in roads.iter().filter(|road| !is_selected(road)) {
        let is_hovered = matches!(hovered, Pick::Road { id, .. } if id == road.id);
        paint_road(
            painter,
            workspace,
            road,
            if is_hovered { theme::ROAD.lerp_to_gamma(theme::ACCENT, 0.45) } else { theme::ROAD },
        );
    }
    if let Some(road) = roads.iter().find(is_selected) {
        paint_road(painter, workspace, road, theme::ACCENT);
    }
}

fn paint_road(painter: &Painter, workspace: &Workspace, road: &Road, colour: Color32) {
    let Workspace { camera, session, .. } = workspace;
    let outcome = session.solution.road(road.id).map(|solved| &solved.outcome);
    if let Some(Ok(laid)) = outcome {
        let width = ((laid.request.width_m / camera.metres_per_point()) as f32).max(THINNEST_ROAD_POINTS);
        let runs = visible_runs(flatten(&laid.spline, camera), camera.screen().expand(width));
        for stroke in [Stroke::new(width + 2.2, theme::INK), Stroke::new(width, colour)] {
            for run in &runs {
                paint_band(painter, run, stroke);
            }
        }
        return;
    }
    // A road that failed, or has yet to be solved, shows as the straight lines it was asked to join.
    let waypoints = road.waypoints().filter_map(|waypoint| session.document().locate(&waypoint.anchor));
    let stroke = Stroke::new(2.0, if outcome.is_some() { theme::FAILED_ROAD } else { theme::INK });
    let reach = camera.screen().expand(1e4);
    for run in visible_runs(waypoints.map(|point| reach.clamp(camera.screen_from_map(point))), camera.screen()) {
        painter.extend(Shape::dashed_line(&run, stroke, 8.0, 6.0));
    }
}

/// egui's mitred joins throw spikes where a wide line turns tightly, so wide ones are built from round-ended pieces.
fn paint_band(painter: &Painter, run: &[Pos2], stroke: Stroke) {
    if stroke.width < 8.0 {
        painter.line(run.to_vec(), stroke);
        return;
    }
    for pair in run.windows(2) {
        painter.line_segment([pair[0], pair[1]], stroke);
    }
    for &point in run {
        painter.circle_filled(point, stroke.width / 2.0, stroke.color);
    }
}

fn flatten(spline: &Spline, camera: &Camera) -> Vec<Pos2> {
    let on_screen = |point: DVec3| camera.screen_from_map(point.xy());
    let mut points = vec![on_screen(spline.point_at(0.0))];
    for (pair, distances_m) in spline.knots().windows(2).zip(spline.knot_distances().windows(2)) {
        let cubic = Cubic::between(&pair[0], &pair[1]);
        let length = ((distances_m[1] - distances_m[0]) / camera.metres_per_point()) as f32;
        let is_near = Rect::from_pos(on_screen(cubic.position(0.5))).expand(length).intersects(camera.screen());
        let pieces = if is_near { (length / PIECE_POINTS).ceil().clamp(1.0, 96.0) as u32 } else { 1 };
        for piece in 1..=pieces {
            let point = on_screen(cubic.position(f64::from(piece) / f64::from(pieces)));
            if point.distance(points[points.len() - 1]) > PIECE_POINTS / 2.0 {
                points.push(point);
            }
        }
    }
    points.push(on_screen(spline.point_at(spline.length())));
    points
}

pub fn paint_handles(painter: &Painter, workspace: &Workspace, hovered: Pick) {
    let document = workspace.session.document();
    for (handle, at) in workspace.handles() {
        let centre = workspace.camera.screen_from_map(at);
        let grown = if hovered == Pick::Handle(handle) { 1.5 } else { 0.0 };
        let selection = workspace.selection_for(Pick::Handle(handle));
        let fill = if selection == workspace.selection { theme::ACCENT } else { theme::ROAD };
        let is_via = matches!(selection, Selection::Road { via: Some(_), .. });
        painter.circle(centre, grown + if is_via { 4.0 } else { 5.5 }, fill, Stroke::new(1.6, theme::INK));
        if let Handle::Place(id) = handle
            && let Some(place) = document.place(id)
        {
            painter.circle_filled(centre, 2.0, theme::INK);
            halo_text(painter, centre + vec2(9.0, -5.0), Align2::LEFT_BOTTOM, &place.name, 14.5, theme::INK);
        }
    }
    if let Gesture::Drawing(clicked) = &workspace.gesture {
        for point in clicked.iter().filter_map(|anchor| document.locate(anchor)) {
            painter.circle(workspace.camera.screen_from_map(point), 5.5, theme::ACCENT, Stroke::new(1.6, theme::INK));
        }
    }
}

/// The travelling marker, and the point that the profile is hovered at.
pub fn paint_markers(painter: &Painter, workspace: &Workspace) {
    let Some(laid) = workspace.selection.road_id().and_then(|id| workspace.session.solution.laid(id)) else { return };
    let frame = laid.spline.frame_at(workspace.marker_m);
    let centre = workspace.camera.screen_from_map(DVec3::from(frame.position).xy());
    let left = vec2(frame.left[0] as f32, -frame.left[1] as f32);
    let forward = vec2(-left.y, left.x);
    let corners =
        vec![centre + 9.0 * forward, centre - 6.0 * forward - 5.5 * left, centre - 6.0 * forward + 5.5 * left];
    painter.add(Shape::convex_polygon(corners, theme::MARKER, Stroke::new(1.3, Color32::WHITE)));
    if let Some(distance_m) = workspace.profile_hover_m.or(workspace.map_hover_m) {
        let centre = workspace.camera.screen_from_map(laid.spline.point_at(distance_m).xy());
        painter.circle_stroke(centre, 7.0, Stroke::new(4.0, theme::INK));
        painter.circle_stroke(centre, 7.0, Stroke::new(2.0, Color32::WHITE));
    }
}
