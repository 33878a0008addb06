//! A Godot 4 scene of paths and meshes, and heights for Terrain3D.

use std::f64::consts::TAU;
use std::io::{self, Write};

use glam::{DQuat, DVec2, DVec3};

use super::finished::Finished;
use super::gltf::{Collision, node_name, write_glb, y_up};
use super::paths::{FromLevel, Path, Roll};
use super::terrain::{Carved, MASKS_NOTE, carve};
use super::{Folder, NOTE, SharedAssets, Written, number, triple};
use crate::surface::{Corridor, Material, Pavement};
use crate::terrain::write_exr;

/// Terrain3D places an import on its grid of regions, which reaches this many from the origin.
const REGIONS_EACH_WAY: usize = 16;
const DEFAULT_REGION: usize = 256;
/// Its import tool takes whole metres, up to this many.
const MAX_TYPED_M: f64 = 8192.0;
const DRIFT_STEP_M: f64 = 0.25;

/// Compression would move vertices by millimetres, and simpler levels of detail would sink into the ground.
const GLB_SETTINGS: &str = "[remap]\n\nimporter=\"scene\"\nimporter_version=1\ntype=\"PackedScene\"\n\n[params]\n\nmeshes/generate_lods=false\nmeshes/force_disable_compression=true\n";

/// Godot carries its up vector along a curve without twisting it, so it leans over on a climbing turn. A tilt
/// has to undo that lean as well as give the bank.
struct FromCarriedUp;

impl Roll for FromCarriedUp {
    fn along(corridor: &Corridor) -> impl Fn(f64) -> f64 {
        let spline = &corridor.road.alignment.spline;
        let frames: Vec<_> = spline
            .stations(DRIFT_STEP_M.max(spline.length() / 2e6))
            .map(|distance_m| spline.frame_at(distance_m))
            .collect();
        let mut drifts = vec![0.0];
        for pair in frames.windows(2) {
            let forward = DVec3::from(pair[1].forward);
            let carried = DQuat::from_rotation_arc(pair[0].forward.into(), forward) * DVec3::from(pair[0].up);
            drifts.push(
                drifts[drifts.len() - 1] + libm::asin(carried.cross(pair[1].up.into()).dot(forward).clamp(-1.0, 1.0)),
            );
        }
        // Where a curve comes back to its start, Godot takes out the lean itself, evenly along the lap.
        let undone =
            if corridor.road.alignment.is_seamless() { libm::remainder(drifts[drifts.len() - 1], TAU) } else { 0.0 };
        let bank = FromLevel::along(corridor);
        move |distance_m| {
            let steps = (distance_m / spline.length()).clamp(0.0, 1.0) * (drifts.len() - 1) as f64;
            let before = (steps as usize).min(drifts.len() - 2);
            bank(distance_m) + drifts[before] + (drifts[before + 1] - drifts[before]) * (steps - before as f64)
                - undone * distance_m / spline.length()
        }
    }
}

pub(super) fn write(scene: &SharedAssets, folder: &Folder) -> Written {
    let (ground, paths) = (scene.ground(), scene.paths::<FromCarriedUp>());
    // Terrain3D has square cells.
    let spacing_m = ground.detail_m();
    let cells = (ground.extent_m() / spacing_m - 1e-6).ceil().as_usizevec2();
    let region = (cells.max_element() / REGIONS_EACH_WAY + 1).next_power_of_two().max(DEFAULT_REGION);
    let size = [cells.x + 1, cells.y.next_multiple_of(region) + 1];
    let Carved { heights, levels, .. } = carve(scene, folder, size, DVec2::splat(spacing_m))?;
    folder.write("terrain3d/height.exr", |out| write_exr(&heights, levels.lowest_m as f32, out))?;
    // Godot would otherwise import the heights as a lossy texture.
    folder.write_text("terrain3d/.gdignore", "")?;
    let finished = scene.finished()?;
    folder.write("roads.glb", |out| write_glb(finished, "Roads", DVec3::ZERO, Collision::ForGodot, out))?;
    folder.write_once("roads.glb.import", GLB_SETTINGS)?;
    folder.write("roads.tscn", |out| write_scene(scene, finished, &paths, out))?;
    let (origin, z_m) = (scene.export.origin, number(-heights.extent_m().y));
    let scripted = if z_m.fract() == 0.0 && -z_m <= MAX_TYPED_M {
        String::new()
    } else {
        format!(
            "\nThat tool can't take this position. Set the region size and the spacing on a Terrain3D node, and call this from a script:\n\n  \
            terrain.data.import_images([Image.load_from_file(\"PATH/height.exr\"), null, null], Vector3(0, 0, {z_m}), 0.0, 1.0)\n"
        )
    };
    let moved = if origin == DVec3::ZERO {
        ""
    } else {
        "\nThe scene's root is at the project's origin. Terrain3D can't be moved, so set the root's position to zero to meet it.\n"
    };
    folder.write_text(
        NOTE,
        &format!(
"Copy this folder anywhere into a Godot 4 project, and add roads.tscn to your level. It holds a Path3D for each road,
named by its id, and the meshes with collision. Exporting again updates them in place.

For the ground, open Terrain3D's importer and set:

  Region size       {region}
  Vertex spacing    {}
  Height file       terrain3d/height.exr ({} x {})
  Import position   x 0, z {z_m}
  Import scale      1
  Height offset     0

The heights reach further north than the map, so that they start on a region's edge.
{scripted}{moved}
{MASKS_NOTE}",
        number(spacing_m), size[0], size[1],
    ),
    )
}

fn write_scene(scene: &SharedAssets, finished: &Finished, paths: &[Path], out: &mut dyn Write) -> io::Result<()> {
    // A relative path lets the folder be anywhere in the project.
    writeln!(out, "[gd_scene format=3]\n\n[ext_resource type=\"PackedScene\" path=\"roads.glb\" id=\"meshes\"]")?;
    let resource = |pavement: &Pavement| pavement.engine_material.filter(|own| own.starts_with("res://")).map(quoted);
    for (index, path) in scene.pavements.iter().enumerate().filter_map(|(index, own)| Some((index, resource(own)?))) {
        writeln!(out, "[ext_resource type=\"Material\" path={path} id=\"material_{index}\"]")?;
    }
    for Path { road, knots } in paths {
        let points: Vec<String> = knots
            .iter()
            .flat_map(|knot| [-knot.arrive / 3.0, knot.leave / 3.0, knot.position])
            .map(|vector| triple(y_up(vector)))
            .collect();
        let tilts: Vec<String> = knots.iter().map(|knot| number(knot.roll).to_string()).collect();
        writeln!(out, "\n[sub_resource type=\"Curve3D\" id=\"road_{}\"]", road.id)?;
        writeln!(
            out,
            "_data = {{\n\"points\": PackedVector3Array({}),\n\"tilts\": PackedFloat32Array({})\n}}",
            points.join(", "),
            tilts.join(", ")
        )?;
        writeln!(out, "point_count = {}", knots.len())?;
    }
    let placed =
        |position: DVec3| format!("transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {})", triple(y_up(position)));
    writeln!(out, "\n[node name=\"Roads\" type=\"Node3D\"]\n{}", placed(scene.export.origin))?;
    writeln!(out, "\n[node name=\"Meshes\" parent=\".\" instance=ExtResource(\"meshes\")]")?;
    let mut has_overrides = false;
    for (chunk, index) in
        finished.chunks.iter().flat_map(|chunk| (0..chunk.meshes.len()).map(move |index| (chunk, index)))
    {
        if let Material::Road(pavement) | Material::Junction(pavement) = chunk.meshes[index].part.material
            && resource(&scene.pavements[pavement]).is_some()
        {
            writeln!(out, "\n[node name=\"{}\" parent=\"Meshes/Roads/{}\"]", node_name(chunk, index), chunk.name())?;
            writeln!(out, "material_override = ExtResource(\"material_{pavement}\")")?;
            has_overrides = true;
        }
    }
    for Path { road, knots } in paths {
        let widths: Vec<String> = knots.iter().map(|knot| number(knot.width_m).to_string()).collect();
        writeln!(
            out,
            "\n[node name=\"Road_{0}\" type=\"Path3D\" parent=\".\"]\ncurve = SubResource(\"road_{0}\")\nmetadata/id = {0}",
            road.id
        )?;
        writeln!(out, "metadata/title = {}\nmetadata/road_class = {}", quoted(road.name), quoted(road.class))?;
        writeln!(out, "metadata/closed = {}", road.laid.alignment.spline.is_closed())?;
        writeln!(
            out,
            "metadata/width = {:?}\nmetadata/widths = PackedFloat32Array({})",
            f64::from(road.laid.request.class.width),
            widths.join(", ")
        )?;
    }
    for (place, position) in scene.export.solution.grounded_places() {
        writeln!(
            out,
            "\n[node name=\"Place_{}\" type=\"Marker3D\" parent=\".\"]\n{}\nmetadata/title = {}",
            u32::from(place.id),
            placed(position),
            quoted(&place.name)
        )?;
    }
    if has_overrides {
        writeln!(out, "\n[editable path=\"Meshes\"]")?;
    }
    Ok(())
}

/// Godot reads JSON's escapes, but its strings can't hold a zero.
fn quoted(text: &str) -> serde_json::Value {
    text.replace('\0', " ").into()
}
