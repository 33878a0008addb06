//! The landscape that the editor opens with: eroded ridges and valleys around a lake.
//!
//! It uses no transcendental functions and no sums across threads, so every machine gets the same bits.

mod erosion;
mod field;
mod layout;
mod noise;
#[cfg(test)]
mod tests;

use glam::DVec2;

use super::Heightmap;
use erosion::Uplifted;
use field::HeightField;
pub use layout::DEMO_WATER_LEVEL_M;
use layout::Landforms;
use noise::Warp;

const CELL_M: usize = 4;

struct Stage {
    cell_m: usize,
    /// How many times water reshapes the ground.
    rounds: usize,
}

/// Coarse stages settle the valleys cheaply, and finer ones add their side branches.
const STAGES: [Stage; 3] =
    [Stage { cell_m: 32, rounds: 10 }, Stage { cell_m: 16, rounds: 4 }, Stage { cell_m: 8, rounds: 3 }];

/// Generates 1025×769 samples, 4 m apart.
pub fn demo_heightmap() -> Heightmap {
    let layout = Landforms::new();
    let mut steepness = HeightField::from_fn(STAGES[0].cell_m, |_| 1.0);
    for Stage { cell_m, rounds } in STAGES {
        let bedrock = layout.bedrock(cell_m);
        steepness = refined_with_bends(&steepness, cell_m);
        for _ in 0..rounds {
            steepness = Uplifted::rise(&bedrock, &steepness).steepness();
        }
    }
    let steepness = refined_with_bends(&steepness, CELL_M);
    let heights_m = Uplifted::rise(&layout.bedrock(CELL_M), &steepness).heights_m.blurred();
    Heightmap::new(heights_m.cols, DVec2::splat(CELL_M as f64), heights_m.values)
}

/// Streams tend to straighten along the grid that they formed on, so they are bent on the way to a finer one.
fn refined_with_bends(steepness: &HeightField, cell_m: usize) -> HeightField {
    let wavelength_m = 26.0 * cell_m as f32;
    let bends = Warp::new(cell_m as i32, wavelength_m, 2, 0.115 * wavelength_m);
    HeightField::from_fn(cell_m, |point| steepness.at(bends.moved(point)))
}
