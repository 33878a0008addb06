//! One tile's triangles and texture: its carved ground, and the roads that stand on it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use eframe::egui::Color32;
use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use tiny_skia::Pixmap;

use super::quadtree::Key;
use super::solids::Solids;
use crate::editor::background::Same;
use crate::editor::layers::stroke_road;
use crate::editor::scenery::Look;
use crate::editor::theme;
use crate::project::ZoneKind;
use crate::road::SpanKind;
use crate::surface;
use crate::surface::{Carver, PaintLayer, Stock, SurfaceRoad};
use crate::terrain::{Heightmap, Region, Shot};

const TEXELS_PER_CELL: f64 = 4.0;
/// On a coarser grid the hole for a tunnel would be larger than its portal.
const COARSEST_HOLED_CELL_M: f64 = 10.5;
/// West, east, south and north.
pub const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
/// Beyond the map, the ground goes on in rings: how far out each is and how far down to the plain, as shares.
const SURROUND: [[f64; 2]; 6] = [[0.0, 0.0], [0.01, 0.01], [0.04, 0.1], [0.1, 0.42], [0.18, 0.82], [0.3, 1.0]];

/// The shader says what `uv` and `paint` mean for ground and for solids.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub paint: [u8; 4],
}

#[derive(Default)]
pub struct TileData {
    pub vertices: Vec<GpuVertex>,
    pub indices: Vec<u32>,
    pub parts: Parts,
    pub texture_size: [usize; 2],
    pub texels: Vec<[u8; 4]>,
}

/// Ranges of a tile's indices.
#[derive(Clone, Default)]
pub struct Parts {
    pub ground: Range<u32>,
    /// A curtain for each of [`SIDES`], which hides the crack beside a tile of another level. At the map's edge
    /// it is the ground beyond.
    pub skirts: [Range<u32>; 4],
    pub solids: Range<u32>,
}

/// How roads appear on a tile.
pub enum TileRoads<'a> {
    /// Carved and meshed.
    Built { solids: &'a Solids<'a>, carver: &'a Carver<'a> },
    /// From afar, as lines in the texture.
    Painted(Vec<SurfaceRoad<'a>>),
}

#[derive(PartialEq)]
pub struct ZonePatch {
    pub kind: ZoneKind,
    pub region: Same<Region>,
}

pub fn build(key: Key, look: &Look, roads: &TileRoads, zones: &[ZonePatch]) -> TileData {
    let pyramid = look.shader.pyramid();
    let [min, max] = key.bounds(pyramid);
    let metres_per_pixel = key.heights(pyramid).cell_m().max_element() / TEXELS_PER_CELL;
    // With a border, so that neighbours blend the same texels along their seam.
    let shot = Shot {
        north_west: DVec2::new(min.x - metres_per_pixel, max.y + metres_per_pixel),
        metres_per_pixel,
        size: (((max - min) / metres_per_pixel).ceil().as_usizevec2() + 2).into(),
        pixels_per_point: 1.0,
        has_contours: false,
    };
    let texels = look.shader.render_unlit(&look.terrain.ground, &shot, look.tint());
    let mut tile = TileData { texture_size: shot.size, texels, ..TileData::default() };
    zones.iter().for_each(|zone| tile.paint_zone(&shot, zone));
    match roads {
        TileRoads::Built { solids, carver } => {
            let [first, last] = key.samples(pyramid);
            tile.add_ground(key, look, &shot, carver.tile([first - 1, last + 1]).as_ref());
            let (start, cell_m) = (tile.indices.len() as u32, key.heights(pyramid).cell_m().max_element());
            solids.add_within([min, max], (key.level > 0).then_some(cell_m), &mut tile.vertices, &mut tile.indices);
            tile.parts.solids = start..tile.indices.len() as u32;
        }
        TileRoads::Painted(roads) => {
            tile.add_ground(key, look, &shot, None);
            tile.paint_roads(&shot, roads);
        }
    }
    tile
}

impl TileData {
    fn add_ground(&mut self, key: Key, look: &Look, shot: &Shot, carved: Option<&surface::CarvedTile>) {
        let pyramid = look.shader.pyramid();
        let (heights, [first, last], [_, max]) = (key.heights(pyramid), key.samples(pyramid), key.bounds(pyramid));
        let size = last - first + 1;
        for sample in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            let at = (sample.as_dvec2() * heights.cell_m()).min(max);
            let uv = shot.pixels_from_map(at) / DVec2::from(shot.size.map(|side| side as f64));
            self.vertices.push(ground_vertex(heights, carved, sample, at, uv));
        }
        let index = |at: IVec2| (at.y * size.x + at.x) as u32;
        for cell in (0..size.y - 1).flat_map(|y| (0..size.x - 1).map(move |x| IVec2::new(x, y))) {
            self.add_quad([IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|corner| index(cell + corner)));
        }
        self.parts.ground = 0..self.indices.len() as u32;

        let extent_m = pyramid.levels()[0].extent_m();
        for (side, outward) in SIDES.into_iter().enumerate() {
            let (start, along) = (self.indices.len() as u32, outward.perp().abs());
            let corner = outward.max(IVec2::ZERO) * (size - 1);
            let is_map_edge = (first + corner).dot(outward) == 0
                || (max - extent_m).dot(outward.as_dvec2()) == 0.0 && outward.max_element() > 0;
            let shore_m = look.terrain.ground.water_level_m().map_or(f64::MIN, |level_m| level_m + 5.0);
            let plain_m = shore_m.max(look.shader.rough_range_m()[0].into());
            let rings = if is_map_edge { SURROUND.len() as u32 } else { 2 };
            for step in 0..size.dot(along) {
                let top = self.vertices[index(corner + along * step) as usize];
                if is_map_edge {
                    self.vertices.extend(SURROUND.map(|ring| surround_vertex(top, ring, extent_m, plain_m)));
                } else {
                    let mut bottom = top;
                    bottom.position[2] -= 4.0 * heights.cell_m().max_element() as f32;
                    self.vertices.extend([top, bottom]);
                }
                for ring in (1..rings).filter(|_| step > 0) {
                    let outer = self.vertices.len() as u32 - ring;
                    self.add_quad([outer - rings - 1, outer - rings, outer, outer - 1]);
                }
            }
            self.parts.skirts[side] = start..self.indices.len() as u32;
        }
    }

    /// Unless it has a corner on a void.
    fn add_quad(&mut self, [a, b, c, d]: [u32; 4]) {
        if [a, b, c, d].iter().all(|&corner| !self.vertices[corner as usize].position[2].is_nan()) {
            self.indices.extend([a, b, c, a, c, d]);
        }
    }

    fn paint_zone(&mut self, shot: &Shot, ZonePatch { kind, region }: &ZonePatch) {
        for (row, texels) in self.texels.chunks_mut(shot.size[0]).enumerate() {
            for run in region.runs_at(shot.north_west.y - (row as f64 + 0.5) * shot.metres_per_pixel) {
                let [first, end] = [run.from_m, run.to_m].map(|x_m| {
                    (((x_m - shot.north_west.x) / shot.metres_per_pixel).round() as usize).min(shot.size[0])
                });
                for [red, green, blue, _] in &mut texels[first..end] {
                    [*red, *green, *blue, _] =
                        Color32::from_rgb(*red, *green, *blue).lerp_to_gamma(theme::zone(*kind), 0.4).to_array();
                }
            }
        }
    }

    fn paint_roads(&mut self, shot: &Shot, roads: &[SurfaceRoad]) {
        let Some(mut lines) = Pixmap::new(shot.size[0] as u32, shot.size[1] as u32) else { return };
        for SurfaceRoad { laid: road, finish, .. } in roads {
            let [red, green, blue] = Stock::from(finish.paving).srgb();
            let width = (f64::from(road.request.class.width) / shot.metres_per_pixel).max(1.2) as f32;
            stroke_road(&mut lines, shot, road, width, |at| {
                (at.span != Some(SpanKind::Tunnel)).then_some(Color32::from_rgb(red, green, blue))
            });
        }
        for (texel, line) in self.texels.iter_mut().zip(lines.data().as_chunks::<4>().0) {
            for (ground, &road) in texel[..3].iter_mut().zip(line) {
                *ground = road.saturating_add((u16::from(*ground) * u16::from(255 - line[3]) / 255) as u8);
            }
        }
    }
}

/// Straight out from the map's middle, which leaves no gap at a corner.
fn surround_vertex(edge: GpuVertex, [out, down]: [f64; 2], extent_m: DVec2, plain_m: f64) -> GpuVertex {
    let position = Vec3::from(edge.position).as_dvec3();
    let outward = (position.xy() / extent_m - 0.5) * 2.0 * extent_m.max_element();
    let position = (position.xy() + outward * out).extend(position.z + (plain_m - position.z).min(0.0) * down);
    GpuVertex { position: position.as_vec3().into(), paint: if out > 0.0 { [0; 4] } else { edge.paint }, ..edge }
}

fn ground_vertex(
    heights: &Heightmap,
    carved: Option<&surface::CarvedTile>,
    sample: IVec2,
    at: DVec2,
    uv: DVec2,
) -> GpuVertex {
    let last = IVec2::new(heights.cols() as i32, heights.rows() as i32) - 1;
    let height_m = |sample: IVec2| {
        let sample = sample.clamp(IVec2::ZERO, last);
        carved.map_or_else(|| heights.sample(sample.x as usize, sample.y as usize), |tile| tile.height_m(sample))
    };
    let rise_m = |way: IVec2| f64::from(height_m(sample + way) - height_m(sample - way)) / 2.0;
    let gradient = DVec2::new(rise_m(IVec2::X), rise_m(IVec2::Y)) / heights.cell_m();
    let paint = carved.map_or([0; 4], |tile| {
        let [road, shoulder, hole] =
            [PaintLayer::Road, PaintLayer::Shoulder, PaintLayer::Holes].map(|layer| tile.layer(layer, sample));
        let cell_m = heights.cell_m().max_element();
        let hole = if cell_m <= COARSEST_HOLED_CELL_M { hole } else { 0 };
        // Bare earth fades in with depth, since a sharp edge would show the grid.
        let moved_m = (tile.height_m(sample) - heights.sample(sample.x as usize, sample.y as usize)).abs();
        let (bare, bed) = ((255.0 * moved_m / (0.5 + 0.7 * cell_m as f32)) as u8, road.saturating_add(shoulder));
        [bare.saturating_mul(3).saturating_add(bed), bare, bed, hole]
    });
    let normal = (-gradient).extend(1.0).normalize_or(DVec3::Z).as_vec3().into();
    GpuVertex { position: at.as_vec2().extend(height_m(sample)).into(), normal, uv: uv.as_vec2().into(), paint }
}
