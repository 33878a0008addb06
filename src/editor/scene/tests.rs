use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use eframe::egui::{Rect, pos2, vec2};
use glam::{DVec2, DVec3, Vec3};
use proptest::prelude::*;
use serde_json::json;

use super::quadtree::choose;
use super::*;
use crate::editor::scenery::Look;
use crate::route::Effort;
use crate::solve::{LoadedTerrain, SolveCache, ZonedTerrain, solve};
use crate::task::Task;
use crate::terrain::{Heightmap, Pyramid, Shader};

fn view(eye: DVec3, target: DVec3) -> View {
    View::towards(eye, target, Rect::from_min_size(pos2(50.0, 20.0), vec2(900.0, 600.0)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn tiles_cover_any_map_exactly_once(cols in 2..700_usize, rows in 2..700_usize, eye in [-200.0..900.0_f64, -200.0..900.0, 2.0..400.0]) {
        let heights = Arc::new(Heightmap::from_fn(cols, rows, DVec2::new(1.0, 1.5), |_| 0.0));
        let pyramid = Pyramid::new(Arc::clone(&heights));
        let boxes: Vec<_> = choose(&pyramid, &view(eye.into(), DVec3::ZERO)).iter().map(|key| key.bounds(&pyramid)).collect();
        let shared_m2 = |a: &[DVec2; 2], b: &[DVec2; 2]| (a[1].min(b[1]) - a[0].max(b[0])).max(DVec2::ZERO).element_product();
        let (area_m2, pairs_m2): (f64, f64) = (boxes.iter().map(|own| shared_m2(own, own)).sum(), boxes.iter().flat_map(|a| boxes.iter().map(|b| shared_m2(a, b))).sum());
        prop_assert_eq!([area_m2, pairs_m2], [heights.extent_m().element_product(); 2]);
    }

    #[test]
    fn the_gpu_the_labels_and_the_pointer_agree_on_where_a_point_is(x in 60.0..940.0_f32, y in 30.0..610.0_f32) {
        let view = view(DVec3::new(10.0, -300.0, 200.0), DVec3::new(90.0, 20.0, 5.0));
        let offset = 500.0 * view.ray(pos2(x, y));
        let clip = view.clip_from_eye(1.0).project_point3(offset).as_vec3();
        prop_assert!(pos2(500.0 + 450.0 * clip.x, 320.0 - 300.0 * clip.y).distance(pos2(x, y)) < 0.01);
        prop_assert!(view.screen_from_map(view.eye + offset).unwrap().distance(pos2(x, y)) < 0.01);
        prop_assert!(view.sees(view.eye + offset, 0.0) && !view.sees(view.eye + 500.0 * view.ray(pos2(x, 700.0)), 1.0));
    }
}

#[test]
fn moving_a_road_rebuilds_only_its_tiles_and_roads_stand_above_their_ground() {
    let project = |north_end: f64| {
        let roads = [[[100.0, 100.0], [900.0, 150.0]], [[100.0, 900.0], [300.0, north_end]]];
        let roads = roads.map(|[from, to]| json!({"from": from, "to": to, "class": "mountain"}));
        crate::project::from_json(&json!({"version": 1, "terrain": {"heightmap": ""}, "roads": roads}))
    };
    let heights =
        Arc::new(Heightmap::from_fn(513, 513, DVec2::splat(2.0), |at| 0.2 * at.y + 3.0 * (at.x / 25.0).sin()));
    let zoned = Arc::new(ZonedTerrain::bare(LoadedTerrain::of(&project(0.0).terrain, heights)));
    let solved = |north_end, cache: &SolveCache| {
        Same(Arc::new(solve(&project(north_end), &zoned, cache, Effort::Full, &Task::default()).unwrap()))
    };
    let (first, built) = (solved(900.0, &SolveCache::default()), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&built);
    let count = move |data| Ok((data, counter.fetch_add(1, Relaxed)));
    let view = view(DVec3::new(500.0, 0.0, 150.0), DVec3::new(500.0, 500.0, 50.0));
    let look = Look::plain(Same::of(&zoned.terrain), Same(Arc::new(Shader::new(zoned.terrain.ground.heights()))));
    let (mut tiler, order) = (Tiler::new(), TileOrder { solution: first.clone(), look, view });
    let tiles = tiler.tiles(&order, &Default::default(), &count).unwrap();

    // The highest triangle of a kind over a point.
    let height_at = |point: DVec2, part: fn(&tile::Parts) -> std::ops::Range<u32>| {
        let triangles = tiles.iter().flat_map(|Placed { tile, .. }| {
            let (data, range) = (&tile.0, part(&tile.0.parts));
            let indices = data.indices[range.start as usize..range.end as usize].as_chunks::<3>().0;
            indices
                .iter()
                .map(|corners| corners.map(|corner| Vec3::from(data.vertices[corner as usize].position).as_dvec3()))
        });
        let over = triangles.filter_map(|[a, b, c]| {
            let weights = DVec3::from([[b, c], [c, a], [a, b]].map(|[p, q]| (p.xy() - point).perp_dot(q.xy() - point)));
            (weights.min_element() >= 0.0 && weights.element_sum() > 0.0)
                .then(|| weights.dot(DVec3::new(a.z, b.z, c.z)) / weights.element_sum())
        });
        over.fold(f64::NAN, f64::max)
    };
    let spline = &first.roads[0].laid().unwrap().alignment.spline;
    for point in (1..20).map(|step| spline.point_at(spline.length() * f64::from(step) / 20.0)) {
        assert!((height_at(point.xy(), |parts| parts.solids.clone()) - point.z).abs() < 0.03);
        assert!((0.0..0.6).contains(&(point.z - height_at(point.xy(), |parts| parts.ground.clone()))));
    }

    built.store(0, Relaxed);
    tiler.tiles(&TileOrder { solution: solved(905.0, &first.cache), ..order }, &Default::default(), &count).unwrap();
    assert!((1..tiles.len() / 4).contains(&built.load(Relaxed)), "{built:?} of {}", tiles.len());
}
