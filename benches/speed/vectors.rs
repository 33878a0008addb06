//! Edge costs and Hermite evaluation with vector instructions, beside the same sums one at a time.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{DVec2, DVec3};
use switchback::unstable::Cubic;
use switchback::unstable::stencil::{EDGES, PerEdge, REACH, Stencil, image};

use crate::{median_of, mountains};

const SIDE: usize = 513;
const STEP_M: f64 = 16.0;
const CLIMB_WEIGHT: f32 = 101.0;

pub fn run() {
    println!("\nVector instructions beside scalar code, with identical output");
    edge_costs();
    hermite();
}

/// A point of an edge between two nodes, as offsets from its start.
struct Crossing {
    near: isize,
    far: isize,
    far_share: f32,
}

struct Edge {
    /// Its index in `EDGES`, and its lane.
    slot: [usize; 2],
    crossings: Vec<Crossing>,
    part_sq_m: f32,
}

fn scalar_edges() -> Vec<Edge> {
    let edge = |index: usize, lane: usize| {
        let [along, across] = EDGES[index];
        let offset = |step| image(step, lane).dot([1, SIDE as i32].into()) as isize;
        let crossing = |part: usize| Crossing {
            near: offset([part, part * across / along]),
            far: offset([part, (part * across).div_ceil(along)]),
            far_share: (part * across % along) as f32 / along as f32,
        };
        let part_sq_m = (image(EDGES[index], lane).as_dvec2() * STEP_M / along as f64).length_squared() as f32;
        Edge { slot: [index, lane], crossings: (1..=along).map(crossing).collect(), part_sq_m }
    };
    (0..EDGES.len()).flat_map(|index| (0..if index < 2 { 4 } else { 8 }).map(move |lane| edge(index, lane))).collect()
}

fn edge_costs() {
    let map = mountains(SIDE, STEP_M, 500.0);
    let (heights_m, edges, stencil) = (map.samples(), scalar_edges(), Stencil::new(DVec2::splat(STEP_M), SIDE as i32));
    let scalar = |node: usize| {
        let mut costs = PerEdge::<f32>::default();
        for Edge { slot: [edge, lane], crossings, part_sq_m } in &edges {
            let mut last_m = heights_m[node];
            for crossing in crossings {
                let [near_m, far_m] =
                    [crossing.near, crossing.far].map(|offset| heights_m[node.wrapping_add_signed(offset)]);
                let height_m = near_m + (far_m - near_m) * crossing.far_share;
                costs[*edge][*lane] += (part_sq_m + (height_m - last_m).powi(2) * CLIMB_WEIGHT).sqrt();
                last_m = height_m;
            }
        }
        costs
    };
    let vector = |node: usize| dispatch!(Level::new(), simd => stencil.costs(simd, heights_m, &[], node, CLIMB_WEIGHT).map(|lanes| lanes.to_array()));
    let nodes = REACH as usize * (SIDE + 1)..SIDE * SIDE - REACH as usize * (SIDE + 1);
    for (scalar, vector) in nodes.clone().map(|node| (scalar(node), vector(node))) {
        assert!(edges.iter().all(|&Edge { slot: [edge, lane], .. }| scalar[edge][lane] == vector[edge][lane]));
    }
    let seconds = |costs: &dyn Fn(usize) -> PerEdge<f32>| {
        median_of(5, || nodes.clone().for_each(|node| _ = black_box(costs(node)))).seconds
    };
    report("48 edges of a node", [seconds(&scalar), seconds(&vector)], nodes.len());
}

fn hermite() {
    const BATCH: usize = 64;
    const ROUNDS: usize = 100_000;
    let cubic =
        Cubic::new(DVec3::ZERO, DVec3::new(90.0, 10.0, 3.0), DVec3::new(70.0, 60.0, 5.0), DVec3::new(5.0, 80.0, 1.0));
    let parameters: Vec<f64> = (0..BATCH).map(|index| index as f64 / BATCH as f64).collect();
    let (mut points, mut axes) = ([DVec3::ZERO; BATCH], [[0.0; BATCH]; 3]);
    let scalar = median_of(5, || {
        for _ in 0..ROUNDS {
            let cubic = black_box(cubic);
            points.iter_mut().zip(&parameters).for_each(|(point, &t)| *point = cubic.position(t));
            black_box(&mut points);
        }
    });
    let vector = median_of(5, || {
        for _ in 0..ROUNDS {
            black_box(cubic).positions(&parameters, axes.each_mut().map(|axis| &mut axis[..]));
            black_box(&mut axes);
        }
    });
    assert!((0..BATCH).all(|index| points[index].to_array() == axes.map(|axis| axis[index])));
    report("64 points of a cubic", [scalar.seconds, vector.seconds], ROUNDS);
}

fn report(work: &str, seconds: [f64; 2], count: usize) {
    let [scalar_ns, vector_ns] = seconds.map(|seconds| 1e9 * seconds / count as f64);
    println!("  {work:20}  {vector_ns:4.0} ns  scalar {scalar_ns:4.0} ns  {:.1} times faster", scalar_ns / vector_ns);
}
