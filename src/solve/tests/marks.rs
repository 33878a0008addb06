use super::drawn::{assert_unflagged, drawn, height_near, ravine, span_kinds};
use super::*;
use crate::road::{Mark, SpanKind, ViolationKind};

fn mark(value: Value) -> project::StoredMark {
    serde_json::from_value::<Mark>(value).unwrap().into()
}

fn near(road: &LaidRoad, distance_m: f64) -> [f64; 2] {
    road.alignment.spline.point_at(distance_m).xy().into()
}

fn roads() -> [Value; 3] {
    let routed = |class| json!({"from": [100, 500], "to": [900, 520], "class": class});
    [drawn(&[[100.0, 500.0], [500.0, 560.0], [900.0, 520.0]], "mountain"), routed("mountain"), routed("geodesic")]
}

#[test]
fn marks_change_heights_alone_hold_on_new_ground_and_can_be_taken_out() {
    let gentle = |seed| move |at| 0.3 * hills(seed)(at);
    for road in roads() {
        let mut level = Level::new(gentle(6), json!({"roads": [road]}));
        let before = level.solve();
        let [pin, a, b, c, d] = [150.0, 300.0, 420.0, 560.0, 700.0].map(|at_m| near(laid(&before, 0), at_m));
        let height_m = height_near(laid(&before, 0), pin) + 2.0;
        level.document.roads[0].marks = vec![
            mark(json!({"at": pin, "height": height_m})),
            mark(json!({"at": a, "to": b, "grade": "level"})),
            mark(json!({"at": d, "to": c, "grade": "even", "span": "bridge"})),
        ];
        let marked = level.solve_from(&before.cache);
        assert!(
            points(laid(&marked, 0)).iter().all(|point| laid(&before, 0)
                .centreline()
                .project_exactly(point.xy())
                .apart_m
                < 0.01)
        );
        assert_eq!(splines(&level.solve_from(&marked.cache)), splines(&marked));
        let raised =
            Level { document: level.document.clone(), ..Level::new(|at| gentle(6)(at) + 0.001 * at.x, json!({})) };
        for solution in [&marked, &raised.solve_from(&marked.cache)] {
            let road = laid(solution, 0);
            assert_unflagged(solution);
            assert!((height_near(road, pin) - height_m).abs() < 0.005);
            let grades = |ends_m: [f64; 2]| {
                road.summary
                    .stations
                    .iter()
                    .filter(move |at| (ends_m[0]..ends_m[1]).contains(&at.distance_m))
                    .map(|at| at.grade)
            };
            assert!(grades([303.0, 417.0]).all(|grade| grade.abs() < 1e-4));
            assert!(grades([563.0, 697.0]).zip(grades([600.0, 697.0])).all(|(a, b)| (a - b).abs() < 5e-4));
            assert!(span_kinds(road) == [SpanKind::Bridge] && (road.alignment.spans[0].to_m - 700.0).abs() < 3.0);
        }
        level.document.roads[0].marks.clear();
        let cleared = level.solve_from(&marked.cache);
        assert!(span_kinds(laid(&cleared, 0)).is_empty() && height_near(laid(&cleared, 0), pin) < height_m - 1.0);
    }
}

#[test]
fn a_width_and_a_bank_hold_along_a_stretch_ease_out_and_move_nothing() {
    for road in roads() {
        let mut level = Level::new(hills(6), json!({"roads": [road]}));
        let before = level.solve();
        let [at, to] = [200.0, 300.0].map(|at_m| near(laid(&before, 0), at_m));
        level.document.roads[0].marks = vec![mark(json!({"at": at, "to": to, "width": 12, "bank": -15}))];
        let after = level.solve_from(&before.cache);
        assert_eq!(splines(&after), splines(&before));
        let road = laid(&after, 0);
        let section = |at_m: f64| road.alignment.station_at(&road.sections, at_m).section;
        assert!([202.0, 298.0].map(section).iter().all(|own| own.width_m == 12.0 && own.bank == -0.15));
        assert!(
            section(150.0).width_m < 8.0
                && (150..350)
                    .all(|at_m| (section(f64::from(at_m + 1)).width_m - section(at_m.into()).width_m).abs() < 1.1)
        );
    }
}

#[test]
fn a_forbidden_span_is_not_built_and_a_lost_mark_is_flagged() {
    let mut road = drawn(&[[100.0, 500.0], [900.0, 500.0]], "mountain");
    road["marks"] = json!([{"at": [300, 500], "to": [700, 500], "span": "none"}]);
    let solution = Level::new(ravine, json!({"roads": [road]})).solve();
    assert!(span_kinds(laid(&solution, 0)).is_empty() && !solution.roads[0].violations.is_empty());

    let routed =
        json!({"from": [100, 500], "to": [900, 500], "class": "mountain", "marks": [{"at": [500, 900], "height": 5}]});
    let solution = Level::new(flat, json!({"roads": [routed]})).solve();
    assert!(
        solution.roads[0].violations[0].kind == ViolationKind::LostMark && laid(&solution, 0).summary.climb_m < 0.01
    );
}

#[test]
fn a_bridge_over_another_road_leaves_that_road_on_the_ground() {
    for class in ["rural", "geodesic"] {
        let mut over = drawn(&[[500.0, 100.0], [500.0, 900.0]], "rural");
        over["marks"] = json!([{"at": [500, 470], "to": [500, 530], "span": "bridge"}]);
        let solution =
            Level::new(flat, json!({"roads": [over, drawn(&[[100.0, 500.0], [900.0, 500.0]], class)]})).solve();
        assert_unflagged(&solution);
        let heights_m = [0, 1].map(|road| height_near(laid(&solution, road), [500.0; 2]));
        assert!(
            (5.5..6.5).contains(&heights_m[0]) && heights_m[1].abs() < 0.05 && solution.junctions.is_empty(),
            "{heights_m:?}"
        );
    }
}
