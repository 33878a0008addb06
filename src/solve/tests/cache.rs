use super::*;
use crate::project::RoadId;
use crate::solve::cache::{Cause, Extent, Move, SolveCache};
use crate::solve::solution::{Solution, SolvedRoad};

#[test]
fn moving_a_place_leaves_the_roads_that_do_not_touch_it() {
    let mut level = seven_places(hills(1), 0.0);
    let before = level.solve();
    let mut place = level.document.places[3].clone();
    place.at += 40.0;
    level.edit(Edit::replace_place(&level.document, place));
    let after = level.solve_from(&before.cache);
    assert_sound(&after);
    loops_in_joined(&after);
    let changed: Vec<&SolvedRoad> = after
        .roads
        .iter()
        .filter(|road| before.laid(road.id).map(|old| &old.alignment) != road.laid().map(|new| &new.alignment))
        .collect();
    assert!(!changed.is_empty() && changed.iter().all(|road| road.name.contains('D')), "{changed:?}");
}

#[test]
fn a_branch_follows_its_trunk_and_keeps_its_far_end() {
    let all = places(&[[100.0, 150.0], [900.0, 150.0], [500.0, 950.0]]);
    let mut level = Level::new(
        hills(6),
        json!({"places": all, "roads": [{"from": "A", "to": "B", "class": "mountain"}], "connect": {"class": "track"}}),
    );
    let before = level.solve();
    let mut trunk = level.document.roads[0].clone();
    trunk.via = vec![DVec2::new(450.0, 70.0).into()];
    level.edit(Edit::replace_road(trunk));
    let after = level.solve_from(&before.cache);
    assert_sound(&after);
    loops_in_joined(&after);
    assert_eq!(splines(&after)[1].knots().last(), splines(&before)[1].knots().last());
    assert!(
        matches!(after.moves[..], [Move { cause: Cause::Waypoints, .. }, Move { cause: Cause::Network, .. }]),
        "{:?}",
        after.moves
    );
}

#[test]
fn a_new_hill_moves_only_the_stretch_that_it_breaks() {
    for class in ["track", "geodesic"] {
        let project = json!({"roads": [{"from": [40, 300], "to": [980, 320], "class": class}, {"from": [40, 800], "to": [980, 800], "class": class}]});
        let before = Level::new(hills(7), project.clone()).solve();
        let (top, old) = (splines(&before)[0].point_at(480.0).xy(), hills(7));
        let after = Level::new(|at| old(at) + (40.0 - at.distance(top)).max(0.0), project).solve_from(&before.cache);
        assert_sound(&after);
        assert_eq!(splines(&after)[1], splines(&before)[1]);
        let [moved] = &after.moves[..] else { panic!("{:?}", after.moves) };
        assert!(
            moved.cause == Cause::Ground && moved.length_m < 600.0 && gap_m(laid(&after, 0), top) > 25.0,
            "{class}: {moved}"
        );
        assert_eq!(splines(&after)[0].knots()[0], splines(&before)[0].knots()[0]);
    }
}

#[test]
fn a_small_change_of_ground_moves_nothing_but_a_raised_place_takes_its_roads_along() {
    let before = seven_places(hills(1), 0.5).solve();
    let old = hills(1);
    let rippled = seven_places(|at| old(at) + 0.01 * (at.x / 9.0).sin(), 0.5).solve_from(&before.cache);
    assert_eq!(splines(&rippled), splines(&before));
    let raised = seven_places(|at| old(at) + (2.0 - at.distance(SEVEN[2].into()) / 40.0).max(0.0), 0.5)
        .solve_from(&before.cache);
    assert_sound(&raised);
    loops_in_joined(&raised);
    let place = &raised.places[2];
    assert!((raised.surface_m(place.at) - before.surface_m(place.at) - 2.0).abs() < 0.15);
}

#[test]
fn the_lock_file_gives_back_roads_that_a_fresh_solve_would_not() {
    let mut level = seven_places(hills(1), 0.0);
    let before = level.solve();
    level.edit(Edit::add_place(level.document.new_place([540.0, 560.0].into())));
    let grown = level.solve_from(&before.cache);
    assert_ne!(splines(&grown), splines(&level.solve()));

    let folder = tempfile::TempDir::new().unwrap();
    let project = folder.path().join("level.switchback");
    grown.cache.write_beside(&project).unwrap();
    assert_eq!(splines(&level.solve_from(&SolveCache::read_beside(&project).unwrap())), splines(&grown));
    std::fs::write(SolveCache::path_beside(&project), "<<<<<<< HEAD").unwrap();
    assert!(SolveCache::read_beside(&project).unwrap_err().to_string().contains("level.switchback.lock is ignored"));
    grown.cache.write_beside(&project).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("level.switchback.lock.bak")).unwrap(), "<<<<<<< HEAD");
}

fn ids(solution: &Solution) -> Vec<RoadId> {
    solution.roads.iter().map(|road| road.id).collect()
}

#[test]
fn a_looped_network_keeps_every_road_through_small_changes() {
    let before = seven_places(hills(1), 1.0).solve();
    let old = hills(1);
    let raised = seven_places(|at| old(at) + 0.3, 1.0).solve_from(&before.cache);
    assert_sound(&raised);
    assert!(
        ids(&raised) == ids(&before) && raised.moves.iter().all(|moved| moved.extent == Extent::Height),
        "{:?}",
        raised.moves
    );
    for index in 0..before.roads.len() {
        let middle = splines(&before)[index].point_at(splines(&before)[index].length() / 2.0).xy();
        let zones = json!([{"kind": "forbid", "strokes": [{"radius": 3, "points": [middle]}]}]);
        let dabbed = Level::new(
            hills(1),
            json!({"places": places(&SEVEN), "connect": {"class": "track", "loops": 1}, "zones": zones}),
        );
        assert_eq!(ids(&dabbed.solve_from(&before.cache)), ids(&before));
    }
    let mut nudged = seven_places(hills(1), 1.0);
    nudged.document.places[4].at.x += 3.0;
    assert_eq!(ids(&nudged.solve_from(&before.cache)), ids(&before));
}

#[test]
fn a_mistake_that_is_put_right_costs_no_road() {
    let mut level = seven_places(hills(1), 0.0);
    let first = level.solve();
    level.edit(Edit::add_place(level.document.new_place([540.0, 560.0].into())));
    let grown = level.solve_from(&first.cache);
    level.document.places[0].class = Some("trak".into());
    let broken = level.solve_from(&grown.cache);
    assert_eq!(broken.failures().count(), 1);
    level.document.places[0].class = None;
    assert_eq!(splines(&level.solve_from(&broken.cache)), splines(&grown));
}

#[test]
fn a_new_pad_moves_a_road_off_it_and_a_deleted_link_is_replaced() {
    let mut level = Level::new(
        flat,
        json!({"places": places(&[[500.0, 530.0]]), "roads": [{"from": [100, 500], "to": [900, 500], "class": "track"}]}),
    );
    let before = level.solve();
    level.document.places[0].pad = 80.0.try_into().ok();
    assert!(gap_m(laid(&level.solve_from(&before.cache), 0), [500.0, 530.0]) > 78.0);

    let mut level = seven_places(flat, 0.0);
    let before = level.solve();
    level.edit(Edit::remove_road(&level.document, before.roads[0].id));
    let after = level.solve_from(&before.cache);
    assert!(after.road(before.roads[0].id).is_none() && loops_in_joined(&after) == 0);
}

#[test]
fn a_junction_keeps_its_id_when_it_moves_or_another_is_made() {
    let across = |x: u32| json!({"from": [x, 100], "to": [x, 900], "class": "track"});
    let trunk = json!({"from": [100, 500], "to": [900, 500], "class": "track"});
    let before = Level::new(flat, json!({"roads": [trunk, across(600)]})).solve();
    let after = Level::new(flat, json!({"roads": [trunk, across(620), across(300)]})).solve_from(&before.cache);
    let ids: Vec<_> = after.junctions.iter().map(|junction| (junction.id.0, junction.position.x > 500.0)).collect();
    assert_eq!(ids, [(2, false), (1, true)]);
}
