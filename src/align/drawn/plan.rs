//! From the corners of a drawn road to its line on the flat.

use glam::{DVec2, Vec3Swizzles};

use crate::align::error::{RoadError, WaypointRole};
use crate::curve::fillet::{FilletKnots, Filleted, Vertex, setback_m, turn_rad};
use crate::curve::{Knot, Spline};
use crate::road::{Alignment, CornerAnchor, RoadRequest, Stop, TOUCH_M};

const MAX_TURN_RAD: f64 = 179.0_f64.to_radians();
/// The bend that turns a road onto a fixed heading takes at most this share of its leg.
const HEADING_LEG_SHARE: f64 = 0.4;
const MAX_NUDGES: usize = 40;

/// Its heights are all 0.
#[derive(Clone)]
pub struct DrawnPlan {
    pub alignment: Alignment,
    /// With each stop moved to the middle of its bend.
    pub request: RoadRequest,
}

impl DrawnPlan {
    pub fn new(request: &RoadRequest) -> Result<Self, RoadError> {
        let (stops, last) = (&request.stops, request.stops.len() - 1);
        let corners = Corners { usual_radius_m: request.class.bend_m() };
        if let Some(index) = stops.windows(2).position(|pair| pair[0].at.distance(pair[1].at) < 1e-3) {
            let roles = [index, index + 1].map(|own| WaypointRole::of(own, stops.len()));
            return Err(RoadError::SamePoint { roles, at: stops[index].at });
        }
        let is_headed = |stop: &Stop| stop.heading.is_some();
        let found = match stops.iter().position(is_headed) {
            _ if !request.is_circuit() => corners.open(stops),
            None => corners.round(&stops[..last]),
            Some(first) => {
                let lap: Vec<Stop> = (first..=first + last).map(|index| stops[index % last]).collect();
                corners.open(&lap).map(|found| started_at(found, (last - first % last) % last))
            }
        };
        let FilletKnots { mut knots, wanted } = found.map_err(|at| {
            let index = stops.iter().position(|stop| stop.at == at).unwrap_or(0);
            RoadError::TurnsBack { role: WaypointRole::of(index, stops.len()), at }
        })?;
        let mut request = request.clone();
        for (stop, knot) in request.stops.iter_mut().zip(wanted) {
            if knots[knot].point().xy().distance(stop.at) < 1e-3 {
                knots[knot].position = stop.at.extend(0.0).into();
            }
            stop.at = knots[knot].point().xy();
        }
        let end = knots.len() - 1;
        if request.is_circuit() {
            knots[0].arrive = knots[end].arrive;
            knots[end] = knots[0];
        } else {
            knots[0].arrive = knots[0].leave;
        }
        Ok(Self { alignment: Alignment { spline: Spline::new(knots)?, spans: Vec::new() }, request })
    }
}

/// A lap, from another of its stops.
fn started_at(FilletKnots { mut knots, wanted }: FilletKnots, stop: usize) -> FilletKnots {
    let (count, stops) = (knots.len() - 1, wanted.len() - 1);
    knots[0].arrive = knots[count].arrive;
    let knots: Vec<Knot> = (0..=count).map(|index| knots[(wanted[stop] + index) % count]).collect();
    let moved = (0..stops).map(|index| (wanted[(stop + index) % stops] + count - wanted[stop]) % count);
    FilletKnots { knots, wanted: moved.chain([count]).collect() }
}

/// Each method fails with the point at which the road would turn straight back.
struct Corners {
    usual_radius_m: f64,
}

impl Corners {
    fn vertex(&self, stop: &Stop) -> Vertex {
        Vertex { at: stop.at, radius_m: stop.corner.radius_m.unwrap_or(self.usual_radius_m) }
    }

    /// The middle one of three laps, so that its ends are rounded like any other corner.
    fn round(&self, stops: &[Stop]) -> Result<FilletKnots, DVec2> {
        let count = stops.len();
        let laps = |vertices: &[Vertex]| vertices.iter().cycle().take(3 * count + 1).copied().collect();
        let filleted = self.through_anchors(stops, count, laps)?;
        Ok(filleted.knots_through(&filleted.middles_m()[count..=2 * count]))
    }

    /// A stop with a heading is passed exactly, so the line is made in runs between those.
    fn open(&self, stops: &[Stop]) -> Result<FilletKnots, DVec2> {
        let mut whole = FilletKnots { knots: Vec::new(), wanted: vec![0] };
        let mut first = 0;
        for last in (1..stops.len()).filter(|&index| stops[index].heading.is_some() || index + 1 == stops.len()) {
            let FilletKnots { mut knots, wanted } = self.run(&stops[first..=last])?;
            if let Some(joint) = whole.knots.pop() {
                knots[0].arrive = joint.arrive;
            }
            whole.wanted.extend(wanted[1..].iter().map(|knot| whole.knots.len() + knot));
            whole.knots.extend(knots);
            first = last;
        }
        Ok(whole)
    }

    fn run(&self, stops: &[Stop]) -> Result<FilletKnots, DVec2> {
        let last = stops.len() - 1;
        let leaving = self.turning_off(&stops[0], stops[1].at);
        let towards = leaving.filter(|_| last == 1).map_or(stops[last - 1].at, |vertex| vertex.at);
        let arriving = self.turning_off(&stops[last].reversed(), towards);
        let with_turns =
            |own: &[Vertex]| [&own[..1], leaving.as_slice(), &own[1..last], arriving.as_slice(), &own[last..]].concat();
        let skipped = usize::from(leaving.is_some());
        let filleted = self.through_anchors(stops, skipped, with_turns)?;
        let middles_m = filleted.middles_m();
        Ok(filleted.knots_through(
            &[&[0.0], &middles_m[skipped + 1..skipped + last], &middles_m[middles_m.len() - 1..]].concat(),
        ))
    }

    /// The corner that takes a road from the heading on which it leaves a stop towards the next.
    fn turning_off(&self, stop: &Stop, next: DVec2) -> Option<Vertex> {
        let heading = stop.heading.filter(|&heading| turn_rad(heading, next - stop.at).abs() > 1e-6)?;
        let (radius_m, most_m) = (self.vertex(stop).radius_m, HEADING_LEG_SHARE * stop.at.distance(next));
        let further =
            |ahead_m: f64, _| setback_m(radius_m, turn_rad(heading, next - stop.at - heading * ahead_m)).min(most_m);
        Some(Vertex { at: stop.at + heading * (0..8).fold(0.0, further), radius_m })
    }

    /// Pushes each corner that is on a place or a road outwards, until its bend passes through that point. `line`
    /// makes the whole polyline from a vertex for each stop, and has `skipped` more vertices before the via points.
    fn through_anchors(
        &self,
        stops: &[Stop],
        skipped: usize,
        line: impl Fn(&[Vertex]) -> Vec<Vertex>,
    ) -> Result<Filleted, DVec2> {
        let mut vertices: Vec<Vertex> = stops.iter().map(|stop| self.vertex(stop)).collect();
        let is_corner = |index: usize| skipped == stops.len() || (0 < index && index + 1 < stops.len());
        let anchored: Vec<usize> = (0..stops.len())
            .filter(|&index| is_corner(index) && stops[index].corner.anchor != CornerAnchor::Free)
            .collect();
        let mut nudges = 0;
        loop {
            let all = line(&vertices);
            let turns_back = |three: &&[Vertex]| {
                let [before, after] = [three[1].at - three[0].at, three[2].at - three[1].at];
                turn_rad(before, after).abs() > MAX_TURN_RAD || before.length().min(after.length()) < 1e-4
            };
            if let Some(three) = all.windows(3).find(turns_back) {
                return Err(three[1].at);
            }
            let filleted = Filleted::new(&all);
            let miss = |&index: &usize| stops[index].at - filleted.point_at(filleted.middles_m()[skipped + index]);
            let misses: Vec<DVec2> = anchored.iter().map(miss).collect();
            if nudges == MAX_NUDGES || misses.iter().all(|miss| miss.length() < 1e-3 * TOUCH_M) {
                return Ok(filleted);
            }
            anchored.iter().zip(misses).for_each(|(&index, miss)| vertices[index].at += miss);
            nudges += 1;
        }
    }
}
