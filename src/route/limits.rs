//! What a road that can be built must keep to.

use crate::terrain::Terrain;
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Rise over plan distance.
    pub max_grade: f64,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SpanKind {
    Bridge,
    Tunnel,
}

/// A point that a road must pass, and what is fixed there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub at: DVec2,
    /// The unit direction of travel.
    pub heading: Option<DVec2>,
    pub height_m: Option<f64>,
    /// The length of the spline's tangents at this knot.
    pub tangent_m: Option<f64>,
    /// The road is level within this distance.
    pub pad_m: f64,
    /// The grade in the direction of travel, where the road joins another or a locked stretch.
    pub grade: Option<f64>,
    /// Where it continues a locked stretch.
    pub curvature_per_m: Option<f64>,
}

impl From<DVec2> for Stop {
    fn from(at: DVec2) -> Self {
        Self { at, heading: None, height_m: None, tangent_m: None, pad_m: 0.0, grade: None, curvature_per_m: None }
    }
}

impl Stop {
    /// Its own, or else the ground's.
    pub fn height_on(&self, terrain: &Terrain) -> f64 {
        self.height_m.unwrap_or_else(|| terrain.heights().height_at(self.at))
    }

    /// Whether the designer has fixed anything here.
    pub fn is_fixed(&self) -> bool {
        self.grade.is_none() && (self.heading.is_some() || self.height_m.is_some() || self.tangent_m.is_some())
    }

    /// The same stop for a road that runs the other way.
    pub fn reversed(&self) -> Self {
        Self {
            heading: self.heading.map(|heading| -heading),
            grade: self.grade.map(|grade| -grade),
            curvature_per_m: self.curvature_per_m.map(|curvature| -curvature),
            ..*self
        }
    }
}

impl Limits {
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

    /// The road's width in a bend. A long vehicle's rear wheels cut the corner in proportion to the curvature.
    pub fn widened_m(&self, curvature_per_m: f64) -> f64 {
        self.width_m * (1.0 + (self.width_m * curvature_per_m.abs()).min(0.5))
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
