use super::*;
use crate::curve::Knot;
use crate::export::{Export, ExportOptions, Format};
use crate::import::import;
use crate::road::Fault;

fn one_road(ground: impl Fn(DVec2) -> f64) -> Level {
    Level::new(
        ground,
        json!({"roads": [{"name": "=1+1,\"x\"\ny", "from": [60, 200], "to": [960, 700], "via": [[500, 600]], "class": "mountain"}]}),
    )
}

fn take_in_hand(level: &mut Level, solution: &Solution, index: usize, work: impl FnOnce(&mut Handwork)) -> Solution {
    let mut handwork = solution.handwork(&level.document, solution.roads[index].id).unwrap();
    work(&mut handwork);
    level.edit(handwork.edit(&level.document).unwrap());
    level.solve_from(&solution.memory)
}

#[test]
fn a_locked_stretch_stays_while_the_rest_of_the_road_changes() {
    let mut level = one_road(hills(8));
    let free = level.solve();
    let locked = take_in_hand(&mut level, &free, 0, |handwork| handwork.set_locked(750.0..=850.0, true));
    assert_eq!(splines(&locked), splines(&free));
    let mut road = level.document.roads[0].clone();
    road.to = DVec2::new(980.0, 950.0).into();
    level.edit(Edit::replace_road(road));
    let changed = level.solve();
    assert_sound(&changed);
    assert!(changed.roads[0].flaws.is_empty(), "{:?}", changed.roads[0].flaws);
    assert!(
        (750..850).all(|at_m| laid(&changed, 0)
            .centreline()
            .exact_foot(splines(&free)[0].point_at(at_m.into()).xy())
            .apart_m
            < 1e-6)
    );
    assert_eq!(level.document.roads[0].unlocked().via.len(), 1);
}

#[test]
fn a_locked_road_is_flagged_rather_than_moved_when_the_ground_changes() {
    let mut level = one_road(flat);
    let free = level.solve();
    let locked = take_in_hand(&mut level, &free, 0, Handwork::lock_all);
    level.heights = one_road(|at| (30.0 - at.distance([500.0, 600.0].into())).max(0.0)).heights;
    let buried = level.solve_from(&locked.memory);
    assert_eq!(splines(&buried), splines(&free));
    let [flaw] = buried.roads[0].flaws[..] else { panic!("{:?}", buried.roads[0].flaws) };
    assert!(flaw.fault == Fault::Earthwork && (flaw.to_m - flaw.from_m - 44.0).abs() < 3.0, "{flaw}");
}

#[test]
fn a_knot_goes_where_it_is_put_and_the_broken_limit_is_named() {
    let mut level = one_road(flat);
    let free = level.solve();
    let mut put = None;
    let shaped = take_in_hand(&mut level, &free, 0, |handwork| {
        handwork.insert_knot(180.0);
        let index = handwork.insert_knot(200.0).unwrap();
        let Knot { position: [x, y, _], arrive, leave } = handwork.shape.spline.knots()[index];
        handwork.set_knot(index, *put.insert(Knot::new([x, y, 5.0], arrive, leave)));
    });
    assert!(splines(&shaped)[0].knots().contains(&put.unwrap()));
    assert!(
        shaped.roads[0].flaws.iter().any(|flaw| flaw.fault == Fault::Grade && (180.0..200.0).contains(&flaw.from_m))
    );
}

#[test]
fn locking_any_road_of_a_network_changes_no_road_with_or_without_the_lock_file() {
    let free = seven_places(hills(1), 0.6).solve();
    for (index, road) in free.roads.iter().enumerate() {
        let mut level = seven_places(hills(1), 0.6);
        let locked = take_in_hand(&mut level, &free, index, Handwork::lock_all);
        assert_eq!(locked.roads.len(), free.roads.len(), "{}", road.name);
        assert!(
            free.roads.iter().all(|old| locked.laid(old.id).unwrap().shape == old.laid().unwrap().shape),
            "{}",
            road.name
        );
        let fresh = level.solve();
        loops_in_joined(&fresh);
        assert!(
            road.laid()
                .unwrap()
                .shape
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
    take_in_hand(&mut level, &free, 0, Handwork::lock_all);
    let mut road = level.document.new_road(DVec2::new(100.0, 500.0).into(), DVec2::new(900.0, 500.0).into());
    road.class = Some("rural".into());
    level.edit(Edit::add_road(road));
    let both = level.solve();
    assert_sound(&both);
    assert!(splines(&both)[0] == splines(&free)[0] && both.roads[0].flaws.is_empty() && both.junctions().len() == 1);
}

#[test]
fn every_export_comes_back_as_the_same_locked_road() {
    let (folder, solution) = (tempfile::TempDir::new().unwrap(), one_road(hills(8)).solve());
    for (format, within_m) in [(Format::Json, 1e-6), (Format::KnotsCsv, 1e-6), (Format::SamplesCsv, 0.05)] {
        let path = folder.path().join("roads");
        let options = ExportOptions { format, spacing_m: 2.0, has_details: false, skips_failures: false };
        Export::new(&solution, options).unwrap().write(&path).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap().contains("\"'=1+1"), format != Format::Json);
        let mut level = Level::new(hills(8), json!({}));
        level.edit(import(&path, &level.document, &level.solve().terrain, None, "geodesic").unwrap().edit);
        let back = level.solve();
        assert_eq!((&back.roads[0].name, &back.roads[0].class), (&solution.roads[0].name, &solution.roads[0].class));
        assert!(
            points(laid(&back, 0)).iter().all(|point| laid(&solution, 0)
                .centreline()
                .exact_foot(point.xy())
                .position
                .distance(*point)
                < within_m)
        );
    }
}

#[test]
fn plan_lines_are_draped_and_bad_ones_are_explained() {
    let folder = tempfile::TempDir::new().unwrap();
    let imported = |text: &str| {
        let (path, mut level) = (folder.path().join("lines"), Level::new(|at| 0.1 * at.x, json!({})));
        std::fs::write(&path, text).unwrap();
        level.edit(
            import(&path, &level.document, &level.solve().terrain, None, "geodesic")
                .map_err(|error| error.to_string())?
                .edit,
        );
        Ok::<_, String>(laid(&level.solve(), 0).shape.ends()[1])
    };
    let geojson = r#"{"type": "FeatureCollection", "features": [{"type": "Feature", "properties": null, "geometry": {"type": "Point", "coordinates": [1, 2]}},
        {"type": "Feature", "properties": {}, "geometry": {"type": "LineString", "coordinates": [[100, 100], [300.5, 200]]}}]}"#;
    for text in [geojson, "id,x,y\n1,100,100\n2,300.5,200\n", "\u{feff}Survey\r\nX;Y\r\n\r\n100;100\r\n300,5;200\r\n"] {
        assert!(imported(text).unwrap().distance(DVec3::new(300.5, 200.0, 30.05)) < 1e-4, "{text}");
    }
    for (text, cause) in [
        ("x,y\n1,2\n3,oops", "line 3"),
        ("x,y\n1,2\n-30,4", "off the map"),
        ("x,y\n100,200", "two knots"),
        ("x,y\n1.5,42.5\n1.6,42.6", "degrees"),
        ("x,y\n1,5,2,5", "decimal commas"),
        ("", "header"),
    ] {
        assert!(imported(text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn a_sparse_line_keeps_its_straights() {
    let corners =
        [[10.0, 10.0], [1000.0, 10.0], [1000.0, 30.0], [500.0, 900.0]].map(|corner| DVec2::from(corner).extend(0.0));
    let spline = crate::curve::through::spline_through(&corners, 0.03).unwrap();
    for point in spline.stations(1.0).map(|distance_m| spline.point_at(distance_m)) {
        let from_leg = |leg: &[DVec3]| {
            point.distance(leg[0].lerp(
                leg[1],
                ((point - leg[0]).dot(leg[1] - leg[0]) / leg[0].distance_squared(leg[1])).clamp(0.0, 1.0),
            ))
        };
        assert!(corners.windows(2).map(from_leg).any(|apart_m| apart_m < 4.0), "{point}");
    }
}
