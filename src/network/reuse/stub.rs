//! A straight stub to a place so near a road that there is no room to steer.

use glam::Vec3Swizzles;

use super::router::Router;
use crate::align::RouteContext;
use crate::curve::{Knot, Spline};
use crate::network::branching::leaving_grade;
use crate::road::{Alignment, LaidRoad, RoadRequest};

/// A stub reaches a place that is this many widths from a road.
const STUB_WIDTHS: f64 = 2.0;

impl Router<'_> {
    pub(super) fn stub(&self) -> Option<LaidRoad> {
        let (network, RouteContext { terrain, effort, .. }, [from, to]) = (self.network, *self.context, self.ends());
        let (place, joined) =
            [(to, from), (from, to)].into_iter().find(|(place, _)| network.locate(place.at).is_none())?;
        let piece = network.component_at(joined.at)?;
        let usable =
            network.neighbours.projections(place.at, STUB_WIDTHS * self.width_m()).filter(|&(road, projection)| {
                projection.span.is_none()
                    && network.graph.component_of(road) == piece
                    && self.may_use(network.road(road))
            });
        let (road, _) = usable.min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m))?;
        let projection = network.neighbours.line(road).project_exactly(place.at);
        let heading = (place.at - projection.position.xy()).try_normalize()?;
        let tangent = heading.extend(leaving_grade(&self.request.class, &projection, heading)) * projection.apart_m;
        let ends = [projection.position, place.at.extend(projection.position.z + tangent.z)];
        let spline =
            Spline::new(ends.map(|end| Knot::new(end.into(), tangent.into(), tangent.into())).to_vec()).ok()?;
        let request = RoadRequest { stops: ends.map(|end| end.xy().into()).to_vec(), ..self.request.clone() };
        let stub = LaidRoad::measured(terrain, &request, Alignment { spline, spans: Vec::new() }, effort.sampling());
        stub.violation_points(terrain).is_empty().then_some(stub)
    }
}
