mod lines;

use glam::{DVec3, Vec3Swizzles};
use serde_json::json;

use super::import;
use crate::export::{Export, ExportOptions, Format};
use crate::solve::tests::{Level, hills, laid, one_road, points};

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
                .project_exactly(point.xy())
                .position
                .distance(*point)
                < within_m)
        );
    }
}

#[test]
fn bridges_and_tunnels_that_the_ground_does_not_need_come_back_from_every_export() {
    let knot = |x: u32| json!({"position": [x, 500, 0], "arrive": [800, 0, 0], "leave": [800, 0, 0]});
    let spans = json!([{"kind": "bridge", "from": 101.3, "to": 180.7}, {"kind": "tunnel", "from": 400.5, "to": 520.5}]);
    let stretch = json!({"knots": [knot(100), knot(900)], "spans": spans});
    let road = json!({"from": [100, 500], "via": [stretch], "to": [900, 500], "class": "mountain"});
    let (folder, solution) = (tempfile::TempDir::new().unwrap(), Level::new(|_| 0.0, json!({"roads": [road]})).solve());
    for (format, within_m) in [(Format::Json, 1e-6), (Format::KnotsCsv, 1e-6), (Format::SamplesCsv, 2.0)] {
        let path = folder.path().join("roads");
        let options = ExportOptions { format, spacing_m: 2.0, has_details: false, skips_failures: false };
        Export::new(&solution, options).unwrap().write(&path).unwrap();
        let mut level = Level::new(|_| 0.0, json!({}));
        level.edit(import(&path, &level.document, &solution.terrain, None, "geodesic").unwrap().edit);
        let back = level.solve();
        let [old, new] = [&solution, &back].map(|own| &laid(own, 0).alignment.spans);
        assert_eq!([old.len(), new.len()], [2, 2], "{format:?}");
        for (old, new) in old.iter().zip(new) {
            let apart_m = (old.from_m - new.from_m).abs().max((old.to_m - new.to_m).abs());
            assert!(old.kind == new.kind && apart_m < within_m, "{format:?}: {new:?}");
        }
    }
}

#[test]
fn plan_lines_lie_on_the_ground_and_bad_ones_are_explained() {
    let folder = tempfile::TempDir::new().unwrap();
    let imported = |text: &str| {
        let (path, mut level) = (folder.path().join("lines"), Level::new(|at| 0.1 * at.x, json!({})));
        std::fs::write(&path, text).unwrap();
        level.edit(
            import(&path, &level.document, &level.solve().terrain, None, "geodesic")
                .map_err(|error| error.to_string())?
                .edit,
        );
        Ok::<_, String>(laid(&level.solve(), 0).alignment.ends()[1])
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
        ("x,y,z,tangent_x,span\n9,9,0,1,\n90,9,0,1,ferry", "line 3"),
        ("", "header"),
        (r#"{"format": "switchback-roads", "version": 2, "roads": []}"#, "update Switchback"),
    ] {
        assert!(imported(text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn a_name_and_a_class_that_look_like_formulas_come_back_from_a_csv() {
    let (folder, classes) = (tempfile::TempDir::new().unwrap(), json!({"+lane": {"base": "track"}}));
    let road = json!({"name": "'=x", "from": [100, 100], "to": [300, 100], "class": "+lane"});
    let solution = Level::new(|_| 0.0, json!({"classes": classes, "roads": [road]})).solve();
    let path = folder.path().join("roads.csv");
    let options = ExportOptions { format: Format::KnotsCsv, spacing_m: 2.0, has_details: false, skips_failures: false };
    Export::new(&solution, options).unwrap().write(&path).unwrap();
    let mut level = Level::new(|_| 0.0, json!({"classes": classes}));
    level.edit(import(&path, &level.document, &solution.terrain, None, "geodesic").unwrap().edit);
    let back = &level.document.roads[0];
    assert_eq!((back.title().as_str(), back.class_name()), ("'=x", "+lane"));
}

#[test]
fn points_and_lines_both_come_in_with_their_fields_however_those_are_typed() {
    let (folder, mut level) = (tempfile::TempDir::new().unwrap(), Level::new(|at| 0.1 * at.x, json!({})));
    let feature = |kind: &str, coordinates, properties| json!({"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}});
    let features = [
        feature("LineString", json!([[100, 100, -9999], [300, 100, 35]]), json!({"Width": "7,5 m", "CLASS": "TRACK"})),
        feature("Point", json!([100, 100]), json!({"name": "Mill"})),
        feature("Polygon", json!([[[0, 0], [9, 0], [9, 9], [0, 0]]]), json!({"name": "Lake"})),
    ];
    let mut add = |text: String| {
        std::fs::write(folder.path().join("file"), text).unwrap();
        let imported =
            import(&folder.path().join("file"), &level.document, &level.solve().terrain, None, "geodesic").unwrap();
        level.edit(imported.edit);
        imported.notes
    };
    assert!(add(json!({"type": "FeatureCollection", "features": features}).to_string())[0].contains("Lake"));
    add("x,y,Elevation (m)\n100,400,12\n300,400,33\n".into());
    let (road, solution) = (&level.document.roads[0], level.solve());
    assert_eq!((road.class_name(), road.overrides.width.map(f64::from)), ("track", Some(7.5)));
    assert_eq!(road.from.anchor, crate::project::Anchor::Place("Mill".into()));
    let heights_m = [0, 1].map(|index| laid(&solution, index).alignment.ends().map(|end| end.z.round()));
    assert_eq!(heights_m, [[10.0, 35.0], [12.0, 33.0]]);
}

#[test]
fn a_fill_value_is_no_height_unless_a_road_could_be_there() {
    let height_m = |z: f64| crate::import::feature::LinePoint::new(0.0, 0.0, Some(z)).height_m;
    assert_eq!([-32_766.0, -9999.0, 65_535.0].map(height_m), [None; 3]);
    assert_eq!([-999.0, 9999.0, 20_000.0].map(height_m), [Some(-999.0), Some(9999.0), Some(20_000.0)]);
}
