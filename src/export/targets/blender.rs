//! A Blender script that builds a Bézier curve for each road.

use std::io::Write;

use serde_json::json;

use super::gltf::write_glb;
use super::paths::FromLevel;
use super::{Folder, NOTE, Scene, Written, numbers, python_with_data};

pub(super) fn write(scene: &Scene, folder: &Folder) -> Written {
    let (origin, paths) = (scene.export.origin, scene.paths::<FromLevel>());
    let data = json!({"origin": numbers(origin), "roads": paths.iter().map(|path| path.record(|same| same)).collect::<Vec<_>>()});
    folder.write("import_roads.py", |out| {
        out.write_all(python_with_data(include_str!("../../../assets/engines/blender.py"), &data)?.as_bytes())
    })?;
    folder.write("roads.glb", |out| write_glb(scene, origin, "", out))?;
    folder.write_text(
        NOTE,
        "\
In the Scripting workspace, open import_roads.py and run it. Each road becomes a Bezier curve in the collection
\"Switchback roads\", in metres, with its bank as tilt and half its width as radius. Running it again updates the same
objects, and removes those whose roads are gone.

For finished junctions, bridges and tunnels, choose File, Import, glTF 2.0, and roads.glb. It lands in the same place.
For ground that fits, export the target `terrain` as EXR.
",
    )
}
