//! Checks a road against the roads around it.

use glam::Vec3Swizzles;

use super::violation::{ViolationKind, ViolationPoint};
use crate::road::centreline::Centreline;
use crate::road::class::Class;
use crate::road::meeting::{Passage, crowded, meetings};
use crate::road::neighbours::Neighbours;

/// The numbers of the roads that a line may touch or crowd.
pub fn roads_near(line: &Centreline, class: &Class, neighbours: &Neighbours) -> Vec<usize> {
    let ([min, max], reach_m) = (line.bounds(), class.widest_m() + class.slope_reach.0);
    neighbours.lines_in([min - reach_m, max + reach_m])
}

/// Where `own` clashes with `other` or crowds it.
pub fn violations_against(own: &Centreline, class: &Class, other: &Centreline) -> Vec<ViolationPoint> {
    let meetings = meetings(own, other);
    let clashes = meetings.iter().filter(|meeting| matches!(meeting.passage(), Passage::Clash | Passage::NeedsSpan(_)));
    let crowding = crowded(own, other, &meetings, class.limits().as_ref());
    let violation = |kind, distance_m| ViolationPoint { kind, distance_m, at: own.spline.point_at(distance_m).xy() };
    (clashes.map(|meeting| violation(ViolationKind::Clash, meeting.own.distance_m)))
        .chain(crowding.into_iter().map(|distance_m| violation(ViolationKind::Crowding, distance_m)))
        .collect()
}
