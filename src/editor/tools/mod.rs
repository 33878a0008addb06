//! What clicks and drags on the map do. Each tool is a function from a gesture and an event to the next gesture.

mod dragging;
mod drive;
mod knots;
mod locks;
mod picking;
mod places;
mod road;
mod select;
mod sketch;
mod zones;

use eframe::egui::{CursorIcon, Painter, Pos2, Vec2};
use glam::DVec2;

use super::selection::Selection;
use super::workspace::Workspace;
use crate::project::Anchor;
use crate::units;
pub use picking::{Handle, Pick};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Select,
    Road,
    Sketch,
    Place,
    Zone,
    Knots,
    Lock,
    Drive,
}

/// What a gesture has done so far is in the document, in an undo step that is still open.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    Idle,
    Panning,
    Dragging(Handle),
    Boxing(select::Boxing),
    Moving(select::Moving),
    /// The points clicked so far.
    Drawing(Vec<Anchor>),
    Sketching(sketch::Sketching),
    /// Where the place brush last was.
    Scattering(DVec2),
    Painting(zones::Painting),
    Shaping(Box<knots::Shaping>),
    Locking(Box<locks::Locking>),
}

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

impl Tool {
    pub const ALL: [Self; 8] =
        [Self::Select, Self::Road, Self::Sketch, Self::Place, Self::Zone, Self::Knots, Self::Lock, Self::Drive];
}

impl Gesture {
    pub fn is_editing(&self) -> bool {
        !matches!(self, Self::Idle | Self::Panning)
    }
}

impl Workspace {
    pub fn on_pointer(&mut self, event: PointerEvent, screen: Pos2) {
        let is_on_map = self.session.terrain().heights().contains(self.camera.map_from_screen(screen));
        match (self.gesture.clone(), event) {
            (Gesture::Idle, PointerEvent::SecondaryClick) => self.selection = self.selection_for(self.pick(screen)),
            (Gesture::Idle, PointerEvent::Click { .. }) if !is_on_map && self.pick(screen) == Pick::Ground => {
                self.selection = Selection::Nothing;
            }
            (Gesture::Panning | Gesture::Drawing(_), PointerEvent::Drag { by }) => self.camera.pan(by),
            (Gesture::Dragging(handle), PointerEvent::Drag { .. }) => self.drag(handle, screen),
            (gesture, event) => {
                let step = match self.tool {
                    Tool::Select => select::step,
                    Tool::Road => road::step,
                    Tool::Sketch => sketch::step,
                    Tool::Place => places::step,
                    Tool::Zone => zones::step,
                    Tool::Knots => knots::step,
                    Tool::Lock => locks::step,
                    Tool::Drive => drive::step,
                };
                self.gesture = match step(self, gesture, event, screen) {
                    drawing @ Gesture::Drawing(_) => drawing,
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
            Tool::Select | Tool::Road | Tool::Knots | Tool::Lock | Tool::Drive => None,
        }
    }

    /// To two figures, so that project files stay readable.
    pub fn brush_m(&self, points: f32) -> f64 {
        let size_m = f64::from(points) * self.camera.metres_per_point();
        units::rounded(size_m, 1 - size_m.log10().floor() as i32).clamp(0.01, 100_000.0)
    }

    pub fn cursor(&self, pick: Pick, screen: Pos2) -> CursorIcon {
        match (&self.gesture, self.tool, pick) {
            (Gesture::Panning | Gesture::Dragging(_) | Gesture::Moving(_) | Gesture::Shaping(_), ..) => {
                CursorIcon::Grabbing
            }
            (_, Tool::Zone | Tool::Sketch, _) => CursorIcon::Crosshair,
            (_, Tool::Knots, _) if self.grip_at(screen).is_some() => CursorIcon::Grab,
            (_, Tool::Knots | Tool::Lock, Pick::Road { .. }) => CursorIcon::PointingHand,
            (_, Tool::Knots | Tool::Lock, _) => CursorIcon::Default,
            (Gesture::Idle, Tool::Select, _) if self.is_in_group(pick) => CursorIcon::Move,
            (Gesture::Idle, _, Pick::Handle(_)) => CursorIcon::Grab,
            (Gesture::Idle, Tool::Select, Pick::Road { .. }) => CursorIcon::PointingHand,
            (Gesture::Idle, Tool::Select, Pick::Ground) => CursorIcon::Default,
            (_, Tool::Place, _) => CursorIcon::Cell,
            _ => CursorIcon::Crosshair,
        }
    }

    pub fn hint(&self) -> &'static str {
        match (&self.gesture, self.tool) {
            (Gesture::Drawing(_), _) => {
                "Click the ground, a place or a road to end it  ·  Shift-click for a via point  ·  Esc cancels"
            }
            (Gesture::Sketching(_), _) => "Release on the ground, a place or a road to end it  ·  Esc cancels",
            (gesture, _) if gesture.is_editing() => "Release to keep it  ·  Esc puts it back",
            _ if self.is_over_scene => super::scene::HINT,
            (_, Tool::Select) => {
                "Click, or drag a box  ·  Shift adds  ·  Drag the selection to move it  ·  Right-drag pans"
            }
            (_, Tool::Road) => {
                "Click to start a road  ·  Drag a point to move it, a road to bend it, the ground to pan  ·  Right-click selects"
            }
            (_, Tool::Sketch) => {
                "Drag a rough line, and a road follows it  ·  [ and ] set its leeway  ·  Right-drag pans"
            }
            (_, Tool::Place) => {
                "Click to mark a place  ·  Drag to paint many  ·  Drag a place to move it  ·  Right-drag pans"
            }
            (_, Tool::Zone) => "Drag to paint  ·  Shift-drag erases  ·  [ and ] resize the brush  ·  Right-drag pans",
            (_, Tool::Knots) => {
                "Click a road, then drag a knot or its handles  ·  Drag between knots to add one  ·  Delete removes one"
            }
            (_, Tool::Drive) if self.test_drive.car().is_some() => {
                "Click a new goal, on or off the roads  ·  Space pauses  ·  Shift-click starts afresh  ·  Esc removes the car"
            }
            (_, Tool::Drive) => "Click a road to drive it, or a place or the ground to start a trip there",
            (_, Tool::Lock) => "Click a road to lock it  ·  Drag along it to lock a stretch  ·  Hold Shift to unlock",
        }
    }
}

/// What the current tool shows on top of the map.
pub fn paint_tool(painter: &Painter, workspace: &Workspace) {
    match workspace.tool {
        Tool::Select => select::paint(painter, workspace),
        Tool::Road => road::paint(painter, workspace),
        Tool::Sketch => sketch::paint(painter, workspace),
        Tool::Place => places::paint(painter, workspace),
        Tool::Zone => zones::paint(painter, workspace),
        Tool::Knots | Tool::Lock => knots::paint(painter, workspace),
        Tool::Drive => road::paint_snap(painter, workspace),
    }
}
