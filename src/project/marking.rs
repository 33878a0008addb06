//! Changes to a road's marks and legs.

use glam::DVec2;

use super::Road;
use crate::road::{Mark, Plan};

/// Marks whose points are this near each other are of the same stretch.
const SAME_POINT_M: f64 = 0.5;

impl Road {
    /// The mark at a point, or along the stretch from there to another.
    pub fn mark_index(&self, at: DVec2, to: Option<DVec2>) -> Option<usize> {
        let is_same = |a: DVec2, b: DVec2| a.distance(b) < SAME_POINT_M;
        let has_same_end = |mark: &Mark| mark.to.zip(to).map_or(mark.to == to, |(own, to)| is_same(own, to));
        self.marks.iter().rposition(|own| is_same(own.mark.at, at) && has_same_end(&own.mark))
    }

    /// Adds the mark if it has none there, and takes it out if it ends up asking nothing.
    pub fn change_mark(&mut self, at: DVec2, to: Option<DVec2>, change: impl FnOnce(&mut Mark)) {
        let index = self.mark_index(at, to).unwrap_or_else(|| {
            self.marks.push(Mark { to, ..Mark::point(at) }.into());
            self.marks.len() - 1
        });
        change(&mut self.marks[index].mark);
        if self.marks[index].mark.asks_nothing() {
            self.marks.remove(index);
        }
    }

    /// For every leg.
    pub fn set_plan(&mut self, plan: Plan) {
        self.plan = plan;
        self.waypoints_mut().for_each(|waypoint| waypoint.leg.plan = None);
    }

    /// From drawn to routed, or back. A routed leg can't be told to be a bridge or a tunnel.
    pub fn switch_leg(&mut self, leg: usize) {
        let (plan, usual) =
            (if self.drawn_legs().nth(leg) == Some(true) { Plan::Routed } else { Plan::Drawn }, self.plan);
        if let Some(end) = self.waypoints_mut().filter(|waypoint| !waypoint.is_locked()).nth(leg + 1) {
            end.leg.plan = Some(plan).filter(|&plan| plan != usual);
            end.leg.span = end.leg.span.filter(|span| plan == Plan::Drawn || span.kind().is_none());
        }
        if self.stops().skip(1).all(|stop| stop.leg.plan == Some(plan)) {
            self.set_plan(plan);
        }
    }
}
