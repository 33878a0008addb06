//! Combines two paths between the same ends, taking the cheaper wherever they part and meet again.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::relaxer::Relaxer;

/// Changing path costs this share of a step extra, so that noise doesn't weave two parallel paths together.
const CHANGE_PENALTY: f64 = 0.1;

/// A path on the ground, with the cost from its start to each vertex.
pub struct Priced {
    points: Vec<DVec3>,
    costs: Vec<f64>,
}

impl Priced {
    pub fn new(relaxer: &Relaxer, path: &[DVec2]) -> Self {
        let points: Vec<DVec3> =
            path.iter().map(|&point| point.extend(relaxer.terrain.heights().height_at(point))).collect();
        let mut costs = vec![0.0];
        points.windows(2).for_each(|pair| costs.push(costs[costs.len() - 1] + chord_cost(relaxer, pair[0], pair[1])));
        Self { points, costs }
    }

    pub fn cost(&self) -> f64 {
        self.costs[self.last()]
    }

    pub fn path(&self) -> Vec<DVec2> {
        self.points.iter().map(|point| point.xy()).collect()
    }

    fn last(&self) -> usize {
        self.points.len() - 1
    }
}

/// From a short line's ends alone, unless it is near ground that would hide something.
fn chord_cost(Relaxer { terrain, lambda }: &Relaxer, from: DVec3, to: DVec3) -> f64 {
    if terrain.is_rough_near(from.min(to).xy(), from.max(to).xy()) {
        // Large rather than infinite, so that differences of sums stay numbers.
        lambda.open_line_cost(terrain, from.xy(), to.xy()).min(1e9)
    } else {
        lambda.step_cost((to - from).xy(), to.z - from.z) * terrain.cost_factor_along(from.xy(), to.xy())
    }
}

/// A step from a vertex of the other path onto this one.
#[derive(Clone, Copy)]
struct Splice {
    from: usize,
    to: usize,
    cost: f64,
    /// The change that led onto the other path, unless the way started there.
    before: Option<usize>,
}

/// Both paths have vertices about `spacing_m` apart.
pub fn splice(relaxer: &Relaxer, paths: [&Priced; 2], spacing_m: f64) -> Priced {
    // For each path, how much cheaper the best way onto it is than keeping to it, and that way's last change.
    let (mut savings, mut latest, mut changes) = ([0.0; 2], [None; 2], Vec::new());
    for meeting in meetings(paths, spacing_m) {
        let (old_savings, old_latest) = (savings, latest);
        for (side, other) in [(0, 1), (1, 0)] {
            let (from, to) = (meeting[other], meeting[side] + 1);
            let cost = chord_cost(relaxer, paths[other].points[from], paths[side].points[to]);
            let total = paths[other].costs[from] - old_savings[other] + cost + CHANGE_PENALTY * spacing_m;
            if paths[side].costs[to] - total > savings[side] {
                (savings[side], latest[side]) = (paths[side].costs[to] - total, Some(changes.len()));
                changes.push(Splice { from, to, cost, before: old_latest[other] });
            }
        }
    }
    let total = |side: usize| paths[side].costs[paths[side].last()] - savings[side];
    let last_side = usize::from(total(1) < total(0));
    let mut taken: Vec<Splice> =
        std::iter::successors(latest[last_side].map(|index| changes[index]), |change| Some(changes[change.before?]))
            .collect();
    let (mut side, mut first, mut cost) = ((last_side + taken.len()) % 2, 0, 0.0);
    let mut spliced = Priced { points: Vec::new(), costs: Vec::new() };
    loop {
        let (path, change) = (paths[side], taken.pop());
        let run = first..=change.map_or(path.last(), |change| change.from);
        spliced.points.extend(&path.points[run.clone()]);
        spliced.costs.extend(path.costs[run].iter().map(|own| cost + own - path.costs[first]));
        let Some(change) = change else { return spliced };
        (side, first, cost) = (1 - side, change.to, spliced.costs[spliced.last()] + change.cost);
    }
}

/// Pairs of vertices that share a tile, further along both paths each time, and short of their ends.
fn meetings(paths: [&Priced; 2], spacing_m: f64) -> Vec<[usize; 2]> {
    let tiles =
        |side: usize| paths[side].points[..paths[side].last()].iter().map(|point| (point.xy() / spacing_m).as_ivec2());
    let by_tile: FxHashMap<IVec2, usize> = tiles(1).zip(0..).collect();
    let mut meetings: Vec<[usize; 2]> = Vec::new();
    for meeting in tiles(0).enumerate().filter_map(|(index, tile)| Some([index, *by_tile.get(&tile)?])) {
        if meetings.last().is_none_or(|last| meeting[1] > last[1]) {
            meetings.push(meeting);
        }
    }
    meetings
}
