//! The finished roads' triangles, sorted so that a tile finds its own without looking at the rest.

use std::borrow::Cow;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::materials::OwnLayers;
use super::tile::GpuVertex;
use crate::surface::{Coat, Kind, Material, Mesh, Model, Pavement, Plain, Prop};

const SQUARE_M: f64 = 64.0;
/// As the shader's `paint.w`, where any other number but 0 is one more than a texture's layer.
const GLOWING: u8 = 255;
/// On wider cells the view is too far off to see paint, posts or rails.
const COARSEST_DETAILED_CELL_M: f64 = 9.0;

pub struct Solids<'a> {
    meshes: Vec<Painted<'a>>,
    squares: FxHashMap<IVec2, Vec<Triangle>>,
}

struct Painted<'a> {
    mesh: Cow<'a, Mesh>,
    paint: [u8; 4],
    size_m: f64,
}

#[derive(Clone, Copy)]
struct Triangle {
    mesh: usize,
    corners: [u32; 3],
}

impl<'a> Solids<'a> {
    pub fn new(model: &'a Model, pavements: &[Pavement], own: &OwnLayers) -> Self {
        let painted = |mesh: Cow<'a, Mesh>| {
            let coat = match (mesh.part.material.coat(pavements), mesh.part.material) {
                (Coat::Own(textures), Material::Road(index) | Material::Junction(index))
                    if own.layer_of(textures).is_none() =>
                {
                    Coat::Stock(pavements[index].paving.into())
                }
                (coat, _) => coat,
            };
            let [red, green, blue] = if let Coat::Plain(plain) = coat { plain.srgb() } else { [255; 3] };
            let last = match coat {
                Coat::Plain(Plain::Light) => GLOWING,
                Coat::Plain(_) => 0,
                Coat::Stock(stock) => stock as u8 + 1,
                Coat::Own(textures) => own.layer_of(textures).map_or(0, |layer| layer as u8 + 1),
            };
            Painted { mesh, paint: [red, green, blue, last], size_m: coat.size_m() }
        };
        let of_props = model.props.iter().flat_map(Prop::meshes).map(Cow::Owned);
        let meshes: Vec<Painted> = model.meshes.iter().map(Cow::Borrowed).chain(of_props).map(painted).collect();
        let mut squares: FxHashMap<IVec2, Vec<Triangle>> = FxHashMap::default();
        for (index, Painted { mesh, .. }) in meshes.iter().enumerate() {
            for &corners in &mesh.triangles {
                squares.entry(square_of(middle(mesh, corners))).or_default().push(Triangle { mesh: index, corners });
            }
        }
        Self { meshes, squares }
    }

    /// A triangle belongs to the box that its middle is in. `coarse_cell_m` is for a tile that is not of the finest level.
    pub fn add_within(
        &self,
        [min, max]: [DVec2; 2],
        coarse_cell_m: Option<f64>,
        vertices: &mut Vec<GpuVertex>,
        indices: &mut Vec<u32>,
    ) {
        let ([first, last], mut copies) = ([min, max].map(square_of), FxHashMap::default());
        let is_far = coarse_cell_m.is_some_and(|cell_m| cell_m > COARSEST_DETAILED_CELL_M);
        let squares = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
        for triangle in squares.filter_map(|square| self.squares.get(&square)).flatten() {
            let Painted { mesh, paint, size_m } = &self.meshes[triangle.mesh];
            let (at, is_small) = (middle(mesh, triangle.corners), paint[3] == 0 && mesh.part.kind != Kind::Prop);
            if at.cmpge(min).all() && at.cmplt(max).all() && !(is_far && is_small) {
                indices.extend(triangle.corners.map(|index| {
                    *copies.entry((triangle.mesh, index)).or_insert_with(|| {
                        let vertex = mesh.vertices[index as usize];
                        let [position, normal] = [vertex.position, vertex.normal].map(|vector| vector.as_vec3().into());
                        vertices.push(GpuVertex {
                            position,
                            normal,
                            uv: (vertex.uv / size_m).as_vec2().into(),
                            paint: *paint,
                        });
                        vertices.len() as u32 - 1
                    })
                }));
            }
        }
    }
}

fn middle(mesh: &Mesh, corners: [u32; 3]) -> DVec2 {
    mesh.corners(corners).iter().sum::<DVec3>().xy() / 3.0
}

fn square_of(point: DVec2) -> IVec2 {
    (point / SQUARE_M).floor().as_ivec2()
}
