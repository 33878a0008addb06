//! A Blender script that builds a Bézier curve for each road.

use super::finished::Finished;
use super::gltf::{Collision, write_glb};
use super::script::write_script;
use super::terrain::carve_to_size;
use super::{Folder, NOTE, SharedAssets, Written};
use crate::surface::Mesh;

/// Two million triangles are about as many as Blender stays quick with.
const MAX_GROUND_CELLS: usize = 1024;

pub(super) fn write(scene: &SharedAssets, folder: &Folder) -> Written {
    let (finished, origin) = (scene.finished()?, scene.export.origin);
    write_script(scene, folder, include_str!("../../../assets/engines/blender.py"), |same| same)?;
    folder.write("roads.glb", |out| write_glb(finished, "Roads", origin, Collision::Apart, out))?;
    let size = [scene.ground().cols(), scene.ground().rows()].map(|samples| samples.min(MAX_GROUND_CELLS + 1));
    let carved = carve_to_size(scene, folder, size)?;
    let ground = Finished::of_ground(Mesh::of_ground(&carved.heights, &carved.holes));
    folder.write("ground.glb", |out| write_glb(&ground, "Ground", origin, Collision::Apart, out))?;
    folder.write_text(
        NOTE,
        "\
In the Scripting workspace, open import_roads.py and run it. Each road becomes a Bezier curve in a collection
named after the project, in metres, with its bank as tilt and half its width as radius. Running it again updates the same
objects, and removes those whose roads are gone.

For the finished roads, with their textures, choose File, Import, glTF 2.0, and roads.glb. It lands in the same place.
So does ground.glb, the carved terrain at up to 1,025 samples a side, whose UVs fit the masks. The project's origin is
the position of all three.
",
    )
}
