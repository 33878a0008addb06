//! Triangle meshes in the map frame.

use glam::{DVec2, DVec3};

use crate::terrain::Heightmap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Material {
    /// With the index of the road's class.
    Road(usize),
    Junction(usize),
    Structure,
    Ground,
}

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub uv: DVec2,
}

#[derive(Clone, Debug)]
pub struct Mesh {
    pub material: Material,
    pub vertices: Vec<Vertex>,
    /// Anticlockwise, seen from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub(super) fn new(material: Material) -> Self {
        Self { material, vertices: Vec::new(), triangles: Vec::new() }
    }

    /// Joins each row to the next. It faces up if the rows advance and each runs from right to left.
    pub(super) fn add_strip<const N: usize>(&mut self, rows: impl IntoIterator<Item = [Vertex; N]>) {
        let first = self.vertices.len();
        self.vertices.extend(rows.into_iter().flatten());
        for ahead in (first + N..self.vertices.len()).filter(|ahead| (ahead - first) % N != N - 1) {
            let [a, b, c, d] = [ahead - N, ahead, ahead + 1, ahead + 1 - N].map(|index| index as u32);
            self.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }

    /// Cells with a void corner are left out. UVs run from 0 to 1, from the north-west.
    pub fn of_ground(heights: &Heightmap) -> Self {
        let (mut mesh, cols, cell_m) = (Self::new(Material::Ground), heights.cols(), heights.cell_m());
        for (index, &height_m) in heights.samples().iter().enumerate() {
            let at = DVec2::new((index % cols) as f64, (index / cols) as f64) * cell_m;
            let gradient = heights.gradient_at(at - cell_m / 2.0).midpoint(heights.gradient_at(at + cell_m / 2.0));
            let uv = DVec2::new(at.x, heights.extent_m().y - at.y) / heights.extent_m();
            mesh.vertices.push(Vertex {
                position: at.extend(height_m.into()),
                normal: (-gradient).extend(1.0).normalize_or(DVec3::Z),
                uv,
            });
            if index >= cols && index % cols > 0 {
                let [sw, se, nw, ne] = [index - cols - 1, index - cols, index - 1, index].map(|corner| corner as u32);
                let is_known =
                    [sw, se, nw, ne].iter().all(|&corner| mesh.vertices[corner as usize].position.is_finite());
                mesh.triangles.extend([[sw, se, ne], [sw, ne, nw]].into_iter().filter(|_| is_known));
            }
        }
        mesh
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|index| self.vertices[index as usize].position)
    }
}
