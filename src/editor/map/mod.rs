//! The map: it takes the pointer's input and draws its layers from the ground up.

mod bounds;
mod camera;
mod colouring;
mod crowd;
mod earthwork;
mod ghosts;
mod layer;
mod layers;
mod legend;
mod marks;
mod roads;
mod searched;
pub(super) mod strokes;
mod trajectories;
mod vehicles;
mod zones;

use eframe::egui::{Align2, CursorIcon, Event, Painter, PointerButton, Response, Sense, Ui, vec2};

use super::notices::sentence;
use super::tools::{Gesture, Pick, PointerEvent, Tool, paint_tool};
use super::workspace::Workspace;
pub use bounds::{LEMMA_IN_WORDS, TIGHT_IN_WORDS};
pub use camera::Camera;
pub use colouring::Colouring;
pub use crowd::stroke_road;
pub use layers::Layers;

const ZOOM_PER_SCROLLED_POINT: f32 = 0.004;

pub fn map_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    workspace.camera.frame(response.rect, workspace.session.terrain().heights().extent_m());
    take_input(ui, &response, workspace);
    let hovered = follow_pointer(ui, &response, workspace);

    layers::paint_ground(&painter, workspace);
    zones::paint_zones(&painter, workspace);
    marks::paint_pads(&painter, workspace);
    let is_resting =
        workspace.gesture == Gesture::Idle && hovered == Pick::Ground && workspace.explorer.map_hover.is_none();
    // The explorer's routes have a λ each, so one pair of ellipses would only mislead.
    let remarks = if workspace.settings.shows_ellipses
        && workspace.explorer.routes.is_empty()
        && workspace.tool != Tool::Drive
        && !workspace.shows_traffic()
    {
        bounds::paint_bounds(&painter, workspace, response.hover_pos().filter(|_| is_resting))
    } else {
        bounds::Remarks::default()
    };
    marks::paint_sketch(&painter, workspace);
    workspace.layers.crowd.paint(&painter, &workspace.camera);
    ghosts::paint_ghosts(&painter, workspace);
    roads::paint_roads(&painter, workspace, hovered);
    ghosts::paint_hovered_ghost(&painter, workspace);
    workspace.layers.trajectories.paint(&painter, &workspace.camera);
    vehicles::paint_course(&painter, workspace);
    marks::paint_constraints(&painter, workspace);
    marks::paint_handles(&painter, workspace, hovered);
    marks::paint_flaws(&painter, workspace);
    marks::paint_cursor(&painter, workspace);
    vehicles::paint_traffic(&painter, workspace);
    vehicles::paint_car(&painter, workspace);
    paint_tool(&painter, workspace);
    legend::paint_legend(&painter, workspace);
    paint_remarks(&painter, &response, workspace, remarks);
}

pub fn scroll_zoom(ui: &Ui) -> f32 {
    ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * ZOOM_PER_SCROLLED_POINT).exp())
}

/// Notes what the pointer is over, and returns what a click would pick.
fn follow_pointer(ui: &Ui, response: &Response, workspace: &mut Workspace) -> Pick {
    let pointer = response.hover_pos();
    let resting_pointer = pointer.filter(|_| workspace.gesture == Gesture::Idle);
    let hovered =
        resting_pointer.filter(|_| workspace.tool != Tool::Zone).map_or(Pick::Ground, |screen| workspace.pick(screen));
    workspace.pointer = pointer.map(|screen| workspace.camera.map_from_screen(screen));
    let over_selected = resting_pointer
        .zip(workspace.selection.road_id())
        .and_then(|(screen, id)| workspace.nearness(workspace.session.solution.road(id)?, screen));
    let map_hover_m = over_selected.map(|foot| foot.distance_m);
    let is_over_bare_ground = map_hover_m.is_none() && !matches!(hovered, Pick::Handle(_));
    let ghost = resting_pointer.filter(|_| is_over_bare_ground).and_then(|screen| ghosts::ghost_at(workspace, screen));
    if (workspace.map_hover_m, workspace.explorer.map_hover) != (map_hover_m, ghost) {
        (workspace.map_hover_m, workspace.explorer.map_hover) = (map_hover_m, ghost);
        // The plots were drawn earlier in this frame.
        ui.ctx().request_repaint();
    }
    if let Some(screen) = pointer {
        ui.ctx().set_cursor_icon(ghost.map_or_else(|| workspace.cursor(hovered, screen), |_| CursorIcon::PointingHand));
    }
    if ghost.is_some() { Pick::Ground } else { hovered }
}

fn take_input(ui: &Ui, response: &Response, workspace: &mut Workspace) {
    if let Some(screen) = response.hover_pos() {
        let zoom = scroll_zoom(ui);
        if zoom != 1.0 {
            workspace.camera.zoom(zoom, screen, workspace.session.terrain().heights());
        }
    }
    if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
        workspace.camera.pan(response.drag_delta());
    }
    if response.drag_started_by(PointerButton::Primary)
        && let Some(origin) = ui.input(|input| input.pointer.press_origin())
    {
        workspace.on_pointer(PointerEvent::DragStart { with_shift: ui.input(|input| input.modifiers.shift) }, origin);
    }
    if let Some(ghost) = workspace.explorer.map_hover.filter(|_| response.clicked()) {
        return workspace.adopt_route(ghost);
    }
    // A slow frame can hold a click and the move after it, so the release's own position counts.
    let release = ui.input(|input| {
        input.events.iter().rev().find_map(|event| match event {
            Event::PointerButton { pos, pressed: false, modifiers, .. } => Some((*pos, modifiers.shift)),
            _ => None,
        })
    });
    let screen = release.map(|(screen, _)| screen).or(response.interact_pointer_pos()).or(response.hover_pos());
    let is_drag_over = !ui.input(|input| input.pointer.primary_down());
    if let Some(screen) = screen {
        let event = if response.clicked() {
            PointerEvent::Click { with_shift: release.is_some_and(|(_, shift)| shift) }
        } else if response.secondary_clicked() {
            PointerEvent::SecondaryClick
        } else if response.dragged_by(PointerButton::Primary) || response.drag_stopped_by(PointerButton::Primary) {
            PointerEvent::Drag { by: response.drag_delta() }
        } else {
            PointerEvent::Hover
        };
        workspace.on_pointer(event, screen);
    }
    if is_drag_over {
        workspace.on_pointer(PointerEvent::DragEnd, screen.unwrap_or_default());
    }
}

/// Why the terrain or the selected road is not as the document asks, and then the figures of its bound.
fn paint_remarks(painter: &Painter, response: &Response, workspace: &Workspace, remarks: bounds::Remarks) {
    let (session, mut tooltip) = (&workspace.session, remarks.tooltip);
    let road_problem = || Some(session.solution.problem(workspace.selection.road_id()?)?.to_string());
    let mut corner = response.rect.left_top() + vec2(10.0, 10.0);
    if let Some(problem) = session.failure.clone().or_else(road_problem) {
        let colour = painter.ctx().global_style().visuals.error_fg_color;
        corner.y = strokes::plate(painter, corner, Align2::LEFT_TOP, sentence(&problem), colour).bottom() + 4.0;
    }
    for caption in remarks.captions {
        let plate = strokes::plate(painter, corner, Align2::LEFT_TOP, caption, strokes::text_colour(painter));
        if response.hover_pos().is_some_and(|pointer| plate.contains(pointer)) {
            tooltip = Some(format!("{LEMMA_IN_WORDS}\n\n{TIGHT_IN_WORDS}"));
        }
        corner.y = plate.bottom() + 4.0;
    }
    if let Some(tooltip) = tooltip {
        response.clone().on_hover_text_at_pointer(tooltip);
    }
}
