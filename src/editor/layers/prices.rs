//! Pictures of the searches' estimates: what a new road would cost to each point, and where a better one could run.

use eframe::egui::Color32;
use glam::DVec2;
use rayon::prelude::*;

use super::layer::Raster;
use crate::align::{PromisingGround, prices_from, promising_ground};
use crate::editor::background::Same;
use crate::editor::theme;
use crate::quantity::units;
use crate::road::{Class, LaidRoad, Lambda};
use crate::route::{PriceField, PriceSample};
use crate::solve::ZonedTerrain;
use crate::task::Task;
use crate::terrain::Shot;

pub const OUT_OF_REACH: Color32 = Color32::from_rgba_premultiplied(70, 8, 12, 120);
pub const PRICE_CONTOUR: Color32 = Color32::from_rgba_premultiplied(8, 40, 130, 190);
const UNPROMISING_OPACITY: f32 = 0.16;
const HATCH_POINTS: f32 = 7.0;
/// Across the view, on level ground.
const CONTOURS: f64 = 2.5;

/// The ground as one class of road sees it.
#[derive(Clone, PartialEq)]
pub struct ClassGround {
    pub zoned: Same<ZonedTerrain>,
    pub name: String,
    pub class: Class,
}

#[derive(Clone, PartialEq)]
pub enum FieldOrder {
    Reach { ground: ClassGround, lambda: Lambda, from: DVec2 },
    Promise { ground: ClassGround, road: Same<LaidRoad> },
}

pub enum Estimate {
    Reach(PriceField),
    /// For each leg, with the road that they are of.
    Promise(Vec<PromisingGround>, Same<LaidRoad>),
}

#[derive(Clone, PartialEq)]
pub struct EstimateOrder {
    pub estimate: Same<Estimate>,
    pub shot: Shot,
}

pub fn estimate(order: FieldOrder, task: &Task) -> Option<Estimate> {
    let (FieldOrder::Reach { ground, .. } | FieldOrder::Promise { ground, .. }) = &order;
    let terrain = ground.zoned.ground_for(&ground.name, &ground.class);
    match &order {
        FieldOrder::Reach { lambda, from, .. } => {
            prices_from(terrain.terrain(), &ground.class, *lambda, *from, task).ok()?.map(Estimate::Reach)
        }
        FieldOrder::Promise { road, .. } => {
            let legs = road
                .legs
                .iter()
                .map(|leg| promising_ground(terrain.terrain(), &road.request, &leg.bound.tight, task).ok()?);
            Some(Estimate::Promise(legs.collect::<Option<_>>()?, road.clone()))
        }
    }
}

/// In metres of level road.
pub fn contour_interval(shot: &Shot) -> f64 {
    units::round_up_to_1_2_5(shot.metres_per_pixel * shot.size[0].max(shot.size[1]) as f64 / CONTOURS)
}

pub fn paint(EstimateOrder { estimate, shot }: EstimateOrder, _: &Task) -> Option<Raster> {
    let mut pixels = vec![[0; 4]; shot.size[0] * shot.size[1]];
    pixels.par_chunks_mut(shot.size[0]).enumerate().for_each(|(row, pixels)| {
        for (col, pixel) in pixels.iter_mut().enumerate() {
            let at = shot.north_west + DVec2::new(col as f64 + 0.5, -0.5 - row as f64) * shot.metres_per_pixel;
            let colour = match &*estimate {
                Estimate::Reach(field) => reach_colour(field, at, &shot, (row + col) as f32 / shot.pixels_per_point),
                Estimate::Promise(legs, road) => promise_colour(legs, road, at),
            };
            *pixel = colour.to_array();
        }
    });
    Some(Raster { shot, pixels: pixels.into_flattened() })
}

fn reach_colour(field: &PriceField, at: DVec2, shot: &Shot, diagonal_points: f32) -> Color32 {
    let PriceSample { price, reached } = field.sample(at);
    if reached < 0.5 {
        return OUT_OF_REACH.gamma_multiply(if diagonal_points % HATCH_POINTS < 2.0 { 1.6 } else { 0.8 });
    }
    let change = |axis: DVec2| field.sample(at + axis * shot.metres_per_pixel).price - price;
    let (per_pixel, interval) = (DVec2::new(change(DVec2::X), change(DVec2::Y)).length(), contour_interval(shot));
    let from_line_pixels = (price - (price / interval).round() * interval).abs() / per_pixel;
    // Lines that would crowd together fade out.
    let cover = (0.5 + 0.7 * f64::from(shot.pixels_per_point) - from_line_pixels).clamp(0.0, 1.0)
        * (interval / per_pixel / 8.0).min(1.0);
    if cover > 0.0 { PRICE_CONTOUR.gamma_multiply(cover as f32) } else { Color32::TRANSPARENT }
}

fn promise_colour(legs: &[PromisingGround], road: &LaidRoad, at: DVec2) -> Color32 {
    let promise = |leg: &PromisingGround| {
        let PriceSample { price, reached } = leg.through.sample(at);
        if reached > 0.0 { reached.min((1.0 - price / leg.highest_price) / 0.004).max(0.0) } else { 0.0 }
    };
    let mut most = legs.iter().map(promise).fold(0.0, f64::max);
    // The estimate doesn't know the road itself, which is in the running by definition.
    let reach_m = 2.0 * road.request.class.bend_m();
    if most < 1.0 && road.centreline().comes_into([at - reach_m, at + reach_m]) {
        most = most.max((4.0 * (1.0 - road.centreline().project(at).apart_m / reach_m)).min(1.0));
    }
    theme::SHADE.gamma_multiply(UNPROMISING_OPACITY * (1.0 - most as f32))
}
