//! Locks and unlocks whole roads.

use super::Design;
use crate::project::RoadId;

impl Design {
    /// Locks the selected roads or, if all have locks already, unlocks them.
    pub fn toggle_lock(&mut self) {
        let (roads, is_settled) = (self.selection.group().roads, self.session.is_settled());
        let locks = roads.iter().any(|&id| self.intent_of(id).is_some_and(|road| !road.has_locks()));
        roads.into_iter().filter(|_| is_settled || !locks).for_each(|id| self.set_locked(id, locks));
    }

    pub fn set_locked(&mut self, id: RoadId, locks: bool) {
        match (self.intent_of(id), self.session.solution.geometry_edit(self.session.document(), id)) {
            (Some(road), _) if !locks && road.has_locks() => self.put_road(road.unlocked()),
            (_, Some(mut geometry_edit)) if locks => {
                geometry_edit.lock_all();
                self.apply_geometry_edit(&geometry_edit);
            }
            _ => {}
        }
    }
}
