use super::drawn::{assert_unflagged, drawn, span_kinds};
use super::*;
use crate::road::SpanKind;
use crate::surface::SurfaceInput;
use crate::traffic::{Line, Roads};

const LAP: [[f64; 2]; 5] = [[200.0, 250.0], [800.0, 200.0], [850.0, 750.0], [250.0, 800.0], [200.0, 250.0]];

fn assert_no_seam(solution: &Solution) {
    let (spline, input) = (&laid(solution, 0).alignment.spline, SurfaceInput::new(solution));
    let [start, end] = [0.0, spline.length()].map(|at_m| input.corridors()[0].station_at(at_m));
    assert!(
        start.position.distance(end.position) < 1e-6 && start.tangent().distance(end.tangent()) < 1e-4,
        "{start:?} {end:?}"
    );
    assert!(start.edges().iter().zip(end.edges()).all(|(a, b)| a.distance(b) < 1e-3));
}

#[test]
fn a_circuit_has_no_seam_however_it_is_made_and_edited() {
    for (class, drawn_legs) in [
        ("mountain", &[][..]),
        ("geodesic", &[]),
        ("mountain", &[0, 1, 2, 3]),
        ("mountain", &[0]),
        ("mountain", &[1]),
        ("mountain", &[3, 0]),
    ] {
        let mut level =
            Level::new(hills(4), json!({"roads": [{"from": LAP[0], "via": LAP[1..4], "to": LAP[0], "class": class}]}));
        drawn_legs.iter().for_each(|&leg| level.document.roads[0].switch_leg(leg));
        let mut solution = level.solve();
        for (waypoints, to) in [(&[2][..], [845.0, 760.0]), (&[0, 4], [206.0, 245.0]), (&[1], [790.0, 200.0])] {
            assert_no_seam(&solution);
            assert_unflagged(&solution);
            assert_eq!(splines(&level.solve_from(&solution.cache)), splines(&solution), "{class} {drawn_legs:?}");
            for &index in waypoints {
                level.document.roads[0].waypoints_mut().nth(index).unwrap().anchor = project::Anchor::Point(to.into());
            }
            solution = level.solve_from(&solution.cache);
        }
        assert_no_seam(&solution);
    }
}

#[test]
fn a_figure_of_eight_crosses_itself_on_a_bridge() {
    let eight = [[150.0, 300.0], [850.0, 700.0], [850.0, 300.0], [150.0, 700.0], [150.0, 300.0]];
    let solution = Level::new(flat, json!({"roads": [drawn(&eight, "mountain")]})).solve();
    assert_no_seam(&solution);
    assert_unflagged(&solution);
    let road = laid(&solution, 0);
    let heights_m: Vec<f64> = points(road)
        .iter()
        .filter(|point| point.xy().distance(DVec2::splat(500.0)) < 1.0)
        .map(|point| point.z)
        .collect();
    assert!(
        heights_m.iter().any(|own_m| own_m.abs() < 0.1) && heights_m.iter().any(|own_m| (5.5..6.5).contains(own_m)),
        "{heights_m:?}"
    );
    assert!(span_kinds(road) == [SpanKind::Bridge] && solution.junctions.is_empty());
}

#[test]
fn a_spiral_ramp_passes_over_its_own_foot() {
    let mut ramp = drawn(&[[200.0, 500.0], [600.0, 500.0], [600.0, 580.0], [520.0, 580.0], [520.0, 300.0]], "mountain");
    ramp["marks"] = json!([{"at": [520, 560], "to": [520, 440], "span": "bridge"}, {"at": [520, 510], "height": 7}]);
    let solution = Level::new(flat, json!({"roads": [ramp]})).solve();
    assert_unflagged(&solution);
    assert_eq!(span_kinds(laid(&solution, 0)), [SpanKind::Bridge]);
}

#[test]
fn traffic_takes_the_short_way_across_the_seam_and_keeps_its_lane() {
    let solution = Level::new(hills(4), json!({"roads": [drawn(&LAP, "mountain")]})).solve();
    let (roads, spline) = (Roads::of(&solution.network), &laid(&solution, 0).alignment.spline);
    let stops = [spline.length() - 50.0, 50.0].map(|at_m| spline.point_at(at_m).xy().to_array());
    let course = roads.course(&stops, Line::Right { diameter: 2.0 }).unwrap();
    assert!((course.length() - 100.0).abs() < 0.1, "{}", course.length());
    for at in (0..100).map(|at_m| DVec2::from_slice(&course.position_at(at_m.into()))) {
        let near = laid(&solution, 0).centreline().project_exactly(at);
        assert!(((near.position.xy() - at).dot(near.left()) - near.half_width_m() / 2.0).abs() < 0.6);
    }
}
