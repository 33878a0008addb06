//! The ways in which a partial road can grow: an arc on the ground, a straight span, or a link to its next stop.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::DVec2;

use super::arc::{Arc, biarc_joint, can_join};
use super::fan::{ArcEnd, Fan};
use super::interval::HeightInterval;
use super::rules::SearchRules;
use super::track::Blockage;
use super::tree::SearchState;
use super::vicinity::{CLOSENESS_COST, MoveSample, Vicinity};
use crate::curve::plan;
use crate::road::{OffsetBand, RecentTurning, SpanKind, SpanRule, Stop};

/// The turns of one step, as shares of the sharpest. The finest lets a road hold a grade across a steep slope.
const TURN_SHARES: [f64; 7] = [0.0, 0.15, -0.15, 0.45, -0.45, 1.0, -1.0];
/// Two of these make a hairpin.
const TIGHT_TURN: f64 = 1.45;
/// Times the price of a radian: what a gentle arc pays, since smoothing straightens it, and what the tightest pays on top.
const GENTLE_TURN_SHARE: f64 = 0.9;
const TIGHT_TURN_SHARE: f64 = 1.0;
const MAX_SAMPLES_PER_STEP: f64 = 16.0;
/// With nothing to get past but the ground, a span that runs on beyond this many places to end is seldom worth it.
const OPEN_LANDINGS: usize = 3;
const LANE_NUMBERS: [f32; 8] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];

pub struct Moves<'a> {
    rules: &'a SearchRules<'a>,
    stops: &'a [Stop],
    pub step_m: f64,
    /// The straight one first.
    pub arcs: Vec<Arc>,
    /// The same arcs: those of the usual length, and any tight ones.
    fans: Vec<Fan>,
    pub sharpest_turn: f64,
    sample_step_m: f64,
    /// If a stop is near the edge, the road may run along it just as near.
    edge_clearance_m: f64,
}

/// A bridge or tunnel under way.
struct OpenSpan {
    kind: SpanKind,
    at: DVec2,
    interval: HeightInterval,
    ground_m: f32,
    length_m: f64,
    /// The part that an embankment or a cutting couldn't do.
    built_m: f64,
    /// The heights at which it could end here, if it can.
    landing: Option<HeightInterval>,
}

impl OpenSpan {
    fn new(kind: SpanKind, from: &SearchState) -> Self {
        Self {
            kind,
            at: from.at.as_dvec2(),
            interval: from.interval,
            ground_m: from.ground_m,
            length_m: 0.0,
            built_m: 0.0,
            landing: None,
        }
    }
}

impl<'a> Moves<'a> {
    /// Steps are as long as the radius and the earthwork allow, but no shorter than `shortest_step_m`.
    pub fn new(rules: &'a SearchRules<'a>, stops: &'a [Stop], shortest_step_m: f64) -> Self {
        let radius_m = rules.limits.min_radius_m;
        let eighth_m = FRAC_PI_4 * radius_m;
        let step_m = (6.0 * rules.limits.max_earthwork_m).clamp(eighth_m / 2.0, eighth_m).max(shortest_step_m);
        // A crease between two samples can hide earthwork in proportion to their distance.
        let earthwork_m = rules.limits.max_earthwork_m;
        let wanted_m = (0.6 * rules.terrain.heights().detail_m()).clamp(0.2 * earthwork_m, 1.2 * earthwork_m);
        let sample_step_m = wanted_m.clamp(step_m / MAX_SAMPLES_PER_STEP, step_m / 2.0);
        let arc =
            |length_m: f64, turn: f64| Arc::new(length_m, turn, (length_m / sample_step_m).ceil().max(2.0) as usize);
        let sharpest_turn = (step_m / radius_m).min(FRAC_PI_4);
        let mut arcs: Vec<Arc> = TURN_SHARES.iter().map(|share| arc(step_m, share * sharpest_turn)).collect();
        if step_m > 1.1 * eighth_m {
            arcs.extend([TIGHT_TURN, -TIGHT_TURN].map(|turn| arc(TIGHT_TURN * radius_m, turn)));
        }
        let insets_m = stops.iter().map(|stop| rules.terrain.heights().inset_m(stop.at));
        let edge_clearance_m =
            insets_m.filter(|&inset_m| inset_m >= rules.limits.width_m / 2.0).fold(f64::INFINITY, f64::min);
        let fans = arcs.chunks(TURN_SHARES.len()).map(|arcs| Fan::new(arcs, &rules.limits)).collect();
        Self { rules, stops, step_m, arcs, fans, sharpest_turn, sample_step_m, edge_clearance_m }
    }

    /// About how many heights are read in growing one state.
    pub fn samples_per_state(&self) -> f64 {
        self.arcs.iter().map(|arc| arc.points.len() as f64).sum::<f64>()
            + self.longest_span_m() / self.span_part_m() / 3.0
    }

    fn longest_span_m(&self) -> f64 {
        let limits = &self.rules.limits;
        [limits.bridge, limits.tunnel].iter().flatten().map(|rule| rule.longest_m).fold(0.0, f64::max)
    }

    fn span_part_m(&self) -> f64 {
        self.sample_step_m.max(self.step_m / 4.0)
    }

    /// For every step from a state.
    pub fn vicinity(&self, from: &SearchState) -> Vicinity<'a> {
        Vicinity::around(self.rules, &self.stops[from.leg.into()..][..2], from, 1.5 * self.step_m)
    }

    fn vicinity_along(&self, from: &SearchState, points: impl IntoIterator<Item = DVec2>) -> Vicinity<'a> {
        let bounds = plan::bounds(points.into_iter().chain([from.at.as_dvec2()]));
        Vicinity::within(self.rules, &self.stops[from.leg.into()..][..2], from, bounds)
    }

    fn to_nearest_stop_m(&self, point: DVec2, leg: u16) -> f64 {
        self.stops[leg.into()..].iter().take(2).map(|stop| stop.at.distance(point)).fold(f64::INFINITY, f64::min)
    }

    /// Checks that a step keeps its clearance from the map's edge and from obstacles.
    fn keep_clearance(&self, from: DVec2, to: DVec2, leg: u16) -> Result<(), Blockage> {
        // A stop may be closer than the clearance, so it tapers there.
        let tapered_m = (0.4 * self.to_nearest_stop_m(to, leg) - self.sample_step_m / 2.0).max(0.0);
        let clearance_m = (0.6 * self.rules.widest_m).min(tapered_m);
        if self.rules.terrain.heights().inset_m(to) < clearance_m.min(self.edge_clearance_m) - 0.01 {
            return Err(Blockage::MapEdge);
        }
        // Forbidden zones already allow for the road's width.
        let spare_cells = (clearance_m / 5.0 / self.rules.terrain.zone_cell_m()).max(0.05);
        if !self.rules.terrain.is_permitted(from, to, spare_cells) {
            return Err(Blockage::Forbidden);
        }
        if self.rules.terrain.is_dry_by(from, to, clearance_m) { Ok(()) } else { Err(Blockage::Obstacle) }
    }

    /// Reports the end of each arc that can be driven, and returns what blocks the straight one.
    ///
    /// Obstacles and other roads are dear to check, and can only make an arc worse. So each is first driven as if
    /// there were none, and is left out unless it `is_promising` then.
    pub fn drive_all(
        &self,
        from: &SearchState,
        vicinity: &Vicinity,
        is_promising: impl Fn(&SearchState) -> bool,
        mut report: impl FnMut(SearchState),
    ) -> Option<Blockage> {
        let (is_open, mut blockage) = (!(vicinity.is_cramped || vicinity.is_built_up()), None);
        for (fan, arcs) in self.fans.iter().zip(self.arcs.chunks(TURN_SHARES.len())) {
            let ends = dispatch!(Level::new(), simd => fan.drive(simd, self.rules, from));
            for (arc, end) in arcs.iter().zip(ends) {
                let is_straight = arc.turn == 0.0;
                match end.map(|end| self.end_of(from, arc, end, vicinity)) {
                    Some(unhindered) if is_open => unhindered.into_iter().for_each(&mut report),
                    _ if is_straight => blockage = self.drive(from, arc, vicinity).map(&mut report).err(),
                    Some(Ok(unhindered)) if is_promising(&unhindered) => {
                        self.drive(from, arc, vicinity).into_iter().for_each(&mut report)
                    }
                    _ => {}
                }
            }
        }
        blockage
    }

    #[inline]
    pub fn drive(&self, from: &SearchState, arc: &Arc, vicinity: &Vicinity) -> Result<SearchState, Blockage> {
        let SearchRules { terrain, limits, costs, .. } = self.rules;
        let (start, heading) = (from.at.as_dvec2(), from.heading.as_dvec2());
        let part_m = (arc.length_m / arc.points.len() as f64) as f32;
        let (climb_m, earthwork_m) = (arc.climb_per_part_m(limits), limits.max_earthwork_m as f32);
        let mut state = ArcEnd { interval: from.interval, ground_m: from.ground_m, level_m: from.level_m, cost: 0.0 };
        let mut previous = start;
        for &offset in &arc.points {
            let point = start + heading.rotate(offset);
            if vicinity.is_cramped {
                self.keep_clearance(previous, point, from.leg)?;
            }
            let ground_m = terrain.heights().height_at(point) as f32;
            let (interval, band) = (state.interval.widened(climb_m), self.rules.band(ground_m, earthwork_m));
            state.interval = interval.within(band);
            if state.interval.is_empty() {
                return Err(if interval.span_past(band) == SpanKind::Tunnel { Blockage::Rise } else { Blockage::Drop });
            }
            if vicinity.is_built_up() {
                let sample = MoveSample {
                    at: point,
                    heading: (point - previous).normalize(),
                    length_m: part_m.into(),
                    span: None,
                };
                let (interval, is_close) = vicinity.admit(self.rules, &sample, state.interval)?;
                state.interval = interval;
                state.cost += if is_close { (CLOSENESS_COST * costs.metre) as f32 * part_m } else { 0.0 };
            }
            let level_m = self.rules.next_level_m(state.level_m, ground_m, climb_m, state.interval);
            state.cost += self.rules.step_cost(part_m, level_m - state.level_m);
            (state.ground_m, state.level_m, previous) = (ground_m, level_m, point);
        }
        self.end_of(from, arc, state, vicinity)
    }

    #[inline]
    fn end_of(&self, from: &SearchState, arc: &Arc, end: ArcEnd, vicinity: &Vicinity) -> Result<SearchState, Blockage> {
        let (SearchRules { terrain, .. }, ArcEnd { interval, ground_m, level_m, cost }) = (self.rules, end);
        let (start, heading) = (from.at.as_dvec2(), from.heading.as_dvec2());
        let point = |index: usize| start + heading.rotate(arc.points[index]);
        let (end, length_m, mut sweep) = (point(arc.points.len() - 1), arc.length_m as f32, from.sweep);
        if vicinity.is_near_band_edge {
            [point((arc.points.len() - 1) / 2), end].into_iter().try_for_each(|at| self.keep_in_band(at, from.leg))?;
        }
        let turning = self.turning_cost(&mut sweep, arc.turn, arc.length_m);
        let earthwork = length_m * self.rules.ledge_cost(vicinity.slope)
            + self.rules.earthwork_cost(length_m, interval, ground_m, vicinity.slope);
        Ok(SearchState {
            at: end.as_vec2(),
            heading: heading.rotate(arc.end_heading).normalize().as_vec2(),
            interval,
            ground_m,
            level_m,
            sweep,
            along_m: from.along_m + length_m,
            cost: from.cost + (cost + turning as f32 + earthwork) * terrain.cost_factor_along(start, end) as f32,
            span: None,
            ..*from
        })
    }

    #[inline]
    fn turning_cost(&self, sweep: &mut RecentTurning, turn: f64, length_m: f64) -> f64 {
        let (costs, tightness) = (&self.rules.costs, turn.abs() * self.rules.limits.min_radius_m / length_m);
        costs.per_radian * turn.abs() * (GENTLE_TURN_SHARE + TIGHT_TURN_SHARE * tightness)
            + costs.curl(sweep, turn, length_m)
    }

    fn keep_in_band(&self, at: DVec2, leg: u16) -> Result<(), Blockage> {
        let is_inside = |band: &OffsetBand| {
            let margin_m = (0.3 * self.rules.limits.width_m).min(0.1 * band.radius_m);
            band.inset_m(at) >= margin_m.min(0.1 * self.to_nearest_stop_m(at, leg))
        };
        if self.rules.offset_band.is_none_or(is_inside) { Ok(()) } else { Err(Blockage::Band) }
    }

    /// Carries a span on to `to`. `None` if it can't go there, or has grown too long.
    #[inline(always)]
    fn extend(&self, crossing: &mut OpenSpan, to: DVec2, part_m: f64, leg: u16, vicinity: &Vicinity) -> Option<()> {
        let SearchRules { terrain, limits, .. } = self.rules;
        let is_near_obstacle =
            match if vicinity.is_cramped { self.keep_clearance(crossing.at, to, leg) } else { Ok(()) } {
                Ok(()) => false,
                // A bridge may land in the very step that takes it off the water.
                Err(Blockage::Obstacle) if crossing.kind == SpanKind::Bridge => {
                    self.keep_clearance(to, to, leg).is_err()
                }
                Err(_) => return None,
            };
        if vicinity.is_near_band_edge {
            self.keep_in_band(to, leg).ok()?;
        }
        let is_over_obstacle = is_near_obstacle && !terrain.is_dry_land(terrain.cell_at(to));
        let ground_m = terrain.heights().height_at(to) as f32;
        let band = match is_over_obstacle {
            true => self.rules.band_over_obstacle(ground_m, self.to_nearest_stop_m(to, leg)),
            false => self.rules.band(ground_m, limits.max_earthwork_m as f32),
        };
        let mut interval =
            crossing.interval.widened((limits.max_grade * part_m) as f32).within_span(crossing.kind, band);
        interval.low_m = interval.low_m.max(terrain.lowest_dry_m());
        if vicinity.is_built_up() {
            let sample = MoveSample {
                at: to,
                heading: (to - crossing.at) / part_m,
                length_m: part_m,
                span: Some(crossing.kind),
            };
            interval = vicinity.admit(self.rules, &sample, interval).ok()?.0;
        }
        let landing = interval.within(band);
        *crossing = OpenSpan {
            at: to,
            interval,
            ground_m,
            length_m: crossing.length_m + part_m,
            built_m: crossing.built_m + if is_over_obstacle || landing.is_empty() { part_m } else { 0.0 },
            landing: (!is_near_obstacle && !landing.is_empty()).then_some(landing),
            ..*crossing
        };
        (!interval.is_empty() && crossing.built_m <= limits.span_rule(crossing.kind)?.longest_m).then_some(())
    }

    fn land(&self, from: &SearchState, crossing: &OpenSpan) -> Option<SearchState> {
        let (interval, length_m) = (crossing.landing?, crossing.length_m as f32);
        let level_m = interval.nearest_to(from.level_m);
        let cost_factor = self.rules.terrain.cost_factor_along(from.at.as_dvec2(), crossing.at) as f32;
        let cost = from.cost
            + cost_factor
                * self.rules.span_cost(crossing.kind, length_m, crossing.built_m as f32, level_m - from.level_m);
        let (at, along_m) = (crossing.at.as_vec2(), from.along_m + length_m);
        Some(SearchState {
            at,
            interval,
            ground_m: crossing.ground_m,
            level_m,
            along_m,
            cost,
            span: Some(crossing.kind),
            ..*from
        })
    }

    /// Whether a bridge straight on could reach a road that can only be crossed on one.
    pub fn is_road_to_span_ahead(&self, from: &SearchState, vicinity: &Vicinity) -> bool {
        let (at, heading) = (from.at.as_dvec2(), from.heading.as_dvec2());
        let reaches = |rule: SpanRule| vicinity.calls_for_span_between(at, at + heading * rule.longest_m);
        self.rules.limits.bridge.is_some_and(reaches)
    }

    /// Runs a bridge or tunnel straight on, and reports the places where it could end, about a step apart.
    pub fn span(&self, from: &SearchState, kind: SpanKind, mut report: impl FnMut(SearchState)) {
        let Some(rule) = self.rules.limits.span_rule(kind) else { return };
        let (reach_m, part) = (self.span_reach_m(rule.longest_m), from.heading.as_dvec2() * self.span_part_m());
        let (start, part_m) = (from.at.as_dvec2(), part.length());
        let end = start + from.heading.as_dvec2() * (reach_m + part_m);
        let unlandable_m = dispatch!(Level::new(), simd => self.unlandable_m(simd, from, kind, rule.longest_m));
        if unlandable_m > rule.longest_m {
            return;
        }
        let vicinity = self.vicinity_along(from, [end]);
        let passes_road = vicinity.calls_for_span_between(start, end);
        let (mut crossing, mut last_landing_m) = (OpenSpan::new(kind, from), None);
        let is_open = !(vicinity.is_cramped || vicinity.is_near_band_edge || vicinity.is_built_up());
        let mut landings_left = if is_open { OPEN_LANDINGS } else { usize::MAX };
        if is_open {
            let mut interval = from.interval.widened((self.rules.limits.max_grade * unlandable_m) as f32);
            interval.low_m = interval.low_m.max(self.rules.terrain.lowest_dry_m());
            let at = start + from.heading.as_dvec2() * unlandable_m;
            crossing = OpenSpan { at, interval, length_m: unlandable_m, built_m: unlandable_m, ..crossing };
        }
        while landings_left > 0 && crossing.length_m < if last_landing_m.is_some() { rule.longest_m } else { reach_m } {
            let next = crossing.at + part;
            if self.extend(&mut crossing, next, part_m, from.leg, &vicinity).is_none() {
                return;
            }
            let is_still_approaching = passes_road && crossing.built_m == 0.0;
            if crossing.landing.is_some()
                && !is_still_approaching
                && crossing.length_m >= last_landing_m.unwrap_or(0.0) + self.step_m
            {
                // Past the first landing the deck is held up, or the bore down, by choice, and that is built too.
                crossing.built_m += last_landing_m.map_or(0.0, |last_m| crossing.length_m - last_m);
                (last_landing_m, landings_left) = (Some(crossing.length_m), landings_left - 1);
                self.land(from, &crossing).into_iter().for_each(&mut report);
            }
        }
    }

    /// How far a span straight on is too deep or too high to end, whatever its grade. It looks a little beyond `most_m`.
    #[inline(always)]
    fn unlandable_m<S: Simd>(&self, simd: S, from: &SearchState, kind: SpanKind, most_m: f64) -> f64 {
        let (SearchRules { terrain, limits, .. }, part_m) = (self.rules, self.span_part_m());
        let (sign, nearest_m) =
            if kind == SpanKind::Tunnel { (1.0, from.interval.high_m) } else { (-1.0, from.interval.low_m) };
        let mut parts = 0;
        while f64::from(parts) * part_m <= most_m {
            let along_m = (f32x8::load_array(simd, LANE_NUMBERS) + parts as f32) * part_m as f32;
            let offsets_m = [along_m * from.heading.x, along_m * from.heading.y];
            let beyond_m = terrain.heights().heights_around(from.at.as_dvec2(), offsets_m, nearest_m) * sign;
            let is_unlandable = beyond_m.simd_gt(along_m * limits.max_grade as f32 + limits.max_earthwork_m as f32);
            parts += is_unlandable.to_bitmask().trailing_ones();
            if !is_unlandable.all_true() {
                break;
            }
        }
        f64::from(parts) * part_m
    }

    /// A span's move includes its approach and the clearance on both banks.
    fn span_reach_m(&self, longest_m: f64) -> f64 {
        longest_m + self.step_m + 2.0 * self.rules.limits.widest_m()
    }

    fn near_m(&self) -> f64 {
        3.0 * self.step_m.max(self.rules.limits.min_radius_m)
    }

    /// One arc to a point, on the ground if it can be, or else as a span.
    fn arc_to(&self, from: &SearchState, to: DVec2) -> Option<SearchState> {
        let (at, heading) = (from.at.as_dvec2(), from.heading.as_dvec2());
        let arc = can_join(at, heading, to, self.rules.limits.min_radius_m)
            .then(|| Arc::joining(at, heading, to, self.sample_step_m))?;
        let vicinity = self.vicinity_along(from, arc.points.iter().map(|&offset| at + heading.rotate(offset)));
        // A track keeps only the heights at the ends of a move, so a long one would hide how it crossed a road.
        let on_ground = self.drive(from, &arc, &vicinity);
        if on_ground.is_ok() && vicinity.has_roads() && arc.length_m > 1.6 * self.near_m() {
            return None;
        }
        on_ground.map_or_else(
            |blockage| {
                let mut crossing = OpenSpan::new(blockage.span()?, from);
                let rule = self.rules.limits.span_rule(crossing.kind)?;
                if !(from.span.is_none() && arc.length_m <= self.span_reach_m(rule.longest_m)) {
                    return None;
                }
                arc.points.iter().try_for_each(|&offset| {
                    self.extend(
                        &mut crossing,
                        at + heading.rotate(offset),
                        arc.length_m / arc.points.len() as f64,
                        from.leg,
                        &vicinity,
                    )
                })?;
                let landed = self.land(from, &crossing)?;
                let cost = landed.cost + (self.rules.costs.per_radian * arc.turn.abs()) as f32;
                Some(SearchState { heading: heading.rotate(arc.end_heading).as_vec2(), cost, ..landed })
            },
            Some,
        )
    }

    /// The states after each of two arcs that arrive at a point on a heading.
    pub fn biarc(&self, from: &SearchState, to: DVec2, heading: DVec2) -> Option<[SearchState; 2]> {
        let (at, leave) = (from.at.as_dvec2(), from.heading.as_dvec2());
        let joint = biarc_joint(at, leave, to, heading)?;
        let can_arrive = can_join(to, -heading, joint, self.rules.limits.min_radius_m);
        let joint = can_arrive.then(|| self.arc_to(from, joint))??;
        Some([joint, self.arc_to(&joint, to)?])
    }

    /// Reaches the next stop exactly, if it is near or straight ahead: by one arc, or by two if that is what its
    /// heading takes. Gives the state between the two arcs, if any, and the state at the stop.
    pub fn link(&self, from: &SearchState) -> Option<(Option<SearchState>, SearchState)> {
        let next = usize::from(from.leg) + 1;
        let (stop, at, heading) = (&self.stops[next], from.at.as_dvec2(), from.heading.as_dvec2());
        let chord = stop.at - at;
        let is_near = chord.length() <= self.near_m();
        let is_ahead = heading.perp_dot(chord).abs() < self.step_m / 2.0
            && chord.length() <= self.span_reach_m(self.longest_span_m());
        if !(is_near || is_ahead) {
            return None;
        }
        let allowed: HeightInterval = self.rules.band_at(stop, next + 1 == self.stops.len());
        // No arc is longer than half a circle.
        if f64::from(from.interval.gap_m(allowed)) > self.rules.limits.max_grade * FRAC_PI_2 * chord.length() {
            return None;
        }
        // One arc arrives on the mirror image of its first heading in the chord.
        let one_arc_heading = 2.0 * heading.project_onto(chord) - heading;
        let (joint, mut arrived) = match stop.heading.filter(|fixed| fixed.distance(one_arc_heading) > 0.01) {
            Some(fixed) => self.biarc(from, stop.at, fixed).map(|[joint, arrived]| (Some(joint), arrived))?,
            None => (None, self.arc_to(from, stop.at)?),
        };
        // The slack covers f32's rounding when the height is fixed.
        if arrived.interval.gap_m(allowed) >= 0.01 {
            return None;
        }
        arrived.interval = HeightInterval {
            low_m: allowed.nearest_to(arrived.interval.low_m),
            high_m: allowed.nearest_to(arrived.interval.high_m),
        };
        let level_m = arrived.interval.nearest_to(arrived.level_m);
        arrived.cost += self.rules.marginal_climb_cost() * (level_m - arrived.level_m).abs();
        (arrived.level_m, arrived.leg) = (level_m, arrived.leg + 1);
        Some((joint, arrived))
    }
}
