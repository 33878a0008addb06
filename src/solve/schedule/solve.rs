//! One solve, from a document and the earlier cache to a solution.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::LinkScheduler;
use super::network_state::NetworkState;
use super::outcome::Outcome;
use super::scheduler::Scheduler;
use crate::network::{GraphNode, Junction, LinearRef, Network, RoadPurpose};
use crate::project::{Document, IdLedger, RoadId};
use crate::road::{Mark, Violation, ViolationKind};
use crate::route::Effort;
use crate::solve::cache::{Connected, Failure, Move, SolveCache};
use crate::solve::resolve::{Resolver, RoadLabel, RoadProblem, RoadSource};
use crate::solve::solution::{Solution, SolvedRoad};
use crate::solve::terrain::ZonedTerrain;
use crate::task::{Cancelled, Task, in_pool};

const HANGING_M: f64 = 0.25;
/// Showing the roads so far takes at most one part in this many of the time.
const WORK_PER_SHOWING: u32 = 20;

/// What a solve has come to.
struct Laid {
    network: Network,
    outcomes: Vec<Outcome>,
    failures: Vec<Failure>,
}

/// The result depends on the document, the terrain and the cache alone. With its own cache it gives the same roads.
pub fn solve(
    document: &Document,
    zoned: &Arc<ZonedTerrain>,
    cache: &SolveCache,
    effort: Effort,
    task: &Task,
) -> Result<Solution, Cancelled> {
    lay_all(document, zoned, cache, effort, task, &|_| {})
}

/// As [`solve`], but `show` gets the roads so far, at most once in each `interval`. A solve can go on from their cache.
pub fn solve_showing(
    document: &Document,
    zoned: &Arc<ZonedTerrain>,
    cache: &SolveCache,
    effort: Effort,
    task: &Task,
    interval: Duration,
    show: impl Fn(Solution) + Sync,
) -> Result<Solution, Cancelled> {
    let due = Mutex::new(Instant::now() + interval);
    lay_all(document, zoned, cache, effort, task, &|Scheduler { state, outcomes, failures, .. }| {
        let (began, mut due) = (Instant::now(), due.lock().unwrap_or_else(PoisonError::into_inner));
        if began >= *due {
            let laid = Laid { network: state.network.clone(), outcomes: outcomes.clone(), failures: failures.clone() };
            show(unfinished(conclude(laid, document, zoned, cache), cache));
            *due = began + interval.max(WORK_PER_SHOWING * began.elapsed());
        }
    })
}

/// Nothing is settled yet about the loops, the junctions' ids, or which links have gone.
fn unfinished(mut solution: Solution, old: &SolveCache) -> Solution {
    let cache = Arc::make_mut(&mut solution.cache);
    (cache.connected, cache.junctions) = (None, old.junctions.clone());
    // Another link may yet stand in for one that failed.
    solution.roads.retain(|road| road.laid().is_some() || matches!(road.source, RoadSource::Listed(_)));
    Solution { moves: Vec::new(), is_final: false, ..solution }
}

fn lay_all(
    document: &Document,
    zoned: &Arc<ZonedTerrain>,
    cache: &SolveCache,
    effort: Effort,
    task: &Task,
    on_progress: &(dyn Fn(&Scheduler) + Sync),
) -> Result<Solution, Cancelled> {
    let resolver = Resolver::new(document, zoned);
    let state = NetworkState::new(&document.places, zoned.terrain.ground.heights());
    let mut scheduler = Scheduler::new(state, cache, effort, task, on_progress);
    let mut ids: FxHashSet<RoadId> = document.roads.iter().map(|road| road.id).collect();
    let mut resolved_roads = Vec::new();
    for (order, road) in document.roads.iter().enumerate() {
        let second_id = road.id.of_second_part(|id| ids.contains(&id));
        ids.insert(second_id);
        let label = RoadLabel::of(road, second_id, RoadSource::Listed(road.id), order);
        match resolver.resolve(road, label.clone(), RoadPurpose::Trip) {
            Ok(resolved) => resolved_roads.push(resolved),
            Err(problem) => scheduler.refuse(label, problem, Effort::Full),
        }
    }
    let mut links_scheduler = document.connect.as_ref().map(|connect| LinkScheduler::new(&resolver, connect));
    match links_scheduler.as_mut().map(|links_scheduler| links_scheduler.plan(cache)) {
        Some(Ok(links)) => resolved_roads.extend(links),
        Some(Err(refused)) => {
            scheduler.refuse(refused.label, refused.problem, Effort::Full);
            links_scheduler = None;
        }
        None => {}
    }
    in_pool(|| {
        scheduler.build(resolved_roads)?;
        links_scheduler.map_or(Ok(()), |links_scheduler| links_scheduler.finish(&mut scheduler))
    })?;
    let Scheduler { state: NetworkState { network, .. }, outcomes, failures, .. } = scheduler;
    Ok(conclude(Laid { network, outcomes, failures }, document, zoned, cache))
}

fn conclude(
    Laid { network, mut outcomes, failures }: Laid,
    document: &Document,
    zoned: &Arc<ZonedTerrain>,
    old: &SolveCache,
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
        matches!(
            (outcome.label.source, &outcome.result),
            (RoadSource::Connected(_), Err(RoadProblem::UnknownClass { .. }))
        )
    });
    let are_links_held = is_connect_refused || document.connect.is_none();
    let mut ids: FxHashSet<RoadId> = built().map(|built| built.record.id).collect();
    let (mut held, mut unlinked) = (Vec::new(), Vec::new());
    for record in old.records.iter().filter(|record| ids.insert(record.id)) {
        if (are_links_held && record.link.is_some()) || failed().any(|outcome| outcome.label.id == record.id) {
            held.push(record);
        } else if let (Some(connect), Ok(places)) = (&document.connect, document.linked_places(record.id).try_into())
            && connect.allows(places)
            && !record.parts.is_empty()
        {
            unlinked.push(Move::unlinked(record.id, places));
        }
    }
    let records = built().map(|built| &built.record).chain(held).cloned().collect();
    let connected = if are_links_held { old.connected.clone() } else { Connected::of(document) };
    let moves = built().filter_map(|built| built.moved.clone()).chain(unlinked).collect();
    let is_final = outcomes.iter().all(|outcome| outcome.effort == Effort::Full);
    let network_ids: Vec<RoadId> = members.into_iter().map(|(_, id)| id).collect();
    let mut roads: Vec<SolvedRoad> =
        outcomes.into_iter().flat_map(|outcome| outcome.into_roads(&network, document)).collect();
    let mut junctions = junctions_in_order(&network, &network_ids, &roads);
    roads.iter_mut().for_each(|road| flag_hanging_ends(road, &network));
    let ledger = old.junctions.assign(&mut junctions, &network_ids);
    Solution {
        terrain: Arc::clone(&zoned.terrain),
        zoned: Arc::clone(zoned),
        places: document.places.clone(),
        drive_on: document.drive_on,
        bans: document.bans.clone(),
        sources: document.sources().map(std::path::Path::to_owned).collect(),
        cache: Arc::new(SolveCache {
            records,
            connected,
            failures,
            junctions: ledger,
            ids: IdLedger::of(document),
            is_from_first_release: false,
        }),
        roads,
        network,
        network_ids,
        junctions,
        moves,
        is_final,
    }
}

/// A drawn road that would be too steep leaves the ground at an end instead, which only a junction there excuses.
fn flag_hanging_ends(road: &mut SolvedRoad, network: &Network) {
    let Some(laid) = road.laid().filter(|laid| laid.request.is_drawn() && !laid.alignment.spline.is_closed()).cloned()
    else {
        return;
    };
    let (stations, stops) = (&laid.summary.stations, &laid.request.stops);
    for (end, stop) in [(&stations[0], &stops[0]), (&stations[stations.len() - 1], &stops[stops.len() - 1])] {
        let is_pinned = |mark: &Mark| mark.height.is_some() && mark.at.distance(stop.at) < laid.request.class.bend_m();
        if (end.position.z - end.ground_m).abs() > HANGING_M
            && stop.height_m.is_none()
            && !laid.request.marks.iter().any(is_pinned)
            && network.neighbours().projections(stop.at, 0.0).count() < 2
        {
            road.violations.push(Violation {
                kind: ViolationKind::OffGround,
                from_m: end.distance_m,
                to_m: end.distance_m,
                at: stop.at,
            });
        }
    }
}

/// In an order that doesn't depend on which roads had to be laid again.
fn junctions_in_order(network: &Network, network_ids: &[RoadId], roads: &[SolvedRoad]) -> Vec<Junction> {
    let order: FxHashMap<RoadId, usize> = roads.iter().map(|road| road.id).zip(0..).collect();
    let by_order = |a: &LinearRef, b: &LinearRef| {
        order[&network_ids[a.road]].cmp(&order[&network_ids[b.road]]).then(a.distance_m.total_cmp(&b.distance_m))
    };
    let junction = |node: &GraphNode| {
        let mut linear_refs = node.linear_refs.clone();
        linear_refs.sort_by(by_order);
        Junction::new(network, node.position, linear_refs)
    };
    let mut junctions: Vec<Junction> = network.shared_nodes().map(junction).collect();
    junctions.sort_by(|a, b| by_order(&a.linear_refs[0], &b.linear_refs[0]));
    junctions
}
