//! The carved heightmap and its masks, on the map's own grid or an engine's.

use std::borrow::Cow;

use clap::ValueEnum;
use glam::DVec2;
use rayon::prelude::*;

use super::{Folder, NOTE, SharedAssets, Written, number};
use crate::export::{ExportError, HeightsFile};
use crate::project::{TerrainFormat, keyword};
use crate::surface::PaintLayer;
use crate::terrain::{Heightmap, Levels, write_grey_png};

pub(super) const MASKS_NOTE: &str = "\
The masks are 8-bit, the same size as the heights, with north at the top.
  road, shoulder, earthworks   The share of each pixel. They add up to at most white, and leave out spans.
                               Pads count as shoulder.
  alpha                        White wherever a height changed. Use it as the alpha of an edit layer.
  holes                        White where the ground blocks a tunnel's mouth, and on voids. Paint terrain holes there.
";

pub(super) struct Carved {
    pub heights: Heightmap,
    pub levels: Levels,
    pub holes: Vec<u8>,
}

/// As [`carve`], on a grid with the map's own extent.
pub(super) fn carve_to_size(scene: &SharedAssets, folder: &Folder, size: [usize; 2]) -> Result<Carved, ExportError> {
    carve(scene, folder, size, scene.ground().extent_m() / DVec2::from(size.map(|samples| (samples - 1) as f64)))
}

/// Resamples first, if the grid is not the map's own, and carves afterwards. It writes the masks.
pub(super) fn carve(
    scene: &SharedAssets,
    folder: &Folder,
    size: [usize; 2],
    cell_m: DVec2,
) -> Result<Carved, ExportError> {
    let own = scene.ground();
    let is_own_grid = size == [own.cols(), own.rows()] && cell_m.abs_diff_eq(own.cell_m(), 1e-9);
    let ground = if is_own_grid { Cow::Borrowed(own) } else { Cow::Owned(own.resampled(size, cell_m)) };
    let carving = scene.surface.carve(&ground, scene.task)?;
    let layers = [
        (PaintLayer::Road, "road"),
        (PaintLayer::Shoulder, "shoulder"),
        (PaintLayer::Earthworks, "earthworks"),
        (PaintLayer::Alpha, "alpha"),
        (PaintLayer::Holes, "holes"),
    ];
    layers.par_iter().try_for_each(|&(layer, name)| {
        folder.write(&format!("masks/{name}.png"), |out| write_grey_png(&carving.layer(layer), size[0], out))
    })?;
    let heights = carving.heights();
    let narrowest_m =
        scene.export.roads.iter().map(|road| f64::from(road.laid.request.class.width)).fold(f64::INFINITY, f64::min);
    if cell_m.max_element() > 2.0 * narrowest_m {
        let max_m =
            heights.samples().iter().zip(ground.samples()).map(|(new, old)| (new - old).abs()).fold(0.0, f32::max);
        let [cell, narrowest, most] =
            [cell_m.max_element(), narrowest_m, max_m.into()].map(crate::quantity::units::metres);
        folder.warn(format!("cells of {cell} are much wider than a road of {narrowest}, so its bed is too, and the ground moves by up to {most}. Finer cells give a closer fit"));
    }
    let ([lowest_m, highest_m], before_m) = (heights.range_m(), ground.range_m());
    Ok(Carved {
        levels: Levels::around([lowest_m.min(before_m[0]), highest_m.max(before_m[1])]),
        heights,
        holes: carving.layer(PaintLayer::Holes),
    })
}

pub(super) fn write(scene: &SharedAssets, folder: &Folder, format: TerrainFormat) -> Written {
    let (own, origin) = (scene.ground(), scene.export.origin);
    let Carved { heights, levels, .. } = carve(scene, folder, [own.cols(), own.rows()], own.cell_m())?;
    let (name, georeference) =
        (format!("height.{}", keyword(&format)), scene.export.solution.terrain.georeference.as_ref());
    let file = HeightsFile { heights: &heights, format, levels, georeference, origin: origin.truncate() };
    folder.write(&name, |out| file.write(out))?;
    for other in TerrainFormat::value_variants()
        .iter()
        .filter(|&&other| other != format)
        .map(|other| format!("height.{}", keyword(other)))
    {
        if folder.staging.has(&folder.name.join(&other)) {
            folder.warn(format!("{other} is from an earlier export, and is now out of date; use {name}"));
        }
    }
    let values = file.values_in_words();
    let (cell_m, extent_m) = (heights.cell_m().map(number), heights.extent_m().map(number));
    folder.write_text(
        NOTE,
        &format!(
"{name} is the heightmap with the roads carved in. Keep routing on the original, so that nothing is carved twice.

  Samples   {} x {}, north row first
  Spacing   {} m east, {} m north
  Size      {} m x {} m, from the first sample to the last
  Values    {values}
  Origin    Put the south-west sample at east {}, north {}, and add {} m to every height.

{MASKS_NOTE}",
        heights.cols(), heights.rows(), cell_m.x, cell_m.y, extent_m.x, extent_m.y, origin.x, origin.y, origin.z,
    ),
    )
}
