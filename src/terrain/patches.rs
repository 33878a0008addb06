//! The ground at eight unrelated points at once.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8};

use super::Heightmap;

/// Added to a small whole number, it leaves that number in the lowest bits.
const WHOLE_BITS: f64 = (1_u64 << 52) as f64;

/// NaN in a cell with a void corner.
#[derive(Clone, Copy)]
pub struct Patches<S: Simd> {
    pub height_m: f64x8<S>,
    /// The rise per metre to the east and to the north.
    pub east: f64x8<S>,
    pub north: f64x8<S>,
}

impl Heightmap {
    /// What [`height_at`](Self::height_at) and [`gradient_at`](Self::gradient_at) give for each lane.
    #[inline(always)]
    pub fn patches_at<S: Simd>(&self, x_m: f64x8<S>, y_m: f64x8<S>) -> Patches<S> {
        let (simd, per_m, width) = (x_m.simd, self.cells_from_map(glam::DVec2::ONE), self.cols());
        let (cols, within_x) = locate(x_m * per_m.x, width);
        let (rows, within_y) = locate(y_m * per_m.y, self.rows());
        let firsts = (rows * width as f64 + cols + WHOLE_BITS).to_bits().to_array();
        let [mut south, mut north] = [[0.0; 16]; 2];
        for (lane, &first) in firsts.iter().enumerate() {
            let rows = &self.samples()[first as u32 as usize..][..width + 2];
            south[2 * lane..][..2].copy_from_slice(&rows[..2]);
            north[2 * lane..][..2].copy_from_slice(&rows[width..]);
        }
        let ([sw, se], [nw, ne]) = (west_and_east(simd, &south), west_and_east(simd, &north));
        let (south, north, twist) = (sw + (se - sw) * within_x, nw + (ne - nw) * within_x, ne - nw - se + sw);
        Patches {
            height_m: south + (north - south) * within_y,
            east: (se - sw + twist * within_y) * per_m.x,
            north: (nw - sw + twist * within_x) * per_m.y,
        }
    }
}

/// Along one axis, the cell of each position and the place within it.
#[inline(always)]
fn locate<S: Simd>(position_cells: f64x8<S>, samples: usize) -> (f64x8<S>, f64x8<S>) {
    let position_cells = position_cells.max_precise(0.0).min(samples as f64 - 1.0);
    let cells = position_cells.floor().min(samples as f64 - 2.0);
    (cells, position_cells - cells)
}

#[inline(always)]
fn west_and_east<S: Simd>(simd: S, pairs: &[f32; 16]) -> [f64x8<S>; 2] {
    let (west, east) = f32x8::from_slice(simd, &pairs[..8]).deinterleave(f32x8::from_slice(simd, &pairs[8..]));
    let (west, east) = (west.widen(), east.widen());
    [west.0.combine(west.1), east.0.combine(east.1)]
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::DVec2;

    use super::*;

    #[test]
    fn each_lane_reads_as_a_single_point_does_on_the_map_and_off_it() {
        let heights = Heightmap::from_fn(9, 6, DVec2::new(2.0, 3.0), |at| (at.x * at.y).sin() * 40.0);
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..50 {
            let points: [DVec2; 8] = std::array::from_fn(|_| DVec2::new(random.f64(), random.f64()) * 24.0 - 4.0);
            let [height_m, east, north] = dispatch!(Level::new(), simd => {
                let [x, y] = [0, 1].map(|axis| f64x8::from_fn(simd, |lane| points[lane][axis]));
                let Patches { height_m, east, north } = heights.patches_at(x, y);
                [height_m.to_array(), east.to_array(), north.to_array()]
            });
            assert_eq!(height_m, points.map(|at| heights.height_at(at)));
            assert_eq!([east, north], [0, 1].map(|axis| points.map(|at| heights.gradient_at(at)[axis])));
        }
    }
}
