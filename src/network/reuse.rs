//! Lays a road so that it uses the network wherever it would otherwise run beside it.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::branching::{Brancher, Slide};
use super::{Network, Run};
use crate::curve::{Knot, Spline};
use crate::road::{Class, LaidRoad, RoadError, RoadRequest, Setting, Shape, Station, check_stops, lay_alone, lay_road};
use crate::route::{Effort, Stop};

/// No road is built where the network already offers a way that is at most this many times as long.
const GOOD_ENOUGH_DETOUR: f64 = 1.15;
/// The way round must be this many times as long as a shortcut, of which at most this share may be beside other roads.
const SHORTCUT_SAVING: f64 = 1.3;
const MOST_BESIDE_SHARE: f64 = 0.3;
/// A metre of existing road, in metres of new road. A trip should stay short, where a join need only be cheap.
const TRIP_SHARED_COST: f64 = 0.6;
const JOIN_SHARED_COST: f64 = 0.12;
const JUNCTION_ATTEMPTS: usize = 3;
/// A place this many widths from a road is reached by a straight stub.
const STUB_WIDTHS: f64 = 2.0;
/// A road runs beside another if it stays within this many widths of it, or this share of its own length…
const BESIDE_WIDTHS: f64 = 8.0;
const BESIDE_SHARE: f64 = 0.09;
/// …for this many times that distance.
const LEAST_SHARED: f64 = 3.5;

/// What a road is for, which decides how readily it uses others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// It runs the whole way by itself.
    Alone,
    /// The designer asked for a way between its ends, within its limits.
    Trip,
    /// It shortens a way that the network already has.
    Shortcut,
    /// It joins two pieces of the network, with as little new road as it can.
    Join,
}

/// The new road that a request comes to: none, one, or two with existing road between them.
pub type Route = Vec<Arc<LaidRoad>>;

impl Purpose {
    pub fn may_use(self, class: &Class, trunk: &LaidRoad) -> bool {
        match self {
            Self::Alone => false,
            Self::Trip => trunk.request.class.keeps_limits_of(class),
            Self::Shortcut | Self::Join => trunk.request.class.can_carry(class),
        }
    }
}

struct Job<'a> {
    network: &'a Network,
    setting: &'a Setting<'a>,
    request: &'a RoadRequest,
    purpose: Purpose,
    earlier: Option<&'a LaidRoad>,
}

impl Network {
    /// `setting` must have this network's neighbours. A loose end may start elsewhere on the network.
    pub fn route(
        &self,
        setting: &Setting,
        request: &RoadRequest,
        purpose: Purpose,
        is_end_loose: [bool; 2],
        earlier: Option<&LaidRoad>,
    ) -> Result<Route, RoadError> {
        check_stops(setting.terrain, request)?;
        let job = Job { network: self, setting, request, purpose, earlier };
        let is_free =
            request.stops.len() == 2 && request.stretches.is_empty() && !request.stops.iter().any(Stop::is_fixed);
        if is_free && job.is_served()? {
            return Ok(Route::new());
        }
        if let Some(stub) = (is_free && purpose == Purpose::Join).then(|| job.stub()).flatten() {
            return Ok(vec![Arc::new(stub)]);
        }
        if purpose == Purpose::Shortcut && job.way_m().is_some() {
            return Ok(job.shortcut()?.into_iter().map(Arc::new).collect());
        }
        let road = job.lay_sliding(is_end_loose)?;
        let halves = if is_free && purpose == Purpose::Trip { job.share_the_middle(&road)? } else { None };
        Ok(halves.unwrap_or_else(|| vec![Arc::new(road)]))
    }

    /// One road, whether or not the network needs it.
    pub fn lay(
        &self,
        setting: &Setting,
        request: &RoadRequest,
        purpose: Purpose,
        is_end_loose: [bool; 2],
    ) -> Result<LaidRoad, RoadError> {
        check_stops(setting.terrain, request)?;
        Job { network: self, setting, request, purpose, earlier: None }.lay_sliding(is_end_loose)
    }
}

/// Any failure but a cancellation is just an attempt that came to nothing.
fn attempt<T>(outcome: Result<T, RoadError>) -> Result<Option<T>, RoadError> {
    match outcome {
        Err(cancelled @ RoadError::Cancelled(_)) => Err(cancelled),
        other => Ok(other.ok()),
    }
}

impl Job<'_> {
    fn ends(&self) -> [Stop; 2] {
        [self.request.stops[0], self.request.stops[self.request.stops.len() - 1]]
    }

    fn may_use(&self, trunk: &LaidRoad) -> bool {
        self.purpose.may_use(&self.request.class, trunk)
    }

    fn way_m(&self) -> Option<f64> {
        let way = self.network.way(self.ends().map(|end| end.at), |trunk| self.may_use(trunk))?;
        Some(Run::total_m(&way)).filter(|&way_m| way_m > 0.0)
    }

    fn is_served(&self) -> Result<bool, RoadError> {
        let Some(way_m) = self.way_m() else { return Ok(false) };
        if self.purpose == Purpose::Join {
            return Ok(true);
        }
        let own = attempt(lay_alone(self.setting.terrain, self.request, Effort::Draft, self.setting.task))?;
        Ok(own.map_or(self.purpose == Purpose::Shortcut, |own| way_m <= GOOD_ENOUGH_DETOUR * own.shape.spline.length()))
    }

    /// Planning sees only straight lines, so a shortcut has yet to prove itself. One that can't be built is no loss.
    fn shortcut(&self) -> Result<Option<LaidRoad>, RoadError> {
        let saves_enough = |road: &LaidRoad| {
            let length_m = road.shape.spline.length();
            let round = self.network.way(road.shape.ends().map(|end| end.xy()), |trunk| self.may_use(trunk));
            let beside_m: f64 = self
                .runs_beside(road, BESIDE_WIDTHS * f64::from(self.request.class.width))
                .iter()
                .map(Run::length_m)
                .sum();
            round.is_none_or(|round| Run::total_m(&round) > SHORTCUT_SAVING * length_m)
                && beside_m < MOST_BESIDE_SHARE * length_m
        };
        Ok(attempt(self.lay_sliding([true; 2]))?.filter(saves_enough))
    }

    /// For a place so near a road that there is no room to steer.
    fn stub(&self) -> Option<LaidRoad> {
        let ([from, to], class) = (self.ends(), &self.request.class);
        let (place, joined) =
            [(to, from), (from, to)].into_iter().find(|(place, _)| self.network.spot_at(place.at).is_none())?;
        let piece = self.network.piece_at(joined.at)?;
        let feet = self.network.neighbours.feet(place.at, STUB_WIDTHS * f64::from(class.width));
        let usable = feet.filter(|&(road, foot)| {
            foot.bed.span.is_none()
                && self.network.graph.piece_of(road) == piece
                && self.may_use(self.network.road(road))
        });
        let (road, _) = usable.min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m))?;
        let foot = self.network.neighbours.line(road).exact_foot(place.at);
        let heading = (place.at - foot.position.xy()).try_normalize()?;
        let slope = foot.slope_towards(heading);
        let tangent =
            (heading.extend(class.limits().map_or(slope, |limits| limits.followable(slope))) * foot.apart_m).to_array();
        let ends = [foot.position, place.at.extend(foot.position.z + tangent[2])];
        let spline = Spline::new(ends.map(|end| Knot::new(end.into(), tangent, tangent)).to_vec()).ok()?;
        let request = RoadRequest { stops: ends.map(|end| end.xy().into()).to_vec(), ..self.request.clone() };
        let stub = LaidRoad::measured(
            self.setting.terrain,
            &request,
            Shape { spline, spans: Vec::new() },
            self.setting.effort,
        );
        stub.breaches(self.setting.terrain).is_empty().then_some(stub)
    }

    fn lay_sliding(&self, is_end_loose: [bool; 2]) -> Result<LaidRoad, RoadError> {
        let mut shunned: Vec<DVec2> = Vec::new();
        for _ in 0..if self.setting.effort == Effort::Full { JUNCTION_ATTEMPTS } else { 1 } {
            let slid = self.slid(is_end_loose, &shunned)?;
            if slid == *self.request {
                break;
            }
            if let Some(road) =
                attempt(lay_road(&Setting { is_last_resort: false, ..*self.setting }, &slid, self.earlier))?
            {
                return Ok(road);
            }
            let moved = slid.stops.iter().zip(&self.request.stops).filter(|(new, old)| new.at != old.at);
            let tried = shunned.len();
            shunned.extend(moved.map(|(new, _)| new.at));
            if shunned.len() == tried {
                break;
            }
        }
        lay_road(self.setting, self.request, self.earlier)
    }

    fn brancher<'b>(&'b self, may_use: &'b (dyn Fn(&LaidRoad) -> bool + Sync), shunned: &'b [DVec2]) -> Brancher<'b> {
        Brancher { network: self.network, setting: self.setting, request: self.request, may_use, shunned }
    }

    /// The request with each loose end moved to its best junction.
    fn slid(&self, is_end_loose: [bool; 2], shunned: &[DVec2]) -> Result<RoadRequest, RoadError> {
        let may_use = |trunk: &LaidRoad| self.may_use(trunk);
        let brancher = self.brancher(&may_use, shunned);
        let (mut slid, ends) = (self.request.clone(), self.ends());
        let last = slid.stops.len() - 1;
        let mut is_loose = [0, 1].map(|end| is_end_loose[end] && !ends[end].is_fixed());
        // An end that finds no way to the other's place may yet find one to its junction.
        for end in [0, 1, 0] {
            if !is_loose[end] {
                continue;
            }
            let goal = next_fixed_point(&slid, end);
            let chord_m = ends[end].at.distance(goal.at);
            // Short of where the other end could slide to, so that a shortcut stays one.
            let room_m = self.way_m().filter(|_| last == 1).map_or(f64::INFINITY, |way_m| way_m / 3.0);
            let slide = match self.purpose {
                Purpose::Join => Slide {
                    within_m: (3.0 * chord_m + 20.0 * slid.class.bend_m()).min(room_m),
                    cost_per_m: JOIN_SHARED_COST,
                },
                _ => Slide { within_m: (2.0 * chord_m).min(room_m), cost_per_m: TRIP_SHARED_COST },
            };
            if let Some(junction) = attempt(brancher.slide(&ends[end], &goal, slide))?.flatten() {
                slid.stops[end * last] = if end == 0 { junction } else { junction.reversed() };
                is_loose[end] = false;
            } else if end == 1 || !is_loose[1] {
                break;
            }
        }
        Ok(slid)
    }

    /// If the road runs beside another for long, two roads that join that one and leave it again.
    fn share_the_middle(&self, road: &LaidRoad) -> Result<Option<Route>, RoadError> {
        let beside_m =
            (BESIDE_WIDTHS * f64::from(self.request.class.width)).max(BESIDE_SHARE * road.shape.spline.length());
        let longest = self.runs_beside(road, beside_m).into_iter().max_by(|a, b| a.length_m().total_cmp(&b.length_m()));
        let Some(beside) = longest.filter(|run| run.length_m() > LEAST_SHARED * beside_m) else { return Ok(None) };
        let may_use = |trunk: &LaidRoad| self.may_use(trunk);
        let brancher = self.brancher(&may_use, &[]);
        let (middle_m, margin_m) = (beside.from_m.midpoint(beside.to_m), (beside.to_m - beside.from_m) / 4.0);
        let trunk_m = self.network.road(beside.road).shape.spline.length();
        let mut halves = Route::new();
        for (end, far_m) in [(0, beside.from_m - margin_m), (1, beside.to_m + margin_m)] {
            let own = road.request.stops[end];
            let run = Run { from_m: middle_m, to_m: far_m.clamp(0.0, trunk_m), ..beside };
            let goal = if end == 0 { own.reversed() } else { own };
            let chosen = attempt(brancher.branch_from(run, &goal, |at_m| TRIP_SHARED_COST * (at_m - middle_m).abs()))?;
            let Some(junction) = chosen.flatten() else { return Ok(None) };
            let stops = if end == 0 { vec![own, junction.reversed()] } else { vec![junction, own] };
            let half = lay_road(
                &Setting { is_last_resort: false, ..*self.setting },
                &RoadRequest { stops, ..self.request.clone() },
                None,
            );
            let Some(half) = attempt(half)? else { return Ok(None) };
            halves.push(Arc::new(half));
        }
        let built_m: f64 = halves.iter().map(|half| half.shape.spline.length()).sum();
        let is_apart =
            crate::road::breaches_against(halves[1].centreline(), &self.request.class, halves[0].centreline())
                .is_empty();
        Ok((is_apart && built_m < road.shape.spline.length() - beside.length_m() / 3.0).then_some(halves))
    }

    /// The runs of other roads that it stays within `beside_m` of.
    fn runs_beside(&self, road: &LaidRoad, beside_m: f64) -> Vec<Run> {
        let width_m = f64::from(self.request.class.width);
        let stride = (2.0 * width_m / road.summary.stations[1].distance_m).ceil() as usize;
        let beside = |station: &Station| {
            let feet = self.network.neighbours.feet(station.position.xy(), beside_m);
            let usable = feet.filter(|&(road, _)| self.may_use(self.network.road(road)));
            usable.min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m)).map(|(road, foot)| Run {
                road,
                from_m: foot.distance_m,
                to_m: foot.distance_m,
            })
        };
        let points: Vec<Option<Run>> = road.summary.stations.iter().step_by(stride).map(beside).collect();
        let runs = points.chunk_by(|a, b| a.map(|run| run.road) == b.map(|run| run.road));
        runs.filter_map(|run| Some(Run { to_m: run[run.len() - 1]?.to_m, ..run[0]? })).collect()
    }
}

/// What a road that sets out from its first or its last stop has to reach next, facing the way it arrives.
fn next_fixed_point(request: &RoadRequest, end: usize) -> Stop {
    let last_leg = request.stops.len() - 2;
    if end == 0 {
        request
            .stretches
            .iter()
            .find(|stretch| stretch.after_stop == 0)
            .map_or(request.stops[1], |stretch| stretch.shape.joint_at(0.0))
    } else {
        let stretch = request.stretches.iter().rfind(|stretch| stretch.after_stop == last_leg);
        stretch
            .map_or(request.stops[last_leg], |stretch| stretch.shape.joint_at(stretch.shape.spline.length()))
            .reversed()
    }
}
