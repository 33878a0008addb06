use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use switchback::curve::Spline;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    /// Holds `maps/ramp.r32`, which rises 0.5 a row to the north, and `moat.r32`, which voids cut in two.
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        let raw = |height: fn(usize, usize) -> f32| {
            (0..65 * 65).flat_map(|index| height(index % 65, index / 65).to_le_bytes()).collect::<Vec<u8>>()
        };
        fs::create_dir(folder.0.path().join("maps")).unwrap();
        folder.write("maps/ramp.r32", raw(|_, row| 0.5 * (64 - row) as f32));
        folder.write("moat.r32", raw(|col, _| if col == 30 { f32::NAN } else { 3.0 }));
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// Returns what it printed.
    fn run(&self, line: &str, expected_code: i32) -> String {
        let done =
            Command::new(env!("CARGO_BIN_EXE_switchback")).args(line.split(' ')).current_dir(&self.0).output().unwrap();
        let message = String::from_utf8_lossy(&done.stderr).into_owned();
        assert_eq!(done.status.code(), Some(expected_code), "{line}: {message}");
        assert!(done.stdout.is_empty() || line.starts_with("info"));
        message + &String::from_utf8_lossy(&done.stdout)
    }
}

#[test]
fn route_writes_a_spline_that_a_game_can_follow() {
    let folder = Folder::new();
    let message =
        folder.run("route maps/ramp.r32 --from 5,4 --to 35,44 --lambda 3 --spacing 5 --details -o road.json", 0);
    assert!(message.contains("--cell-size"), "the guess is reported: {message}");
    let file = folder.json("road.json");
    let road = &file["roads"][0];
    assert_eq!(
        (&file["format"], &file["version"], &file["junctions"]),
        (&json!("switchback-roads"), &json!(1), &json!([]))
    );
    let spline: Spline = serde_json::from_value(road["knots"].clone()).unwrap();
    assert!((spline.length() - 2900.0_f64.sqrt()).abs() < 1e-9 && road["length"] == spline.length());
    assert_eq!(road["samples"].as_array().unwrap().len(), 12);
    assert_eq!((&road["samples"][0], &road["samples"][11]), (&json!([5, 4, 2]), &json!([35, 44, 22])));
    let number = |pointer| road.pointer(pointer).unwrap().as_f64().unwrap();
    assert!((number("/legs/0/cost") - 4100.0_f64.sqrt()).abs() < 1e-6);
    assert!((number("/legs/0/bound/lemma/1") - 25.0 * 0.4 * 2.0).abs() < 1e-6);
    assert!((number("/legs/0/bound/tight/0") - 25.0).abs() < 1e-6);
}

#[test]
fn route_writes_knots_or_samples_as_csv() {
    let folder = Folder::new();
    for (rows, count) in [("knots", 2), ("samples", 21)] {
        folder.run(&format!("route maps/ramp.r32 --from 5,4 --to 44,4 --csv-rows {rows} -o road.CSV"), 0);
        let bytes = folder.read("road.CSV");
        let records: Vec<_> = csv::Reader::from_reader(&bytes[..]).records().map(Result::unwrap).collect();
        assert_eq!(records.len(), count);
        assert_eq!(records[count - 1].iter().skip(3).take(3).collect::<Vec<_>>(), ["44.0", "4.0", "2.0"]);
    }
}

#[test]
fn build_solves_a_version_1_project() {
    let folder = Folder::new();
    folder.write("level.switchback", include_bytes!("../fixtures/version-1.switchback"));
    folder.run("build level.switchback -o out", 0);
    let file = folder.json("out/roads.json");
    assert_eq!(
        (&file["roads"][0]["id"], &file["roads"][0]["width"], &file["roads"][1]["name"]),
        (&json!(7), &json!(6), &json!("Lane"))
    );
    let at_mill = json!({"position": [10, 12.5, 3.125], "roads": [7, 9]});
    let is_at_mill = |junction: &Value| ["position", "roads"].iter().all(|key| junction[key] == at_mill[key]);
    assert!(file["junctions"].as_array().unwrap().iter().any(is_at_mill), "{}", file["junctions"]);
}

#[test]
fn limits_and_waypoint_controls_reach_the_export() {
    let folder = Folder::new();
    folder.write("river.r8", [0, 0, 0, 0, 255, 0, 0, 0, 0].repeat(9));
    let flags = "--cell-size 8 --class track --width 5 --water-mask river.r8 --max-bridge 150";
    folder.run(&format!("route maps/ramp.r32 --from 60,100,heading=0 --to 450,200,tangent=25 {flags} -o road.json"), 0);
    let road = &folder.json("road.json")["roads"][0];
    assert_eq!(
        (&road["class"], &road["width"], &road["spans"][0]["kind"]),
        (&json!("track"), &json!(5), &json!("bridge"))
    );
    assert!(road["knots"][0]["leave"][0].as_f64().unwrap().abs() < 1e-9 && road["cut_volume"].as_f64().unwrap() > 0.0);
    let banks: Vec<f64> = serde_json::from_value(road["sample_banks"].clone()).unwrap();
    assert_eq!(banks.len(), road["samples"].as_array().unwrap().len());
    // It sets off north and turns right.
    assert!(banks[..20].iter().any(|&bank| bank < -1.0) && banks.iter().all(|bank| bank.abs() <= 4.0));
}

#[test]
fn an_origin_shifts_every_exported_position() {
    let folder = Folder::new();
    let project = json!({"version": 1, "terrain": {"heightmap": "maps/ramp.r32", "origin": [-100, 200, 7]}, "roads": [{"from": [4, 2], "to": [9, 9]}]});
    folder.write("level.switchback", project.to_string());
    folder.run("build level.switchback --details -o .", 0);
    let road = &folder.json("roads.json")["roads"][0];
    assert_eq!([&road["knots"][0]["position"], &road["samples"][0]], [&json!([-96, 202, 8]); 2]);
    assert_eq!(road["legs"][0]["path"][0], json!([-96, 202]));
}

#[test]
fn bad_input_is_explained_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("cut.png", b"\x89PNG\r\n\x1a\n\0\0");
    folder.write(
        "typo.switchback",
        r#"{"version": 1, "terrain": {"heightmap": "moat.r32"}, "roads": [{"from": "Mil", "to": [1, 1]}]}"#,
    );
    folder.write("roads.json", "precious");
    fs::create_dir(folder.0.path().join("folder.json")).unwrap();
    let moat = folder.read("moat.r32");
    for (line, code, cause) in [
        ("route absent.png --from 1,1 --to 9,9 -o roads.json", 1, "absent.png"),
        ("route cut.png --from 1,1 --to 9,9 -o roads.json", 1, "damaged"),
        ("route moat.r32 --from 1,1 --to 99,9 -o roads.json", 1, "the end (99, 9) is outside"),
        ("route moat.r32 --from -1,1 --to 9,9 -o roads.json", 1, "the start (-1, 1) is outside"),
        ("route moat.r32 --from 1,1 --via 30,5 --to 9,9 -o roads.json", 1, "via point 1 (30, 5) is on a void"),
        ("route moat.r32 --from 1,1 --to 1,1 -o roads.json", 1, "same point"),
        ("route moat.r32 --from 1,1 --to 60,9 -o roads.json", 1, "no route"),
        ("route moat.r32 --from 1,1 --to 9,9 --lambda -1 -o roads.json", 2, "lambda"),
        ("route moat.r32 --from 1,1 --to 9,9 --lambda nan -o roads.json", 2, "lambda"),
        ("route moat.r32 --from 1,1 --to 9,inf -o roads.json", 2, "--to"),
        ("route moat.r32 --from 1,1 --to 9,9 --spacing 0 -o roads.json", 2, "--spacing"),
        ("route moat.r32 --from 1,1 --to 9,9 --class motorway -o roads.json", 1, "motorway"),
        ("route moat.r32 --cell-size 9000 --from 1,1 --to 9,99999 --spacing 0.001 -o roads.json", 1, "--spacing"),
        ("route moat.r32 --from 1,1 --to 9,9 -o moat.r32", 2, ".json or .csv"),
        ("route moat.r32 --from 1,1 --to 9,9 -o absent/roads.json", 1, "cannot write"),
        ("route moat.r32 --from 1,1 --to 9,9 -o typo.switchback", 2, ".json or .csv"),
        ("route moat.r32 --from 1,1 --to 9,9 -o folder.json", 1, "cannot write"),
        ("build typo.switchback -o .", 1, "no place named \"Mil\""),
    ] {
        let message = folder.run(line, code);
        assert!(message.contains(cause), "{line}: {message}");
        assert_eq!((folder.read("roads.json"), folder.read("moat.r32")), (b"precious".to_vec(), moat.clone()));
    }
}

#[test]
fn one_impossible_road_fails_the_build_by_name_unless_the_rest_are_asked_for() {
    let folder = Folder::new();
    let roads = json!([{"from": [5, 5], "to": [20, 50]}, {"name": "Causeway", "from": [5, 20], "to": [60, 20]}]);
    folder
        .write("a.switchback", json!({"version": 1, "terrain": {"heightmap": "moat.r32"}, "roads": roads}).to_string());
    assert!(folder.run("build a.switchback -o out", 1).contains("cannot lay Causeway"));
    assert!(!folder.0.path().join("out").exists() && !folder.0.path().join("a.switchback.lock").exists());
    assert!(folder.run("build a.switchback -o out --keep-going", 0).contains("warning: cannot lay Causeway"));
    assert_eq!(folder.json("out/roads.json")["roads"].as_array().unwrap().len(), 1);
}

#[test]
fn the_lock_file_holds_roads_still_until_fresh_is_asked_for() {
    let folder = Folder::new();
    let build = |places: Value, flags: &str| {
        folder.write("a.switchback", json!({"version": 1, "terrain": {"heightmap": "maps/ramp.r32", "cell_size": 8}, "places": places, "connect": {}}).to_string());
        folder.run(&format!("build a.switchback -o out{flags}"), 0);
        folder.json("out/roads.json")["roads"].clone()
    };
    let mut places = json!([{"name": "A", "at": [20, 200]}, {"name": "B", "at": [480, 200]}]);
    let first = build(places.clone(), "");
    places.as_array_mut().unwrap().push(json!({"name": "C", "at": [250, 240]}));
    assert_eq!(build(places.clone(), "")[0]["knots"], first[0]["knots"]);
    assert!(build(places, " --fresh").as_array().unwrap().iter().all(|road| road["knots"] != first[0]["knots"]));

    folder.write(
        "b.switchback",
        json!({"version": 1, "terrain": {"heightmap": "maps/ramp.r32", "cell_size": 8}}).to_string(),
    );
    folder.run("import b.switchback out/roads.json", 0);
    folder.run("build b.switchback -o again", 0);
    assert_eq!(
        folder.json("again/roads.json")["roads"][1]["knots"],
        folder.json("out/roads.json")["roads"][1]["knots"]
    );
}

#[test]
fn a_forecast_names_its_collisions_and_a_vehicle_that_cannot_drive() {
    let folder = Folder::new();
    let mut project = json!({
        "version": 1, "terrain": {"heightmap": "maps/ramp.r32", "origin": [1000, 0]},
        "places": [{"name": "W", "at": [5, 30]}, {"name": "E", "at": [60, 30]}], "roads": [{"from": "W", "to": "E"}],
        "vehicles": [{"name": "Cart", "from": "W", "to": "E", "speed": 2, "diameter": 4}, {"from": "E", "to": "W", "speed": 3, "diameter": 6}],
    });
    folder.write("level.switchback", project.to_string());
    assert!(folder.run("forecast level.switchback -o f.json", 0).contains("0:10: Cart and Vehicle 2 collide"));
    let cart = &folder.json("f.json")["vehicles"][0];
    assert!(cart["end"] == "collision" && (cart["time"].as_f64().unwrap() - 10.0).abs() < 0.01);
    assert!((cart["at"][0].as_f64().unwrap() - 1025.0).abs() < 0.02 && cart["trajectory"][0] == json!([1005, 30, 15]));

    folder.run("build level.switchback -o out", 0);
    let roads: switchback::traffic::Roads = serde_json::from_slice(&folder.read("out/roads.json")).unwrap();
    let course = roads.course(&[[1060.0, 30.0], [1005.0, 30.0]], switchback::traffic::Line::Centre).unwrap();
    assert!((course.length() - 55.0).abs() < 0.01);

    let kept = folder.read("f.json");
    project["vehicles"][0]["speed"] = (-3).into();
    folder.write("level.switchback", project.to_string());
    assert!(folder.run("forecast level.switchback -o f.json", 1).contains("Cart cannot drive: its speed is -3"));
    assert!(folder.read("f.json") == kept);
}

#[test]
fn every_format_that_convert_writes_reads_back_and_info_tells_of_it() {
    let folder = Folder::new();
    let heights =
        |name| -> Vec<f32> { folder.read(name).as_chunks().0.iter().copied().map(f32::from_le_bytes).collect() };
    for (extension, flags) in
        [("exr", ""), ("tif", ""), ("png", " --height-range 0,40"), ("r16", " --height-range 0,40")]
    {
        folder.run(&format!("convert maps/ramp.r32 --output-range 0,40 -o out.{extension}"), 0);
        folder.run(&format!("convert out.{extension}{flags} -o back.r32"), 0);
        assert!(heights("back.r32").iter().zip(heights("maps/ramp.r32")).all(|(back, own)| (back - own).abs() < 4e-4));
    }
    folder.run("convert maps/ramp.r32 --resample 5x9 -o small.r32", 0);
    assert_eq!(
        heights("small.r32").iter().step_by(5).copied().collect::<Vec<_>>(),
        [32., 28., 24., 20., 16., 12., 8., 4., 0.]
    );
    let told = folder.run("info moat.r32", 0);
    assert!(["65 x 65", "Voids     65", "--cell-size"].iter().all(|fact| told.contains(fact)), "{told}");
    folder.run("convert moat.r32 -o moat.r32", 1);
}

#[test]
fn convert_writes_over_no_tile_and_no_part_of_a_mosaic() {
    let folder = Folder::new();
    let tile = folder.read("maps/ramp.r32");
    folder.write("maps/a_x0_y0.r32", &tile);
    folder.write("maps/a_x1_y0.r32", &tile);
    let vrt = r#"<VRTDataset rasterXSize="65" rasterYSize="65"><VRTRasterBand><SimpleSource>
        <SourceFilename>maps/a_x1_y0.r32</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"#;
    folder.write("a.vrt", vrt);
    for input in ["maps", "a.vrt"] {
        let told = folder.run(&format!("convert {input} --resample 5x5 -o maps/a_x1_y0.r32"), 1);
        assert!(told.contains("never written over") && folder.read("maps/a_x1_y0.r32") == tile, "{told}");
    }
    folder.run("convert maps --resample 5x5 -o maps/ramp.r32", 0);
    assert_eq!(folder.read("maps/ramp.r32").len(), 5 * 5 * 4);
}

#[test]
fn build_writes_over_no_file_that_the_project_reads() {
    let (folder, own) = (Folder::new(), "out/terrain/height.r32");
    let build = |mut project: Value, code: i32| {
        project["version"] = 2.into();
        folder.write("a.switchback", project.to_string());
        folder.run("build a.switchback -o out --for terrain --terrain-format r32", code)
    };
    let ramp = json!({"heightmap": "maps/ramp.r32"});
    build(json!({"terrain": ramp}), 0);
    let mine = vec![0_u8; 4 * 65 * 65];
    folder.write(own, &mine);
    let source = format!("<SimpleSource><SourceFilename>{own}</SourceFilename></SimpleSource>");
    let band = format!("<VRTRasterBand>{source}</VRTRasterBand>");
    folder.write("a.vrt", format!(r#"<VRTDataset rasterXSize="65" rasterYSize="65">{band}</VRTDataset>"#));
    for project in [
        json!({"terrain": {"heightmap": "a.vrt"}}),
        json!({"terrain": {"heightmap": "out/terrain"}}),
        json!({"terrain": {"heightmap": "maps/ramp.r32", "water_mask": "a.vrt"}}),
        json!({"terrain": ramp, "zones": [{"kind": "avoid", "mask": "a.vrt"}]}),
        json!({"terrain": ramp, "picture": own}),
        json!({"terrain": ramp, "classes": {"unused": {"textures": {"colour": own}}}}),
    ] {
        let told = build(project.clone(), 1);
        assert!(told.contains("never written over") && folder.read(own) == mine, "{project}: {told}");
    }
}

#[test]
fn a_raw_files_description_is_not_written_over_but_an_export_of_that_name_is() {
    let folder = Folder::new();
    let (line, description) =
        ("route maps/ramp.r32 --from 5,4 --to 35,44 -o maps/ramp.json", r#"{"width": 65, "height": 65}"#);
    folder.run(line, 0);
    folder.run(line, 0);
    folder.write("maps/ramp.json", description);
    assert!(folder.run(line, 1).contains("never written over"));
    assert_eq!(folder.read("maps/ramp.json"), description.as_bytes());
}

#[test]
fn places_come_in_the_same_from_a_spreadsheet_and_from_geojson() {
    let folder = Folder::new();
    let point = |name, at| json!({"type": "Feature", "properties": {"name": name}, "geometry": {"type": "Point", "coordinates": at}});
    let features = [point("Mühle", [10.5, 20.0]), point("Keep; old", [40.0, 50.25])];
    let files = [
        "name,x,y\nMühle,10.5,20\nKeep; old,40,50.25\n".to_owned(),
        "\u{feff}Places of level 2;;\r\n;;\r\nName;X (m);Y (m)\r\nMühle;10,5;20\r\n;;\r\n\"Keep; old\";40;50,25\r\n"
            .to_owned(),
        json!({"type": "FeatureCollection", "features": features}).to_string(),
    ];
    for content in files {
        folder.write("a.switchback", r#"{"version": 1, "terrain": {"heightmap": "maps/ramp.r32"}}"#);
        folder.write("places", content);
        folder.run("import a.switchback places", 0);
        let places = folder.json("a.switchback")["places"].clone();
        assert_eq!([&places[0]["name"], &places[1]["name"]], ["Mühle", "Keep; old"]);
        assert_eq!([&places[0]["at"][0], &places[1]["at"][1]], [10.5, 50.25]);
    }
}

#[test]
fn extremes_get_a_road_or_a_reason() {
    let folder = Folder::new();
    folder.write("tiny.r32", [0; 16]);
    folder.run("route tiny.r32 --from 0,0 --to 1,1 -o a.json", 0);
    folder.run("route tiny.r32 --cell-size 500 --from 50,50 --to 400,300 --class mountain -o a.json", 0);
    folder.run("route maps/ramp.r32 --from 5,5 --to 60,50 --lambda 1000000 -o a.json", 0);
    assert!(folder.run("route maps/ramp.r32 --from 5,5 --to 60,50 --spacing 1e-9 -o a.json", 2).contains("spacing"));
}

#[test]
fn a_table_that_could_be_misread_is_refused_or_read_by_its_majority() {
    let folder = Folder::new();
    folder.write("a.switchback", r#"{"version": 1, "terrain": {"heightmap": "maps/ramp.r32"}}"#);
    let cases = [
        ("name,lat,lon\nA,45.9,10.1\n", 1, "degrees"),
        ("name,x,y,note\nA,9,9,\"big\nB,20,20,y\n", 1, "line 2 is never closed"),
        ("Ort;X;Y\nA;9;9\nB;20;20\n", 1, "--as places"),
        ("name,x,y\nA,9,9\nB,20,20\n,30,30\nC,40,9\n", 0, "4 places"),
    ];
    for (content, code, words) in cases {
        folder.write("a.csv", content);
        let told = folder.run("import a.switchback a.csv", code);
        assert!(told.contains(words), "{told}");
    }
}
