//! Lines that come in as drawn roads.

use std::f64::consts::TAU;

use glam::DVec2;
use serde_json::Value;

use super::*;
use crate::road::SpanKind;
use crate::solve::Solution;
use crate::solve::tests::flat;

fn add(level: &mut Level, text: &str, class: &str) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let imported = import(file.path(), &level.document, &level.solve().terrain, None, class).unwrap();
    level.edit(imported.edit);
    imported.notes
}

fn geojson(lines: &[(Value, Value)]) -> String {
    let feature = |(coordinates, properties): &(Value, Value)| json!({"type": "Feature", "properties": properties, "geometry": {"type": "LineString", "coordinates": coordinates}});
    json!({"type": "FeatureCollection", "features": lines.iter().map(feature).collect::<Vec<_>>()}).to_string()
}

fn imported(ground: impl Fn(DVec2) -> f64, text: &str) -> Solution {
    let mut level = Level::new(ground, json!({}));
    add(&mut level, text, "mountain");
    level.solve()
}

fn circle(radius_m: f64, steps: u32, range: impl Iterator<Item = u32>) -> Vec<DVec2> {
    range
        .map(|step| DVec2::splat(500.0) + radius_m * DVec2::from_angle(TAU * f64::from(step) / f64::from(steps)))
        .collect()
}

#[test]
fn a_sampled_ring_keeps_its_radius_and_its_start_however_finely_it_is_sampled() {
    for (radius_m, steps) in [(200.0, 24), (200.0, 700), (60.0, 36), (25.0, 18)] {
        let mut level = Level::new(hills(1), json!({}));
        add(&mut level, &geojson(&[(json!(circle(radius_m, steps, 0..=steps)), json!({}))]), "mountain");
        let solution = level.solve();
        let road = laid(&solution, 0);
        assert!(
            road.alignment.is_seamless() && level.document.roads[0].via.len() <= 6,
            "{:?}",
            level.document.roads[0].via
        );
        assert!(road.alignment.ends()[0].xy().distance(DVec2::new(500.0 + radius_m, 500.0)) < 0.1);
        assert!(road.summary.tightest_radius_m > 0.82 * radius_m, "{} for {radius_m}", road.summary.tightest_radius_m);
        assert!(
            points(road)
                .iter()
                .all(|point| (point.xy().distance(DVec2::splat(500.0)) - radius_m).abs() < 0.3 + 0.015 * radius_m)
        );
    }
}

#[test]
fn pieces_meet_with_no_kink_whichever_way_they_run_and_a_side_road_makes_a_junction() {
    let [first, second] = [circle(300.0, 36, 0..=4), circle(300.0, 36, (4..=8).rev())];
    let side = json!([[950, 700], first[2]]);
    let solution =
        imported(hills(2), &geojson(&[(side, json!({})), (json!(first), json!({})), (json!(second), json!({}))]));
    let [arriving, met] = [1, 2].map(|road| DVec3::from(laid(&solution, road).alignment.spline.tangent_at(1e9)));
    assert!(arriving.distance(-met) < 0.004, "{arriving} {met}");
    assert_eq!(solution.junctions.len(), 2);
}

#[test]
fn two_lines_that_each_end_on_the_other_are_both_laid() {
    let lines = [json!([[100, 500], [700, 500], [700, 700], [400, 700]]), json!([[400, 900], [400, 500]])];
    assert_eq!(imported(flat, &geojson(&lines.map(|line| (line, json!({}))))).junctions.len(), 2);
}

#[test]
fn tags_make_bridges_and_tunnels_and_layers_say_which_is_on_top() {
    let across = |y: f64, tags| (json!([[200, y], [800, y]]), tags);
    let lines = [
        (json!([[500, 100], [500, 900]]), json!({"bridge": "no"})),
        across(300.0, json!({"bridge": true})),
        across(700.0, json!({"other_tags": "\"layer\"=>\"-1\",\"tunnel\"=>\"yes\""})),
    ];
    let solution = imported(flat, &geojson(&lines));
    let kinds =
        [0, 1, 2].map(|road| laid(&solution, road).alignment.spans.iter().map(|span| span.kind).collect::<Vec<_>>());
    assert_eq!(kinds, [vec![], vec![SpanKind::Bridge], vec![SpanKind::Tunnel]]);
    let middles_m = [1, 2].map(|road| laid(&solution, road).alignment.spline.point_at(300.0).z);
    assert!(solution.junctions.is_empty() && middles_m[0] > 5.5 && middles_m[1] < -5.5, "{middles_m:?}");
}

#[test]
fn a_line_that_leaves_the_map_comes_in_as_its_runs_on_it() {
    let solution = imported(flat, &geojson(&[(json!([[200, 800], [200, 1300], [600, 1300], [600, 800]]), json!({}))]));
    assert_eq!(
        solution.roads.iter().map(|road| road.laid().unwrap().alignment.spline.length().round()).collect::<Vec<_>>(),
        [221.0; 2]
    );
}

#[test]
fn heights_are_kept_unless_they_are_from_another_datum_or_all_zero() {
    for (heights_m, middle_m) in [([100.0, 103.0, 100.0], 103.0), ([148.0, 151.0, 148.0], 103.0), ([0.0; 3], 100.0)] {
        let line = json!([[100.0, 500.0, heights_m[0]], [400.0, 500.0, heights_m[1]], [700.0, 500.0, heights_m[2]]]);
        let solution = imported(|_| 100.0, &geojson(&[(line, json!({}))]));
        let road = laid(&solution, 0);
        assert!(
            (road.alignment.spline.point_at(300.0).z - middle_m).abs() < 0.01 && road.alignment.spans.is_empty(),
            "{heights_m:?}"
        );
    }
}

#[test]
fn a_published_circuit_is_closed_centred_and_as_wide_as_it_says() {
    let row = |(index, at): (usize, DVec2)| {
        format!("{},{},4,{}\n", at.x - 800.0, at.y - 500.0, if (30..60).contains(&index) { 10 } else { 4 })
    };
    let rows: String = circle(300.0, 120, 0..120).into_iter().enumerate().map(row).collect();
    let solution = imported(flat, &format!("# x_m,y_m,w_tr_right_m,w_tr_left_m\n{rows}"));
    let (road, length_m) = (laid(&solution, 0), laid(&solution, 0).alignment.spline.length());
    assert!(road.alignment.is_seamless() && (length_m / (TAU * 300.0) - 1.0).abs() < 0.01);
    assert_eq!(
        [0.1, 0.37].map(|share| road.summary.station_near(share * length_m).section.width_m.round()),
        [8.0, 14.0]
    );
}

#[test]
fn a_corrected_file_replaces_its_own_roads_and_no_others() {
    let mut level = Level::new(flat, json!({}));
    let file = |bend_m: f64, from_x: f64| {
        let line = |y: f64, bend_m: f64| json!([[from_x, y], [from_x + 200.0, y + bend_m], [from_x + 400.0, y]]);
        geojson(&[(line(200.0, bend_m), json!({"name": "High St"})), (line(600.0 + from_x / 10.0, 0.0), json!({}))])
    };
    add(&mut level, &file(30.0, 100.0), "mountain");
    level.document.roads[0].overrides.max_grade = 7.0.try_into().ok();
    assert!(add(&mut level, &file(42.0, 100.0), "geodesic")[0].contains("2 roads from an earlier import"));
    let road = &level.document.roads[0];
    assert!(level.document.roads.len() == 2 && road.class_name() == "mountain" && road.overrides.max_grade.is_some());
    assert_eq!(road.via[0].anchor, crate::project::Anchor::Point(DVec2::new(300.0, 242.0)));
    add(&mut level, &file(30.0, 500.0), "mountain");
    assert_eq!(level.document.roads.len(), 4);
}

#[test]
fn any_scribble_comes_in_or_is_refused_and_what_comes_in_can_be_laid() {
    for seed in 0..60 {
        let (mut random, mut level) = (fastrand::Rng::with_seed(seed), Level::new(hills(1), json!({})));
        let (mut at, step_m) = (DVec2::splat(500.0), [0.3, 5.0, 60.0, 700.0][seed as usize % 4]);
        let line: Vec<DVec2> = (0..random.usize(2..14))
            .map(|_| {
                at = (at + step_m * DVec2::new(random.f64() - 0.5, random.f64() - 0.5)).round();
                at
            })
            .collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, geojson(&[(json!(line), json!({}))])).unwrap();
        if let Ok(imported) = import(file.path(), &level.document, &level.solve().terrain, None, "track") {
            level.edit(imported.edit);
            assert_eq!(
                level.solve().failures().map(|failed| failed.to_string()).collect::<Vec<_>>(),
                [""; 0],
                "{line:?}"
            );
        }
    }
}

#[test]
fn hairpins_loops_and_scraps_come_in_whole_and_sound() {
    let length_m = |solution: &Solution| {
        (0..solution.roads.len()).map(|road| laid(solution, road).alignment.spline.length()).sum::<f64>()
    };
    let lines = |lines: &[Value]| {
        imported(flat, &geojson(&lines.iter().map(|line| (line.clone(), json!({}))).collect::<Vec<_>>()))
    };
    assert!(length_m(&lines(&[json!([[100, 100], [900, 140], [100, 180], [100, 600]])])) > 1900.0);
    let lollipop = lines(&[json!([[100, 500], [500, 500], [700, 500], [700, 700], [500, 700], [500, 500]])]);
    assert!(lollipop.roads.len() == 2 && laid(&lollipop, 1).alignment.spline.is_closed());
    let joined =
        lines(&[json!([[100, 100], [300, 100]]), json!([[300, 100], [300.4, 100]]), json!([[300.4, 100], [600, 100]])]);
    assert!(joined.roads.len() == 2 && (length_m(&joined) - 500.0).abs() < 0.1);
}

#[test]
fn lines_without_heights_leave_the_datum_of_the_others_alone() {
    let line = |y: f64, heights: [f64; 3]| {
        (json!([[100, y, heights[0]], [300, y, heights[1]], [500, y, heights[2]]]), json!({}))
    };
    let solution =
        imported(|_| 50.0, &geojson(&[line(100.0, [0.0; 3]), line(200.0, [0.0; 3]), line(400.0, [50.0, 53.0, 50.0])]));
    assert!((laid(&solution, 2).alignment.spline.point_at(200.0).z - 53.0).abs() < 0.05);
}

#[test]
fn importing_again_keeps_the_designers_marks_and_takes_the_files_corrections() {
    let file = |bridge| geojson(&[(json!([[100, 100], [500, 100]]), json!({"name": "A", "bridge": bridge}))]);
    let mut level = Level::new(flat, json!({}));
    add(&mut level, &file("yes"), "mountain");
    level.document.roads[0].change_mark([400.0, 100.0].into(), None, |mark| mark.height = 3.0.try_into().ok());
    for (bridge, spans) in [("yes", 1), ("no", 0)] {
        add(&mut level, &file(bridge), "mountain");
        let marks = &level.document.roads[0].marks;
        assert!(marks.len() == 1 + spans && marks[spans].mark.height.is_some(), "{marks:?}");
    }
}

#[test]
fn a_spiral_ramp_keeps_each_height_on_its_own_turn() {
    let point = |step: u32| {
        let turned = f64::from(step) / 10.0;
        (500.0 + 60.0 * DVec2::from_angle(turned)).extend(1.2 * turned + 2.0 * (0.7 * turned).sin())
    };
    let solution =
        imported(flat, &geojson(&[(json!((0..100).map(point).collect::<Vec<_>>()), json!({"bridge": "yes"}))]));
    assert!(laid(&solution, 0).summary.steepest_grade < 0.06);
}
