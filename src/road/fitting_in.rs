//! Checks a road against the roads around it.

use glam::Vec3Swizzles;

use super::{Breach, Class, Fault, Shape, Span};
use crate::route::{Centreline, Meeting, Neighbours, Passage, Stop, crowded, meetings};

/// The numbers of the roads that a line may touch or crowd.
pub fn roads_near(line: &Centreline, class: &Class, neighbours: &Neighbours) -> Vec<usize> {
    let ([min, max], reach_m) = (line.bounds(), class.widest_m() + class.slope_reach.0);
    neighbours.lines_in([min - reach_m, max + reach_m])
}

/// Where `own` clashes with `other` or crowds it.
pub fn breaches_against(own: &Centreline, class: &Class, other: &Centreline) -> Vec<Breach> {
    let meetings = meetings(own, other);
    let clashes = meetings.iter().filter(|meeting| matches!(meeting.passage(), Passage::Clash | Passage::NeedsSpan(_)));
    let crowding = crowded(own, other, &meetings, class.limits().as_ref());
    let breach = |fault, distance_m| Breach { fault, distance_m, at: own.spline.point_at(distance_m).xy() };
    (clashes.map(|meeting| breach(Fault::Clash, meeting.own.distance_m)))
        .chain(crowding.into_iter().map(|distance_m| breach(Fault::Crowding, distance_m)))
        .collect()
}

impl Shape {
    /// Adds the bridges and tunnels that take it over and under other roads, and returns what is still wrong.
    pub(super) fn fit_in(&mut self, class: &Class, stops: &[Stop], neighbours: &Neighbours) -> Vec<Breach> {
        if neighbours.is_empty() {
            return Vec::new();
        }
        let line = self.centreline(class, stops);
        let others = || roads_near(&line, class, neighbours).into_iter().map(|index| neighbours.line(index));
        let spans: Vec<Span> =
            others().flat_map(|other| meetings(&line, other)).filter_map(|meeting| span_for(&meeting, class)).collect();
        spans.iter().for_each(|&span| self.add_span(span));
        let spanned = (!spans.is_empty()).then(|| self.centreline(class, stops));
        others().flat_map(|other| breaches_against(spanned.as_ref().unwrap_or(&line), class, other)).collect()
    }
}

/// Long enough that the embankment or the cutting at each end stays clear of the other road.
fn span_for(meeting: &Meeting, class: &Class) -> Option<Span> {
    let kind = match meeting.passage() {
        Passage::NeedsSpan(kind) => kind,
        Passage::Separated => meeting.own.bed.span?,
        Passage::Junction | Passage::Clash => return None,
    };
    let (limits, Meeting { own, other }) = (class.limits()?, meeting);
    let across_m = other.bed.half_width_m
        + own.bed.half_width_m
        + limits.slope_between_m((own.position.z - other.position.z).abs());
    let half_m = (across_m / meeting.sine().max(0.5)).min(limits.span_rule(kind)?.longest_m / 2.0);
    Some(Span { kind, from_m: own.distance_m - half_m, to_m: own.distance_m + half_m })
}
