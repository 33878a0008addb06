//! Which tiles a view needs: coarse ones far away, and the heightmap's own samples close by.

use glam::{DVec2, IVec2};

use crate::editor::orbit::View;
use crate::terrain::{Heightmap, Pyramid};

const TILE_CELLS: i32 = 64;
/// A tile is split while its nearest cell looks larger than this.
const MAX_CELL_POINTS: f64 = 8.0;
/// Ground out of view is kept coarse, so that a quick turn finds something there.
const UNSEEN_CELL_POINTS: f64 = 60.0;

/// A square of one level of the pyramid, counted from the south-west.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub level: usize,
    pub square: IVec2,
}

impl Key {
    pub fn heights(self, pyramid: &Pyramid) -> &Heightmap {
        &pyramid.levels()[self.level]
    }

    /// Its first and last sample.
    pub fn samples(self, pyramid: &Pyramid) -> [IVec2; 2] {
        let heights = self.heights(pyramid);
        let last = IVec2::new(heights.cols() as i32, heights.rows() as i32) - 1;
        [self.square * TILE_CELLS, ((self.square + 1) * TILE_CELLS).min(last)]
    }

    /// A coarse level can overhang the map, and is cut back to it.
    pub fn bounds(self, pyramid: &Pyramid) -> [DVec2; 2] {
        let (cell_m, extent_m) = (self.heights(pyramid).cell_m(), pyramid.levels()[0].extent_m());
        self.samples(pyramid).map(|sample| (sample.as_dvec2() * cell_m).min(extent_m))
    }

    fn is_on_map(self, pyramid: &Pyramid) -> bool {
        let [min, max] = self.bounds(pyramid);
        min.cmplt(max).all()
    }

    fn is_too_coarse(self, pyramid: &Pyramid, view: &View) -> bool {
        let (heights, [min, max]) = (self.heights(pyramid), self.bounds(pyramid));
        let probe_m =
            |index: u8| heights.height_at(min + (max - min) * DVec2::new((index % 5).into(), (index / 5).into()) / 4.0);
        let [low_m, high_m] = [f64::min, f64::max].map(|extreme| (0..25).map(probe_m).fold(f64::NAN, extreme));
        let [low, high] =
            if low_m.is_nan() { [min, max].map(|at| at.extend(0.0)) } else { [min.extend(low_m), max.extend(high_m)] };
        let is_seen = view.sees(low.midpoint(high), 0.6 * low.distance(high));
        let cell_points =
            heights.cell_m().max_element() * view.focal_points() / view.eye.clamp(low, high).distance(view.eye);
        cell_points > if is_seen { MAX_CELL_POINTS } else { UNSEEN_CELL_POINTS }
    }
}

/// They cover the map exactly once.
pub fn choose(pyramid: &Pyramid, view: &View) -> Vec<Key> {
    let level = pyramid.levels().len() - 1;
    let [cols, rows] =
        [Heightmap::cols, Heightmap::rows].map(|count| count(&pyramid.levels()[level]) as i32 / TILE_CELLS);
    let mut waiting: Vec<Key> =
        (0..=rows).flat_map(|y| (0..=cols).map(move |x| Key { level, square: IVec2::new(x, y) })).collect();
    let mut chosen = Vec::new();
    while let Some(key) = waiting.pop() {
        if !key.is_on_map(pyramid) {
            continue;
        }
        if key.level > 0 && key.is_too_coarse(pyramid, view) {
            let quarters = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
            waiting.extend(quarters.map(|quarter| Key { level: key.level - 1, square: 2 * key.square + quarter }));
        } else {
            chosen.push(key);
        }
    }
    chosen
}
