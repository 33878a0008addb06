//! Solves the profiles of roads that meet each other as one problem.

use std::sync::Arc;

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::convex::{Program, Pull};
use super::grid::ProfileGrid;
use super::meetings::{Encounter, Site, Tie, TieRule, encounters};
use super::problem::ProfileProblem;
use super::terms::{HEADROOM_FORCE, JUNCTION_GRADE_FORCE, PIN_STIFFNESS, add_terms};
use crate::align::error::RoadError;
use crate::curve::Spline;
use crate::quantity::units;
use crate::road::{Alignment, Neighbours};
use crate::task::{Cancelled, Task};

const MAX_SPAN_ROUNDS: usize = 2;
/// Crests, sags and inner edges give way if that leaves no more than this share of the excess earthwork.
const WORTH_DISCOMFORT: f64 = 0.1;
/// How far fewer knots may move a profile.
const THINNING_M: f64 = 0.04;

/// An alignment for each problem, level with or clear of every road that it meets.
pub fn solve_profiles(
    problems: Vec<ProfileProblem>,
    neighbours: &Neighbours,
    task: &Task,
) -> Result<Vec<Alignment>, RoadError> {
    let (encounters, mut sets) = (encounters(&problems, neighbours), UnionFind::new(problems.len()));
    for encounter in &encounters {
        encounter.other_site().iter().for_each(|other| _ = sets.union(encounter.road, other.road));
    }
    let (labels, mut places) = (sets.into_labeling(), Vec::new());
    let mut groups: Vec<(Vec<ProfileProblem>, Vec<Encounter>)> = labels.iter().map(|_| Default::default()).collect();
    for (problem, &label) in problems.into_iter().zip(&labels) {
        places.push(groups[label].0.len());
        groups[label].0.push(problem);
    }
    encounters.iter().for_each(|own| groups[labels[own.road]].1.push(own.renumbered(|road| places[road])));
    let solve = |(problems, encounters): (_, Vec<_>)| Ok(Group::new(problems, task).meet(&encounters)?.into_iter());
    let mut solved: Vec<_> = groups.into_par_iter().map(solve).collect::<Result<_, RoadError>>()?;
    Ok(labels.iter().filter_map(|&label| solved[label].next()).collect())
}

impl ProfileProblem<'_> {
    /// Changes a road's heights only near `around_m` and where it misses a height or another road. `None` if that is nowhere.
    pub fn mend(
        self,
        neighbours: &Neighbours,
        around_m: &[f64],
        reach_m: f64,
        task: &Task,
    ) -> Result<Option<Alignment>, RoadError> {
        let mut group = Group::new(vec![self], task);
        for encounter in encounters(&group.problems, neighbours) {
            encounter.meet_again(&mut group.problems, &mut group.ties);
        }
        group.problems[0].loosen_only(around_m, reach_m);
        if group.problems[0].loose_m.is_empty() { Ok(None) } else { Ok(group.meet(&[])?.pop()) }
    }
}

struct Group<'a> {
    problems: Vec<ProfileProblem<'a>>,
    ties: Vec<Tie>,
    task: &'a Task,
}

/// The heights of a group on one choice of knots.
struct Heights {
    grids: Vec<ProfileGrid>,
    unknowns: Vec<f64>,
}

impl<'a> Group<'a> {
    fn new(problems: Vec<ProfileProblem<'a>>, task: &'a Task) -> Self {
        let circuits = problems.iter().enumerate().filter(|(_, problem)| problem.line.spline.is_closed());
        let seam = |(road, problem): (usize, &ProfileProblem)| Tie {
            sites: [0.0, problem.length_m()].map(|at_m| Site { road, at_m }),
            rule: TieRule::Seam,
        };
        Self { ties: circuits.map(seam).collect(), problems, task }
    }

    fn meet(mut self, encounters: &[Encounter]) -> Result<Vec<Alignment>, RoadError> {
        if self.problems.is_empty() {
            return Ok(Vec::new());
        }
        encounters.iter().filter(|own| own.is_touch).for_each(|touch| touch.join(&mut self.problems, &mut self.ties));
        self.problems.par_iter_mut().for_each(ProfileProblem::plan_spans);
        let mut heights = self.with_spans()?;
        if encounters.iter().any(|own| !own.is_touch) {
            for crossing in encounters.iter().filter(|own| !own.is_touch) {
                let height_m = |site: Site| heights.grids[site.road].probe_at(site.at_m).height.of(&heights.unknowns);
                crossing.cross(&mut self.problems, &mut self.ties, height_m);
            }
            heights = self.with_spans()?;
        }
        let dense = self.within_earthwork(heights)?;
        let heights = self.thinned(dense)?;
        let finish = |(problem, grid): (&ProfileProblem, &ProfileGrid)| {
            Ok(problem.spanned(grid, spline_of(problem, grid, &heights.unknowns)?))
        };
        self.problems.par_iter().zip(&heights.grids).map(finish).collect()
    }

    fn with_spans(&mut self) -> Result<Heights, Cancelled> {
        let mut heights = self.solve(self.dense_knots_m())?;
        for _ in 0..MAX_SPAN_ROUNDS {
            let roads = self.problems.iter_mut().zip(&heights.grids);
            if roads.map(|(problem, grid)| usize::from(problem.find_spans(grid, &heights.unknowns))).sum::<usize>() == 0
            {
                break;
            }
            heights = self.solve(self.dense_knots_m())?;
        }
        Ok(heights)
    }

    fn within_earthwork(&mut self, heights: Heights) -> Result<Heights, Cancelled> {
        let excesses_m = self.excesses_m(&heights);
        if excesses_m.iter().all(|&excess_m| excess_m == 0.0) {
            return Ok(heights);
        }
        self.problems
            .iter_mut()
            .zip(&excesses_m)
            .for_each(|(problem, &excess_m)| problem.forgoes_comfort = excess_m > 0.0);
        let harsher = self.solve(self.dense_knots_m())?;
        let left_m = self.excesses_m(&harsher);
        for ((problem, before_m), after_m) in self.problems.iter_mut().zip(excesses_m).zip(left_m) {
            problem.forgoes_comfort &= after_m <= WORTH_DISCOMFORT * before_m;
        }
        // A road that it didn't help has its comfort back when the knots are thinned.
        Ok(if self.problems.iter().any(|problem| problem.forgoes_comfort) { harsher } else { heights })
    }

    /// The same on only the knots that it needs. A road that is at its limit on earthwork needs them all.
    fn thinned(&self, dense: Heights) -> Result<Heights, Cancelled> {
        let needed_m = |(problem, grid): (&ProfileProblem, &ProfileGrid)| {
            let (required_m, cell_m) = (problem.required_knots_m(), problem.terrain.heights().detail_m());
            let tolerance_m =
                problem.limits.map_or((0.05 * cell_m).min(0.3), |limits| THINNING_M.min(0.01 * limits.max_earthwork_m));
            grid.needed_knots_m(&dense.unknowns, tolerance_m, |at_m| {
                required_m.binary_search_by(|own_m| own_m.total_cmp(&at_m)).is_ok()
            })
        };
        let sparse = self.solve(self.problems.iter().zip(&dense.grids).map(needed_m).collect())?;
        let is_worse: Vec<bool> = self
            .excesses_m(&sparse)
            .into_iter()
            .zip(self.excesses_m(&dense))
            .map(|(new_m, old_m)| new_m > 0.0 && old_m == 0.0)
            .collect();
        if !is_worse.contains(&true) {
            return Ok(sparse);
        }
        let chosen =
            |(road, &is_worse): (usize, &bool)| if is_worse { &dense } else { &sparse }.grids[road].knots_m.clone();
        self.solve(is_worse.iter().enumerate().map(chosen).collect())
    }

    fn excesses_m(&self, heights: &Heights) -> Vec<f64> {
        self.problems
            .iter()
            .zip(&heights.grids)
            .map(|(problem, grid)| problem.excess_earthwork_m(grid, &heights.unknowns))
            .collect()
    }

    fn dense_knots_m(&self) -> Vec<Vec<f64>> {
        self.problems.iter().map(ProfileProblem::dense_knots_m).collect()
    }

    fn solve(&self, knots_m: Vec<Vec<f64>>) -> Result<Heights, Cancelled> {
        let (mut program, mut grids, mut unknowns) = (Program::default(), Vec::new(), Vec::new());
        for (problem, knots_m) in self.problems.iter().zip(knots_m) {
            let grid = ProfileGrid::new(Arc::clone(&problem.line), knots_m, unknowns.len());
            add_terms(problem, &grid, &mut program);
            // Level at the mean height of its ground, a road starts within every limit but that on earthwork.
            let ground_m =
                (0..grid.segments()).map(|segment| problem.terrain.heights().height_at(grid.point(segment, 0.5)));
            let known_m: Vec<f64> = ground_m.filter(|ground_m| !ground_m.is_nan()).collect();
            unknowns
                .extend([known_m.iter().sum::<f64>() / known_m.len().max(1) as f64, 0.0].repeat(grid.segments() + 1));
            grids.push(grid);
        }
        for Tie { sites, rule } in &self.ties {
            let [first, second] = sites.map(|site| grids[site.road].probe_at(site.at_m));
            let (heights, firm) = ([first.height, second.height], Pull::spring(0.1 * PIN_STIFFNESS));
            match *rule {
                TieRule::Over(rise_m) => program.add_difference(heights, rise_m, Pull::floor(HEADROOM_FORCE, 0.05)),
                TieRule::Seam => [heights, [first.grade, second.grade]]
                    .into_iter()
                    .for_each(|rows| program.add_difference(rows, 0.0, firm)),
                TieRule::Junction { grade_share } => {
                    program.add_difference(heights, 0.0, firm);
                    // Roads that meet squarely may each have any grade, since the junction is a tilted plane.
                    let force = JUNCTION_GRADE_FORCE * grade_share.powi(8).max(1e-6);
                    program.add_difference(
                        [first.grade, second.grade.times(grade_share)],
                        0.0,
                        Pull::towards(force, 0.002),
                    );
                }
            }
        }
        program.minimise(&mut unknowns, self.task)?;
        Ok(Heights { grids, unknowns })
    }
}

fn spline_of(problem: &ProfileProblem, grid: &ProfileGrid, unknowns: &[f64]) -> Result<Spline, RoadError> {
    let (last, is_closed) = (grid.segments(), problem.line.spline.is_closed());
    let is_loose = |segment: usize| problem.is_loose_at(grid.knots_m[segment].midpoint(grid.knots_m[segment + 1]));
    let values = |knot: usize| {
        let own = grid.first_unknown + 2 * if is_closed { knot % last } else { knot };
        // Rounded, so that what is meant to be level is exactly so.
        (is_loose(knot.saturating_sub(1)) && is_loose(knot.min(last - 1)))
            .then(|| [units::rounded(unknowns[own], 6), units::rounded(unknowns[own + 1], 7)])
    };
    Ok(grid.spline(values)?)
}
