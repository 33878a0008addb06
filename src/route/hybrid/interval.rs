//! The heights that a road can have at a point, given the way it came.

use crate::road::SpanKind;

#[derive(Clone, Copy, Debug)]
pub struct HeightInterval {
    pub low_m: f32,
    pub high_m: f32,
}

impl HeightInterval {
    pub fn around(height_m: f32, by_m: f32) -> Self {
        Self { low_m: height_m - by_m, high_m: height_m + by_m }
    }

    #[inline]
    pub fn widened(self, by_m: f32) -> Self {
        Self { low_m: self.low_m - by_m, high_m: self.high_m + by_m }
    }

    /// The part that is in both. It may be empty. A NaN in `other` sets no limit.
    #[inline]
    pub fn within(self, other: Self) -> Self {
        // Each is one instruction, unlike `f32::max`.
        Self {
            low_m: if other.low_m > self.low_m { other.low_m } else { self.low_m },
            high_m: if other.high_m < self.high_m { other.high_m } else { self.high_m },
        }
    }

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

    /// The height between the two; 0 if they overlap.
    #[inline]
    pub fn gap_m(self, other: Self) -> f32 {
        (self.low_m - other.high_m).max(other.low_m - self.high_m).max(0.0)
    }

    #[inline]
    pub fn nearest_to(self, height_m: f32) -> f32 {
        height_m.max(self.low_m).min(self.high_m)
    }

    /// The span that would carry a road at these heights past ground that allows only `band`.
    pub fn span_past(self, band: Self) -> SpanKind {
        if self.high_m < band.low_m { SpanKind::Tunnel } else { SpanKind::Bridge }
    }
}
