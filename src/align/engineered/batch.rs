//! Probes laid out for vector instructions. Each lane holds a few that follow each other on one segment.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};
use glam::DVec3;

use super::probes::Probe;
use crate::curve::bspline::BSpline;
use crate::road::SpanKind;

pub const LANES: usize = 8;
/// As many as a segment has while its knots are close.
pub const PROBES_PER_LANE: usize = 3;

pub type PerLane = [f64; LANES];
/// For each of a segment's four controls.
pub type ControlWeights = [PerLane; 4];

/// Spare lanes and rows repeat a probe, and stand for no length.
pub struct Batch {
    pub segments: [usize; LANES],
    pub rows: [ProbeRow; PROBES_PER_LANE],
    /// In the velocity half way along the segment, and in its third derivative.
    pub middle_weights: ControlWeights,
    pub jerk_weights: ControlWeights,
    /// How much of the parameter each lane stands for.
    pub length_m: PerLane,
}

/// One [`Probe`] in each lane.
#[derive(Clone, Default)]
pub struct ProbeRow {
    /// In the position, the velocity and the acceleration.
    pub weights: [ControlWeights; 3],
    pub length_m: PerLane,
    pub anchor: [PerLane; 2],
    pub left: [PerLane; 2],
    pub room_m: [PerLane; 2],
    pub offsets: [PerLane; 2],
    /// How much the cut or fill varied along its interval when the round began.
    pub unevenness_m: PerLane,
    pub floor_m: PerLane,
    pub crest_per_m: PerLane,
    pub sag_per_m: PerLane,
    /// NaN off any pad.
    pub pad_level_m: PerLane,
    /// A bit for each lane.
    bridges: u64,
    tunnels: u64,
}

#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: f64x8<S>,
    pub y: f64x8<S>,
    pub z: f64x8<S>,
}

#[derive(Clone, Copy)]
pub struct Jets<S: Simd> {
    pub position: Vectors<S>,
    pub velocity: Vectors<S>,
    pub acceleration: Vectors<S>,
}

impl Batch {
    /// `lanes` has up to `LANES` runs of up to `PROBES_PER_LANE` probes.
    pub fn new(spline: &BSpline, lanes: &[&[Probe]]) -> Self {
        let mut batch = Self {
            segments: [0; LANES],
            rows: Default::default(),
            middle_weights: ControlWeights::default(),
            jerk_weights: ControlWeights::default(),
            length_m: PerLane::default(),
        };
        for lane in 0..LANES {
            let probes = lanes[lane.min(lanes.len() - 1)];
            let segment = probes[0].segment;
            batch.segments[lane] = segment;
            set_lane(&mut batch.middle_weights, lane, spline.weights(segment, 0.5).velocity);
            set_lane(&mut batch.jerk_weights, lane, spline.jerk_weights(segment));
            for (index, row) in batch.rows.iter_mut().enumerate() {
                row.set(lane, &probes[index.min(probes.len() - 1)]);
                if lane < lanes.len() && index < probes.len() {
                    row.length_m[lane] = probes[index].length_m;
                    batch.length_m[lane] += probes[index].length_m;
                }
            }
        }
        batch
    }

    /// The four controls of each lane's segment.
    #[inline(always)]
    pub fn controls<S: Simd>(&self, simd: S, controls: &[DVec3]) -> [Vectors<S>; 4] {
        let mut gathered = [[PerLane::default(); 3]; 4];
        for (lane, &segment) in self.segments.iter().enumerate() {
            for (axes, control) in gathered.iter_mut().zip(&controls[segment..][..4]) {
                set_lane(axes, lane, control.to_array());
            }
        }
        let [a, b, c, d] = &gathered;
        [Vectors::load(simd, a), Vectors::load(simd, b), Vectors::load(simd, c), Vectors::load(simd, d)]
    }
}

impl ProbeRow {
    fn set(&mut self, lane: usize, probe: &Probe) {
        set_lane(&mut self.weights[0], lane, probe.weights.position);
        set_lane(&mut self.weights[1], lane, probe.weights.velocity);
        set_lane(&mut self.weights[2], lane, probe.weights.acceleration);
        set_lane(&mut self.anchor, lane, probe.anchor.to_array());
        set_lane(&mut self.left, lane, probe.left.to_array());
        set_lane(&mut self.room_m, lane, probe.room_m);
        set_lane(&mut self.offsets, lane, probe.offsets);
        self.floor_m[lane] = probe.floor_m;
        self.crest_per_m[lane] = probe.vertical_curves.crest_per_m;
        self.sag_per_m[lane] = probe.vertical_curves.sag_per_m;
        self.pad_level_m[lane] = probe.pad_level_m.unwrap_or(f64::NAN);
        self.bridges |= u64::from(probe.span == Some(SpanKind::Bridge)) << lane;
        self.tunnels |= u64::from(probe.span == Some(SpanKind::Tunnel)) << lane;
    }

    #[inline(always)]
    pub fn is_on<S: Simd>(&self, simd: S, kind: SpanKind) -> mask64x8<S> {
        mask64x8::from_bitmask(simd, if kind == SpanKind::Bridge { self.bridges } else { self.tunnels })
    }

    #[inline(always)]
    pub fn is_on_span<S: Simd>(&self, simd: S) -> mask64x8<S> {
        mask64x8::from_bitmask(simd, self.bridges | self.tunnels)
    }

    #[inline(always)]
    pub fn jets<S: Simd>(&self, controls: &[Vectors<S>; 4]) -> Jets<S> {
        Jets {
            position: Vectors::blend(&self.weights[0], controls),
            velocity: Vectors::blend(&self.weights[1], controls),
            acceleration: Vectors::blend(&self.weights[2], controls),
        }
    }
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn load(simd: S, [x, y, z]: &[PerLane; 3]) -> Self {
        Self { x: load(simd, x), y: load(simd, y), z: load(simd, z) }
    }

    #[inline(always)]
    pub fn blend(weights: &ControlWeights, controls: &[Self; 4]) -> Self {
        let simd = controls[0].x.simd;
        let zero = f64x8::splat(simd, 0.0);
        let mut sum = Self { x: zero, y: zero, z: zero };
        for (weight, control) in weights.iter().zip(controls) {
            sum = sum.moved(*control, load(simd, weight));
        }
        sum
    }

    #[inline(always)]
    pub fn moved(self, by: Self, times: f64x8<S>) -> Self {
        Self { x: self.x + by.x * times, y: self.y + by.y * times, z: self.z + by.z * times }
    }

    #[inline(always)]
    pub fn plan_dot(self, other: Self) -> f64x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn plan_perp_dot(self, other: Self) -> f64x8<S> {
        self.x * other.y - self.y * other.x
    }
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &PerLane) -> f64x8<S> {
    f64x8::load_array_ref(simd, values)
}

/// 0 in the other lanes, whatever they held.
#[inline(always)]
pub fn only<S: Simd>(lanes: mask64x8<S>, values: f64x8<S>) -> f64x8<S> {
    lanes.select(values, f64x8::splat(values.simd, 0.0))
}

/// 0 where it is NaN, as it is over a void.
#[inline(always)]
pub fn known<S: Simd>(values: f64x8<S>) -> f64x8<S> {
    only(!values.is_nan(), values)
}

#[inline(always)]
fn set_lane<const N: usize>(fields: &mut [PerLane; N], lane: usize, values: [f64; N]) {
    for (field, value) in fields.iter_mut().zip(values) {
        field[lane] = value;
    }
}
