//! Finding a road that keeps hard limits on grade, radius and earthwork.
//!
//! Two searches run in step, one from each end, since it is far easier to leave a tight spot than to find the
//! one way into it.

mod arc;
mod fan;
mod guide;
mod lattice;
mod moves;
mod reach;
mod rules;
mod scope;
mod search;
mod tree;
mod vicinity;

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::{Effort, Lambda, Limits, Neighbours, SpanKind, SpanRule, Stop, find_geodesic};
use crate::curve::plan;
use crate::task::{Cancelled, Task};
use crate::terrain::Terrain;
pub use arc::direction;
use guide::Guide;
use lattice::Lattice;
pub use rules::Prices;
use rules::Rules;
pub use scope::Scope;
use search::{Progress, Search};

/// A chain of arcs and straights that keeps the limits, but changes its curvature and grade abruptly.
#[derive(Clone, Debug)]
pub struct Track {
    pub points: Vec<TrackPoint>,
    pub cost: f32,
    /// In the direction it was searched.
    first_heading: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub struct TrackPoint {
    pub position: DVec3,
    pub is_stop: bool,
    /// What carries the road here from the point before, if not the ground.
    pub span: Option<SpanKind>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoTrack {
    /// Obstacles part these stops, and no bridge is allowed or long enough.
    Parted([DVec2; 2]),
    /// No search got past this point.
    Stuck { at: DVec2, blockage: Blockage },
}

/// What stops a road from going on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blockage {
    /// The ground climbs faster than the grade and the earthwork allow.
    Rise,
    Drop,
    Obstacle,
    MapEdge,
    Forbidden,
    Road,
    /// The ground kept free around a place or a junction.
    Plot,
    Pad,
    /// The way on is open, but doesn't lead to the stop or clear of the road's own legs.
    NoRoomToTurn,
    /// A track got through, but no smooth road along it kept the limits.
    Smoothing,
}

impl Blockage {
    fn span(self) -> Option<SpanKind> {
        match self {
            Self::Rise => Some(SpanKind::Tunnel),
            Self::Drop | Self::Obstacle => Some(SpanKind::Bridge),
            _ => None,
        }
    }
}

/// A point from which a road may set out, and the cost of getting there.
#[derive(Clone, Copy, Debug)]
pub struct Departure {
    pub stop: Stop,
    pub cost: f64,
}

/// The pace is checked this many times on the way.
const ROUNDS: f64 = 24.0;
/// Where states are dearer than this, fewer are allowed, so that a hopeless search takes about as long on any map.
const USUAL_SAMPLES_PER_STATE: f64 = 70.0;

/// Searches for one road's tracks.
pub struct Tracker<'a> {
    pub terrain: &'a Terrain,
    pub neighbours: &'a Neighbours,
    pub limits: &'a Limits,
    pub lambda: Lambda,
    pub task: &'a Task,
}

impl Tracker<'_> {
    fn rules(&self, scope: &Scope) -> Rules<'_> {
        let Self { terrain, neighbours, limits, lambda, .. } = *self;
        Rules { terrain, neighbours, limits: with_reserve(limits, scope.reserve), prices: Prices::new(limits, lambda) }
    }

    /// One or two tracks through all the stops, the cheaper first.
    pub fn find(&self, stops: &[Stop], scope: Scope) -> Result<Result<Vec<Track>, NoTrack>, Cancelled> {
        let (rules, task) = (self.rules(&scope), self.task);
        // Many legs share the nodes that four would get, which bounds the memory.
        let scope =
            Scope { guide_nodes: (4 * scope.guide_nodes / (stops.len() - 1)).clamp(1000, scope.guide_nodes), ..scope };
        let surveys = stops.par_windows(2).map(|pair| Survey::new(&rules, [&pair[0], &pair[1]], &scope, task));
        let surveys: Vec<Survey> = surveys.collect::<Result<_, _>>()?;
        let parted = surveys.iter().find_map(|survey| survey.parted).map(NoTrack::Parted);
        if let Some(parted) = parted.filter(|_| self.limits.bridge.is_none()) {
            return Ok(Err(parted));
        }

        let backwards: Vec<Stop> = stops.iter().rev().map(Stop::reversed).collect();
        let guides_for = |stops: &[Stop], is_backwards: bool| {
            let guide = |leg: usize| {
                let lattice = &surveys[if is_backwards { surveys.len() - 1 - leg } else { leg }].lattice;
                let at_stop = rules.band_at(&stops[leg + 1], leg + 2 == stops.len());
                Guide::new(&rules, lattice, stops[leg + 1].at, at_stop, &[stops[leg].at], scope.slack, task)
            };
            (0..surveys.len()).into_par_iter().map(guide).collect::<Result<Vec<Guide>, Cancelled>>()
        };
        let (forward_guides, backward_guides) =
            rayon::join(|| guides_for(stops, false), || guides_for(&backwards, true));
        let (forward_guides, backward_guides) = (forward_guides?, backward_guides?);

        let mut runs = [(stops, &forward_guides), (&backwards, &backward_guides)]
            .map(|(stops, guides)| Run::new(&rules, stops, &[Departure { stop: stops[0], cost: 0.0 }], guides, &scope));
        race(&mut runs, &scope, task)?;

        // The end that ran out of options first is the one that is hemmed in.
        let dead_end = runs.iter().min_by_key(|run| run.grown).and_then(|run| run.search.dead_end());
        let mut tracks: Vec<Track> = (runs.into_iter().zip([false, true]))
            .filter_map(|(run, is_backwards)| match run.progress {
                Progress::Found(track) => Some(if is_backwards { track.reversed() } else { track }),
                _ => None,
            })
            .collect();
        tracks.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(if tracks.is_empty() {
            Err(dead_end.or(parted).unwrap_or(NoTrack::Stuck { at: stops[0].at, blockage: Blockage::Obstacle }))
        } else {
            Ok(tracks)
        })
    }

    /// The departure from which `goal` is cheapest to reach. One search sets out from all of them at once.
    pub fn choose(&self, departures: &[Departure], goal: &Stop, scope: Scope) -> Result<Option<Stop>, Cancelled> {
        let rules = self.rules(&scope);
        let least_cost = |from: &Departure| from.cost + rules.prices.metre * rules.least_length_m(&from.stop, goal);
        let Some(likeliest) = departures.iter().min_by(|a, b| least_cost(a).total_cmp(&least_cost(b))) else {
            return Ok(None);
        };
        let stops = [likeliest.stop, *goal];
        let survey = Survey::new(&rules, [&stops[0], goal], &scope, self.task)?;
        let far_ends: Vec<DVec2> = departures.iter().map(|departure| departure.stop.at).collect();
        let guides = [Guide::new(
            &rules,
            &survey.lattice,
            goal.at,
            rules.band_at(goal, true),
            &far_ends,
            scope.slack,
            self.task,
        )?];
        let mut runs = [Run::new(&rules, &stops, departures, &guides, &scope)];
        race(&mut runs, &scope, self.task)?;
        let Progress::Found(track) = &runs[0].progress else { return Ok(None) };
        let is_its_start = |stop: &Stop| {
            stop.at.as_vec2() == track.points[0].position.xy().as_vec2()
                && stop.heading.is_none_or(|heading| heading.as_vec2() == track.first_heading)
        };
        Ok(departures.iter().map(|departure| departure.stop).find(is_its_start))
    }
}

fn with_reserve(limits: &Limits, reserve: f64) -> Limits {
    let shortened = |rule: SpanRule| SpanRule { longest_m: rule.longest_m * (1.0 - 0.035 * reserve), ..rule };
    Limits {
        max_grade: limits.max_grade * (1.0 - 0.035 * reserve),
        min_radius_m: limits.min_radius_m * (1.0 + 0.08 * reserve),
        max_earthwork_m: limits.max_earthwork_m * (1.0 - 0.12 * reserve),
        bridge: limits.bridge.map(shortened),
        tunnel: limits.tunnel.map(shortened),
        ..*limits
    }
}

/// What both directions need to know about one leg.
struct Survey {
    lattice: Lattice,
    /// The leg's ends, if nothing but a bridge could join them.
    parted: Option<[DVec2; 2]>,
}

impl Survey {
    fn new(rules: &Rules, [from, to]: [&Stop; 2], scope: &Scope, task: &Task) -> Result<Self, Cancelled> {
        let (terrain, ends) = (rules.terrain, [from.at, to.at]);
        let way_round = match terrain.is_clear(from.at, to.at, 0.0) && terrain.tolls().is_none() {
            true => Some(Vec::new()),
            false => find_geodesic(terrain, ends, Lambda::ZERO, Effort::Sketch, task)?.map(|found| found.path),
        };
        let known_way = way_round.as_deref().unwrap_or_default();
        let margin_m = scope.margin * (rules.least_length_m(from, to) + 16.0 * rules.limits.min_radius_m);
        let [min, max] = plan::bounds(ends.iter().chain(known_way).copied());
        let window = [(min - margin_m).max(DVec2::ZERO), (max + margin_m).min(terrain.heights().extent_m())];
        let mut lattice = Lattice::new(terrain, window, scope.guide_nodes, 0.6 * rules.limits.min_radius_m, known_way);
        for line in rules.neighbours.lines_in(window).into_iter().map(|index| rules.neighbours.line(index)) {
            let width_m = line.vertices()[0].bed.half_width_m + rules.limits.widest_m() / 2.0;
            lattice.add_barrier(
                line,
                vicinity::CLOSE_WIDTHS * width_m,
                vicinity::crossing_cost_m(rules, line, width_m),
            );
        }
        Ok(Self { lattice, parted: way_round.is_none().then_some(ends) })
    }
}

struct Run<'a> {
    search: Search<'a>,
    progress: Progress,
    grown: usize,
}

impl<'a> Run<'a> {
    fn new(rules: &'a Rules, stops: &'a [Stop], departures: &[Departure], guides: &'a [Guide], scope: &Scope) -> Self {
        let least_length_m: f64 = stops.windows(2).map(|pair| rules.least_length_m(&pair[0], &pair[1])).sum();
        let shortest_step_m = least_length_m.min(4.0 * rules.terrain.heights().extent_m().length()) / scope.max_steps;
        let search = Search::new(rules, stops, departures, guides, shortest_step_m, scope.first_greed);
        Self { search, progress: Progress::Searching, grown: 0 }
    }
}

/// Runs the searches in equal rounds, so that when to stop never depends on which thread is faster.
fn race(runs: &mut [Run], scope: &Scope, task: &Task) -> Result<(), Cancelled> {
    let max_states = scope.max_states as f64 * (USUAL_SAMPLES_PER_STATE / runs[0].search.samples_per_state()).min(1.0);
    let planned = (runs[0].search.expected_steps().max(60.0) * scope.states_per_step).min(0.6 * max_states);
    let per_round = (planned / ROUNDS).ceil() as usize;
    let mut last_round = max_states as usize / per_round;
    for round in 1.. {
        task.check()?;
        runs.par_iter_mut().filter(|run| matches!(run.progress, Progress::Searching)).for_each(|run| {
            run.progress = run.search.run(per_round);
            run.grown += per_round;
            run.search.keep_pace((round as f64 / ROUNDS) as f32);
        });
        match [&runs[0].progress, &runs[runs.len() - 1].progress] {
            [Progress::Searching, Progress::Searching] => {}
            // The other gets a little longer to do better…
            [Progress::Found(_), Progress::Searching] | [Progress::Searching, Progress::Found(_)] => {
                last_round = last_round.min(round + round / 4)
            }
            // …or to find what the first could not, which is seldom.
            [Progress::Searching, _] | [_, Progress::Searching] => last_round = last_round.min(round + ROUNDS as usize),
            _ => break,
        }
        if round >= last_round {
            break;
        }
    }
    runs.iter().for_each(|run| task.record(|| run.search.visits()));
    Ok(())
}

impl Track {
    fn reversed(mut self) -> Self {
        // Each span belongs to the step before its point, which is now the step after.
        for index in 1..self.points.len() {
            self.points[index - 1].span = self.points[index].span.take();
        }
        self.points.reverse();
        self
    }
}
