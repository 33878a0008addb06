//! The legs of a road, measured on its spline.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use crate::curve::polyline::Polyline;
use crate::road::{LaidRoad, Leg};
use crate::route::{DetourBound, Effort};
use crate::terrain::Terrain;

pub fn measure(terrain: &Terrain, road: &LaidRoad) -> Vec<Arc<Leg>> {
    let (heights, lambda, stops) = (terrain.heights(), road.request.lambda, &road.request.stops);
    let stop_distances_m = road.waypoint_distances_m();
    let leg = |(pair, distances_m): (&[crate::route::Stop], &[f64])| {
        let ends = [pair[0].at, pair[1].at];
        let between =
            road.summary.stations.iter().filter(|at| distances_m[0] < at.distance_m && at.distance_m < distances_m[1]);
        // The height that λ sees: the ground's, or on a span the deck's.
        let inner = between.map(|at| {
            at.position.xy().extend(if at.span.is_some() || at.ground_m.is_nan() { at.position.z } else { at.ground_m })
        });
        let on_ground = |end: usize| {
            ends[end].extend(
                Some(heights.height_at(ends[end]))
                    .filter(|ground_m| !ground_m.is_nan())
                    .unwrap_or(road.shape.spline.point_at(distances_m[end]).z),
            )
        };
        let [start, end] = [0, 1].map(on_ground);
        let points: Vec<_> = [start].into_iter().chain(inner).chain([end]).collect();
        let cost = points
            .windows(2)
            .map(|step| {
                lambda.step_cost((step[1] - step[0]).xy(), step[1].z - step[0].z) * terrain.toll_at(step[0].xy())
            })
            .sum();
        let path: Vec<DVec2> = points.iter().map(|point| point.xy()).collect();
        let mut bound = DetourBound::new(terrain, ends, cost, lambda);
        let is_unconstrained =
            stops.len() == 2 && road.request.stretches.is_empty() && pair.iter().all(|stop| *stop == stop.at.into());
        bound.lemma_holds &=
            road.request.class.limits().is_none_or(|limits| is_unconstrained && bound.gradient <= limits.max_grade);
        // It is not a search's own path, so no later solve may take it for one.
        Arc::new(Leg { plan_length_m: Polyline::new(&path).length_m(), path, cost, bound, effort: Effort::Sketch })
    };
    stops.windows(2).zip(stop_distances_m.windows(2)).map(leg).collect()
}
