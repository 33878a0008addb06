//! What a road that can be built must keep to.

use glam::DVec2;

use super::design_speed::VerticalCurves;
use super::span::SpanKind;
use super::stop::Stop;
use super::template::widened_m;
use crate::real::Real;

/// Within this many tightest radii of a junction or a pad, traffic is slow, and crests and sags may be up to this many
/// times sharper.
const SLOWING_RADII: f64 = 4.0;
const SLOW_SHARPNESS: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Rise over plan distance.
    pub max_grade: f64,
    /// Otherwise it holds only on the centre line.
    pub is_grade_on_inner_edge: bool,
    pub vertical_curves: VerticalCurves,
    pub min_radius_m: f64,
    /// The most that the centre line may be above or below the ground, except on a span.
    pub max_earthwork_m: f64,
    pub width_m: f64,
    /// Metres across for each metre of height, on the slope between two stacked legs.
    pub side_slope_run: f64,
    /// The widest that a side slope gets before it ends in a retaining wall.
    pub side_slope_reach_m: f64,
    pub bridge: Option<SpanRule>,
    pub tunnel: Option<SpanRule>,
    pub crossings: Crossings,
    /// On a bridge or in a tunnel. Only the designer may make it do so.
    pub may_cross_itself: bool,
}

/// How a road gets across another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crossings {
    /// By a junction, unless it is high above or far below.
    Level,
    /// The same, but never by a junction with a road that shuns them.
    AsOtherWishes,
    Separated,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpanRule {
    pub longest_m: f64,
    /// How many metres of ordinary road one metre of it is worth.
    pub cost_per_m: f64,
}

impl Limits {
    /// On the centre line. A bend's inner edge climbs the same height in less distance.
    #[inline(always)]
    pub fn max_grade_in_bend<R: Real<f64>>(&self, curvature_per_m: R) -> R {
        if !self.is_grade_on_inner_edge {
            return curvature_per_m.like(self.max_grade);
        }
        let inside = curvature_per_m.abs() * widened_m(self.width_m, curvature_per_m) * 0.5;
        (-inside + 1.0).at_least(0.25) * self.max_grade
    }

    pub fn vertical_curves_at(&self, at: DVec2, stops: &[Stop]) -> VerticalCurves {
        let slow = stops.iter().filter(|stop| stop.pad_m > 0.0 || (stop.grade.is_some() && !stop.is_joint()));
        let nearest_m = slow.map(|stop| stop.at.distance(at) - stop.pad_m).fold(f64::INFINITY, f64::min);
        let nearness = (1.0 - nearest_m / (SLOWING_RADII * self.min_radius_m)).clamp(0.0, 1.0);
        self.vertical_curves.times(1.0 + (SLOW_SHARPNESS - 1.0) * nearness)
    }

    pub fn span_rule(&self, kind: SpanKind) -> Option<SpanRule> {
        match kind {
            SpanKind::Bridge => self.bridge,
            SpanKind::Tunnel => self.tunnel,
        }
    }

    /// The least plan distance between two points of one road, `along_m` apart on it and `rise_m` apart in height.
    /// Points in one bend are always allowed, since no bend brings them nearer than half of `along_m`.
    pub fn leg_gap_m(&self, width_m: f64, along_m: f64, rise_m: f64) -> f64 {
        (width_m + (self.side_slope_run * rise_m.abs()).min(self.side_slope_reach_m)).min(0.5 * along_m)
    }

    /// The ground that the slope between two different roads takes. A small step needs none.
    pub fn slope_between_m(&self, rise_m: f64) -> f64 {
        (self.side_slope_run * (rise_m - 0.5)).clamp(0.0, self.side_slope_reach_m)
    }

    pub fn may_cross_level(&self, does_other_shun_it: bool) -> bool {
        self.crossings == Crossings::Level || (self.crossings == Crossings::AsOtherWishes && !does_other_shun_it)
    }

    /// As much of a slope as this road can follow, with some grade in hand.
    pub fn followable(&self, slope: f64) -> f64 {
        slope.clamp(-0.92 * self.max_grade, 0.92 * self.max_grade)
    }

    pub fn widened_m(&self, curvature_per_m: f64) -> f64 {
        widened_m(self.width_m, curvature_per_m)
    }

    /// Whether a road with these ends is a circuit, whose two ends are neighbours rather than an overlap.
    pub fn closes(&self, ends: [DVec2; 2]) -> bool {
        ends[0].distance(ends[1]) < self.width_m / 2.0
    }

    pub fn widest_m(&self) -> f64 {
        self.widened_m(self.min_radius_m.recip())
    }

    /// How far a deck stays above water. It has to be within reach of an embankment on the shore,
    /// and of a bridgehead that is `to_stop_m` away.
    pub fn freeboard_m(&self, to_stop_m: f64) -> f64 {
        (self.max_earthwork_m / 3.0).min(2.0).min(0.3 * self.max_grade * to_stop_m)
    }
}
