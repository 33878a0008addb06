//! The ways in which a partial road can grow: an arc on the ground, a straight span, or a link to its next stop.

use std::f64::consts::FRAC_PI_4;

use glam::DVec2;

use super::arc::{Arc, biarc_joint, can_join};
use super::reach::Reach;
use super::rules::Rules;
use super::tree::State;
use crate::route::{SpanKind, Stop};

/// The turns of one step, as shares of the sharpest. The finest lets a road hold a grade across a steep slope.
const TURN_SHARES: [f64; 7] = [0.0, 0.15, -0.15, 0.45, -0.45, 1.0, -1.0];
/// Two of these make a hairpin.
const TIGHT_TURN: f64 = 1.45;
const MAX_SAMPLES_PER_STEP: f64 = 16.0;

pub struct Moves<'a> {
    rules: &'a Rules<'a>,
    stops: &'a [Stop],
    pub step_m: f64,
    /// The straight one first.
    pub arcs: Vec<Arc>,
    pub sharpest_turn: f64,
    sample_step_m: f64,
}

impl<'a> Moves<'a> {
    /// Steps are as long as the radius and the earthwork allow, but no shorter than `shortest_step_m`.
    pub fn new(rules: &'a Rules<'a>, stops: &'a [Stop], shortest_step_m: f64) -> Self {
        let radius_m = rules.limits.min_radius_m;
        let eighth_m = FRAC_PI_4 * radius_m;
        let step_m = (6.0 * rules.limits.max_earthwork_m).clamp(eighth_m / 2.0, eighth_m).max(shortest_step_m);
        // A crease between two samples can hide earthwork in proportion to their distance.
        let wanted_m = (0.6 * rules.terrain.heights().detail_m()).min(1.2 * rules.limits.max_earthwork_m);
        let sample_step_m = wanted_m.clamp(step_m / MAX_SAMPLES_PER_STEP, step_m / 2.0);
        let arc =
            |length_m: f64, turn: f64| Arc::new(length_m, turn, (length_m / sample_step_m).ceil().max(2.0) as usize);
        let sharpest_turn = (step_m / radius_m).min(FRAC_PI_4);
        let mut arcs: Vec<Arc> = TURN_SHARES.iter().map(|share| arc(step_m, share * sharpest_turn)).collect();
        if step_m > 1.1 * eighth_m {
            arcs.extend([TIGHT_TURN, -TIGHT_TURN].map(|turn| arc(TIGHT_TURN * radius_m, turn)));
        }
        Self { rules, stops, step_m, arcs, sharpest_turn, sample_step_m }
    }

    /// About how many heights are read in growing one state.
    pub fn samples_per_state(&self) -> f64 {
        let limits = &self.rules.limits;
        let longest_span_m =
            [limits.bridge, limits.tunnel].iter().flatten().map(|rule| rule.longest_m).fold(0.0, f64::max);
        self.arcs.iter().map(|arc| arc.points.len() as f64).sum::<f64>() + longest_span_m / self.span_part_m() / 3.0
    }

    fn span_part_m(&self) -> f64 {
        self.sample_step_m.max(self.step_m / 4.0)
    }

    /// Whether anything but the grade and the earthwork could stop a move of up to `length_m` from here.
    pub fn is_cramped(&self, from: &State, length_m: f64) -> bool {
        let (at, reach_m) = (from.at.as_dvec2(), length_m + self.rules.limits.widest_m());
        self.inset_m(at) < reach_m || self.rules.terrain.is_obstacle_near(at - reach_m, at + reach_m)
    }

    fn inset_m(&self, point: DVec2) -> f64 {
        point.min(self.rules.terrain.heights().extent_m() - point).min_element()
    }

    /// How far the centre line keeps from obstacles and the map's edge. A stop may be closer, so it tapers there.
    fn berth_m(&self, point: DVec2, leg: u16) -> f64 {
        let to_stop_m =
            self.stops[leg.into()..].iter().take(2).map(|stop| stop.at.distance(point)).fold(f64::INFINITY, f64::min);
        (0.6 * self.rules.limits.widest_m()).min(0.4 * to_stop_m - self.sample_step_m / 2.0).max(0.0)
    }

    /// On failure, gives the span that might get past what stopped it.
    #[inline]
    pub fn drive(&self, from: &State, arc: &Arc, is_cramped: bool) -> Result<State, Option<SpanKind>> {
        let Rules { terrain, limits, prices } = self.rules;
        let (start, heading) = (from.at.as_dvec2(), from.heading.as_dvec2());
        let part_m = (arc.length_m / arc.points.len() as f64) as f32;
        let (climb_m, earthwork_m) = (limits.max_grade as f32 * part_m, limits.max_earthwork_m as f32);
        let mut state = State { span: None, along_m: from.along_m + arc.length_m as f32, ..*from };
        let mut previous = start;
        for &offset in &arc.points {
            let point = start + heading.rotate(offset);
            if is_cramped {
                let berth_m = self.berth_m(point, from.leg);
                if self.inset_m(point) < berth_m - 0.01 {
                    return Err(None);
                }
                if !terrain.is_clear_by(previous, point, berth_m) {
                    return Err(Some(SpanKind::Bridge));
                }
            }
            let ground_m = terrain.heights().height_at(point) as f32;
            let (reach, band) = (state.reach.widened(climb_m), self.rules.band(ground_m, earthwork_m));
            state.reach = reach.within(band);
            if state.reach.is_empty() {
                return Err(Some(reach.span_past(band)));
            }
            state.cost += self.rules.step_cost(part_m, ground_m - state.ground_m);
            (state.ground_m, previous) = (ground_m, point);
        }
        // Tight bends cost more for each degree than easy ones.
        let tightness = arc.turn.abs() * limits.min_radius_m / arc.length_m;
        state.cost += (prices.per_radian * arc.turn.abs() * (0.6 + 0.6 * tightness)) as f32
            + self.rules.earthwork_cost(arc.length_m as f32, state.reach, state.ground_m);
        (state.at, state.heading) = (previous.as_vec2(), heading.rotate(arc.end_heading).normalize().as_vec2());
        Ok(state)
    }

    /// Runs a bridge or tunnel straight on, and reports the places where it could end, about a step apart.
    pub fn span(&self, from: &State, kind: SpanKind, mut land: impl FnMut(State)) {
        let Rules { terrain, limits, .. } = self.rules;
        let Some(rule) = limits.span_rule(kind) else { return };
        let (start, heading) = (from.at.as_dvec2(), from.heading.as_dvec2());
        let part_m = self.span_part_m();
        let is_cramped = self.is_cramped(from, rule.longest_m + self.step_m);
        let (mut reach, mut built_m, mut last_landing_m) = (from.reach, 0.0, 0.0);
        for part in 1..=((rule.longest_m + self.step_m) / part_m) as u32 {
            let length_m = f64::from(part) * part_m;
            let point = start + heading * length_m;
            let (mut is_near_obstacle, mut is_over_obstacle) = (false, false);
            if is_cramped {
                let berth_m = self.berth_m(point, from.leg);
                is_near_obstacle = !terrain.is_clear_by(point - heading * part_m, point, berth_m);
                is_over_obstacle = is_near_obstacle && !terrain.is_open(terrain.cell_at(point));
                if self.inset_m(point) < berth_m.max(0.01) || (is_near_obstacle && kind == SpanKind::Tunnel) {
                    return;
                }
            }
            let ground_m = terrain.heights().height_at(point) as f32;
            let band = if is_over_obstacle {
                self.rules.band_over_obstacle(ground_m)
            } else {
                self.rules.band(ground_m, limits.max_earthwork_m as f32)
            };
            reach = reach.widened((limits.max_grade * part_m) as f32).within_span(kind, band);
            reach.low_m = reach.low_m.max(terrain.lowest_dry_m());
            let landing = reach.within(band);
            if reach.is_empty() || built_m > rule.longest_m || (last_landing_m > 0.0 && length_m > rule.longest_m) {
                return;
            } else if landing.is_empty() || is_near_obstacle {
                built_m += part_m;
            } else if length_m >= last_landing_m + self.step_m {
                // Past the first landing the deck is held up, or the bore down, by choice, and that is built too.
                built_m += if last_landing_m > 0.0 { length_m - last_landing_m } else { 0.0 };
                last_landing_m = length_m;
                let rise_m = landing.gap_m(from.reach);
                let cost = from.cost + self.rules.span_cost(kind, length_m as f32, built_m as f32, rise_m);
                let along_m = from.along_m + length_m as f32;
                land(State { at: point.as_vec2(), reach: landing, ground_m, along_m, cost, span: Some(kind), ..*from });
            }
        }
    }

    /// Reaches the next stop exactly, if it is near: by one arc, or by two if its heading is fixed.
    /// Gives the state between the two arcs, if any, and the state at the stop.
    pub fn link(&self, from: &State) -> Option<(Option<State>, State)> {
        let next = usize::from(from.leg) + 1;
        let (stop, radius_m) = (&self.stops[next], self.rules.limits.min_radius_m);
        if stop.at.distance(from.at.as_dvec2()) > (3.0 * self.step_m).max(3.0 * radius_m) {
            return None;
        }
        let arc_to = |from: &State, to: DVec2| {
            let (at, heading) = (from.at.as_dvec2(), from.heading.as_dvec2());
            can_join(at, heading, to, radius_m)
                .then(|| self.drive(from, &Arc::joining(at, heading, to, self.sample_step_m), true).ok())?
        };
        let joint = match stop.heading {
            Some(heading) => {
                Some(arc_to(from, biarc_joint(from.at.as_dvec2(), from.heading.as_dvec2(), stop.at, heading)?)?)
            }
            None => None,
        };
        let mut arrived = arc_to(joint.as_ref().unwrap_or(from), stop.at)?;
        let allowed: Reach = self.rules.band_at(stop, next + 1 == self.stops.len());
        // The slack covers f32's rounding when the height is fixed.
        (arrived.reach.gap_m(allowed) < 0.01).then_some(())?;
        arrived.reach =
            Reach { low_m: allowed.nearest_to(arrived.reach.low_m), high_m: allowed.nearest_to(arrived.reach.high_m) };
        arrived.leg += 1;
        Some((joint, arrived))
    }
}
