//! The carved ground, each tile of which is worked out when it is first asked for.

use std::sync::OnceLock;

use glam::{DVec2, DVec3, FloatExt, IVec2};
use rustc_hash::FxHashMap;

use super::window::Window;
use super::{CarvedTile, Carver, TILE_SAMPLES, Work};

pub struct CarvedGround<'a> {
    carver: &'a Carver<'a>,
    tiles: FxHashMap<[i32; 2], LazyTile<'a>>,
}

struct LazyTile<'a> {
    work: Work<'a>,
    carved: OnceLock<Option<CarvedTile>>,
}

impl<'a> Carver<'a> {
    pub(in crate::surface) fn on_demand(&'a self) -> CarvedGround<'a> {
        let work = self.work_within([DVec2::ZERO, self.ground.extent_m()]).into_iter();
        CarvedGround {
            carver: self,
            tiles: work.map(|(tile, work)| (tile, LazyTile { work, carved: OnceLock::new() })).collect(),
        }
    }
}

impl CarvedGround<'_> {
    /// The point of the ground. On a void it has the height `otherwise_m`, and off the map that of the edge.
    pub fn under(&self, point: DVec2, otherwise_m: f64) -> DVec3 {
        let (ground, last) = (self.carver.ground, Window::whole(self.carver.ground).max);
        let cells = ground.cells_from_map(point).clamp(DVec2::ZERO, last.as_dvec2());
        let cell = cells.as_ivec2().min(last - 1);
        let share = cells - cell.as_dvec2();
        let row_m = |first: IVec2| self.sample_m(first).lerp(self.sample_m(first + IVec2::X), share.x);
        let height_m = row_m(cell).lerp(row_m(cell + IVec2::Y), share.y);
        point.extend(if height_m.is_nan() { otherwise_m } else { height_m })
    }

    fn sample_m(&self, sample: IVec2) -> f64 {
        let tile = sample / TILE_SAMPLES;
        let carved = self
            .tiles
            .get(&tile.to_array())
            .and_then(|lazy| lazy.carved.get_or_init(|| self.carver.square(tile, &lazy.work)).as_ref());
        carved
            .map_or_else(|| self.carver.ground.sample(sample.x as usize, sample.y as usize), |own| own.height_m(sample))
            .into()
    }
}
