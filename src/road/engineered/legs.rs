//! The legs of an engineered road, measured on its spline.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use crate::curve::polyline::Polyline;
use crate::road::{LaidRoad, Leg};
use crate::route::{DetourBound, Effort, Limits};
use crate::terrain::Terrain;

pub fn measure(terrain: &Terrain, road: &LaidRoad, limits: &Limits, effort: Effort) -> Vec<Arc<Leg>> {
    let (heights, lambda, stops) = (terrain.heights(), road.request.lambda, &road.request.stops);
    let stop_distances_m: Vec<f64> = road.waypoint_distances_m().collect();
    let leg = |(pair, distances_m): (&[crate::route::Stop], &[f64])| {
        let ends = [pair[0].at, pair[1].at];
        let between =
            road.summary.stations.iter().filter(|at| distances_m[0] < at.distance_m && at.distance_m < distances_m[1]);
        // The height that λ sees: the ground's, or on a span the deck's.
        let inner = between.map(|at| {
            at.position.xy().extend(if at.span.is_some() || at.ground_m.is_nan() { at.position.z } else { at.ground_m })
        });
        let [start, end] = ends.map(|at| at.extend(heights.height_at(at)));
        let points: Vec<_> = [start].into_iter().chain(inner).chain([end]).collect();
        let cost =
            points.windows(2).map(|step| lambda.step_cost((step[1] - step[0]).xy(), step[1].z - step[0].z)).sum();
        let path: Vec<DVec2> = points.iter().map(|point| point.xy()).collect();
        let mut bound = DetourBound::new(terrain, ends, cost, lambda);
        let is_unconstrained = stops.len() == 2 && pair.iter().all(|stop| *stop == stop.at.into());
        bound.lemma_holds &= is_unconstrained && bound.gradient <= limits.max_grade;
        Arc::new(Leg { plan_length_m: Polyline::new(&path).length_m(), path, cost, bound, effort })
    };
    stops.windows(2).zip(stop_distances_m.windows(2)).map(leg).collect()
}
