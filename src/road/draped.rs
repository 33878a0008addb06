//! The `geodesic` class: the cheapest path in the metric, lying on the ground.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::{LaidRoad, Leg, RoadError, RoadRequest, Summary, default_tolerance_m};
use crate::curve::Spline;
use crate::curve::fit::{Surface, Tolerance, fit};
use crate::curve::polyline::Polyline;
use crate::route::{DetourBound, Effort, Stop, find_geodesic};
use crate::task::Task;
use crate::terrain::{CLEARANCE_CELLS, Terrain};

/// The tolerance in height, as a share of that in plan.
const HEIGHT_SHARE: f64 = 0.4;
/// A draft is fitted and sampled this many times more loosely.
const DRAFT_LOOSENESS: f64 = 3.0;

pub fn lay(
    terrain: &Terrain,
    request: &RoadRequest,
    effort: Effort,
    earlier: Option<&LaidRoad>,
    task: &Task,
) -> Result<LaidRoad, RoadError> {
    let lambda = request.lambda;
    let earlier_legs = earlier
        .filter(|road| road.request.lambda == lambda && !road.request.class.is_engineered)
        .map_or(&[][..], |road| &road.legs);
    let lay_leg = |pair: &[Stop]| {
        let ends = [pair[0].at, pair[1].at];
        if let Some(leg) = earlier_legs.iter().find(|leg| leg.bound.tight.foci == ends && leg.effort >= effort) {
            return Ok(Arc::clone(leg));
        }
        let found = find_geodesic(terrain, ends, lambda, effort, task)?.ok_or(RoadError::Parted { ends })?;
        let bound = DetourBound::new(terrain, ends, found.cost, lambda);
        let plan_length_m = Polyline::new(&found.path).length_m();
        Ok(Arc::new(Leg { path: found.path, cost: found.cost, bound, plan_length_m, effort }))
    };
    // Collected whole first, so that the error reported is the first leg's on any number of threads.
    let legs: Vec<Result<Arc<Leg>, RoadError>> = request.stops.par_windows(2).map(lay_leg).collect();
    let legs = legs.into_iter().collect::<Result<Vec<_>, _>>()?;

    let cell_m = terrain.heights().detail_m();
    let looseness = if effort == Effort::Draft { DRAFT_LOOSENESS } else { 1.0 };
    let plan_m = looseness * request.tolerance_m.unwrap_or(default_tolerance_m(None, cell_m));
    let paths: Vec<&[DVec2]> = legs.iter().map(|leg| leg.path.as_slice()).collect();
    // Samples as close as the tolerance leave no room for a corner of the path to hide between them.
    let ground = Ground { terrain, sample_step_m: plan_m.clamp(cell_m / 64.0, looseness * cell_m / 4.0) };
    let spline = Spline::new(fit(&paths, &ground, Tolerance { plan_m, height_m: HEIGHT_SHARE * plan_m }, task)?)?;
    let summary = Summary::of(&spline, &[], &request.class, terrain.heights(), effort);
    Ok(LaidRoad { request: request.clone(), spline, spans: Vec::new(), legs, summary })
}

struct Ground<'a> {
    terrain: &'a Terrain,
    sample_step_m: f64,
}

impl Ground<'_> {
    /// With a millimetre to spare, for a road that runs along the very edge.
    fn is_on_map(&self, point: DVec2) -> bool {
        point.min(self.terrain.heights().extent_m() - point).min_element() > -0.001
    }
}

impl Surface for Ground<'_> {
    #[inline]
    fn height_at(&self, point: DVec2) -> f64 {
        self.terrain.heights().height_at(point)
    }

    fn is_all_clear(&self, min: DVec2, max: DVec2) -> bool {
        self.is_on_map(min) && self.is_on_map(max) && !self.terrain.is_obstacle_near(min, max)
    }

    fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        // Less than the path keeps, but enough for the curve's bulge between two samples.
        self.is_on_map(to) && self.terrain.is_clear(from, to, CLEARANCE_CELLS / 5.0)
    }

    fn creases(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = DVec2> {
        let is_in_one_cell = self.terrain.cell_at(from) == self.terrain.cell_at(to);
        (!is_in_one_cell)
            .then(|| self.terrain.heights().crossings(from, to).filter(move |&point| point != to))
            .into_iter()
            .flatten()
    }

    fn sample_step_m(&self) -> f64 {
        self.sample_step_m
    }
}
