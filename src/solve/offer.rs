//! A road that has been bent to one edit after another may have a better way by now.

use std::sync::Arc;

use super::cache::SolveCache;
use super::schedule::solve;
use super::solution::{Solution, SolvedRoad};
use crate::project::{Document, RoadId};
use crate::road::LaidRoad;
use crate::route::Effort;
use crate::task::Task;

/// Of the road's price. Two searches for one road differ by nearly this much.
const CLEAR_SAVING: f64 = 0.03;

pub struct Offer {
    pub road: RoadId,
    pub parts: Vec<Arc<LaidRoad>>,
    /// As a share of the road's present price, after what it does to the roads around.
    pub saving: f64,
    /// With which the document solves to exactly this.
    pub cache: Arc<SolveCache>,
}

impl Offer {
    /// Searches afresh. `None` unless that is clearly cheaper, and costs the network no road.
    pub fn find(document: &Document, now: &Solution, road: RoadId, task: &Task) -> Option<Self> {
        let source = now.road(road)?.source;
        let fresh = solve(document, &now.zoned, &now.cache.without(road), Effort::Full, task).ok()?;
        let saving = (price_of(&now.roads) - price_of(&fresh.roads)) / price_of(now.parts(source));
        let parts: Vec<_> = fresh.parts(source).filter_map(SolvedRoad::laid).cloned().collect();
        let is_kept =
            |old: &SolvedRoad| old.laid().is_none() || fresh.parts(old.source).any(|new| new.laid().is_some());
        (saving >= CLEAR_SAVING && now.roads.iter().all(is_kept)).then(|| Self {
            road,
            parts,
            saving,
            cache: fresh.cache,
        })
    }
}

fn price_of<'a>(roads: impl IntoIterator<Item = &'a SolvedRoad>) -> f64 {
    roads.into_iter().filter_map(SolvedRoad::laid).map(|laid| laid.price.total()).sum()
}
