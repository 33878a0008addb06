//! The legs of a road, measured on its spline.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::alignment::Alignment;
use super::bound::DetourBound;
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
    let (heights, lambda, stops) = (terrain.heights(), request.lambda, &request.stops);
    let stop_distances_m = alignment.stop_distances_m(stops);
    let leg = |(pair, distances_m): (&[Stop], &[f64])| {
        let ends = [pair[0].at, pair[1].at];
        let between =
            summary.stations.iter().filter(|at| distances_m[0] < at.distance_m && at.distance_m < distances_m[1]);
        // The height that λ sees: the ground's, or on a span the deck's.
        let inner = between.map(|at| {
            at.position.xy().extend(if at.span.is_some() || at.ground_m.is_nan() { at.position.z } else { at.ground_m })
        });
        let on_ground = |end: usize| {
            ends[end].extend(
                Some(heights.height_at(ends[end]))
                    .filter(|ground_m| !ground_m.is_nan())
                    .unwrap_or(alignment.spline.point_at(distances_m[end]).z),
            )
        };
        let [start, end] = [0, 1].map(on_ground);
        let points: Vec<_> = [start].into_iter().chain(inner).chain([end]).collect();
        let cost = points
            .windows(2)
            .map(|step| {
                lambda.step_cost((step[1] - step[0]).xy(), step[1].z - step[0].z) * terrain.cost_factor_at(step[0].xy())
            })
            .sum();
        let path: Vec<DVec2> = points.iter().map(|point| point.xy()).collect();
        let mut bound = DetourBound::new(terrain, ends, cost, lambda);
        let is_unconstrained =
            stops.len() == 2 && !request.has_locks() && pair.iter().all(|stop| *stop == stop.at.into());
        bound.lemma_holds &=
            request.class.limits().is_none_or(|limits| is_unconstrained && bound.gradient <= limits.max_grade);

        Arc::new(Leg { plan_length_m: Polyline::new(&path).length_m(), path, cost, bound, is_geodesic: false })
    };
    stops.windows(2).zip(stop_distances_m.windows(2)).map(leg).collect()
}
