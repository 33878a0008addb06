//! What stands on and beside the pavement.

use super::*;
use crate::road::{Furniture, Hand};
use crate::surface::ranges::Ranges;
use crate::surface::{Kind, Maps, Model, PropKind, Stock};

fn straight(from: [f64; 2], to: [f64; 2], more: Value) -> Value {
    let mut road = json!({"from": from, "to": to, "class": "mountain", "plan": "drawn"});
    road.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    road
}

fn eastward(more: Value) -> Value {
    straight([50.0, 300.0], [550.0, 300.0], more)
}

fn model_of(solution: &Solution) -> Model {
    surface_of(solution).model(Scope::Whole)
}

fn faces(model: &Model, kind: Kind) -> Vec<[DVec3; 3]> {
    let meshes = model.meshes.iter().filter(|mesh| mesh.part.kind == kind);
    meshes.flat_map(|mesh| mesh.triangles.iter().map(|&triangle| mesh.corners(triangle))).collect()
}

fn runs(solution: &Solution, furniture: Furniture, side: Hand) -> Vec<[f64; 2]> {
    let ranges = surface_of(solution).roadsides()[0].ranges(furniture, side);
    ranges.iter().map(|own| [own.start().round(), own.end().round()]).collect()
}

/// Where a straight line first passes through one of some triangles.
fn hit(triangles: &[[DVec3; 3]], from: DVec3, to: DVec3) -> Option<DVec3> {
    triangles.iter().find_map(|&[a, b, c]| {
        let [along, u, v] = (glam::DMat3::from_cols(from - to, b - a, c - a).inverse() * (from - a)).to_array();
        ((0.0..=1.0).contains(&along) && u >= 0.0 && v >= 0.0 && u + v <= 1.0).then(|| from.lerp(to, along))
    })
}

fn is_painted(paint: &[[DVec3; 3]], x: f64, y: f64) -> bool {
    hit(paint, DVec3::new(x, y, 100.0), DVec3::new(x, y, -100.0)).is_some()
}

/// It falls away to the south of the eastward road, in the middle.
fn ledge(at: DVec2) -> f64 {
    if (200.0..=400.0).contains(&at.x) { (at.y - 295.0).clamp(-20.0, 0.0) } else { 0.0 }
}

#[test]
fn a_barrier_guards_the_drop_alone_and_a_mark_overrules_it_without_moving_the_road() {
    let by_rule = solved(2.0, ledge, json!({"roads": [eastward(json!({}))]}));
    let [[from_m, to_m]] = runs(&by_rule, Furniture::Barrier, Hand::Right)[..] else { panic!() };
    assert!((134.0..145.0).contains(&from_m) && (355.0..366.0).contains(&to_m), "{from_m} to {to_m}");
    assert!(runs(&by_rule, Furniture::Barrier, Hand::Left).is_empty());
    let rails = faces(&model_of(&by_rule), Kind::Barrier);
    let is_guarded = |x: f64| hit(&rails, DVec3::new(x, 300.0, 0.5), DVec3::new(x, 295.0, 0.5)).is_some();
    assert_eq!([50.5 + from_m, 300.3, 49.5 + to_m].map(is_guarded), [false, true, false], "its ends dip");

    let marks = json!({"marks": [{"at": [250, 300], "to": [300, 300], "roadside": {"barrier": "left"}}]});
    let marked = solved(2.0, ledge, json!({"roads": [eastward(marks)]}));
    assert_eq!(runs(&marked, Furniture::Barrier, Hand::Right), [[from_m, 200.0], [250.0, to_m]]);
    assert_eq!(runs(&marked, Furniture::Barrier, Hand::Left), [[200.0, 250.0]]);
    assert_eq!(marked.roads[0].laid().unwrap().request, by_rule.roads[0].laid().unwrap().request);
}

#[test]
fn a_wall_stands_where_a_slope_runs_out_and_one_that_is_asked_for_replaces_the_slope() {
    let cliff = |at: DVec2| (at.y - 296.0).min(0.0);
    let solution = solved(1.0, cliff, json!({"roads": [eastward(json!({"slope_reach": 10}))]}));
    assert_eq!(runs(&solution, Furniture::Wall, Hand::Right), [[0.0, 500.0]]);
    let at =
        hit(&faces(&model_of(&solution), Kind::Wall), DVec3::new(301.0, 200.0, -9.0), DVec3::new(301.0, 300.0, -9.0));
    assert!((at.unwrap().y - 285.0).abs() < 0.1, "{at:?}");

    let raised = json!({"from": {"at": [50, 300], "height": 5}, "to": {"at": [550, 300], "height": 5},
        "marks": [{"at": [50, 300], "to": [550, 300], "grade": "level"}], "roadside": {"wall": "left"}});
    let solution = solved(1.0, |_| 0.0, json!({"roads": [eastward(raised)]}));
    let carved = surface_of(&solution).carve(solution.terrain.ground.heights(), &Task::default()).unwrap().heights();
    assert!(carved.sample(300, 306) == 0.0 && carved.sample(300, 294) > 3.0);
    assert!(
        hit(&faces(&model_of(&solution), Kind::Wall), DVec3::new(301.0, 320.0, 2.0), DVec3::new(301.0, 300.0, 2.0))
            .is_some()
    );
}

#[test]
fn a_wall_that_is_asked_for_has_one_straight_face_across_the_grid() {
    let [from, to] = [[50.0, 280.0], [550.0, 320.0]];
    let marks = json!([{"at": from, "to": to, "grade": "level"}, {"at": from, "height": 5}]);
    let road = straight(from, to, json!({"marks": marks, "width": 15, "roadside": {"wall": "left"}}));
    let walls = faces(&model_of(&solved(2.0, |_| 0.0, json!({"roads": [road]}))), Kind::Wall);
    let left = (DVec2::from(to) - DVec2::from(from)).normalize().perp().extend(0.0);
    let out_m = |step: u32| {
        let middle = DVec2::from(from).lerp(to.into(), 0.2 + 0.0061 * f64::from(step)).extend(2.0);
        hit(&walls, middle + 30.0 * left, middle).unwrap().distance(middle)
    };
    assert!((1..100).all(|step| (out_m(step) - out_m(0)).abs() < 0.05));
}

#[test]
fn nothing_stands_in_a_drivers_way_and_no_edge_hangs_in_the_air() {
    for cell_m in [2.0, 24.0] {
        let solution = network(cell_m);
        let (surface, model) = (surface_of(&solution), model_of(&solution));
        let props: Vec<Mesh> = model.props.iter().flat_map(|prop| prop.meshes()).collect();
        let all = model.meshes.iter().chain(model.collision()).chain(&props);
        let solid: Vec<_> = all.flat_map(|mesh| mesh.triangles.iter().map(|&own| mesh.corners(own))).collect();
        let carved = surface.carve(solution.terrain.ground.heights(), &Task::default()).unwrap().heights();
        // In a junction, a geodesic's own line can be well under the patch.
        let engineered = surface.corridors.iter().filter(|corridor| corridor.road.request.class.is_engineered);
        for pair in engineered.flat_map(|corridor| corridor.stations.windows(2)).step_by(3) {
            let near: Vec<_> =
                solid.iter().copied().filter(|own| own[0].xy().distance(pair[0].position.xy()) < 30.0).collect();
            for side in [-1.0, 1.0] {
                let [from, to] =
                    [0, 1].map(|end| pair[end].across(side * 0.7 * pair[end].half_width_m()) + DVec3::Z * 0.5);
                assert_eq!(hit(&near, from, to), None, "on {cell_m} m cells");
                let middle = pair[0].position.midpoint(pair[1].position);
                let under = middle.with_z(carved.height_at(middle.xy()).midpoint(middle.z));
                let outward = (pair[0].left() * side * 25.0).extend(0.0);
                let is_open = middle.z - under.z > 0.7 && carved.height_at((under + outward).xy()) < under.z;
                // Near a junction, the way out may run along under another road.
                let is_open = is_open && surface.junctions.iter().all(|own| own.position.distance(middle) > 25.0);
                assert!(!is_open || hit(&near, under, under + outward).is_some(), "{middle} on {cell_m} m cells");
            }
        }
    }
}

#[test]
fn a_side_road_opens_the_barrier_and_gives_way_in_its_own_lane() {
    for (drive_on, lane_x) in [("right", 301.0), ("left", 299.0)] {
        let side = straight([300.0, 100.0], [0.0; 2], json!({"to": {"road": 1, "at": [300, 300]}}));
        let main = eastward(json!({"id": 1, "roadside": {"barrier": "both"}}));
        let solution = solved(2.0, |_| 0.0, json!({"drive_on": drive_on, "roads": [main, side]}));
        let [[_, gap_from_m], [gap_to_m, _]] = runs(&solution, Furniture::Barrier, Hand::Right)[..] else { panic!() };
        assert!(gap_from_m < 246.0 && gap_to_m > 254.0 && runs(&solution, Furniture::Barrier, Hand::Left).len() == 1);
        let paint = faces(&model_of(&solution), Kind::Marking);
        let has_line = |x: f64| (0..20).any(|step| is_painted(&paint, x, 294.0 + 0.15 * f64::from(step)));
        assert!(has_line(lane_x) && !has_line(600.0 - lane_x), "{drive_on}");
    }
}

#[test]
fn the_centre_line_is_solid_over_a_crest_and_lanes_follow_the_side_of_driving() {
    let crest = |at: DVec2| 4.0 * (-((at.x - 300.0) / 50.0).powi(2)).exp();
    let paint = faces(&model_of(&solved(2.0, crest, json!({"roads": [eastward(json!({}))]}))), Kind::Marking);
    let share = |from_x: f64| {
        (0..130).filter(|&step| is_painted(&paint, from_x + 0.2 * f64::from(step), 300.01)).count() as f64 / 130.0
    };
    assert!(share(287.0) == 1.0 && (share(70.03) - 2.0 / 6.5).abs() < 0.02, "{} {}", share(287.0), share(70.03));

    for (drive_on, centre_y) in [("right", 301.5), ("left", 298.5)] {
        let road = eastward(json!({"lanes": [2, 1], "width": 9.5}));
        let paint =
            faces(&model_of(&solved(2.0, |_| 0.0, json!({"drive_on": drive_on, "roads": [road]}))), Kind::Marking);
        assert!((0..20).all(|step| is_painted(&paint, 100.3 + f64::from(step), centre_y + 0.12)));
    }
}

#[test]
fn piers_miss_the_road_below() {
    let over = eastward(
        json!({"marks": [{"at": [245, 300], "to": [355, 300], "span": "bridge"}, {"at": [300, 300], "height": 8}]}),
    );
    let solution = solved(2.0, |_| 0.0, json!({"roads": [over, straight([300.0, 100.0], [300.0, 500.0], json!({}))]}));
    let bridge = faces(&model_of(&solution), Kind::Bridge);
    let is_blocked = |x: f64| hit(&bridge, DVec3::new(x, 280.0, 1.0), DVec3::new(x, 320.0, 1.0)).is_some();
    assert!(solution.junctions.is_empty() && (0..=40).all(|step| !is_blocked(296.0 + 0.2 * f64::from(step))));
    assert!((0..=80).any(|step| is_blocked(290.0 + 0.25 * f64::from(step))), "it steps aside");
}

#[test]
fn chevrons_point_round_the_bend_for_each_driver() {
    let bend = straight([100.0, 100.0], [400.0, 400.0], json!({"via": [[400, 100]]}));
    let props = model_of(&solved(2.0, |_| 0.0, json!({"roads": [bend]}))).props;
    for (kind, travel) in [(PropKind::ChevronLeft, DVec2::ONE), (PropKind::ChevronRight, -DVec2::ONE)] {
        let own: Vec<_> = props.iter().filter(|prop| prop.kind == kind).collect();
        assert!(
            own.len() > 1
                && own
                    .iter()
                    .all(|prop| prop.facing.dot(travel) < 0.0 && prop.foot.xy().distance([380.0, 120.0].into()) > 20.0)
        );
    }
}

#[test]
fn a_narrow_road_flares_to_the_wide_one_that_it_runs_into() {
    let roads = [
        straight([50.0, 300.0], [300.0, 300.0], json!({})),
        straight([300.0, 300.0], [550.0, 300.0], json!({"width": 10})),
    ];
    let solution = solved(2.0, |_| 0.0, json!({"roads": roads}));
    let widths_m =
        [200.0, 234.0, 250.0].map(|at_m| surface_of(&solution).corridors[0].station_at(at_m).paved_width_m());
    assert!(DVec3::from(widths_m).abs_diff_eq(DVec3::new(6.0, 8.0, 10.0), 0.01), "{widths_m:?}");
}

#[test]
fn a_part_of_the_map_is_meshed_as_it_is_in_the_whole() {
    let (solution, bounds) = (network(4.0), [DVec2::splat(200.0), DVec2::splat(400.0)]);
    let input = SurfaceInput::new(&solution);
    let part =
        input.surface_around(input.roads_near([bounds[0] - 40.0, bounds[1] + 40.0])).model(Scope::Within(&[bounds]));
    for kind in [Kind::Verge, Kind::Marking, Kind::Barrier, Kind::Wall] {
        let is_inside = |corner: &&DVec3| corner.xy().clamp(bounds[0], bounds[1]) == corner.xy();
        let [own, whole] = [&part, &model_of(&solution)]
            .map(|model| faces(model, kind).iter().flatten().filter(is_inside).sum::<DVec3>());
        assert!(own.abs_diff_eq(whole, 1e-3), "{kind:?}");
    }
}

#[test]
fn every_texture_tiles_with_no_seam() {
    for stock in Stock::ALL {
        let colour = Maps::of_stock(stock).colour;
        let side = colour.width();
        for at in [|line, along| (line, along), |line, along| (along, line)] as [fn(u32, u32) -> (u32, u32); 2] {
            let step = |line: u32| -> u32 {
                (0..side)
                    .map(|along| {
                        u32::from(colour[at(line, along)][1].abs_diff(colour[at((line + 1) % side, along)][1]))
                    })
                    .sum()
            };
            assert!(step(side - 1) * 10 <= 11 * (0..side - 1).map(step).max().unwrap(), "{stock:?}");
        }
    }
}

#[test]
fn ranges_agree_with_sets_of_points() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut ranges = || {
            Ranges::of((0..4).map(|_| f64::from(random.u8(..20))..=f64::from(random.u8(..20))).collect::<Vec<_>>(), 0.0)
        };
        let (a, b) = (ranges(), ranges());
        for at_m in (0..20).map(|step| f64::from(step) + 0.5) {
            let (in_a, in_b) = (a.contains(at_m), b.contains(at_m));
            assert_eq!(
                [a.with(&b), a.without(&b), a.within(&b)].map(|own| own.contains(at_m)),
                [in_a || in_b, in_a && !in_b, in_a && in_b]
            );
        }
    }
}

#[test]
fn roads_that_meet_on_a_bridge_or_in_a_tunnel_are_open_to_each_other() {
    for (span, height_m) in [("bridge", 12.0), ("tunnel", -12.0)] {
        let spanned = |from: [f64; 2], to: [f64; 2]| {
            let marks =
                json!([{"at": from, "to": to, "span": span, "grade": "level"}, {"at": from, "height": height_m}]);
            straight(from, to, json!({"marks": marks, "class": "rural"}))
        };
        let (mut main, mut side) = (spanned([200.0, 300.0], [400.0, 300.0]), spanned([301.0, 200.0], [301.0, 300.0]));
        (main["id"], side["to"]) = (json!(1), json!({"road": 1, "at": [301, 300]}));
        let model = model_of(&solved(4.0, |_| 0.0, json!({"roads": [main, side]})));
        let solid: Vec<_> =
            model.collision().flat_map(|mesh| mesh.triangles.iter().map(|&own| mesh.corners(own))).collect();
        for offset_m in [-3.1, 0.3, 3.1] {
            for way in [
                [[250.0, 300.0 + offset_m], [350.0, 300.0 + offset_m]],
                [[301.0 + offset_m, 250.0], [301.0 + offset_m, 300.0]],
            ] {
                let [from, to] = way.map(|at| DVec2::from(at).extend(height_m + 0.6));
                assert_eq!(hit(&solid, from, to), None, "in a {span}");
            }
        }
    }
}
