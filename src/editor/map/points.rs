//! Draws the points on the map: places, waypoints, the cursor, and where a search got stuck.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use glam::Vec3Swizzles;

use super::corners::paint_corner_handle;
use super::labels::{Kind, Labels};
use crate::align::RoadError;
use crate::editor::design::Design;
use crate::editor::gesture::{Gesture, Handle};
use crate::editor::paint::{SIGN_RADIUS_POINTS, diamond, visible_runs, warning_sign};
use crate::editor::selection::Selection;
use crate::editor::theme;
use crate::editor::tools::Pick;
use crate::editor::workspace::Workspace;
use crate::project::Place;
use crate::route::NoTrack;
use crate::solve::RoadProblem;

/// More would hide the map, and slow it.
const MAX_NAMES: usize = 32;
const MAX_SIGNS: usize = 40;
const HANDLE_RADIUS_POINTS: f32 = 5.5;
const HANDLE_SPACING_POINTS: f32 = 14.0;

/// The selected road's fixed headings, and the point that its search could not get past.
pub fn paint_constraints(painter: &Painter, labels: &mut Labels, workspace: &Workspace) {
    let (Some(road), Workspace { design: Design { session, .. }, camera, .. }) =
        (workspace.design.selected_road(), workspace)
    else {
        return;
    };
    for waypoint in road.waypoints() {
        if let Some((at, heading)) = session.document().locate(&waypoint.anchor).zip(waypoint.fixed.heading) {
            let direction = heading.direction().as_vec2();
            for stroke in [Stroke::new(4.5, Color32::WHITE), Stroke::new(2.0, theme::INK)] {
                painter.arrow(camera.screen_from_map(at), 30.0 * vec2(direction.x, -direction.y), stroke);
            }
        }
    }
    if let Some(RoadProblem::Unbuildable(RoadError::NoRoute(no_route))) = session.solution.problem(road.id)
        && let NoTrack::Stuck { at, .. } = no_route.blocked
    {
        let centre = camera.screen_from_map(at);
        painter.circle(centre, 12.0, theme::FAILED_ROAD.gamma_multiply(0.3), Stroke::new(2.0, theme::FAILED_ROAD));
        labels.add_beside(Kind::Problem, "blocked here", theme::FAILED_ROAD, centre, 12.0);
    }
}

/// The line that the selected road is to follow.
pub fn paint_sketch(painter: &Painter, workspace: &Workspace) {
    let Some(sketch) = workspace.design.selected_road().and_then(|road| road.sketch) else { return };
    let (camera, reach) = (&workspace.camera, workspace.camera.screen().expand(1e4));
    let line = sketch.points.iter().map(|&point| reach.clamp(camera.screen_from_map(point)));
    for run in visible_runs(line, camera.screen()) {
        painter.line(run.clone(), Stroke::new(7.0, theme::SKETCH.gamma_multiply(0.22)));
        painter.extend(Shape::dotted_line(&run, theme::SKETCH, 7.0, 1.5));
    }
}

pub fn paint_pads(painter: &Painter, workspace: &Workspace) {
    let camera = &workspace.camera;
    for place in &workspace.design.session.document().places {
        let radius = (place.pad.map_or(0.0, f64::from) / camera.metres_per_point()) as f32;
        if radius > 5.0 && camera.screen().expand(radius).contains(camera.screen_from_map(place.at)) {
            painter.circle(
                camera.screen_from_map(place.at),
                radius,
                theme::ROAD.gamma_multiply(0.55),
                Stroke::new(1.0, theme::INK),
            );
        }
    }
}

/// A warning sign at each broken limit, which is named if its road is selected.
pub fn paint_violations(painter: &Painter, labels: &mut Labels, workspace: &Workspace) {
    let mut signs = 0;
    for road in &workspace.design.session.solution.roads {
        if signs >= MAX_SIGNS && workspace.design.selection.road_id() != Some(road.id) {
            continue;
        }
        let mut last_at: Option<Pos2> = None;
        for violation in &road.violations {
            let at = workspace.camera.screen_from_map(violation.at) - vec2(0.0, 14.0);
            if last_at.is_some_and(|last_at| last_at.distance(at) < 26.0) || !workspace.camera.screen().contains(at) {
                continue;
            }
            warning_sign(painter, at);
            labels.avoid_mark(at, SIGN_RADIUS_POINTS);
            if workspace.design.selection.road_id() == Some(road.id) {
                labels.add_beside(Kind::Problem, violation.kind.words(), theme::FAILED_ROAD, at, SIGN_RADIUS_POINTS);
            }
            (last_at, signs) = (Some(at), signs + 1);
        }
    }
}

pub fn paint_handles(painter: &Painter, labels: &mut Labels, workspace: &Workspace, hovered: Pick) {
    let (selection, is_in_crowd) = (&workspace.design.selection, workspace.layers.shows_crowd());
    let mut drawn: Vec<Pos2> = Vec::new();
    for (handle, at) in workspace.handles() {
        let (centre, is_hovered) = (workspace.camera.screen_from_map(at), hovered == Pick::Handle(handle));
        let (is_selected, is_alone) = match handle {
            Handle::Place(id) => (selection.has_place(id), *selection == Selection::Place(id)),
            Handle::Waypoint { road, .. } => (selection.has_road(road), selection.road_id() == Some(road)),
            Handle::Radius { .. } | Handle::Leg { .. } => {
                let is_active = is_hovered || workspace.gesture == Gesture::Dragging(handle);
                paint_corner_handle(painter, labels, workspace, handle, centre, is_active);
                continue;
            }
            Handle::Offset { .. } => {
                let reach = HANDLE_RADIUS_POINTS + if is_hovered { 3.0 } else { 1.5 };
                diamond(painter, centre, reach, theme::SKETCH);
                labels.avoid_mark(centre, reach);
                continue;
            }
        };
        // Places come first, so it is the waypoints around a village that give way.
        let is_piled = || drawn.iter().any(|other| other.distance(centre) < HANDLE_SPACING_POINTS);
        if !is_hovered && !is_alone && (is_in_crowd || (!is_selected && is_piled())) {
            continue;
        }
        let own = workspace.selection_for(Pick::Handle(handle));
        let radius = match handle {
            Handle::Waypoint { .. } if !is_selected => 3.0,
            _ if matches!(own, Selection::Road { via: Some(_), .. }) => 4.0,
            _ => HANDLE_RADIUS_POINTS,
        };
        let fill = if own == *selection || (is_selected && !is_alone) { theme::ACCENT } else { theme::ROAD };
        painter.circle(centre, radius + if is_hovered { 1.5 } else { 0.0 }, fill, Stroke::new(1.6, theme::INK));
        labels.avoid_mark(centre, radius);
        drawn.push(centre);
        if matches!(handle, Handle::Place(_)) {
            painter.circle_filled(centre, 2.0, theme::INK);
        }
    }
    name_places(labels, workspace, hovered);
}

/// The selected place and the one under the pointer come first, and in a crowd only they are named.
fn name_places(labels: &mut Labels, workspace: &Workspace, hovered: Pick) {
    let Workspace { design: Design { session, selection, .. }, camera, .. } = workspace;
    let is_first =
        |place: &&Place| *selection == Selection::Place(place.id) || hovered == Pick::Handle(Handle::Place(place.id));
    let visible =
        || session.document().places.iter().filter(|place| camera.screen().contains(camera.screen_from_map(place.at)));
    let most = if workspace.layers.shows_crowd() { 0 } else { MAX_NAMES };
    for place in visible().filter(is_first).chain(visible().take(most).filter(|place| !is_first(place))) {
        labels.add_beside(Kind::Place, &place.name, theme::INK, camera.screen_from_map(place.at), HANDLE_RADIUS_POINTS);
    }
}

/// The point that the profile is hovered at.
pub fn paint_cursor(painter: &Painter, workspace: &Workspace) {
    let Some(laid) = workspace.design.selected_whole() else { return };
    if let Some(distance_m) = workspace.hover.along_road_m() {
        let centre = workspace.camera.screen_from_map(laid.alignment.spline.point_at(distance_m).xy());
        painter.circle_stroke(centre, 7.0, Stroke::new(4.0, theme::INK));
        painter.circle_stroke(centre, 7.0, Stroke::new(2.0, Color32::WHITE));
    }
}
