//! Lays one wish on the network as it stands, keeping as much of its earlier road as it can.

use std::sync::Arc;

use super::standing::{Standing, relabelled};
use super::wish::Wish;
use crate::network::{Network, Route};
use crate::road::{LaidRoad, RoadError, RoadRequest, Setting};
use crate::route::Effort;

/// Each attempt at mending cuts out more.
const WIDENINGS: [f64; 2] = [1.0, 3.5];
/// A mended road may be this many times as long as it was, plus a few bends. Otherwise a new one is tried.
const MENDED_GROWTH: f64 = 1.3;
/// A sound road gives way only to one that costs less than this share of it.
const WORTH_MOVING: f64 = 0.998;

pub(super) struct Laying<'a> {
    pub network: &'a Network,
    pub setting: Setting<'a>,
    pub wish: &'a Wish,
    /// The wish's own, with its landings on their roads.
    pub request: RoadRequest,
}

impl Laying<'_> {
    pub fn afresh(&self, earlier: Option<&LaidRoad>) -> Result<Route, RoadError> {
        self.network.route(&self.setting, &self.request, self.wish.purpose, earlier)
    }

    pub fn again(&self, old: &Standing, damage_m: &[f64]) -> Result<Route, RoadError> {
        if let [road] = &old.parts[..]
            && !old.may_be_bettered
            && let Some(mended) = self.mend(road, damage_m)?
        {
            return Ok(vec![Arc::new(mended)]);
        }
        let cost = |route: &Route| route.iter().map(|road| road.tolled_cost(self.setting.terrain)).sum::<f64>();
        match self.afresh(None) {
            Err(cancelled @ RoadError::Cancelled(_)) => Err(cancelled),
            Ok(new) if !damage_m.is_empty() || cost(&new) < WORTH_MOVING * cost(&old.parts) => Ok(new),
            Err(error) if !damage_m.is_empty() => Err(error),
            _ => Ok(old.parts.clone()),
        }
    }

    fn mend(&self, road: &LaidRoad, damage_m: &[f64]) -> Result<Option<LaidRoad>, RoadError> {
        let longest_m = MENDED_GROWTH * road.shape.spline.length() + 10.0 * self.request.class.bend_m();
        let setting = Setting { is_last_resort: false, ..self.setting };
        for mend in WIDENINGS.into_iter().filter_map(|widening| road.mend(&self.request, damage_m, widening)) {
            let may_slide = mend.is_end_loose.map(|is_loose| is_loose && self.request.stretches.is_empty());
            let pieced = match self.network.lay(&setting, &mend.request, self.wish.purpose, may_slide) {
                Err(cancelled @ RoadError::Cancelled(_)) => return Err(cancelled),
                Err(_) => continue,
                Ok(pieced) => pieced,
            };
            let is_old = |flaw: &crate::road::Flaw| {
                road.flaws
                    .iter()
                    .any(|old| old.fault == flaw.fault && old.at.distance(flaw.at) < self.request.class.bend_m())
            };
            // A road on the ground leaves it at junctions, and a draft is not audited.
            let is_sound = setting.effort < Effort::Full
                || pieced.flaws.iter().all(|flaw| is_old(flaw) || flaw.fault == crate::road::Fault::OffGround);
            if is_sound && pieced.shape.spline.length() <= longest_m {
                let mut request = self.request.clone();
                let last = request.stops.len() - 1;
                (request.stops[0], request.stops[last]) =
                    (pieced.request.stops[0], pieced.request.stops[pieced.request.stops.len() - 1]);
                return Ok(Some(relabelled(&request, pieced.shape, self.wish, setting.effort)));
            }
        }
        Ok(None)
    }
}
