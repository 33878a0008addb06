//! The Python script that builds the roads in Blender or Unreal, with its data in it.

use glam::DVec3;
use serde_json::json;

use super::paths::FromLevel;
use super::{Folder, SharedAssets, Written, numbers};

/// The data, in the engine's `axes`, takes the place of the empty object in `script`.
pub(super) fn write_script(scene: &SharedAssets, folder: &Folder, script: &str, axes: fn(DVec3) -> DVec3) -> Written {
    let roads: Vec<_> = scene.paths::<FromLevel>().iter().map(|path| path.record(axes)).collect();
    let data = json!({"project": scene.project, "origin": numbers(axes(scene.export.origin)), "roads": roads});
    // Quoted twice, the JSON is one Python string, so no name in it can become code.
    let literal = json!(data.to_string()).to_string();
    folder.write_text("import_roads.py", &script.replacen("\"{}\"", &literal, 1))
}
