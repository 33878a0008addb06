//! What the pointer does in the 3D view.

use eframe::egui::{CursorIcon, PointerButton, Response, Ui};
use glam::Vec3Swizzles;

use super::following;
use crate::editor::camera::scroll_zoom;
use crate::editor::orbit::View;
use crate::editor::selection::Selection;
use crate::editor::settings::{Viewpoint, Views};
use crate::editor::workspace::Workspace;

/// Returns the view to draw.
pub fn take_input(ui: &Ui, response: &Response, workspace: &mut Workspace) -> View {
    let Workspace { camera, orbit, session, settings, selection, .. } = workspace;
    let terrain = session.terrain();
    if settings.views == Views::Scene {
        camera.frame(response.rect, terrain.heights().extent_m());
        (workspace.pointer, workspace.map_hover_m) = (None, None);
    }
    workspace.is_over_scene = response.hovered();
    if response.hovered() && scroll_zoom(ui) != 1.0 {
        camera.zoom(scroll_zoom(ui), camera.screen().center(), terrain.heights());
    }
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        orbit.turn(response.drag_delta());
    } else if response.dragged() {
        orbit.pan(camera, response.drag_delta());
    }
    response.clone().on_hover_and_drag_cursor(if response.dragged() { CursorIcon::Grabbing } else { CursorIcon::Grab });
    // The map was drawn earlier in this frame, so it is one behind.
    if orbit.settle(camera, terrain, ui.input(|input| input.stable_dt).into())
        || response.drag_delta().length_sq() > 0.0
    {
        ui.ctx().request_repaint();
    }
    let trip = workspace.test_drive.trip.as_ref();
    // Taking hold of the view lets go of the car, where it is.
    if let Some(trip) = trip.filter(|_| response.drag_started() && settings.viewpoint != Viewpoint::Orbit) {
        camera.look_at(glam::DVec2::from_slice(&trip.motion().position), 0.3);
        settings.viewpoint = Viewpoint::Orbit;
    }
    let followed =
        trip.and_then(|trip| following::view(trip, session.terrain().heights(), settings.viewpoint, response.rect));
    let view = followed.unwrap_or_else(|| orbit.view(camera, terrain, response.rect));
    let pointer = response.interact_pointer_pos().filter(|_| response.clicked());
    if let Some(hit) = pointer.and_then(|pointer| view.ground_hit(terrain, view.ray(pointer), 1e7)) {
        let reach_m = 0.02 * hit.distance(view.eye);
        let near = session
            .solution
            .network
            .neighbours()
            .projections(hit.xy(), reach_m)
            .min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m));
        *selection = near.map_or(Selection::Nothing, |(road, _)| Selection::road(session.solution.network_ids[road]));
        if response.double_clicked() {
            camera.look_at(hit.xy(), (camera.metres_per_point() / 2.0).max(0.05));
        }
        ui.ctx().request_repaint();
    }
    view
}
