//! Carves roads into a heightmap, a tile at a time, in two passes: beds and slopes, then a guarantee that no
//! ground pokes through.

mod bearing;
mod beds;
mod ceiling;
mod clip;
mod map;
mod on_demand;
mod side_slopes;
mod window;

use glam::{DVec2, FloatExt, IVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::surface::build::Surface;
use crate::task::{Cancelled, Task};
use crate::terrain::Heightmap;
use beds::Bedded;
use ceiling::{Ceiling, Cover};
pub use map::CarvedMap;
pub(super) use on_demand::CarvedGround;
use side_slopes::SideSlopes;
use window::{Window, bounds};

const FINE_CELL_M: f64 = 1.5;
const SURVEY_STRIDE: usize = 3;
const TILE_SAMPLES: i32 = 64;
/// The ground stays at least this far under the road, besides what rounding to 15 bits may add.
const MIN_GAP_M: f64 = 0.02;

/// The tiles that roads touch. Everything else is as it was.
pub struct Carving<'a> {
    ground: &'a Heightmap,
    tiles: Vec<CarvedTile>,
}

/// A byte for each sample.
#[derive(Clone, Copy, PartialEq)]
pub enum PaintLayer {
    /// The share of the sample's square that is paved, at ground level.
    Road,
    /// With pads.
    Shoulder,
    /// Cut and fill slopes.
    Earthworks,
    /// Full wherever a height changed.
    Alpha,
    /// Full where the ground blocks a tunnel, and on voids.
    Holes,
}

impl PaintLayer {
    pub const ALL: [Self; 5] = [Self::Road, Self::Shoulder, Self::Earthworks, Self::Alpha, Self::Holes];

    pub fn name(self) -> &'static str {
        match self {
            Self::Road => "road",
            Self::Shoulder => "shoulder",
            Self::Earthworks => "earthworks",
            Self::Alpha => "alpha",
            Self::Holes => "holes",
        }
    }
}

pub struct CarvedTile {
    window: Window,
    heights_m: Vec<f32>,
    /// In the order of [`PaintLayer`].
    layers: Vec<[u8; 5]>,
}

/// What affects one tile.
#[derive(Default)]
struct Work<'a> {
    earthworks: Vec<&'a SideSlopes>,
    ceilings: Vec<&'a Ceiling>,
}

/// Carves any part of one grid.
pub struct Carver<'g> {
    ground: &'g Heightmap,
    /// Each with the samples that it affects, as are the ceilings.
    earthworks: Vec<(SideSlopes, Window)>,
    ceilings: Vec<(Ceiling, Window)>,
    gap_m: f64,
}

impl Surface<'_> {
    /// `ground` may be any grid over the same map. `relief_m` is the range of heights that rounding will span.
    pub fn carver<'g>(&self, ground: &'g Heightmap, relief_m: f64) -> Carver<'g> {
        Carver::new(self, ground, relief_m, 1, true)
    }

    /// For what stands by the roads. It leaves out the work that moves the ground by less than any footing's depth:
    /// most stations, and on fine cells the second pass.
    pub(super) fn carver_for_survey(&self) -> Carver<'_> {
        Carver::new(self, self.ground, 0.0, SURVEY_STRIDE, self.ground.cell_m().max_element() > FINE_CELL_M)
    }

    pub fn carve<'g>(&self, ground: &'g Heightmap, task: &Task) -> Result<Carving<'g>, Cancelled> {
        let [lowest_m, highest_m] = ground.range_m();
        self.carver(ground, highest_m - lowest_m).carve_within([DVec2::ZERO, ground.extent_m()], task)
    }
}

impl<'g> Carver<'g> {
    fn new(surface: &Surface, ground: &'g Heightmap, relief_m: f64, stride: usize, presses: bool) -> Self {
        let (earthworks, ceilings) = rayon::join(
            || side_slopes::earthworks(surface, ground.cell_m(), stride),
            || if presses { ceiling::ceilings(surface, stride) } else { Vec::new() },
        );
        // A tile is worked out one sample beyond its edge, since lowering a sample depends on the cells around it.
        let affected = |[min, max]: [DVec2; 2]| {
            Window::covering([min - 2.0 * ground.cell_m(), max + 2.0 * ground.cell_m()], ground)
        };
        let earthwork = |earthwork: SideSlopes| {
            let window = affected(earthwork.bounds());
            (earthwork, window)
        };
        let ceiling = |ceiling: Ceiling| {
            let window = affected(bounds(ceiling.corners, DVec2::ZERO));
            (ceiling, window)
        };
        Self {
            ground,
            earthworks: earthworks.into_par_iter().map(earthwork).collect(),
            ceilings: ceilings.into_par_iter().map(ceiling).collect(),
            gap_m: MIN_GAP_M + relief_m / 16_000.0,
        }
    }

    /// The samples from one corner to the other, or `None` where nothing is built.
    pub fn tile(&self, [min, max]: [IVec2; 2]) -> Option<CarvedTile> {
        let window = Window { min, max };
        let is_near = |affected: &Window| !affected.within(window).is_empty();
        let work = Work {
            earthworks: self.earthworks.iter().filter(|(_, at)| is_near(at)).map(|(earthwork, _)| earthwork).collect(),
            ceilings: self.ceilings.iter().filter(|(_, at)| is_near(at)).map(|(ceiling, _)| ceiling).collect(),
        };
        if work.earthworks.is_empty() && work.ceilings.is_empty() {
            return None;
        }
        carve_tile(window, &work, self.ground, self.gap_m)
    }

    /// At least the tiles in a box of the map.
    pub fn carve_within(&self, bounds: [DVec2; 2], task: &Task) -> Result<Carving<'g>, Cancelled> {
        let carve = |(&tile, work): (&[i32; 2], &Work)| task.check().map(|()| self.square(tile.into(), work));
        let tiles: Vec<Option<CarvedTile>> =
            self.work_within(bounds, TILE_SAMPLES.ilog2()).par_iter().map(carve).collect::<Result<_, _>>()?;
        Ok(Carving { ground: self.ground, tiles: tiles.into_iter().flatten().collect() })
    }

    fn square(&self, tile: IVec2, work: &Work) -> Option<CarvedTile> {
        let min = tile * TILE_SAMPLES;
        carve_tile(Window { min, max: min + TILE_SAMPLES - 1 }, work, self.ground, self.gap_m)
    }

    fn work_within(&self, bounds: [DVec2; 2], tile_level: u32) -> FxHashMap<[i32; 2], Work<'_>> {
        let ground = self.ground;
        let wanted = Window::covering([bounds[0] - ground.cell_m(), bounds[1] + ground.cell_m()], ground);
        let mut work: FxHashMap<[i32; 2], Work> = FxHashMap::default();
        let tiles_under = |affected: &Window| {
            let window = Some(affected.within(wanted)).filter(|window| !window.is_empty())?;
            Some(Window { min: window.min >> tile_level, max: window.max >> tile_level })
        };
        // Neighbours along a road mostly lie in the same tiles.
        for run in self.earthworks.chunk_by(|a, b| tiles_under(&a.1) == tiles_under(&b.1)) {
            for tile in tiles_under(&run[0].1).into_iter().flat_map(Window::samples) {
                work.entry(tile.into()).or_default().earthworks.extend(run.iter().map(|(earthwork, _)| earthwork));
            }
        }
        for run in self.ceilings.chunk_by(|a, b| tiles_under(&a.1) == tiles_under(&b.1)) {
            for tile in tiles_under(&run[0].1).into_iter().flat_map(Window::samples) {
                work.entry(tile.into()).or_default().ceilings.extend(run.iter().map(|(ceiling, _)| ceiling));
            }
        }
        work
    }
}

/// Both passes over a tile and the samples around it.
struct Passes {
    apron: Window,
    bedded: Vec<Bedded>,
    covers: Vec<Cover>,
}

impl Passes {
    fn run(window: Window, work: &Work, ground: &Heightmap, gap_m: f64) -> Self {
        let apron = Window { min: window.min - 1, max: window.max + 1 }.within(Window::whole(ground));
        let bedded = beds::lay_beds(apron, &work.earthworks, ground, gap_m + 0.01);
        let heights_m: Vec<f64> = bedded.iter().map(|sample| sample.height_m).collect();
        Self { apron, bedded, covers: ceiling::press(apron, &work.ceilings, &heights_m, ground.cell_m(), gap_m) }
    }

    fn height_m(&self, index: usize) -> f32 {
        (self.bedded[index].height_m - self.covers[index].drop_m) as f32
    }
}

fn carve_tile(window: Window, work: &Work, ground: &Heightmap, gap_m: f64) -> Option<CarvedTile> {
    let window = Some(window.within(Window::whole(ground))).filter(|window| !window.is_empty())?;
    let passes = Passes::run(window, work, ground, gap_m);
    let paved = ceiling::paved_shares(window, &work.ceilings, ground.cell_m());
    let finish = |sample: IVec2| {
        let index = passes.apron.index(sample);
        let (bedded, cover) = (&passes.bedded[index], &passes.covers[index]);
        let (old_m, new_m) = (ground.sample(sample.x as usize, sample.y as usize), passes.height_m(index));
        let (road, moved_m) = (paved[window.index(sample)].min(1.0), f64::from(new_m - old_m).abs().max(0.0));
        let bed = bedded.shoulder.max(road);
        let earthworks = (1.0 - bed) * moved_m.smoothstep(0.0, 0.5);
        let layers = [road, bed - road, earthworks, f64::from(moved_m > 0.0), f64::from(cover.blocks_tunnel)];
        (new_m, layers.map(|share| (255.0 * share).round() as u8))
    };
    let (heights_m, layers) = window.samples().map(finish).unzip();
    Some(CarvedTile { window, heights_m, layers })
}

impl CarvedTile {
    /// The sample must be in the tile.
    pub fn height_m(&self, sample: IVec2) -> f32 {
        self.heights_m[self.window.index(sample)]
    }

    pub fn layer(&self, layer: PaintLayer, sample: IVec2) -> u8 {
        self.layers[self.window.index(sample)][layer as usize]
    }
}

impl Carving<'_> {
    /// Each sample that moved, by its position, with how far it rose.
    pub fn rises_m(&self) -> impl Iterator<Item = (DVec2, f32)> {
        let all = self.tiles.iter().flat_map(|tile| tile.window.samples().zip(&tile.heights_m));
        all.map(|(sample, height_m)| {
            let old_m = self.ground.sample(sample.x as usize, sample.y as usize);
            (sample.as_dvec2() * self.ground.cell_m(), height_m - old_m)
        })
        .filter(|(_, rise_m)| rise_m.abs() > 0.0)
    }

    fn spread<T: Copy>(&self, mut all: Vec<T>, value: impl Fn(&CarvedTile, usize) -> T) -> Vec<T> {
        for tile in &self.tiles {
            for (index, sample) in tile.window.samples().enumerate() {
                all[sample.y as usize * self.ground.cols() + sample.x as usize] = value(tile, index);
            }
        }
        all
    }

    pub fn heights(&self) -> Heightmap {
        Heightmap::new(
            self.ground.cols(),
            self.ground.cell_m(),
            self.spread(self.ground.samples().to_vec(), |tile, index| tile.heights_m[index]),
        )
    }

    /// South row first.
    pub fn layer(&self, layer: PaintLayer) -> Vec<u8> {
        let mut all =
            self.spread(vec![0; self.ground.samples().len()], |tile, index| tile.layers[index][layer as usize]);
        if layer == PaintLayer::Holes {
            all.iter_mut()
                .zip(self.ground.samples())
                .filter(|(_, height_m)| height_m.is_nan())
                .for_each(|(byte, _)| *byte = 255);
        }
        all
    }
}
