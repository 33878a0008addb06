//! The first pass: each sample gathers what the earthworks near it ask for, and settles on a height.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8, mask64x8};
use glam::IVec2;

use super::bearing::{Bearing, Points};
use super::side_slopes::{Footprint, SideSlopes};
use super::window::Window;
use crate::terrain::Heightmap;

/// Metres up for each metre across, where two roads leave no room for a slope between them.
const WALL_RISE: f64 = 4.0;
/// The samples in one vector. A squat block wastes few lanes on a thin strip, whichever way that runs.
const BLOCK: IVec2 = IVec2::new(4, 2);
const LANE_COLS: [f64; 8] = [0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0];
const LANE_ROWS: [f64; 8] = [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];

#[derive(Clone, Copy)]
pub(super) struct Bedded {
    pub height_m: f64,
    /// The share of the sample's square that is on a pad, or within a shoulder's outer edge.
    pub shoulder: f64,
}

/// A height that an earthwork asks for, and how far away its edge is.
#[derive(Clone, Copy)]
struct Demand<S: Simd> {
    height_m: f64x8<S>,
    from_edge_m: f64x8<S>,
}

/// On one block of samples.
#[derive(Clone, Copy)]
struct Demands<S: Simd> {
    at_most: Demand<S>,
    at_least: Demand<S>,
    nearest: Demand<S>,
    beyond_verge_m: f64x8<S>,
    shoulder: f64x8<S>,
}

/// Pads are levelled first, and are then the ground that roads are carved into. Beds lie `sink_m` under the surface.
pub(super) fn lay_beds(window: Window, earthworks: &[&SideSlopes], ground: &Heightmap, sink_m: f64) -> Vec<Bedded> {
    let mut bedded = Vec::with_capacity(window.index(window.max) + 1);
    for row in window.min.y..=window.max.y {
        let heights_m = &ground.row(row as usize)[window.min.x as usize..=window.max.x as usize];
        bedded.extend(heights_m.iter().map(|&height_m| Bedded { height_m: height_m.into(), shoulder: 0.0 }));
    }
    let (pads, roads): (Vec<&SideSlopes>, _) =
        earthworks.iter().partition(|earthwork| matches!(earthwork.footprint, Footprint::Pad(_)));
    for stage in [pads, roads].iter().filter(|stage| !stage.is_empty()) {
        dispatch!(Level::new(), simd => {
            let demands = demands_of(simd, window, stage, ground, sink_m);
            settle(window, &demands, &mut bedded);
        });
    }
    bedded
}

/// The blocks of a window, counted from its first sample.
fn blocks_of(window: Window) -> Window {
    Window { min: IVec2::ZERO, max: (window.max - window.min) / BLOCK }
}

/// `None` for a block that no earthwork has a say in.
#[inline(always)]
fn demands_of<S: Simd>(
    simd: S,
    window: Window,
    earthworks: &[&SideSlopes],
    ground: &Heightmap,
    sink_m: f64,
) -> Vec<Option<Demands<S>>> {
    let (blocks, cell_m) = (blocks_of(window), ground.cell_m());
    let mut all: Vec<Option<Demands<S>>> = (0..=blocks.index(blocks.max)).map(|_| None).collect();
    for earthwork in earthworks {
        let covered @ Window { min, max } = Window::covering(earthwork.bounds(), ground).within(window);
        if covered.is_empty() {
            continue;
        }
        for block_row in (min.y - window.min.y) / BLOCK.y..=(max.y - window.min.y) / BLOCK.y {
            let first_row = window.min.y + block_row * BLOCK.y;
            let [south, north] = [0, 1].map(|row| earthwork.cols_in(first_row + row, min.x..=max.x, cell_m));
            let (west, east) = (*south.start().min(north.start()), *south.end().max(north.end()));
            if west > east {
                continue;
            }
            let rows = f64x8::load_array(simd, LANE_ROWS) + f64::from(first_row);
            let is_in_rows = rows.simd_ge(f64::from(min.y)) & rows.simd_le(f64::from(max.y));
            for block_col in (west - window.min.x) / BLOCK.x..(east - window.min.x) / BLOCK.x + 1 {
                let cols = f64x8::load_array(simd, LANE_COLS) + f64::from(window.min.x + block_col * BLOCK.x);
                let bearing = earthwork.bearing(Points { x: cols * cell_m.x, y: rows * cell_m.y });
                let applies =
                    bearing.applies & is_in_rows & cols.simd_ge(f64::from(min.x)) & cols.simd_le(f64::from(max.x));
                if applies.any_true() {
                    let bearing = Bearing { applies, bed_m: bearing.bed_m - sink_m, ..bearing };
                    let demands = &mut all[blocks.index(IVec2::new(block_col, block_row))];
                    demands.get_or_insert(Demands::none(simd)).add(earthwork, bearing, cell_m.max_element());
                }
            }
        }
    }
    all
}

#[inline(always)]
fn settle<S: Simd>(window: Window, all: &[Option<Demands<S>>], bedded: &mut [Bedded]) {
    let blocks = blocks_of(window);
    for block in blocks.samples() {
        let Some(demands) = &all[blocks.index(block)] else { continue };
        let [low_m, high_m] = demands.allowed_m();
        let (low_m, high_m, shoulder) = (low_m.to_array(), high_m.to_array(), demands.shoulder.to_array());
        for lane in 0..LANE_COLS.len() {
            let sample = window.min + block * BLOCK + IVec2::new(lane as i32 % BLOCK.x, lane as i32 / BLOCK.x);
            if sample.cmple(window.max).all()
                && let own = &mut bedded[window.index(sample)]
                && !own.height_m.is_nan()
            {
                own.height_m = own.height_m.max(low_m[lane]).min(high_m[lane]);
                own.shoulder = own.shoulder.max(shoulder[lane]);
            }
        }
    }
}

impl<S: Simd> Demand<S> {
    #[inline(always)]
    fn none(simd: S, height_m: f64) -> Self {
        Self { height_m: f64x8::splat(simd, height_m), from_edge_m: f64x8::splat(simd, f64::INFINITY) }
    }

    #[inline(always)]
    fn replace(&mut self, lanes: mask64x8<S>, height_m: f64x8<S>, from_edge_m: f64x8<S>) {
        self.height_m = lanes.select(height_m, self.height_m);
        self.from_edge_m = lanes.select(from_edge_m, self.from_edge_m);
    }
}

impl<S: Simd> Demands<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        Self {
            at_most: Demand::none(simd, f64::INFINITY),
            at_least: Demand::none(simd, f64::NEG_INFINITY),
            nearest: Demand::none(simd, 0.0),
            beyond_verge_m: f64x8::splat(simd, 0.0),
            shoulder: f64x8::splat(simd, 0.0),
        }
    }

    #[inline(always)]
    fn add(&mut self, earthwork: &SideSlopes, bearing: Bearing<S>, square_m: f64) {
        let (SideSlopes { slopes, shoulder_m, verge_m, .. }, Bearing { applies, bed_m, from_edge_m, width_m }) =
            (earthwork, bearing);
        let beyond_verge_m = (from_edge_m - *verge_m).max(0.0);
        let at_most_m = bed_m + beyond_verge_m * slopes.cut_run.recip();
        let at_least_m = bed_m - beyond_verge_m * slopes.fill_run.recip();
        self.at_most.replace(applies & at_most_m.simd_lt(self.at_most.height_m), at_most_m, from_edge_m);
        self.at_least.replace(applies & at_least_m.simd_gt(self.at_least.height_m), at_least_m, from_edge_m);
        let is_nearest = applies & from_edge_m.simd_lt(self.nearest.from_edge_m);
        self.nearest.replace(is_nearest, bed_m, from_edge_m);
        self.beyond_verge_m = is_nearest.select(beyond_verge_m, self.beyond_verge_m);
        let covered_m = ((square_m / 2.0 + shoulder_m) - from_edge_m).min(width_m + 2.0 * shoulder_m);
        self.shoulder = applies.select(self.shoulder.max((covered_m * square_m.recip()).min(1.0)), self.shoulder);
    }

    /// The lowest and the highest that the ground may be.
    #[inline(always)]
    fn allowed_m(&self) -> [f64x8<S>; 2] {
        let (high, low, nearest) = (self.at_most, self.at_least, self.nearest);
        // Where one road's embankment falls into another's cutting, the nearer has more say.
        let (to_high_m, to_low_m) = (high.from_edge_m.max(0.0) + 0.01, low.from_edge_m.max(0.0) + 0.01);
        let height_m = (high.height_m * to_low_m + low.height_m * to_high_m) / (to_high_m + to_low_m);
        // A third may be nearer still.
        let leeway_m = WALL_RISE * self.beyond_verge_m + 0.25 * nearest.from_edge_m.max(0.0);
        let height_m = height_m.max(nearest.height_m - leeway_m).min(nearest.height_m + leeway_m);
        let is_agreed = low.height_m.simd_le(high.height_m);
        [is_agreed.select(low.height_m, height_m), is_agreed.select(high.height_m, height_m)]
    }
}
