//! Arithmetic on one number or on a vector of them, so that a formula is written once for both.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, f32x8, f32x16, f64x8};

/// An `E`, or one in each lane. Where a lane is NaN, `min` and `max` differ from one processor to the next.
pub trait Real<E>:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<E, Output = Self>
    + Sub<E, Output = Self>
    + Mul<E, Output = Self>
{
    /// `value` in as many lanes.
    fn like(self, value: E) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self;

    #[inline(always)]
    fn at_least(self, least: E) -> Self {
        self.max(self.like(least))
    }

    #[inline(always)]
    fn at_most(self, most: E) -> Self {
        self.min(self.like(most))
    }
}

macro_rules! scalars {
    ($($element:ty),*) => {$(
        impl Real<$element> for $element {
            #[inline(always)]
            fn like(self, value: Self) -> Self { value }
            #[inline(always)]
            fn min(self, other: Self) -> Self { self.min(other) }
            #[inline(always)]
            fn max(self, other: Self) -> Self { self.max(other) }
            #[inline(always)]
            fn abs(self) -> Self { self.abs() }
            #[inline(always)]
            fn sqrt(self) -> Self { self.sqrt() }
            #[inline(always)]
            fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
                if self < bound { then } else { otherwise }
            }
        }
    )*};
}

macro_rules! vectors {
    ($($vector:ident of $element:ty),*) => {$(
        impl<S: Simd> Real<$element> for $vector<S> {
            #[inline(always)]
            fn like(self, value: $element) -> Self { Self::splat(self.simd, value) }
            #[inline(always)]
            fn min(self, other: Self) -> Self { SimdBase::min(self, other) }
            #[inline(always)]
            fn max(self, other: Self) -> Self { SimdBase::max(self, other) }
            #[inline(always)]
            fn abs(self) -> Self { SimdBase::abs(self) }
            #[inline(always)]
            fn sqrt(self) -> Self { SimdFloat::sqrt(self) }
            #[inline(always)]
            fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
                self.simd_lt(bound).select(then, otherwise)
            }
        }
    )*};
}

scalars!(f32, f64);
vectors!(f32x8 of f32, f32x16 of f32, f64x8 of f64);
