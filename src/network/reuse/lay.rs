//! Decides how much new road a request needs.

use std::sync::Arc;

use super::router::{Parts, Router};
use crate::align::{RoadError, RouteContext, check_stops};
use crate::network::purpose::RoadPurpose;
use crate::network::roads::Network;
use crate::road::{LaidRoad, RoadRequest, Stop};

impl Network {
    /// `context` must have this network's neighbours. A loose end may start elsewhere on the network.
    pub fn route(
        &self,
        context: &RouteContext,
        request: &RoadRequest,
        purpose: RoadPurpose,
        is_end_loose: [bool; 2],
        earlier: Option<&LaidRoad>,
    ) -> Result<Parts, RoadError> {
        check_stops(context.terrain, request)?;
        let router = Router { network: self, context, request, purpose, earlier };
        let is_free = request.stops.len() == 2
            && !request.is_shaped_by_hand()
            && request.marks.is_empty()
            && !request.stops.iter().any(Stop::is_fixed);
        if is_free && purpose != RoadPurpose::Trunk && router.is_served()? {
            return Ok(Parts::new());
        }
        if let Some(stub) = (is_free && purpose == RoadPurpose::Join).then(|| router.stub()).flatten() {
            return Ok(vec![Arc::new(stub)]);
        }
        if purpose == RoadPurpose::Shortcut && router.way_m().is_some() {
            return Ok(router.shortcut()?.into_iter().map(Arc::new).collect());
        }
        let road = router.lay_sliding(is_end_loose)?;
        let halves = if is_free && purpose == RoadPurpose::Trip { router.share_the_middle(&road)? } else { None };
        Ok(halves.unwrap_or_else(|| vec![Arc::new(road)]))
    }

    /// One road, whether or not the network needs it.
    pub fn lay(
        &self,
        context: &RouteContext,
        request: &RoadRequest,
        purpose: RoadPurpose,
        is_end_loose: [bool; 2],
    ) -> Result<LaidRoad, RoadError> {
        check_stops(context.terrain, request)?;
        Router { network: self, context, request, purpose, earlier: None }.lay_sliding(is_end_loose)
    }
}
