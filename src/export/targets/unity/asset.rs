//! `roads.switchbackroads`: the splines, meshes, materials and props that Unity's importer makes a prefab of.

use std::io::Write;

use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use super::axes;
use crate::export::targets::finished::{Finished, Look, Picture, Shading};
use crate::export::targets::paths::{Path, PathRecord};
use crate::export::targets::{Folder, SharedAssets, Written, numbers};
use crate::network::Junction;
use crate::project::keyword;
use crate::quantity::units;
use crate::surface::{Chunk, Mesh, Prop, PropKind};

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
    normal: String,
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
    position: [f64; 3],
    meshes: Vec<MeshRecord>,
}

#[derive(Serialize)]
struct MeshRecord {
    name: String,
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

/// The water's material comes after the roads'.
fn mesh_record(roads: &Finished, name: String, mesh: &Mesh) -> MeshRecord {
    MeshRecord {
        name,
        kind: keyword(&mesh.part.kind),
        material: roads.materials.keys().take_while(|&&own| own != mesh.part.material).count(),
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
        position: numbers(axes(chunk.anchor)),
        meshes: chunk.meshes.iter().map(|mesh| mesh_record(finished, finished.mesh_name(chunk, mesh), mesh)).collect(),
    };
    chunks.par_iter().map(record).collect()
}

fn model_record(finished: &Finished, kind: PropKind) -> Option<ModelRecord> {
    let props: Vec<&Prop> = finished.props.iter().filter(|prop| prop.kind == kind).collect();
    (!props.is_empty()).then(|| ModelRecord {
        name: kind.name(),
        meshes: (kind.meshes().iter().zip(0..))
            .map(|(mesh, index)| mesh_record(finished, format!("{}_{index}", kind.name()), mesh))
            .collect(),
        positions: flat(props.iter().map(|prop| prop.foot)),
        fronts: flat(props.iter().map(|prop| prop.facing.extend(0.0))),
    })
}

fn material_record<'a>(finished: &Finished, look: &'a Look) -> MaterialRecord<'a> {
    let white = MaterialRecord {
        name: &look.name,
        colour: [1.0; 3],
        roughness: 0.9,
        texture: String::new(),
        normal: String::new(),
        size: 1.0,
    };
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
                normal: textures.normal.iter().map(|own| picture_path(&textures.name, "normal", own)).collect(),
                size: textures.size_m,
                ..white
            }
        }
    }
}

fn picture_path(name: &str, role: &str, picture: &Picture) -> String {
    format!("textures/{name}_{role}.{}", picture.format.extensions_str()[0])
}

pub(super) fn write(scene: &SharedAssets, folder: &Folder, paths: &[Path]) -> Written {
    let junction = |junction: &Junction| UnityJunction {
        roads: junction.linear_refs.iter().map(|spot| spot.road).collect(),
        knots: junction.linear_refs.iter().map(|spot| paths[spot.road].knot_near(spot.distance_m)).collect(),
    };
    let (finished, water) = (scene.finished()?, scene.water());
    for own in &finished.textures {
        for (role, picture) in
            [("colour", Some(&own.colour)), ("normal", own.normal.as_ref()), ("roughness", own.roughness.as_ref())]
        {
            if let Some(picture) = picture {
                // The designer's own materials may go on using it.
                folder.write_lasting(&picture_path(&own.name, role, picture), |out| out.write_all(&picture.bytes))?;
            }
        }
    }
    let asset = Asset {
        origin: numbers(axes(scene.export.origin)),
        roads: paths.iter().map(|path| path.record(axes)).collect(),
        junctions: scene.junctions.iter().map(junction).collect(),
        materials: finished
            .materials
            .values()
            .chain(water.materials.values())
            .map(|look| material_record(finished, look))
            .collect(),
        chunks: [&finished.chunks, &water.chunks]
            .into_iter()
            .flat_map(|chunks| chunk_records(finished, chunks))
            .collect(),
        collision: chunk_records(finished, &finished.collision),
        models: PropKind::ALL.into_iter().filter_map(|kind| model_record(finished, kind)).collect(),
    };
    folder.write_json("roads.switchbackroads", &asset)
}
