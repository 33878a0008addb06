//! Gives ids that go on meaning one thing. While a file is being opened, zero stands for a missing one.

mod ledger;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::numbering::{fill_ids, unused_id};
use super::road_id::LinkNumber;
use super::{Anchor, Document, Place, PlaceId, RoadId};
pub use ledger::IdLedger;

impl Document {
    /// What has no id gets the one that the ledger knows it by, or else one that nothing has had.
    pub(super) fn assign_ids(&mut self, ledger: &IdLedger) {
        ledger.restore(self);
        let place_ids = self.places.iter_mut().map(|place| &mut place.id.0);
        fill_ids(place_ids.collect(), self.last_deleted_place_id.map(|id| id.0).max(ledger.highest_place_id()));
        let own_road_ids = self.roads.iter_mut().filter(|road| !road.id.is_derived()).map(|road| &mut road.id.0);
        fill_ids(own_road_ids.collect(), self.last_deleted_road_id.map(|id| id.0).max(ledger.highest_road_id()));
        fill_ids(self.zones.iter_mut().map(|zone| &mut zone.id.0).collect(), None);
        self.vehicles = self.vehicles.with([]);
        ledger.retire_missing(self);
        self.separate_link_numbers(ledger);
    }

    /// Where two places have one number, the one that had it before keeps it, or else the one with the lower id.
    fn separate_link_numbers(&mut self, ledger: &IdLedger) {
        let recorded = ledger.link_numbers();
        for place in self.places.iter_mut().filter(|place| place.link_number.is_none()) {
            place.link_number = recorded.get(&place.id).copied();
        }
        let mut by_claim: Vec<usize> = (0..self.places.len()).collect();
        by_claim.sort_by_key(|&index| (self.places[index].link_number.is_none(), self.places[index].id));
        let mut spare = spare_link_numbers(self.used_link_numbers());
        let mut claimed = FxHashSet::default();
        for index in by_claim {
            let place = &mut self.places[index];
            let wanted = place.link_number();
            place.set_link_number(if claimed.insert(wanted) { wanted } else { spare.next().unwrap_or(wanted) });
        }
    }

    /// Those of its places, and those of deleted places that a link's id still speaks of.
    fn used_link_numbers(&self) -> FxHashSet<LinkNumber> {
        let trunks = self.roads.iter().flat_map(|road| road.waypoints()).filter_map(|waypoint| match waypoint.anchor {
            Anchor::OnRoad { road, .. } => Some(road),
            _ => None,
        });
        let excluded = self.connect.iter().flat_map(|connect| connect.exclude.iter().copied());
        let road_ids = self.roads.iter().map(|road| road.id).chain(trunks).chain(excluded);
        road_ids.filter_map(RoadId::link_numbers).flatten().chain(self.places.iter().map(Place::link_number)).collect()
    }

    pub(super) fn unused_place_id(&self) -> PlaceId {
        let above =
            unused_id(self.places.iter().map(|place| place.id).chain(self.last_deleted_place_id).map(|id| id.0));
        let used = self.used_link_numbers();
        let is_free = |&id: &u32| !used.contains(&id.into()) && self.place(PlaceId(id)).is_none();
        PlaceId((above..=u32::MAX).take(LinkNumber::COUNT as usize).find(is_free).unwrap_or(above))
    }

    pub(super) fn unused_road_id(&self) -> RoadId {
        let ids = self.roads.iter().map(|road| road.id).filter(|id| !id.is_derived()).chain(self.last_deleted_road_id);
        let id = RoadId(unused_id(ids.map(|id| id.0)));
        (id.0..=u32::MAX).map(RoadId).find(|&id| self.road(id).is_none()).unwrap_or(id)
    }

    /// Those that still exist of the two places between which `connect` made this road, the lower id first.
    pub fn linked_places(&self, id: RoadId) -> Vec<&Place> {
        let Some(numbers) = id.link_numbers() else { return Vec::new() };
        let mut places: Vec<&Place> =
            self.places.iter().filter(|place| numbers.contains(&place.link_number())).collect();
        places.sort_by_key(|place| place.id);
        places
    }
}

/// From the top down, away from the numbers that new places get.
fn spare_link_numbers(used: FxHashSet<LinkNumber>) -> impl Iterator<Item = LinkNumber> {
    (0..LinkNumber::COUNT).rev().map(LinkNumber).filter(move |number| !used.contains(number))
}
