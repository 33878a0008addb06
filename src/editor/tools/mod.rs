//! What clicks and drags on the map do. Each tool is a function from a gesture and an event to the next gesture.

mod corners;
mod cues;
mod dragging;
mod drive;
mod knots;
mod locks;
mod pen;
mod pen_snapping;
mod picking;
mod places;
mod road;
mod select;
mod sketch;
mod zones;

use eframe::egui::{Painter, Pos2, Vec2};

use super::gesture::{Gesture, Tool};
use super::selection::Selection;
use super::workspace::Workspace;
use crate::quantity::units;
pub use corners::CornerView;
pub use picking::{HANDLE_REACH_POINTS, Pick};

#[derive(Clone, Copy)]
pub enum PointerEvent {
    Hover,
    Click {
        with_shift: bool,
    },
    SecondaryClick,
    /// Reported at the point where the button went down.
    DragStart {
        with_shift: bool,
    },
    Drag {
        by: Vec2,
    },
    DragEnd,
}

impl Workspace {
    pub fn on_pointer(&mut self, event: PointerEvent, screen: Pos2) {
        let is_on_map = self.design.session.terrain().heights().contains(self.camera.map_from_screen(screen));
        match (self.gesture.clone(), event) {
            (Gesture::Idle, PointerEvent::SecondaryClick) if self.is_in_group(self.pick(screen)) => {}
            (Gesture::Idle, PointerEvent::SecondaryClick) => self.design.selection = self.selection_at(screen),
            (Gesture::Idle, PointerEvent::Click { .. }) if self.click_corner_handle(screen) => {}
            (Gesture::Idle, PointerEvent::Click { .. }) if !is_on_map && self.pick(screen) == Pick::Ground => {
                self.design.selection = Selection::Nothing;
            }
            (Gesture::Panning | Gesture::Drawing(_) | Gesture::Penning(_), PointerEvent::Drag { by }) => {
                self.camera.pan(by)
            }
            (Gesture::Dragging(handle), PointerEvent::Drag { .. }) => self.drag(handle, screen),
            (gesture, event) => {
                let step = match self.tool {
                    Tool::Select => select::step,
                    Tool::Road => road::step,
                    Tool::Pen => pen::step,
                    Tool::Sketch => sketch::step,
                    Tool::Place => places::step,
                    Tool::Zone => zones::step,
                    Tool::Knots => knots::step,
                    Tool::Lock => locks::step,
                    Tool::Drive => drive::step,
                };
                self.gesture = match step(self, gesture, event, screen) {
                    drawing @ (Gesture::Drawing(_) | Gesture::Penning(_)) => drawing,
                    _ if matches!(event, PointerEvent::DragEnd) => Gesture::Idle,
                    next => next,
                };
            }
        }
    }

    /// The size of the current tool's brush, if it has one.
    pub fn brush_points(&mut self) -> Option<&mut f32> {
        match self.tool {
            Tool::Sketch => Some(&mut self.settings.sketch_radius_points),
            Tool::Place => Some(&mut self.settings.place_spacing_points),
            Tool::Zone => Some(&mut self.settings.zone_radius_points),
            Tool::Select | Tool::Road | Tool::Pen | Tool::Knots | Tool::Lock | Tool::Drive => None,
        }
    }

    /// To two figures, so that project files stay readable.
    pub fn brush_m(&self, points: f32) -> f64 {
        let size_m = f64::from(points) * self.camera.metres_per_point();
        units::rounded(size_m, 1 - size_m.log10().floor() as i32).clamp(0.01, 100_000.0)
    }
}

/// What the current tool shows on top of the map.
pub fn paint_tool(painter: &Painter, workspace: &Workspace) {
    match workspace.tool {
        Tool::Select => select::paint(painter, workspace),
        Tool::Road => road::paint(painter, workspace),
        Tool::Pen => pen::paint(painter, workspace),
        Tool::Sketch => sketch::paint(painter, workspace),
        Tool::Place => places::paint(painter, workspace),
        Tool::Zone => zones::paint(painter, workspace),
        Tool::Knots | Tool::Lock => knots::paint(painter, workspace),
        Tool::Drive => road::paint_snap(painter, workspace),
    }
}
