//! A straight stub to a place so near a road that there is no room to steer.

use glam::Vec3Swizzles;

use super::router::Router;
use crate::align::RouteContext;
use crate::curve::{Knot, Spline};
use crate::network::branching::leaving_grade;
use crate::road::{Alignment, Class, LaidRoad, RoadRequest, Stop};

/// A stub reaches a place that is this many widths from a road, or this share of a tight bend's radius.
const STUB_WIDTHS: f64 = 2.0;
const STUB_BENDS: f64 = 0.5;

/// From the edge of a road.
pub fn stub_reach_m(class: &Class) -> f64 {
    (STUB_WIDTHS * class.width.0).max(STUB_BENDS * class.bend_m())
}

impl Router<'_> {
    pub(super) fn stub(&self) -> Option<LaidRoad> {
        let (network, RouteContext { terrain, effort, .. }, [from, to]) = (self.network, *self.context, self.ends());
        let (place, joined) =
            [(to, from), (from, to)].into_iter().find(|(place, _)| network.locate(place.at).is_none())?;
        let piece = network.component_at(joined.at)?;
        let usable = network.neighbours.projections(place.at, stub_reach_m(&self.request.class)).filter(
            |&(road, projection)| {
                projection.span.is_none()
                    && network.graph.component_of(road) == piece
                    && self.may_use(network.road(road))
            },
        );
        let (road, _) = usable.min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m))?;
        let projection = network.neighbours.line(road).project_exactly(place.at);
        let heading = (place.at - projection.position.xy()).try_normalize()?;
        // It leaves the trunk at the trunk's cross fall, and is level by the edge of the place's pad.
        let (grade, ramp_m) =
            (leaving_grade(&self.request.class, &projection, heading), projection.apart_m - place.pad_m);
        let knot = |along_m: f64, rise_m: f64, grade: f64, [arrive_m, leave_m]: [f64; 2]| {
            let (position, unit) = (projection.position + (heading * along_m).extend(rise_m), heading.extend(grade));
            Knot::new(position.into(), (unit * arrive_m).into(), (unit * leave_m).into())
        };
        let whole_m = projection.apart_m;
        let knots = match place.pad_m {
            0.0 => vec![knot(0.0, 0.0, grade, [whole_m; 2]), knot(whole_m, grade * whole_m, grade, [whole_m; 2])],
            _ if ramp_m < self.width_m() / 4.0 => {
                vec![knot(0.0, 0.0, 0.0, [whole_m; 2]), knot(whole_m, 0.0, 0.0, [whole_m; 2])]
            }
            pad_m => {
                let rise_m = grade * ramp_m / 2.0;
                vec![
                    knot(0.0, 0.0, grade, [ramp_m; 2]),
                    knot(ramp_m, rise_m, 0.0, [ramp_m, pad_m]),
                    knot(whole_m, rise_m, 0.0, [pad_m; 2]),
                ]
            }
        };
        let height_m = knots.last().map(|knot| knot.position[2]);
        let mut stops = vec![projection.position.xy().into(), Stop { pad_m: place.pad_m, height_m, ..place.at.into() }];
        let mut alignment = Alignment { spline: Spline::new(knots).ok()?, spans: Vec::new() };
        if place == from {
            alignment = alignment.reversed()?;
            stops.reverse();
        }
        let request = RoadRequest { stops, ..self.request.clone() };
        let stub = LaidRoad::measured(terrain, &request, alignment, effort.sampling());
        stub.violation_points(terrain).is_empty().then_some(stub)
    }
}
