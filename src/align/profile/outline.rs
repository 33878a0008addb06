//! A rough profile, which says where bridges and tunnels pay.
//!
//! A span costs the same however far it is from the ground, so that choice is not convex. Dynamic programming over a
//! grid of heights makes it, and leaves the exact heights to the convex solver.

use glam::Vec3Swizzles;

use super::problem::{PointRule, ProfileProblem, StretchRule};
use super::spans::Depth;
use crate::road::{CostWeights, GradeRule, Limits, SpanKind};

/// The steepest grade rises this many levels from one station to the next.
const LEVELS_PER_STEP: usize = 2;
const MAX_STATES: f64 = 2e6;
/// On a drawn road, a span costs this many times the deepest earthwork, and a metre of rise or fall this many m².
const SPAN_COST: f64 = 1.3;
const CLIMB_COST_M2: f64 = 12.0;
/// For each metre of road and each metre of height, beyond what is allowed.
const BREACH_COST: f64 = 200.0;

impl ProfileProblem<'_> {
    pub(super) fn outline(&self, limits: &Limits) -> Vec<Depth> {
        let (spline, heights) = (&self.line.spline, self.terrain.heights());
        let pins = || {
            self.points.iter().filter_map(|point| match point.rule {
                PointRule::Pinned(height_m) | PointRule::OnGround(height_m) | PointRule::Near(height_m) => {
                    Some((point.at_m, height_m))
                }
                _ => None,
            })
        };
        let known_m = spline
            .stations(self.spacing_m())
            .map(|at_m| heights.height_at(spline.point_at(at_m).xy()))
            .chain(pins().map(|(_, height_m)| height_m));
        let [lowest_m, highest_m] =
            known_m.fold([f64::MAX, f64::MIN], |[low_m, high_m], own_m| [low_m.min(own_m), high_m.max(own_m)]);
        if lowest_m > highest_m {
            return Vec::new();
        }
        let (floor_m, range_m) =
            (lowest_m - limits.max_earthwork_m, highest_m - lowest_m + 2.0 * limits.max_earthwork_m);
        let rise_per_level = 0.9 * limits.max_grade / LEVELS_PER_STEP as f64;
        let stations_m: Vec<f64> = spline
            .stations(self.spacing_m().max((self.length_m() * range_m / rise_per_level / MAX_STATES).sqrt()))
            .collect();
        let (step_m, level_m) = (stations_m[1], stations_m[1] * rise_per_level);
        let levels = (range_m / level_m).ceil().min(MAX_STATES / stations_m.len() as f64) as usize + 1;
        let routed = CostWeights::of(&self.request.class, self.request.lambda).filter(|_| !self.request.is_drawn());
        let per_level =
            level_m * routed.map_or(CLIMB_COST_M2, |weights| weights.in_earthwork_m2(weights.per_climbed_m));

        let (mut costs, mut came_from) = (vec![0.0; levels], Vec::with_capacity(stations_m.len() * levels));
        for &at_m in &stations_m {
            let is_level = self.rules_at(at_m).any(|rule| rule == StretchRule::Grade(GradeRule::Level));
            let (reach, cost_of) =
                (if is_level { 0 } else { LEVELS_PER_STEP }, self.cost_at(at_m, limits, routed.as_ref()));
            let pinned_m: Vec<f64> = pins()
                .filter(|(pin_m, _)| (pin_m - at_m).abs() <= step_m / 2.0)
                .map(|(_, height_m)| height_m)
                .collect();
            let cheapest = |level: usize| {
                let (mut best, mut from) = (costs[level], level);
                for (before, so_far) in
                    costs.iter().enumerate().take(level + reach + 1).skip(level.saturating_sub(reach))
                {
                    let cost = so_far + per_level * before.abs_diff(level) as f64;
                    (best, from) = if cost < best { (cost, before) } else { (best, from) };
                }
                came_from.push((from as isize - level as isize) as i8);
                let height_m = floor_m + level as f64 * level_m;
                let missed_m: f64 = pinned_m.iter().map(|pin_m| (height_m - pin_m).abs()).sum();
                best + step_m * cost_of(height_m) + self.length_m() * BREACH_COST * missed_m
            };
            costs = (0..levels).map(cheapest).collect();
        }
        let mut level = (0..levels).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
        let mut depths = Vec::new();
        for (station, &at_m) in stations_m.iter().enumerate().rev() {
            depths.push(self.depth(at_m, spline.point_at(at_m).xy(), floor_m + level as f64 * level_m));
            level = level.saturating_add_signed(came_from[station * levels + level].into());
        }
        depths.reverse();
        depths
    }

    /// Of a metre of road, by its height.
    fn cost_at(&self, at_m: f64, limits: &Limits, routed: Option<&CostWeights>) -> impl Fn(f64) -> f64 {
        let at = self.line.spline.point_at(at_m).xy();
        let (ground_m, water_m) = (self.terrain.heights().height_at(at), f64::from(self.terrain.lowest_dry_m()));
        let is_free = self.rules_at(at_m).any(|rule| rule == StretchRule::Grade(GradeRule::Free));
        let is_grounded = !is_free && self.forced_span_at(at_m).is_none() && self.terrain.is_dry_by(at, at, 0.0);
        let earthwork = |depth_m: f64| depth_m * (1.0 + depth_m * limits.side_slope_run / limits.width_m);
        let [bridge, tunnel] = [SpanKind::Bridge, SpanKind::Tunnel].map(|kind| {
            let rule = limits.span_rule(kind).filter(|_| self.may_span_at(at_m, kind))?;
            Some(routed.map_or(SPAN_COST * earthwork(limits.max_earthwork_m), |weights| {
                weights.in_earthwork_m2(rule.cost_per_m)
            }))
        });
        move |height_m| {
            let (above_m, submerged) = (height_m - ground_m, BREACH_COST * (water_m - height_m).max(0.0));
            let beyond_m = above_m.abs() - limits.max_earthwork_m;
            submerged
                + match if above_m > 0.0 { bridge } else { tunnel } {
                    _ if !is_grounded => 0.0,
                    Some(span) if beyond_m > 0.0 => span + 0.1 * beyond_m,
                    _ => earthwork(above_m.abs()) + BREACH_COST * beyond_m.max(0.0),
                }
        }
    }
}
