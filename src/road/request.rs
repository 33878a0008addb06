//! What is asked of one road, leg by leg.

use std::sync::Arc;

use super::alignment::Alignment;
use super::band::OffsetBand;
use super::class::Class;
use super::limits::Limits;
use super::metric::Lambda;
use super::stop::Stop;

/// Everything that decides a road's shape, apart from the terrain and other roads.
#[derive(Clone, Debug, PartialEq)]
pub struct RoadRequest {
    /// The start, the via points and the end.
    pub stops: Vec<Stop>,
    /// One for each pair of consecutive stops.
    pub legs: Vec<LegRequest>,
    pub lambda: Lambda,
    pub class: Class,
    pub band: Option<Arc<OffsetBand>>,
    /// How far the spline may stray from the path in plan, if not the usual.
    pub tolerance_m: Option<f64>,
}

/// What is asked of the way from one stop to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LegRequest {
    /// In the order of travel. The gaps between them are routed.
    pub locked: Vec<LockedAlignment>,
}

/// Geometry that a road must follow exactly.
#[derive(Clone, Debug, PartialEq)]
pub struct LockedAlignment {
    pub alignment: Alignment,
    /// It gets a bridge or a tunnel wherever it needs one, besides those that it has.
    pub spans_freely: bool,
}

impl RoadRequest {
    /// With every leg routed.
    pub fn new(stops: Vec<Stop>, class: Class, lambda: Lambda) -> Self {
        let legs = vec![LegRequest::default(); stops.len().saturating_sub(1)];
        Self { stops, legs, lambda, class, band: None, tolerance_m: None }
    }

    /// The same kind of road through other stops, with every leg routed.
    pub fn through(&self, stops: Vec<Stop>) -> Self {
        Self { band: self.band.clone(), tolerance_m: self.tolerance_m, ..Self::new(stops, self.class, self.lambda) }
    }

    pub fn locked(&self) -> impl Iterator<Item = &LockedAlignment> {
        self.legs.iter().flat_map(|leg| &leg.locked)
    }

    pub fn has_locks(&self) -> bool {
        self.locked().next().is_some()
    }
}

/// How far a spline may stray in plan, unless the request says.
pub fn default_tolerance_m(limits: Option<&Limits>, cell_m: f64) -> f64 {
    limits.map_or(0.5 * cell_m, |limits| 0.075 * limits.min_radius_m)
}
