use super::*;
use crate::curve::Knot;
use crate::road::ViolationKind;
use crate::solve::geometry_edit::GeometryEdit;
use crate::solve::solution::Solution;

fn take_in_hand(
    level: &mut Level,
    solution: &Solution,
    index: usize,
    work: impl FnOnce(&mut GeometryEdit),
) -> Solution {
    let mut geometry_edit = solution.geometry_edit(&level.document, solution.roads[index].id).unwrap();
    work(&mut geometry_edit);
    level.edit(geometry_edit.edit(&level.document).unwrap());
    level.solve_from(&solution.cache)
}

#[test]
fn a_locked_stretch_stays_while_the_rest_of_the_road_changes() {
    let mut level = one_road(hills(8));
    let free = level.solve();
    let locked = take_in_hand(&mut level, &free, 0, |geometry_edit| geometry_edit.set_locked(750.0..=850.0, true));
    assert_eq!(splines(&locked), splines(&free));
    let mut road = level.document.roads[0].clone();
    road.to = DVec2::new(980.0, 950.0).into();
    level.edit(Edit::replace_road(road));
    let changed = level.solve();
    assert_sound(&changed);
    assert!(changed.roads[0].violations.is_empty(), "{:?}", changed.roads[0].violations);
    assert!((750..850).all(|at_m| {
        laid(&changed, 0).centreline().project_exactly(splines(&free)[0].point_at(at_m.into()).xy()).apart_m < 1e-6
    }));
    assert_eq!(level.document.roads[0].unlocked().via.len(), 1);
}

#[test]
fn a_locked_road_is_flagged_rather_than_moved_when_the_ground_changes() {
    let mut level = one_road(flat);
    let free = level.solve();
    let locked = take_in_hand(&mut level, &free, 0, GeometryEdit::lock_all);
    level.heights = one_road(|at| (30.0 - at.distance([500.0, 600.0].into())).max(0.0)).heights;
    let buried = level.solve_from(&locked.cache);
    assert_eq!(splines(&buried), splines(&free));
    let [violation] = buried.roads[0].violations[..] else { panic!("{:?}", buried.roads[0].violations) };
    assert!(
        violation.kind == ViolationKind::Earthwork && (violation.to_m - violation.from_m - 44.0).abs() < 3.0,
        "{violation}"
    );
}

#[test]
fn a_knot_goes_where_it_is_put_and_the_broken_limit_is_named() {
    let mut level = one_road(flat);
    let free = level.solve();
    let mut put = None;
    let shaped = take_in_hand(&mut level, &free, 0, |geometry_edit| {
        geometry_edit.insert_knot(180.0);
        let index = geometry_edit.insert_knot(200.0).unwrap();
        let Knot { position: [x, y, _], arrive, leave } = geometry_edit.alignment.spline.knots()[index];
        geometry_edit.set_knot(index, *put.insert(Knot::new([x, y, 5.0], arrive, leave)));
    });
    assert!(splines(&shaped)[0].knots().contains(&put.unwrap()));
    assert!(
        shaped.roads[0]
            .violations
            .iter()
            .any(|violation| violation.kind == ViolationKind::Grade && (180.0..200.0).contains(&violation.from_m))
    );
}

#[test]
fn locking_any_road_of_a_network_changes_no_road_with_or_without_the_lock_file() {
    let free = seven_places(hills(1), 0.6).solve();
    for (index, road) in free.roads.iter().enumerate() {
        let mut level = seven_places(hills(1), 0.6);
        let locked = take_in_hand(&mut level, &free, index, GeometryEdit::lock_all);
        assert_eq!(locked.roads.len(), free.roads.len(), "{}", road.name);
        assert!(
            free.roads.iter().all(|old| locked.laid(old.id).unwrap().alignment == old.laid().unwrap().alignment),
            "{}",
            road.name
        );
        let fresh = level.solve();
        assert_eq!(fresh.failures().map(|failed| failed.to_string()).collect::<Vec<_>>(), [""; 0]);
        loops_in_joined(&fresh);
        assert!(
            road.laid()
                .unwrap()
                .alignment
                .spline
                .knots()
                .iter()
                .all(|knot| gap_m(fresh.laid(road.id).unwrap(), knot.point().xy()) < 0.51)
        );
    }
}

#[test]
fn a_higher_class_fits_in_with_a_locked_lower_one() {
    let mut level = Level::new(hills(9), json!({"roads": [{"from": [500, 100], "to": [520, 900], "class": "track"}]}));
    let free = level.solve();
    take_in_hand(&mut level, &free, 0, GeometryEdit::lock_all);
    let mut road = level.document.new_road(DVec2::new(100.0, 500.0).into(), DVec2::new(900.0, 500.0).into());
    road.class = Some("rural".into());
    level.edit(Edit::add_road(road));
    let both = level.solve();
    assert_sound(&both);
    assert!(splines(&both)[0] == splines(&free)[0] && both.roads[0].violations.is_empty() && both.junctions.len() == 1);
}
