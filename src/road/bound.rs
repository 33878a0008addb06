//! The ellipses that the cheapest road between two points can't leave.

use glam::DVec2;

use super::metric::Lambda;
use crate::terrain::{CLEARANCE_CELLS, Heightmap, Terrain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipse {
    pub foci: [DVec2; 2],
    pub semi_major_m: f64,
    pub semi_minor_m: f64,
}

impl Ellipse {
    /// The bound from the slope alone: the straight line costs at most D·√(1 + (1 + λ)G²), and no road that
    /// is longer than that in plan can be cheaper.
    pub fn lemma(foci: [DVec2; 2], gradient: f64, lambda: Lambda) -> Self {
        let half_chord_m = foci[0].distance(foci[1]) / 2.0;
        Self::with_semi_minor(foci, half_chord_m * gradient * lambda.climb_weight().sqrt())
    }

    /// The bound from a known road: any road spends at least the height between its ends on climbing.
    pub fn tight(foci: [DVec2; 2], known_cost: f64, heights: &Heightmap, lambda: Lambda) -> Self {
        let rise_m = heights.height_at(foci[1]) - heights.height_at(foci[0]);
        let least_cost = lambda.step_cost(foci[1] - foci[0], rise_m);
        Self::with_semi_minor(foci, (known_cost.powi(2) - least_cost.powi(2)).max(0.0).sqrt() / 2.0)
    }

    fn with_semi_minor(foci: [DVec2; 2], semi_minor_m: f64) -> Self {
        let semi_major_m = (foci[0].distance_squared(foci[1]) / 4.0 + semi_minor_m.powi(2)).sqrt();
        Self { foci, semi_major_m, semi_minor_m }
    }

    pub fn centre(&self) -> DVec2 {
        self.foci[0].midpoint(self.foci[1])
    }

    /// The unit direction of the major axis.
    pub fn axis(&self) -> DVec2 {
        (self.foci[1] - self.foci[0]).normalize_or(DVec2::X)
    }

    /// Half the width and height of the box around it.
    pub fn half_extent_m(&self) -> DVec2 {
        let (major, minor) = (self.axis() * self.semi_major_m, self.axis().perp() * self.semi_minor_m);
        (major * major + minor * minor).map(f64::sqrt)
    }

    /// True for every point within `margin_m` of the ellipse, and for some beyond.
    pub fn contains(&self, point: DVec2, margin_m: f64) -> bool {
        point.distance(self.foci[0]) + point.distance(self.foci[1]) <= 2.0 * (self.semi_major_m + margin_m)
    }
}

/// Both ellipses of one leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DetourBound {
    /// G: the steepest slope met along the straight line, as rise over run.
    pub gradient: f64,
    pub lemma: Ellipse,
    /// False when the straight line is not a road that is allowed, or crosses dearer zones than another might, so that its cost proves nothing.
    pub lemma_holds: bool,
    pub tight: Ellipse,
}

impl DetourBound {
    pub fn new(terrain: &Terrain, ends: [DVec2; 2], cost: f64, lambda: Lambda) -> Self {
        // A bound has to round outwards.
        let gradient = terrain.heights().steepest_slope_along(ends[0], ends[1]) + 1e-9;
        Self {
            gradient,
            lemma: Ellipse::lemma(ends, gradient, lambda),
            lemma_holds: terrain.is_clear(ends[0], ends[1], CLEARANCE_CELLS)
                && terrain.cost_factor_along(ends[0], ends[1]) <= terrain.least_cost_factor() * (1.0 + 1e-6),
            tight: Ellipse::tight(ends, cost / terrain.least_cost_factor(), terrain.heights(), lambda),
        }
    }

    /// D: the distance between the ends, in plan.
    pub fn chord_m(&self) -> f64 {
        self.tight.foci[0].distance(self.tight.foci[1])
    }
}
