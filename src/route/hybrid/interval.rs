//! The heights that a road can have at a point, given the way it came.

use crate::real::Real;
use crate::road::SpanKind;

#[derive(Clone, Copy, Debug)]
pub struct HeightInterval<R = f32> {
    pub low_m: R,
    pub high_m: R,
}

impl<R: Real<f32>> HeightInterval<R> {
    #[inline(always)]
    pub fn around(height_m: R, by_m: R) -> Self {
        Self { low_m: height_m - by_m, high_m: height_m + by_m }
    }

    #[inline(always)]
    pub fn widened(self, by_m: R) -> Self {
        Self { low_m: self.low_m - by_m, high_m: self.high_m + by_m }
    }

    /// The height between the two; 0 if they overlap.
    #[inline(always)]
    pub fn gap_m(self, other: Self) -> R {
        (self.low_m - other.high_m).max(other.low_m - self.high_m).at_least(0.0)
    }

    #[inline(always)]
    pub fn nearest_to(self, height_m: R) -> R {
        height_m.max(self.low_m).min(self.high_m)
    }

    /// The part that is in both. It may be empty. A NaN in `other` sets no limit.
    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        // Each is one instruction, unlike `f32::max`.
        Self {
            low_m: self.low_m.if_below(other.low_m, other.low_m, self.low_m),
            high_m: other.high_m.if_below(self.high_m, other.high_m, self.high_m),
        }
    }
}

impl HeightInterval {
    /// On a bridge only the bottom of `band` binds, and in a tunnel only its top.
    #[inline]
    pub fn within_span(self, kind: SpanKind, band: Self) -> Self {
        match kind {
            SpanKind::Bridge => self.within(Self { high_m: f32::INFINITY, ..band }),
            SpanKind::Tunnel => self.within(Self { low_m: f32::NEG_INFINITY, ..band }),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.low_m > self.high_m
    }

    /// The span that would carry a road at these heights past ground that allows only `band`.
    pub fn span_past(self, band: Self) -> SpanKind {
        if self.high_m < band.low_m { SpanKind::Tunnel } else { SpanKind::Bridge }
    }
}
