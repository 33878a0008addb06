//! A* on the lattice, outwards from a stop, with heights but with no turning circle.
//!
//! Where the ground outruns the grade it pays for the length that is lacking, as if switchbacks were fitted in there.
//! The sixteen steps from a node are taken together, with one in each lane.

use std::f32::consts::FRAC_PI_8;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x16, mask32x16};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::interval::HeightInterval;
use super::lattice::{Lattice, LatticeNode, Passability};
use super::rules::SearchRules;
use crate::curve::plan;
use crate::real;
use crate::road::SpanKind;
use crate::route::queue::Queue;
use crate::task::{Cancelled, Task, Visits};

const LANES: usize = 16;
/// Anticlockwise, so that neighbours in the list are neighbours in direction.
const DIRECTIONS: [[i32; 2]; LANES] = [
    [1, 0],
    [2, 1],
    [1, 1],
    [1, 2],
    [0, 1],
    [-1, 2],
    [-1, 1],
    [-2, 1],
    [-1, 0],
    [-2, -1],
    [-1, -1],
    [-1, -2],
    [0, -1],
    [1, -2],
    [1, -1],
    [2, -1],
];

/// The lanes whose step is a knight's move. Its middle lies between the ends of the steps to either side.
const KNIGHTS: u64 = 0xAAAA;

/// Length that has to be fitted in as switchbacks costs this many times plain length…
const LACKING_LENGTH_COST: f32 = 1.15;
/// …and, like a sharp turn, up to this many times more again where the slope is too steep for a hairpin.
const STEEP_HAIRPIN_COST: f32 = 2.0;
/// Of the earthwork between nodes, the share that a real road can't dodge.
const EARTHWORK_SHARE: f32 = 0.5;
/// How far the road may be from a node, in steps.
const OFF_NODE_SHARE: f32 = 0.45;
/// The ceiling of a node that is settled or off the ground. No step is even tried towards it.
const CLOSED: f32 = -1.0;

/// How much ground a wavefront covers.
#[derive(Clone, Copy)]
pub enum Spread<'a> {
    /// That on any way from one of `far_ends` which costs up to `slack` times the best.
    Towards {
        far_ends: &'a [DVec2],
        slack: f32,
    },
    Everywhere,
    /// All but what would take switchbacks on a slope that has no room for them.
    WhereHairpinsFit,
}

#[derive(Clone, Copy)]
pub struct NodeLabel<R = f32> {
    pub cost: R,
    /// The heights from which the stop can be reached at that cost.
    pub interval: HeightInterval<R>,
    /// The height that its climbing has been paid up to.
    pub level_m: R,
}

/// The ground at the end of a step, or of half of one.
#[derive(Clone, Copy)]
struct GroundSample<R> {
    ground_m: R,
    slope: R,
    ledge_cost: R,
}

struct Steps {
    offsets: [isize; LANES],
    east_m: [f32; LANES],
    north_m: [f32; LANES],
    lengths_m: [f32; LANES],
    /// For each direction that a node was reached in, what turning into each lane costs.
    turn_costs: [[f32; LANES]; LANES],
}

pub struct Wavefront<'a> {
    rules: &'a SearchRules<'a>,
    lattice: &'a Lattice,
    stop: DVec2,
    spread: Spread<'a>,
    steps: Steps,
    labels: Vec<NodeLabel>,
    /// The lane that each node was reached in.
    directions: Vec<Option<u8>>,
    /// What an offer to each node has to beat, or `CLOSED`.
    ceilings: Vec<f32>,
    queue: Queue,
    /// The corners of the box around the far ends.
    far_box: [DVec2; 2],
    grade: f32,
    /// The slope above which a hairpin needs more earthwork than is allowed.
    hairpin_slope: f32,
}

impl Steps {
    fn new(rules: &SearchRules, lattice: &Lattice) -> Self {
        let steps_m = DIRECTIONS.map(|step| IVec2::from(step).as_dvec2() * lattice.step_m);
        let turn_cost = |from: usize, to: usize| match from.abs_diff(to).min(LANES - from.abs_diff(to)) {
            // Such bends are the lattice's own zigzag.
            0..=2 => 0.0,
            turn => rules.costs.per_radian as f32 * FRAC_PI_8 * turn as f32,
        };
        Self {
            offsets: DIRECTIONS.map(|[east, north]| (north * lattice.size.x + east) as isize),
            east_m: steps_m.map(|step_m| step_m.x as f32),
            north_m: steps_m.map(|step_m| step_m.y as f32),
            lengths_m: steps_m.map(|step_m| step_m.length() as f32),
            turn_costs: std::array::from_fn(|from| std::array::from_fn(|to| turn_cost(from, to))),
        }
    }
}

impl<'a> Wavefront<'a> {
    pub fn new(
        rules: &'a SearchRules<'a>,
        lattice: &'a Lattice,
        stop: DVec2,
        at_stop: HeightInterval,
        spread: Spread<'a>,
    ) -> Self {
        let limits = &rules.limits;
        let first = NodeLabel { cost: 0.0, interval: at_stop, level_m: at_stop.low_m.midpoint(at_stop.high_m) };
        let ceiling = |node: &LatticeNode| match node.passability {
            Passability::Outside => CLOSED,
            _ if node.is_promising => f32::INFINITY,
            _ => 0.0,
        };
        let mut wavefront = Self {
            rules,
            lattice,
            stop,
            spread,
            steps: Steps::new(rules, lattice),
            labels: vec![NodeLabel { cost: f32::INFINITY, ..first }; lattice.nodes.len()],
            directions: vec![None; lattice.nodes.len()],
            ceilings: lattice.nodes.iter().map(ceiling).collect(),
            queue: Queue::default(),
            far_box: match spread {
                Spread::Towards { far_ends, .. } => plan::bounds(far_ends.iter().copied()),
                Spread::Everywhere | Spread::WhereHairpinsFit => [DVec2::MIN, DVec2::MAX],
            },
            grade: limits.max_grade as f32,
            hairpin_slope: (limits.max_earthwork_m / limits.min_radius_m + 1.5 * limits.max_grade) as f32,
        };
        for (index, _) in lattice.corners(stop).into_iter().flatten() {
            let LatticeNode { ground_m, slope, ledge_cost, passability, .. } = lattice.nodes[index];
            if passability != Passability::Blocked {
                let (mut label, length_m) = (first, lattice.position(index).distance(stop) as f32);
                wavefront.advance(&mut label, length_m, GroundSample { ground_m, slope, ledge_cost });
                wavefront.offer(index, label, None);
            }
        }
        wavefront
    }

    /// The label of each node. Its cost is infinite where the wavefront has not been.
    pub fn run(mut self, task: &Task) -> Result<Vec<NodeLabel>, Cancelled> {
        dispatch!(Level::new(), simd => self.settle_all(simd, task))?;
        let Self { lattice, labels, ceilings, .. } = self;
        task.record(|| {
            let is_settled = |index: &usize| ceilings[*index] == CLOSED && labels[*index].cost.is_finite();
            let points = (0..labels.len()).filter(is_settled).map(|index| lattice.position(index)).collect();
            Visits { is_detailed: false, spacing_m: lattice.step_m.max_element(), points }
        });
        Ok(labels)
    }

    #[inline(always)]
    fn settle_all<S: Simd>(&mut self, simd: S, task: &Task) -> Result<(), Cancelled> {
        let (rules, lattice) = (self.rules, self.lattice);
        let (far_ends, slack) = match self.spread {
            Spread::Towards { far_ends, slack } => (far_ends, slack),
            Spread::Everywhere | Spread::WhereHairpinsFit => (&[][..], 1.0),
        };
        let far_corners: FxHashSet<usize> =
            far_ends.iter().filter_map(|&end| lattice.corners(end)).flatten().map(|(index, _)| index).collect();
        let turning_room =
            rules.turning_room() * (lattice.step_m.max_element() / rules.limits.min_radius_m).max(1.0) as f32;
        let (mut limit, mut settled) = (f32::INFINITY, 0);
        while let Some((priority, index)) = self.queue.pop(|index| self.ceilings[index as usize] == CLOSED) {
            let index = index as usize;
            if priority > limit {
                break;
            }
            if std::mem::replace(&mut self.ceilings[index], CLOSED) == CLOSED {
                continue;
            }
            settled += 1;
            if settled % 1024 == 0 {
                task.check()?;
            }
            if limit.is_infinite() && far_corners.contains(&index) {
                // The heuristic errs in what a way costs beyond the straight line, so easy ground needs little slack.
                let straight = if let [far_end] = far_ends { far_end.distance(self.stop) as f32 } else { 0.0 };
                limit = priority + (slack - 1.0) * priority.min(2.0 * (priority - straight).max(0.0)) + turning_room;
            }
            self.take_steps(simd, index);
        }
        Ok(())
    }

    #[inline(always)]
    fn take_steps<S: Simd>(&mut self, simd: S, from: usize) {
        let (start, own) = (self.lattice.nodes[from], self.labels[from]);
        let mut ceilings = [0.0; LANES];
        for (ceiling, &offset) in ceilings.iter_mut().zip(&self.steps.offsets) {
            *ceiling = self.ceilings[from.wrapping_add_signed(offset)];
        }
        let ceilings = f32x16::load_array(simd, ceilings);
        let live = ceilings.simd_ge(0.0).to_bitmask();
        let blocked = if self.lattice.is_all_open { 0 } else { self.blocked_lanes(from, live) };
        let turn_costs = self.directions[from].map_or([0.0; LANES], |lane| self.steps.turn_costs[usize::from(lane)]);
        let turned = f32x16::load_array(simd, turn_costs) * self.steepness(start.slope) + own.cost;

        let [ground_m, slope, ledge_cost, cost_factor] = self.ground_around(simd, from);
        let direct_m = (ground_m + start.ground_m) * 0.5;
        let between_m = (ground_m.rotate_elements_left::<1>() + ground_m.rotate_elements_right::<1>()) * 0.5;
        let middle = GroundSample {
            ground_m: (mask32x16::from_bitmask(simd, KNIGHTS) & !between_m.is_nan()).select(between_m, direct_m),
            slope: f32x16::splat(simd, start.slope),
            ledge_cost: f32x16::splat(simd, start.ledge_cost),
        };
        let (low_m, high_m) = (f32x16::splat(simd, own.interval.low_m), f32x16::splat(simd, own.interval.high_m));
        let level_m = f32x16::splat(simd, own.level_m);
        let mut label =
            NodeLabel { cost: f32x16::splat(simd, 0.0), interval: HeightInterval { low_m, high_m }, level_m };
        let half_m = f32x16::load_array(simd, self.steps.lengths_m) * 0.5;
        let first_lack_m = self.advance(&mut label, half_m, middle);
        let lack_m = self.advance(&mut label, half_m, GroundSample { ground_m, slope, ledge_cost });
        let lack_m = lack_m.simd_eq(0.0).select(first_lack_m, lack_m);
        let costs = turned + label.cost * (cost_factor + start.cost_factor) * 0.5;

        // A lane that ends on a void or off the ground holds rubbish, which differs by processor. None of those is open.
        let (open, lacking) = (live & !blocked, lack_m.simd_ne(0.0).to_bitmask());
        let is_too_steep = matches!(self.spread, Spread::WhereHairpinsFit) && start.slope > self.hairpin_slope;
        let better = open & costs.simd_lt(ceilings).to_bitmask() & !if is_too_steep { lacking } else { 0 };
        let priorities = (costs + self.least_costs_to_go(simd, from)).to_array();
        let (low_m, high_m) = (label.interval.low_m.to_array(), label.interval.high_m.to_array());
        let (costs, level_m, turned) = (costs.to_array(), label.level_m.to_array(), turned.to_array());
        for lane in lanes_of(better) {
            let interval = HeightInterval { low_m: low_m[lane], high_m: high_m[lane] };
            let label = NodeLabel { cost: costs[lane], interval, level_m: level_m[lane] };
            self.push(from.wrapping_add_signed(self.steps.offsets[lane]), label, Some(lane as u8), priorities[lane]);
        }
        for lane in lanes_of(blocked | (open & lack_m.simd_lt(0.0).to_bitmask())) {
            self.cast_span(from, NodeLabel { cost: turned[lane], ..own }, lane, SpanKind::Bridge);
        }
        for lane in lanes_of(open & lack_m.simd_gt(0.0).to_bitmask()) {
            self.cast_span(from, NodeLabel { cost: turned[lane], ..own }, lane, SpanKind::Tunnel);
        }
    }

    /// The height, slope, ledge cost and cost factor at the end of each step.
    #[inline(always)]
    fn ground_around<S: Simd>(&self, simd: S, from: usize) -> [f32x16<S>; 4] {
        let mut nodes = [f32x4::splat(simd, 0.0); LANES];
        for (numbers, &offset) in nodes.iter_mut().zip(&self.steps.offsets) {
            let node = &self.lattice.nodes[from.wrapping_add_signed(offset)];
            *numbers = f32x4::load_array(simd, [node.ground_m, node.slope, node.ledge_cost, node.cost_factor]);
        }
        let mut fours = [f32x16::splat(simd, 0.0); 4];
        for (four, nodes) in fours.iter_mut().zip(nodes.as_chunks::<4>().0) {
            *four = nodes[0].combine(nodes[1]).combine(nodes[2].combine(nodes[3]));
        }
        let (near, far) = (fours[0].deinterleave(fours[1]), fours[2].deinterleave(fours[3]));
        let ((ground_m, ledge_cost), (slope, cost_factor)) = (near.0.deinterleave(far.0), near.1.deinterleave(far.1));
        [ground_m, slope, ledge_cost, cost_factor]
    }

    /// From the end of each step to the far box.
    #[inline(always)]
    fn least_costs_to_go<S: Simd>(&self, simd: S, from: usize) -> f32x16<S> {
        let (at, steps) = (self.lattice.position(from), &self.steps);
        let (min, max) = ((self.far_box[0] - at).as_vec2(), (self.far_box[1] - at).as_vec2());
        let (east_m, north_m) = (f32x16::load_array(simd, steps.east_m), f32x16::load_array(simd, steps.north_m));
        let (east_m, north_m) = (east_m - east_m.max(min.x).min(max.x), north_m - north_m.max(min.y).min(max.y));
        (east_m * east_m + north_m * north_m).sqrt() * self.rules.terrain.least_cost_factor() as f32
    }

    /// Those of `lanes` whose step meets an obstacle.
    fn blocked_lanes(&self, from: usize, lanes: u64) -> u64 {
        let Self { rules, lattice, steps, .. } = self;
        let is_blocked = |lane: &usize| {
            let to = from.wrapping_add_signed(steps.offsets[*lane]);
            match (lattice.nodes[from].passability, lattice.nodes[to].passability) {
                (_, Passability::Blocked) => true,
                (Passability::Open, Passability::Open) => false,
                (Passability::OnKnownWay, Passability::OnKnownWay) if KNIGHTS >> lane & 1 == 0 => false,
                _ => !rules.terrain.is_clear(lattice.position(from), lattice.position(to), 0.0),
            }
        };
        lanes_of(lanes).filter(is_blocked).map(|lane| 1 << lane).sum()
    }

    /// 1 where a hairpin fits, and rising where it doesn't.
    #[inline(always)]
    fn steepness<R: real::Real<f32>>(&self, slope: R) -> R {
        (slope * self.hairpin_slope.recip() - 0.8).at_least(0.0).at_most(1.0) * STEEP_HAIRPIN_COST + 1.0
    }

    /// Returns the height by which the ground outran the grade, which is negative if it fell away.
    #[inline(always)]
    fn advance<R: real::Real<f32>>(&self, label: &mut NodeLabel<R>, length_m: R, to: GroundSample<R>) -> R {
        let (rules, GroundSample { ground_m, slope, ledge_cost }) = (self.rules, to);
        // Nodes can't lie exactly on the road, and on a slope that alone would look like earthwork.
        let off_node_m = OFF_NODE_SHARE * self.lattice.step_m.x as f32;
        let band = rules.band(ground_m, (slope * off_node_m).at_least(rules.limits.max_earthwork_m as f32));
        let interval = label.interval.widened(length_m * self.grade);
        let lack_m = (band.low_m - interval.high_m).at_least(0.0) + (band.high_m - interval.low_m).at_most(0.0);
        label.interval =
            HeightInterval { low_m: band.nearest_to(interval.low_m), high_m: band.nearest_to(interval.high_m) };
        let length_m = length_m + lack_m.abs() * (self.steepness(slope) * (LACKING_LENGTH_COST / self.grade));
        let level_m = rules.next_level_m(label.level_m, ground_m, length_m * self.grade, label.interval);
        label.cost = label.cost
            + rules.step_cost(length_m, level_m - label.level_m)
            + length_m * ledge_cost
            + rules.earthwork_cost(length_m, label.interval, ground_m, 0.0) * EARTHWORK_SHARE;
        label.level_m = level_m;
        lack_m
    }

    /// Runs straight on from a node, and offers the first node where the span could end.
    #[inline(always)]
    fn cast_span(&mut self, from: usize, start: NodeLabel, lane: usize, kind: SpanKind) {
        let (rules, nodes) = (self.rules, &self.lattice.nodes);
        let Some(rule) = rules.limits.span_rule(kind) else { return };
        let (offset, step_m) = (self.steps.offsets[lane], self.steps.lengths_m[lane]);
        let (climb_m, most_steps) = (self.grade * step_m, (rule.longest_m as f32 / step_m) as u32);
        // Most of the way is far under or over open ground, where only one end of the interval matters.
        let (sign, nearest_m) =
            if kind == SpanKind::Tunnel { (1.0, start.interval.high_m) } else { (-1.0, -start.interval.low_m) };
        let (mut index, mut reach_m, mut skipped) = (from, nearest_m + rules.limits.max_earthwork_m as f32, 0);
        loop {
            let next = index.wrapping_add_signed(offset);
            let node = &nodes[next];
            reach_m += climb_m;
            if !(sign * node.ground_m > reach_m && node.passability != Passability::Blocked) {
                break;
            }
            if skipped == most_steps {
                return;
            }
            (index, skipped) = (next, skipped + 1);
        }
        let mut interval = start.interval.widened(climb_m * skipped as f32);
        for built_steps in skipped..=most_steps {
            index = index.wrapping_add_signed(offset);
            let node = &nodes[index];
            let band = match (node.passability, kind) {
                (Passability::Outside, _) | (Passability::Blocked, SpanKind::Tunnel) => return,
                (Passability::Blocked, SpanKind::Bridge) => rules.band_over_obstacle(node.ground_m, 0.0),
                _ => rules.band(node.ground_m, rules.limits.max_earthwork_m as f32),
            };
            interval = interval.widened(climb_m).within_span(kind, band);
            if interval.is_empty() {
                return;
            }
            let landing = interval.within(band);
            if !landing.is_empty() && node.passability != Passability::Blocked {
                let (built_m, level_m) = (built_steps as f32 * step_m, landing.nearest_to(start.level_m));
                let cost = rules.span_cost(kind, built_m + step_m, built_m, level_m - start.level_m);
                if start.cost + cost * (rules.terrain.least_cost_factor() as f32) < self.ceilings[index] {
                    self.land([from, index], NodeLabel { cost, interval: landing, level_m }, start.cost, lane);
                }
                return;
            }
        }
    }

    /// `span` has the cost of the span alone, and no cost factor.
    fn land(&mut self, ends: [usize; 2], span: NodeLabel, cost_before: f32, lane: usize) {
        let (terrain, [near, far]) = (self.rules.terrain, ends.map(|node| self.lattice.position(node)));
        if terrain.is_permitted(near, far, 0.0) {
            let cost = cost_before + terrain.cost_factor_along(near, far) as f32 * span.cost;
            self.offer(ends[1], NodeLabel { cost, ..span }, Some(lane as u8));
        }
    }

    fn offer(&mut self, index: usize, label: NodeLabel, direction: Option<u8>) {
        if label.cost < self.ceilings[index] {
            let at = self.lattice.position(index);
            let to_go_m = at.distance(at.clamp(self.far_box[0], self.far_box[1]));
            self.push(index, label, direction, label.cost + (to_go_m * self.rules.terrain.least_cost_factor()) as f32);
        }
    }

    #[inline(always)]
    fn push(&mut self, index: usize, label: NodeLabel, direction: Option<u8>, priority: f32) {
        (self.labels[index], self.directions[index], self.ceilings[index]) = (label, direction, label.cost);
        self.queue.push(priority, index as u32);
    }
}

#[inline(always)]
fn lanes_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES)?;
        bits &= bits - 1;
        Some(lane)
    })
}
