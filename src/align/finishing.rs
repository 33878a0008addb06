//! What is done to a road once its plan is settled: new heights, and an audit of what the designer has forced.

use glam::DVec3;

use super::context::RouteContext;
use super::drawn::remedies_for;
use super::error::RoadError;
use super::profile::ProfileProblem;
use crate::road::{Alignment, LaidRoad, RoadRequest, Sampling};
use crate::terrain::Terrain;

/// A road of a known shape, flagged where the designer's own geometry breaks a limit.
pub fn audited(terrain: &Terrain, request: &RoadRequest, alignment: Alignment, sampling: Sampling) -> LaidRoad {
    let mut road = LaidRoad::measured(terrain, request, alignment, sampling);
    if request.is_shaped_by_hand() || !request.marks.is_empty() {
        road.flag_violations(terrain);
        road.remedies = if request.has_locks() { Vec::new() } else { remedies_for(terrain, &road) };
    }
    road
}

/// How much of a road gets new heights.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// With no regard to those that it had.
    Whole,
    /// Within `reach_m` of these distances, and of wherever it misses a height or another road.
    Near { around_m: &'a [f64], reach_m: f64 },
}

/// The same plan with new heights, or `None` if it needs none. Where it passes one of `held`, it has that height.
pub fn reprofiled(
    context: &RouteContext,
    request: &RoadRequest,
    old: &Alignment,
    reach: Reach,
    held: impl Iterator<Item = DVec3>,
) -> Result<Option<Alignment>, RoadError> {
    let mut problem = ProfileProblem::new(context.terrain, request, old);
    problem.hold(held);
    let (around_m, reach_m) = match reach {
        Reach::Whole => {
            problem.forget_spans();
            (&[0.0][..], f64::INFINITY)
        }
        Reach::Near { around_m, reach_m } => (around_m, reach_m),
    };
    let mut mended = problem.mend(context.neighbours, around_m, reach_m, context.task)?;
    mended
        .iter_mut()
        .for_each(|alignment| _ = alignment.span_crossings(&request.class, &request.stops, context.neighbours));
    Ok(mended)
}
