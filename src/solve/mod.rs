//! From a document to its roads, redoing only what has changed.

mod loaded_terrain;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::Arc;

use rayon::prelude::*;

use crate::project::{Anchor, Document, Road, RoadId, Waypoint};
use crate::road::{LaidRoad, RoadError, RoadRequest, lay_road};
use crate::route::{Effort, Stop};
use crate::task::{Cancelled, Task};
pub use loaded_terrain::LoadedTerrain;
pub use worker::{Job, SolveError, Worker};

#[derive(Debug)]
pub struct Solution {
    pub terrain: Arc<LoadedTerrain>,
    /// In the document's order.
    pub roads: Vec<SolvedRoad>,
}

#[derive(Clone, Debug)]
pub struct SolvedRoad {
    pub id: RoadId,
    pub name: String,
    pub class: String,
    pub outcome: Result<Arc<LaidRoad>, RoadProblem>,
    /// What was asked and how hard it was tried, which a failure needs in order not to be tried again.
    request: Option<RoadRequest>,
    effort: Effort,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RoadProblem {
    #[error("there is no place named {0:?}; add it to the places, or correct the name")]
    UnknownPlace(String),
    #[error("there is no class named {name:?}, or its bases don't lead to one; the classes are {known}")]
    UnknownClass { name: String, known: String },
    #[error(transparent)]
    Laying(#[from] RoadError),
}

/// A road that could not be laid.
#[derive(Debug, thiserror::Error)]
#[error("cannot lay {name}: {problem}")]
pub struct FailedRoad {
    pub name: String,
    pub problem: RoadProblem,
}

impl Solution {
    /// The terrain with no roads yet.
    pub fn empty(terrain: Arc<LoadedTerrain>) -> Self {
        Self { terrain, roads: Vec::new() }
    }

    pub fn road(&self, id: RoadId) -> Option<&SolvedRoad> {
        self.roads.iter().find(|road| road.id == id)
    }

    pub fn laid(&self, id: RoadId) -> Option<&Arc<LaidRoad>> {
        self.road(id)?.outcome.as_ref().ok()
    }

    /// A draft that found nothing is not yet a problem.
    pub fn problem(&self, id: RoadId) -> Option<&RoadProblem> {
        self.road(id)?.outcome.as_ref().err().filter(|problem| **problem != RoadError::NoDraft.into())
    }

    pub fn is_final(&self) -> bool {
        self.roads.iter().all(|road| road.effort == Effort::Full)
    }
}

/// At full effort the result depends on the document and the terrain alone; `previous` only saves time.
pub fn solve(
    document: &Document,
    terrain: &Arc<LoadedTerrain>,
    previous: Option<&Solution>,
    effort: Effort,
    task: &Task,
) -> Result<Solution, Cancelled> {
    let previous = previous.filter(|previous| Arc::ptr_eq(&previous.terrain, terrain));
    task.expect_steps(document.roads.len());
    let solve_road = |road: &Road| {
        let request = request_for(document, road);
        let earlier = previous.and_then(|previous| previous.road(road.id));
        let unchanged =
            earlier.filter(|earlier| earlier.effort >= effort && earlier.request.as_ref() == request.as_ref().ok());
        let (outcome, effort) = match (&request, unchanged) {
            (Err(problem), _) => (Err(problem.clone()), Effort::Full),
            (Ok(_), Some(earlier)) => (earlier.outcome.clone(), earlier.effort),
            (Ok(request), None) => {
                let earlier = earlier.and_then(|earlier| earlier.outcome.as_deref().ok());
                (
                    lay_road(&terrain.ground, request, effort, earlier, task).map(Arc::new).map_err(RoadProblem::from),
                    effort,
                )
            }
        };
        task.finish_steps(1);
        SolvedRoad {
            id: road.id,
            name: road.title(),
            class: road.class_name().into(),
            outcome,
            request: request.ok(),
            effort,
        }
    };
    let roads = document.roads.par_iter().with_max_len(1).map(solve_road).collect();
    task.check()?;
    Ok(Solution { terrain: Arc::clone(terrain), roads })
}

fn request_for(document: &Document, road: &Road) -> Result<RoadRequest, RoadProblem> {
    let class = document.class(road.class_name()).ok_or_else(|| RoadProblem::UnknownClass {
        name: road.class_name().into(),
        known: document.class_names().filter(|name| document.class(name).is_some()).collect::<Vec<_>>().join(", "),
    })?;
    let stop = |Waypoint { anchor, fixed, .. }: &Waypoint| {
        let at = match anchor {
            Anchor::Point(point) => *point,
            Anchor::Place(name) => document.locate(anchor).ok_or_else(|| RoadProblem::UnknownPlace(name.clone()))?,
        };
        let heading = fixed.heading.map(|heading| heading.direction());
        Ok(Stop { at, heading, height_m: fixed.height.map(f64::from), tangent_m: fixed.tangent_length.map(f64::from) })
    };
    Ok(RoadRequest {
        stops: road.waypoints().map(stop).collect::<Result<_, RoadProblem>>()?,
        lambda: road.lambda,
        class: class.with(&road.overrides),
        tolerance_m: road.tolerance.map(f64::from),
    })
}
