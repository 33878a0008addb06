//! Where a drawn or locked road runs, which needs no ground.

use super::{Anchor, Document, Road, Waypoint};
use crate::align::DrawnPlan;
use crate::road::{Alignment, Centreline, Corner, Plan, RoadRequest, Stop};

impl Document {
    /// `None` for a road that is routed in any part. Its ends are not moved onto other roads.
    pub fn fixed_line(&self, road: &Road) -> Option<Centreline> {
        let class = self.class(road.class_name())?.with(&road.overrides);
        let stop = |own: &Waypoint| {
            let corner = Corner { radius_m: own.radius.map(f64::from), ..Corner::default() };
            Some(Stop {
                corner,
                heading: own.fixed.heading.map(|heading| heading.direction()),
                ..self.locate(&own.anchor)?.into()
            })
        };
        let mut request = RoadRequest::new(road.stops().map(stop).collect::<Option<_>>()?, class, road.lambda);
        request.legs.iter_mut().for_each(|leg| leg.plan = Plan::Drawn);
        let alignment = match &road.via.iter().map(|via| &via.anchor).collect::<Vec<_>>()[..] {
            [Anchor::Locked(only)] => Alignment { spline: only.knots.clone(), spans: Vec::new() },
            _ if road.is_drawn() => DrawnPlan::new(&request).ok()?.alignment,
            _ => return None,
        };
        Some(alignment.centreline(&class, &request.stops))
    }
}
