use std::fs;

use clap::ValueEnum;
use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::export::{ExportOptions, Format};
use crate::solve::Solution;
use crate::solve::tests::Level;

const ORIGIN: DVec3 = DVec3::new(1000.0, -2000.0, 30.0);
const OPTIONS: ExportOptions =
    ExportOptions { format: Format::Json, spacing_m: 2.0, has_details: false, skips_failures: false };

/// It has no symmetry, so a mirror or a turn shows.
fn slope(at: DVec2) -> f64 {
    50.0 + 0.03 * at.x + 0.17 * at.y
}

fn solved(heightmap: &Path, roads: Value) -> Solution {
    let project = json!({"terrain": {"heightmap": heightmap, "origin": ORIGIN}, "roads": roads});
    Level::on(Heightmap::from_fn(201, 141, DVec2::new(2.0, 3.0), slope), project).solve()
}

fn climb(heightmap: &Path) -> Solution {
    let name = "=\"a\\b/\"\nHöhe 道";
    solved(
        heightmap,
        json!([{"id": 1, "name": name, "from": [60, 40], "to": [200, 380], "class": "mountain"}, {"from": [380, 200], "to": {"road": 1, "at": [250, 200]}, "class": "track"}]),
    )
}

fn export(solution: &Solution, folder: &Path, targets: &[Target]) -> Written {
    let mut exports = Exports::default();
    exports.targets = targets.iter().copied().collect();
    Export::new(solution, OPTIONS).unwrap().write_folder(folder, "level", &exports, &Task::default()).map(drop)
}

/// The numbers on the line of the note that has this label, as a designer would type them.
fn typed(folder: &Path, label: &str) -> Vec<f64> {
    let note = fs::read_to_string(folder.join(NOTE)).unwrap();
    let rest = note.lines().find_map(|line| line.split_once(label)).unwrap().1;
    rest.split([' ', ',']).filter_map(|word| word.trim_end_matches('.').parse().ok()).collect()
}

fn vector(value: &Value) -> DVec3 {
    serde_json::from_value(value.clone()).unwrap()
}

/// `ground_at` takes a position in the engine and gives the height there, on the engine's axis `up`.
fn assert_on_ground(
    solution: &Solution,
    road: &Value,
    origin: DVec3,
    unit_m: f64,
    up: usize,
    ground_at: impl Fn(DVec3) -> f64,
) {
    assert_eq!(road["name"], solution.roads[0].name.as_str());
    for knot in road["knots"].as_array().unwrap() {
        let position = origin + vector(&knot["position"]);
        let gap_m = (position[up] - ground_at(position)) * unit_m;
        assert!((0.0..0.25).contains(&gap_m), "{gap_m} m above the ground at {position}");
    }
}

fn levels(bytes: &[u8], cols: usize, decode: fn([u8; 2]) -> u16) -> Heightmap {
    Heightmap::new(cols, DVec2::ONE, bytes.as_chunks().0.iter().map(|&pair| f32::from(decode(pair))).collect())
}

#[test]
fn unreals_splines_lie_on_its_landscape_by_epics_arithmetic() {
    let (out, solution) = (TempDir::new().unwrap(), climb("unused".as_ref()));
    export(&solution, out.path(), &[Target::Unreal]).unwrap();
    let folder = out.path().join("unreal");
    let [location, scale] = ["Location", "Scale"].map(|label| DVec3::from_slice(&typed(&folder, label)));
    let [quads, sections, components, size] =
        ["Section size", "Sections per component", "Number of components", "Overall resolution"]
            .map(|label| typed(&folder, label));
    assert!([0, 1].iter().all(|&axis| size[axis] == quads[0] * sections[0] * components[axis] + 1.0));
    let mut reader =
        png::Decoder::new(io::BufReader::new(File::open(folder.join("height.png")).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    let landscape = levels(&bytes, size[0] as usize, u16::from_be_bytes);
    let ground_at =
        |at: DVec3| location.z + scale.z * (landscape.height_at(((at - location) / scale).xy()) - 32_768.0) / 128.0;

    let script = fs::read_to_string(folder.join("import_roads.py")).unwrap();
    let literal = script.lines().last().unwrap().strip_prefix("main(json.loads(").unwrap().strip_suffix("))").unwrap();
    let data: Value = serde_json::from_str(&serde_json::from_str::<String>(literal).unwrap()).unwrap();
    assert_on_ground(&solution, &data["roads"][0], vector(&data["origin"]), 0.01, 2, ground_at);
    let north_east = DVec3::new(140_000.0, 158_000.0, 0.0);
    assert!((ground_at(north_east) / 100.0 - ORIGIN.z - slope([400.0, 420.0].into())).abs() < 0.01);
}

#[test]
fn unitys_splines_lie_on_its_terrain_and_link_at_junctions() {
    let (out, solution) = (TempDir::new().unwrap(), climb("unused".as_ref()));
    export(&solution, out.path(), &[Target::Unity]).unwrap();
    let folder = out.path().join("unity");
    let [size, position] =
        ["Terrain size", "Terrain's position to"].map(|label| DVec3::from_slice(&typed(&folder, label)));
    assert_eq!(typed(&folder, "Resolution"), [257.0]);
    let terrain = levels(&fs::read(folder.join("height.raw")).unwrap(), 257, u16::from_le_bytes);
    let ground_at =
        |at: DVec3| position.y + size.y * terrain.height_at(((at - position) / size).xz() * 256.0) / 65_536.0;
    let data: Value = serde_json::from_slice(&fs::read(folder.join("roads.switchbackroads")).unwrap()).unwrap();
    assert_on_ground(&solution, &data["roads"][0], vector(&data["origin"]), 1.0, 1, ground_at);
    assert!((ground_at(DVec3::new(1000.0, 0.0, -1580.0)) - ORIGIN.z - slope([0.0, 420.0].into())).abs() < 0.01);

    let junction = &data["junctions"][0];
    let linked = |arm: usize| {
        vector(
            &data["roads"][junction["roads"][arm].as_u64().unwrap() as usize]["knots"]
                [junction["knots"][arm].as_u64().unwrap() as usize]["position"],
        )
    };
    assert!(linked(0).distance(linked(1)) < 0.001);
    let mesh = &data["chunks"][0]["meshes"][0];
    let [a, b, c] = [0, 1, 2].map(|corner| {
        DVec3::from_array([0, 1, 2].map(|axis| {
            mesh["positions"][3 * mesh["triangles"][corner].as_u64().unwrap() as usize + axis].as_f64().unwrap()
        }))
    });
    assert!((b - a).cross(c - a).y > 0.0, "Unity takes this product for a face's normal");
}

#[test]
fn sizes_that_an_engine_accepts_are_kept() {
    for side in [127, 253, 505, 1009, 2017, 4033, 8129] {
        assert_eq!(unreal::LandscapeLayout::nearest([side, 505]).samples()[0], side);
    }
    assert!(unreal::LandscapeLayout::nearest([16_385, 2]).samples()[0] <= 8192);
    assert_eq!([2, 33, 513, 600, 16_385].map(|side| unity::resolution(side, 2)), [33, 33, 513, 1025, 4097]);
}

fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| {
            if path.is_dir() {
                [vec![(path.clone(), Vec::new())], files_in(&path)].concat()
            } else {
                vec![(path.clone(), fs::read(&path).unwrap())]
            }
        })
        .collect();
    files.sort();
    files
}

#[test]
fn an_export_is_all_or_nothing_and_leaves_other_files_alone() {
    let out = TempDir::new().unwrap();
    export(&solved("unused".as_ref(), json!([])), out.path(), Target::value_variants()).unwrap();
    fs::write(out.path().join("godot/mine.gd"), "mine").unwrap();
    fs::write(out.path().join("godot/roads.glb.import"), "Godot's").unwrap();
    fs::remove_file(out.path().join("gltf/roads.glb")).unwrap();
    fs::create_dir(out.path().join("gltf/roads.glb")).unwrap();
    fs::remove_file(out.path().join("map/IMPORT.txt")).unwrap();
    let (before, solution) = (files_in(out.path()), climb(&out.path().join("terrain/height.png")));
    assert!(
        export(&solution, out.path(), &[Target::Godot, Target::Gltf]).unwrap_err().to_string().contains("roads.glb")
    );
    assert!(matches!(export(&solution, out.path(), &[Target::Terrain]), Err(ExportError::OntoInput(_))));
    assert!(matches!(export(&solution, out.path(), &[Target::Map]), Err(ExportError::OntoForeignFile(_))));
    assert!(files_in(out.path()) == before);
    export(&solution, out.path(), &[Target::Godot]).unwrap();
    assert_eq!(
        ["godot/mine.gd", "godot/roads.glb.import"].map(|name| fs::read_to_string(out.path().join(name)).unwrap()),
        ["mine", "Godot's"]
    );
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let (out, solution) = (TempDir::new().unwrap(), solved("unused".as_ref(), json!([])));
    let path = out.path().join("roads.json");
    fs::write(&path, "checked in").unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(
        export(&solution, out.path(), &[Target::Gltf]).unwrap_err().to_string().contains("read-only; check it out")
    );
    assert_eq!(files_in(out.path()), [(path, b"checked in".to_vec())]);
}

#[test]
fn the_designers_texture_and_material_reach_the_gltf_and_a_missing_one_is_named() {
    let out = tempfile::TempDir::new().unwrap();
    let (picture, name) = (out.path().join("tar.png"), "M_\"Tar\" 道");
    let textures = json!({"colour": picture, "size": 5});
    let road =
        json!([{"from": [60, 40], "to": [340, 60], "class": "mountain", "textures": textures, "material": name}]);
    let solution = solved(Path::new("ground.r32"), road);
    assert!(export(&solution, out.path(), &[Target::Gltf]).unwrap_err().to_string().contains("tar.png"));

    let pixels = image::RgbImage::from_fn(8, 8, |x, y| [x as u8, y as u8, 9].into());
    pixels.save(&picture).unwrap();
    export(&solution, out.path(), &[Target::Gltf]).unwrap();
    let file = ::gltf::Gltf::open(out.path().join("gltf/roads.glb")).unwrap();
    let material = file.materials().find(|own| own.name() == Some(name)).unwrap();
    let texture = material.pbr_metallic_roughness().base_color_texture().unwrap();
    assert_eq!(texture.extension_value("KHR_texture_transform").unwrap()["scale"], json!([0.2, 0.2]));
    let ::gltf::image::Source::View { view, .. } = texture.texture().source().source() else { panic!() };
    let bytes = &file.blob.as_ref().unwrap()[view.offset()..][..view.length()];
    assert_eq!(image::load_from_memory(bytes).unwrap().into_rgb8(), pixels);
}
