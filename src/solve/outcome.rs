//! What became of a wish, as the solution reports it and as the memory keeps it.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::memory::{Footing, LinkRecord, Measured, Part, Record, digest_of};
use super::standing::Standing;
use super::wish::{Label, Wish};
use super::{Move, RoadProblem, SolvedRoad, Source, State};
use crate::network::{Network, Parts, Purpose, Run};
use crate::project::RoadId;
use crate::quantity::units;
use crate::road::{Flaw, LaidRoad};
use crate::route::Effort;

pub(super) struct Outcome {
    pub label: Label,
    pub effort: Effort,
    pub result: Result<Built, RoadProblem>,
}

pub(super) struct Built {
    pub record: Arc<Record>,
    /// One for each part.
    pub members: Vec<Member>,
    pub moved: Option<Move>,
}

/// A part in the network.
pub(super) struct Member {
    pub road: usize,
    pub flaws: Vec<Flaw>,
}

impl Built {
    pub fn new(wish: &Wish, members: Vec<Member>, network: &Network, old: Option<Standing>) -> Self {
        let parts: Parts = members.iter().map(|member| Arc::clone(network.road(member.road))).collect();
        let is_current = |part: &Part, road: &Arc<LaidRoad>| {
            part.measured
                .as_ref()
                .is_some_and(|measured| measured.ground == wish.ground.serial && Arc::ptr_eq(&measured.road, road))
        };
        let is_same = |record: &&Arc<Record>| {
            (record.id, record.inputs, record.link, record.parts.len())
                == (wish.label.id, wish.inputs, link_of(wish), parts.len())
                && !parts.is_empty()
                && record.parts.iter().zip(&parts).all(|(part, road)| is_current(part, road))
        };
        let same = old.as_ref().map(|old| &old.record).filter(is_same).cloned();
        let record = same.unwrap_or_else(|| Arc::new(record_of(wish, &parts, network)));
        let moved = old.and_then(|old| Move::between(&wish.label, &old.parts, &parts, old.cause));
        Self { record, members, moved }
    }
}

fn link_of(wish: &Wish) -> Option<LinkRecord> {
    matches!(wish.label.source, Source::Connected(_))
        .then(|| LinkRecord { ends: wish.ends(), is_loop: wish.purpose == Purpose::Shortcut })
}

fn record_of(wish: &Wish, parts: &Parts, network: &Network) -> Record {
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
    let is_other = |road: &LaidRoad| parts.iter().all(|own| !std::ptr::eq(&**own, road));
    let shared_m =
        |hop: [DVec2; 2]| network.way(hop, is_other).map_or(0.0, |way| units::rounded(Run::total_m(&way), 0));
    Record {
        id: wish.label.id,
        inputs: wish.inputs,
        rules: wish.rules,
        ties: wish.ties(),
        link: link_of(wish),
        shared_m: hops(wish.ends(), parts.iter().map(|road| &**road)).into_iter().map(shared_m).collect(),
        parts: parts.iter().zip(wish.label.ids()).map(part).collect(),
    }
}

/// The ends of the gaps before, between and after a road's parts.
pub(super) fn hops<'a>([from, to]: [DVec2; 2], parts: impl Iterator<Item = &'a LaidRoad>) -> Vec<[DVec2; 2]> {
    let inner = parts.flat_map(|road| road.shape.ends().map(|end| end.xy()));
    [from].into_iter().chain(inner).chain([to]).collect::<Vec<_>>().as_chunks().0.to_vec()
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
            Ok(Built { record, members, .. }) => {
                let names = [name.clone(), format!("{name} (continued)")];
                let laid = |((part, member), name): ((&Part, Member), String)| {
                    road(part.id, name, State::Laid(Arc::clone(network.road(member.road))), member.flaws)
                };
                record.parts.iter().zip(members).zip(names).map(laid).collect()
            }
        }
    }
}
