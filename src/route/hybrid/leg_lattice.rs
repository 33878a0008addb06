//! The lattice for one leg. A coarse one shows which ground deserves a fine one.

use glam::DVec2;

use super::budget::SearchBudget;
use super::heuristic::HeuristicField;
use super::lattice::{Barrier, Lattice};
use super::rules::SearchRules;
use super::vicinity::{CLOSE_WIDTHS, crossing_cost_m};
use super::wavefront::Spread;
use crate::curve::plan;
use crate::road::{Lambda, Stop};
use crate::route::effort::Effort;
use crate::route::geodesic::find_geodesic;
use crate::task::{Cancelled, Task};

/// No lattice is finer than this many tightest radii, or the second where a scout has been.
pub const FINEST_STEP_RADII: f64 = 0.6;
const SCOUTED_STEP_RADII: f64 = 0.45;
/// The scout has one node for this many of the fine lattice's.
const NODES_PER_SCOUT_NODE: usize = 20;
/// With fewer, it can miss a whole valley.
const MIN_SCOUT_NODES: usize = 6000;
/// A smaller lattice is quicker to search whole.
const MIN_SCOUTED_NODES: usize = 2 * MIN_SCOUT_NODES;
/// The scout's costs are rough, so any way within this many times its best stays in the running.
const SCOUT_SLACK: f32 = 1.2;

/// What both directions need to know about one leg.
pub struct LegLattice {
    pub lattice: Lattice,
    /// The leg's ends, if nothing but a bridge could join them.
    pub parted: Option<[DVec2; 2]>,
}

/// The ground that the leg may use.
struct LegGround<'a> {
    rules: &'a SearchRules<'a>,
    window: [DVec2; 2],
    known_way: &'a [DVec2],
}

struct Scout {
    lattice: Lattice,
    is_promising: Vec<bool>,
}

impl LegLattice {
    pub fn new(rules: &SearchRules, stops: [&Stop; 2], budget: &SearchBudget, task: &Task) -> Result<Self, Cancelled> {
        let (terrain, ends) = (rules.terrain, stops.map(|stop| stop.at));
        let way_round = match terrain.is_clear(ends[0], ends[1], 0.0) && terrain.cost_map().is_none() {
            true => Some(Vec::new()),
            false => find_geodesic(terrain, ends, Lambda::ZERO, Effort::Sketch, task)?.map(|found| found.path),
        };
        let known_way = way_round.as_deref().unwrap_or_default();
        let margin_m = budget.margin * (rules.least_length_m(stops[0], stops[1]) + 16.0 * rules.limits.min_radius_m);
        let [min, max] = plan::bounds(ends.iter().chain(known_way).copied());
        let window = [(min - margin_m).max(DVec2::ZERO), (max + margin_m).min(terrain.heights().extent_m())];
        let window = rules.offset_band.map_or(window, |band| {
            let [min, max] = plan::bounds(band.bounds().into_iter().chain(ends));
            [window[0].max(min - 1.0), window[1].min(max + 1.0)]
        });
        let ground = LegGround { rules, window, known_way };
        let fine_step_m = SCOUTED_STEP_RADII * rules.limits.min_radius_m;
        let most_nodes = ((window[1] - window[0]).element_product() / fine_step_m.powi(2)) as usize;
        let fine_nodes = budget.scouted_nodes.map_or(0, |nodes| nodes.min(most_nodes));
        let scout = (fine_nodes >= MIN_SCOUTED_NODES)
            .then(|| Scout::new(&ground, (fine_nodes / NODES_PER_SCOUT_NODE).max(MIN_SCOUT_NODES), stops, task));
        let lattice = match scout.transpose()?.flatten() {
            Some(scout) => ground.lattice(fine_nodes, fine_step_m, |at| scout.approves(at)),
            None => ground.whole_lattice(budget.lattice_nodes),
        };
        Ok(Self { lattice, parted: way_round.is_none().then_some(ends) })
    }
}

impl LegGround<'_> {
    fn whole_lattice(&self, max_nodes: usize) -> Lattice {
        self.lattice(max_nodes, FINEST_STEP_RADII * self.rules.limits.min_radius_m, |_| true)
    }

    fn lattice(&self, max_nodes: usize, finest_step_m: f64, is_promising: impl Fn(DVec2) -> bool + Sync) -> Lattice {
        let Self { rules, window, known_way } = *self;
        let finest_step_m = finest_step_m.min(rules.offset_band.map_or(f64::INFINITY, |band| band.radius_m));
        let mut lattice = Lattice::new(rules, window, max_nodes, finest_step_m, known_way, is_promising);
        lattice.add_barriers(rules.neighbours.lines_in(window).into_iter().map(|index| {
            let line = rules.neighbours.line(index);
            let width_m = line.vertices()[0].half_width_m() + rules.limits.widest_m() / 2.0;
            Barrier { line, half_band_m: CLOSE_WIDTHS * width_m, crossing_m: crossing_cost_m(rules, line, width_m) }
        }));
        lattice
    }
}

impl Scout {
    /// `None` if it finds no way, which a finer lattice yet may.
    fn new(ground: &LegGround, nodes: usize, stops: [&Stop; 2], task: &Task) -> Result<Option<Self>, Cancelled> {
        let (rules, lattice) = (ground.rules, ground.whole_lattice(nodes));
        let field_to = |end: usize| {
            let spread = Spread::Towards { far_ends: &[stops[1 - end].at], slack: SCOUT_SLACK };
            let field =
                HeuristicField::new(rules, &lattice, stops[end].at, rules.band_at(stops[end], false), spread, task);
            field.map(|field| field.costs().collect::<Vec<f32>>())
        };
        let (from_start, to_end) = rayon::join(|| field_to(0), || field_to(1));
        let through: Vec<f32> = from_start?.into_iter().zip(to_end?).map(|(before, after)| before + after).collect();
        // The two fields disagree about the best way, and both ends have to be within the slack.
        let at_end = |stop: &Stop| {
            let corners = lattice.corners(stop.at).into_iter().flatten();
            corners.map(|(index, _)| through[index]).fold(f32::INFINITY, f32::min)
        };
        let best = at_end(stops[0]).max(at_end(stops[1]));
        let limit = SCOUT_SLACK * best + rules.turning_room();
        let is_promising = through.into_iter().map(|cost| cost <= limit).collect();
        Ok(best.is_finite().then_some(Self { lattice, is_promising }))
    }

    #[inline]
    fn approves(&self, point: DVec2) -> bool {
        self.lattice.corners(point).is_some_and(|corners| corners.iter().any(|&(index, _)| self.is_promising[index]))
    }
}
