//! What the editor exports with one key, and where to.

use std::collections::BTreeSet;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LinkedFile, Unknown};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object with a \"folder\" and \"targets\"")]
pub struct Exports {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<LinkedFile>,
    pub targets: BTreeSet<Target>,
    pub terrain_format: TerrainFormat,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// The carved heightmap, and masks for texturing
    Terrain,
    /// A Godot 4 scene with paths and meshes, and heights for Terrain3D
    Godot,
    /// An Unreal landscape, its layer masks, meshes, and a script that builds spline actors
    Unreal,
    /// A Unity terrain, and an importer that builds splines and meshes
    Unity,
    /// A Blender script that builds Bézier curves, and meshes
    Blender,
    /// The meshes as glTF
    Gltf,
    /// The centre lines, places and junctions for a GIS
    Geojson,
    /// A picture of the network
    Map,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum TerrainFormat {
    R32,
    R16,
    #[default]
    Png,
    Exr,
    Tif,
}

/// The word for it on the command line, which also names its folder or its extension.
pub fn keyword(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|possible| possible.get_name().to_owned()).unwrap_or_default()
}
