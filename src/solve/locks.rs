//! Which segments of a road the solver may not touch.

use crate::curve::Spline;
use crate::road::{Breach, LaidRoad};

/// A distance beyond an end is in the segment there.
pub(super) fn segment_at(spline: &Spline, distance_m: f64) -> usize {
    let knots_m = spline.knot_distances();
    knots_m.partition_point(|&at_m| at_m <= distance_m).clamp(1, knots_m.len() - 1) - 1
}

/// The distances of the breaches that laying the road again could put right.
pub(super) fn outside_locks(road: &LaidRoad, breaches: Vec<Breach>) -> Vec<f64> {
    let locked = road.locked_segments();
    // At a joint, the fault is the locked side's.
    let is_locked =
        |at_m: f64| [-1.0, 1.0].iter().any(|offset_m| locked[segment_at(&road.shape.spline, at_m + offset_m)]);
    breaches.into_iter().map(|breach| breach.distance_m).filter(|&distance_m| !is_locked(distance_m)).collect()
}
