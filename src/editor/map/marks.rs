//! Draws the points on the map: places, waypoints, markers, and where a search got stuck.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, vec2};
use glam::{DVec3, Vec3Swizzles};

use super::Gesture;
use super::picking::{Handle, Pick};
use super::strokes::halo_text;
use crate::editor::theme;
use crate::editor::workspace::{Selection, Workspace};
use crate::road::RoadError;
use crate::route::NoTrack;
use crate::solve::RoadProblem;

/// The selected road's fixed headings, and the point that its search could not get past.
pub fn paint_constraints(painter: &Painter, workspace: &Workspace) {
    let (Some(road), Workspace { camera, session, .. }) = (workspace.selected_road(), workspace) else { return };
    for waypoint in road.waypoints() {
        if let Some((at, heading)) = session.document().locate(&waypoint.anchor).zip(waypoint.fixed.heading) {
            let direction = heading.direction().as_vec2();
            for stroke in [Stroke::new(4.5, Color32::WHITE), Stroke::new(2.0, theme::INK)] {
                painter.arrow(camera.screen_from_map(at), 30.0 * vec2(direction.x, -direction.y), stroke);
            }
        }
    }
    if let Some(RoadProblem::Laying(RoadError::NoRoute(no_route))) = session.solution.problem(road.id)
        && let NoTrack::Stuck { at, .. } = no_route.blocked
    {
        let centre = camera.screen_from_map(at);
        painter.circle(centre, 12.0, theme::FAILED_ROAD.gamma_multiply(0.3), Stroke::new(2.0, theme::FAILED_ROAD));
        halo_text(painter, centre + vec2(0.0, 14.0), Align2::CENTER_TOP, "blocked here", 13.0, theme::FAILED_ROAD);
    }
}

pub fn paint_pads(painter: &Painter, workspace: &Workspace) {
    let camera = &workspace.camera;
    for place in &workspace.session.document().places {
        if let Some(pad) = place.pad {
            let radius = (f64::from(pad) / camera.metres_per_point()) as f32;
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
pub fn paint_flaws(painter: &Painter, workspace: &Workspace) {
    for road in &workspace.session.solution.roads {
        let mut last_at: Option<Pos2> = None;
        for flaw in &road.flaws {
            let at = workspace.camera.screen_from_map(flaw.at) - vec2(0.0, 14.0);
            if last_at.is_some_and(|last_at| last_at.distance(at) < 26.0) || !workspace.camera.screen().contains(at) {
                continue;
            }
            let corners = vec![at - vec2(0.0, 9.0), at + vec2(8.5, 6.0), at + vec2(-8.5, 6.0)];
            painter.add(Shape::convex_polygon(corners, theme::FAILED_ROAD, Stroke::new(1.2, Color32::WHITE)));
            painter.text(at, Align2::CENTER_CENTER, "!", FontId::proportional(12.0), Color32::WHITE);
            if workspace.selection.road_id() == Some(road.id) {
                halo_text(
                    painter,
                    at + vec2(11.0, 0.0),
                    Align2::LEFT_CENTER,
                    flaw.fault.words(),
                    12.5,
                    theme::FAILED_ROAD,
                );
            }
            last_at = Some(at);
        }
    }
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
    let frame = laid.shape.spline.frame_at(workspace.marker_m);
    let centre = workspace.camera.screen_from_map(DVec3::from(frame.position).xy());
    let left = vec2(frame.left[0] as f32, -frame.left[1] as f32);
    let forward = vec2(-left.y, left.x);
    let corners =
        vec![centre + 9.0 * forward, centre - 6.0 * forward - 5.5 * left, centre - 6.0 * forward + 5.5 * left];
    painter.add(Shape::convex_polygon(corners, theme::MARKER, Stroke::new(1.3, Color32::WHITE)));
    if let Some(distance_m) = workspace.profile_hover_m.or(workspace.map_hover_m) {
        let centre = workspace.camera.screen_from_map(laid.shape.spline.point_at(distance_m).xy());
        painter.circle_stroke(centre, 7.0, Stroke::new(4.0, theme::INK));
        painter.circle_stroke(centre, 7.0, Stroke::new(2.0, Color32::WHITE));
    }
}
