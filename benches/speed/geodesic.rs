//! One road across 4097² at λ = 100.

use glam::DVec2;
use switchback::unstable::{Class, Effort, Lambda, RoadRequest, Task, Terrain, Water, lay_alone};

use crate::peer::StoredGrid;
use crate::{HEAP, median_of, mountains};

pub fn run() {
    let terrain = Terrain::new(mountains(4097, 1.0, 500.0), Water::default());
    let ends = [DVec2::new(256.0, 3584.0), DVec2::new(3840.0, 512.0)];
    let lambda = Lambda::new(100.0).expect("100 is in range");
    let class = Class::built_in("geodesic").expect("it is built in");
    let request = RoadRequest::new(ends.map(Into::into).to_vec(), class, lambda);
    let lay = |effort| lay_alone(&terrain, &request, effort, &Task::default()).expect("the map has no obstacles");

    HEAP.reset_peak_usage();
    let [full, draft] = [Effort::Full, Effort::Draft].map(|effort| median_of(5, || lay(effort)));
    let our_megabytes = HEAP.peak_usage() / 1_000_000;
    let grid = StoredGrid::new(terrain.heights(), lambda);
    let peer = median_of(1, || grid.search(ends));
    let peer_cost = lambda.zoned_cost(&terrain, &peer.result);

    println!("\nOne geodesic across 4097², λ = 100");
    println!(
        "  petgraph A*, search alone  {:8.3} s  cost {peer_cost:6.0}  {} MB",
        peer.seconds,
        HEAP.peak_usage() / 1_000_000
    );
    for (name, ours) in [("finished, with its spline", full), ("draft, with its spline", draft)] {
        let (cost, ratio) = (ours.result.legs[0].cost, peer.seconds / ours.seconds);
        println!("  {name:25}  {:8.3} s  cost {cost:6.0}  {ratio:.0} times faster", ours.seconds);
    }
    println!("  peak heap of both, terrain included: {our_megabytes} MB");
}
