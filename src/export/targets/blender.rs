//! A Blender script that builds a Bézier curve for each road.

use std::io::Write;

use serde_json::json;

use super::gltf::{write_chunks, write_glb};
use super::paths::FromLevel;
use super::terrain::carve;
use super::{Folder, NOTE, Scene, Written, numbers, python_with_data};
use crate::surface::{Chunk, Mesh};

/// Two million triangles are about as many as Blender stays quick with.
const MAX_GROUND_CELLS: usize = 1024;

pub(super) fn write(scene: &Scene, folder: &Folder) -> Written {
    let (origin, paths) = (scene.export.origin, scene.paths::<FromLevel>());
    let data = json!({"project": scene.project, "origin": numbers(origin), "roads": paths.iter().map(|path| path.record(|same| same)).collect::<Vec<_>>()});
    folder.write("import_roads.py", |out| {
        out.write_all(python_with_data(include_str!("../../../assets/engines/blender.py"), &data)?.as_bytes())
    })?;
    folder.write("roads.glb", |out| write_glb(scene, origin, "", out))?;
    let cells = [scene.ground().cols(), scene.ground().rows()].map(|samples| (samples - 1).min(MAX_GROUND_CELLS));
    let carved = carve(
        scene,
        folder,
        cells.map(|cells| cells + 1),
        scene.ground().extent_m() / glam::DVec2::from(cells.map(|cells| cells as f64)),
    )?;
    let ground = Chunk::gather([Mesh::of_ground(&carved.heights)].iter());
    folder.write("ground.glb", |out| write_chunks(scene, "Ground", &ground, origin, "", out))?;
    folder.write_text(
        NOTE,
        "\
In the Scripting workspace, open import_roads.py and run it. Each road becomes a Bezier curve in a collection
named after the project, in metres, with its bank as tilt and half its width as radius. Running it again updates the same
objects, and removes those whose roads are gone.

For finished junctions, bridges and tunnels, choose File, Import, glTF 2.0, and roads.glb. It lands in the same place.
So does ground.glb, the carved terrain at up to 1,025 samples a side, whose UVs fit the masks. The project's origin is
the position of all three.
",
    )
}
