//! Road ids, both those in the document and those of roads that are derived from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PlaceId;

/// Derived ids are above all others, and still fit an engine's signed 32 bits.
const SECOND_PARTS: u32 = 500_000_000;
const SPARE_PARTS: u32 = 750_000_000;
const LINKS: u32 = 1_000_000_000;
const PLACES_PER_LINK_ROW: u32 = 30_000;

/// Counted from 1. While a file is being opened, 0 stands for a missing id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct RoadId(pub(super) u32);

impl RoadId {
    /// For the road that `connect` makes between two places. `is_taken` matters only once ids have been recycled.
    pub fn of_link(places: [PlaceId; 2], is_taken: impl Fn(Self) -> bool) -> Self {
        let [a, b] = places.map(|place| place.0 % PLACES_PER_LINK_ROW);
        let natural = Self(LINKS + a.min(b) * PLACES_PER_LINK_ROW + a.max(b));
        Self::first_free(natural, is_taken)
    }

    /// For the part of this road that follows a stretch it shares with another.
    pub fn of_second_part(self, is_taken: impl Fn(Self) -> bool) -> Self {
        let natural =
            (self.0 < SPARE_PARTS - SECOND_PARTS).then(|| Self(SECOND_PARTS + self.0)).filter(|&id| !is_taken(id));
        natural.unwrap_or_else(|| Self::first_free(Self(SPARE_PARTS + self.0 % (LINKS - SPARE_PARTS)), is_taken))
    }

    fn first_free(from: Self, is_taken: impl Fn(Self) -> bool) -> Self {
        (from.0..u32::MAX).map(Self).find(|&id| !is_taken(id)).unwrap_or(from)
    }

    pub fn is_derived(self) -> bool {
        self.0 >= SECOND_PARTS
    }

    /// The places that [`of_link`](Self::of_link) took, if it made this id.
    pub fn linked_places(self) -> Option<[PlaceId; 2]> {
        self.0.checked_sub(LINKS).map(|pair| [pair / PLACES_PER_LINK_ROW, pair % PLACES_PER_LINK_ROW].map(PlaceId))
    }
}

impl From<RoadId> for u32 {
    fn from(id: RoadId) -> Self {
        id.0
    }
}

impl std::fmt::Display for RoadId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}
