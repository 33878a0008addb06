//! Convex costs of one quantity, in each lane.

use std::f64::consts::{LN_2, SQRT_2};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

use super::batch::only;

/// A barrier acts on the last part of what a limit allows.
pub const BARRIER_SHARE: f64 = 0.3;
const BARRIER_WEIGHT: f64 = 0.02;

/// A cost with its first two derivatives.
#[derive(Clone, Copy)]
pub struct Penalty<S: Simd> {
    pub value: f64x8<S>,
    pub slope: f64x8<S>,
    pub bend: f64x8<S>,
}

/// Relaxed logarithmic barriers.
#[derive(Clone, Copy)]
pub struct Barriers {
    /// Below this share of a barrier's width it stops growing without bound, so that a violation is only dear.
    pub softness: f64,
    /// A barrier stands this share of its width inside the limit, for what happens between probes.
    pub margin: f64,
}

impl<S: Simd> Penalty<S> {
    #[inline(always)]
    pub fn square(quantity: f64x8<S>, weight: impl SimdInto<f64x8<S>, S>) -> Self {
        let weight = weight.simd_into(quantity.simd);
        Self { value: weight * quantity * quantity, slope: 2.0 * weight * quantity, bend: 2.0 * weight }
    }

    /// The magnitude, with its corner rounded over `rounding`.
    #[inline(always)]
    pub fn magnitude(quantity: f64x8<S>, rounding: f64) -> Self {
        let value = (quantity * quantity + rounding * rounding).sqrt();
        let bend = value.recip();
        Self { value, slope: quantity * bend, bend }
    }

    #[inline(always)]
    pub fn times(self, factor: impl SimdInto<f64x8<S>, S>) -> Self {
        let factor = factor.simd_into(self.value.simd);
        Self { value: self.value * factor, slope: self.slope * factor, bend: self.bend * factor }
    }

    #[inline(always)]
    pub fn only(self, lanes: mask64x8<S>) -> Self {
        Self { value: only(lanes, self.value), slope: only(lanes, self.slope), bend: only(lanes, self.bend) }
    }

    #[inline(always)]
    pub fn is_felt(&self) -> bool {
        self.bend.simd_gt(0.0).any_true()
    }
}

impl<S: Simd> std::ops::Add for Penalty<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, slope: self.slope + other.slope, bend: self.bend + other.bend }
    }
}

impl Barriers {
    /// For a quantity that is `excess` beyond its limit. It is zero below `-BARRIER_SHARE * scale`.
    #[inline(always)]
    pub fn above<S: Simd>(self, excess: f64x8<S>, scale: impl SimdInto<f64x8<S>, S>) -> Penalty<S> {
        let per_unit = (scale.simd_into(excess.simd) * BARRIER_SHARE).recip();
        let (slack, zero) = (-excess * per_unit - self.margin, f64x8::splat(excess.simd, 0.0));
        let is_felt = !slack.simd_ge(1.0);
        if !is_felt.any_true() {
            return Penalty { value: zero, slope: zero, bend: zero };
        }
        let at = slack.max_precise(self.softness);
        let per_slack = at.recip();
        let (beyond, push, bend) = (at - slack, per_slack - 1.0, per_slack * per_slack);
        let value = at - 1.0 - ln(at) + beyond * (push + bend * beyond * 0.5);
        let penalty = Penalty { value, slope: (push + bend * beyond) * per_unit, bend: bend * per_unit * per_unit };
        penalty.times(BARRIER_WEIGHT).only(is_felt)
    }

    /// The same for one that is `spare` above its floor.
    #[inline(always)]
    pub fn below<S: Simd>(self, spare: f64x8<S>, scale: f64) -> Penalty<S> {
        let mirrored = self.above(-spare, scale);
        Penalty { slope: -mirrored.slope, ..mirrored }
    }

    #[inline(always)]
    pub fn within<S: Simd>(self, quantity: f64x8<S>, limit: f64x8<S>) -> Penalty<S> {
        let outward = self.above(quantity.abs() - limit, limit);
        Penalty { slope: outward.slope.copysign(quantity), ..outward }
    }
}

/// To nine places, and the same on every processor. The series is that of 2·artanh, about the middle of an octave.
#[inline(always)]
fn ln<S: Simd>(positive: f64x8<S>) -> f64x8<S> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const WHOLE: f64 = (1_u64 << FRACTION_BITS) as f64;
    let bits = positive.to_bits();
    let octaves = f64x8::from_bits((bits >> FRACTION_BITS) | WHOLE.to_bits()) - (WHOLE + 1023.0);
    let mantissa = f64x8::from_bits((bits & ((1_u64 << FRACTION_BITS) - 1)) | 1.0_f64.to_bits());
    let ratio = (mantissa - SQRT_2) / (mantissa + SQRT_2);
    let square = ratio * ratio;
    let series = 2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0 + square * (2.0 / 9.0))));
    (octaves + 0.5) * LN_2 + ratio * series
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn the_logarithm_agrees_with_the_standard_one() {
        for first in (0..400).map(|step| 1e-4 * 1.03_f64.powi(step)).chain([0.125]) {
            let values: [f64; 8] = std::array::from_fn(|lane| first * (lane + 1) as f64);
            let logs = dispatch!(Level::new(), simd => ln(f64x8::load_array(simd, values)).to_array());
            assert!(values.iter().zip(logs).all(|(value, log)| (value.ln() - log).abs() < 1e-9), "{first}");
        }
    }
}
