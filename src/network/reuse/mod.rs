//! Lays a road so that it uses the network wherever it would otherwise run beside it.

mod beside;
mod sliding;
mod stub;

use std::sync::Arc;

use glam::DVec2;

use super::branching::Brancher;
use super::{Network, Purpose, Run};
use crate::road::{LaidRoad, RoadError, RoadRequest, Setting, check_stops, lay_alone, lay_road};
use crate::route::{Effort, Stop};

/// No road is built where the network already offers a way that is at most this many times as long.
const GOOD_ENOUGH_DETOUR: f64 = 1.15;
/// A metre of existing road, in metres of new road. A trip should stay short, where a join need only be cheap.
const TRIP_SHARED_COST: f64 = 0.6;
const JOIN_SHARED_COST: f64 = 0.12;

/// The new road that a request comes to: none, one, or two with existing road between them.
pub type Parts = Vec<Arc<LaidRoad>>;

/// One request on one network.
struct Router<'a> {
    network: &'a Network,
    setting: &'a Setting<'a>,
    request: &'a RoadRequest,
    purpose: Purpose,
    /// The same road before an edit, which saves time.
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
    ) -> Result<Parts, RoadError> {
        check_stops(setting.terrain, request)?;
        let router = Router { network: self, setting, request, purpose, earlier };
        let is_free =
            request.stops.len() == 2 && request.stretches.is_empty() && !request.stops.iter().any(Stop::is_fixed);
        if is_free && router.is_served()? {
            return Ok(Parts::new());
        }
        if let Some(stub) = (is_free && purpose == Purpose::Join).then(|| router.stub()).flatten() {
            return Ok(vec![Arc::new(stub)]);
        }
        if purpose == Purpose::Shortcut && router.way_m().is_some() {
            return Ok(router.shortcut()?.into_iter().map(Arc::new).collect());
        }
        let road = router.lay_sliding(is_end_loose)?;
        let halves = if is_free && purpose == Purpose::Trip { router.share_the_middle(&road)? } else { None };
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
        Router { network: self, setting, request, purpose, earlier: None }.lay_sliding(is_end_loose)
    }
}

/// Any failure but a cancellation is just an attempt that came to nothing.
pub fn attempt<T>(outcome: Result<T, RoadError>) -> Result<Option<T>, RoadError> {
    match outcome {
        Err(cancelled @ RoadError::Cancelled(_)) => Err(cancelled),
        other => Ok(other.ok()),
    }
}

impl Router<'_> {
    fn ends(&self) -> [Stop; 2] {
        [self.request.stops[0], self.request.stops[self.request.stops.len() - 1]]
    }

    fn may_use(&self, trunk: &LaidRoad) -> bool {
        self.purpose.may_use(&self.request.class, trunk)
    }

    fn width_m(&self) -> f64 {
        self.request.class.width.into()
    }

    fn brancher<'b>(&'b self, shunned: &'b [DVec2]) -> Brancher<'b> {
        Brancher { network: self.network, setting: self.setting, request: self.request, purpose: self.purpose, shunned }
    }

    /// For a road that has something to fall back on, and so is not worth every search.
    fn try_laying(&self, request: &RoadRequest, earlier: Option<&LaidRoad>) -> Result<Option<LaidRoad>, RoadError> {
        attempt(lay_road(&Setting { is_last_resort: false, ..*self.setting }, request, earlier))
    }

    /// The length of the way that the network already has between its ends.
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
}
