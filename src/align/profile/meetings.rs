//! What roads ask of each other's heights where they touch or cross.

use std::sync::Arc;

use glam::Vec3Swizzles;

use super::problem::{PointRule, ProfileProblem, StretchRule};
use crate::road::{
    Centreline, CornerAnchor, CrossingStyle, HEADROOM_M, Meeting, Neighbours, Projection, Span, SpanKind, Stop,
    TOUCH_M, meetings, roads_near, self_crossings,
};

/// It covers the lower road's own rise under the deck.
const CLEARANCE_M: f64 = HEADROOM_M + 0.3;

/// A point of one of the roads that are solved together.
#[derive(Clone, Copy)]
pub struct Site {
    pub road: usize,
    pub at_m: f64,
}

#[derive(Clone, Copy)]
pub struct Tie {
    pub sites: [Site; 2],
    pub rule: TieRule,
}

#[derive(Clone, Copy)]
pub enum TieRule {
    /// They have one height, and the first's grade is about this many times the second's.
    Junction { grade_share: f64 },
    /// The two ends of a circuit.
    Seam,
    /// The first is at least this much higher.
    Over(f64),
}

/// A point that one of the roads shares with another of them, with itself, or with a road that is already laid.
#[derive(Clone, Copy)]
pub struct Encounter {
    pub road: usize,
    pub other: Party,
    meeting: Meeting,
    /// One of them ends there, so they are sure to join.
    pub is_touch: bool,
}

#[derive(Clone, Copy)]
pub enum Party {
    Solved(usize),
    Laid { shuns_level_crossings: bool },
}

/// Each is given once, for the later of two roads.
pub fn encounters(problems: &[ProfileProblem], neighbours: &Neighbours) -> Vec<Encounter> {
    let (mut earlier, mut found) = (Neighbours::default(), Vec::new());
    for (road, ProfileProblem { line, request, .. }) in problems.iter().enumerate() {
        let mut add = |other: Party, other_line: &Centreline, met: Vec<Meeting>| {
            let is_end = |line: &Centreline, at: &Projection| {
                at.distance_m.min(line.spline.length() - at.distance_m) < 10.0 * TOUCH_M && !line.spline.is_closed()
            };
            let is_anchored = |at: &Projection| {
                request.stops.iter().any(|stop| {
                    stop.corner.anchor != CornerAnchor::Free && stop.at.distance(at.position.xy()) < TOUCH_M
                })
            };
            let is_touch =
                |own: &Meeting| is_end(line, &own.own) || is_end(other_line, &own.other) || is_anchored(&own.own);
            found.extend(met.into_iter().map(|meeting| Encounter {
                road,
                other,
                meeting,
                is_touch: is_touch(&meeting),
            }));
        };
        for other in roads_near(line, &request.class, neighbours).into_iter().map(|other| neighbours.line(other)) {
            add(Party::Laid { shuns_level_crossings: other.shuns_level_crossings }, other, meetings(line, other));
        }
        for other in roads_near(line, &request.class, &earlier) {
            add(Party::Solved(other), &problems[other].line, meetings(line, &problems[other].line));
        }
        if request.has_drawn_legs() {
            add(Party::Solved(road), line, self_crossings(line));
        }
        earlier.add_line(Arc::clone(line));
    }
    found
}

/// How a road lies where it crosses another, when left to itself.
#[derive(Clone, Copy)]
struct Lie {
    height_m: f64,
    layer: i8,
    span: Option<SpanKind>,
}

impl Encounter {
    fn site(&self) -> Site {
        Site { road: self.road, at_m: self.meeting.own.distance_m }
    }

    pub fn other_site(&self) -> Option<Site> {
        if let Party::Solved(road) = self.other {
            Some(Site { road, at_m: self.meeting.other.distance_m })
        } else {
            None
        }
    }

    pub fn join(&self, problems: &mut [ProfileProblem], ties: &mut Vec<Tie>) {
        let (Meeting { own, other }, site) = (&self.meeting, self.site());
        let Some(other_site) = self.other_site() else {
            let problem = &mut problems[self.road];
            let has_height = |stop: &Stop| stop.height_m.is_some() && stop.at.distance(own.position.xy()) < TOUCH_M;
            if !problem.request.stops.iter().any(has_height) {
                problem.pin(site.at_m, other.position.z);
            }
            let grade = problem.limits.map(|limits| limits.followable(other.slope_towards(own.forward)));
            return grade.into_iter().for_each(|grade| problem.at(site.at_m, PointRule::NearGrade(grade)));
        };
        for Site { road, at_m } in [site, other_site] {
            let (problem, at) = (&mut problems[road], own.position.xy());
            if !problem
                .request
                .stops
                .iter()
                .any(|stop| stop.corner.anchor == CornerAnchor::Place && stop.at.distance(at) < TOUCH_M)
            {
                problem.lift_off_ground(at_m);
            }
        }
        ties.push(Tie {
            sites: [site, other_site],
            rule: TieRule::Junction { grade_share: own.forward.dot(other.forward) },
        });
    }

    /// For a road that has heights already, and goes on meeting the other as it did, unless it is told otherwise.
    pub fn meet_again(&self, problems: &mut [ProfileProblem], ties: &mut Vec<Tie>) {
        let (Meeting { own, other }, problem) = (&self.meeting, &problems[self.road]);
        if !self.is_touch && (problem.forced_span_at(own.distance_m).is_some() || self.other_site().is_some()) {
            let line = Arc::clone(&problem.line);
            return self.cross(problems, ties, |site| line.spline.point_at(site.at_m).z);
        }
        let rise_m = own.position.z - other.position.z;
        let is_spanned = own.span.is_some() || other.span.is_some();
        let is_near_stop =
            problem.request.stops.iter().any(|stop| stop.at.distance(own.position.xy()) < 4.0 * own.half_width_m());
        let is_apart = if is_spanned {
            problem.limits.is_some() || rise_m.abs() >= HEADROOM_M
        } else {
            rise_m.abs() >= HEADROOM_M && !is_near_stop
        };
        if !is_apart || (self.is_touch && !is_spanned) {
            self.join(problems, ties);
        } else if problem.limits.is_some() {
            let rule = if rise_m > 0.0 {
                PointRule::Above(other.position.z + HEADROOM_M + 0.1)
            } else {
                PointRule::Below(other.position.z - HEADROOM_M - 0.1)
            };
            problems[self.road].at(own.distance_m, rule);
        }
    }

    /// By a junction or a span. `height_m` gives the heights that the roads have without regard to their crossings.
    pub fn cross(&self, problems: &mut [ProfileProblem], ties: &mut Vec<Tie>, height_m: impl Fn(Site) -> f64) {
        let lie_of = |site: Site| {
            let problem = &problems[site.road];
            let (forced, marked) = (problem.forced_span_at(site.at_m), problem.rules_at(site.at_m).find_map(layer_of));
            let span = forced.or(Span::kind_at(&problem.found_spans, site.at_m));
            Lie { height_m: height_m(site), layer: marked.unwrap_or(usual_layer(forced)), span }
        };
        let Projection { station: laid, .. } = self.meeting.other;
        let own = lie_of(self.site());
        let other = self
            .other_site()
            .map_or(Lie { height_m: laid.position.z, layer: usual_layer(laid.span), span: laid.span }, lie_of);
        let is_shunned = |road: usize| problems[road].request.class.crossings == CrossingStyle::Bridge;
        let must_part = match self.other {
            Party::Solved(road) => road == self.road || is_shunned(road) || is_shunned(self.road),
            Party::Laid { shuns_level_crossings } => shuns_level_crossings || is_shunned(self.road),
        };
        let rise_m = own.height_m - other.height_m;
        let is_apart = rise_m.abs() >= HEADROOM_M / 2.0 && (own.span.is_some() || other.span.is_some());
        let is_own_upper = match own.layer.cmp(&other.layer) {
            std::cmp::Ordering::Equal if !must_part && !is_apart => return self.join(problems, ties),
            std::cmp::Ordering::Equal => rise_m > -1.0,
            order => order.is_gt(),
        };
        let [upper, lower] = if is_own_upper { [own, other] } else { [other, own] };
        let mut sites = [Some(self.site()), self.other_site()];
        sites.rotate_left(usize::from(!is_own_upper));
        let may_span =
            |site: Option<Site>, kind| site.is_some_and(|site| problems[site.road].may_span_at(site.at_m, kind));
        let kind = match (upper.span, lower.span) {
            (Some(SpanKind::Bridge), _) => SpanKind::Bridge,
            (_, Some(SpanKind::Tunnel)) => SpanKind::Tunnel,
            _ if may_span(sites[0], SpanKind::Bridge) => SpanKind::Bridge,
            _ if may_span(sites[1], SpanKind::Tunnel) => SpanKind::Tunnel,
            _ => return self.join(problems, ties),
        };
        self.part(problems, ties, sites, [upper.height_m, lower.height_m], kind);
    }

    /// Each pair is of the upper road and the lower. A road that is already laid has no site.
    fn part(
        &self,
        problems: &mut [ProfileProblem],
        ties: &mut Vec<Tie>,
        sites: [Option<Site>; 2],
        heights_m: [f64; 2],
        kind: SpanKind,
    ) {
        let Meeting { own, other } = &self.meeting;
        let (widths_m, sine) = (own.half_width_m() + other.half_width_m(), self.meeting.sine().max(0.3));
        let spanning = usize::from(kind == SpanKind::Tunnel);
        if let Some(Site { road, at_m }) = sites[spanning] {
            let problem = &mut problems[road];
            let rise_m = (heights_m[0] - heights_m[1]).max(CLEARANCE_M);
            let slope_m = problem.limits.map_or(rise_m, |limits| limits.slope_between_m(rise_m + 1.0));
            let half_m = (widths_m + slope_m) / sine;
            problem
                .along((at_m - half_m).max(0.0)..=(at_m + half_m).min(problem.length_m()), StretchRule::Passing(kind));
            sites[1 - spanning]
                .iter()
                .for_each(|site| problems[site.road].at(site.at_m, PointRule::Near(heights_m[1 - spanning])));
        }
        for offset_m in [-0.5, 0.0, 0.5].map(|side| side * widths_m / sine) {
            let along = |site: Site| Site { at_m: site.at_m + offset_m, ..site };
            match sites {
                [Some(upper), Some(lower)] => {
                    ties.push(Tie { sites: [along(upper), lower], rule: TieRule::Over(CLEARANCE_M) })
                }
                [Some(upper), None] => {
                    problems[upper.road].at(along(upper).at_m, PointRule::Above(heights_m[1] + CLEARANCE_M))
                }
                [None, Some(lower)] => {
                    problems[lower.road].at(along(lower).at_m, PointRule::Below(heights_m[0] - CLEARANCE_M))
                }
                [None, None] => {}
            }
        }
    }

    /// For a smaller group of the same roads.
    pub fn renumbered(&self, new_index: impl Fn(usize) -> usize) -> Self {
        let other = self.other_site().map_or(self.other, |site| Party::Solved(new_index(site.road)));
        Self { road: new_index(self.road), other, ..*self }
    }
}

fn layer_of(rule: StretchRule) -> Option<i8> {
    if let StretchRule::Layer(layer) = rule { Some(layer) } else { None }
}

fn usual_layer(span: Option<SpanKind>) -> i8 {
    span.map_or(0, SpanKind::usual_layer)
}
