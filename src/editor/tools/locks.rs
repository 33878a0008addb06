//! The lock tool: a click locks a road, and a drag a stretch of it. With Shift they unlock.

use eframe::egui::Pos2;

use super::PointerEvent;
use super::picking::Pick;
use crate::editor::gesture::{Gesture, Locking};
use crate::editor::selection::Selection;
use crate::editor::workspace::Workspace;

pub(super) fn step(workspace: &mut Workspace, gesture: Gesture, event: PointerEvent, screen: Pos2) -> Gesture {
    match (gesture, event) {
        (Gesture::Idle, PointerEvent::Click { with_shift }) => {
            workspace.click_lock(screen, with_shift);
            Gesture::Idle
        }
        (Gesture::Idle, PointerEvent::DragStart { with_shift }) => {
            workspace.start_locking(screen, with_shift).unwrap_or(Gesture::Panning)
        }
        (Gesture::Locking(mut locking), PointerEvent::Drag { .. }) => {
            if let Some(laid) = workspace.design.session.solution.laid(locking.geometry_edit.id()) {
                locking.to_m = laid.centreline().project(workspace.camera.map_from_screen(screen)).distance_m;
            }
            Gesture::Locking(locking)
        }
        (Gesture::Locking(mut locking), PointerEvent::DragEnd) => {
            let range_m = locking.range_m();
            locking.geometry_edit.set_locked(range_m, locking.locks);
            workspace.design.apply_geometry_edit(&locking.geometry_edit);
            Gesture::Idle
        }
        (gesture, _) => gesture,
    }
}

impl Workspace {
    /// A plain click never unlocks, since that throws away hand work.
    fn click_lock(&mut self, screen: Pos2, with_shift: bool) {
        self.design.selection = self.selection_for(self.pick_road(screen));
        if let Some(id) = self.design.selection.road_id().filter(|_| with_shift || self.design.session.is_settled()) {
            self.design.set_locked(id, !with_shift);
        }
    }

    fn start_locking(&mut self, screen: Pos2, with_shift: bool) -> Option<Gesture> {
        let Pick::Road { id, distance_m } = self.pick_road(screen) else { return None };
        self.design.selection = Selection::road(id);
        Some(Gesture::Locking(Box::new(Locking {
            geometry_edit: self.design.geometry_edit(id)?,
            from_m: distance_m,
            to_m: distance_m,
            locks: !with_shift,
        })))
    }
}
