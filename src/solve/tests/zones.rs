use super::*;

fn crossing(class: &str, zones: Value) -> Level {
    Level::new(flat, json!({"roads": [{"from": [100, 500], "to": [900, 500], "class": class}], "zones": zones}))
}

fn zone(kind: &str, radius: f64, points: Value) -> Value {
    json!({"kind": kind, "strokes": [{"radius": radius, "points": points}]})
}

#[test]
fn the_whole_width_keeps_out_of_a_hairline_and_finds_its_gate() {
    for class in ["geodesic", "trail", "mountain", "highway"] {
        let mut fence = zone("forbid", 0.001, json!([[501.3, 0], [501.3, 1024]]));
        fence["strokes"].as_array_mut().unwrap().push(json!({"erase": true, "radius": 22, "points": [[501.3, 700]]}));
        let solution = crossing(class, json!([fence])).solve();
        assert_sound(&solution);
        for station in &laid(&solution, 0).summary.stations {
            let at = station.position.xy();
            let nearest = DVec2::new(
                501.3,
                if (678.0..722.0).contains(&at.y) { 700.0 + 22.0_f64.copysign(at.y - 700.0) } else { at.y },
            );
            assert!(at.distance(nearest) >= station.section.width_m / 2.0, "{class} at {at}");
        }
    }
}

#[test]
fn no_bridge_or_tunnel_passes_a_closed_fence_unless_it_is_for_another_class() {
    let mut fence = zone("forbid", 1.0, json!([[500, 0], [500, 1024]]));
    assert!(
        crossing("mountain", json!([fence])).solve().failures().next().unwrap().to_string().contains("forbidden zone")
    );
    fence["classes"] = json!(["track"]);
    assert!((splines(&crossing("mountain", json!([fence])).solve())[0].length() - 800.0).abs() < 0.1);
}

#[test]
fn a_geodesic_refracts_by_snells_law() {
    let mut north = zone("avoid", 500.0, json!([[0, 1000], [1024, 1000]]));
    north["strength"] = 2.into();
    let solution =
        Level::new(flat, json!({"roads": [{"from": [100, 200], "to": [900, 800]}], "zones": [north]})).solve();
    let cost_via = |x: f64| (x - 100.0).hypot(300.0) + 2.0 * (900.0 - x).hypot(300.0);
    let best_x = (100..900).map(f64::from).min_by(|&a, &b| cost_via(a).total_cmp(&cost_via(b))).unwrap();
    assert!(gap_m(laid(&solution, 0), [best_x, 500.0]) < 6.0);
    assert!((laid(&solution, 0).legs[0].cost / cost_via(best_x) - 1.0).abs() < 0.005);
}

#[test]
fn roads_go_round_avoided_ground_and_out_of_their_way_for_preferred() {
    for class in ["geodesic", "mountain"] {
        let round = crossing(class, json!([zone("avoid", 120.0, json!([[500, 480]]))])).solve();
        assert!((110.0..160.0).contains(&gap_m(laid(&round, 0), [500.0, 480.0])), "{class}");
        let drawn = crossing(class, json!([zone("prefer", 25.0, json!([[150, 560], [500, 720], [850, 560]]))])).solve();
        assert!(gap_m(laid(&drawn, 0), [500.0, 720.0]) < 35.0, "{class}");
    }
}

#[test]
fn a_mask_image_is_a_zone_the_right_way_up() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("mask.png");
    let pixels: Vec<u8> = (0..65 * 65).map(|index| if index % 65 == 32 && index / 65 < 45 { 255 } else { 0 }).collect();
    png::Encoder::new(std::fs::File::create(&path).unwrap(), 65, 65)
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    let solution = crossing("track", json!([{"kind": "forbid", "mask": path}])).solve();
    assert!(gap_m(laid(&solution, 0), [512.0, 295.0]) < 20.0);
}

#[test]
fn a_road_moves_for_a_zone_on_it_but_not_for_one_beside_it_and_returns_when_it_goes() {
    let open = crossing("mountain", json!([])).solve();
    for kind in ["forbid", "avoid"] {
        let beside = crossing("mountain", json!([zone(kind, 40.0, json!([[500, 600]]))])).solve_from(&open.cache);
        assert!(splines(&beside) == splines(&open) && beside.moves.is_empty());
        let on = crossing("mountain", json!([zone(kind, 40.0, json!([[500, 500]]))])).solve_from(&open.cache);
        assert!(gap_m(laid(&on, 0), [500.0, 500.0]) > 35.0 && on.moves.len() == 1, "{kind}");
        let gone = crossing("mountain", json!([])).solve_from(&on.cache);
        assert!(gap_m(laid(&gone, 0), [500.0, 500.0]) < 1.0, "{kind}");
    }
}

#[test]
fn a_sketched_loop_is_followed_all_the_way_round() {
    let circle: Vec<DVec2> = (0..=58).map(|step| 512.0 + 300.0 * DVec2::from_angle(f64::from(step) / 9.5)).collect();
    let sketch = project::Sketch::new(25.0.try_into().unwrap(), circle.clone());
    for class in ["geodesic", "mountain"] {
        let road = json!({"from": circle[0], "to": circle[58], "via": sketch.turning_points(), "sketch": sketch, "class": class});
        let solution = Level::new(hills(3), json!({"roads": [road]})).solve();
        let gaps_m: Vec<f64> = circle.iter().map(|&point| gap_m(laid(&solution, 0), point).round()).collect();
        assert!(gaps_m.iter().all(|&gap_m| gap_m < 50.0), "{class}: {gaps_m:?} {:?}", sketch.turning_points());
    }
}
