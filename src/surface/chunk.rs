//! Meshes grouped into squares that an engine can stream.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::mesh::{Material, Mesh};

const CHUNK_M: f64 = 256.0;

/// Everything in one square of the map, with a mesh for each material.
pub struct Chunk {
    /// Counted from the south-west.
    pub square: [i32; 2],
    /// Positions are given from here, which keeps them precise as f32.
    pub anchor: DVec3,
    pub meshes: Vec<Mesh>,
}

impl Chunk {
    /// Triangles are not cut, so a chunk overhangs its square by a few metres.
    pub fn gather<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> Vec<Self> {
        let mut squares: BTreeMap<[i32; 2], BTreeMap<Material, Mesh>> = BTreeMap::new();
        for mesh in meshes {
            let mut copies: Vec<Option<([i32; 2], u32)>> = vec![None; mesh.vertices.len()];
            for &triangle in &mesh.triangles {
                let square =
                    (mesh.corners(triangle).iter().sum::<DVec3>().xy() / (3.0 * CHUNK_M)).floor().as_ivec2().to_array();
                let into =
                    squares.entry(square).or_default().entry(mesh.material).or_insert_with(|| Mesh::new(mesh.material));
                let copied = triangle.map(|index| {
                    let copy = &mut copies[index as usize];
                    copy.take_if(|(own, _)| *own != square);
                    copy.get_or_insert_with(|| {
                        into.vertices.push(mesh.vertices[index as usize]);
                        (square, into.vertices.len() as u32 - 1)
                    })
                    .1
                });
                into.triangles.push(copied);
            }
        }
        squares.into_iter().map(|(square, meshes)| Self::anchored(square, meshes.into_values().collect())).collect()
    }

    fn anchored(square: [i32; 2], mut meshes: Vec<Mesh>) -> Self {
        let anchor =
            ((DVec2::from(square.map(f64::from)) + 0.5) * CHUNK_M).extend(meshes[0].vertices[0].position.z.round());
        meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices).for_each(|vertex| vertex.position -= anchor);
        Self { square, anchor, meshes }
    }

    pub fn name(&self) -> String {
        format!("Chunk_{}_{}", self.square[0], self.square[1])
    }
}
