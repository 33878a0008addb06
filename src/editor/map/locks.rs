//! The lock tool: a click locks a road, and a drag a stretch of it. With Shift they unlock.

use eframe::egui::Pos2;

use super::Gesture;
use super::picking::Pick;
use crate::editor::workspace::{Selection, Workspace};
use crate::project::RoadId;
use crate::solve::Handwork;

/// A drag under way. Nothing changes until it ends, since freeing a stretch would move the road under the pointer.
#[derive(Clone, Debug, PartialEq)]
pub struct Locking {
    handwork: Handwork,
    from_m: f64,
    to_m: f64,
    /// Otherwise it frees.
    pub locks: bool,
}

impl Locking {
    /// The distances of the knots that the stretch reaches out to.
    pub fn ends_m(&self) -> [f64; 2] {
        let segments = self.handwork.segments_in(self.from_m.min(self.to_m)..=self.from_m.max(self.to_m));
        [*segments.start(), segments.end() + 1].map(|knot| self.handwork.shape.spline.knot_distances()[knot])
    }
}

impl Workspace {
    pub fn toggle_lock(&mut self, id: RoadId) {
        self.set_locked(id, self.intent_of(id).is_some_and(|road| !road.has_locks()));
    }

    fn set_locked(&mut self, id: RoadId, locks: bool) {
        match (self.intent_of(id), self.handwork(id)) {
            (Some(road), _) if !locks && road.has_locks() => self.put_road(road.unlocked()),
            (_, Some(mut handwork)) if locks => {
                handwork.lock_all();
                self.apply_handwork(&handwork);
            }
            _ => {}
        }
    }

    /// A plain click never unlocks, since that throws away hand work.
    pub(super) fn click_lock(&mut self, screen: Pos2, with_shift: bool) {
        self.selection = self.selection_for(self.pick_road(screen));
        self.selection.road_id().into_iter().for_each(|id| self.set_locked(id, !with_shift));
    }

    pub(super) fn start_locking(&mut self, screen: Pos2, with_shift: bool) -> Option<Gesture> {
        let Pick::Road { id, distance_m } = self.pick_road(screen) else { return None };
        self.selection = Selection::road(id);
        Some(Gesture::Locking(Box::new(Locking {
            handwork: self.handwork(id)?,
            from_m: distance_m,
            to_m: distance_m,
            locks: !with_shift,
        })))
    }

    pub(super) fn drag_lock(&mut self, mut locking: Box<Locking>, screen: Pos2) {
        if let Some(laid) = self.session.solution.laid(locking.handwork.id()) {
            locking.to_m = laid.centreline().foot(self.camera.map_from_screen(screen)).distance_m;
        }
        self.gesture = Gesture::Locking(locking);
    }

    pub(super) fn finish_locking(&mut self, Locking { mut handwork, from_m, to_m, locks }: Locking) {
        handwork.set_locked(from_m.min(to_m)..=from_m.max(to_m), locks);
        self.apply_handwork(&handwork);
        self.gesture = Gesture::Idle;
    }
}
