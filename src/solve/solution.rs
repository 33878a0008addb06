//! The roads that a document comes to.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::cache::{Move, SolveCache};
use super::resolve::{RoadProblem, RoadSource};
use super::terrain::{LoadedTerrain, ZonedTerrain};
use crate::align::RoadError;
use crate::network::{Junction, Network, RoadRange};
use crate::project::{Ban, Document, Finish, Place, RoadId};
use crate::road::{Hand, LaidRoad, Sampling, Violation};

#[derive(Debug)]
pub struct Solution {
    pub terrain: Arc<LoadedTerrain>,
    pub zoned: Arc<ZonedTerrain>,
    /// The document's roads in order, then those that `connect` made.
    pub roads: Vec<SolvedRoad>,
    pub places: Vec<Place>,
    pub drive_on: Hand,
    pub bans: Vec<Ban>,
    /// The files that the document names.
    pub(super) sources: Vec<PathBuf>,
    pub network: Network,
    /// The id of each of the network's roads.
    pub network_ids: Vec<RoadId>,
    /// They number the roads as the network does, and list them in the order of `roads`.
    pub junctions: Vec<Junction>,
    /// The roads that are not where the earlier solve had them.
    pub moves: Vec<Move>,
    pub cache: Arc<SolveCache>,
    /// False while any road is a draft, or is still to be laid.
    pub is_final: bool,
}

#[derive(Clone, Debug)]
pub struct SolvedRoad {
    pub id: RoadId,
    pub name: String,
    pub class: String,
    pub finish: Finish,
    pub source: RoadSource,
    pub state: RoadState,
    pub violations: Vec<Violation>,
}

#[derive(Clone, Debug)]
pub enum RoadState {
    Laid(Arc<LaidRoad>),
    /// Other roads already make the trip.
    Shared,
    Failed(RoadProblem),
}

/// A road that could not be laid.
#[derive(Debug, thiserror::Error)]
#[error("cannot lay {name}: {problem}")]
pub struct FailedRoad {
    pub name: String,
    pub problem: RoadProblem,
}

impl SolvedRoad {
    pub fn laid(&self) -> Option<&Arc<LaidRoad>> {
        if let RoadState::Laid(laid) = &self.state { Some(laid) } else { None }
    }

    /// A draft that found nothing is not yet a problem.
    pub fn problem(&self) -> Option<&RoadProblem> {
        match &self.state {
            RoadState::Failed(problem) if *problem != RoadError::NoShortcut.into() => Some(problem),
            _ => None,
        }
    }
}

impl Solution {
    /// The terrain with no roads yet.
    pub fn empty(terrain: Arc<LoadedTerrain>) -> Self {
        Self {
            zoned: Arc::new(ZonedTerrain::bare(Arc::clone(&terrain))),
            terrain,
            roads: Vec::new(),
            places: Vec::new(),
            drive_on: Hand::default(),
            bans: Vec::new(),
            sources: Vec::new(),
            network: Network::default(),
            network_ids: Vec::new(),
            junctions: Vec::new(),
            moves: Vec::new(),
            cache: Arc::default(),
            is_final: false,
        }
    }

    /// Every file that the project reads: those that it names, and those that they lead to.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let of_zones = self.zoned.zones.iter().flat_map(|painted| &painted.inner_paths);
        self.sources.iter().chain(self.terrain.inner_paths()).chain(of_zones)
    }

    pub fn road(&self, id: RoadId) -> Option<&SolvedRoad> {
        self.roads.iter().find(|road| road.id == id)
    }

    /// In the order of travel. There are two where it joins another road and leaves it again.
    pub fn parts(&self, source: RoadSource) -> impl Iterator<Item = &SolvedRoad> {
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
            RoadState::Failed(problem) => Some(FailedRoad { name: road.name.clone(), problem: problem.clone() }),
            _ => None,
        })
    }

    /// The height of the road that a point is on, or else of the ground. NaN on a void.
    pub fn surface_m(&self, point: DVec2) -> f64 {
        let ground = self.terrain.ground.heights();
        let on_road = ground.contains(point).then(|| self.network.neighbours().under(point)).flatten();
        on_road.map_or_else(|| ground.height_at(point), |(_, projection)| projection.position.z)
    }

    /// The places that are on the map and on no void, each with its point on the road or the ground.
    pub fn grounded_places(&self) -> impl Iterator<Item = (&Place, DVec3)> {
        let on_map = self.places.iter().filter(|place| self.terrain.ground.heights().contains(place.at));
        on_map.map(|place| (place, place.at.extend(self.surface_m(place.at)))).filter(|(_, point)| point.is_finite())
    }

    /// A road as one line. If it joins another road and leaves it again, the stretch that it shares is part of that.
    pub fn whole(&self, id: RoadId) -> Option<Arc<LaidRoad>> {
        let parts: Vec<_> = self.parts(self.road(id)?.source).filter_map(SolvedRoad::laid).collect();
        let [first, second] = parts[..] else { return self.laid(id).cloned() };
        let shared = self.network.way([first.alignment.ends()[1].xy(), second.alignment.ends()[0].xy()], |_| true)?;
        let shared =
            shared.iter().filter_map(|run| self.network.road(run.road).alignment.between(run.from_m, run.to_m));
        let alignment = shared
            .chain([second.alignment.clone()])
            .try_fold(first.alignment.clone(), |whole, next| whole.followed_by(&next))?;
        let request = first.request.through(alignment.ends().map(|end| end.xy().into()).to_vec());
        let ground = self.zoned.ground_for(&self.road(id)?.class, &request.class);
        Some(Arc::new(LaidRoad::measured(ground.terrain(), &request, alignment, Sampling::Fine)))
    }

    /// The runs of other roads that a road's trip uses.
    pub fn shared_runs(&self, document: &Document, source: RoadSource) -> Vec<RoadRange> {
        let ends = match source {
            RoadSource::Listed(id) => {
                document.road(id).map(|road| [&road.from, &road.to].map(|end| document.locate(&end.anchor)))
            }
            RoadSource::Connected(places) => Some(places.map(|id| document.place(id).map(|place| place.at))),
        };
        let Some([Some(from), Some(to)]) = ends else { return Vec::new() };
        let parts = self.parts(source).filter_map(|road| Some(&**road.laid()?));
        hops([from, to], parts).into_iter().filter_map(|hop| self.network.way(hop, |_| true)).flatten().collect()
    }
}

/// The ends of the gaps before, between and after a road's parts.
pub(super) fn hops<'a>([from, to]: [DVec2; 2], parts: impl Iterator<Item = &'a LaidRoad>) -> Vec<[DVec2; 2]> {
    let inner = parts.flat_map(|road| road.alignment.ends().map(|end| end.xy()));
    [from].into_iter().chain(inner).chain([to]).collect::<Vec<_>>().as_chunks().0.to_vec()
}
