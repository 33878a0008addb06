//! The cheapest path between two points, from coarse to fine.

use glam::DVec2;
use rayon::prelude::*;

use super::corridors::find_corridors;
use super::grid::GridGraph;
use super::relax::{Relaxed, Relaxer};
use super::splice::splice;
use super::{Effort, Ellipse, Lambda, tune};
use crate::task::{Cancelled, Task};
use crate::terrain::Terrain;

/// The cheapest plan path between two open points and its cost, or `None` if obstacles part them.
pub fn find_geodesic(terrain: &Terrain, ends: [DVec2; 2], lambda: Lambda, effort: Effort, task: &Task) -> Result<Option<Relaxed>, Cancelled> {
    let t0 = std::time::Instant::now();
    let relaxer = Relaxer { terrain, lambda };
    let cell_m = terrain.heights().cell_m().min_element();
    let mut best = Relaxed { path: ends.to_vec(), cost: lambda.open_line_cost(terrain, ends[0], ends[1]) };
    let least = lambda.step_cost(ends[1] - ends[0], terrain.heights().height_at(ends[1]) - terrain.heights().height_at(ends[0]));
    if best.cost <= least * (1.0 + 1e-6) {
        return Ok(Some(best));
    }
    let rounds: &[(usize, usize, f64)] = match effort {
        Effort::Draft => &[(tune("DN", 8000.0) as usize, 1, 1.0)],
        Effort::Full => &[(tune("DN", 8000.0) as usize, 1, 2.0), (tune("FN", 100000.0) as usize, tune("K", 12.0) as usize, tune("FIN", 0.5))],
    };
    for &(nodes, count, finest) in rounds {
        let ellipse = best.cost.is_finite().then(|| Ellipse::tight(ends, best.cost, terrain.heights(), lambda));
        let level = GridGraph::level_for(terrain, ellipse.as_ref(), nodes);
        let graph = GridGraph::new(terrain, lambda, level, ellipse.as_ref());
        let corridors = find_corridors(&graph, terrain.heights(), ends, count, task)?;
        if tune("V", 0.0) > 0.0 { eprintln!("level {level} corridors {} {:?}", corridors.len(), t0.elapsed()); }
        let mut rivals: Vec<Relaxed> = corridors.into_iter().map(|path| Relaxed { path, cost: 0.0 }).collect();
        if rivals.is_empty() {
            break;
        }
        let mut spacing_m = graph.step_m() * tune("H0", 1.0);
        let mut stage = 0;
        loop {
            task.check()?;
            let is_last = spacing_m <= finest * cell_m * 1.01;
            rivals.par_iter_mut().for_each(|rival| {
                for _ in 0..tune("REP", 3.0) as usize {
                    rival.path = relaxer.resample(&rival.path, spacing_m);
                    let cost = relaxer.relax(&mut rival.path, spacing_m * tune("D0", 0.33));
                    let gain = (rival.cost / cost - 1.0).abs();
                    rival.cost = cost;
                    if gain < 1e-3 { break; }
                }
                let mut step = spacing_m * tune("D0", 0.33);
                for _ in 0..if is_last { tune("LP", 3.0) } else { tune("MP", 2.0) } as usize {
                    step /= tune("SH", 3.0);
                    rival.cost = relaxer.relax(&mut rival.path, step);
                }
            });
            rivals.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            if tune("V", 0.0) > 0.0 { eprintln!("  h {spacing_m} {:?} {:?}", rivals.iter().map(|r| r.cost as i64).collect::<Vec<_>>(), t0.elapsed()); }
            stage += 1;
            if rivals.len() > 1 && (stage >= tune("ST", 2.0) as usize || spacing_m <= 2.0 * finest * cell_m * 1.01) {
                let mut merged = rivals[0].clone();
                for rival in &rivals[1..] {
                    merged = splice(&relaxer, [&merged.path, &rival.path], spacing_m);
                }
                rivals.insert(0, merged);
                rivals.truncate(if spacing_m <= 2.0 * finest * cell_m * 1.01 { 1 } else { (rivals.len() / tune("CUT", 3.0) as usize).max(1) });
            }
            if is_last {
                break;
            }
            spacing_m /= 2.0;
        }
        let found = relaxer.straighten(&rivals[0].path);
        if tune("V", 0.0) > 0.0 { eprintln!("  found {} {} {:?}", found.cost, found.path.len(), t0.elapsed()); }
        if found.cost < best.cost {
            best = found;
        }
    }
    Ok(best.cost.is_finite().then_some(best))
}
