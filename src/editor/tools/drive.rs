//! The drive tool: the first click puts the car down, and each later one is its new goal.

use eframe::egui::Pos2;

use super::{Pick, PointerEvent};

use crate::editor::gesture::{Gesture, Handle};
use crate::editor::selection::Selection;
use crate::editor::workspace::{Goal, Workspace};

pub(super) fn step(workspace: &mut Workspace, gesture: Gesture, event: PointerEvent, screen: Pos2) -> Gesture {
    match (gesture, event) {
        (Gesture::Idle, PointerEvent::DragStart { .. }) => workspace.start_drag(screen),
        (Gesture::Idle, PointerEvent::Click { with_shift }) => {
            click(workspace, screen, with_shift || workspace.test_drive.car().is_none());
            Gesture::Idle
        }
        (gesture, _) => gesture,
    }
}

fn click(workspace: &mut Workspace, screen: Pos2, starts_afresh: bool) {
    let road = workspace.pick_road(screen);
    let goal = match (workspace.pick(screen), road) {
        (Pick::Handle(Handle::Place(id)), _) => Goal::Place(id),
        (_, Pick::Road { id, .. }) if starts_afresh => {
            workspace.selection = Selection::road(id);
            return workspace.drive_road(id);
        }
        _ => Goal::Point(workspace.point_on(road).unwrap_or(workspace.ground_point(screen))),
    };
    match goal.locate(&workspace.session.solution) {
        Some(at) if starts_afresh => workspace.park_car(at),
        _ => workspace.drive_to(goal),
    }
}
