//! Pins heights on the selected road, and says what its selected stretch is to be.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::Design;
use crate::editor::selection::SelectedStretch;
use crate::quantity::units;
use crate::road::{LaidRoad, Mark};

/// For a mark at a distance along a road.
pub fn mark_point(laid: &LaidRoad, distance_m: f64) -> DVec2 {
    laid.alignment.spline.point_at(distance_m).truncate().map(|metres| units::rounded(metres, 2))
}

impl Design {
    /// Why the selected road's heights can't be changed, if so.
    pub fn profile_obstacle(&self) -> Option<&'static str> {
        self.selected_whole()?.request.has_locks().then_some("It is locked, so its heights can't change")
    }

    pub fn select_stretch(&mut self, ends_m: [f64; 2]) {
        let Some((road, laid)) = self.selection.road_id().zip(self.selected_whole()) else { return };
        let [at, to] = [ends_m[0].min(ends_m[1]), ends_m[0].max(ends_m[1])].map(|end_m| mark_point(laid, end_m));
        self.stretch = (ends_m[0] != ends_m[1]).then_some(SelectedStretch { road, at, to });
    }

    /// Two, if it runs across a circuit's seam.
    pub fn stretch_ranges_m(&self) -> Vec<RangeInclusive<f64>> {
        let placed = self.stretch.zip(self.selected_whole()).and_then(|(stretch, laid)| {
            Mark::stretch(stretch.at, stretch.to).place_on(0, laid.centreline(), f64::INFINITY)
        });
        placed.map_or_else(Vec::new, |placed| placed.ranges_m)
    }

    /// What the selected stretch has been told so far.
    pub fn stretch_mark(&self) -> Option<Mark> {
        let (SelectedStretch { at, to, .. }, road) = self.stretch.zip(self.selected_road())?;
        Some(road.mark_index(at, Some(to)).map_or(Mark::stretch(at, to), |index| road.marks[index].mark))
    }

    pub fn change_mark(&mut self, at: DVec2, to: Option<DVec2>, change: impl FnOnce(&mut Mark)) {
        if let Some(mut road) = self.selected_road() {
            road.change_mark(at, to, change);
            // A mark needs one road from end to end.
            road.reuse &=
                self.selected_parts().count() < 2 || road.marks.iter().all(|own| own.mark.shaping().is_none());
            self.put_road(road);
        }
    }

    /// Takes out every mark that touches the selected stretch.
    pub fn clear_stretch(&mut self) {
        let (ranges_m, Some((mut road, laid))) =
            (self.stretch_ranges_m(), self.selected_road().zip(self.selected_whole()))
        else {
            return;
        };
        let is_touched = |mark: &Mark| {
            let Some(placed) = mark.place_on(0, laid.centreline(), f64::INFINITY) else { return false };
            let overlaps = |range_m: &RangeInclusive<f64>| {
                placed
                    .ranges_m
                    .iter()
                    .any(|own_m| own_m.start().max(*range_m.start()) + 0.5 < own_m.end().min(*range_m.end()))
            };
            ranges_m.iter().any(|range_m| overlaps(range_m) || (mark.to.is_none() && range_m.contains(&placed.at_m)))
        };
        road.marks.retain(|own| !is_touched(&own.mark));
        self.put_road(road);
    }
}
