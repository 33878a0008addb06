//! A Unity terrain, and the roads as an asset with an importer of its own.

use std::io::Write;

use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use super::finished::{Finished, Look, Picture, Shading};
use super::paths::{FromLevel, PathRecord};
use super::terrain::{Carved, MASKS_NOTE, carve_to_size};
use super::{Folder, NOTE, SharedAssets, Written, number, numbers, triple};
use crate::network::Junction;
use crate::project::keyword;
use crate::quantity::units;
use crate::surface::{Chunk, Mesh, Prop, PropKind};
use crate::terrain::{RowOrder, write_r16};

/// Metres, with x east, y up and z north.
fn axes(map: DVec3) -> DVec3 {
    DVec3::new(map.x, map.z, map.y)
}

/// Unity's terrains are square, with a power of two of cells.
pub(super) fn resolution(cols: usize, rows: usize) -> usize {
    (cols.max(rows) - 1).next_power_of_two().clamp(32, 4096) + 1
}

/// `JsonUtility` reads no nested lists, so vectors are flattened and each list of lists has a type between.
#[derive(Serialize)]
struct Asset<'a> {
    origin: [f64; 3],
    roads: Vec<PathRecord<'a>>,
    junctions: Vec<UnityJunction>,
    materials: Vec<MaterialRecord<'a>>,
    chunks: Vec<ChunkRecord>,
    collision: Vec<ChunkRecord>,
    models: Vec<ModelRecord>,
}

#[derive(Serialize)]
struct MaterialRecord<'a> {
    name: &'a str,
    /// In sRGB.
    colour: [f64; 3],
    roughness: f32,
    /// Beside this file, or empty.
    texture: String,
    size: f64,
}

#[derive(Serialize)]
struct ModelRecord {
    name: &'static str,
    meshes: Vec<MeshRecord>,
    positions: Vec<f64>,
    /// The way that each one's front looks.
    fronts: Vec<f64>,
}

#[derive(Serialize)]
struct UnityJunction {
    roads: Vec<usize>,
    knots: Vec<usize>,
}

#[derive(Serialize)]
struct ChunkRecord {
    name: String,
    position: [f64; 3],
    meshes: Vec<MeshRecord>,
}

#[derive(Serialize)]
struct MeshRecord {
    kind: String,
    /// An index, which a collision mesh doesn't use.
    material: usize,
    positions: Vec<f64>,
    normals: Vec<f64>,
    uvs: Vec<f64>,
    triangles: Vec<u32>,
}

fn short(value: f64) -> f64 {
    units::rounded(value, 4)
}

fn flat(vectors: impl Iterator<Item = DVec3>) -> Vec<f64> {
    vectors.flat_map(|vector| axes(vector).to_array()).map(short).collect()
}

fn mesh_record(finished: &Finished, mesh: &Mesh) -> MeshRecord {
    MeshRecord {
        kind: keyword(&mesh.part.kind),
        material: finished.materials.keys().position(|&own| own == mesh.part.material).unwrap_or(0),
        positions: flat(mesh.vertices.iter().map(|vertex| vertex.position)),
        normals: flat(mesh.vertices.iter().map(|vertex| vertex.normal)),
        // Unity's v runs up a picture.
        uvs: mesh.vertices.iter().flat_map(|vertex| [vertex.uv.x, -vertex.uv.y]).map(short).collect(),
        // Unity's front faces are clockwise.
        triangles: mesh.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).collect(),
    }
}

fn chunk_records(finished: &Finished, chunks: &[Chunk]) -> Vec<ChunkRecord> {
    let record = |chunk: &Chunk| ChunkRecord {
        name: chunk.name(),
        position: numbers(axes(chunk.anchor)),
        meshes: chunk.meshes.iter().map(|mesh| mesh_record(finished, mesh)).collect(),
    };
    chunks.par_iter().map(record).collect()
}

fn model_record(finished: &Finished, kind: PropKind) -> Option<ModelRecord> {
    let props: Vec<&Prop> = finished.props.iter().filter(|prop| prop.kind == kind).collect();
    (!props.is_empty()).then(|| ModelRecord {
        name: kind.name(),
        meshes: kind.meshes().iter().map(|mesh| mesh_record(finished, mesh)).collect(),
        positions: flat(props.iter().map(|prop| prop.foot)),
        fronts: flat(props.iter().map(|prop| prop.facing.extend(0.0))),
    })
}

fn material_record<'a>(finished: &Finished, look: &'a Look) -> MaterialRecord<'a> {
    let white =
        MaterialRecord { name: &look.name, colour: [1.0; 3], roughness: 0.9, texture: String::new(), size: 1.0 };
    match look.shading {
        Shading::Plain(plain) => MaterialRecord {
            colour: plain.srgb().map(|byte| short(f64::from(byte) / 255.0)),
            roughness: plain.roughness(),
            ..white
        },
        Shading::Textured(index) => {
            let textures = &finished.textures[index];
            MaterialRecord {
                texture: picture_path(&textures.name, "colour", &textures.colour),
                size: textures.size_m,
                ..white
            }
        }
    }
}

fn picture_path(name: &str, role: &str, picture: &Picture) -> String {
    format!("textures/{name}_{role}.{}", picture.format.extensions_str()[0])
}

pub(super) fn write(scene: &SharedAssets, folder: &Folder) -> Written {
    let (ground, origin, paths) = (scene.ground(), scene.export.origin, scene.paths::<FromLevel>());
    let side = resolution(ground.cols(), ground.rows());
    let Carved { heights, levels, .. } = carve_to_size(scene, folder, [side; 2])?;
    folder.write("height.raw", |out| write_r16(&heights, levels, RowOrder::SouthFirst, out))?;
    let junction = |junction: &Junction| UnityJunction {
        roads: junction.linear_refs.iter().map(|spot| spot.road).collect(),
        knots: junction.linear_refs.iter().map(|spot| paths[spot.road].knot_near(spot.distance_m)).collect(),
    };
    let finished = scene.finished()?;
    for own in &finished.textures {
        for (role, picture) in
            [("colour", Some(&own.colour)), ("normal", own.normal.as_ref()), ("roughness", own.roughness.as_ref())]
        {
            if let Some(picture) = picture {
                folder.write(&picture_path(&own.name, role, picture), |out| out.write_all(&picture.bytes))?;
            }
        }
    }
    let asset = Asset {
        origin: numbers(axes(origin)),
        roads: paths.iter().map(|path| path.record(axes)).collect(),
        junctions: scene.junctions.iter().map(junction).collect(),
        materials: finished.materials.values().map(|look| material_record(finished, look)).collect(),
        chunks: chunk_records(finished, &finished.chunks),
        collision: chunk_records(finished, &finished.collision),
        models: PropKind::ALL.into_iter().filter_map(|kind| model_record(finished, kind)).collect(),
    };
    folder.write("roads.switchbackroads", |out| Ok(serde_json::to_writer(out, &asset)?))?;
    folder.write_text(
        "Editor/SwitchbackRoadsImporter.cs",
        include_str!("../../../assets/engines/SwitchbackRoadsImporter.cs"),
    )?;
    // Unity divides a level by 65,536 rather than 65,535.
    let size = axes(ground.extent_m().extend(levels.span_m() * 65_536.0 / 65_535.0));
    folder.write_text(NOTE, &format!(
"1. Install the Splines package, 2.2 or later, and copy this folder into Assets. A project needs only one copy of Editor.

2. Create a Terrain. In its settings choose Import Raw, and height.raw. Set:

     Depth             Bit 16
     Resolution        {side}
     Byte order        Windows
     Flip vertically   off
     Terrain size      X {}, Y {}, Z {}

3. Set the Terrain's position to {}.

4. Drag roads.switchbackroads into the scene, at the position {}. It has a SplineContainer, with linked knots at
   junctions and \"id\" and \"width\" data on each spline, meshes, props and colliders. Exporting again updates it.
   To use a material or a prefab of your own, add it to the importer's lists under the name of the one that it replaces.

These steps follow Unity's documentation, and have not been tried in the engine.

{MASKS_NOTE}",
        number(size.x), number(size.y), number(size.z), triple(axes(origin + DVec3::Z * levels.lowest_m)), triple(axes(origin)),
    ))
}
