//! How an earthwork sees eight samples at once.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};
use glam::DVec2;

use super::side_slopes::{BedSection, Footprint, SideSlopes};
use crate::road::Hand;
use crate::surface::pad::Pad;

/// A bed goes on leaning with the road this far beyond its edge.
const BANKED_VERGE_M: f64 = 6.0;

#[derive(Clone, Copy)]
pub(super) struct Points<S: Simd> {
    pub x: f64x8<S>,
    pub y: f64x8<S>,
}

#[derive(Clone, Copy)]
pub(super) struct Bearing<S: Simd> {
    /// The lanes that the earthwork has a say in.
    pub applies: mask64x8<S>,
    pub bed_m: f64x8<S>,
    /// Negative on the road.
    pub from_edge_m: f64x8<S>,
    pub width_m: f64x8<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    fn relative_to(self, origin: DVec2) -> Self {
        Self { x: self.x - origin.x, y: self.y - origin.y }
    }

    #[inline(always)]
    fn dot(self, direction: DVec2) -> f64x8<S> {
        self.x * direction.x + self.y * direction.y
    }

    #[inline(always)]
    fn length(self) -> f64x8<S> {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    #[inline(always)]
    fn ahead_of_m(self, section: &BedSection) -> f64x8<S> {
        self.relative_to(section.centre.truncate()).dot(-section.left.perp())
    }
}

impl SideSlopes {
    #[inline(always)]
    pub(super) fn bearing<S: Simd>(&self, points: Points<S>) -> Bearing<S> {
        match &self.footprint {
            Footprint::Segment(sections) => self.along_segment(sections, points),
            Footprint::End { section, grade, sign, is_round } => {
                let beyond_m = points.ahead_of_m(section) * *sign;
                let offset_m = points.relative_to(section.centre.truncate()).dot(section.left);
                let side = self.beside([section; 2], f64x8::splat(offset_m.simd, 0.0), offset_m);
                let round_m = if *is_round { section.width_m() / 2.0 } else { 0.0 };
                let from_centre_m = Points { x: (side.from_edge_m + round_m).max(0.0), y: beyond_m }.length();
                let from_edge_m = (from_centre_m - round_m).max(0.0);
                Bearing {
                    applies: beyond_m.simd_gt(0.0) & self.reaches(offset_m, from_edge_m),
                    bed_m: side.bed_m + beyond_m.min(self.verge_m + round_m) * *grade,
                    from_edge_m,
                    ..side
                }
            }
            Footprint::Pad(pad) | Footprint::Corner(pad) => self.around_pad(pad, points),
        }
    }

    #[inline(always)]
    fn along_segment<S: Simd>(&self, [first, second]: &[BedSection; 2], points: Points<S>) -> Bearing<S> {
        let (past_m, short_m) = (points.ahead_of_m(first), -points.ahead_of_m(second));
        let share = past_m / (past_m + short_m).max(1e-12);
        let (step, turn) = (second.centre - first.centre, second.left - first.left);
        let left = Points { x: share * turn.x + first.left.x, y: share * turn.y + first.left.y };
        let from_first = points.relative_to(first.centre.truncate());
        let across_m = (from_first.x - share * step.x) * left.x + (from_first.y - share * step.y) * left.y;
        let side = self.beside([first, second], share, across_m / left.length().max(1e-12));
        Bearing { applies: side.applies & past_m.simd_ge(0.0) & short_m.simd_ge(0.0), ..side }
    }

    /// At `share` of the way from one section to the next, and `offset_m` to the left.
    #[inline(always)]
    fn beside<S: Simd>(&self, [first, second]: [&BedSection; 2], share: f64x8<S>, offset_m: f64x8<S>) -> Bearing<S> {
        let (is_first, is_left) = (share.simd_lt(0.5), offset_m.simd_gt(0.0));
        let right_m = either(is_first, first.edges_m[0], second.edges_m[0]);
        let left_m = either(is_first, first.edges_m[1], second.edges_m[1]);
        let half_width_m = is_left.select(left_m, right_m);
        let (banked_m, from_edge_m) = (half_width_m + self.verge_m.min(BANKED_VERGE_M), offset_m.abs() - half_width_m);
        let bed_m = (share * (second.centre.z - first.centre.z) + first.centre.z)
            - (share * (second.bank - first.bank) + first.bank) * offset_m.max(-banked_m).min(banked_m)
            - either(is_first, first.crown, second.crown) * offset_m.abs().min(half_width_m);
        Bearing { applies: self.reaches(offset_m, from_edge_m), bed_m, from_edge_m, width_m: right_m + left_m }
    }

    #[inline(always)]
    fn around_pad<S: Simd>(&self, pad: &Pad, points: Points<S>) -> Bearing<S> {
        let (offset, bed_radius_m) = (points.relative_to(pad.centre.truncate()), pad.radius_m + self.verge_m);
        let from_centre_m = offset.length();
        let from_edge_m = from_centre_m - pad.radius_m;
        Bearing {
            applies: from_edge_m.simd_le(self.furthest_on_m(Hand::Right)),
            bed_m: offset.dot(pad.gradient) * (bed_radius_m / from_centre_m.max(bed_radius_m)) + pad.centre.z,
            from_edge_m,
            width_m: f64x8::splat(from_edge_m.simd, 2.0 * pad.radius_m),
        }
    }

    #[inline(always)]
    fn reaches<S: Simd>(&self, offset_m: f64x8<S>, from_edge_m: f64x8<S>) -> mask64x8<S> {
        let is_left = offset_m.simd_gt(0.0);
        from_edge_m.simd_le(either(is_left, self.furthest_on_m(Hand::Left), self.furthest_on_m(Hand::Right)))
    }
}

#[inline(always)]
fn either<S: Simd>(lanes: mask64x8<S>, there: f64, elsewhere: f64) -> f64x8<S> {
    lanes.select(f64x8::splat(lanes.token(), there), f64x8::splat(lanes.token(), elsewhere))
}
