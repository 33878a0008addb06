//! The knot tool: reshaping a road by its knots and their tangent handles.

use eframe::egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::PointerEvent;
use super::picking::{HANDLE_REACH_POINTS, Pick};
use crate::curve::Knot;
use crate::editor::gesture::{Gesture, Grip, Shaping, Tool};
use crate::editor::selection::{SelectedKnot, Selection};
use crate::editor::theme;
use crate::editor::workspace::Workspace;

/// A handle is a Bézier control point, which lies a third of the tangent away.
const HANDLE_SHARE: f64 = 1.0 / 3.0;

impl Grip {
    fn position(self, knot: &Knot) -> DVec2 {
        knot.point().xy()
            + match self {
                Self::Knot => DVec2::ZERO,
                Self::Arrive => -HANDLE_SHARE * DVec3::from(knot.arrive).xy(),
                Self::Leave => HANDLE_SHARE * DVec3::from(knot.leave).xy(),
            }
    }
}

/// Every knot, and the handles of the selected one.
fn grips(knots: &[Knot], selected: Option<SelectedKnot>) -> impl Iterator<Item = (usize, Grip)> {
    let selected = selected.map(|knot| knot.index).filter(|&knot| knot < knots.len());
    let handles = [
        selected.filter(|&knot| knot > 0).zip(Some(Grip::Arrive)),
        selected.filter(|&knot| knot + 1 < knots.len()).zip(Some(Grip::Leave)),
    ];
    handles.into_iter().flatten().chain((0..knots.len()).map(|knot| (knot, Grip::Knot)))
}

pub(super) fn step(workspace: &mut Workspace, gesture: Gesture, event: PointerEvent, screen: Pos2) -> Gesture {
    match (&gesture, event) {
        (Gesture::Idle, PointerEvent::DragStart { .. }) => {
            return workspace.start_shaping(screen).unwrap_or(Gesture::Panning);
        }
        (Gesture::Idle, PointerEvent::Click { .. }) => workspace.click_knot(screen),
        (Gesture::Shaping(shaping), PointerEvent::Drag { .. }) => workspace.shape(Shaping::clone(shaping), screen),
        _ => {}
    }
    gesture
}

impl Workspace {
    pub(super) fn grip_at(&self, screen: Pos2) -> Option<(usize, Grip)> {
        let knots = self.design.selected_laid()?.alignment.spline.knots();
        let distance =
            |&(knot, grip): &(usize, Grip)| self.camera.screen_from_map(grip.position(&knots[knot])).distance(screen);
        grips(knots, self.design.knot)
            .filter(|grip| distance(grip) < HANDLE_REACH_POINTS)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn click_knot(&mut self, screen: Pos2) {
        self.design.knot = self
            .design
            .selection
            .road_id()
            .zip(self.grip_at(screen))
            .map(|(road, (index, _))| SelectedKnot { road, index });
        if self.design.knot.is_none() {
            self.design.selection = self.selection_for(self.pick_road(screen));
        }
    }

    /// Dragging the selected road between two knots adds one.
    fn start_shaping(&mut self, screen: Pos2) -> Option<Gesture> {
        let id = self.design.selection.road_id()?;
        let mut start = self.design.geometry_edit(id)?;
        let (knot, grip) = match (self.grip_at(screen), self.pick_road(screen)) {
            (Some(grip), _) => grip,
            (None, Pick::Road { id: picked, distance_m }) if picked == id => {
                (start.insert_knot(distance_m)?, Grip::Knot)
            }
            _ => return None,
        };
        (self.design.selection, self.design.knot) = (Selection::road(id), Some(SelectedKnot { road: id, index: knot }));
        (grip != Grip::Knot || !start.is_pinned(knot))
            .then(|| Gesture::Shaping(Box::new(Shaping { start, knot, grip })))
    }

    fn shape(&mut self, Shaping { mut start, knot: index, grip }: Shaping, screen: Pos2) {
        let (mut knot, pointer) = (start.alignment.spline.knots()[index], self.ground_point(screen));
        let (position, heights) = (knot.point(), self.design.session.terrain().heights());
        if grip == Grip::Knot {
            // An engineered road keeps its profile; any other keeps to the ground.
            let lies_on_ground =
                self.design.session.solution.laid(start.id()).is_some_and(|laid| !laid.request.class.is_engineered);
            let lift_m = heights.height_at(pointer) - heights.height_at(position.xy());
            knot.position =
                pointer.extend(position.z + if lies_on_ground && lift_m.is_finite() { lift_m } else { 0.0 }).into();
        } else {
            let dragged = (pointer - position.xy()) / if grip == Grip::Leave { HANDLE_SHARE } else { -HANDLE_SHARE };
            let Some(heading) = dragged.try_normalize() else { return };
            // Both sides turn together and keep their grade, so the road never kinks.
            let grade = knot.leave[2] / DVec3::from(knot.leave).xy().length().max(1e-9);
            for (side, tangent) in [(Grip::Arrive, &mut knot.arrive), (Grip::Leave, &mut knot.leave)] {
                let length_m = if side == grip { dragged.length() } else { DVec3::from(*tangent).xy().length() };
                *tangent = (heading.extend(grade) * length_m).into();
            }
        }
        start.set_knot(index, knot);
        self.design.apply_geometry_edit(&start);
    }
}

pub(super) fn paint(painter: &Painter, workspace: &Workspace) {
    let Some(laid) = workspace.design.selected_laid() else { return };
    let (knots, outline) = (laid.alignment.spline.knots(), Stroke::new(1.4, theme::INK));
    for (index, grip) in grips(knots, workspace.design.knot) {
        let [centre, at] =
            [Grip::Knot, grip].map(|grip| workspace.camera.screen_from_map(grip.position(&knots[index])));
        if grip == Grip::Knot {
            let fill = if workspace.design.knot.is_some_and(|knot| knot.index == index) {
                theme::LOCKED
            } else {
                Color32::WHITE
            };
            let side = if workspace.tool == Tool::Knots { 8.0 } else { 5.0 };
            painter.rect(Rect::from_center_size(at, Vec2::splat(side)), 1.0, fill, outline, StrokeKind::Middle);
        } else {
            painter.line_segment([centre, at], Stroke::new(3.2, Color32::WHITE));
            painter.line_segment([centre, at], Stroke::new(1.5, theme::LOCKED));
            painter.circle(at, 4.5, theme::LOCKED, Stroke::new(1.4, Color32::WHITE));
        }
    }
}
