//! The roads that a document comes to.

use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::outcome::hops;
use super::{Land, LoadedTerrain, Memory, Move};
use crate::network::{Junction, Network, Run};
use crate::project::{Document, Place, PlaceId, RoadId};
use crate::road::{Flaw, LaidRoad, RoadError};
use crate::traffic::Roads;

#[derive(Debug)]
pub struct Solution {
    pub terrain: Arc<LoadedTerrain>,
    pub land: Arc<Land>,
    /// The document's roads in order, then those that `connect` made.
    pub roads: Vec<SolvedRoad>,
    pub places: Vec<Place>,
    pub network: Network,
    /// The id of each of the network's roads.
    pub network_ids: Vec<RoadId>,
    /// Roads that had to change though nothing was asked of them.
    pub moves: Vec<Move>,
    pub memory: Arc<Memory>,
    /// False while any road is a draft.
    pub is_final: bool,
    pub(super) drivable: OnceLock<Roads>,
}

#[derive(Clone, Debug)]
pub struct SolvedRoad {
    pub id: RoadId,
    pub name: String,
    pub class: String,
    pub source: Source,
    pub state: State,
    pub flaws: Vec<Flaw>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// This road of the document, or a later part of it.
    Drawn(RoadId),
    Connected([PlaceId; 2]),
}

#[derive(Clone, Debug)]
pub enum State {
    Laid(Arc<LaidRoad>),
    /// Other roads already make the trip.
    Shared,
    Failed(RoadProblem),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RoadProblem {
    #[error("there is no place named {0:?}; add it to the places, or correct the name")]
    UnknownPlace(String),
    #[error("there is no class named {name:?}, or its bases don't lead to one; the classes are {known}")]
    UnknownClass { name: String, known: String },
    #[error(
        "it meets road {0}, which is missing, could not be laid, or ends on this one; lay that road, or move the waypoint off it"
    )]
    NoTrunk(RoadId),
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

pub struct SolvedJunction {
    pub position: DVec3,
    /// In the order of the solution's roads.
    pub arms: Vec<Arm>,
}

#[derive(Clone, Copy)]
pub struct Arm {
    pub road: RoadId,
    pub distance_m: f64,
}

impl SolvedRoad {
    pub fn laid(&self) -> Option<&Arc<LaidRoad>> {
        if let State::Laid(laid) = &self.state { Some(laid) } else { None }
    }

    /// A draft that found nothing is not yet a problem.
    pub fn problem(&self) -> Option<&RoadProblem> {
        match &self.state {
            State::Failed(problem) if *problem != RoadError::NoDraft.into() => Some(problem),
            _ => None,
        }
    }
}

impl Solution {
    /// The terrain with no roads yet.
    pub fn empty(terrain: Arc<LoadedTerrain>) -> Self {
        Self {
            land: Arc::new(Land::bare(Arc::clone(&terrain))),
            terrain,
            roads: Vec::new(),
            places: Vec::new(),
            network: Network::default(),
            network_ids: Vec::new(),
            moves: Vec::new(),
            memory: Arc::default(),
            is_final: false,
            drivable: OnceLock::new(),
        }
    }

    pub fn drivable(&self) -> &Roads {
        self.drivable.get_or_init(|| Roads::of(&self.network))
    }

    pub fn road(&self, id: RoadId) -> Option<&SolvedRoad> {
        self.roads.iter().find(|road| road.id == id)
    }

    /// In the order of travel. There are two where it joins another road and leaves it again.
    pub fn parts(&self, source: Source) -> impl Iterator<Item = &SolvedRoad> {
        self.roads.iter().filter(move |road| road.source == source)
    }

    pub fn laid(&self, id: RoadId) -> Option<&Arc<LaidRoad>> {
        self.road(id)?.laid()
    }

    pub fn problem(&self, id: RoadId) -> Option<&RoadProblem> {
        self.road(id)?.problem()
    }

    pub fn failures(&self) -> impl Iterator<Item = FailedRoad> {
        self.roads.iter().filter_map(|road| match &road.state {
            State::Failed(problem) => Some(FailedRoad { name: road.name.clone(), problem: problem.clone() }),
            _ => None,
        })
    }

    /// The height of the road that a point is on, or else of the ground. NaN on a void.
    pub fn surface_m(&self, point: DVec2) -> f64 {
        let ground = self.terrain.ground.heights();
        let on_road = ground.contains(point).then(|| self.network.neighbours().under(point)).flatten();
        on_road.map_or_else(|| ground.height_at(point), |(_, foot)| foot.position.z)
    }

    /// The places that are on the map and on no void, each with its point on the road or the ground.
    pub fn grounded_places(&self) -> impl Iterator<Item = (&Place, DVec3)> {
        let on_map = self.places.iter().filter(|place| self.terrain.ground.heights().contains(place.at));
        on_map.map(|place| (place, place.at.extend(self.surface_m(place.at)))).filter(|(_, point)| point.is_finite())
    }

    /// In an order that doesn't depend on which roads had to be laid again.
    pub fn junctions(&self) -> Vec<SolvedJunction> {
        let order: FxHashMap<RoadId, usize> = self.roads.iter().map(|road| road.id).zip(0..).collect();
        let by_order =
            |a: &Arm, b: &Arm| order[&a.road].cmp(&order[&b.road]).then(a.distance_m.total_cmp(&b.distance_m));
        let junction = |junction: Junction| {
            let mut arms: Vec<Arm> = junction
                .spots
                .iter()
                .map(|spot| Arm { road: self.network_ids[spot.road], distance_m: spot.distance_m })
                .collect();
            arms.sort_by(by_order);
            SolvedJunction { position: junction.position, arms }
        };
        let mut junctions: Vec<SolvedJunction> = self.network.junctions().map(junction).collect();
        junctions.sort_by(|a, b| by_order(&a.arms[0], &b.arms[0]));
        junctions
    }

    /// The runs of other roads that a road's trip uses.
    pub fn shared_runs(&self, document: &Document, source: Source) -> Vec<Run> {
        let ends = match source {
            Source::Drawn(id) => {
                document.road(id).map(|road| [&road.from, &road.to].map(|end| document.locate(&end.anchor)))
            }
            Source::Connected(places) => Some(places.map(|id| document.place(id).map(|place| place.at))),
        };
        let Some([Some(from), Some(to)]) = ends else { return Vec::new() };
        let parts = self.parts(source).filter_map(|road| Some(&**road.laid()?));
        hops([from, to], parts).into_iter().filter_map(|hop| self.network.way(hop, |_| true)).flatten().collect()
    }
}
