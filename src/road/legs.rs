//! The legs of a road, measured on its spline.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::alignment::Alignment;
use super::bound::{DetourBound, Incumbent};
use super::request::RoadRequest;
use super::stop::Stop;
use super::summary::Summary;
use crate::curve::polyline::Polyline;
use crate::terrain::Terrain;

#[derive(Debug)]
pub struct Leg {
    /// The plan path, before the spline was fitted.
    pub path: Vec<DVec2>,
    pub cost: f64,
    pub bound: DetourBound,
    pub plan_length_m: f64,
    /// The path is the geodesic itself, so a later solve with the same ends may take it over.
    pub is_geodesic: bool,
}

impl Leg {
    /// The path's length in plan, over the straight distance.
    pub fn detour_ratio(&self) -> f64 {
        self.plan_length_m / self.bound.chord_m()
    }
}

pub fn measure_legs(
    terrain: &Terrain,
    request: &RoadRequest,
    alignment: &Alignment,
    summary: &Summary,
) -> Vec<Arc<Leg>> {
    let (lambda, stops) = (request.lambda, &request.stops);
    let leeway_m = request.class.limits().map_or(0.0, |limits| {
        let longest_m = [limits.bridge, limits.tunnel].iter().flatten().map(|rule| rule.longest_m).fold(0.0, f64::max);
        limits.max_earthwork_m + limits.max_grade * longest_m / 2.0
    });
    let stop_distances_m = alignment.stop_distances_m(stops);
    let leg = |(pair, distances_m): (&[Stop], &[f64])| {
        let ends = [pair[0].at, pair[1].at];
        let between =
            summary.stations.iter().filter(|at| distances_m[0] < at.distance_m && at.distance_m < distances_m[1]);
        let [start, end] = [0, 1].map(|end| ends[end].extend(alignment.spline.point_at(distances_m[end]).z));
        let points: Vec<_> = [start].into_iter().chain(between.map(|at| at.position)).chain([end]).collect();
        let cost = points
            .windows(2)
            .map(|step| {
                lambda.step_cost((step[1] - step[0]).xy(), step[1].z - step[0].z) * terrain.cost_factor_at(step[0].xy())
            })
            .sum();
        let path: Vec<DVec2> = points.iter().map(|point| point.xy()).collect();
        let mut bound = DetourBound::new(terrain, &Incumbent { ends: [start, end], cost, leeway_m }, lambda);
        let is_unconstrained =
            stops.len() == 2 && !request.is_shaped_by_hand() && pair.iter().all(|stop| *stop == stop.at.into());
        bound.lemma_holds &=
            request.class.limits().is_none_or(|limits| is_unconstrained && bound.gradient <= limits.max_grade);

        Arc::new(Leg { plan_length_m: Polyline::new(&path).length_m(), path, cost, bound, is_geodesic: false })
    };
    stops.windows(2).zip(stop_distances_m.windows(2)).map(leg).collect()
}
