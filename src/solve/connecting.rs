//! Turns a document's `connect` into wishes, and tries other links where those fail.

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::memory::{Memory, Record};
use super::outcome::Outcome;
use super::wish::{Label, Reader, Wish};
use super::{RoadProblem, Source};
use crate::network::{Brief, Link, Network, Planner, Purpose};
use crate::project::{Anchor, Connect, Place, PlaceId, Road, RoadId};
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
    /// Links refer to them by index.
    places: &'a [Place],
    by_position: FxHashMap<[u64; 2], usize>,
    planner: Planner,
    taken_ids: FxHashSet<RoadId>,
    planned: Vec<Planned>,
}

struct Planned {
    link: Link,
    wish: Wish,
}

/// A link from the last solve that still applies.
struct StandingLink {
    link: Link,
    was_built: bool,
}

/// A link that can't even be asked for.
pub(super) struct RefusedLink {
    pub label: Label,
    pub problem: RoadProblem,
}

/// What a place is joined to.
#[derive(PartialEq)]
enum Island {
    Roads(usize),
    OnlyItself(usize),
}

fn position_key(at: DVec2) -> [u64; 2] {
    at.to_array().map(f64::to_bits)
}

fn is_allowed(connect: &Connect, places: &[Place], pair: [usize; 2]) -> bool {
    connect.allows(pair.map(|place| places[place].id))
}

impl<'a> Connector<'a> {
    pub fn new(reader: &'a Reader<'a>, connect: &'a Connect) -> Self {
        let document = reader.document;
        let planner = Planner::new(&document.places.iter().map(|place| place.at).collect::<Vec<_>>());
        Self {
            reader,
            connect,
            places: &document.places,
            by_position: document.places.iter().map(|place| position_key(place.at)).zip(0..).collect(),
            planner,
            taken_ids: document.roads.iter().map(|road| road.id).collect(),
            planned: Vec::new(),
        }
    }

    fn class_of(&self, place: usize) -> &'a str {
        self.places[place].class.as_deref().unwrap_or(self.connect.class_name())
    }

    fn wish(&self, link: Link, class: &str) -> Result<Wish, Box<RefusedLink>> {
        let document = self.reader.document;
        let mut places = link.places.map(|place| &document.places[place]);
        places.sort_by_key(|place| place.id);
        let ids = places.map(|place| place.id);
        let road = self.connect.road(RoadId::of_link(ids, |id| self.taken_ids.contains(&id)), places, class);
        let order = document.roads.len() + self.planned.len();
        let label = Label::of(&road, road.id, Source::Connected(ids), order);
        self.reader.wish(&road, label.clone(), link.purpose).map_err(|problem| RefusedLink { label, problem }.into())
    }

    fn add(&mut self, link: Link, class: &str) -> Result<Wish, Box<RefusedLink>> {
        let wish = self.wish(link, class)?;
        self.taken_ids.insert(wish.label.id);
        self.planned.push(Planned { link, wish: wish.clone() });
        Ok(wish)
    }

    /// Each class joins its own places and those of every higher one.
    pub fn plan(&mut self, memory: &Memory) -> Result<Vec<Wish>, Box<RefusedLink>> {
        let Self { connect, places, .. } = *self;
        if places.len() < 2 {
            return Ok(Vec::new());
        }
        let (tiers, loops) = (self.tiers()?, connect.loop_share());
        let (mut members, mut wishes) = (Vec::new(), Vec::new());
        for (index, tier) in tiers.iter().enumerate() {
            let (name, terrain, class) = (tier.label.class.as_str(), tier.ground.terrain(), &tier.request.class);
            members.extend((0..places.len()).filter(|&place| self.class_of(place) == name));
            for pair in self.drawn_pairs((index + 1 < tiers.len()).then_some(&tier.tier)) {
                self.planner.join(pair, terrain, class);
            }
            let records = memory.records.iter().filter(|record| record.rules == tier.rules);
            let standing: Vec<StandingLink> =
                records.filter_map(|record| self.standing_link(record, &members)).collect();
            let links: Vec<Link> = standing.iter().map(|old| old.link).collect();
            let settled = self.settled_places(memory, &links);
            let brief = Brief {
                loops,
                standing: &links,
                is_settled: &|place| settled.contains(&place),
                is_allowed: &|pair| is_allowed(connect, places, pair),
            };
            for link in self.planner.plan(&members, &brief, terrain, class) {
                let was_built =
                    loops > 0.0 && standing.iter().any(|old| old.was_built && old.link.places == link.places);
                wishes.push(Wish { was_built, ..self.add(link, name)? });
            }
        }
        Ok(wishes)
    }

    /// A sample wish for each class that a place has, the highest first.
    fn tiers(&self) -> Result<Vec<Wish>, Box<RefusedLink>> {
        let mut tiers: Vec<Wish> = Vec::new();
        for place in 0..self.places.len() {
            if tiers.iter().all(|tier| tier.label.class != self.class_of(place)) {
                let link = Link { places: [place, usize::from(place == 0)], purpose: Purpose::Join };
                tiers.push(self.wish(link, self.class_of(place))?);
            }
        }
        tiers.sort_by(|a, b| b.tier.rank(&a.tier));
        Ok(tiers)
    }

    fn standing_link(&self, record: &Record, members: &[usize]) -> Option<StandingLink> {
        let old = record.link.filter(|_| self.reader.document.road(record.id).is_none())?;
        let unmoved = old.ends.map(|end| self.place_at(end));
        let nudged = |end: usize| {
            let place = self.place_with(record.id.linked_places()?[end])?;
            let moved_m = self.places[place].at.distance(old.ends[end]);
            (moved_m <= SMALL_MOVE * old.ends[0].distance(old.ends[1])).then_some(place)
        };
        let [a, b] = [0, 1].map(|end| unmoved[end].or_else(|| nudged(end)));
        let (places, was_built) = ([a?.min(b?), a?.max(b?)], !record.parts.is_empty());
        // A loop that was not worth building is not reconsidered for a small move.
        let is_dormant = old.is_loop && !was_built && unmoved.contains(&None);
        let applies = a != b
            && places.iter().all(|place| members.contains(place))
            && is_allowed(self.connect, self.places, places);
        let purpose = if old.is_loop { Purpose::Shortcut } else { Purpose::Join };
        (applies && !is_dormant).then_some(StandingLink { link: Link { places, purpose }, was_built })
    }

    /// The places whose loops were decided before, at this same setting.
    fn settled_places(&self, memory: &Memory, standing: &[Link]) -> FxHashSet<usize> {
        match &memory.connected {
            Some(before) if before.loops == self.connect.loop_share() && !standing.is_empty() => {
                let unmoved = before.places.iter().filter_map(|&at| self.place_at(at));
                unmoved.chain(standing.iter().flat_map(|link| link.places)).collect()
            }
            _ => FxHashSet::default(),
        }
    }

    fn place_at(&self, at: DVec2) -> Option<usize> {
        self.by_position.get(&position_key(at)).copied()
    }

    fn place_with(&self, id: PlaceId) -> Option<usize> {
        self.places.iter().position(|place| place.id == id)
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
                (None, linked) => linked.and_then(|[first, _]| self.place_with(first)),
            },
            other => own_place(other),
        };
        let pairs = |road: &Road| {
            // A link that the designer took over still joins its places, wherever it starts.
            let linked = road.id.linked_places().filter(|_| road.has_locks()).into_iter().flatten();
            let linked = linked.filter_map(|id| self.place_with(id));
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

    fn piece_of(&self, network: &Network, place: usize) -> Island {
        network.piece_at(self.places[place].at).map_or(Island::OnlyItself(place), Island::Roads)
    }

    /// Joins what is still apart by other links. Only the failures that leave a place cut off are kept.
    pub fn finish(mut self, builder: &mut Builder) -> Result<(), Cancelled> {
        if builder.outcomes.iter().any(|outcome| outcome.effort < Effort::Full) {
            return Ok(());
        }
        self.try_other_links(builder)?;
        let is_failed_link = |outcome: &mut Outcome| {
            outcome.result.is_err()
                && matches!(outcome.label.source, Source::Connected(_))
                && outcome.effort == Effort::Full
        };
        let failed: FxHashSet<RoadId> =
            builder.outcomes.extract_if(.., is_failed_link).map(|outcome| outcome.label.id).collect();
        // Pieces that a reported failure stands between need no second one.
        let mut reported: Vec<[usize; 2]> = Vec::new();
        for Planned { link, wish } in self.planned.iter().filter(|planned| failed.contains(&planned.wish.label.id)) {
            let is_with_reported = |&place: &usize| {
                reported.as_flattened().iter().any(|&told| !self.is_apart(&builder.site.network, [place, told]))
            };
            let is_told = link.places.iter().all(is_with_reported);
            if self.is_apart(&builder.site.network, link.places) && !is_told {
                builder.build(vec![Wish { is_last_resort: true, purpose: Purpose::Join, ..wish.clone() }])?;
                reported.push(link.places);
            }
        }
        Ok(())
    }

    fn try_other_links(&mut self, builder: &mut Builder) -> Result<(), Cancelled> {
        let all: Vec<usize> = (0..self.places.len()).collect();
        if all.windows(2).all(|pair| !self.is_apart(&builder.site.network, [pair[0], pair[1]])) {
            return Ok(());
        }
        let Ok(sample) = self.wish(Link { places: [0, 1], purpose: Purpose::Join }, self.connect.class_name()) else {
            return Ok(());
        };
        let terrain = sample.ground.terrain();
        let mut failed: Vec<[usize; 2]> = Vec::new();
        for places in self.planner.candidates(&all, terrain, &sample.request.class) {
            let network = &builder.site.network;
            let failures_of = |place: usize| {
                failed.iter().flatten().filter(|&&other| !self.is_apart(network, [place, other])).count()
            };
            let is_hopeless = places.iter().all(|&place| failures_of(place) >= MAX_RETRIES)
                || places.iter().any(|&place| terrain.obstacle_at(self.places[place].at).is_some());
            if !self.is_apart(network, places)
                || is_hopeless
                || !is_allowed(self.connect, self.places, places)
                || self.planned.iter().any(|planned| planned.link.places == places)
            {
                continue;
            }
            let rank = |name: &&str| self.reader.class(name).unwrap_or(sample.tier);
            let lower = places.map(|place| self.class_of(place)).into_iter().min_by(|a, b| rank(a).rank(&rank(b)));
            if let Ok(wish) = self.add(Link { places, purpose: Purpose::Join }, lower.unwrap_or_default()) {
                builder.build(vec![wish])?;
                failed.extend(self.is_apart(&builder.site.network, places).then_some(places));
            }
        }
        Ok(())
    }
}
