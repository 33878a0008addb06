//! Carries a road over and under the roads that it crosses.

use crate::road::{
    Alignment, Centreline, Class, Meeting, Neighbours, Passage, Span, Stop, ViolationPoint, meetings, roads_near,
    violations_against,
};

impl Alignment {
    /// Adds the bridges and tunnels that take it over and under other roads, and returns what is still wrong.
    pub fn fit_in(&mut self, class: &Class, stops: &[Stop], neighbours: &Neighbours) -> Vec<ViolationPoint> {
        let Some(line) = self.span_crossings(class, stops, neighbours) else { return Vec::new() };
        let others = roads_near(&line, class, neighbours).into_iter().map(|index| neighbours.line(index));
        others.flat_map(|other| violations_against(&line, class, other)).collect()
    }

    /// Returns its centre line with those spans, unless there is no other road.
    pub(super) fn span_crossings(
        &mut self,
        class: &Class,
        stops: &[Stop],
        neighbours: &Neighbours,
    ) -> Option<Centreline> {
        let line = (!neighbours.is_empty()).then(|| self.centreline(class, stops))?;
        let others = roads_near(&line, class, neighbours).into_iter().map(|index| neighbours.line(index));
        let spans: Vec<Span> =
            others.flat_map(|other| meetings(&line, other)).filter_map(|meeting| span_for(&meeting, class)).collect();
        spans.iter().for_each(|&span| self.add_span(span));
        Some(if spans.is_empty() { line } else { self.centreline(class, stops) })
    }
}

/// Long enough that the embankment or the cutting at each end stays clear of the other road.
fn span_for(meeting: &Meeting, class: &Class) -> Option<Span> {
    let kind = match meeting.passage() {
        Passage::NeedsSpan(kind) => kind,
        Passage::Separated => meeting.own.span?,
        Passage::Junction | Passage::Clash => return None,
    };
    let (Meeting { own, other }, rise_m) = (meeting, (meeting.own.position.z - meeting.other.position.z).abs());
    let (slope_m, longest_m) = match class.limits() {
        Some(limits) => (limits.slope_between_m(rise_m), limits.span_rule(kind)?.longest_m),
        // A road on the ground has no slopes of its own, and only crosses those of the other.
        None => (class.fill_slope.0 * rise_m, f64::INFINITY),
    };
    let half_m = ((other.half_width_m() + own.half_width_m() + slope_m) / meeting.sine().max(0.5)).min(longest_m / 2.0);
    Some(Span { kind, from_m: own.distance_m - half_m, to_m: own.distance_m + half_m })
}
