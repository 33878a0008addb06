//! Finds where a road comes near itself.

use glam::{DVec3, Vec3Swizzles};

use crate::road::limits::Limits;

/// Two points of one road.
pub struct NearPair {
    pub first: usize,
    pub second: usize,
    pub apart_m: f64,
    pub along_m: f64,
    pub rise_m: f64,
}

/// Visits the pairs that are within `margin_m` of the largest gap that could be asked of them. From one
/// partner of a point to the next is at least `stride_share` of their distance from it.
/// A road moves away no faster than it runs, so most pairs are skipped unseen, and no spatial index is needed.
pub fn for_each_near_pair(
    points: &[DVec3],
    limits: &Limits,
    margin_m: f64,
    stride_share: f64,
    mut visit: impl FnMut(NearPair),
) {
    let mut along_m = vec![0.0];
    for pair in points.windows(2) {
        along_m.push(along_m[along_m.len() - 1] + pair[0].xy().distance(pair[1].xy()));
    }
    let is_circuit = limits.closes([points[0].xy(), points[points.len() - 1].xy()]);
    let circuit_m = if is_circuit { along_m[points.len() - 1] } else { f64::INFINITY };
    let widest_gap_m = limits.widest_m() + limits.side_slope_reach_m;
    // At the least. Points are nearly evenly spaced, so this leaps almost as far as a search would.
    let steps_per_m = along_m.windows(2).map(|pair| pair[1] - pair[0]).fold(1e-9, f64::max).recip();
    for (first, start) in points.iter().enumerate() {
        // Nearer than a quarter circle, the radius limit alone keeps two points apart.
        let mut next_m = along_m[first] + 1.5 * limits.min_radius_m;
        let mut second = first;
        loop {
            second += 1;
            while let Some(short_m) = along_m.get(second).map(|at_m| next_m - at_m).filter(|&short_m| short_m > 0.0) {
                second += (short_m * steps_per_m).clamp(1.0, points.len() as f64) as usize;
            }
            let Some(end) = points.get(second) else { break };
            let apart_m = start.xy().distance(end.xy());
            next_m = along_m[second] + apart_m - widest_gap_m - margin_m;
            let is_near = next_m <= along_m[second];
            next_m = next_m.max(along_m[second] + stride_share * apart_m);
            let between_m = (along_m[second] - along_m[first]).min(circuit_m - along_m[second] + along_m[first]);
            if is_near && between_m > limits.min_radius_m {
                visit(NearPair { first, second, apart_m, along_m: between_m, rise_m: end.z - start.z });
            }
        }
    }
}
