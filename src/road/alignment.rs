//! The geometry of a road, or of a stretch of it, in plan and profile.

use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use super::centreline::Centreline;
use super::class::{Class, CrossingStyle};
use super::neighbours::TOUCH_M;
use super::sections::Sections;
use super::span::{Span, SpanKind};
use super::station::Station;
use super::stop::Stop;
use crate::curve::{Knot, Spline};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alignment {
    #[serde(rename = "knots")]
    pub spline: Spline,
    /// In order, and apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
}

impl Alignment {
    pub fn station_at(&self, sections: &Sections, distance_m: f64) -> Station {
        Station::on(&self.spline, &self.spans, sections, distance_m)
    }

    pub fn span_at(&self, distance_m: f64) -> Option<SpanKind> {
        Span::kind_at(&self.spans, distance_m)
    }

    /// It absorbs the spans of its kind that it touches, and stops short of those of the other.
    pub fn add_span(&mut self, span: Span) {
        let mut new = Span { from_m: span.from_m.max(0.0), to_m: span.to_m.min(self.spline.length()), ..span };
        self.spans.retain(|old| {
            let is_touched = old.from_m <= new.to_m && new.from_m <= old.to_m;
            match (is_touched, old.kind == new.kind) {
                (false, _) => {}
                (true, true) => (new.from_m, new.to_m) = (new.from_m.min(old.from_m), new.to_m.max(old.to_m)),
                (true, false) if old.from_m < new.from_m => new.from_m = old.to_m,
                (true, false) => new.to_m = old.from_m,
            }
            !(is_touched && old.kind == new.kind)
        });
        if new.from_m < new.to_m {
            self.spans.insert(self.spans.partition_point(|old| old.from_m < new.from_m), new);
        }
    }

    /// The part from one knot to a later one.
    pub fn between_knots(&self, first: usize, last: usize) -> Option<Self> {
        let spline = Spline::new(self.spline.knots().get(first..=last)?.to_vec()).ok()?;
        let mut part = Self { spline, spans: Vec::new() };
        self.spans.iter().for_each(|span| part.add_span(span.shifted(-self.spline.knot_distances()[first])));
        Some(part)
    }

    /// The part between two distances, which runs backwards if the first is the larger.
    pub fn between(&self, from_m: f64, to_m: f64) -> Option<Self> {
        let (spline, first) = self.spline.with_knot_at(from_m.min(to_m), TOUCH_M).ok()?;
        let (spline, last) = spline.with_knot_at(from_m.max(to_m), TOUCH_M).ok()?;
        let part = Self { spline, spans: self.spans.clone() }.between_knots(first, last)?;
        if from_m <= to_m { Some(part) } else { part.reversed() }
    }

    pub fn reversed(&self) -> Option<Self> {
        let back = |tangent: [f64; 3]| tangent.map(|part| -part);
        let knots =
            self.spline.knots().iter().rev().map(|knot| Knot::new(knot.position, back(knot.leave), back(knot.arrive)));
        let length_m = self.spline.length();
        let spans = self.spans.iter().rev().map(|span| Span {
            from_m: length_m - span.to_m,
            to_m: length_m - span.from_m,
            ..*span
        });
        Some(Self { spline: Spline::new(knots.collect()).ok()?, spans: spans.collect() })
    }

    /// This, and then one that starts where it ends.
    pub fn followed_by(&self, next: &Self) -> Option<Self> {
        let mut knots = self.spline.knots().to_vec();
        knots.last_mut()?.leave = next.spline.knots()[0].leave;
        knots.extend(&next.spline.knots()[1..]);
        let spans = self.spans.iter().copied().chain(next.spans.iter().map(|span| span.shifted(self.spline.length())));
        Some(Self { spline: Spline::new(knots).ok()?, spans: spans.collect() })
    }

    /// Whether it arrives back at its start in the direction in which it left.
    pub fn is_seamless(&self) -> bool {
        let [leaving, arriving] =
            [0.0, self.spline.length()].map(|at_m| glam::DVec3::from(self.spline.tangent_at(at_m)));
        self.spline.is_closed() && leaving.distance(arriving) < 1e-4
    }

    /// The same circuit from the knot at a distance.
    pub fn started_at(&self, distance_m: f64) -> Option<Self> {
        let (knot, last) = (self.spline.segment_at(distance_m + 1e-6), self.spline.knots().len() - 1);
        self.between_knots(knot, last)?.followed_by(&self.between_knots(0, knot)?)
    }

    /// The distance to the knot at each stop.
    pub fn stop_distances_m(&self, stops: &[Stop]) -> Vec<f64> {
        let mut knots = self.spline.knots().iter().zip(self.spline.knot_distances()).skip(1);
        let vias = stops[1..stops.len() - 1].iter().filter_map(|stop| {
            knots.find(|(knot, _)| stop.at.distance(knot.point().xy()) < TOUCH_M).map(|(_, &distance_m)| distance_m)
        });
        [0.0].into_iter().chain(vias).chain([self.spline.length()]).collect()
    }

    /// With the class's own cross-section.
    pub fn centreline(&self, class: &Class, stops: &[Stop]) -> Centreline {
        self.centreline_with(&class.template().into(), class, stops)
    }

    pub(super) fn centreline_with(&self, sections: &Sections, class: &Class, stops: &[Stop]) -> Centreline {
        let shuns_level_crossings = class.crossings == CrossingStyle::Bridge;
        Centreline::new(self.spline.clone(), &self.spans, sections, self.stop_distances_m(stops), shuns_level_crossings)
    }

    /// What another piece of road must match in order to go on from here without a seam.
    pub fn joint_at(&self, distance_m: f64) -> Stop {
        let jet = self.spline.jet_at(distance_m);
        let forward = glam::DVec3::from(self.spline.tangent_at(distance_m));
        Stop {
            heading: Some(forward.xy().normalize_or(glam::DVec2::X)),
            height_m: Some(jet.position.z),
            grade: Some(forward.z / forward.xy().length().max(1e-9)),
            curvature_per_m: Some(jet.curvature_per_m()).filter(|curvature| curvature.is_finite()),
            ..jet.position.xy().into()
        }
    }

    /// `None` if that leaves it no length.
    #[cfg(feature = "cli")]
    pub fn reframed(&self, reframe: crate::terrain::Reframe) -> Option<Self> {
        let knot = |old: &Knot| {
            let [arrive, leave] = [old.arrive, old.leave].map(|tangent| reframe.vector(tangent.into()).into());
            Knot::new(reframe.point(old.point()).into(), arrive, leave)
        };
        let spline = Spline::new(self.spline.knots().iter().map(knot).collect()).ok()?;
        let distance_m = |old_m: f64| {
            let segment = self.spline.segment_at(old_m);
            let [old, new] = [&self.spline, &spline].map(|own| &own.knot_distances()[segment..]);
            new[0] + (new[1] - new[0]) * (old_m - old[0]) / (old[1] - old[0]).max(1e-9)
        };
        let span = |old: &Span| Span { from_m: distance_m(old.from_m), to_m: distance_m(old.to_m), ..*old };
        let spans = self.spans.iter().map(span).collect();
        Some(Self { spline, spans })
    }

    pub fn ends(&self) -> [glam::DVec3; 2] {
        [0.0, self.spline.length()].map(|distance_m| self.spline.point_at(distance_m))
    }
}
