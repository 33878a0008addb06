//! The map: it takes the pointer's input and draws its layers from the ground up.

mod bounds;
mod camera;
mod colouring;
mod knots;
mod locks;
mod marks;
mod picking;
mod relief;
mod roads;
mod strokes;
mod tools;
mod zones;

use std::time::Duration;

use eframe::egui::{Align2, Color32, Event, Painter, PointerButton, Response, Sense, Stroke, Ui, pos2, vec2};

use super::notices::sentence;
use super::theme;
use super::workspace::Workspace;
use crate::units;
pub use camera::Camera;
pub use colouring::Colouring;
use picking::Pick;
pub use relief::Relief;
use tools::PointerEvent;
pub use tools::{Gesture, Tool};
pub use zones::Brush;

const ZOOM_PER_SCROLLED_POINT: f32 = 0.004;
const MARKER_FRAME: Duration = Duration::from_millis(16);

pub fn map_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    workspace.camera.frame(response.rect, workspace.session.terrain().heights().extent_m());
    take_input(ui, &response, workspace);
    advance_marker(ui, workspace);

    let pointer = response.hover_pos();
    let resting_pointer = pointer.filter(|_| workspace.gesture == Gesture::Idle);
    let hovered =
        resting_pointer.filter(|_| workspace.tool != Tool::Zone).map_or(Pick::Ground, |screen| workspace.pick(screen));
    workspace.pointer = pointer.map(|screen| workspace.camera.map_from_screen(screen));
    let over_selected = resting_pointer
        .zip(workspace.selection.road_id())
        .and_then(|(screen, id)| workspace.nearness(workspace.session.solution.road(id)?, screen));
    let map_hover_m = over_selected.map(|foot| foot.distance_m);
    if std::mem::replace(&mut workspace.map_hover_m, map_hover_m) != map_hover_m {
        // The profile was drawn earlier in this frame.
        ui.ctx().request_repaint();
    }
    if let Some(screen) = pointer {
        ui.ctx().set_cursor_icon(workspace.cursor(hovered, screen));
    }

    let Workspace { relief, camera, session, settings, .. } = workspace;
    relief.paint(&painter, camera, &session.solution.terrain, settings.shows_contours);
    zones::paint_zones(&painter, workspace);
    marks::paint_pads(&painter, workspace);
    let captions =
        if workspace.settings.shows_ellipses { bounds::paint_bounds(&painter, workspace) } else { Vec::new() };
    roads::paint_roads(&painter, workspace, hovered);
    marks::paint_constraints(&painter, workspace);
    marks::paint_handles(&painter, workspace, hovered);
    marks::paint_flaws(&painter, workspace);
    knots::paint_knots(&painter, workspace);
    marks::paint_markers(&painter, workspace);
    zones::paint_brush(&painter, workspace);
    let mut caption_at = response.rect.left_top() + vec2(10.0, 10.0);
    for caption in captions {
        caption_at.y =
            strokes::plate(&painter, caption_at, Align2::LEFT_TOP, caption, Color32::from_gray(230)).bottom() + 4.0;
    }
    paint_scale_bar(&painter, workspace);
    let selected = workspace.selection.road_id().and_then(|id| workspace.session.solution.laid(id));
    workspace.settings.colouring.paint_legend(
        &painter,
        response.rect.left_bottom() + vec2(11.0, -38.0),
        selected.map(|laid| &**laid),
    );
    paint_problem(&painter, workspace);
}

fn take_input(ui: &Ui, response: &Response, workspace: &mut Workspace) {
    if let Some(screen) = response.hover_pos() {
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * ZOOM_PER_SCROLLED_POINT).exp());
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

fn advance_marker(ui: &Ui, workspace: &mut Workspace) {
    let Some(laid) = workspace.selection.road_id().and_then(|id| workspace.session.solution.laid(id)) else { return };
    if workspace.settings.is_marker_moving {
        workspace.marker_m +=
            workspace.settings.marker_speed_kmh / 3.6 * f64::from(ui.input(|input| input.unstable_dt).min(0.25));
        ui.ctx().request_repaint_after(MARKER_FRAME);
    }
    workspace.marker_m %= laid.shape.spline.length();
}

fn paint_scale_bar(painter: &Painter, workspace: &Workspace) {
    let camera = &workspace.camera;
    let length_m = units::round_up_to_1_2_5(60.0 * camera.metres_per_point());
    let mut text = units::metres(length_m).replace(".00 ", " ");
    if let Some(interval_m) = workspace.relief.contour_interval_m() {
        text += &format!("   ·   contours every {}", units::metres(interval_m));
    }
    let (width, colour) = ((length_m / camera.metres_per_point()) as f32, Color32::from_gray(225));
    let backing = painter.add(eframe::egui::Shape::Noop);
    let start = camera.screen().left_bottom() + vec2(20.0, -20.0);
    let corners = [(0.0, -5.0), (0.0, 2.0), (width, 2.0), (width, -5.0)];
    painter.line(corners.map(|(x, y)| start + vec2(x, y)).to_vec(), Stroke::new(1.4, colour));
    let font = eframe::egui::FontId::proportional(12.5);
    let mut rect = painter.text(pos2(start.x + width + 8.0, start.y - 1.0), Align2::LEFT_CENTER, text, font, colour);
    rect.min.x = start.x;
    painter.set(
        backing,
        eframe::egui::Shape::rect_filled(rect.expand2(vec2(9.0, 4.0)), 5.0, theme::PANEL.gamma_multiply(0.85)),
    );
}

/// Why the terrain or the selected road is not as the document asks.
fn paint_problem(painter: &Painter, workspace: &Workspace) {
    let session = &workspace.session;
    let road_problem = || Some(session.solution.problem(workspace.selection.road_id()?)?.to_string());
    if let Some(problem) = session.failure.clone().or_else(road_problem) {
        strokes::plate(
            painter,
            workspace.camera.screen().center_top() + vec2(0.0, 10.0),
            Align2::CENTER_TOP,
            sentence(&problem),
            theme::ERROR,
        );
    }
}
