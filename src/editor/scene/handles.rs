//! The places and the selected road's waypoints, as things to click and drag in the 3D view.

use eframe::egui::{Color32, Painter, Pos2, Stroke};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::editor::gesture::{Gesture, Handle};
use crate::editor::orbit::{View, ground_or_water_m};
use crate::editor::theme;
use crate::editor::tools::HANDLE_REACH_POINTS;
use crate::editor::workspace::Workspace;
use crate::project::Anchor;

/// The nearest.
const MAX_HANDLES: usize = 200;

#[derive(Clone, Copy)]
struct SeenHandle {
    handle: Handle,
    screen: Pos2,
}

fn seen_handles(workspace: &Workspace, view: &View, is_wanted: impl Fn(Pos2) -> bool) -> Vec<SeenHandle> {
    let (document, terrain) = (workspace.design.session.document(), workspace.design.session.terrain());
    let selected = document.roads.iter().filter(|road| workspace.design.selection.has_road(road.id));
    let waypoints = selected.flat_map(|road| {
        // The two ends of a circuit have one handle.
        let waypoints = road.waypoints().enumerate().take(road.via.len() + 2 - usize::from(road.is_circuit()));
        waypoints.filter_map(|(index, waypoint)| match waypoint.anchor {
            Anchor::Point(at) | Anchor::OnRoad { at, .. } => Some((Handle::Waypoint { road: road.id, index }, at)),
            Anchor::Place(_) | Anchor::Locked(_) => None,
        })
    });
    let grounded = |(handle, at): (Handle, DVec2)| (handle, at.extend(ground_or_water_m(terrain, at)));
    let all = document.places.iter().map(|place| (Handle::Place(place.id), place.at)).chain(waypoints).map(grounded);
    let mut in_view: Vec<(Handle, DVec3)> = all.filter(|&(_, point)| view.sees(point, 0.0)).collect();
    in_view.sort_by(|a, b| a.1.distance_squared(view.eye).total_cmp(&b.1.distance_squared(view.eye)));
    let seen = |(handle, point): (Handle, DVec3)| {
        // Looking for ground in the way is the slow part, so it comes last.
        let screen =
            view.screen_from_map(point).filter(|&screen| is_wanted(screen) && !view.is_hidden(terrain, point))?;
        Some(SeenHandle { handle, screen })
    };
    in_view.into_iter().take(MAX_HANDLES).filter_map(seen).collect()
}

pub fn handle_at(workspace: &Workspace, view: &View, pointer: Pos2) -> Option<Handle> {
    let near = seen_handles(workspace, view, |screen| screen.distance(pointer) <= HANDLE_REACH_POINTS).into_iter();
    near.min_by(|a, b| a.screen.distance(pointer).total_cmp(&b.screen.distance(pointer))).map(|own| own.handle)
}

/// Moves it to the ground under the pointer, if there is any.
pub fn drag(workspace: &mut Workspace, view: &View, handle: Handle, pointer: Pos2) {
    if let Some(hit) = view.ground_hit(workspace.design.session.terrain(), view.ray(pointer), 1e7) {
        workspace.drag(handle, workspace.camera.screen_from_map(hit.xy()));
    }
}

pub fn paint_handles(painter: &Painter, workspace: &Workspace, view: &View) {
    for SeenHandle { handle, screen } in seen_handles(workspace, view, |_| true) {
        let is_held = workspace.gesture == Gesture::Dragging(handle);
        let fill = if is_held || matches!(handle, Handle::Waypoint { .. }) { theme::ACCENT } else { Color32::WHITE };
        painter.circle(screen, if is_held { 6.5 } else { 4.5 }, fill, Stroke::new(1.5, theme::INK));
    }
}
