//! An area of the map, painted with a brush or taken from a mask.

use glam::DVec2;

use super::{Heightmap, Mask};

const ROWS_PER_CELL: f64 = 4.0;
const MAX_ROWS: f64 = 16_384.0;

/// Thin rows of exact runs. A row counts wherever paint touches it, so no stroke is too thin to be seen.
#[derive(Clone, Debug)]
pub struct Region {
    extent_m: DVec2,
    row_m: f64,
    /// South row first. Each is sorted, with no two runs touching.
    rows: Vec<Vec<Run>>,
}

/// From west to east.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub from_m: f64,
    pub to_m: f64,
}

/// A run with the south and north edge of its row.
#[derive(Clone, Copy)]
pub struct Strip {
    pub min: DVec2,
    pub max: DVec2,
}

impl Region {
    pub fn empty(heights: &Heightmap) -> Self {
        let extent_m = heights.extent_m();
        let rows = (extent_m.y / (heights.detail_m() / ROWS_PER_CELL).min(1.0)).ceil().min(MAX_ROWS);
        Self { extent_m, row_m: extent_m.y / rows, rows: vec![Vec::new(); rows as usize] }
    }

    fn row_at(&self, y_m: f64) -> usize {
        ((y_m / self.row_m) as usize).min(self.rows.len() - 1)
    }

    pub fn paint(&mut self, ends: [DVec2; 2], radius_m: f64) {
        self.brush(ends, radius_m, 0.5, add);
    }

    pub fn erase(&mut self, ends: [DVec2; 2], radius_m: f64) {
        self.brush(ends, radius_m, 0.0, subtract);
    }

    /// `half_height` is how far from its middle a row feels the brush, in rows.
    fn brush(&mut self, ends: [DVec2; 2], radius_m: f64, half_height: f64, combine: fn(&mut Vec<Run>, Run)) {
        for row in self.row_at(ends[0].y.min(ends[1].y) - radius_m)..=self.row_at(ends[0].y.max(ends[1].y) + radius_m) {
            let band_m = [-half_height, half_height].map(|offset| (row as f64 + 0.5 + offset) * self.row_m);
            let Run { from_m, to_m } = capsule_in_band(ends, radius_m, band_m);
            let run = Run { from_m: from_m.max(0.0), to_m: to_m.min(self.extent_m.x) };
            if run.from_m <= run.to_m {
                combine(&mut self.rows[row], run);
            }
        }
    }

    /// Adds the light pixels of an image that is stretched over the map.
    pub fn add_mask(&mut self, mask: &Mask) {
        let pixel_m = self.extent_m / (mask.size().as_dvec2() - 1.0);
        for pixel_row in 0..mask.size().y {
            let [south, north] = [-0.5, 0.5].map(|edge| self.row_at((pixel_row as f64 + edge) * pixel_m.y));
            for cols in mask.runs(pixel_row) {
                let [from_m, to_m] =
                    [cols.start, cols.end].map(|col| ((col as f64 - 0.5) * pixel_m.x).clamp(0.0, self.extent_m.x));
                self.rows[south..=north].iter_mut().for_each(|row| add(row, Run { from_m, to_m }));
            }
        }
    }

    /// All of the map that is further than `radius_m` from a polyline.
    pub fn beyond(points: &[DVec2], radius_m: f64, heights: &Heightmap) -> Self {
        let mut region = Self::empty(heights);
        region.rows.fill(vec![Run { from_m: 0.0, to_m: region.extent_m.x }]);
        points.windows(2).for_each(|pair| region.erase([pair[0], pair[1]], radius_m));
        region
    }

    pub fn comes_within(&self, ends: [DVec2; 2], radius_m: f64) -> bool {
        let rows = self.row_at(ends[0].y.min(ends[1].y) - radius_m)..=self.row_at(ends[0].y.max(ends[1].y) + radius_m);
        rows.filter(|&row| !self.rows[row].is_empty()).any(|row| {
            // A line with no width has no chord, so it gets a hair's.
            let reach = capsule_in_band(ends, radius_m.max(1e-6), [row, row + 1].map(|edge| edge as f64 * self.row_m));
            reach.from_m <= reach.to_m && !touched(&self.rows[row], reach).is_empty()
        })
    }

    pub fn runs_at(&self, y_m: f64) -> &[Run] {
        if (0.0..=self.extent_m.y).contains(&y_m) { &self.rows[self.row_at(y_m)] } else { &[] }
    }

    pub fn strips(&self) -> impl Iterator<Item = Strip> {
        self.strips_between(0.0, self.extent_m.y)
    }

    fn strips_between(&self, south_m: f64, north_m: f64) -> impl Iterator<Item = Strip> {
        (self.row_at(south_m)..=self.row_at(north_m)).flat_map(move |row| {
            let [south_m, north_m] = [row, row + 1].map(|edge| edge as f64 * self.row_m);
            let strip =
                move |run: &Run| Strip { min: DVec2::new(run.from_m, south_m), max: DVec2::new(run.to_m, north_m) };
            self.rows[row].iter().map(strip)
        })
    }

    /// The area that lies in a box.
    pub fn area_m2(&self, [min, max]: [DVec2; 2]) -> f64 {
        let inside_m2 = |strip: Strip| (strip.max.min(max) - strip.min.max(min)).max(DVec2::ZERO).element_product();
        self.strips_between(min.y, max.y).map(inside_m2).sum()
    }
}

/// The ground within `radius_m` of a line, between two parallels. It runs backwards if there is none.
pub fn capsule_in_band([a, b]: [DVec2; 2], radius_m: f64, [south_m, north_m]: [f64; 2]) -> Run {
    let mut run = Run { from_m: f64::INFINITY, to_m: f64::NEG_INFINITY };
    let mut include = |x_m: f64| run = Run { from_m: run.from_m.min(x_m), to_m: run.to_m.max(x_m) };
    for centre in [a, b] {
        let half_chord_sq = radius_m.powi(2) - (centre.y.clamp(south_m, north_m) - centre.y).powi(2);
        if half_chord_sq >= 0.0 {
            [-1.0, 1.0].into_iter().for_each(|side| include(centre.x + side * half_chord_sq.sqrt()));
        }
    }
    let to_side = (b - a).normalize_or_zero().perp() * radius_m;
    for start in [a + to_side, a - to_side] {
        for share in [south_m, north_m].map(|y_m| (y_m - start.y) / (b.y - a.y)) {
            if (0.0..=1.0).contains(&share) {
                include(start.x + share * (b.x - a.x));
            }
        }
    }
    run
}

fn touched(row: &[Run], run: Run) -> std::ops::Range<usize> {
    row.partition_point(|old| old.to_m < run.from_m)..row.partition_point(|old| old.from_m <= run.to_m)
}

fn add(row: &mut Vec<Run>, run: Run) {
    let touched = touched(row, run);
    let merge = |all: Run, old: &Run| Run { from_m: all.from_m.min(old.from_m), to_m: all.to_m.max(old.to_m) };
    let merged = row[touched.clone()].iter().fold(run, merge);
    row.splice(touched, [merged]);
}

fn subtract(row: &mut Vec<Run>, run: Run) {
    let touched = touched(row, run);
    if !touched.is_empty() {
        let left_over =
            [Run { to_m: run.from_m, ..row[touched.start] }, Run { from_m: run.to_m, ..row[touched.end - 1] }];
        row.splice(touched, left_over.into_iter().filter(|rest| rest.from_m < rest.to_m));
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn painting_and_erasing_leave_the_area_that_geometry_gives() {
        let mut region = Region::empty(&Heightmap::from_fn(513, 513, DVec2::ONE, |_| 0.0));
        let whole = [DVec2::ZERO, DVec2::splat(512.0)];
        region.paint([DVec2::new(100.0, 100.0), DVec2::new(340.0, 280.0)], 40.0);
        let capsule_m2 = 300.0 * 80.0 + PI * 40.0 * 40.0;
        assert!((1.0..1.005).contains(&(region.area_m2(whole) / capsule_m2)));
        let before_m2 = region.area_m2(whole);
        region.erase([DVec2::new(220.0, 190.0); 2], 30.0);
        assert!(((before_m2 - region.area_m2(whole)) / (PI * 900.0) - 1.0).abs() < 0.001);
    }
}
