//! A grid of heights in the map frame: metres, x east, y north, origin at the south-west sample.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::DVec2;
use rayon::prelude::*;

/// At least 2×2 height samples, with bilinear ground between them. A void is NaN.
#[derive(Clone, Debug)]
pub struct Heightmap {
    cols: usize,
    rows: usize,
    cell_m: DVec2,
    cells_per_m: DVec2,
    /// South row first, so that the row index grows with y.
    heights_m: Vec<f32>,
}

impl Heightmap {
    /// Takes whole rows, the southernmost first. Readers validate sizes before they call this.
    pub fn new(cols: usize, cell_m: DVec2, heights_m: Vec<f32>) -> Self {
        let rows = heights_m.len() / cols;
        assert!(cols >= 2 && rows >= 2 && rows * cols == heights_m.len());
        assert!(cell_m.is_finite() && cell_m.min_element() > 0.0);
        Self { cols, rows, cell_m, cells_per_m: cell_m.recip(), heights_m }
    }

    /// Samples a function of the position in metres.
    #[cfg(any(test, feature = "unstable"))]
    pub fn from_fn(cols: usize, rows: usize, cell_m: DVec2, height_m: impl Fn(DVec2) -> f64) -> Self {
        let position = |index: usize| DVec2::new((index % cols) as f64, (index / cols) as f64) * cell_m;
        let mut heights_m = super::pages::zeroed_samples(cols * rows).expect("there is enough memory");
        heights_m.iter_mut().enumerate().for_each(|(index, own)| *own = height_m(position(index)) as f32);
        Self::new(cols, cell_m, heights_m)
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cell_m(&self) -> DVec2 {
        self.cell_m
    }

    /// The size of the finest detail worth following: a cell's shorter side, unless cells are absurdly narrow.
    pub fn detail_m(&self) -> f64 {
        self.cell_m.min_element().max(self.cell_m.max_element() / 16.0)
    }

    /// The position of the north-east sample.
    pub fn extent_m(&self) -> DVec2 {
        DVec2::new((self.cols - 1) as f64, (self.rows - 1) as f64) * self.cell_m
    }

    /// To the nearest edge; negative off the map.
    #[inline]
    pub fn inset_m(&self, point: DVec2) -> f64 {
        point.min(self.extent_m() - point).min_element()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpge(DVec2::ZERO).all() && point.cmple(self.extent_m()).all()
    }

    /// A row of samples, counted from the south.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.heights_m[row * self.cols..][..self.cols]
    }

    /// Every sample, south row first.
    pub fn samples(&self) -> &[f32] {
        &self.heights_m
    }

    pub(super) fn samples_mut(&mut self) -> &mut [f32] {
        &mut self.heights_m
    }

    /// The lowest and the highest sample; 0 if all are voids.
    pub fn range_m(&self) -> [f64; 2] {
        let extreme = |pick: fn(f32, f32) -> f32| {
            self.heights_m
                .par_chunks(1 << 16)
                .map(|chunk| chunk.iter().copied().fold(f32::NAN, pick))
                .reduce(|| f32::NAN, pick)
        };
        [f32::min, f32::max]
            .map(|pick| Some(extreme(pick)).filter(|height_m| !height_m.is_nan()).map_or(0.0, f64::from))
    }

    /// The same ground on another grid from the same corner. Beyond the map, the edge's heights go on.
    pub fn resampled(&self, [cols, rows]: [usize; 2], cell_m: DVec2) -> Self {
        let mut heights_m = vec![0.0; cols * rows];
        heights_m.par_chunks_mut(cols).enumerate().for_each(|(row, samples)| {
            for (col, height_m) in samples.iter_mut().enumerate() {
                let point = DVec2::new(col as f64, row as f64) * cell_m;
                let cells = self.cells_from_map(point);
                let nearest = cells.round().as_usizevec2().min([self.cols - 1, self.rows - 1].into());
                // A sample that is kept stays exact, and no void spreads onto it.
                *height_m = if cells.distance(cells.round()) < 1e-9 {
                    self.sample(nearest.x, nearest.y)
                } else {
                    self.height_at(point) as f32
                };
            }
        });
        Self::new(cols, cell_m, heights_m)
    }

    /// The same extent on another grid. Where that is coarser, each sample is the mean of the ground around it.
    pub fn resized(&self, [cols, rows]: [usize; 2]) -> Self {
        let cell_m = self.extent_m() / DVec2::new((cols - 1) as f64, (rows - 1) as f64);
        let taps = (cell_m * self.cells_per_m - 1e-9).ceil().as_uvec2();
        if taps.max_element() <= 1 {
            return self.resampled([cols, rows], cell_m);
        }
        let height_m = |index: usize| {
            let centre = DVec2::new((index % cols) as f64, (index / cols) as f64) * cell_m;
            // At the edge it narrows on both sides, so that a slope stays straight.
            let window_m = cell_m.min(2.0 * centre).min(2.0 * (self.extent_m() - centre));
            let share =
                |tap: u32| (DVec2::new((tap % taps.x).into(), (tap / taps.x).into()) + 0.5) / taps.as_dvec2() - 0.5;
            let known = (0..taps.element_product()).map(|tap| self.height_at(centre + share(tap) * window_m));
            let (total_m, count) =
                known.filter(|height_m| !height_m.is_nan()).fold((0.0, 0), |sum, next| (sum.0 + next, sum.1 + 1));
            if 2 * count > taps.element_product() { (total_m / f64::from(count)) as f32 } else { f32::NAN }
        };
        Self::new(cols, cell_m, (0..cols * rows).into_par_iter().map(height_m).collect())
    }

    pub fn void_count(&self) -> usize {
        self.heights_m.par_iter().filter(|height_m| height_m.is_nan()).count()
    }

    pub fn sample(&self, col: usize, row: usize) -> f32 {
        self.heights_m[row * self.cols + col]
    }

    pub fn cells_from_map(&self, point: DVec2) -> DVec2 {
        point * self.cells_per_m
    }

    /// The ground's height: NaN in a cell with a void corner, and the edge's height off the map.
    #[inline(always)]
    pub fn height_at(&self, point: DVec2) -> f64 {
        let (corners, within) = self.cell_under(point);
        let south = corners[0] + (corners[1] - corners[0]) * within.x;
        let north = corners[2] + (corners[3] - corners[2]) * within.x;
        south + (north - south) * within.y
    }

    /// The heights at eight offsets from a point. Like the offsets they are relative, here to `datum_m`,
    /// which keeps f32 precise on a large or high map.
    #[inline(always)]
    pub fn heights_around<S: Simd>(&self, point: DVec2, [east_m, north_m]: [f32x8<S>; 2], datum_m: f32) -> f32x8<S> {
        let (simd, cells) = (east_m.simd, self.cells_from_map(point));
        let (cols, within_x) = locate(cells.x, east_m * self.cells_per_m.x as f32, self.cols);
        let (rows, within_y) = locate(cells.y, north_m * self.cells_per_m.y as f32, self.rows);
        let firsts = (rows * self.cols as i32 + cols).to_array();
        let [mut south, mut north] = [[0.0; 16]; 2];
        for (lane, &first) in firsts.iter().enumerate() {
            let rows = &self.heights_m[first as u32 as usize..][..self.cols + 2];
            south[2 * lane..][..2].copy_from_slice(&rows[..2]);
            north[2 * lane..][..2].copy_from_slice(&rows[self.cols..]);
        }
        let (sw, se) = f32x8::from_slice(simd, &south[..8]).deinterleave(f32x8::from_slice(simd, &south[8..]));
        let (nw, ne) = f32x8::from_slice(simd, &north[..8]).deinterleave(f32x8::from_slice(simd, &north[8..]));
        let (south, north) = ((sw - datum_m) + (se - sw) * within_x, (nw - datum_m) + (ne - nw) * within_x);
        south + (north - south) * within_y
    }

    /// The ground's rise per metre to the east and to the north.
    pub fn gradient_at(&self, point: DVec2) -> DVec2 {
        let ([sw, se, nw, ne], within) = self.cell_under(point);
        let twist = ne - nw - se + sw;
        DVec2::new(se - sw + twist * within.y, nw - sw + twist * within.x) * self.cells_per_m
    }

    /// The heights at the cell's SW, SE, NW and NE corners, and the point's place in it from 0 to 1.
    #[inline(always)]
    fn cell_under(&self, point: DVec2) -> ([f64; 4], DVec2) {
        let cells = self.cells_from_map(point);
        let col = (cells.x as i32).clamp(0, self.cols as i32 - 2);
        let row = (cells.y as i32).clamp(0, self.rows as i32 - 2);
        let within = (cells - DVec2::new(col.into(), row.into())).clamp(DVec2::ZERO, DVec2::ONE);
        let rows = &self.heights_m[row as usize * self.cols + col as usize..][..self.cols + 2];
        ([rows[0].into(), rows[1].into(), rows[self.cols].into(), rows[self.cols + 1].into()], within)
    }
}

/// Along one axis, the cell of each offset from a position, and the place within it.
#[inline(always)]
fn locate<S: Simd>(position_cells: f64, offsets_cells: f32x8<S>, samples: usize) -> (i32x8<S>, f32x8<S>) {
    let first = position_cells as i32;
    let from_first = offsets_cells + (position_cells - f64::from(first)) as f32;
    let cells = (i32x8::truncate_from(from_first.floor()) + first).max(0).min(samples as i32 - 2);
    (cells, from_first - f32x8::float_from(cells - first))
}
