mod engines;
mod opendrive;

use std::fs;

use clap::ValueEnum;
use glam::DVec2;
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

#[test]
fn a_line_over_the_date_line_is_cut_there() {
    let line = [[179.0, 10.0, 0.0], [179.5, 10.0, 0.0], [-178.5, 12.0, 8.0]].map(DVec3::from);
    let [east, west] = [180.0, -180.0].map(|longitude| DVec3::new(longitude, 10.5, 2.0));
    assert_eq!(geojson::cut_at_antimeridian(line.into()), [vec![line[0], line[1], east], vec![west, line[2]]]);
}

#[test]
fn a_lanes_speed_is_rounded_but_never_to_zero() {
    assert_eq!([0.0, 0.04, 13.88].map(crate::export::rounded_speed), [0.1, 0.1, 13.9]);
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
fn a_map_of_another_size_leaves_only_the_old_files_that_the_designer_has_touched() {
    let out = TempDir::new().unwrap();
    let export_with = |cell_m: f64, picture: &str| {
        let heights = Heightmap::from_fn(33, 3, DVec2::splat(cell_m), |_| 5.0);
        let solution = Level::on(heights, json!({"picture": out.path().join(picture)})).solve();
        export(&solution, out.path(), &[Target::Godot, Target::Unity]).unwrap();
    };
    let exists = |name: &str| out.path().join(name).exists();
    let of_small_map = ["godot/level_terrain3d.tscn", "godot/terrain3d", "unity/height.raw"];
    export_with(4.0, "none.png");
    assert_eq!(of_small_map.map(exists), [true; 3]);
    export_with(30_000.0, "none.png");
    assert_eq!(of_small_map.map(exists), [false; 3]);
    assert!(exists("unity/tile_0_0") && exists("godot/roads.glb.import"));

    let kept = ["unity/tile_1_0/height.raw", "unity/tile_2_0/mine.txt", "unity/tile_3_0/masks/road.png"];
    for name in &kept[..2] {
        fs::write(out.path().join(name), "mine").unwrap();
    }
    export_with(4.0, kept[2]);
    assert_eq!(kept.map(exists), [true; 3]);
    assert_eq!(["unity/tile_0_0", "unity/tile_1_0/paint.raw", "unity/tile_2_0/masks"].map(exists), [false; 3]);
}

#[test]
fn the_designers_textures_are_not_written_over() {
    let out = TempDir::new().unwrap();
    let paths = ["colour.png", "normal.png", "roughness.png"].map(|name| out.path().join(name));
    let textures = json!({"colour": paths[0], "normal": paths[1], "roughness": paths[2]});
    let roads = json!([{"from": [60, 40], "to": [340, 60], "class": "mountain", "textures": textures}]);
    let solution = solved(Path::new("ground.r32"), roads);
    for path in &paths {
        fs::write(path, "mine").unwrap();
        assert!(matches!(Export::new(&solution, OPTIONS).unwrap().write(path), Err(ExportError::OntoInput(_))));
        assert_eq!(fs::read_to_string(path).unwrap(), "mine");
    }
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
