//! A road from an earlier solve, and whether it still suits its ground and its network.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Cause;
use super::digest::Digest;
use super::memory::{Footing, Memory, Part, Record};
use super::wish::Wish;
use crate::network::{Network, Purpose, Route, Run};
use crate::road::{Breach, Fault, Flaw, LaidRoad, RoadRequest};
use crate::route::{Effort, Stop, TOUCH_M};

/// An end this near its wanted height is left alone.
const END_HEIGHT_M: f64 = 0.1;
/// A way on other roads may grow this many times longer before the road that relies on it is reconsidered.
const SHARED_GROWTH: f64 = 1.4;

pub(super) struct Standing {
    pub record: Arc<Record>,
    pub parts: Route,
    /// The distances along a part at which the ground no longer allows it.
    pub damage_m: Vec<f64>,
    /// The zones have changed so that another way may be cheaper.
    pub may_be_bettered: bool,
    /// What is to blame if it has to move.
    pub cause: Cause,
}

/// The records that have not been given to a wish yet.
pub(super) struct Archive<'a> {
    memory: &'a Memory,
    by_inputs: FxHashMap<Digest, Vec<&'a Arc<Record>>>,
}

impl<'a> Archive<'a> {
    pub fn new(memory: &'a Memory) -> Self {
        let mut by_inputs: FxHashMap<Digest, Vec<&Arc<Record>>> = FxHashMap::default();
        memory.records.iter().rev().for_each(|record| by_inputs.entry(record.inputs).or_default().push(record));
        Self { memory, by_inputs }
    }

    /// Inputs count rather than ids, which shift when a script inserts a road without one.
    pub fn take(&mut self, wish: &Wish) -> Option<Arc<Record>> {
        self.by_inputs.get_mut(&wish.inputs).and_then(Vec::pop).cloned().or_else(|| self.newly_tied(wish))
    }

    /// Locking a stretch changes a road's inputs, but is no reason to move the rest of it.
    fn newly_tied(&self, wish: &Wish) -> Option<Arc<Record>> {
        let records =
            self.memory.records.iter().filter(|record| record.rules == wish.rules && record.ties < wish.ties());
        let (record, part) = records
            .flat_map(|record| record.parts.iter().map(move |part| (record, part)))
            .find(|(_, part)| part.id == wish.label.id)?;
        let knots = part.shape.spline.knots();
        let keeps_stops = part.stops.len() == wish.request.stops.len()
            && part.stops.iter().zip(&wish.request.stops).all(|(old, new)| old.distance(new.at) < TOUCH_M);
        let keeps_stretches = wish
            .request
            .stretches
            .iter()
            .all(|stretch| stretch.shape.spline.knots().iter().all(|knot| knots.contains(knot)));
        let parts = vec![Part { measured: None, ..part.clone() }];
        (keeps_stops && keeps_stretches)
            .then(|| Arc::new(Record { shared_m: vec![0.0; 2], parts, ..Record::clone(record) }))
    }
}

impl Standing {
    /// `None` if it is quicker or truer to lay it again.
    pub fn restore(record: Arc<Record>, wish: &Wish) -> Option<Self> {
        let mut standing = Self {
            record: Arc::clone(&record),
            parts: Route::new(),
            damage_m: Vec::new(),
            may_be_bettered: false,
            cause: Cause::Network,
        };
        let (ground, has_locks) = (&wish.ground, !wish.request.stretches.is_empty());
        for part in &record.parts {
            (part.stops.len() == wish.request.stops.len()).then_some(())?;
            let road = match &part.measured {
                Some(measured) if measured.ground == ground.serial => {
                    standing.parts.push(Arc::clone(&measured.road));
                    continue;
                }
                Some(measured) if measured.terrain == ground.base.serial && !has_locks => Arc::clone(&measured.road),
                _ => Arc::new(measure(part, wish)),
            };
            let (now, then) = (Footing::of(&road, ground), part.footing);
            let is_all_locked = has_locks && !road.locked_segments().contains(&false);
            if now.ground != then.ground {
                (!is_all_locked).then_some(())?;
                let breaches = road.breaches(ground.terrain());
                standing.cause = if breaches.iter().any(|breach| breach.fault == Fault::Forbidden) {
                    Cause::Zones
                } else {
                    Cause::Ground
                };
                standing.damage_m.extend(outside_locks(&road, breaches));
            }
            let noticeable_m2 = (2.0 * f64::from(wish.request.class.width)).powi(2);
            standing.may_be_bettered |= !is_all_locked
                && (now.toll > then.toll + 0.002 || now.hindrance_m2 < then.hindrance_m2 - noticeable_m2);
            standing.parts.push(road);
        }
        Some(Self { cause: if standing.may_be_bettered { Cause::Zones } else { standing.cause }, ..standing })
    }

    /// The distances along a part at which it has lost the road or the ground that it ended on. NaN for a loss that
    /// is at no one point.
    pub fn loose_ends_m(&self, wish: &Wish, network: &Network) -> Vec<f64> {
        let Some(last) = self.parts.last() else {
            return Vec::from_iter((!self.still_shares(0, wish.ends(), wish, network)).then_some(f64::NAN));
        };
        let mut loose_m = Vec::new();
        for (end, part) in [&self.parts[0], last].into_iter().enumerate() {
            let (stop, point) = (end * (wish.request.stops.len() - 1), part.shape.ends()[end]);
            let wanted = &wish.request.stops[stop];
            let is_sound = if wish.landings.iter().any(|landing| landing.stop == stop) {
                true
            } else if wanted.at.distance(point.xy()) >= TOUCH_M {
                let joined_at =
                    network.neighbours().middle_under(wanted.at).filter(|_| network.spot_at(wanted.at).is_none());
                self.still_shares(end * self.parts.len(), [joined_at.unwrap_or(wanted.at), point.xy()], wish, network)
            } else {
                let height_m = wanted.height_m.unwrap_or_else(|| wish.ground.terrain().heights().height_at(wanted.at));
                let locked = part.locked_segments();
                (point.z - height_m).abs() <= END_HEIGHT_M
                    || wish
                        .request
                        .stops
                        .iter()
                        .any(|stop| stop.at != wanted.at && stop.at.distance(wanted.at) < stop.pad_m)
                    || locked[end * (locked.len() - 1)]
                    || network.neighbours().feet(wanted.at, 2.0 * wish.request.class.widest_m()).next().is_some()
            };
            loose_m.extend((!is_sound).then_some(end as f64 * part.shape.spline.length()));
        }
        if let [first, second] = &self.parts[..]
            && !self.still_shares(1, [first.shape.ends()[1].xy(), second.shape.ends()[0].xy()], wish, network)
        {
            loose_m.push(f64::NAN);
        }
        loose_m
    }

    fn still_shares(&self, hop: usize, ends: [DVec2; 2], wish: &Wish, network: &Network) -> bool {
        let longest_m = if wish.purpose == Purpose::Join {
            f64::INFINITY
        } else {
            SHARED_GROWTH * self.record.shared_m[hop] + 50.0
        };
        // What was good enough to share when it was laid stays so.
        let purpose = if wish.purpose == Purpose::Trip { Purpose::Shortcut } else { wish.purpose };
        network
            .way(ends, |trunk| purpose.may_use(&wish.request.class, trunk))
            .is_some_and(|way| Run::total_m(&way) <= longest_m)
    }
}

fn measure(part: &Part, wish: &Wish) -> LaidRoad {
    let stop = |(&at, wanted): (&DVec2, &Stop)| if at.distance(wanted.at) < TOUCH_M { *wanted } else { at.into() };
    let request =
        RoadRequest { stops: part.stops.iter().zip(&wish.request.stops).map(stop).collect(), ..wish.request.clone() };
    relabelled(&request, part.shape.clone(), wish, Effort::Full)
}

/// A road of a known shape, flagged where its locked stretches break a limit.
pub(super) fn relabelled(request: &RoadRequest, shape: crate::road::Shape, wish: &Wish, effort: Effort) -> LaidRoad {
    let mut road = LaidRoad::measured(wish.ground.terrain(), request, shape, effort);
    if !request.stretches.is_empty() {
        road.flaws = Flaw::gather(road.breaches(wish.ground.terrain()), request.class.bend_m());
    }
    road
}

/// The distances of the breaches that laying the road again could put right.
pub(super) fn outside_locks(road: &LaidRoad, breaches: Vec<Breach>) -> impl Iterator<Item = f64> {
    let (locked, knots_m) = (road.locked_segments(), road.shape.spline.knot_distances());
    let segment_at =
        move |distance_m: f64| knots_m.partition_point(|&at_m| at_m <= distance_m).clamp(1, knots_m.len() - 1) - 1;
    // At a joint, the fault is the locked side's.
    let is_locked = move |distance_m: f64| [-1.0, 1.0].iter().any(|offset_m| locked[segment_at(distance_m + offset_m)]);
    breaches.into_iter().map(|breach| breach.distance_m).filter(move |&distance_m| !is_locked(distance_m))
}
