//! What an alignment is worked up from.

use crate::road::LaidRoad;

#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// A search's track. The same road before an edit may save the search time, and never changes its result.
    Search { earlier: Option<&'a LaidRoad> },
    /// This road, bent to the new stops. Nothing is searched for, so it stays in its valley or fails.
    Previous(&'a LaidRoad),
}

impl Start<'_> {
    pub const SEARCH: Self = Self::Search { earlier: None };
}
