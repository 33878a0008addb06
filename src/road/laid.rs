//! A finished road: what was asked, the alignment that answers it, and its measurements.

use std::sync::{Arc, OnceLock};

use super::alignment::Alignment;
use super::audit::{Standard, Violation, ViolationKind, ViolationPoint, inspect};
use super::centreline::Centreline;
use super::legs::{Leg, measure_legs};
use super::mark::{Mark, PlacedMark};
use super::metric::Lambda;
use super::neighbours::TOUCH_M;
use super::price::Price;
use super::remedy::Remedy;
use super::request::{Plan, RoadRequest};
use super::sections::Sections;
use super::stop::Stop;
use super::summary::{Sampling, Summary};
use crate::curve::Knot;
use crate::quantity::units;
use crate::terrain::Terrain;

#[derive(Debug)]
pub struct LaidRoad {
    pub request: RoadRequest,
    pub alignment: Alignment,
    /// One for each pair of consecutive waypoints.
    pub legs: Vec<Arc<Leg>>,
    pub summary: Arc<Summary>,
    pub price: Price,
    pub sections: Sections,
    /// The limits that the designer's own geometry breaks.
    pub violations: Vec<Violation>,
    /// For those, the mildest first.
    pub remedies: Vec<Remedy>,
    centreline: OnceLock<Arc<Centreline>>,
    beyond_sketch_m: OnceLock<f64>,
}

impl LaidRoad {
    /// A road of a known shape.
    pub fn measured(terrain: &Terrain, request: &RoadRequest, alignment: Alignment, sampling: Sampling) -> Self {
        let legs = |alignment: &Alignment, summary: &Summary| measure_legs(terrain, request, alignment, summary);
        Self::new(terrain, request, alignment, legs, sampling)
    }

    pub fn with_legs(
        terrain: &Terrain,
        request: &RoadRequest,
        alignment: Alignment,
        legs: Vec<Arc<Leg>>,
        sampling: Sampling,
    ) -> Self {
        Self::new(terrain, request, alignment, |_, _| legs, sampling)
    }

    fn new(
        terrain: &Terrain,
        request: &RoadRequest,
        alignment: Alignment,
        legs: impl FnOnce(&Alignment, &Summary) -> Vec<Arc<Leg>> + Send,
        sampling: Sampling,
    ) -> Self {
        let sections = sections_of(request, &alignment);
        let summary = Summary::of(&alignment, &request.class, &sections, terrain.heights(), sampling);
        let (price, legs) = rayon::join(
            || Price::of(&summary.stations, &alignment.spans, &request.class, request.lambda, terrain),
            || legs(&alignment, &summary),
        );
        Self {
            request: request.clone(),
            price,
            summary: Arc::new(summary),
            alignment,
            legs,
            sections,
            violations: Vec::new(),
            remedies: Vec::new(),
            centreline: OnceLock::new(),
            beyond_sketch_m: OnceLock::new(),
        }
    }

    /// The same shape as the answer to another request, or `None` if that would measure it differently.
    pub fn answering(&self, terrain: &Terrain, request: &RoadRequest) -> Option<Self> {
        let is_alike = (&request.class, request.lambda) == (&self.request.class, self.request.lambda)
            && sections_of(request, &self.alignment) == self.sections;
        let has_same_stops = request.stops == self.request.stops;
        is_alike.then(|| Self {
            request: request.clone(),
            alignment: self.alignment.clone(),
            legs: measure_legs(terrain, request, &self.alignment, &self.summary),
            summary: Arc::clone(&self.summary),
            price: match terrain.cost_map().is_none() && self.price.zones == 0.0 {
                true => self.price,
                false => {
                    Price::of(&self.summary.stations, &self.alignment.spans, &request.class, request.lambda, terrain)
                }
            },
            sections: self.sections.clone(),
            violations: Vec::new(),
            remedies: Vec::new(),
            centreline: match has_same_stops || request.stops.len().max(self.request.stops.len()) == 2 {
                true => self.centreline.clone(),
                false => OnceLock::new(),
            },
            beyond_sketch_m: OnceLock::new(),
        })
    }

    pub fn centreline(&self) -> &Arc<Centreline> {
        self.centreline.get_or_init(|| {
            Arc::new(self.alignment.centreline_with(&self.sections, &self.request.class, &self.request.stops))
        })
    }

    /// Its legs as another λ would bound them, if it kept this shape.
    pub fn legs_at(&self, terrain: &Terrain, lambda: Lambda) -> Vec<Arc<Leg>> {
        measure_legs(terrain, &RoadRequest { lambda, ..self.request.clone() }, &self.alignment, &self.summary)
    }

    /// On ground whose zones may have changed.
    pub fn price_on(&self, terrain: &Terrain) -> f64 {
        Price::of(&self.summary.stations, &self.alignment.spans, &self.request.class, self.request.lambda, terrain)
            .total()
    }

    /// The limits it breaks on ground that may have changed.
    pub fn violation_points(&self, terrain: &Terrain) -> Vec<ViolationPoint> {
        let (request, Alignment { spline, spans }) = (&self.request, &self.alignment);
        let standard = if request.is_drawn() { Standard::AsNew } else { Standard::Drivable };
        let mut points = inspect(terrain, request, spline, spans, standard).violation_points;
        if !request.class.is_engineered && (request.has_drawn_legs() || request.has_profile_marks()) {
            let is_bridged = |own: &ViolationPoint| {
                own.kind == ViolationKind::Water && self.alignment.span_at(own.distance_m).is_some()
            };
            points.retain(|own| own.kind != ViolationKind::OffGround && !is_bridged(own));
        }
        points
    }

    pub fn flag_violations(&mut self, terrain: &Terrain) {
        self.violations = Violation::gather(
            [self.violation_points(terrain), self.lost_marks()].concat(),
            self.request.class.bend_m(),
        );
    }

    pub fn marks(&self) -> Vec<PlacedMark> {
        self.place(&self.request.marks)
    }

    /// Any marks, which need not be those that shaped it.
    pub fn place(&self, marks: &[Mark]) -> Vec<PlacedMark> {
        self.request.place(marks, self.centreline())
    }

    /// The marks that it has moved away from.
    fn lost_marks(&self) -> Vec<ViolationPoint> {
        let placed: Vec<usize> = self.marks().iter().map(|own| own.index).collect();
        let lost = self.request.marks.iter().enumerate().filter(|(index, _)| placed.binary_search(index).is_err());
        let flag = |(_, mark): (_, &Mark)| ViolationPoint {
            kind: ViolationKind::LostMark,
            distance_m: self.centreline().project(mark.at).distance_m,
            at: mark.at,
        };
        lost.map(flag).collect()
    }

    /// Why and how far it leaves its sketch, if it does.
    pub fn straying_in_words(&self) -> Option<String> {
        let band = self.request.band.as_ref().filter(|band| !band.is_binding)?;
        let insets_m = self.summary.stations.iter().map(|at| band.inset_m(at.position.truncate()));
        let beyond_m = *self.beyond_sketch_m.get_or_init(|| -insets_m.fold(0.0, f64::min));
        (beyond_m > self.request.class.width.0).then(|| {
            format!(
                "it leaves its sketch by up to {}, since no road within it was found to keep the limits",
                units::metres(beyond_m.round())
            )
        })
    }

    /// For each knot, whether the segment after it is part of a locked stretch.
    pub fn locked_segments(&self) -> Vec<bool> {
        let knots = self.alignment.spline.knots();
        let (mut is_locked, mut next) = (vec![false; knots.len() - 1], 0);
        for own in self.request.locked().map(|stretch| stretch.alignment.spline.knots()) {
            let is_start = |knot: &Knot| knot.leave == own[0].leave && knot.point().distance(own[0].point()) < TOUCH_M;
            if let Some(skipped) = knots[next..].iter().position(is_start) {
                let first = next + skipped;
                next = (first + own.len() - 1).min(is_locked.len());
                is_locked[first..next].fill(true);
            }
        }
        is_locked
    }

    /// The distances of the violations that laying the road again could put right.
    pub fn outside_locks(&self, violation_points: Vec<ViolationPoint>) -> Vec<f64> {
        let (locked, spline) = (self.locked_segments(), &self.alignment.spline);
        // At a joint, the fault is the locked side's.
        let is_locked = |at_m: f64| [-1.0, 1.0].iter().any(|offset_m| locked[spline.segment_at(at_m + offset_m)]);
        violation_points
            .into_iter()
            .map(|violation| violation.distance_m)
            .filter(|&distance_m| !is_locked(distance_m))
            .collect()
    }

    /// Where it passes each of some stops, or comes nearest to one that it doesn't pass.
    pub fn distances_to_m(&self, stops: &[Stop]) -> Vec<f64> {
        let passed_m = self.alignment.stop_distances_m(stops);
        match passed_m.len() == stops.len() {
            true => passed_m,
            false => stops.iter().map(|stop| self.centreline().project_exactly(stop.at).distance_m).collect(),
        }
    }

    /// The distance along the road to each waypoint.
    pub fn waypoint_distances_m(&self) -> Vec<f64> {
        self.alignment.stop_distances_m(&self.request.stops)
    }
}

fn sections_of(request: &RoadRequest, alignment: &Alignment) -> Sections {
    let (template, has_marks) = (request.class.template(), request.marks.iter().any(Mark::shapes_section));
    let is_drawn = request.legs.iter().any(|leg| leg.plan == Plan::Drawn || leg.is_drawn());
    if !has_marks && !is_drawn && !alignment.spline.is_closed() {
        return template.into();
    }
    let marks = has_marks.then(|| request.place(&request.marks, &alignment.centreline(&request.class, &request.stops)));
    Sections::eased(template, &alignment.spline, &marks.unwrap_or_default())
}
