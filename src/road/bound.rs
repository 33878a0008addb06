//! The ellipses that the cheapest road between two points can't leave.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::metric::Lambda;
use crate::terrain::{CLEARANCE_CELLS, Heightmap, Run, Terrain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipse {
    pub foci: [DVec2; 2],
    pub semi_major_m: f64,
    pub semi_minor_m: f64,
}

/// A road between two points, which any better one must beat.
#[derive(Clone, Copy)]
pub struct Incumbent {
    pub ends: [DVec3; 2],
    /// In the metric, zones included.
    pub cost: f64,
    /// How far above or below the ground a road of its kind can be.
    pub leeway_m: f64,
}

impl Incumbent {
    pub fn on_ground(ends: [DVec2; 2], cost: f64, heights: &Heightmap) -> Self {
        Self { ends: ends.map(|end| end.extend(heights.height_at(end))), cost, leeway_m: 0.0 }
    }

    /// The corners of each patch of preferred ground that a cheaper road might go to.
    fn patches_within_reach(&self, terrain: &Terrain, lambda: Lambda) -> Vec<[DVec3; 2]> {
        let (leeway, discount) = (DVec3::Z * self.leeway_m, 1.0 - terrain.least_cost_factor());
        let cost_of = |step: DVec3| lambda.step_cost(step.xy(), step.z);
        let patches = terrain.cost_map().into_iter().flat_map(|cost_map| &cost_map.preferred);
        let mut boxes: Vec<[DVec3; 2]> = patches.map(|patch| [patch.min - leeway, patch.max + leeway]).collect();
        loop {
            let (count, all_across) = (boxes.len(), boxes.iter().map(|&[min, max]| cost_of(max - min)).sum::<f64>());
            boxes.retain(|&[min, max]| {
                let there_and_on: f64 = self.ends.iter().map(|&end| cost_of(end.clamp(min, max) - end)).sum();
                there_and_on - 2.0 * discount * (all_across - cost_of(max - min)) < self.cost
            });
            if boxes.len() == count {
                return boxes;
            }
        }
    }
}

impl Ellipse {
    /// The bound from the slope alone: the straight line costs at most D·√(1 + (1 + λ)G²), and no road that
    /// is longer than that in plan can be cheaper.
    pub fn lemma(foci: [DVec2; 2], gradient: f64, lambda: Lambda) -> Self {
        let half_chord_m = foci[0].distance(foci[1]) / 2.0;
        Self::with_semi_minor(foci, half_chord_m * gradient * lambda.climb_weight().sqrt())
    }

    /// The bound from a known road: any road spends at least the height between its ends on climbing.
    pub fn tight(incumbent: &Incumbent, terrain: &Terrain, lambda: Lambda) -> Self {
        let (Incumbent { ends, cost, .. }, least) = (*incumbent, terrain.least_cost_factor());
        let (rise_m, ends) = ((ends[1].z - ends[0].z).abs(), ends.map(|end| end.xy()));
        let longest_m =
            |cost: f64, rise_m: f64| (cost * cost - lambda.climb_weight() * rise_m * rise_m).max(0.0).sqrt();
        // On the way to any point, and again on the way from it, a road gains each patch's span at most once.
        let spans = incumbent.patches_within_reach(terrain, lambda).into_iter().map(|[min, max]| max - min);
        let gained_m = (1.0 - least) * spans.map(|span| DVec2::new(span.xy().length(), span.z)).sum::<DVec2>();
        let by_patches_m = longest_m(cost, (rise_m - gained_m.y).max(0.0)) + 2.0 * gained_m.x;
        let length_m = by_patches_m.min(longest_m(cost / least, rise_m));
        Self::with_semi_minor(ends, (length_m * length_m - ends[0].distance_squared(ends[1])).max(0.0).sqrt() / 2.0)
    }

    pub fn with_semi_minor(foci: [DVec2; 2], semi_minor_m: f64) -> Self {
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

    /// The part of a parallel that is inside it.
    pub fn chord_at(&self, y_m: f64) -> Option<Run> {
        let (half, axis, north_m) = (self.half_extent_m(), self.axis(), y_m - self.centre().y);
        let room = Some(1.0 - (north_m / half.y).powi(2)).filter(|&room| room > 0.0)?;
        let shear = (self.semi_major_m.powi(2) - self.semi_minor_m.powi(2)) * axis.x * axis.y / half.y.powi(2);
        let (middle_m, half_m) =
            (self.centre().x + shear * north_m, self.semi_major_m * self.semi_minor_m / half.y * room.sqrt());
        Some(Run { from_m: middle_m - half_m, to_m: middle_m + half_m })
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
    pub fn new(terrain: &Terrain, incumbent: &Incumbent, lambda: Lambda) -> Self {
        let ends = incumbent.ends.map(|end| end.xy());
        // A bound has to round outwards.
        let gradient = terrain.heights().steepest_slope_along(ends[0], ends[1]) + 1e-9;
        Self {
            gradient,
            lemma: Ellipse::lemma(ends, gradient, lambda),
            lemma_holds: terrain.is_clear(ends[0], ends[1], CLEARANCE_CELLS)
                && terrain.cost_factor_along(ends[0], ends[1]) <= terrain.least_cost_factor() * (1.0 + 1e-6),
            tight: Ellipse::tight(incumbent, terrain, lambda),
        }
    }

    /// D: the distance between the ends, in plan.
    pub fn chord_m(&self) -> f64 {
        self.tight.foci[0].distance(self.tight.foci[1])
    }
}
