//! Gives each junction the id that it had in the earlier solve.

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::network::{Junction, JunctionId};
use crate::project::RoadId;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JunctionLedger {
    /// The highest id ever given.
    last_id: JunctionId,
    entries: Vec<JunctionEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct JunctionEntry {
    id: JunctionId,
    at: DVec2,
    roads: Vec<RoadId>,
}

impl JunctionLedger {
    /// `road_ids` has the id for each road's number. Returns the ledger for the next solve.
    pub fn assign(&self, junctions: &mut [Junction], road_ids: &[RoadId]) -> Self {
        let entry_of = |junction: &Junction| JunctionEntry {
            id: junction.id,
            at: junction.position.xy(),
            roads: junction.linear_refs.iter().map(|linear_ref| road_ids[linear_ref.road]).collect(),
        };
        let key = |at: DVec2| at.round().as_i64vec2();
        let by_position: FxHashMap<_, JunctionId> = self.entries.iter().map(|old| (key(old.at), old.id)).collect();
        let (mut taken, mut unmatched) = (FxHashSet::default(), Vec::new());
        for junction in junctions.iter_mut() {
            match by_position.get(&key(junction.position.xy())).filter(|&&id| taken.insert(id)) {
                Some(&id) => junction.id = id,
                None => unmatched.push(junction),
            }
        }
        let mut last_id = self.entries.iter().map(|old| old.id).fold(self.last_id, JunctionId::max);
        for junction in unmatched {
            let new = entry_of(junction);
            let is_same = |old: &&JunctionEntry| {
                !taken.contains(&old.id) && old.roads.iter().filter(|road| new.roads.contains(road)).count() >= 2
            };
            let nearest = self
                .entries
                .iter()
                .filter(is_same)
                .min_by(|a, b| a.at.distance(new.at).total_cmp(&b.at.distance(new.at)));
            junction.id = nearest.map_or(JunctionId(last_id.0.saturating_add(1)), |old| old.id);
            last_id = last_id.max(junction.id);
            taken.insert(junction.id);
        }
        Self { last_id, entries: junctions.iter().map(entry_of).collect() }
    }
}
