//! The drive tool: the first click puts the car down, and each later one is its new goal.

use eframe::egui::Pos2;

use super::{Pick, PointerEvent};

use crate::editor::gesture::{Gesture, Handle};
use crate::editor::selection::Selection;
use crate::editor::test_drive::Goal;
use crate::editor::workspace::Workspace;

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
            workspace.design.selection = Selection::road(id);
            return workspace.test_drive.drive_road(id, &workspace.design, &workspace.settings);
        }
        _ => Goal::Point(workspace.point_on(road).unwrap_or(workspace.ground_point(screen))),
    };
    match goal.locate(&workspace.design.session.solution) {
        Some(at) if starts_afresh => workspace.test_drive.park_car(at, &workspace.design),
        _ => workspace.test_drive.drive_to(goal, &workspace.design, &workspace.settings),
    }
}
