use std::fs;

use glam::DVec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;

const VERSION_1: &str = include_str!("../../tests/fixtures/version-1.switchback");

fn open_bytes(folder: &TempDir, bytes: impl AsRef<[u8]>) -> Result<file::Opened, String> {
    fs::create_dir_all(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join("level.switchback"), bytes).unwrap();
    open(&folder.path().join("level.switchback"), &Default::default()).map_err(|error| error.to_string())
}

fn saved_text(folder: &TempDir, document: &Document, name: &str) -> String {
    save(document, &folder.path().join(name)).unwrap();
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_version_1_project_is_saved_back_unchanged() {
    let folder = TempDir::new().unwrap();
    let opened = open_bytes(&folder, VERSION_1).unwrap();
    assert_eq!(opened.warnings, [""; 0]);
    assert_eq!(saved_text(&folder, &opened.document, "copy.switchback"), VERSION_1);
}

#[test]
fn the_heightmap_is_still_found_after_saving_to_another_folder() {
    let folder = TempDir::new().unwrap();
    let document = open_bytes(&folder, VERSION_1).unwrap().document;
    fs::create_dir(folder.path().join("other")).unwrap();
    assert!(saved_text(&folder, &document, "other/copy.switchback").contains("\"../maps/ramp.r32\""));
}

#[test]
fn windows_encodings_and_line_ends_give_the_same_document() {
    let folder = TempDir::new().unwrap();
    let clean = open_bytes(&folder, VERSION_1).unwrap().document;
    let marked = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n").replace("maps/", "maps\\\\"));
    assert_eq!(open_bytes(&folder, &marked).unwrap().document, clean);
    assert_eq!(
        open_bytes(&folder, marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).unwrap().document,
        clean
    );
}

#[test]
fn unknown_fields_are_reported_and_kept_and_missing_ids_are_given() {
    let folder = TempDir::new().unwrap();
    let text = r#"{"version": 1, "weather": [1, {"rain": true}], "terrain": {"heightmap": "a.png", "cell_size": 3, "biome": 1},
        "roads": [{"from": {"at": [1, 2], "gate": 1}, "to": [3, 4], "toll": 5}, {"id": 3, "from": [1, 2], "to": [3, 4]}]}"#;
    let opened = open_bytes(&folder, text).unwrap();
    assert_eq!(opened.warnings.len(), 4, "{:?}", opened.warnings);
    assert!(opened.warnings[2].starts_with("roads[0].from.gate at line 2: "), "{:?}", opened.warnings);
    let saved: serde_json::Value =
        serde_json::from_str(&saved_text(&folder, &opened.document, "copy.switchback")).unwrap();
    for pointer in ["/weather/1/rain", "/terrain/biome", "/terrain/cell_size", "/roads/0/from/gate", "/roads/0/toll"] {
        assert!(saved.pointer(pointer).is_some(), "{pointer} was lost");
    }
    assert_eq!((&saved["roads"][0]["id"], &saved["roads"][1]["id"]), (&4.into(), &3.into()));
}

#[test]
fn mistakes_are_named() {
    let folder = TempDir::new().unwrap();
    for (old, new, cause) in [
        ("\"version\": 1", "\"version\": 3", "version is 3"),
        ("\"lambda\": 20", "\"lambda\": -3", "roads[0].lambda at line 28: lambda is -3"),
        ("[90, 30]", "[90, 30, 1]", "roads[0].via[0]"),
        ("\"tolerance\": 0.5", "\"tolerance\": \"6\"", "line 31"),
        ("\"width\": 6", "\"width\": -6", "roads[0].width at line 30: -6 is not a width in metres from 0.01 to 100000"),
        ("[90, 30]", "[90.5.0, 30]", "line 26"),
        ("[90, 30]", "[90 30]", "line 26"),
        ("[90, 30]", "[090, 30]", "line 26"),
        ("[90, 30]", "[1e999, 30]", "roads[0].via[0][0] at line 26"),
        ("maps/", "D:\\maps\\", "write each \\ as /"),
        ("\"width\": 6", "\"width\": 6, \"Width\": 7", "roads[0].width at line 30: it is given twice"),
        ("\"cell_size\": 2", "\"cell_size\": true", "terrain.cell_size"),
        ("\"kind\": \"avoid\"", "\"kind\": \"shun\"", "zones[0].kind"),
        ("\"id\": 9", "\"id\": 7", "roads[1].id at line 34: two roads have the id 7"),
        ("\"name\": \"Mill\"", "\"name\": \"=Keep, \\\"Höhe\\\"\"", "two places have the name"),
        ("\"heightmap\"", "\"height_map\"", "missing field `heightmap`"),
    ] {
        let message = open_bytes(&folder, VERSION_1.replace(old, new)).unwrap_err();
        assert!(message.contains(cause) && message.contains("level.switchback"), "{message}");
    }
}

#[test]
fn the_published_schema_is_the_one_that_the_types_give() {
    let published: serde_json::Value = serde_json::from_str(include_str!("../../docs/project.schema.json")).unwrap();
    let mut text = Vec::new();
    crate::storage::json::write(&mut text, &schema()).unwrap();
    assert_eq!(
        published,
        serde_json::from_slice::<serde_json::Value>(&text).unwrap(),
        "run `switchback schema > docs/project.schema.json`"
    );
}

#[test]
fn classes_build_on_each_other_and_on_the_built_in_ones() {
    let text = r#"{"version": 1, "terrain": {"heightmap": "a.png"}, "classes": {
        "track": {"width": 5}, "cart": {"base": "track", "max_grade": 9}, "pass": {}, "a": {"base": "b"}, "b": {"base": "a"}}}"#;
    let document = open_bytes(&TempDir::new().unwrap(), text).unwrap().document;
    let limits = document.class("cart").unwrap().limits().unwrap();
    assert_eq!((limits.max_grade, limits.width_m, limits.min_radius_m), (0.09, 5.0, 10.0));
    assert_eq!(document.class("pass"), document.class("mountain"));
    assert_eq!((document.class("a"), document.class("lane")), (None, None));
}

#[test]
fn a_drag_is_one_step_and_a_cancelled_one_is_none() {
    let mut history = History::new(demo());
    let drag = |history: &mut History| {
        for x in 0..50 {
            let mut place = history.document().places[0].clone();
            place.at.x += f64::from(x);
            history.apply(Edit::replace_place(history.document(), place));
        }
    };
    drag(&mut history);
    history.cancel_gesture();
    assert!(**history.document() == demo() && !history.can_undo());
    drag(&mut history);
    history.undo();
    assert!(**history.document() == demo() && !history.can_undo() && history.can_redo());
}

#[test]
fn a_deleted_roads_id_is_not_given_again() {
    let mut document = demo();
    let last = document.roads.last().unwrap().clone();
    Edit::remove_road(&document, last.id).apply(&mut document);
    assert!(document.new_road(last.from, last.to).id > last.id);
}

fn edit_for(document: &Document, kind: u8, pick: usize, point: DVec2) -> Option<Edit> {
    let place = document.places.get(pick % document.places.len().max(1)).cloned();
    let road = document.roads.get(pick % document.roads.len().max(1)).cloned();
    let zone = document.zones.get(pick % document.zones.len().max(1)).cloned();
    Some(match kind {
        0 => Edit::add_place(document.new_place(point)),
        1 => Edit::add_road(document.new_road(Anchor::Place(place?.name).into(), point.into())),
        2 => Edit::replace_place(document, Place { at: point, ..place? }),
        3 => Edit::replace_place(document, Place { name: format!("Name {}", pick % 3), ..place? }),
        4 => Edit::remove_place(document, place?.id),
        5 => Edit::replace_road(Road { via: vec![point.into()], ..road? }),
        6 => Edit::remove_road(document, road?.id),
        7 => Edit::Class {
            name: format!("class {}", pick % 2),
            definition: (pick > 30).then(|| ClassDefinition::based_on("rail").into()),
        },
        8 => Edit::reframe(
            document,
            crate::terrain::Reframe { plan: glam::DAffine2::from_scale(DVec2::splat(0.3)), stretch: 2.0, lift_m: 5.0 },
        ),
        9 => Edit::add_zone(document.new_zone(ZoneKind::Prefer)),
        10 => Edit::replace_zone(Zone { strokes: vec![Stroke::new(3.5.try_into().ok()?, pick > 50, point)], ..zone? }),
        11 => Edit::remove_zone(zone?.id),
        12 => Edit::set_connect(
            (pick > 30).then(|| Connect { loops: (pick as f64 / 100.0).try_into().ok(), ..Connect::default() }),
        ),
        13 => {
            Edit::add_road(document.new_road(Anchor::OnRoad { road: road?.id, at: point }.into(), point.perp().into()))
        }
        14 => Edit::replace_road(road?.unlocked()),
        15 => {
            let spline = crate::curve::through::spline_through(
                &[point.extend(1.0), point.perp().extend(0.3), glam::DVec3::ONE],
                0.0,
            )
            .ok()?;
            Edit::replace_road(road?.locked_to(
                &crate::road::Alignment { spline, spans: Vec::new() },
                &[0, 2],
                &[pick > 50, true],
            )?)
        }
        _ => Edit::set_terrain(TerrainSource { water_level: Some(point.x), ..document.terrain.clone() }),
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_edits_save_undo_and_redo_exactly(steps in prop::collection::vec((0..17_u8, 0..100_usize, any::<[i16; 2]>(), any::<bool>()), 0..30)) {
        let folder = TempDir::new().unwrap();
        let mut original = open_bytes(&folder, VERSION_1).unwrap().document;
        original.upgrade(None);
        let mut history = History::new(original.clone());
        for (kind, pick, point, ends_gesture) in steps {
            if let Some(edit) = edit_for(history.document(), kind, pick, DVec2::from(point.map(f64::from)) / 7.0) {
                history.apply(edit);
            }
            if ends_gesture {
                history.finish_gesture();
            }
        }
        let edited = Document::clone(history.document());
        prop_assert!(edited.roads.iter().flat_map(Road::waypoints).all(|waypoint| edited.locate(&waypoint.anchor).is_some()));
        prop_assert_eq!(&open_bytes(&folder, saved_text(&folder, &edited, "copy.switchback")).unwrap().document, &edited);
        while history.can_undo() {
            history.undo();
        }
        prop_assert_eq!(&**history.document(), &original);
        while history.can_redo() {
            history.redo();
        }
        prop_assert_eq!(&**history.document(), &edited);
    }
}

#[test]
fn comments_capitals_and_trailing_commas_change_nothing() {
    let folder = TempDir::new().unwrap();
    let clean = r#"{"version": 1, "terrain": {"heightmap": "A//b.png"}, "classes": {"Kind": {}}, "zones": [{"kind": "forbid", "name": "X"}]}"#;
    let typed = r#"{"Version": 1.0, // by hand
"TERRAIN": {"Heightmap": "A//b.png",}, /* "places": 3 */ "classes": {"Kind": {}}, "zones": [{"Kind": "Forbid", "name": "X"},]}"#;
    let [clean, typed] =
        [clean, typed].map(|text| saved_text(&folder, &open_bytes(&folder, text).unwrap().document, "copy.switchback"));
    assert_eq!(clean, typed);
}

#[test]
fn places_and_vehicles_open_up_to_their_limits() {
    let folder = TempDir::new().unwrap();
    let open_with = |places: usize, vehicles: usize| {
        let places: Vec<_> =
            (0..places).map(|index| serde_json::json!({"name": index.to_string(), "at": [index, 0]})).collect();
        let vehicles = vec![serde_json::json!({"from": "0", "to": "1"}); vehicles];
        let project = serde_json::json!({"version": 1, "terrain": {"heightmap": "a.png"}, "places": places, "vehicles": vehicles});
        open_bytes(&folder, project.to_string()).map(|opened| opened.document.vehicles.all().len())
    };
    assert_eq!(open_with(10_000, 100_000), Ok(100_000));
    assert!(
        open_with(10_001, 0).unwrap_err().contains("10000") && open_with(2, 100_001).unwrap_err().contains("100000")
    );
}

#[test]
fn a_comment_may_start_with_a_slash_or_follow_a_whole_number_at_once() {
    for version in ["1 /*/ one */", "1.0/* one */", "1.0\t"] {
        let text = format!(r#"{{"version": {version}, "terrain": {{"heightmap": "a.png"}}}}"#);
        assert_eq!(open_bytes(&TempDir::new().unwrap(), text).err(), None);
    }
}

#[test]
fn unknown_fields_are_saved_to_the_letter_at_every_depth() {
    let folder = TempDir::new().unwrap();
    let extra = r#""Zeta": {"b": 1.0, "a": [1E3, -0, 0.10, 123456789012345678901234567890], "Name": "\u00e9"}"#;
    let knot = |x: u32| format!(r#"{{"position": [{x}, 0, 0], "arrive": [9, 0, 0], "leave": [9, 0, 0], @}}"#);
    let text = format!(
        r#"{{"version": 1, @, "terrain": {{"heightmap": "a.png", @}}, "classes": {{"own": {{@}}}},
        "places": [{{"name": "A", "at": [1, 2], @}}], "connect": {{@, "Name": [2.50, /* why */ 1,], "//": 1, "//": 2}},
        "roads": [{{"from": {{"place": "A", @}}, "to": [3, 4], @, "sketch": {{"radius": 1, "points": [], @}},
            "via": [{{"knots": [{}, {}], "spans": [{{"kind": "Bridge", "from": 1, "to": 2, @}}], @}}]}}],
        "zones": [{{"kind": "avoid", @, "strokes": [{{"radius": 1, "points": [], @}}]}}],
        "vehicles": [{{"from": "A", "to": "A", @}}], "exports": {{@}}}}"#,
        knot(0),
        knot(9)
    );
    let opened = open_bytes(&folder, text.replace('@', extra)).unwrap();
    let saved = saved_text(&folder, &opened.document, "copy.switchback");
    assert_eq!((saved.matches(extra).count(), opened.warnings.len()), (text.matches('@').count(), 19));
    assert!(saved.contains("\"Name\": [2.50, 1],\n    \"//\": 1,\n    \"//\": 2"), "{saved}");
    assert_eq!(saved_text(&folder, &open_bytes(&folder, &saved).unwrap().document, "copy.switchback"), saved);
}

#[test]
fn a_path_is_saved_as_it_came_even_if_it_leads_nowhere_or_to_another_system() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("other")).unwrap();
    for (path, from_other) in [
        ("gone/deep/a.png", "../gone/deep/a.png"),
        ("../gone/a.png", "../../gone/a.png"),
        (r"D:\maps\a.png", r"D:\maps\a.png"),
        ("d:/maps/a.png", "d:/maps/a.png"),
        (r"\\server\share\a.png", r"\\server\share\a.png"),
        ("/gone/a.png", "/gone/a.png"),
    ] {
        let project = serde_json::json!({"version": 1, "terrain": {"heightmap": path}});
        let document = open_bytes(&folder, project.to_string()).unwrap().document;
        for (name, expected) in [("copy.switchback", path), ("other/copy.switchback", from_other)] {
            let saved: serde_json::Value = serde_json::from_str(&saved_text(&folder, &document, name)).unwrap();
            assert_eq!(saved["terrain"]["heightmap"], expected);
        }
    }
}

#[test]
fn numbers_beyond_their_limits_are_refused_with_the_value_and_the_range() {
    let folder = TempDir::new().unwrap();
    let open_road = |fields: &str| {
        let road = format!(r#"{{"from": [0, 0], "to": [9, 9], {fields}}}"#);
        open_bytes(&folder, format!(r#"{{"version": 1, "terrain": {{"heightmap": "a.png"}}, "roads": [{road}]}}"#))
    };
    let locked = |heights_m: [f64; 2]| {
        let knot = |x, z| format!(r#"{{"position": [{x}, 0, {z}], "arrive": [9, 0, 0], "leave": [9, 0, 0]}}"#);
        format!(r#""via": [{{"knots": [{}, {}]}}]"#, knot(0, heights_m[0]), knot(100, heights_m[1]))
    };
    for (fields, cause) in [
        (r#""width": 0.001"#, "roads[0].width at line 1: 0.001 is not a width in metres from 0.01 to 100000"),
        (r#""via": [{"at": [1, 1], "tangent_length": 0.001}]"#, "0.001 is not a tangent length in metres from 0.01"),
        (r#""via": [[1e300, 1]]"#, "via[0] at line 1: 1e300 is not a coordinate"),
        (r#""sketch": {"radius": 1, "points": [[0, -2e10]]}"#, "sketch.points[0]"),
        (&locked([0.0, 5e5]), "knots[1] at line 1: a locked knot at a height of 500000 m"),
    ] {
        let message = open_road(fields).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    for fields in [r#""width": 0.01, "tolerance": 0.001"#, &locked([0.0, 51_000.0]), &locked([5e5, 5e5])] {
        assert_eq!(open_road(fields).err(), None);
    }
}

#[test]
fn writers_that_take_the_lock_lose_nothing_and_leave_no_file() {
    let folder = TempDir::new().unwrap();
    open_bytes(&folder, r#"{"version": 1, "terrain": {"heightmap": "a.png"}}"#).unwrap();
    let path = folder.path().join("level.switchback");
    let add_place = || {
        let _lock = WriteLock::acquire(&path).unwrap();
        let mut document = open(&path, &Default::default()).unwrap().document;
        Edit::add_place(document.new_place(DVec2::ONE)).apply(&mut document);
        save(&document, &path).unwrap();
    };
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(add_place))));
    assert_eq!(open(&path, &Default::default()).unwrap().document.places.len(), 8);
    assert_eq!(folder.path().read_dir().unwrap().count(), ["maps", "the project", "its backup"].len());
}

#[test]
fn a_slip_of_the_keys_is_told_from_a_field_of_the_users_own() {
    let folder = TempDir::new().unwrap();
    for (field, is_typo) in [("conect", true), ("Vehicels", true), ("raods", true), ("notes", false), ("author", false)]
    {
        let opened =
            open_bytes(&folder, format!(r#"{{"version": 2, "terrain": {{"heightmap": "a.png"}}, "{field}": 1}}"#))
                .unwrap();
        assert_eq!(
            (opened.document.has_typos, opened.warnings[0].contains("did you mean")),
            (is_typo, is_typo),
            "{field}"
        );
    }
}

#[test]
fn names_that_junctions_and_lanes_took_are_the_designers_own_in_version_1() {
    let folder = TempDir::new().unwrap();
    let text = r#"{"version": 1, "terrain": {"heightmap": "a.png"}, "bans": "ask Art",
        "places": [{"name": "A", "at": [1, 2], "roundabout": "later"}, {"name": "B", "at": [9, 2]}],
        "roads": [{"from": {"place": "A", "merge": 3}, "to": "B"}], "vehicles": [{"from": "A", "to": "B", "lanes": 2}]}"#;
    let saved = saved_text(&folder, &open_bytes(&folder, text).unwrap().document, "copy.switchback");
    for name in ["my_bans", "my_roundabout", "my_merge", "my_lanes"] {
        assert!(saved.contains(name), "{saved}");
    }
}

#[test]
fn names_that_drawn_roads_and_newer_limits_took_are_the_designers_own_in_version_1() {
    let folder = TempDir::new().unwrap();
    let text = r#"{"version": 1, "terrain": {"heightmap": "a.png"}, "drive_on": "sand", "connect": {"max_offset": "far"},
        "roads": [{"from": {"at": [1, 2], "radius": "wide"}, "via": [{"at": [5, 2], "plan": "B", "radius": 30}],
        "to": {"at": [9, 2], "span": 12}, "design_speed": "fast", "marks": ["old"]}]}"#;
    let document = open_bytes(&folder, text).unwrap().document;
    assert_eq!(document.roads[0].via[0].radius.map(f64::from), Some(30.0));
    let saved: serde_json::Value = serde_json::from_str(&saved_text(&folder, &document, "copy.switchback")).unwrap();
    for (pointer, json) in [
        ("/my_drive_on", r#""sand""#),
        ("/connect/my_max_offset", r#""far""#),
        ("/roads/0/from/my_radius", r#""wide""#),
        ("/roads/0/via/0/my_plan", r#""B""#),
        ("/roads/0/to/my_span", "12"),
        ("/roads/0/my_design_speed", r#""fast""#),
        ("/roads/0/my_marks", r#"["old"]"#),
    ] {
        assert_eq!(saved.pointer(pointer).map(ToString::to_string).as_deref(), Some(json), "{pointer}");
    }
    assert!(open_bytes(&folder, text.replace("\"version\": 1", "\"version\": 2")).is_err());
}

#[test]
fn a_newer_name_in_version_1_changes_nothing_even_if_its_value_would_fit() {
    let folder = TempDir::new().unwrap();
    let text = r#"{"Version": 1.0, "terrain": {"heightmap": "a.png"}, "last_deleted_place_id": 40,
        "places": [{"name": "A", "at": [1, 2], "link_number": 7}], "exports": {"folder": "out", "on_save": true},
        "classes": {"own": {"textures": {"color": "red", "colour": 1, "Colour": 2}, "roadside": {"tres": 9}}},
        "roads": [{"from": "A", "to": [9, 2], "design_speed": 50, "material": "stone", "my_material": 3}],
        "vehicles": [{"from": "A", "to": "A", "lanes": [1, 1]}]}"#;
    let mut document = open_bytes(&folder, text).unwrap().document;
    assert!(!document.has_typos && !document.exports.as_ref().unwrap().on_save);
    assert_eq!(u32::from(document.places[0].id), 1);
    assert!(document.roads[0].overrides.design_speed.is_none() && document.roads[0].finish.material.is_none());

    document.upgrade(None);
    let saved = saved_text(&folder, &document, "copy.switchback");
    assert_eq!(open_bytes(&folder, &saved).unwrap().document, document);
    let saved: serde_json::Value = serde_json::from_str(&saved).unwrap();
    for (pointer, json) in [
        ("/my_last_deleted_place_id", "40"),
        ("/places/0/my_link_number", "7"),
        ("/exports/my_on_save", "true"),
        ("/classes/own/my_textures/color", r#""red""#),
        ("/classes/own/my_roadside/tres", "9"),
        ("/roads/0/my_design_speed", "50"),
        ("/roads/0/my_material", "3"),
        ("/roads/0/my_my_material", r#""stone""#),
        ("/vehicles/0/my_lanes", "[1,1]"),
    ] {
        assert_eq!(saved.pointer(pointer).map(ToString::to_string).as_deref(), Some(json), "{pointer}");
    }
}

#[test]
fn a_name_is_a_slip_only_from_a_field_that_the_projects_version_has() {
    let has_typos = |version: u32, name: &str| {
        let road = format!(r#"{{"from": [1, 2], "to": [3, 4], "{name}": 1}}"#);
        let text = format!(r#"{{"version": {version}, "terrain": {{"heightmap": "a.png"}}, "roads": [{road}]}}"#);
        open_bytes(&TempDir::new().unwrap(), text).unwrap().document.has_typos
    };
    assert_eq!([has_typos(1, "materials"), has_typos(2, "materials"), has_typos(1, "lamda")], [false, true, true]);
}

#[test]
fn a_class_in_version_1_may_have_the_name_of_a_newer_field() {
    let text = r#"{"version": 1, "terrain": {"heightmap": "a.png"}, "classes": {"merge": {"width": 5}}}"#;
    let opened = open_bytes(&TempDir::new().unwrap(), text).unwrap();
    assert!(opened.warnings.is_empty() && opened.document.class("merge").is_some());
}

#[test]
fn a_surface_that_is_none_is_the_designers_own_field_in_version_1_and_a_mistake_since() {
    let folder = TempDir::new().unwrap();
    let text = r#"{"version": 1, "terrain": {"heightmap": "a.png"},
        "roads": [{"from": [1, 2], "to": [3, 4], "surface": "mud", "lanes": [2, 1]}]}"#;
    let opened = open_bytes(&folder, text).unwrap();
    assert!(opened.warnings[0].contains("`asphalt`") && opened.document.roads[0].finish.lanes.is_some());
    let saved = saved_text(&folder, &opened.document, "copy.switchback");
    assert!(saved.contains(r#""my_surface": "mud""#) && open_bytes(&folder, &saved).is_ok());
    let newer = text.replace("\"version\": 1", "\"version\": 2");
    for (text, cause) in [
        (&newer, "roads[0].surface at line 2"),
        (&newer.replace("mud", "Dirt").replace("[2, 1]", "[0, 0]"), "make no road"),
    ] {
        let error = open_bytes(&folder, text).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
