//! What makes a road dear, in metres of straight road on level ground. The search and the smoother minimise these
//! same terms, and the price of the finished spline chooses among their results.

use glam::{DVec2, Vec3Swizzles};

use super::class::Class;
use super::limits::Limits;
use super::metric::Lambda;
use super::span::{Span, SpanKind};
use super::summary::ProfilePoint;
use super::template::Template;
use crate::real::Real;
use crate::terrain::{Heightmap, Terrain};

/// Turning through a radian costs as much as this many tightest radii of road. It is what stops a road wobbling.
const TURN_COST_RADII: f64 = 1.6;
/// For a metre of road on the tightest radius. It grows with the square of the curvature.
const TIGHTNESS_COST: f64 = 2.0;
/// A hairpin turns no further than this. Each radian beyond it costs this many radians more.
const MAX_SWEEP_RAD: f64 = 3.7;
const CURL_COST: f64 = 10.0;
/// A bend is forgotten over this many tightest radii of road.
const SWEEP_MEMORY_RADII: f64 = 40.0;
/// For a metre of road whose section in cut or fill is a square of its own width.
const EARTHWORK_COST: f64 = 0.35;
/// For a metre of road that is all on walls, times the hillside's slope.
const WALL_COST: f64 = 2.2;
/// As shares of an embankment's own steepness: where walls begin, and how much steeper it gets until all is wall.
const FIRST_WALL_STEEPNESS: f64 = 0.6;
const WALL_STEEPNESS_RANGE: f64 = 0.45;
/// Abutments and portals cost as much as this many widths of the span, which keeps a road from hopping every ditch.
const SPAN_END_WIDTHS: f64 = 3.0;
/// For the approaches of a span, which are at their deepest.
const SPAN_EARTHWORK_COST: f64 = 0.8;

/// The metric alone hardly tells a rolling road from a level one until λ is in the hundreds. So each metre of rise or
/// fall also costs up to this many metres of road, and half as many at this λ.
const MAX_CLIMB_COST: f64 = 5.0;
const HALF_CLIMB_COST_LAMBDA: f64 = 10.0;

/// Each part is in metres of straight, level road.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Price {
    pub length: f64,
    /// What λ adds for the road's own rise and fall.
    pub climbing: f64,
    pub turning: f64,
    /// For turning further than a hairpin does.
    pub curling: f64,
    pub earthwork: f64,
    /// For holding the road on a hillside that is too steep for an embankment.
    pub walls: f64,
    pub spans: f64,
    /// Negative on preferred ground.
    pub zones: f64,
}

/// The price of each thing that a road of one class can do.
#[derive(Clone, Copy, Debug)]
pub struct CostWeights {
    pub lambda: Lambda,
    /// The cost of a typical metre, climbing included.
    pub metre: f64,
    /// For a metre of rise or fall, on top of the metric.
    pub per_climbed_m: f64,
    pub per_radian: f64,
    /// For a metre of road, times the square of its curvature.
    pub tightness: f64,
    per_m3: f64,
    limits: Limits,
    template: Template,
}

/// How far a road has lately turned to the left and to the right, which tells a hairpin from a curl.
#[derive(Clone, Copy, Default)]
pub struct RecentTurning {
    left_rad: f32,
    right_rad: f32,
}

impl CostWeights {
    /// `None` for a class with no limits, whose price is the metric alone.
    pub fn of(class: &Class, lambda: Lambda) -> Option<Self> {
        let (limits, template) = (class.limits()?, class.template());
        Some(Self {
            lambda,
            metre: lambda.step_cost(DVec2::X, limits.max_grade.min(0.15) / 2.0),
            per_climbed_m: MAX_CLIMB_COST * f64::from(lambda) / (f64::from(lambda) + HALF_CLIMB_COST_LAMBDA),
            per_radian: TURN_COST_RADII * limits.min_radius_m.max(10.0),
            tightness: TIGHTNESS_COST * limits.min_radius_m.powi(2),
            per_m3: EARTHWORK_COST / limits.width_m.max(limits.max_earthwork_m / 2.0).powi(2),
            limits,
            template,
        })
    }

    /// For a metre of road that is `above_m` over a hillside with this slope.
    #[inline(always)]
    pub fn earthwork<R: Real<f64>>(&self, above_m: R, slope: R) -> R {
        self.template.area_on_plane_m2(above_m, slope) * self.per_m3
    }

    /// The area between road and ground, seen from the side, that has this price.
    pub fn in_earthwork_m2(&self, price: f64) -> f64 {
        price / (self.per_m3 * self.limits.width_m)
    }

    /// For a metre of road. An embankment can't stand on ground that is nearly as steep as its own face.
    #[inline(always)]
    pub fn walls<R: Real<f64>>(&self, slope: R) -> R {
        let beyond = slope * self.template.side_slope_runs.fill - FIRST_WALL_STEEPNESS;
        let share = (beyond * WALL_STEEPNESS_RANGE.recip()).at_least(0.0).at_most(1.0);
        slope * WALL_COST * share * share * (share * -2.0 + 3.0)
    }

    /// How far to each side of the centre line the hillside is read.
    pub fn hillside_reach_m(&self) -> f64 {
        1.5 * self.limits.width_m
    }

    /// The ground's gradient across the road and its side slopes. A void counts as level.
    #[inline]
    pub fn hillside(&self, heights: &Heightmap, at: DVec2) -> DVec2 {
        let reach_m = self.hillside_reach_m();
        let along = |axis: DVec2| heights.height_at(at + axis * reach_m) - heights.height_at(at - axis * reach_m);
        DVec2::new(along(DVec2::X), along(DVec2::Y)).map(|rise_m| if rise_m.is_nan() { 0.0 } else { rise_m })
            / (2.0 * reach_m)
    }

    /// On top of its length and climbing. Only the part that an embankment or a cutting can't do counts as `built_m`.
    pub fn span(&self, kind: SpanKind, length_m: f64, built_m: f64) -> f64 {
        let premium = self.limits.span_rule(kind).map_or(0.0, |rule| rule.cost_per_m - 1.0);
        premium * (built_m + SPAN_END_WIDTHS * self.limits.width_m) + SPAN_EARTHWORK_COST * length_m
    }

    /// Whether a road of this price turns so far beyond a hairpin that it reads as a curl.
    pub fn is_curled(&self, price: &Price) -> bool {
        price.curling > 0.5 * CURL_COST * self.per_radian
    }

    /// Carries `sweep` through a bend, and returns what curling costs there.
    #[inline]
    pub fn curl(&self, sweep: &mut RecentTurning, turn_rad: f64, length_m: f64) -> f64 {
        let kept = (1.0 - length_m / (SWEEP_MEMORY_RADII * self.limits.min_radius_m)).max(0.0) as f32;
        sweep.left_rad = (sweep.left_rad * kept + turn_rad as f32).max(0.0);
        sweep.right_rad = (sweep.right_rad * kept - turn_rad as f32).max(0.0);
        let swept_rad = f64::from(if turn_rad > 0.0 { sweep.left_rad } else { sweep.right_rad });
        CURL_COST * self.per_radian * (swept_rad - MAX_SWEEP_RAD).clamp(0.0, turn_rad.abs())
    }
}

impl Price {
    pub fn of(stations: &[ProfilePoint], spans: &[Span], class: &Class, lambda: Lambda, terrain: &Terrain) -> Self {
        let (weights, mut price, mut sweep) =
            (CostWeights::of(class, lambda), Self::default(), RecentTurning::default());
        for pair in stations.windows(2) {
            let (step, middle) = (pair[1].position - pair[0].position, pair[0].position.midpoint(pair[1].position));
            let (before, run_m) = (price.total(), step.xy().length());
            price.length += step.length();
            price.climbing += lambda.step_cost(step.xy(), step.z) - step.length();
            if let Some(weights) = &weights {
                price.climbing += weights.per_climbed_m * step.z.abs();
                let turn_rad = pair[0].forward.perp_dot(pair[1].forward).clamp(-1.0, 1.0);
                price.turning +=
                    weights.per_radian * turn_rad.abs() + weights.tightness * turn_rad * turn_rad / run_m.max(1e-9);
                price.curling += weights.curl(&mut sweep, turn_rad, run_m);
                if pair[0].span.is_none() {
                    let slope = weights.hillside(terrain.heights(), middle.xy()).length();
                    price.earthwork +=
                        run_m * weights.earthwork(pair[0].earthwork_m().midpoint(pair[1].earthwork_m()), slope);
                    price.walls += run_m * weights.walls(slope);
                }
            }
            price.zones += (price.total() - before) * (terrain.cost_factor_at(middle.xy()) - 1.0);
        }
        for (span, weights) in spans.iter().filter_map(|span| Some((span, weights.as_ref()?))) {
            price.spans += weights.span(span.kind, span.to_m - span.from_m, span.to_m - span.from_m);
        }
        price
    }

    pub fn total(&self) -> f64 {
        self.length
            + self.climbing
            + self.turning
            + self.curling
            + self.earthwork
            + self.walls
            + self.spans
            + self.zones
    }
}

impl std::ops::AddAssign for Price {
    fn add_assign(&mut self, other: Self) {
        self.length += other.length;
        self.climbing += other.climbing;
        self.turning += other.turning;
        self.curling += other.curling;
        self.earthwork += other.earthwork;
        self.walls += other.walls;
        self.spans += other.spans;
        self.zones += other.zones;
    }
}

#[cfg(test)]
mod tests;
