//! Stream-power erosion, solved for its steady state rather than stepped through time.
//!
//! Where erosion balances uplift, the slope at a point falls with the area that drains through it. So we alternate:
//! build the ground upwards from its base levels at given slopes, then let water run down it to get new slopes.
//! Ground built this way has no pits.

use std::collections::VecDeque;
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::field::HeightField;

/// The catchment at which a hillside starts to become a gully.
const GULLY_AREA_M2: f32 = 9_000.0;
/// The catchment at which a stream starts to level its bed.
const RIVER_AREA_M2: f32 = 2_500_000.0;

/// What erosion works on and cannot change.
pub(super) struct Bedrock {
    /// The heights of the lake bed and the outlets. The rest is infinite.
    pub base_levels_m: HeightField,
    /// The slope of ground that no stream has cut.
    pub hillside_slopes: HeightField,
}

pub(super) struct Uplifted {
    pub heights_m: HeightField,
    lowest_first: Vec<u32>,
}

impl Uplifted {
    /// Fast marching, which unlike steps between neighbours favours no direction of the grid.
    pub fn rise(bedrock: &Bedrock, steepness: &HeightField) -> Self {
        let Bedrock { base_levels_m, hillside_slopes } = bedrock;
        let count = base_levels_m.values.len();
        let slopes = hillside_slopes.values.iter().zip(&steepness.values).map(|(slope, share)| slope * share);
        let rises_m: Vec<f32> = slopes.map(|slope| slope * steepness.cell_m as f32).collect();
        let mut heights_m = base_levels_m.filled(f32::INFINITY);
        let mut lowest_first = Vec::with_capacity(count);
        let mut offers_m = base_levels_m.values.clone();
        let mut front = Front::default();
        (0..count).filter(|&index| offers_m[index].is_finite()).for_each(|index| front.push(index, offers_m[index]));

        while let Some(index) = front.pop_lowest() {
            if heights_m.values[index].is_finite() {
                continue;
            }
            let height_m = offers_m[index];
            heights_m.values[index] = height_m;
            lowest_first.push(index as u32);
            let ring = heights_m.ring(index);
            let ring_m = ring.map(|around| heights_m.values[around]);
            for (place, next) in ring.into_iter().enumerate() {
                if ring_m[place].is_finite() || base_levels_m.values[next].is_finite() {
                    continue;
                }
                let offer_m = if place % 2 == 0 {
                    // The samples a quarter turn either way are diagonal to the next one.
                    let diagonal_m = ring_m[(place + 2) % 8].min(ring_m[(place + 6) % 8]);
                    height_above(height_m, diagonal_m, rises_m[next])
                } else {
                    height_m + SQRT_2 * rises_m[next]
                };
                if offer_m < offers_m[next] {
                    offers_m[next] = offer_m;
                    front.push(next, offer_m);
                }
            }
        }
        Self { heights_m, lowest_first }
    }

    /// The share of its hillside slope that each sample keeps under the water that crosses it.
    pub fn steepness(&self) -> HeightField {
        let mut steepness = self.catchments_m2();
        for value in &mut steepness.values {
            let area_m2 = *value;
            *value = 1.0 / ((1.0 + area_m2 / GULLY_AREA_M2).sqrt().sqrt() * (1.0 + area_m2 / RIVER_AREA_M2));
        }
        steepness
    }

    /// Water is shared among lower neighbours, mostly to the steepest, so streams can take any heading.
    fn catchments_m2(&self) -> HeightField {
        let heights_m = &self.heights_m;
        let mut areas_m2 = heights_m.filled(heights_m.cell_m.pow(2) as f32);
        for index in self.lowest_first.iter().rev().map(|&index| index as usize) {
            let ring = heights_m.ring(index);
            let weights: [f32; 8] = std::array::from_fn(|place| {
                let drop_m = (heights_m.values[index] - heights_m.values[ring[place]]).max(0.0);
                let fall = if place % 2 == 0 { drop_m } else { drop_m * FRAC_1_SQRT_2 };
                (fall * fall) * (fall * fall)
            });
            let area_per_weight = areas_m2.values[index] / weights.iter().sum::<f32>().max(1e-20);
            for (lower, weight) in ring.into_iter().zip(weights) {
                areas_m2.values[lower] += area_per_weight * weight;
            }
        }
        areas_m2
    }
}

/// The height at which the plane through a side neighbour and a diagonal one climbs by `rise_m` per cell.
fn height_above(side_m: f32, diagonal_m: f32, rise_m: f32) -> f32 {
    let across_m = (side_m - diagonal_m).clamp(0.0, rise_m * FRAC_1_SQRT_2);
    side_m + (rise_m * rise_m - across_m * across_m).sqrt()
}

/// Samples in buckets by height. That is faster than a heap, and out of order by at most a bucket.
#[derive(Default)]
struct Front {
    buckets: Vec<VecDeque<u32>>,
    lowest_bucket: usize,
}

impl Front {
    const BUCKETS_PER_M: f32 = 16.0;

    fn push(&mut self, index: usize, height_m: f32) {
        let bucket = ((height_m * Self::BUCKETS_PER_M) as usize).max(self.lowest_bucket);
        if bucket >= self.buckets.len() {
            self.buckets.resize_with(bucket + 1, VecDeque::new);
        }
        self.buckets[bucket].push_back(index as u32);
    }

    fn pop_lowest(&mut self) -> Option<usize> {
        loop {
            match self.buckets.get_mut(self.lowest_bucket)?.pop_front() {
                Some(index) => return Some(index as usize),
                None => self.lowest_bucket += 1,
            }
        }
    }
}
