//! Turns a document's `connect` into wishes, and tries other links where those fail.

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::memory::{Memory, Record};
use super::wish::{Label, Reader, Wish};
use super::{RoadProblem, Source};
use crate::network::{Brief, Link, Network, Planner, Purpose};
use crate::project::{Anchor, Connect, Road, RoadId};
use crate::road::Class;
use crate::route::Effort;
use crate::task::Cancelled;

/// A piece of the network gets this many more tries at being joined.
const MAX_RETRIES: usize = 3;
/// A link outlasts a move of one of its places by up to this share of its length.
const SMALL_MOVE: f64 = 0.3;

pub(super) struct Connector<'a> {
    reader: &'a Reader<'a>,
    connect: &'a Connect,
    planner: Planner,
    taken_ids: FxHashSet<RoadId>,
    planned: Vec<Planned>,
}

struct Planned {
    link: Link,
    wish: Wish,
}

/// A link that can't even be asked for.
pub(super) struct Refusal(pub Label, pub RoadProblem);

impl<'a> Connector<'a> {
    pub fn new(reader: &'a Reader<'a>, connect: &'a Connect) -> Self {
        let document = reader.document;
        let planner = Planner::new(&document.places.iter().map(|place| place.at).collect::<Vec<_>>());
        Self {
            reader,
            connect,
            planner,
            taken_ids: document.roads.iter().map(|road| road.id).collect(),
            planned: Vec::new(),
        }
    }

    fn class_of(&self, place: usize) -> &'a str {
        self.reader.document.places[place].class.as_deref().unwrap_or(self.connect.class_name())
    }

    fn wish(&self, link: Link, class: &str) -> Result<Wish, Box<Refusal>> {
        let document = self.reader.document;
        let mut places = link.places.map(|place| &document.places[place]);
        places.sort_by_key(|place| place.id);
        let ids = places.map(|place| place.id);
        let road = self.connect.road(RoadId::of_link(ids, |id| self.taken_ids.contains(&id)), places, class);
        let order = document.roads.len() + self.planned.len();
        let label = Label {
            id: road.id,
            second_id: road.id,
            name: road.title(),
            class: class.into(),
            source: Source::Connected(ids),
            order,
        };
        self.reader.wish(&road, label.clone(), link.purpose).map_err(|problem| Refusal(label, problem).into())
    }

    fn add(&mut self, link: Link, class: &str) -> Result<Wish, Box<Refusal>> {
        let wish = self.wish(link, class)?;
        self.taken_ids.insert(wish.label.id);
        self.planned.push(Planned { link, wish: wish.clone() });
        Ok(wish)
    }

    /// Each class joins its own places and those of every higher one.
    pub fn plan(&mut self, memory: &Memory) -> Result<Vec<Wish>, Box<Refusal>> {
        let places = &self.reader.document.places;
        if places.len() < 2 {
            return Ok(Vec::new());
        }
        let mut tiers: Vec<Wish> = Vec::new();
        for place in 0..places.len() {
            if tiers.iter().all(|tier| tier.label.class != self.class_of(place)) {
                tiers.push(self.wish(
                    Link { places: [place, usize::from(place == 0)], purpose: Purpose::Join },
                    self.class_of(place),
                )?);
            }
        }
        tiers.sort_by(|a, b| b.tier.rank(&a.tier));
        let key = |at: DVec2| at.to_array().map(f64::to_bits);
        let by_position: FxHashMap<[u64; 2], usize> = places.iter().map(|place| key(place.at)).zip(0..).collect();
        let (mut members, mut wishes) = (Vec::new(), Vec::new());
        for (index, tier) in tiers.iter().enumerate() {
            let (name, terrain, class) = (tier.label.class.as_str(), tier.ground.terrain(), &tier.request.class);
            members.extend((0..places.len()).filter(|&place| self.class_of(place) == name));
            for pair in self.drawn_pairs((index + 1 < tiers.len()).then_some(&tier.tier)) {
                self.planner.join(pair, terrain, class);
            }
            let still_stands = |record: &Record| {
                let old = record
                    .link
                    .filter(|_| record.rules == tier.rules && self.reader.document.road(record.id).is_none())?;
                let by_id =
                    record.id.linked_places().map(|ids| ids.map(|id| places.iter().position(|place| place.id == id)));
                let is_near = |end: usize, place: &usize| {
                    places[*place].at.distance(old.ends[end]) <= SMALL_MOVE * old.ends[0].distance(old.ends[1])
                };
                let [a, b] = [0, 1].map(|end| {
                    by_position
                        .get(&key(old.ends[end]))
                        .copied()
                        .or_else(|| by_id?[end].filter(|place| is_near(end, place)))
                });
                let link = Link {
                    places: [a?.min(b?), a?.max(b?)],
                    purpose: if old.is_loop { Purpose::Shortcut } else { Purpose::Join },
                };
                // A loop that was not worth building is not reconsidered for a small move.
                let is_dormant = old.is_loop
                    && record.parts.is_empty()
                    && old.ends.iter().any(|&end| !by_position.contains_key(&key(end)));
                (a != b
                    && !is_dormant
                    && link.places.iter().all(|place| members.contains(place))
                    && self.is_allowed(link.places))
                .then_some((link, !record.parts.is_empty()))
            };
            let (standing, were_built): (Vec<Link>, Vec<bool>) =
                memory.records.iter().filter_map(|record| still_stands(record)).unzip();
            let loops = self.connect.loops.map_or(0.0, f64::from);
            let before = memory.connected.as_ref().filter(|before| before.loops == loops && !standing.is_empty());
            let known: FxHashSet<usize> =
                (before.iter().flat_map(|before| &before.places).filter_map(|&at| by_position.get(&key(at)).copied()))
                    .chain(before.iter().flat_map(|_| &standing).flat_map(|link| link.places))
                    .collect();
            let (is_settled, connect) = (|place| known.contains(&place), self.connect);
            let is_allowed = |pair: [usize; 2]| connect.allows(pair.map(|place| places[place].id));
            for link in self.planner.plan(
                &members,
                &Brief { loops, standing: &standing, is_settled: &is_settled, is_allowed: &is_allowed },
                terrain,
                class,
            ) {
                let was_built = loops > 0.0
                    && standing.iter().zip(&were_built).any(|(old, &was_built)| was_built && old.places == link.places);
                wishes.push(Wish { was_built, ..self.add(link, name)? });
            }
        }
        Ok(wishes)
    }

    fn is_allowed(&self, pair: [usize; 2]) -> bool {
        self.connect.allows(pair.map(|place| self.reader.document.places[place].id))
    }

    /// The places that the designer's own roads join, counting only classes that are no lower than `least`.
    fn drawn_pairs(&self, least: Option<&Class>) -> Vec<[usize; 2]> {
        let document = self.reader.document;
        let counts = |road: &&Road| {
            document.class(road.class_name()).is_some_and(|class| least.is_none_or(|least| class.rank(least).is_ge()))
        };
        let own_place = |anchor: &Anchor| match anchor {
            Anchor::Place(name) => self.reader.place_index(name),
            _ => None,
        };
        let place_for = |anchor: &Anchor| match anchor {
            Anchor::OnRoad { road, .. } => match (document.road(*road), road.linked_places()) {
                (Some(trunk), _) => trunk.waypoints().find_map(|waypoint| own_place(&waypoint.anchor)),
                (None, linked) => {
                    linked.and_then(|[first, _]| document.places.iter().position(|place| place.id == first))
                }
            },
            other => own_place(other),
        };
        let pairs = |road: &Road| {
            // A link that the designer took over still joins its places, wherever it starts.
            let linked = road.id.linked_places().filter(|_| road.has_locks()).into_iter().flatten();
            let linked = linked.filter_map(|id| document.places.iter().position(|place| place.id == id));
            let places: Vec<usize> =
                road.waypoints().filter_map(|waypoint| place_for(&waypoint.anchor)).chain(linked).collect();
            places.windows(2).map(|pair| [pair[0], pair[1]]).collect::<Vec<_>>()
        };
        document.roads.iter().filter(counts).flat_map(pairs).collect()
    }

    fn is_apart(&self, network: &Network, places: [usize; 2]) -> bool {
        let [a, b] = places.map(|place| self.piece_of(network, place));
        a != b
    }

    fn piece_of(&self, network: &Network, place: usize) -> Result<usize, usize> {
        network.piece_at(self.reader.document.places[place].at).ok_or(place)
    }

    /// Joins what is still apart by other links. Only the failures that leave a place cut off are kept.
    pub fn finish(mut self, builder: &mut Builder) -> Result<(), Cancelled> {
        if builder.outcomes.iter().any(|outcome| outcome.effort < Effort::Full) {
            return Ok(());
        }
        self.try_other_links(builder)?;
        let is_failed_link = |outcome: &mut super::outcome::Outcome| {
            outcome.result.is_err()
                && matches!(outcome.label.source, Source::Connected(_))
                && outcome.effort == Effort::Full
        };
        let failed: FxHashSet<RoadId> =
            builder.outcomes.extract_if(.., is_failed_link).map(|outcome| outcome.label.id).collect();
        // Pieces that a reported failure stands between need no second one.
        let mut reported: Vec<[usize; 2]> = Vec::new();
        for Planned { link, wish } in self.planned.iter().filter(|planned| failed.contains(&planned.wish.label.id)) {
            let pieces = |places: [usize; 2]| places.map(|place| self.piece_of(&builder.network, place));
            let is_told = link.places.iter().all(|&place| {
                reported.iter().any(|&told| pieces(told).contains(&self.piece_of(&builder.network, place)))
            });
            if self.is_apart(&builder.network, link.places) && !is_told {
                builder.build(vec![Wish { is_last_resort: true, purpose: Purpose::Join, ..wish.clone() }])?;
                reported.push(link.places);
            }
        }
        Ok(())
    }

    fn try_other_links(&mut self, builder: &mut Builder) -> Result<(), Cancelled> {
        let all: Vec<usize> = (0..self.reader.document.places.len()).collect();
        if all.windows(2).all(|pair| !self.is_apart(&builder.network, [pair[0], pair[1]])) {
            return Ok(());
        }
        let Ok(sample) = self.wish(Link { places: [0, 1], purpose: Purpose::Join }, self.connect.class_name()) else {
            return Ok(());
        };
        let terrain = sample.ground.terrain();
        let mut failed: Vec<[usize; 2]> = Vec::new();
        for places in self.planner.candidates(&all, terrain, &sample.request.class) {
            let network = &builder.network;
            let failures_of = |place: usize| {
                failed.iter().flatten().filter(|&&other| !self.is_apart(network, [place, other])).count()
            };
            let is_hopeless = places.iter().all(|&place| failures_of(place) >= MAX_RETRIES)
                || places.iter().any(|&place| terrain.obstacle_at(self.reader.document.places[place].at).is_some());
            if !self.is_apart(network, places)
                || is_hopeless
                || !self.is_allowed(places)
                || self.planned.iter().any(|planned| planned.link.places == places)
            {
                continue;
            }
            let rank = |name: &&str| self.reader.class(name).unwrap_or(sample.tier);
            let lower = places.map(|place| self.class_of(place)).into_iter().min_by(|a, b| rank(a).rank(&rank(b)));
            if let Ok(wish) = self.add(Link { places, purpose: Purpose::Join }, lower.unwrap_or_default()) {
                builder.build(vec![wish])?;
                failed.extend(self.is_apart(&builder.network, places).then_some(places));
            }
        }
        Ok(())
    }
}
