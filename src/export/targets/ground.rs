//! The carved ground on an engine's own grid, cut into the tiles that the engine needs.

use std::borrow::Cow;
use std::io::Write;

use glam::{DVec2, USizeVec2};
use rayon::prelude::*;

use super::finished::Picture;
use super::{Folder, SharedAssets, Written};
use crate::export::ExportError;
use crate::quantity::units;
use crate::surface::{CarvedMap, Maps, PaintLayer, Stock};
use crate::terrain::{Heightmap, Levels, write_grey_png};

pub(super) const MASKS_NOTE: &str = "\
The masks are 8-bit, the same size as the heights, with north at the top.
  road, shoulder, earthworks   The share of each pixel. They add up to at most white, and leave out spans.
                               Pads count as shoulder.
  alpha                        White wherever a height changed.
  holes                        White where the ground blocks a tunnel's mouth, and on voids.
";

/// The layers that an engine paints over its ground, in the order in which its script counts them.
pub(super) const PAINTED: [PaintLayer; 3] = [PaintLayer::Earthworks, PaintLayer::Shoulder, PaintLayer::Road];

/// Tiles of one size, from the map's south-west corner. Neighbours share a row of samples.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub tiles: USizeVec2,
    pub tile_cells: USizeVec2,
    pub cell_m: DVec2,
}

#[derive(Clone)]
pub(super) struct Carved {
    pub map: CarvedMap,
    pub levels: Levels,
}

pub(super) struct Tile<'a> {
    /// Where its files go, with the closing slash. It is empty for an only tile.
    pub folder: String,
    pub index: USizeVec2,
    pub south_west: DVec2,
    pub map: Cow<'a, CarvedMap>,
}

impl Grid {
    pub fn of(heights: &Heightmap) -> Self {
        let tile_cells = USizeVec2::new(heights.cols(), heights.rows()) - 1;
        Self { tiles: USizeVec2::ONE, tile_cells, cell_m: heights.cell_m() }
    }

    pub fn samples(&self) -> USizeVec2 {
        self.tiles * self.tile_cells + 1
    }

    pub fn cut<'a>(self, whole: &'a CarvedMap) -> impl Iterator<Item = Tile<'a>> {
        (0..self.tiles.element_product()).map(move |count| {
            let index = USizeVec2::new(count % self.tiles.x, count / self.tiles.x);
            let (first, is_only) = (index * self.tile_cells, self.tiles == USizeVec2::ONE);
            Tile {
                folder: if is_only { String::new() } else { format!("tile_{}_{}/", index.x, index.y) },
                index,
                south_west: first.as_dvec2() * self.cell_m,
                map: if is_only { Cow::Borrowed(whole) } else { Cow::Owned(whole.part(first, self.tile_cells + 1)) },
            }
        })
    }
}

impl SharedAssets<'_> {
    /// Resamples first, if the grid is not the map's own, and carves afterwards.
    pub(super) fn carved(&self, folder: &Folder, grid: Grid) -> Result<Cow<'_, Carved>, ExportError> {
        let own = Grid::of(self.ground());
        if grid.samples() == own.samples() && grid.cell_m.abs_diff_eq(own.cell_m, 1e-9) {
            super::once(&self.carved, || self.carve(folder, self.ground())).map(Cow::Borrowed)
        } else {
            self.carve(folder, &self.ground().resampled(grid.samples().into(), grid.cell_m)).map(Cow::Owned)
        }
    }

    fn carve(&self, folder: &Folder, ground: &Heightmap) -> Result<Carved, ExportError> {
        let (map, cell_m) = (self.surface.carve(ground, self.task)?.map(), ground.cell_m().max_element());
        let widths_m = self.export.roads.iter().map(|road| f64::from(road.laid.request.class.width));
        let narrowest_m = widths_m.fold(f64::INFINITY, f64::min);
        if cell_m > 2.0 * narrowest_m {
            let moves_m = map.heights.samples().iter().zip(ground.samples()).map(|(new, old)| (new - old).abs());
            let [cell, narrowest, most] = [cell_m, narrowest_m, moves_m.fold(0.0, f32::max).into()].map(units::metres);
            folder.warn(format!("cells of {cell} are much wider than a road of {narrowest}, so its bed is too, and the ground moves by up to {most}. Finer cells give a closer fit"));
        }
        let ([lowest_m, highest_m], before_m) = (map.heights.range_m(), ground.range_m());
        Ok(Carved { levels: Levels::around([lowest_m.min(before_m[0]), highest_m.max(before_m[1])]), map })
    }
}

impl Folder<'_> {
    /// `within` is a tile's folder.
    pub(super) fn write_masks(&self, within: &str, map: &CarvedMap) -> Written {
        PaintLayer::ALL.par_iter().try_for_each(|&layer| {
            let name = format!("{within}masks/{}.png", layer.name());
            self.write(&name, |out| write_grey_png(map.layer(layer), map.heights.cols(), out))
        })
    }

    /// A tiling picture for the bare ground, and one for each of [`PAINTED`].
    pub(super) fn write_paint_textures(&self) -> Written {
        let names = ["ground"].into_iter().chain(PAINTED.map(PaintLayer::name));
        names.zip([Stock::Grass, Stock::Earth, Stock::Gravel, Stock::Gravel]).try_for_each(|(name, stock)| {
            let picture = Picture::jpeg(&Maps::of_stock(stock).colour.into())?;
            self.write_lasting(&format!("paint/{name}.jpg"), |out| out.write_all(&picture.bytes)).map(drop)
        })
    }
}
