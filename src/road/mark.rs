//! What the designer has asked of a road's heights, cross-section and roadside, at a point or along a stretch.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::centreline::Centreline;
use super::roadside::RoadsideValues;
use super::span::SpanChoice;
use super::values::{Height, SignedBank, Width};

/// Two passes of a road this near each other are equally near a mark.
const SAME_POINT_M: f64 = 0.5;

/// It is tied to points of the map rather than to distances, so it stays put when the road changes elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Mark {
    /// It applies where the road is nearest to this point.
    #[cfg_attr(feature = "cli", schemars(with = "[f64; 2]"))]
    pub at: DVec2,
    /// With this, it applies from `at` to here.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "cli", schemars(with = "Option<[f64; 2]>"))]
    pub to: Option<DVec2>,
    /// The road's height at `at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<Height>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<GradeRule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<SpanChoice>,
    /// Where two roads cross, the one on the higher layer passes over. A bridge is on 1 and a tunnel on -1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<i8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<Width>,
    /// In percent, and positive where the left edge is the lower.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bank: Option<SignedBank>,
    #[serde(default, skip_serializing_if = "RoadsideValues::is_empty")]
    pub roadside: RoadsideValues,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum GradeRule {
    Level,
    /// One grade throughout
    Even,
    /// As smooth as the pinned heights allow, whatever the ground does
    Free,
}

/// A mark on one road's line.
#[derive(Clone, Debug)]
pub struct PlacedMark {
    pub mark: Mark,
    /// Its place in the road's list.
    pub index: usize,
    pub at_m: f64,
    /// None for a point, and two for a stretch across a circuit's seam.
    pub ranges_m: Vec<RangeInclusive<f64>>,
}

impl Mark {
    pub fn point(at: DVec2) -> Self {
        Self { at, ..Self::default() }
    }

    pub fn stretch(at: DVec2, to: DVec2) -> Self {
        Self { at, to: Some(to), ..Self::default() }
    }

    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut DVec2> {
        [&mut self.at].into_iter().chain(&mut self.to)
    }

    pub fn shapes_profile(&self) -> bool {
        self.height.is_some() || self.grade.is_some() || self.span.is_some() || self.layer.is_some()
    }

    pub fn shapes_section(&self) -> bool {
        self.width.is_some() || self.bank.is_some()
    }

    pub fn asks_nothing(&self) -> bool {
        self.shaping().is_none() && self.roadside.is_empty()
    }

    /// All that the solver needs to know of it.
    pub fn shaping(&self) -> Option<Self> {
        (self.shapes_profile() || self.shapes_section())
            .then_some(Self { roadside: RoadsideValues::default(), ..*self })
    }

    /// `None` if the road passes further than `reach_m` from it.
    pub fn place_on(&self, index: usize, line: &Centreline, reach_m: f64) -> Option<PlacedMark> {
        self.place_after(0.0, index, line, reach_m)
    }

    /// Where the road passes a point twice, a mark goes on the first pass beyond `after_m`.
    pub(super) fn place_after(
        &self,
        after_m: f64,
        index: usize,
        line: &Centreline,
        reach_m: f64,
    ) -> Option<PlacedMark> {
        let along_m = |point, after_m: f64| {
            let passes = line.passes(point, SAME_POINT_M);
            let at_end = passes
                .last()
                .filter(|pass| !line.spline.is_closed() && pass.distance_m > line.spline.length() - SAME_POINT_M);
            let pass = at_end.or(passes.iter().find(|pass| pass.distance_m >= after_m)).or(passes.first())?;
            (pass.apart_m <= reach_m).then_some(pass.distance_m)
        };
        let at_m = along_m(self.at, after_m)?;
        let ranges_m = match self.to {
            None => Vec::new(),
            Some(to) => match along_m(to, at_m + SAME_POINT_M)? {
                to_m if to_m <= at_m && line.spline.is_closed() => vec![at_m..=line.spline.length(), 0.0..=to_m],
                to_m => vec![at_m.min(to_m)..=at_m.max(to_m)],
            },
        };
        Some(PlacedMark { mark: *self, index, at_m, ranges_m })
    }
}
