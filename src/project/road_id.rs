//! Road ids, both those in the document and those of roads that are derived from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Derived ids are above all others, and still fit an engine's signed 32 bits.
const SECOND_PARTS: u32 = 500_000_000;
const SPARE_PARTS: u32 = 750_000_000;
const LINKS: u32 = 1_000_000_000;
const SPARE_LINKS: u32 = LINKS + LinkNumber::COUNT * LinkNumber::COUNT;

/// Counted from 1. While a file is being opened, 0 stands for a missing id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct RoadId(pub(super) u32);

/// What stands for a place in the ids of its links. Two place ids would not fit in one road id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "u32")]
pub struct LinkNumber(pub(super) u32);

impl LinkNumber {
    pub(super) const COUNT: u32 = 30_000;
}

impl From<u32> for LinkNumber {
    fn from(number: u32) -> Self {
        Self(number % Self::COUNT)
    }
}

impl RoadId {
    /// For the road that `connect` makes between two places. If the designer has taken that road over and led it
    /// elsewhere, its id is taken, and the new one gets an id that no other pair of places can have.
    pub fn of_link([a, b]: [LinkNumber; 2], is_taken: impl Fn(Self) -> bool) -> Self {
        let [low, high] = [a.min(b).0, a.max(b).0];
        let own = [low * LinkNumber::COUNT + high, high * LinkNumber::COUNT + low].map(|pair| Self(LINKS + pair));
        own.into_iter().find(|&id| !is_taken(id)).unwrap_or_else(|| Self::first_free(Self(SPARE_LINKS), is_taken))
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

    /// What [`of_link`](Self::of_link) took, the lower first, if it made this id.
    pub(super) fn link_numbers(self) -> Option<[LinkNumber; 2]> {
        let pair = (LINKS..SPARE_LINKS).contains(&self.0).then(|| self.0 - LINKS)?;
        let [a, b] = [pair / LinkNumber::COUNT, pair % LinkNumber::COUNT].map(LinkNumber);
        Some([a.min(b), a.max(b)])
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
