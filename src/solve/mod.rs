//! From a document to its roads, redoing only what has changed.

mod builder;
mod connecting;
mod digest;
mod fleet;
mod handwork;
mod itinerary;
mod land;
mod laying;
mod loaded_terrain;
mod memory;
mod outcome;
mod solution;
mod standing;
mod sweep;
#[cfg(test)]
mod tests;
mod wish;
mod worker;
mod works;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::network::{Network, Purpose};
use crate::project::{Document, Place, RoadId};
use crate::route::{Effort, Plot};
use crate::task::{Cancelled, Task};
use builder::Builder;
use connecting::{Connector, Refusal};
pub use fleet::{Prediction, TravelTime};
pub use handwork::Handwork;
pub use itinerary::NoWay;
pub use land::Land;
pub use loaded_terrain::LoadedTerrain;
use memory::Connected;
pub use memory::Memory;
pub use solution::{Cause, Extent, FailedRoad, Junction, Move, RoadProblem, Solution, SolvedRoad, Source, State};
pub use sweep::{Alternative, SWEPT_LAMBDAS, sweep};
use wish::{Label, Reader};
pub use worker::{Job, SolveError, Worker};
pub use works::Works;

/// Roads pass at least this far from the middle of a place that is not theirs.
const PLACE_BERTH_M: f64 = 6.0;

/// The result depends on the document, the land and the memory alone. With its own memory it gives the same roads.
pub fn solve(
    document: &Document,
    land: &Arc<Land>,
    memory: &Memory,
    effort: Effort,
    task: &Task,
) -> Result<Solution, Cancelled> {
    let reader = Reader::new(document, land);
    let plot = |place: &Place| Plot {
        centre: place.at,
        radius_m: place.pad.map_or(0.0, f64::from).max(PLACE_BERTH_M),
        ground_m: Some(land.terrain.ground.heights().height_at(place.at)).filter(|ground_m| !ground_m.is_nan()),
    };
    let on_map = document.places.iter().filter(|place| land.terrain.ground.heights().contains(place.at));
    let mut ids: FxHashSet<RoadId> = document.roads.iter().map(|road| road.id).collect();
    let pads = on_map.clone().filter(|place| place.pad.is_some()).map(plot).collect();
    let mut builder = Builder::new(Network::new(on_map.map(plot)), pads, memory, effort, task);

    let mut wishes = Vec::new();
    for (order, road) in document.roads.iter().enumerate() {
        let second_id = road.id.of_second_part(|id| ids.contains(&id));
        ids.insert(second_id);
        let label = Label {
            id: road.id,
            second_id,
            name: road.title(),
            class: road.class_name().into(),
            source: Source::Drawn(road.id),
            order,
        };
        match reader.wish(road, label.clone(), Purpose::Trip) {
            Ok(wish) => wishes.push(wish),
            Err(problem) => builder.refuse(label, problem, Effort::Full),
        }
    }
    let mut connector = document.connect.as_ref().map(|connect| Connector::new(&reader, connect));
    match connector.as_mut().map(|connector| connector.plan(memory)) {
        Some(Ok(links)) => wishes.extend(links),
        Some(Err(refusal)) => {
            let Refusal(label, problem) = *refusal;
            builder.refuse(label, problem, Effort::Full);
            connector = None;
        }
        None => {}
    }
    builder.build(wishes)?;
    connector.map(|connector| connector.finish(&mut builder)).transpose()?;
    Ok(conclude(builder, document, land, memory))
}

fn conclude(
    Builder { network, mut outcomes, failures, .. }: Builder,
    document: &Document,
    land: &Arc<Land>,
    old: &Memory,
) -> Solution {
    outcomes.sort_by_key(|outcome| outcome.label.order);
    let built = || outcomes.iter().filter_map(|outcome| outcome.result.as_ref().ok());
    let mut members: Vec<(usize, RoadId)> = built()
        .flat_map(|built| built.members.iter().copied().zip(built.record.parts.iter().map(|part| part.id)))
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
