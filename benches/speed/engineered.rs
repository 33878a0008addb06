//! Mountain roads with hard limits, finished and as previews.

use glam::DVec2;
use switchback::unstable::{Class, Effort, Lambda, RoadRequest, Task, Terrain, Water, lay_alone};

use crate::peer::StoredGrid;
use crate::{median_of, mountains};

/// Each road is about 8 km long.
const ENDS: [[[f64; 2]; 2]; 3] =
    [[[1000.0, 1200.0], [5600.0, 5200.0]], [[7000.0, 1500.0], [1800.0, 4600.0]], [[4000.0, 7400.0], [5200.0, 1500.0]]];

pub fn run() {
    let terrain = Terrain::new(mountains(4097, 2.0, 450.0), Water::default());
    let grid = StoredGrid::new(terrain.heights(), Lambda::DEFAULT);
    let class = Class::built_in("mountain").expect("it is built in");
    println!("\nMountain roads on 4097² at 2 m, λ = 20, beside petgraph's A* with no limits");
    for ends in ENDS.map(|ends| ends.map(DVec2::from)) {
        let request = RoadRequest::new(ends.map(Into::into).to_vec(), class, Lambda::DEFAULT);
        let lay = |effort| lay_alone(&terrain, &request, effort, &Task::default()).expect("these ends can be joined");
        let [full, draft] = [Effort::Full, Effort::Draft].map(|effort| median_of(5, || lay(effort)));
        let peer = median_of(1, || grid.search(ends));
        println!("  petgraph {:.1} s", peer.seconds);
        for (name, ours) in [("finished", &full), ("preview", &draft)] {
            let (length_km, cost) = (ours.result.alignment.spline.length() / 1000.0, ours.result.legs[0].cost);
            let (seconds, ratio) = (ours.seconds, peer.seconds / ours.seconds);
            println!("    {name:8}  {seconds:6.3} s  {length_km:5.2} km  cost {cost:6.0}  {ratio:.0} times faster");
        }
        println!("    the preview takes 1/{:.0} of the finished road's time", full.seconds / draft.seconds);
    }
}
