//! A straight stub to a place so near a road that there is no room to steer.

use glam::Vec3Swizzles;

use super::Router;
use crate::curve::{Knot, Spline};
use crate::network::branching::leaving_grade;
use crate::road::{LaidRoad, RoadRequest, Setting, Shape};

/// A stub reaches a place that is this many widths from a road.
const STUB_WIDTHS: f64 = 2.0;

impl Router<'_> {
    pub(super) fn stub(&self) -> Option<LaidRoad> {
        let (network, Setting { terrain, effort, .. }, [from, to]) = (self.network, *self.setting, self.ends());
        let (place, joined) =
            [(to, from), (from, to)].into_iter().find(|(place, _)| network.spot_at(place.at).is_none())?;
        let piece = network.piece_at(joined.at)?;
        let usable = network.neighbours.feet(place.at, STUB_WIDTHS * self.width_m()).filter(|&(road, foot)| {
            foot.bed.span.is_none() && network.graph.piece_of(road) == piece && self.may_use(network.road(road))
        });
        let (road, _) = usable.min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m))?;
        let foot = network.neighbours.line(road).exact_foot(place.at);
        let heading = (place.at - foot.position.xy()).try_normalize()?;
        let tangent = heading.extend(leaving_grade(&self.request.class, &foot, heading)) * foot.apart_m;
        let ends = [foot.position, place.at.extend(foot.position.z + tangent.z)];
        let spline =
            Spline::new(ends.map(|end| Knot::new(end.into(), tangent.into(), tangent.into())).to_vec()).ok()?;
        let request = RoadRequest { stops: ends.map(|end| end.xy().into()).to_vec(), ..self.request.clone() };
        let stub = LaidRoad::measured(terrain, &request, Shape { spline, spans: Vec::new() }, effort);
        stub.breaches(terrain).is_empty().then_some(stub)
    }
}
