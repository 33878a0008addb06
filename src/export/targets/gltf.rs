//! The meshes as binary glTF, with a node for each chunk.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use glam::{DVec3, Vec3};
use gltf::binary::{Glb, Header};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::material::{PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Node, Root};

use super::{Folder, NOTE, SharedAssets, Written};
use crate::surface::{Chunk, Material, Mesh};

/// glTF's axes, which are Godot's too.
pub(super) fn y_up(map: DVec3) -> DVec3 {
    DVec3::new(map.x, map.z, -map.y)
}

pub(super) fn write(scene: &SharedAssets, folder: &Folder) -> Written {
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

/// A document, and the one buffer that all its accessors read.
#[derive(Default)]
struct Asset {
    root: Root,
    bytes: Vec<u8>,
}

impl Asset {
    /// Indices are the only scalars.
    fn add_accessor(
        &mut self,
        kind: Type,
        words: impl Iterator<Item = [u8; 4]>,
        bounds: Option<[Vec3; 2]>,
    ) -> Index<Accessor> {
        let start = self.bytes.len();
        self.bytes.extend(words.flatten());
        let (component, target) = match kind {
            Type::Scalar => (ComponentType::U32, Target::ElementArrayBuffer),
            _ => (ComponentType::F32, Target::ArrayBuffer),
        };
        let view = self.root.push(View {
            buffer: Index::new(0),
            byte_length: (self.bytes.len() - start).into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: Some(Valid(target)),
            extensions: None,
            extras: None,
        });
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: ((self.bytes.len() - start) / 4 / kind.multiplicity()).into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(kind),
            min: bounds.map(|[min, _]| min.to_array().into()),
            max: bounds.map(|[_, max]| max.to_array().into()),
            name: None,
            normalized: false,
            sparse: None,
            extensions: None,
            extras: None,
        })
    }

    fn add_primitive(&mut self, mesh: &Mesh, material: Index<json::Material>) -> Primitive {
        let positions = || mesh.vertices.iter().map(|vertex| y_up(vertex.position).as_vec3());
        let bounds = [positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max)];
        let positions = positions().flat_map(|position| position.to_array());
        let normals = mesh.vertices.iter().flat_map(|vertex| y_up(vertex.normal).as_vec3().to_array());
        let uvs = mesh.vertices.iter().flat_map(|vertex| vertex.uv.as_vec2().to_array());
        let attributes = [
            (Semantic::Positions, self.add_accessor(Type::Vec3, positions.map(f32::to_le_bytes), Some(bounds))),
            (Semantic::Normals, self.add_accessor(Type::Vec3, normals.map(f32::to_le_bytes), None)),
            (Semantic::TexCoords(0), self.add_accessor(Type::Vec2, uvs.map(f32::to_le_bytes), None)),
        ];
        let indices = mesh.triangles.as_flattened().iter().map(|index| index.to_le_bytes());
        Primitive {
            attributes: attributes.map(|(semantic, accessor)| (Valid(semantic), accessor)).into(),
            indices: Some(self.add_accessor(Type::Scalar, indices, None)),
            material: Some(material),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        }
    }

    fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.root.asset.generator = Some("Switchback".into());
        // glTF forbids an empty buffer.
        let bin = (!self.bytes.is_empty()).then(|| {
            let byte_length = self.bytes.len().into();
            self.root.push(json::Buffer { byte_length, name: None, uri: None, extensions: None, extras: None });
            Cow::Owned(self.bytes)
        });
        // The writer works out the length.
        let glb =
            Glb { header: Header { magic: *b"glTF", version: 2, length: 0 }, json: self.root.to_vec()?.into(), bin };
        glb.to_writer(out).map_err(io::Error::other)
    }
}

fn material_of(scene: &SharedAssets, material: Material) -> json::Material {
    let grey = if matches!(material, Material::Road(_) | Material::Junction(_)) { 0.08 } else { 0.45 };
    json::Material {
        name: Some(scene.material_name(material)),
        double_sided: material == Material::Structure,
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor([grey, grey, grey, 1.0]),
            metallic_factor: StrengthFactor(0.0),
            roughness_factor: StrengthFactor(0.9),
            ..PbrMetallicRoughness::default()
        },
        ..json::Material::default()
    }
}

fn node_at(name: String, map: DVec3) -> Node {
    Node { name: Some(name), translation: Some(y_up(map).as_vec3().into()), ..Node::default() }
}

/// `suffix` ends each chunk's name.
pub(super) fn write_glb(scene: &SharedAssets, origin: DVec3, suffix: &str, out: &mut dyn Write) -> io::Result<()> {
    write_chunks(scene, "Roads", scene.chunks(), origin, suffix, out)
}

pub(super) fn write_chunks(
    scene: &SharedAssets,
    name: &str,
    chunks: &[Chunk],
    origin: DVec3,
    suffix: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut asset = Asset::default();
    let used: BTreeSet<Material> = chunks.iter().flat_map(|chunk| &chunk.meshes).map(|mesh| mesh.material).collect();
    let materials: BTreeMap<_, _> =
        used.into_iter().map(|own| (own, asset.root.push(material_of(scene, own)))).collect();
    let top = asset.root.push(node_at(name.into(), origin));
    for chunk in chunks {
        let primitives = chunk.meshes.iter().map(|mesh| asset.add_primitive(mesh, materials[&mesh.material])).collect();
        let mesh = json::Mesh { name: Some(chunk.name()), primitives, weights: None, extensions: None, extras: None };
        let mesh = Some(asset.root.push(mesh));
        let child = asset.root.push(Node { mesh, ..node_at(chunk.name() + suffix, chunk.anchor) });
        asset.root.nodes[top.value()].children.get_or_insert_default().push(child);
    }
    let only = json::Scene { name: Some(name.into()), nodes: vec![top], extensions: None, extras: None };
    asset.root.scene = Some(asset.root.push(only));
    asset.write(out)
}
