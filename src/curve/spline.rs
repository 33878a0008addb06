//! A whole spline, addressed by distance.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::arc_length::{ArcLengthTable, Parameter};
use super::hermite::{Cubic, Jet, Knot};

const CLOSING_GAP_M: f64 = 0.05;

/// A cubic Hermite spline in 3D, addressed by distance along it.
///
/// Building one takes time in proportion to its knots; every lookup then takes constant time. Equal steps of
/// distance give equal steps along the curve to within 0.1%. Distances below 0, and NaN, give the start;
/// distances beyond [`length`](Self::length) give the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Knot>", into = "Vec<Knot>")]
pub struct Spline {
    knots: Vec<Knot>,
    segments: Vec<Cubic>,
    table: ArcLengthTable,
}

/// Where something on a spline is and how it is turned. The three unit axes are right-handed in the order given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The point on the spline.
    pub position: [f64; 3],
    /// The direction of travel.
    pub forward: [f64; 3],
    /// To the traveller's left. It is level, so the frame never rolls.
    pub left: [f64; 3],
    /// Square to the other two, and never below the horizon.
    pub up: [f64; 3],
}

/// Why some knots don't make a spline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SplineError {
    /// There are fewer than two knots.
    #[error("a spline needs at least two knots")]
    TooFewKnots,
    /// The knot with this index holds a NaN or an infinity.
    #[error("knot {0} holds a value that is not a finite number")]
    NotFinite(usize),
    /// The spline never leaves one point, or its length overflows.
    #[error("the spline has no measurable length; move its knots apart")]
    NoLength,
}

impl Spline {
    /// Joins each knot to the next, leaving by its `leave` tangent and arriving by the next one's `arrive`.
    ///
    /// # Errors
    /// See [`SplineError`].
    pub fn new(knots: Vec<Knot>) -> Result<Self, SplineError> {
        if knots.len() < 2 {
            return Err(SplineError::TooFewKnots);
        }
        let is_finite = |knot: &Knot| [knot.position, knot.arrive, knot.leave].iter().flatten().all(|v| v.is_finite());
        if let Some(index) = knots.iter().position(|knot| !is_finite(knot)) {
            return Err(SplineError::NotFinite(index));
        }
        let segments: Vec<Cubic> = knots.windows(2).map(|pair| Cubic::between(&pair[0], &pair[1])).collect();
        let table = ArcLengthTable::new(&segments).ok_or(SplineError::NoLength)?;
        Ok(Self { knots, segments, table })
    }

    /// The knots, in order of travel.
    pub fn knots(&self) -> &[Knot] {
        &self.knots
    }

    /// The distance from the start to each knot.
    pub fn knot_distances(&self) -> &[f64] {
        self.table.knot_distances_m()
    }

    /// The length along the curve, in 3D.
    pub fn length(&self) -> f64 {
        self.table.length_m()
    }

    /// Whether it is a circuit, whose last knot is where its first is.
    pub fn is_closed(&self) -> bool {
        self.knots.len() > 2 && self.knots[0].point().distance(self.knots[self.knots.len() - 1].point()) < CLOSING_GAP_M
    }

    /// The point at a distance from the start.
    #[inline]
    pub fn position_at(&self, distance: f64) -> [f64; 3] {
        self.position(self.table.parameter_at(distance))
    }

    /// A cubic gives its start exactly but its end only nearly, so the end comes from the knot.
    #[inline]
    fn position(&self, at: Parameter) -> [f64; 3] {
        if at.t < 1.0 { self.segments[at.segment].position(at.t).into() } else { self.knots[at.segment + 1].position }
    }

    /// The unit direction of travel at a distance from the start.
    #[inline]
    pub fn tangent_at(&self, distance: f64) -> [f64; 3] {
        let at = self.table.parameter_at(distance);
        self.segments[at.segment].direction(at.t).into()
    }

    /// The position and orientation at a distance from the start.
    pub fn frame_at(&self, distance: f64) -> Frame {
        let at = self.table.parameter_at(distance);
        let forward = self.segments[at.segment].direction(at.t);
        let left = DVec3::Z.cross(forward).normalize_or(DVec3::Y);
        Frame {
            position: self.position(at),
            forward: forward.into(),
            left: left.into(),
            up: forward.cross(left).into(),
        }
    }

    /// Distances from 0 to the length in equal steps, none longer than `max_step_m`.
    pub(crate) fn stations(&self, max_step_m: f64) -> impl Iterator<Item = f64> + use<> {
        let length_m = self.length();
        let steps = (length_m / max_step_m).ceil().max(1.0) as usize;
        (0..=steps).map(move |step| length_m * (step as f64 / steps as f64))
    }

    /// A distance beyond an end is in the segment there.
    pub(crate) fn segment_at(&self, distance_m: f64) -> usize {
        let knots_m = self.knot_distances();
        knots_m.partition_point(|&at_m| at_m <= distance_m).clamp(1, knots_m.len() - 1) - 1
    }

    pub(crate) fn jet_at(&self, distance_m: f64) -> Jet {
        let at = self.table.parameter_at(distance_m);
        let segment = &self.segments[at.segment];
        Jet {
            position: self.position(at).into(),
            velocity: segment.velocity(at.t),
            acceleration: segment.acceleration(at.t),
        }
    }

    /// The inverse of the usual lookup, by bisection.
    pub(crate) fn distance_at(&self, segment: usize, t: f64) -> f64 {
        let [mut before_m, mut after_m] = [segment, segment + 1].map(|knot| self.knot_distances()[knot]);
        for _ in 0..40 {
            let middle_m = before_m.midpoint(after_m);
            let at = self.table.parameter_at(middle_m);
            *(if (at.segment, at.t) < (segment, t) { &mut before_m } else { &mut after_m }) = middle_m;
        }
        after_m
    }

    /// The same curve with a knot at a distance, unless one is within `near_m`, and that knot's index.
    pub(crate) fn with_knot_at(&self, distance_m: f64, near_m: f64) -> Result<(Self, usize), SplineError> {
        let Parameter { segment, t } = self.table.parameter_at(distance_m);
        let apart_m = |knot: usize| (self.knot_distances()[knot] - distance_m.clamp(0.0, self.length())).abs();
        let nearest = segment + usize::from(apart_m(segment + 1) < apart_m(segment));
        if apart_m(nearest) <= near_m {
            return Ok((self.clone(), nearest));
        }
        let (cubic, mut knots) = (&self.segments[segment], self.knots.clone());
        knots[segment].leave = knots[segment].leave.map(|part| part * t);
        knots[segment + 1].arrive = knots[segment + 1].arrive.map(|part| part * (1.0 - t));
        let velocity = cubic.velocity(t);
        knots.insert(
            segment + 1,
            Knot::new(cubic.position(t).into(), (velocity * t).into(), (velocity * (1.0 - t)).into()),
        );
        Ok((Self::new(knots)?, segment + 1))
    }

    /// The segment that holds a stretch, and the parameter at its two ends.
    fn within_segment(&self, from_m: f64, to_m: f64) -> (usize, [f64; 2]) {
        let segment = self.table.parameter_at(from_m.midpoint(to_m)).segment;
        let [start_m, end_m] = [segment, segment + 1].map(|knot| self.knot_distances()[knot]);
        let t_at = |at_m: f64| match at_m {
            _ if at_m <= start_m => 0.0,
            _ if at_m >= end_m => 1.0,
            _ => self.table.parameter_at(at_m).t,
        };
        (segment, [from_m, to_m].map(t_at))
    }

    /// The distance at a share of the parameter's way between two distances in one segment.
    pub(crate) fn distance_between(&self, from_m: f64, to_m: f64, share: f64) -> f64 {
        let (segment, [from, to]) = self.within_segment(from_m, to_m);
        self.distance_at(segment, from + share * (to - from))
    }

    /// The inverse of [`distance_between`](Self::distance_between).
    pub(crate) fn share_between(&self, from_m: f64, to_m: f64, at_m: f64) -> f64 {
        let (segment, [from, to]) = self.within_segment(from_m, to_m);
        let at = self.table.parameter_at(at_m);
        match at_m {
            _ if at_m <= from_m || at.segment < segment => 0.0,
            _ if at_m >= to_m || at.segment > segment => 1.0,
            _ => (at.t - from) / (to - from),
        }
    }

    /// The same curve on knots at these rising distances, which must include those of its own.
    pub(crate) fn knots_at(&self, distances_m: &[f64]) -> Vec<Knot> {
        let mut knots: Vec<Knot> =
            distances_m.iter().map(|&at_m| Knot::new(self.position_at(at_m), [0.0; 3], [0.0; 3])).collect();
        for (index, pair) in distances_m.windows(2).enumerate() {
            let (segment, [from, to]) = self.within_segment(pair[0], pair[1]);
            [knots[index].leave, knots[index + 1].arrive] =
                [from, to].map(|t| (self.segments[segment].velocity(t) * (to - from)).into());
        }
        let last = knots.len() - 1;
        (knots[0].arrive, knots[last].leave) = (knots[0].leave, knots[last].arrive);
        knots
    }

    pub(crate) fn point_at(&self, distance_m: f64) -> DVec3 {
        self.position_at(distance_m).into()
    }
}

impl PartialEq for Spline {
    fn eq(&self, other: &Self) -> bool {
        self.knots == other.knots
    }
}

impl TryFrom<Vec<Knot>> for Spline {
    type Error = SplineError;

    fn try_from(knots: Vec<Knot>) -> Result<Self, SplineError> {
        Self::new(knots)
    }
}

impl From<Spline> for Vec<Knot> {
    fn from(spline: Spline) -> Self {
        spline.knots
    }
}
