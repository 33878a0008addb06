//! A Unity terrain, and the roads as an asset with an importer of its own.

use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use super::paths::{FromLevel, PathRecord};
use super::terrain::{Carved, MASKS_NOTE, carve_to_size};
use super::{Folder, NOTE, SharedAssets, Written, number, numbers, triple};
use crate::network::Junction;
use crate::quantity::units;
use crate::surface::{Chunk, Mesh};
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
    chunks: Vec<ChunkRecord>,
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
    material: String,
    positions: Vec<f64>,
    normals: Vec<f64>,
    uvs: Vec<f64>,
    triangles: Vec<u32>,
}

fn chunk_record(scene: &SharedAssets, chunk: &Chunk) -> ChunkRecord {
    let short = |value: f64| units::rounded(value, 4);
    let mesh = |mesh: &Mesh| MeshRecord {
        material: scene.material_name(mesh.material),
        positions: mesh.vertices.iter().flat_map(|vertex| axes(vertex.position).to_array()).map(short).collect(),
        normals: mesh.vertices.iter().flat_map(|vertex| axes(vertex.normal).to_array()).map(short).collect(),
        uvs: mesh.vertices.iter().flat_map(|vertex| vertex.uv.to_array()).map(short).collect(),
        // Unity's front faces are clockwise.
        triangles: mesh.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).collect(),
    };
    ChunkRecord {
        name: chunk.name(),
        position: numbers(axes(chunk.anchor)),
        meshes: chunk.meshes.iter().map(mesh).collect(),
    }
}

pub(super) fn write(scene: &SharedAssets, folder: &Folder) -> Written {
    let (ground, origin, paths) = (scene.ground(), scene.export.origin, scene.paths::<FromLevel>());
    let side = resolution(ground.cols(), ground.rows());
    let Carved { heights, levels } = carve_to_size(scene, folder, [side; 2])?;
    folder.write("height.raw", |out| write_r16(&heights, levels, RowOrder::SouthFirst, out))?;
    let junction = |junction: &Junction| UnityJunction {
        roads: junction.linear_refs.iter().map(|spot| spot.road).collect(),
        knots: junction.linear_refs.iter().map(|spot| paths[spot.road].knot_near(spot.distance_m)).collect(),
    };
    let asset = Asset {
        origin: numbers(axes(origin)),
        roads: paths.iter().map(|path| path.record(axes)).collect(),
        junctions: scene.junctions.iter().map(junction).collect(),
        chunks: scene.chunks().par_iter().map(|chunk| chunk_record(scene, chunk)).collect(),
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
   junctions and \"id\" and \"width\" data on each spline, and meshes with colliders. Exporting again updates it.

These steps follow Unity's documentation, and have not been tried in the engine.

{MASKS_NOTE}",
        number(size.x), number(size.y), number(size.z), triple(axes(origin + DVec3::Z * levels.lowest_m)), triple(axes(origin)),
    ))
}
