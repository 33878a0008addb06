//! From a document to its roads, redoing only what has changed.

mod archive;
mod builder;
mod connecting;
mod digest;
mod handwork;
mod itinerary;
mod land;
mod laying;
mod loaded_terrain;
mod lock_file;
mod memory;
mod moves;
mod outcome;
mod painted_zone;
mod prediction;
mod random_trips;
mod solution;
mod standing;
mod sweep;
#[cfg(test)]
pub(crate) mod tests;
mod travel_times;
mod wish;
mod worker;
mod works;
mod worksite;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::network::Purpose;
use crate::project::{Document, RoadId};
use crate::route::Effort;
use crate::task::{Cancelled, Task};
use builder::Builder;
use connecting::Connector;
pub use handwork::Handwork;
pub use itinerary::NoWay;
pub use land::Land;
pub use loaded_terrain::LoadedTerrain;
use memory::Connected;
pub use memory::Memory;
pub use moves::{Cause, Move};
pub use prediction::Prediction;
pub use solution::{FailedRoad, RoadProblem, Solution, SolvedJunction, SolvedRoad, Source, State};
pub use sweep::{Alternative, SWEPT_LAMBDAS, sweep};
pub use travel_times::TravelTime;
use wish::{Label, Reader};
pub use worker::{Job, SolveError, Worker};
pub use works::Works;
use worksite::Worksite;

/// The result depends on the document, the land and the memory alone. With its own memory it gives the same roads.
pub fn solve(
    document: &Document,
    land: &Arc<Land>,
    memory: &Memory,
    effort: Effort,
    task: &Task,
) -> Result<Solution, Cancelled> {
    let reader = Reader::new(document, land);
    let site = Worksite::new(&document.places, land.terrain.ground.heights());
    let mut builder = Builder::new(site, memory, effort, task);
    let mut ids: FxHashSet<RoadId> = document.roads.iter().map(|road| road.id).collect();
    let mut wishes = Vec::new();
    for (order, road) in document.roads.iter().enumerate() {
        let second_id = road.id.of_second_part(|id| ids.contains(&id));
        ids.insert(second_id);
        let label = Label::of(road, second_id, Source::Drawn(road.id), order);
        match reader.wish(road, label.clone(), Purpose::Trip) {
            Ok(wish) => wishes.push(wish),
            Err(problem) => builder.refuse(label, problem, Effort::Full),
        }
    }
    let mut connector = document.connect.as_ref().map(|connect| Connector::new(&reader, connect));
    match connector.as_mut().map(|connector| connector.plan(memory)) {
        Some(Ok(links)) => wishes.extend(links),
        Some(Err(refused)) => {
            builder.refuse(refused.label, refused.problem, Effort::Full);
            connector = None;
        }
        None => {}
    }
    builder.build(wishes)?;
    connector.map(|connector| connector.finish(&mut builder)).transpose()?;
    Ok(conclude(builder, document, land, memory))
}

fn conclude(
    Builder { site: Worksite { network, .. }, mut outcomes, failures, .. }: Builder,
    document: &Document,
    land: &Arc<Land>,
    old: &Memory,
) -> Solution {
    outcomes.sort_by_key(|outcome| outcome.label.order);
    let built = || outcomes.iter().filter_map(|outcome| outcome.result.as_ref().ok());
    let mut members: Vec<(usize, RoadId)> = built()
        .flat_map(|built| built.members.iter().zip(&built.record.parts).map(|(member, part)| (member.road, part.id)))
        .collect();
    members.sort_unstable();
    // A road that fails may be put right, and should then be where it was. A refused link stands for all of them.
    let failed = || outcomes.iter().filter(|outcome| outcome.result.is_err());
    let is_connect_refused = failed().any(|outcome| {
        matches!((outcome.label.source, &outcome.result), (Source::Connected(_), Err(RoadProblem::UnknownClass { .. })))
    });
    let held = old.records.iter().filter(|record| {
        (is_connect_refused && record.link.is_some()) || failed().any(|outcome| outcome.label.id == record.id)
    });
    let records = built().map(|built| &built.record).chain(held).cloned().collect();
    let connected = if is_connect_refused { old.connected.clone() } else { Connected::of(document) };
    Solution {
        terrain: Arc::clone(&land.terrain),
        land: Arc::clone(land),
        places: document.places.clone(),
        network_ids: members.into_iter().map(|(_, id)| id).collect(),
        moves: built().filter_map(|built| built.moved.clone()).collect(),
        memory: Arc::new(Memory { records, connected, failures }),
        is_final: outcomes.iter().all(|outcome| outcome.effort == Effort::Full),
        roads: outcomes.into_iter().flat_map(|outcome| outcome.into_roads(&network)).collect(),
        network,
        drivable: Default::default(),
    }
}
