//! The composition: where the lake and the main valleys lie, and how hard the rock is. Erosion does the rest.

use glam::{FloatExt, Vec2};

use super::erosion::Bedrock;
use super::field::HeightField;
use super::noise::{Warp, noise};

/// The demo's lake is all the ground below this height.
pub const DEMO_WATER_LEVEL_M: f32 = 100.0;
const LAYOUT_CELL_M: usize = 8;
const FLANK_SLOPE: f32 = 0.47;
const FLOOR_SLOPE: f32 = 0.09;
/// The width over which a valley floor steepens into its flank.
const FOOTSLOPE_M: f32 = 130.0;
/// Harder rock around here raises the summit.
const MASSIF: Vec2 = Vec2::new(3000., 2200.);
const MASSIF_RADIUS_M: f32 = 1400.0;

/// A point on the centre line of a lake or valley, and half the width there. A negative width narrows a valley to a notch.
struct ValleyPoint {
    at: Vec2,
    half_width_m: f32,
}

const fn station(x: f32, y: f32, half_width_m: f32) -> ValleyPoint {
    ValleyPoint { at: Vec2::new(x, y), half_width_m }
}

/// The deep water: two basins joined by a strait, and a bay.
const LAKE: &[&[ValleyPoint]] = &[
    &[
        station(900., 700., 30.),
        station(1150., 900., 160.),
        station(1520., 1000., 190.),
        station(1780., 1170., 20.),
        station(2020., 1200., 16.),
        station(2270., 1330., 135.),
        station(2560., 1300., 30.),
    ],
    &[station(1450., 1050., 110.), station(1330., 1450., 15.)],
];

/// The first leads from the lake to the edge of the map. The last three drain away from the lake, beyond passes.
const VALLEYS: &[&[ValleyPoint]] = &[
    &[station(900., 700., 30.), station(520., 660., 65.), station(250., 380., 80.), station(-200., 300., 80.)],
    &[station(2560., 1300., 70.), station(2850., 1400., 80.), station(3150., 1350., -20.)],
    &[station(1330., 1450., 60.), station(1200., 1750., 60.), station(1250., 2000., 0.), station(1080., 2250., -50.)],
    &[station(2300., 1250., 30.), station(2450., 950., 25.), station(2700., 800., 0.), station(2950., 680., -50.)],
    &[station(3700., -200., 70.), station(3550., 250., 35.), station(3250., 480., 0.)],
    &[station(350., 3250., 60.), station(550., 2850., 30.), station(800., 2650., 0.)],
    &[
        station(2800., 3050., -40.),
        station(3500., 3120., 40.),
        station(3850., 2900., -10.),
        station(4100., 2750., -50.),
    ],
];

/// Where a stream leaves the map, and its height there.
struct Outlet {
    at: Vec2,
    height_m: f32,
}

const OUTLETS: &[Outlet] = &[
    Outlet { at: Vec2::new(0., 340.), height_m: DEMO_WATER_LEVEL_M + 1.0 },
    Outlet { at: Vec2::new(3630., 0.), height_m: DEMO_WATER_LEVEL_M + 90.0 },
    Outlet { at: Vec2::new(470., 3072.), height_m: DEMO_WATER_LEVEL_M + 130.0 },
    Outlet { at: Vec2::new(3500., 3072.), height_m: DEMO_WATER_LEVEL_M + 310.0 },
];

pub(super) struct Landforms {
    /// Negative inside the lake's outline.
    lake_distance_m: HeightField,
    hillside_slopes: HeightField,
}

impl Landforms {
    pub fn new() -> Self {
        let bends = Warp::new(1, 560.0, 4, 95.0);
        let lake_distance_m = HeightField::from_fn(LAYOUT_CELL_M, |point| distance_m(LAKE, bends.moved(point)));
        let (hardness, outcrops) = (noise(2, 1100.0, 2), noise(3, 170.0, 4));
        let hillside_slopes = HeightField::from_fn(LAYOUT_CELL_M, |point| {
            let massif = (1.0 - point.distance(MASSIF) / MASSIF_RADIUS_M).smoothstep(0.0, 1.0);
            let flank_slope = FLANK_SLOPE * (1.0 + 0.18 * hardness(point) + 0.5 * massif);
            let lowland_distance_m = distance_m(VALLEYS, bends.moved(point)).min(lake_distance_m.at(point) + 65.0);
            let slope = FLOOR_SLOPE + (flank_slope - FLOOR_SLOPE) * lowland_distance_m.smoothstep(0.0, FOOTSLOPE_M);
            slope * (1.0 + 0.35 * outcrops(point))
        });
        Self { lake_distance_m, hillside_slopes }
    }

    pub fn bedrock(&self, cell_m: usize) -> Bedrock {
        let mut base_levels_m = HeightField::from_fn(cell_m, |point| {
            let offshore_m = -self.lake_distance_m.at(point);
            // The outline lies under water, so the lake floods the mouths of its streams.
            let depth_m = 13.0 + 40.0 * offshore_m / (offshore_m + 120.0);
            if offshore_m > 0.0 { DEMO_WATER_LEVEL_M - depth_m } else { f32::INFINITY }
        });
        for outlet in OUTLETS {
            let cell = outlet.at.as_usizevec2() / cell_m;
            base_levels_m.values[cell.y * base_levels_m.cols + cell.x] = outlet.height_m;
        }
        Bedrock { base_levels_m, hillside_slopes: HeightField::from_fn(cell_m, |point| self.hillside_slopes.at(point)) }
    }
}

/// To the nearest edge of any of the strips; negative inside one.
fn distance_m(strips: &[&[ValleyPoint]], point: Vec2) -> f32 {
    let to_stretch = |[from, to]: &[ValleyPoint; 2]| {
        let along = to.at - from.at;
        let share = ((point - from.at).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        point.distance(from.at + along * share) - from.half_width_m - (to.half_width_m - from.half_width_m) * share
    };
    strips.iter().flat_map(|strip| strip.array_windows()).map(to_stretch).fold(f32::INFINITY, f32::min)
}
