//! What became of a wish, as the solution reports it and as the memory keeps it.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::memory::{Footing, LinkRecord, Measured, Part, Record, digest_of};
use super::standing::Standing;
use super::wish::{Label, Wish};
use super::{Cause, Extent, Move, RoadProblem, SolvedRoad, Source, State};
use crate::network::{Network, Purpose, Route, Run};
use crate::project::RoadId;
use crate::road::{Flaw, LaidRoad};
use crate::route::Effort;
use crate::units;

pub(super) struct Outcome {
    pub label: Label,
    pub effort: Effort,
    pub result: Result<Built, RoadProblem>,
}

pub(super) struct Built {
    pub record: Arc<Record>,
    /// For each part, its number in the network and its flaws.
    pub members: Vec<usize>,
    flaws: Vec<Vec<Flaw>>,
    pub moved: Option<Move>,
}

impl Built {
    pub fn new(
        wish: &Wish,
        ids: [RoadId; 2],
        members: Vec<usize>,
        flaws: Vec<Vec<Flaw>>,
        network: &Network,
        old: Option<Standing>,
    ) -> Self {
        let route: Route = members.iter().map(|&member| Arc::clone(network.road(member))).collect();
        let is_current = |part: &Part, road: &Arc<LaidRoad>| {
            part.measured
                .as_ref()
                .is_some_and(|measured| measured.ground == wish.ground.serial && Arc::ptr_eq(&measured.road, road))
        };
        let is_same = |record: &&Arc<Record>| {
            (record.id, record.inputs, record.link, record.parts.len())
                == (ids[0], wish.inputs, link_of(wish), route.len())
                && !route.is_empty()
                && record.parts.iter().zip(&route).all(|(part, road)| is_current(part, road))
        };
        let same = old.as_ref().map(|old| &old.record).filter(is_same).cloned();
        let record = same.unwrap_or_else(|| Arc::new(record_of(wish, ids, &route, network)));
        let moved = old.and_then(|old| measure_move(&wish.label, &old.parts, &route, old.cause));
        Self { record, members, flaws, moved }
    }
}

fn link_of(wish: &Wish) -> Option<LinkRecord> {
    matches!(wish.label.source, Source::Connected(_))
        .then(|| LinkRecord { ends: wish.ends(), is_loop: wish.purpose == Purpose::Shortcut })
}

fn record_of(wish: &Wish, ids: [RoadId; 2], route: &Route, network: &Network) -> Record {
    let part = |(road, id): (&Arc<LaidRoad>, RoadId)| Part {
        id,
        stops: road.request.stops.iter().map(|stop| stop.at).collect(),
        footing: Footing::of(road, &wish.ground),
        check: digest_of(&road.shape),
        shape: road.shape.clone(),
        measured: Some(Measured {
            road: Arc::clone(road),
            terrain: wish.ground.base.serial,
            ground: wish.ground.serial,
        }),
    };
    let is_other = |road: &LaidRoad| route.iter().all(|own| !std::ptr::eq(&**own, road));
    let shared_m =
        |hop: [DVec2; 2]| network.way(hop, is_other).map_or(0.0, |way| units::rounded(Run::total_m(&way), 0));
    Record {
        id: ids[0],
        inputs: wish.inputs,
        rules: wish.rules,
        ties: wish.ties(),
        link: link_of(wish),
        shared_m: hops(wish.ends(), route.iter().map(|road| &**road)).into_iter().map(shared_m).collect(),
        parts: route.iter().zip(ids).map(part).collect(),
    }
}

/// The ends of the gaps before, between and after a road's parts.
pub(super) fn hops<'a>([from, to]: [DVec2; 2], parts: impl Iterator<Item = &'a LaidRoad>) -> Vec<[DVec2; 2]> {
    let inner = parts.flat_map(|road| road.shape.ends().map(|end| end.xy()));
    [from].into_iter().chain(inner).chain([to]).collect::<Vec<_>>().as_chunks().0.to_vec()
}

fn measure_move(label: &Label, old: &Route, new: &Route, cause: Cause) -> Option<Move> {
    if old.iter().map(|road| &road.shape.spline).eq(new.iter().map(|road| &road.shape.spline)) {
        return None;
    }
    let mut moved = Move {
        id: label.id,
        name: label.name.clone(),
        cause,
        length_m: 0.0,
        farthest_m: 0.0,
        at: None,
        extent: if new.is_empty() { Extent::Removed } else { Extent::Height },
    };
    for stations in new.iter().map(|road| &road.summary.stations) {
        for station in stations {
            let apart_m = |road: &Arc<LaidRoad>| {
                road.centreline().exact_foot(station.position.xy()).position.distance(station.position)
            };
            if old.iter().all(|road| road.centreline().foot(station.position.xy()).apart_m > 0.15) {
                moved.extent = Extent::Plan;
            }
            let apart_m = old.iter().map(apart_m).reduce(f64::min);
            moved.length_m += if apart_m.is_none_or(|apart_m| apart_m > 0.01) { stations[1].distance_m } else { 0.0 };
            if let Some(apart_m) = apart_m.filter(|&apart_m| apart_m > moved.farthest_m) {
                (moved.farthest_m, moved.at) = (apart_m, Some(station.position.xy()));
            }
        }
    }
    Some(moved)
}

impl Outcome {
    /// A road for each part. A link that needed no road of its own has none.
    pub fn into_roads(self, network: &Network) -> Vec<SolvedRoad> {
        let Label { id, name, class, source, .. } = self.label;
        let road = |id, name, state, flaws| SolvedRoad { id, name, class: class.clone(), source, state, flaws };
        match self.result {
            Err(problem) => vec![road(id, name, State::Failed(problem), Vec::new())],
            Ok(built) if built.members.is_empty() => {
                Vec::from_iter(matches!(source, Source::Drawn(_)).then(|| road(id, name, State::Shared, Vec::new())))
            }
            Ok(Built { record, members, flaws, .. }) => {
                let names = [name.clone(), format!("{name} (continued)")];
                let parts = record.parts.iter().zip(members).zip(names).zip(flaws);
                parts
                    .map(|(((part, member), name), flaws)| {
                        road(part.id, name, State::Laid(Arc::clone(network.road(member))), flaws)
                    })
                    .collect()
            }
        }
    }
}
