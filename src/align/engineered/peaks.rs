//! The deepest cut and the highest fill on a short interval of road.
//!
//! Both tend to lie on a crease of the ground, between any evenly spaced samples.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};
use glam::DVec2;

use super::batch::{Jets, PerLane, Vectors, known, load};
use crate::terrain::{Heightmap, Patches};

/// Where the road runs nearly along a crease, the rate at which a peak changes has no bound of its own.
const STEEPEST_RATE: f64 = 10.0;
/// Only a step of descent that has gone wild stretches half an interval over more cells.
const MAX_CREASES: usize = 2048;

/// Where the road is furthest below or above the ground.
#[derive(Clone, Copy)]
pub struct Peaks<S: Simd> {
    pub above_ground_m: f64x8<S>,
    /// The parameter, from the middle of the interval.
    pub offset: f64x8<S>,
    /// How it changes as the road moves to the east and to the north.
    pub by_east: f64x8<S>,
    pub by_north: f64x8<S>,
}

/// The creases of one axis that a line has yet to cross, as shares of its length.
struct Creases<S: Simd> {
    next: f64x8<S>,
    apart: f64x8<S>,
}

impl<S: Simd> Peaks<S> {
    /// The lowest and the highest, from the middle that `jets` give to both `offsets`. Voids are left out.
    #[inline(always)]
    pub fn find(heights: &Heightmap, jets: &Jets<S>, offsets: &[PerLane; 2]) -> [Self; 2] {
        let (simd, from, per_m) = (jets.position.x.simd, jets.position, heights.cells_from_map(DVec2::ONE));
        let (zero, nowhere) = (f64x8::splat(simd, 0.0), mask64x8::splat(simd, false));
        let none = Self { above_ground_m: zero + f64::INFINITY, offset: zero, by_east: zero, by_north: zero };
        let mut peaks = [none, Self { above_ground_m: -none.above_ground_m, ..none }];
        let per_velocity = [jets.velocity.x.recip(), jets.velocity.y.recip()];
        Self::at(heights, jets, zero, [nowhere; 2], per_velocity).extend(&mut peaks);
        for end in offsets {
            let end = load(simd, end);
            let to = position(jets, end);
            let mut across_x = Creases::between(from.x * per_m.x, to.x * per_m.x);
            let mut across_y = Creases::between(from.y * per_m.y, to.y * per_m.y);
            for _ in 0..MAX_CREASES {
                let share = across_x.next.min(across_y.next).min(1.0);
                let is_inside = share.simd_lt(1.0);
                let on_x = is_inside & share.simd_eq(across_x.next);
                let on_y = is_inside & !on_x;
                Self::at(heights, jets, share * end, [on_x, on_y], per_velocity).extend(&mut peaks);
                if !is_inside.any_true() {
                    break;
                }
                across_x.pass(on_x);
                across_y.pass(on_y);
            }
        }
        for peak in &mut peaks {
            peak.by_east = known(peak.by_east).max(-STEEPEST_RATE).min(STEEPEST_RATE);
            peak.by_north = known(peak.by_north).max(-STEEPEST_RATE).min(STEEPEST_RATE);
        }
        peaks
    }

    /// A peak on a crease slides along the road as that moves across it, so the ground's own slope would mislead.
    #[inline(always)]
    fn at(
        heights: &Heightmap,
        jets: &Jets<S>,
        offset: f64x8<S>,
        [on_x, on_y]: [mask64x8<S>; 2],
        per_velocity: [f64x8<S>; 2],
    ) -> Self {
        let (at, velocity) = (position(jets, offset), jets.velocity);
        let Patches { height_m, east, north } = heights.patches_at(at.x, at.y);
        Self {
            above_ground_m: at.z - height_m,
            offset,
            by_east: on_x.select((north * velocity.y - velocity.z) * per_velocity[0], -east),
            by_north: on_y.select((east * velocity.x - velocity.z) * per_velocity[1], -north),
        }
    }

    #[inline(always)]
    fn extend(self, [lowest, highest]: &mut [Self; 2]) {
        lowest.replace(self.above_ground_m.simd_lt(lowest.above_ground_m), self);
        highest.replace(self.above_ground_m.simd_gt(highest.above_ground_m), self);
    }

    #[inline(always)]
    fn replace(&mut self, lanes: mask64x8<S>, other: Self) {
        self.above_ground_m = lanes.select(other.above_ground_m, self.above_ground_m);
        self.offset = lanes.select(other.offset, self.offset);
        self.by_east = lanes.select(other.by_east, self.by_east);
        self.by_north = lanes.select(other.by_north, self.by_north);
    }
}

impl<S: Simd> Creases<S> {
    #[inline(always)]
    fn between(from_cells: f64x8<S>, to_cells: f64x8<S>) -> Self {
        let (within, run) = (from_cells - from_cells.floor(), to_cells - from_cells);
        let apart = run.abs().max_precise(1e-12).recip();
        let next = run.simd_gt(0.0).select(1.0 - within, within) * apart;
        Self { next: run.abs().simd_gt(0.0).select(next, f64x8::splat(run.simd, 1.0)), apart }
    }

    #[inline(always)]
    fn pass(&mut self, lanes: mask64x8<S>) {
        self.next = lanes.select(self.next + self.apart, self.next);
    }
}

#[inline(always)]
fn position<S: Simd>(jets: &Jets<S>, offset: f64x8<S>) -> Vectors<S> {
    jets.position.moved(jets.velocity.moved(jets.acceleration, offset * 0.5), offset)
}
