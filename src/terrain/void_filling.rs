//! Fills small voids with the smoothest ground that meets their edges.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::Heightmap;

/// How many voids were filled, and how many were too large.
#[derive(Default)]
pub struct Filled {
    pub small: usize,
    pub large: usize,
}

/// A void is all the void samples that touch along a side.
pub fn fill_voids(heights: &mut Heightmap, max_samples: usize) -> Filled {
    let (mut seen, mut small, mut filled) =
        (FixedBitSet::with_capacity(heights.samples().len()), Vec::new(), Filled::default());
    let mut claim = |index: usize| heights.samples()[index].is_nan() && !seen.put(index);
    for start in 0..heights.samples().len() {
        if !claim(start) {
            continue;
        }
        let (mut waiting, mut void) = (VecDeque::from([start]), Vec::new());
        while let Some(index) = waiting.pop_front() {
            void.extend((void.len() <= max_samples).then_some(index));
            waiting.extend(neighbours(heights, index).filter(|&next| claim(next)));
        }
        if void.len() <= max_samples && void.len() < heights.samples().len() {
            small.push(void)
        } else {
            filled.large += 1
        }
    }
    let patches: Vec<Vec<f64>> = small.par_iter_mut().map(|void| membrane(heights, void)).collect();
    for (&index, &height_m) in small.iter().flatten().zip(patches.iter().flatten()) {
        heights.samples_mut()[index] = height_m as f32;
    }
    Filled { small: small.len(), ..filled }
}

fn neighbours(heights: &Heightmap, index: usize) -> impl Iterator<Item = usize> + use<> {
    let (cols, count) = (heights.cols(), heights.samples().len());
    let sideways =
        [(!index.is_multiple_of(cols)).then(|| index - 1), Some(index + 1).filter(|next| !next.is_multiple_of(cols))];
    sideways.into_iter().chain([index.checked_sub(cols), Some(index + cols).filter(|&next| next < count)]).flatten()
}

/// Solves Laplace's equation by over-relaxation. It sorts the void, and returns a height for each of its samples.
fn membrane(heights: &Heightmap, void: &mut [usize]) -> Vec<f64> {
    void.sort_unstable();
    // The unknown heights come first, and those of the edge after them.
    let mut values_m = vec![0.0; void.len()];
    let mut slot_of = |index: usize| {
        void.binary_search(&index).unwrap_or_else(|_| {
            values_m.push(f64::from(heights.samples()[index]));
            values_m.len() - 1
        })
    };
    let links: Vec<Vec<usize>> =
        void.iter().map(|&index| neighbours(heights, index).map(&mut slot_of).collect()).collect();
    let (inside, edge) = values_m.split_at_mut(void.len());
    inside.fill(edge.iter().sum::<f64>() / edge.len() as f64);
    let width = (void.len() as f64).sqrt();
    let overshoot = 2.0 / (1.0 + 3.0 / (width + 2.0));
    for _ in 0..20 + 6 * width as usize {
        for (slot, around) in links.iter().enumerate() {
            let mean_m = around.iter().map(|&next| values_m[next]).sum::<f64>() / around.len() as f64;
            values_m[slot] += overshoot * (mean_m - values_m[slot]);
        }
    }
    values_m.truncate(void.len());
    values_m
}
