//! A road from an earlier solve, and whether it still suits its ground and its network.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::Cause;
use super::memory::{Footing, Part, Record};
use super::wish::Wish;
use crate::network::{Network, Parts, Purpose, Run};
use crate::road::{Fault, LaidRoad, RoadRequest};
use crate::route::{Effort, Stop, TOUCH_M};

/// An end this near its wanted height is left alone.
const END_HEIGHT_M: f64 = 0.1;
/// A way on other roads may grow this many times longer before the road that relies on it is reconsidered.
const SHARED_GROWTH: f64 = 1.4;

pub(super) struct Standing {
    pub record: Arc<Record>,
    pub parts: Parts,
    /// The distances along a part at which the ground no longer allows it.
    pub damage_m: Vec<f64>,
    /// The zones have changed so that another way may be cheaper.
    pub may_be_bettered: bool,
    /// What is to blame if it has to move.
    pub cause: Cause,
}

impl Standing {
    /// `None` if it is quicker or truer to lay it again.
    pub fn restore(record: Arc<Record>, wish: &Wish) -> Option<Self> {
        let mut standing = Self {
            record: Arc::clone(&record),
            parts: Parts::new(),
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
                standing.damage_m.extend(road.outside_locks(breaches));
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
            let (stop, point) = (wish.end_stops()[end], part.shape.ends()[end]);
            let wanted = &wish.request.stops[stop];
            let is_sound = if wish.lands_at(stop) {
                true
            } else if wanted.at.distance(point.xy()) >= TOUCH_M {
                let joined_at =
                    network.neighbours().middle_under(wanted.at).filter(|_| network.spot_at(wanted.at).is_none());
                self.still_shares(end * self.parts.len(), [joined_at.unwrap_or(wanted.at), point.xy()], wish, network)
            } else {
                is_height_sound(wish, network, part, end)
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

/// Whether an end that is in its place is at the height that it should be, or has a reason not to be.
fn is_height_sound(wish: &Wish, network: &Network, part: &LaidRoad, end: usize) -> bool {
    let RoadRequest { stops, class, .. } = &wish.request;
    let (wanted, locked) = (&stops[wish.end_stops()[end]], part.locked_segments());
    let is_on_pad_of = |stop: &Stop| stop.at != wanted.at && stop.at.distance(wanted.at) < stop.pad_m;
    (part.shape.ends()[end].z - wish.height_m(wanted)).abs() <= END_HEIGHT_M
        || stops.iter().any(is_on_pad_of)
        || locked[end * (locked.len() - 1)]
        || network.neighbours().feet(wanted.at, 2.0 * class.widest_m()).next().is_some()
}

fn measure(part: &Part, wish: &Wish) -> LaidRoad {
    let stop = |(&at, wanted): (&DVec2, &Stop)| if at.distance(wanted.at) < TOUCH_M { *wanted } else { at.into() };
    let request =
        RoadRequest { stops: part.stops.iter().zip(&wish.request.stops).map(stop).collect(), ..wish.request.clone() };
    wish.road_of(&request, part.shape.clone(), Effort::Full)
}
