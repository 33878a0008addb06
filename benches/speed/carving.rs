//! Carving and meshing what one moved road touches, as the 3D view does, beside doing it for the whole network.

use std::sync::Arc;

use glam::DVec2;
use switchback::unstable::{Scope, SolveCache, SurfaceInput, Task, from_json};

use crate::{land_of, median_of, mountains, scattered, solved};

pub fn run() {
    let heights = mountains(4097, 4.0, 300.0);
    let place = |index: usize| serde_json::json!({"name": index.to_string(), "at": (scattered(index) * 16_000.0 + 192.0).round()});
    let places: Vec<_> = (0..101).map(place).collect();
    let document = from_json(
        &serde_json::json!({"version": 1, "terrain": {"heightmap": ""}, "places": places, "connect": {"class": "mountain"}}),
    );
    let (zoned, task) = (land_of(&document, &heights), Task::default());
    let before = solved(&document, &zoned, &SolveCache::default());
    let whole = median_of(3, || {
        let surface = SurfaceInput::new(&before).surface();
        std::hint::black_box(surface.model(Scope::Whole));
        surface.carver(&heights, 300.0).carve_within([DVec2::ZERO, heights.extent_m()], &task).is_ok()
    });
    let after_moving = |place: usize| {
        let mut edited = document.clone();
        edited.places[place].at += 80.0;
        let after = solved(&edited, &zoned, &before.cache);
        let is_new =
            |road: &&Arc<_>| !before.roads.iter().any(|old| old.laid().is_some_and(|old| Arc::ptr_eq(old, road)));
        let moved = after.roads.iter().filter_map(|road| road.laid()).find(is_new)?;
        let points = || moved.summary.stations.iter().map(|station| station.position.truncate());
        let bounds = [points().fold(DVec2::MAX, DVec2::min) - 100.0, points().fold(DVec2::MIN, DVec2::max) + 100.0];
        let part = median_of(3, || {
            let input = SurfaceInput::new(&after);
            let surface = input.surface_around(input.roads_near(bounds));
            std::hint::black_box(surface.model(Scope::Within(&[bounds])));
            surface.carver(&heights, 300.0).carve_within(bounds, &task).is_ok()
        });
        Some(part.seconds)
    };
    let mut seconds: Vec<f64> = (5..100).step_by(10).filter_map(after_moving).collect();
    seconds.sort_by(f64::total_cmp);
    println!("\nCarving and meshing {} roads: {:.0} ms", before.roads.len(), 1000.0 * whole.seconds);
    for (name, seconds) in [("median", seconds[seconds.len() / 2]), ("slowest", seconds[seconds.len() - 1])] {
        println!(
            "  after one moves, {name:7}  {:.1} ms  {:.0} times faster",
            1000.0 * seconds,
            whole.seconds / seconds
        );
    }
}
