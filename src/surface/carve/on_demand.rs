//! The carved ground, each tile of which is worked out when it is first asked for.

use std::sync::OnceLock;

use glam::{DVec2, DVec3, FloatExt, IVec2};
use rustc_hash::FxHashMap;

use super::window::Window;
use super::{Carver, Passes, Work};

/// A small tile wastes little on ground that nobody asks about, and keeps another thread waiting less.
const TILE_M: f64 = 32.0;
const TILE_SAMPLES: [f64; 2] = [8.0, 64.0];

pub struct CarvedGround<'a> {
    carver: &'a Carver<'a>,
    /// A tile has 2 to this power of cells on a side.
    tile_level: u32,
    tiles: FxHashMap<[i32; 2], LazyTile<'a>>,
}

struct LazyTile<'a> {
    /// Both corners of each cell that starts in it.
    window: Window,
    work: Work<'a>,
    heights_m: OnceLock<Vec<f32>>,
}

impl<'a> Carver<'a> {
    pub(in crate::surface) fn on_demand(&'a self) -> CarvedGround<'a> {
        let tile_level = ((TILE_M / self.ground.detail_m()).clamp(TILE_SAMPLES[0], TILE_SAMPLES[1]) as u32).ilog2();
        let tile_samples = 1 << tile_level;
        let lazy = |(tile, work): ([i32; 2], Work<'a>)| {
            let min = IVec2::from(tile) * tile_samples;
            let window = Window { min, max: min + tile_samples }.within(Window::whole(self.ground));
            (tile, LazyTile { window, work, heights_m: OnceLock::new() })
        };
        let work = self.work_within([DVec2::ZERO, self.ground.extent_m()], tile_level);
        CarvedGround { carver: self, tile_level, tiles: work.into_iter().map(lazy).collect() }
    }
}

impl CarvedGround<'_> {
    /// The point of the ground. On a void it has the height `otherwise_m`, and off the map that of the edge.
    pub fn under(&self, point: DVec2, otherwise_m: f64) -> DVec3 {
        let (ground, last) = (self.carver.ground, Window::whole(self.carver.ground).max);
        let cells = ground.cells_from_map(point).clamp(DVec2::ZERO, last.as_dvec2());
        let cell = cells.as_ivec2().min(last - 1);
        let height_m = self.tiles.get(&(cell >> self.tile_level).to_array()).map_or_else(
            || ground.height_at(point),
            |tile| {
                let (heights_m, share) = (self.heights_m(tile), cells - cell.as_dvec2());
                let sample_m = |sample: IVec2| f64::from(heights_m[tile.window.index(sample)]);
                let row_m = |first: IVec2| sample_m(first).lerp(sample_m(first + IVec2::X), share.x);
                row_m(cell).lerp(row_m(cell + IVec2::Y), share.y)
            },
        );
        point.extend(if height_m.is_nan() { otherwise_m } else { height_m })
    }

    fn heights_m<'t>(&self, LazyTile { window, work, heights_m }: &'t LazyTile) -> &'t [f32] {
        heights_m.get_or_init(|| {
            let passes = Passes::run(*window, work, self.carver.ground, self.carver.gap_m);
            window.samples().map(|sample| passes.height_m(passes.apron.index(sample))).collect()
        })
    }
}
