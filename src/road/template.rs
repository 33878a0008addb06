//! A class's cross-section template: how it leans and widens in a bend, and the earth it moves.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::real::Real;
use crate::terrain::Heightmap;

/// Bends reach their full bank at this many times the tightest radius.
const FULL_BANK_RADII: f64 = 1.5;
/// A side slope that never meets the ground is taken to close on it at this rate, up to its wall.
const MIN_CLOSING_RATE: f64 = 0.15;
const ROUNDING_SLOPE: f64 = 0.05;
const STRIPS_ACROSS_ROAD: u32 = 6;
const STRIPS_PER_SLOPE: f64 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Template {
    /// On a straight.
    pub width_m: f64,
    /// `None` for a road that neither widens nor leans in a bend.
    pub min_radius_m: Option<f64>,
    pub max_bank: f64,
    /// Metres across for each metre of height.
    pub side_slope_runs: CutAndFill,
    /// How far a side slope runs before it ends in a retaining wall.
    pub slope_reach_m: f64,
}

/// The template as it applies at one station.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrossSection {
    pub width_m: f64,
    /// The fall towards the left for each metre across, so it is positive in a left-hand bend.
    pub bank: f64,
    /// The fall from the middle to each edge, besides the bank. Only meshes and carving give it one.
    pub crown: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CutAndFill {
    pub cut: f64,
    pub fill: f64,
}

/// A long vehicle's rear wheels cut the corner in proportion to the curvature.
#[inline(always)]
pub fn widened_m<R: Real<f64>>(width_m: f64, curvature_per_m: R) -> R {
    ((curvature_per_m.abs() * width_m).at_most(0.5) + 1.0) * width_m
}

impl Template {
    /// For a road of which only the width is known.
    pub fn ribbon(width_m: f64) -> Self {
        Self { width_m, min_radius_m: None, max_bank: 0.0, side_slope_runs: CutAndFill::default(), slope_reach_m: 0.0 }
    }

    pub fn section(&self, curvature_per_m: f64) -> CrossSection {
        self.min_radius_m.map_or(CrossSection { width_m: self.width_m, bank: 0.0, crown: 0.0 }, |min_radius_m| {
            CrossSection {
                width_m: widened_m(self.width_m, curvature_per_m),
                bank: self.max_bank * (curvature_per_m * FULL_BANK_RADII * min_radius_m).clamp(-1.0, 1.0),
                crown: 0.0,
            }
        })
    }

    /// The area of cut and fill together, for a level bed whose middle is `above_m` over a plane hillside.
    #[inline(always)]
    pub fn area_on_plane_m2<R: Real<f64>>(&self, above_m: R, slope: R) -> R {
        // Rounded, so that the area has a gradient on level ground too.
        let fall_m = (slope * slope + ROUNDING_SLOPE * ROUNDING_SLOPE).sqrt() * (self.width_m / 2.0);
        let bed_m = above_m.abs().if_below(fall_m, (above_m * above_m / fall_m + fall_m) * 0.5, above_m.abs());
        let edge_m = slope * (self.width_m / 2.0);
        (bed_m - ROUNDING_SLOPE * self.width_m / 4.0) * self.width_m
            + self.side_area_m2(above_m + edge_m, -slope)
            + self.side_area_m2(above_m - edge_m, slope)
    }

    /// `edge_m` is the edge's height over the ground, and `outward` the ground's rise away from the road.
    #[inline(always)]
    fn side_area_m2<R: Real<f64>>(&self, edge_m: R, outward: R) -> R {
        let CutAndFill { cut, fill } = self.side_slope_runs;
        let closing = edge_m.like(0.0).if_below(edge_m, outward + fill.recip(), -outward + cut.recip());
        let closing = closing.at_least(MIN_CLOSING_RATE);
        let run_m = (edge_m.abs() / closing).at_most(self.slope_reach_m);
        run_m * (edge_m.abs() - closing * run_m * 0.5)
    }

    /// The areas in m² between the ground and the road bed with its side slopes.
    pub fn earthwork_areas(
        &self,
        heights: &Heightmap,
        centre: DVec3,
        left: DVec2,
        section: CrossSection,
    ) -> CutAndFill {
        let ground_m = |offset_m: f64| heights.height_at(centre.xy() + left * offset_m);
        let bed_m = |offset_m: f64| centre.z - section.bank * offset_m;
        let mut areas = CutAndFill::default();
        // `max` counts a void as no earth.
        let mut add = |depth_m: f64, strip_m: f64| {
            areas.cut += depth_m.max(0.0) * strip_m;
            areas.fill += (-depth_m).max(0.0) * strip_m;
        };
        let strip_m = section.width_m / f64::from(STRIPS_ACROSS_ROAD);
        for offset_m in (0..STRIPS_ACROSS_ROAD).map(|strip| (f64::from(strip) + 0.5) * strip_m - section.width_m / 2.0)
        {
            add(ground_m(offset_m) - bed_m(offset_m), strip_m);
        }
        for side in [-1.0, 1.0] {
            let edge_m = side * section.width_m / 2.0;
            let mut depth_m = ground_m(edge_m) - bed_m(edge_m);
            let rise =
                if depth_m > 0.0 { self.side_slope_runs.cut.recip() } else { -self.side_slope_runs.fill.recip() };
            let strip_m = self.slope_reach_m / STRIPS_PER_SLOPE;
            for out_m in (1..=STRIPS_PER_SLOPE as u32).map(|strip| f64::from(strip) * strip_m) {
                let next_m = ground_m(edge_m + side * out_m) - (bed_m(edge_m) + rise * out_m);
                if next_m * rise > 0.0 {
                    add(depth_m.midpoint(next_m), strip_m);
                    depth_m = next_m;
                } else {
                    // The slope meets the ground within this strip.
                    add(depth_m / 2.0 * depth_m / (depth_m - next_m), strip_m);
                    break;
                }
            }
        }
        areas
    }
}
