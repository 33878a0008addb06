//! Carries a road over and under the roads that it crosses.

use crate::road::{
    Alignment, Class, Meeting, Neighbours, Passage, Span, Stop, ViolationPoint, meetings, roads_near,
    violations_against,
};

impl Alignment {
    /// Adds the bridges and tunnels that take it over and under other roads, and returns what is still wrong.
    pub fn fit_in(&mut self, class: &Class, stops: &[Stop], neighbours: &Neighbours) -> Vec<ViolationPoint> {
        if neighbours.is_empty() {
            return Vec::new();
        }
        let line = self.centreline(class, stops);
        let others = || roads_near(&line, class, neighbours).into_iter().map(|index| neighbours.line(index));
        let spans: Vec<Span> =
            others().flat_map(|other| meetings(&line, other)).filter_map(|meeting| span_for(&meeting, class)).collect();
        spans.iter().for_each(|&span| self.add_span(span));
        let spanned = (!spans.is_empty()).then(|| self.centreline(class, stops));
        others().flat_map(|other| violations_against(spanned.as_ref().unwrap_or(&line), class, other)).collect()
    }
}

/// Long enough that the embankment or the cutting at each end stays clear of the other road.
fn span_for(meeting: &Meeting, class: &Class) -> Option<Span> {
    let kind = match meeting.passage() {
        Passage::NeedsSpan(kind) => kind,
        Passage::Separated => meeting.own.span?,
        Passage::Junction | Passage::Clash => return None,
    };
    let (limits, Meeting { own, other }) = (class.limits()?, meeting);
    let across_m =
        other.half_width_m() + own.half_width_m() + limits.slope_between_m((own.position.z - other.position.z).abs());
    let half_m = (across_m / meeting.sine().max(0.5)).min(limits.span_rule(kind)?.longest_m / 2.0);
    Some(Span { kind, from_m: own.distance_m - half_m, to_m: own.distance_m + half_m })
}
