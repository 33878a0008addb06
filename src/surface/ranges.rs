//! Sets of stretches along one road.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::road::Station;

const STATIONS_PER_JOB: usize = 512;

/// In order, and apart.
#[derive(Clone, Debug, Default)]
pub struct Ranges(Vec<RangeInclusive<f64>>);

impl Ranges {
    /// Gaps of up to `gap_m` are closed.
    pub fn of(ranges_m: impl IntoIterator<Item = RangeInclusive<f64>>, gap_m: f64) -> Self {
        let mut ranges_m: Vec<_> = ranges_m.into_iter().filter(|own| own.start() < own.end()).collect();
        ranges_m.sort_by(|a, b| a.start().total_cmp(b.start()));
        ranges_m.dedup_by(|later, earlier| {
            let is_joined = *later.start() <= earlier.end() + gap_m;
            if is_joined {
                *earlier = *earlier.start()..=earlier.end().max(*later.end());
            }
            is_joined
        });
        Self(ranges_m)
    }

    /// From `spare_m` before each station of which something holds to as far after it, and at least to its neighbours.
    pub fn around(
        stations: &[Station],
        spare_m: f64,
        gap_m: f64,
        holds: impl Fn(usize, &Station) -> bool + Sync,
    ) -> Self {
        let last = stations.len() - 1;
        let around = |index: usize| {
            let [before_m, at_m, after_m] =
                [index.saturating_sub(1), index, (index + 1).min(last)].map(|own| stations[own].distance_m);
            (at_m - spare_m).min(before_m.midpoint(at_m)).max(stations[0].distance_m)
                ..=(at_m + spare_m).max(after_m.midpoint(at_m)).min(stations[last].distance_m)
        };
        let held = (0..stations.len()).into_par_iter().with_min_len(STATIONS_PER_JOB);
        Self::of(held.filter(|&index| holds(index, &stations[index])).map(around).collect::<Vec<_>>(), gap_m)
    }

    pub fn iter(&self) -> impl Iterator<Item = RangeInclusive<f64>> {
        self.0.iter().cloned()
    }

    pub fn contains(&self, at_m: f64) -> bool {
        self.0.get(self.0.partition_point(|own| *own.end() < at_m)).is_some_and(|own| own.contains(&at_m))
    }

    pub fn with(&self, other: &Self) -> Self {
        Self::of(self.iter().chain(other.iter()), 0.0)
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut kept = Vec::new();
        for own in &self.0 {
            let (mut from_m, first) = (*own.start(), other.0.partition_point(|hole| hole.end() <= own.start()));
            for hole in other.0[first..].iter().take_while(|hole| hole.start() < own.end()) {
                kept.push(from_m..=*hole.start());
                from_m = *hole.end();
            }
            kept.push(from_m..=*own.end());
        }
        Self::of(kept, 0.0)
    }

    pub fn within(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    pub fn longer_than(mut self, shortest_m: f64) -> Self {
        self.0.retain(|own| own.end() - own.start() > shortest_m);
        self
    }
}

/// The multiples of a spacing in a range, so that what stands at them doesn't shift when the range does.
pub fn every(spacing_m: f64, range_m: &RangeInclusive<f64>) -> impl Iterator<Item = f64> + use<> {
    let [first, last] = [(range_m.start() / spacing_m).ceil(), (range_m.end() / spacing_m).floor()];
    (first as i64..=last as i64).map(move |step| step as f64 * spacing_m)
}
