//! One road across 4097² at λ = 100.

use std::sync::Arc;

use glam::DVec2;
use switchback::unstable::{Class, Effort, Heightmap, Lambda, RoadRequest, Task, Terrain, Water, lay_alone};

use crate::peer::StoredGrid;
use crate::{HEAP, median_of, mountains};

const ONE_VOID_IN: u32 = 1000;

pub fn run() {
    let terrain = Terrain::new(mountains(4097, 1.0, 500.0), Water::default());
    let ends = [DVec2::new(256.0, 3584.0), DVec2::new(3840.0, 512.0)];
    let lambda = Lambda::new(100.0).expect("100 is in range");
    let class = Class::built_in("geodesic").expect("it is built in");
    let request = RoadRequest::new(ends.map(Into::into).to_vec(), class, lambda);
    let lay = |effort| lay_alone(&terrain, &request, effort, &Task::default()).expect("the map has no obstacles");

    let [full, draft] = [Effort::Full, Effort::Draft].map(|effort| median_of(5, || lay(effort)));
    let our_megabytes = HEAP.max_allocated() / 1_000_000;
    let speckled = Terrain::new(with_specks(terrain.heights(), ends), Water::default());
    let with_voids = median_of(5, || lay_alone(&speckled, &request, Effort::Full, &Task::default()));
    let slowing = with_voids.seconds / full.seconds;
    let grid = StoredGrid::new(terrain.heights(), lambda);
    let peer = median_of(1, || grid.search(ends));
    let peer_cost = lambda.zoned_cost(&terrain, &peer.result);

    println!("\nOne geodesic across 4097², λ = 100");
    println!(
        "  petgraph A*, search alone  {:8.3} s  cost {peer_cost:6.0}  {} MB",
        peer.seconds,
        HEAP.max_allocated() / 1_000_000
    );
    for (name, ours) in [("finished, with its spline", full), ("draft, with its spline", draft)] {
        let (cost, ratio) = (ours.result.legs[0].cost, peer.seconds / ours.seconds);
        println!("  {name:25}  {:8.3} s  cost {cost:6.0}  {ratio:.0} times faster", ours.seconds);
    }
    let cost = with_voids.result.expect("specks part nothing").legs[0].cost;
    println!(
        "  with 1 sample in {ONE_VOID_IN} a void   {:8.3} s  cost {cost:6.0}  {slowing:.1} times as long",
        with_voids.seconds
    );
    println!("  peak heap of both, terrain included: {our_megabytes} MB");
}

fn with_specks(heights: &Heightmap, ends: [DVec2; 2]) -> Arc<Heightmap> {
    let height_m = |at: DVec2| {
        let is_void = fastrand::Rng::with_seed((at.x * 8192.0 + at.y) as u64).u32(..ONE_VOID_IN) == 0;
        if is_void && ends.iter().all(|end| end.distance(at) > 4.0) { f64::NAN } else { heights.height_at(at) }
    };
    Arc::new(Heightmap::from_fn(heights.cols(), heights.rows(), heights.cell_m(), height_m))
}
