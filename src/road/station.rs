//! The road at one point of its length. Meshes, carving, masks, exports and other roads all read this record.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::sections::Sections;
use super::span::{Span, SpanKind};
use super::template::CrossSection;
use crate::curve::Spline;

/// The inner edge of a bend stops at this share of the way to the bend's centre, or it would fold over.
const INNER_EDGE_SHARE: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
pub struct Station {
    pub distance_m: f64,
    pub position: DVec3,
    /// The unit direction in plan.
    pub forward: DVec2,
    /// Rise over plan distance.
    pub grade: f64,
    /// In plan, and positive to the left.
    pub curvature_per_m: f64,
    pub section: CrossSection,
    pub span: Option<SpanKind>,
}

impl Station {
    pub fn on(spline: &Spline, spans: &[Span], sections: &Sections, distance_m: f64) -> Self {
        let jet = spline.jet_at(distance_m);
        let tangent = jet.velocity.try_normalize().unwrap_or_else(|| spline.tangent_at(distance_m).into());
        let curvature_per_m = if jet.curvature_per_m().is_finite() { jet.curvature_per_m() } else { 0.0 };
        Self {
            distance_m,
            position: jet.position,
            forward: tangent.xy().normalize_or(DVec2::X),
            grade: tangent.z / tangent.xy().length().max(1e-9),
            curvature_per_m,
            section: sections.at(distance_m, curvature_per_m),
            span: Span::kind_at(spans, distance_m),
        }
    }

    /// Level, and of unit length.
    #[inline]
    pub fn left(&self) -> DVec2 {
        self.forward.perp()
    }

    /// The unit direction of travel.
    pub fn tangent(&self) -> DVec3 {
        self.forward.extend(self.grade).normalize()
    }

    /// The surface's unit normal.
    pub fn up(&self) -> DVec3 {
        self.tangent().cross(self.left().extend(-self.section.bank)).normalize_or(DVec3::Z)
    }

    /// The rise of the surface for each metre in a direction.
    pub fn slope_towards(&self, direction: DVec2) -> f64 {
        (self.forward * self.grade - self.left() * self.section.bank).dot(direction)
    }

    /// The point of the surface that is `offset_m` to the left.
    pub fn across(&self, offset_m: f64) -> DVec3 {
        self.position
            + (self.left() * offset_m).extend(-self.section.bank * offset_m - self.section.crown * offset_m.abs())
    }

    #[inline]
    pub fn half_width_m(&self) -> f64 {
        self.section.width_m / 2.0
    }

    /// To the right edge and to the left. They differ only where a road with no limits turns inside its own width.
    pub fn edge_offsets_m(&self) -> [f64; 2] {
        [-1.0, 1.0].map(|side| self.half_width_m().min(INNER_EDGE_SHARE / (side * self.curvature_per_m).max(1e-9)))
    }

    /// The right one first.
    pub fn edges(&self) -> [DVec3; 2] {
        let [right_m, left_m] = self.edge_offsets_m();
        [self.across(-right_m), self.across(left_m)]
    }

    /// From edge to edge.
    pub fn paved_width_m(&self) -> f64 {
        self.edge_offsets_m().iter().sum()
    }
}
