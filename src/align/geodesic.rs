//! The `geodesic` class: the cheapest path in the metric, lying on the ground.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use rayon::prelude::*;

use super::context::RouteContext;
use super::error::RoadError;
use super::finishing::{Reach, reprofiled};
use crate::curve::Spline;
use crate::curve::fit::{FitSurface, Tolerance, fit};
use crate::curve::polyline::Polyline;
use crate::road::{
    Alignment, DetourBound, HEIGHT_SHARE, Incumbent, LaidRoad, Leg, OffsetBand, RoadRequest, Stop, default_tolerance_m,
};
use crate::route::{Effort, find_geodesic};
use crate::terrain::{CLEARANCE_CELLS, Exclusion, Region, Terrain};

/// A draft is fitted and sampled this many times more loosely.
const DRAFT_LOOSENESS: f64 = 5.0;
/// A ramp to a pad or a junction is at least this many widths long.
const RAMP_WIDTHS: f64 = 3.0;

pub fn lay_geodesic(
    context: &RouteContext,
    request: &RoadRequest,
    earlier: Option<&LaidRoad>,
) -> Result<LaidRoad, RoadError> {
    let free = lay_on_ground(context, request, earlier)?;
    let is_astray = |band: &&OffsetBand| free.summary.stations.iter().any(|at| band.inset_m(at.position.xy()) < 0.0);
    let Some(band) = request.band.as_deref().filter(is_astray) else { return Ok(free) };
    let region = Arc::new(Region::beyond(&band.points, band.radius_m, context.terrain.heights()));
    let confined = context.terrain.excluding(Exclusion { region, clearance_m: 0.0 });
    lay_on_ground(&RouteContext { terrain: &confined, ..*context }, request, None)
}

fn lay_on_ground(
    context: &RouteContext,
    request: &RoadRequest,
    earlier: Option<&LaidRoad>,
) -> Result<LaidRoad, RoadError> {
    let (RouteContext { terrain, effort, task, .. }, lambda) = (*context, request.lambda);
    let (earlier_legs, earlier_stops) = earlier
        .filter(|road| {
            road.request.lambda == lambda && road.request.band.is_none() && !road.request.class.is_engineered
        })
        .map_or((&[][..], &[][..]), |road| (&road.legs, &road.request.stops));
    let lay_leg = |pair: &[Stop]| {
        let ends = [pair[0].at, pair[1].at];
        let same =
            earlier_legs.iter().zip(earlier_stops.windows(2)).find(|(leg, stops)| *stops == pair && leg.is_geodesic);
        if let Some((leg, _)) = same {
            return Ok(Arc::clone(leg));
        }
        let [start, end] =
            [run_out(terrain, request, &pair[0], ends[1]), run_out(terrain, request, &pair[1].reversed(), ends[0])];
        let found = find_geodesic(terrain, [start, end], lambda, effort, task)?.ok_or(RoadError::Parted { ends })?;
        let cost =
            found.cost + lambda.zoned_cost(terrain, &[ends[0], start]) + lambda.zoned_cost(terrain, &[end, ends[1]]);
        let mut path = [&ends[..1], &found.path, &ends[1..]].concat();
        path.dedup();
        let (bound, plan_length_m) = (
            DetourBound::new(terrain, &Incumbent::on_ground(ends, cost, terrain.heights()), lambda),
            Polyline::new(&path).length_m(),
        );
        Ok(Arc::new(Leg { path, cost, bound, plan_length_m, is_geodesic: effort == Effort::Full }))
    };
    // Collected whole first, so that the error reported is the first leg's on any number of threads.
    let legs: Vec<Result<Arc<Leg>, RoadError>> = request.stops.par_windows(2).map(lay_leg).collect();
    let legs = legs.into_iter().collect::<Result<Vec<_>, _>>()?;

    let cell_m = terrain.heights().detail_m();
    let looseness = if effort == Effort::Draft { DRAFT_LOOSENESS } else { 1.0 };
    let plan_m = looseness * request.tolerance_m.unwrap_or(default_tolerance_m(None, cell_m));
    let paths: Vec<&[DVec2]> = legs.iter().map(|leg| leg.path.as_slice()).collect();
    // Samples as close as the tolerance leave no room for a corner of the path to hide between them.
    let ground = FitGround { terrain, sample_step_m: plan_m.clamp(cell_m / 64.0, looseness * cell_m / 4.0) };
    let spline = Spline::new(fit(&paths, &ground, Tolerance { plan_m, height_m: HEIGHT_SHARE * plan_m }, task)?)?;
    let mut alignment = Alignment { spline, spans: Vec::new() };
    if !context.neighbours.is_empty() || request.stops.iter().any(|stop| stop.pad_m > 0.0) {
        let reach = Reach::Near { around_m: &[], reach_m: RAMP_WIDTHS * request.class.width.0 };
        let unmarked = RoadRequest { marks: Vec::new(), ..request.clone() };
        alignment = reprofiled(context, &unmarked, &alignment, reach, std::iter::empty())?.unwrap_or(alignment);
    }
    alignment.span_crossings(&request.class, &request.stops, context.neighbours);
    Ok(LaidRoad::with_legs(terrain, request, alignment, legs, effort.sampling()))
}

/// Where the search starts: the stop or, if the road has to leave it on a heading, a little way along that.
fn run_out(terrain: &Terrain, request: &RoadRequest, stop: &Stop, other_end: DVec2) -> DVec2 {
    let length_m = (2.5 * request.class.width.0).min(stop.at.distance(other_end) / 3.0);
    let ahead = stop.heading.map(|heading| stop.at + heading * length_m);
    ahead
        .filter(|&ahead| terrain.heights().contains(ahead) && terrain.is_clear(stop.at, ahead, CLEARANCE_CELLS))
        .unwrap_or(stop.at)
}

struct FitGround<'a> {
    terrain: &'a Terrain,
    sample_step_m: f64,
}

impl FitGround<'_> {
    /// With a millimetre to spare, for a road that runs along the very edge.
    fn is_on_map(&self, point: DVec2) -> bool {
        self.terrain.heights().inset_m(point) > -0.001
    }
}

impl FitSurface for FitGround<'_> {
    #[inline(always)]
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
