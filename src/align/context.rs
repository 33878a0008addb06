//! Where a road is to be laid, and how hard to try.

use crate::road::Neighbours;
use crate::route::{Effort, Need};
use crate::task::Task;
use crate::terrain::Terrain;

#[derive(Clone, Copy)]
pub struct RouteContext<'a> {
    pub terrain: &'a Terrain,
    pub neighbours: &'a Neighbours,
    pub effort: Effort,
    /// The caller has nothing else to try, so a failure is worth every search, and remedies.
    pub is_last_resort: bool,
    /// The road is wanted only if it is no longer than this, and is not worth a long search.
    pub longest_m: Option<f64>,
    pub task: &'a Task,
}

impl RouteContext<'_> {
    pub(super) fn need(&self) -> Need {
        match self.longest_m {
            Some(longest_m) => Need::Optional { longest_m },
            None if self.is_last_resort => Need::Vital,
            None => Need::Tentative,
        }
    }
}
