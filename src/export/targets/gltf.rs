//! The meshes as binary glTF, with a node for each chunk.

use std::borrow::Cow;
use std::io::{self, Write};

use glam::{DVec3, Vec3};
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use super::{Folder, NOTE, Scene, Written, numbers};
use crate::surface::{Chunk, Material, Mesh};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// glTF's axes, which are Godot's too.
pub(super) fn y_up(map: DVec3) -> DVec3 {
    DVec3::new(map.x, map.z, -map.y)
}

pub(super) fn write(scene: &Scene, folder: &Folder) -> Written {
    folder.write("roads.glb", |out| write_glb(scene, scene.export.origin, "", out))?;
    folder.write_text(
        NOTE,
        "\
roads.glb is in metres, with x east, y up and z south. It has a node for each square of 256 m, and for each class a
road material and a junction material. On roads, u runs from the left edge to the right and v counts widths along.
The project's origin is the position of its root node. For ground that fits it, export the target `terrain` too.
",
    )
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Returns the accessor's index.
    fn add(&mut self, words: impl Iterator<Item = [u8; 4]>, target: u32, mut accessor: Value) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(words.flatten());
        accessor["bufferView"] = self.views.len().into();
        self.views
            .push(json!({"buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start, "target": target}));
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn add_primitive(&mut self, mesh: &Mesh, material: usize) -> Value {
        let floats = |kind: &str| json!({"componentType": FLOAT, "count": mesh.vertices.len(), "type": kind});
        let positions = || mesh.vertices.iter().map(|vertex| y_up(vertex.position).as_vec3());
        let mut bounded = floats("VEC3");
        bounded["min"] = positions().fold(Vec3::MAX, Vec3::min).to_array().into();
        bounded["max"] = positions().fold(Vec3::MIN, Vec3::max).to_array().into();
        let normals = mesh.vertices.iter().flat_map(|vertex| y_up(vertex.normal).as_vec3().to_array());
        let uvs = mesh.vertices.iter().flat_map(|vertex| vertex.uv.as_vec2().to_array());
        let attributes = json!({
            "POSITION": self.add(positions().flat_map(|position| position.to_array()).map(f32::to_le_bytes), VERTEX_BUFFER, bounded),
            "NORMAL": self.add(normals.map(f32::to_le_bytes), VERTEX_BUFFER, floats("VEC3")),
            "TEXCOORD_0": self.add(uvs.map(f32::to_le_bytes), VERTEX_BUFFER, floats("VEC2")),
        });
        let indices = json!({"componentType": UNSIGNED_INT, "count": 3 * mesh.triangles.len(), "type": "SCALAR"});
        let indices =
            self.add(mesh.triangles.as_flattened().iter().map(|index| index.to_le_bytes()), INDEX_BUFFER, indices);
        json!({"attributes": attributes, "indices": indices, "material": material})
    }
}

/// `suffix` ends each chunk's name.
pub(super) fn write_glb(scene: &Scene, origin: DVec3, suffix: &str, out: &mut dyn Write) -> io::Result<()> {
    write_chunks(scene, "Roads", scene.chunks(), origin, suffix, out)
}

pub(super) fn write_chunks(
    scene: &Scene,
    name: &str,
    chunks: &[Chunk],
    origin: DVec3,
    suffix: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut used: Vec<Material> = chunks.iter().flat_map(|chunk| &chunk.meshes).map(|mesh| mesh.material).collect();
    used.sort_unstable();
    used.dedup();
    let (mut buffer, mut meshes) = (Buffer::default(), Vec::new());
    let mut nodes = vec![
        json!({"name": name, "translation": numbers(y_up(origin)), "children": (1..=chunks.len()).collect::<Vec<_>>()}),
    ];
    for chunk in chunks {
        let primitives: Vec<Value> = chunk
            .meshes
            .iter()
            .map(|mesh| buffer.add_primitive(mesh, used.partition_point(|&material| material < mesh.material)))
            .collect();
        nodes.push(
            json!({"name": chunk.name() + suffix, "translation": numbers(y_up(chunk.anchor)), "mesh": meshes.len()}),
        );
        meshes.push(json!({"name": chunk.name(), "primitives": primitives}));
    }
    let material = |&material: &Material| {
        let grey = if matches!(material, Material::Road(_) | Material::Junction(_)) { 0.08 } else { 0.45 };
        json!({
            "name": scene.material_name(material),
            "pbrMetallicRoughness": {"baseColorFactor": [grey, grey, grey, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.9},
            "doubleSided": material == Material::Structure,
        })
    };
    let mut root = json!({"asset": {"version": "2.0", "generator": "Switchback"}, "scene": 0, "scenes": [{"name": name, "nodes": [0]}]});
    // glTF forbids empty lists.
    if chunks.is_empty() {
        root["nodes"] = json!([{"name": name}]);
    } else {
        (root["nodes"], root["meshes"], root["materials"]) =
            (nodes.into(), meshes.into(), used.iter().map(material).collect());
        (root["bufferViews"], root["accessors"]) = (buffer.views.into(), buffer.accessors.into());
        root["buffers"] = json!([{"byteLength": buffer.bytes.len()}]);
    }
    let bin = (!chunks.is_empty()).then_some(Cow::Owned(buffer.bytes));
    // The writer works out the length.
    let glb =
        Glb { header: Header { magic: *b"glTF", version: 2, length: 0 }, json: serde_json::to_vec(&root)?.into(), bin };
    glb.to_writer(out).map_err(io::Error::other)
}
