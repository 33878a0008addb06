//! Heights, holes and paint for Terrain3D, and the script that puts them into its regions.

use std::io::Write;
use std::ops::RangeInclusive;

use glam::{DVec2, USizeVec2};
use xxhash_rust::xxh3::xxh3_64;

use crate::export::ExportError;
use crate::export::targets::ground::{Grid, PAINTED};
use crate::export::targets::{Folder, SharedAssets};
use crate::quantity::units;
use crate::surface::{CarvedMap, PaintLayer};
use crate::terrain::{Heightmap, write_exr};

const SPACINGS_M: RangeInclusive<f64> = 0.25..=100.0;
/// Its grid of regions reaches this many from the origin.
const REGIONS_EACH_WAY: usize = 16;
const REGION_SIZES: RangeInclusive<usize> = 256..=2048;
/// Of a map that has to be made finer to suit the widest spacing.
const MAX_UPSAMPLED_CELLS: usize = 8192;

/// Terrain3D has square cells. The heights start on the edge of a region to the north, and end at z = 0.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub spacing_m: f64,
    pub region: usize,
    pub cells: USizeVec2,
}

pub struct Import {
    pub layout: Layout,
    /// By which the script knows that it has to import again.
    pub digest: u64,
}

impl Layout {
    /// `None` if the map is too large.
    pub fn of(ground: &Heightmap) -> Option<Self> {
        // Terrain3D holds its spacing as an f32.
        let spacing_m = f64::from(ground.detail_m().clamp(*SPACINGS_M.start(), *SPACINGS_M.end()) as f32);
        let spacing_m = if (spacing_m / ground.detail_m() - 1.0).abs() < 1e-7 { ground.detail_m() } else { spacing_m };
        let cells = (ground.extent_m() / spacing_m - 1e-6).ceil().as_usizevec2().max(USizeVec2::ONE);
        let region = (cells.max_element() / REGIONS_EACH_WAY + 1).next_power_of_two().max(*REGION_SIZES.start());
        let is_bloated = spacing_m < ground.detail_m() && cells.max_element() > MAX_UPSAMPLED_CELLS;
        (REGION_SIZES.contains(&region) && !is_bloated).then(|| Self {
            spacing_m,
            region,
            cells: cells.with_y(cells.y.next_multiple_of(region)),
        })
    }
}

pub(super) fn write(scene: &SharedAssets, folder: &Folder) -> Result<Option<Import>, ExportError> {
    let Some(layout) = Layout::of(scene.ground()) else {
        let side = units::metres(scene.ground().extent_m().max_element());
        folder.warn(format!(
            "a map of {side} is too large for Terrain3D, so its files are left out. Use level.tscn, or crop the map"
        ));
        return Ok(None);
    };
    let grid = Grid { tiles: USizeVec2::ONE, tile_cells: layout.cells, cell_m: DVec2::splat(layout.spacing_m) };
    let carved = scene.carved(folder, grid)?;
    let (heights, paint) = (&carved.map.heights, paint_records(&carved.map));
    folder.write("terrain3d/height.exr", |out| write_exr(heights, carved.levels.lowest_m as f32, out))?;
    folder.write("terrain3d/paint.bin", |out| out.write_all(&paint))?;
    // Godot would otherwise import the heights as a lossy texture.
    folder.write_text("terrain3d/.gdignore", "")?;
    folder.write_masks("", &carved.map)?;
    folder.write_paint_textures()?;
    // A scene that the designer has changed outlives its export, and still loads this.
    let script = include_bytes!("../../../../assets/engines/terrain3d_importer.gd");
    folder.write_lasting("terrain3d_importer.gd", |out| out.write_all(script))?;
    let digests = [xxh3_64(bytemuck::cast_slice(heights.samples())), xxh3_64(&paint), layout.spacing_m.to_bits()];
    Ok(Some(Import { layout, digest: xxh3_64(bytemuck::cast_slice(&digests)) }))
}

/// For each sample that is painted or a hole, three little-endian i32: its x and z in cells, and then a byte each for
/// its strongest layer, the share that is painted, and whether it is a hole.
fn paint_records(map: &CarvedMap) -> Vec<u8> {
    let record = |index: usize| {
        let shares = PAINTED.map(|layer| map.layer(layer)[index]);
        let (share, hole) = (shares.into_iter().fold(0, u8::saturating_add), map.layer(PaintLayer::Holes)[index]);
        let strongest = (0..shares.len()).max_by_key(|&layer| shares[layer]).unwrap_or(0) as u8;
        let [x, z] = [(index % map.heights.cols()) as i32, -((index / map.heights.cols()) as i32)];
        (share > 0 || hole > 0).then(|| [x.to_le_bytes(), z.to_le_bytes(), [strongest, share, hole.min(1), 0]])
    };
    (0..map.heights.samples().len()).filter_map(record).flatten().flatten().collect()
}
