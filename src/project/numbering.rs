//! Finds numbers that nothing in a list has.

use rustc_hash::FxHashSet;

/// One above the highest; or, should that overflow, the first gap.
pub(super) fn unused_id(ids: impl Iterator<Item = u32> + Clone) -> u32 {
    let next = ids.clone().max().unwrap_or(0).checked_add(1);
    next.or_else(|| (1..u32::MAX).find(|&id| !ids.clone().any(|used| used == id))).unwrap_or(0)
}

/// Numbers those that are missing, above all others and above `retired`.
pub(super) fn fill_ids(mut ids: Vec<&mut u32>, retired: Option<u32>) {
    let mut highest = ids.iter().map(|id| **id).chain(retired).max().unwrap_or(0);
    let mut taken: FxHashSet<u32> = ids.iter().map(|id| **id).collect();
    let mut gaps = 1..u32::MAX;
    for id in ids.iter_mut().filter(|id| ***id == 0) {
        // Past the largest number, only the gaps are left.
        **id = highest.checked_add(1).or_else(|| gaps.find(|gap| !taken.contains(gap))).unwrap_or(0);
        highest = highest.max(**id);
        taken.insert(**id);
    }
}
