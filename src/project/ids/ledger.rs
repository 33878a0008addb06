//! The ids of an earlier build, so that a project that a script writes without ids keeps them when its lists change.

use std::hash::Hash;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::project::road_id::LinkNumber;
use crate::project::{Anchor, Document, Place, PlaceId, Road, RoadId};

/// The lock file stores it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct IdLedger {
    places: Vec<KnownPlace>,
    roads: Vec<KnownRoad>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_deleted_place_id: Option<PlaceId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_deleted_road_id: Option<RoadId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct KnownPlace {
    id: PlaceId,
    name: String,
    at: DVec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    link_number: Option<LinkNumber>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct KnownRoad {
    id: RoadId,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// A place's name, or a point as text.
    from: String,
    to: String,
}

impl KnownPlace {
    fn of(place: &Place) -> Self {
        Self { id: place.id, name: place.name.clone(), at: place.at, link_number: place.link_number }
    }
}

impl KnownRoad {
    fn of(road: &Road) -> Self {
        let [from, to] = [&road.from, &road.to].map(|end| match &end.anchor {
            Anchor::Place(name) => name.clone(),
            Anchor::Point(at) | Anchor::OnRoad { at, .. } => at.to_string(),
            Anchor::Locked(_) => String::new(),
        });
        Self { id: road.id, name: road.name.clone(), from, to }
    }
}

impl IdLedger {
    pub fn of(document: &Document) -> Self {
        Self {
            places: document.places.iter().map(KnownPlace::of).collect(),
            roads: document.roads.iter().map(KnownRoad::of).collect(),
            last_deleted_place_id: document.last_deleted_place_id,
            last_deleted_road_id: document.last_deleted_road_id,
        }
    }

    pub(super) fn highest_place_id(&self) -> Option<u32> {
        self.places.iter().map(|place| place.id).chain(self.last_deleted_place_id).max().map(|id| id.0)
    }

    pub(super) fn highest_road_id(&self) -> Option<u32> {
        let own = self.roads.iter().map(|road| road.id).filter(|id| !id.is_derived());
        own.chain(self.last_deleted_road_id).max().map(|id| id.0)
    }

    pub(super) fn link_numbers(&self) -> FxHashMap<PlaceId, LinkNumber> {
        self.places.iter().map(|place| (place.id, place.link_number.unwrap_or(place.id.0.into()))).collect()
    }

    /// A place is known by its name or, if it was renamed, its position. A road is known by its name, its ends, one of
    /// them, or at last its position in the list.
    pub(super) fn restore(&self, document: &mut Document) {
        let mut places = Matcher::new(&self.places, document.places.iter().map(KnownPlace::of), |place| place.id.0);
        places.match_by(|_, place| Some(place.name.clone()));
        places.match_by(|_, place| Some(place.at.to_array().map(f64::to_bits)));
        document.places.iter_mut().zip(places.ids).for_each(|(place, id)| place.id = PlaceId(id));

        let mut roads = Matcher::new(&self.roads, document.roads.iter().map(KnownRoad::of), |road| road.id.0);
        roads.match_by(|_, road| Some([road.name.clone().unwrap_or_default(), road.from.clone(), road.to.clone()]));
        roads.match_by(|_, road| road.name.clone());
        roads.match_by(|_, road| Some([road.from.clone(), road.to.clone()]));
        roads.match_by(|_, road| Some(road.from.clone()));
        roads.match_by(|_, road| Some(road.to.clone()));
        roads.match_by(|index, _| Some(index));
        document.roads.iter_mut().zip(roads.ids).for_each(|(road, id)| road.id = RoadId(id));
    }

    /// Records in the document the ids of what was deleted from it in a text editor.
    pub(super) fn retire_missing(&self, document: &mut Document) {
        let now = Self::of(document);
        if self.highest_place_id() > now.highest_place_id() {
            document.last_deleted_place_id = self.highest_place_id().map(PlaceId);
        }
        if self.highest_road_id() > now.highest_road_id() {
            document.last_deleted_road_id = self.highest_road_id().map(RoadId);
        }
    }
}

/// Pairs the items of a list that have no id with the old entries whose ids are free.
struct Matcher<'a, Entry> {
    old: &'a [Entry],
    new: Vec<Entry>,
    id_of: fn(&Entry) -> u32,
    /// One for each of `new`.
    ids: Vec<u32>,
}

impl<'a, Entry> Matcher<'a, Entry> {
    fn new(old: &'a [Entry], new: impl Iterator<Item = Entry>, id_of: fn(&Entry) -> u32) -> Self {
        let new: Vec<Entry> = new.collect();
        Self { old, ids: new.iter().map(id_of).collect(), new, id_of }
    }

    /// `key` takes an entry's position in its list, too. Entries with equal keys are paired in order.
    fn match_by<Key: Eq + Hash>(&mut self, key: impl Fn(usize, &Entry) -> Option<Key>) {
        let mut taken: FxHashSet<u32> = self.ids.iter().copied().collect();
        let mut free: FxHashMap<Key, Vec<u32>> = FxHashMap::default();
        for (index, entry) in self.old.iter().enumerate().rev() {
            if let Some(key) = key(index, entry).filter(|_| taken.insert((self.id_of)(entry))) {
                free.entry(key).or_default().push((self.id_of)(entry));
            }
        }
        for (index, (entry, id)) in self.new.iter().zip(&mut self.ids).enumerate().filter(|(_, (_, id))| **id == 0) {
            *id = key(index, entry).and_then(|key| free.get_mut(&key)?.pop()).unwrap_or(0);
        }
    }
}
