//! Paints terrain as a map: height tint, hillshade, contours, water and voids.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3, Vec4, vec3};
use rayon::prelude::*;

use super::{Heightmap, Picture, Pyramid, Terrain};
use crate::quantity::units::round_up_to_1_2_5;

/// From the lowest dry ground to the highest, in equal steps.
pub const HEIGHT_TINTS: [Vec3; 6] = [
    vec3(140.0, 178.0, 128.0),
    vec3(174.0, 196.0, 142.0),
    vec3(210.0, 210.0, 160.0),
    vec3(222.0, 200.0, 156.0),
    vec3(212.0, 190.0, 168.0),
    vec3(244.0, 241.0, 236.0),
];
/// The least slope of each band, and its colour. They darken in order, so no one needs to tell red from green.
pub const SLOPE_BANDS: [(f32, Vec3); 6] = [
    (0.0, vec3(244.0, 246.0, 226.0)),
    (0.06, vec3(206.0, 230.0, 170.0)),
    (0.1, vec3(250.0, 216.0, 120.0)),
    (0.2, vec3(244.0, 162.0, 96.0)),
    (0.4, vec3(214.0, 100.0, 100.0)),
    (0.7, vec3(136.0, 72.0, 140.0)),
];
/// Seen in 3D, ground has the colours of a landscape rather than a map.
const LANDSCAPE_TINTS: [Vec3; 6] = [
    vec3(98.0, 136.0, 76.0),
    vec3(112.0, 142.0, 82.0),
    vec3(138.0, 150.0, 94.0),
    vec3(160.0, 152.0, 110.0),
    vec3(158.0, 146.0, 128.0),
    vec3(222.0, 220.0, 216.0),
];
const ROCK: Vec3 = vec3(140.0, 132.0, 120.0);
/// Towards the sun of the 3D view, which is low in the west-south-west.
pub const SUN: Vec3 = vec3(-0.72, -0.34, 0.605);
const SHADOW: Vec3 = vec3(0.40, 0.45, 0.56);
const SUNLIT: Vec3 = vec3(255.0, 252.0, 232.0);
const CONTOUR: Vec3 = vec3(92.0, 66.0, 40.0);
const SHALLOWS: Vec3 = vec3(150.0, 196.0, 218.0);
const DEEPS: Vec3 = vec3(88.0, 146.0, 192.0);
/// From the north-west, 45° up.
const LIGHT: Vec3 = vec3(-0.5, 0.5, std::f32::consts::FRAC_1_SQRT_2);
/// Gentle maps are exaggerated until their typical slope is this, so that their relief shows.
const SHOWN_SLOPE: f32 = 0.45;
/// On a typical slope, contours are at least this far apart.
const CONTOUR_GAP_POINTS: f64 = 7.0;
const CONTOURS_PER_INDEX: f32 = 5.0;

/// A rectangle of the map at a resolution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub north_west: DVec2,
    pub metres_per_pixel: f64,
    pub size: [usize; 2],
    pub pixels_per_point: f32,
    pub has_contours: bool,
}

impl Shot {
    /// Its south-west and north-east corners.
    pub fn bounds(&self) -> [DVec2; 2] {
        let [width_m, height_m] = self.size.map(|pixels| pixels as f64 * self.metres_per_pixel);
        [self.north_west - DVec2::Y * height_m, self.north_west + DVec2::X * width_m]
    }

    /// From its top left corner.
    pub fn pixels_from_map(&self, point: DVec2) -> DVec2 {
        (point - self.north_west) * DVec2::new(1.0, -1.0) / self.metres_per_pixel
    }
}

/// What the ground's colour shows.
#[derive(Clone, Copy)]
pub enum Tint<'a> {
    Height,
    Slope,
    /// With its opacity.
    Picture(&'a Picture, f32),
}

pub struct Shader {
    heights: Arc<Heightmap>,
    pyramid: Pyramid,
    lowest_m: f32,
    highest_m: f32,
    typical_slope: f32,
}

/// What every pixel of one shot shares.
struct Style<'a> {
    tint: Tint<'a>,
    extent_m: DVec2,
    tint_from_m: f32,
    tints_per_m: f32,
    exaggeration: f32,
    water_level_m: f32,
    depths_per_m: f32,
    contour_interval_m: Option<f32>,
    metres_per_pixel: f32,
    pixels_per_point: f32,
}

/// The ground under one pixel.
struct Spot {
    point: DVec2,
    height_m: f32,
    rise_per_pixel: Vec2,
    pixels_into_mask: f32,
}

impl Shader {
    pub fn new(heights: &Arc<Heightmap>) -> Self {
        let pyramid = Pyramid::new(Arc::clone(heights));
        let overview = pyramid.level_for(heights.extent_m().max_element() / 256.0);
        let known: Vec<DVec2> = (0..96 * 96)
            .map(|index| DVec2::new(f64::from(index % 96), f64::from(index / 96)) / 95.0 * heights.extent_m())
            .filter(|&point| !heights.height_at(point).is_nan())
            .collect();
        let sampled_m = || known.iter().map(|&point| heights.height_at(point) as f32);
        let mut slopes: Vec<f64> =
            known.iter().map(|&point| overview.gradient_at(point).length()).filter(|&slope| slope > 0.0).collect();
        slopes.sort_by(f64::total_cmp);
        Self {
            heights: Arc::clone(heights),
            lowest_m: sampled_m().reduce(f32::min).unwrap_or(0.0),
            highest_m: sampled_m().reduce(f32::max).unwrap_or(0.0),
            typical_slope: slopes.get(slopes.len() * 2 / 3).map_or(SHOWN_SLOPE, |&slope| slope.max(1e-4) as f32),
            pyramid,
        }
    }

    pub fn is_for(&self, heights: &Arc<Heightmap>) -> bool {
        Arc::ptr_eq(&self.heights, heights)
    }

    pub fn contour_interval_m(&self, shot: &Shot) -> Option<f64> {
        let metres_per_point = shot.metres_per_pixel * f64::from(shot.pixels_per_point);
        shot.has_contours
            .then(|| round_up_to_1_2_5(CONTOUR_GAP_POINTS * metres_per_point * f64::from(self.typical_slope)))
    }

    pub fn pyramid(&self) -> &Pyramid {
        &self.pyramid
    }

    /// The lowest and the highest ground, from a sample of it.
    pub fn rough_range_m(&self) -> [f32; 2] {
        [self.lowest_m, self.highest_m]
    }

    /// A map as RGBA, north row first.
    pub fn render(&self, terrain: &Terrain, shot: &Shot, tint: Tint) -> Vec<[u8; 4]> {
        self.paint(terrain, shot, tint, |style, spot| style.map_colour(spot).extend(255.0))
    }

    /// For the 3D view: the unlit colour, and in alpha the share of the sun that it catches.
    pub fn render_unlit(&self, terrain: &Terrain, shot: &Shot, tint: Tint) -> Vec<[u8; 4]> {
        self.paint(terrain, shot, tint, |style, spot| {
            let gradient = spot.rise_per_pixel / style.metres_per_pixel;
            let rockiness = ((gradient.length() - 0.55) / 0.45).clamp(0.0, 1.0);
            let colour = style.tinted(spot, style.height_tint(&LANDSCAPE_TINTS, spot.height_m).lerp(ROCK, rockiness));
            let bed = style.height_tint(&LANDSCAPE_TINTS, f32::MIN).lerp(DEEPS * 0.3, style.depth_share(spot));
            let colour = if spot.height_m < style.water_level_m { bed } else { colour };
            let sunlight = (-gradient).extend(1.0).normalize().dot(SUN).max(0.0);
            colour.lerp(DEEPS * 0.8, (spot.pixels_into_mask + 0.5).clamp(0.0, 1.0)).extend(255.0 * sunlight)
        })
    }

    fn paint(
        &self,
        terrain: &Terrain,
        shot: &Shot,
        tint: Tint,
        colour_of: impl Fn(&Style, &Spot) -> Vec4 + Sync,
    ) -> Vec<[u8; 4]> {
        let water_level_m = terrain.water_level_m().map_or(f32::NEG_INFINITY, |level_m| level_m as f32);
        let tint_from_m = self.lowest_m.max(water_level_m);
        let style = Style {
            tint,
            extent_m: self.heights.extent_m(),
            tint_from_m,
            tints_per_m: (HEIGHT_TINTS.len() - 1) as f32 / (self.highest_m - tint_from_m).max(1e-3),
            exaggeration: (SHOWN_SLOPE / self.typical_slope).clamp(0.2, 8.0),
            water_level_m,
            depths_per_m: (water_level_m - self.lowest_m).max(1e-3).recip(),
            contour_interval_m: self.contour_interval_m(shot).map(|interval_m| interval_m as f32),
            metres_per_pixel: shot.metres_per_pixel as f32,
            pixels_per_point: shot.pixels_per_point,
        };
        let [width, height] = shot.size;
        let heights_m = resample(self.pyramid.level_for(1.3 * shot.metres_per_pixel), shot);
        let mask_sharpness = (self.heights.detail_m() / shot.metres_per_pixel).max(3.0) as f32;
        let mut pixels = vec![[0; 4]; width * height];
        pixels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let [north, here, south] = [0, 1, 2].map(|offset| &heights_m[(y + offset) * (width + 2)..][..width + 2]);
            for (x, pixel) in row.iter_mut().enumerate() {
                let rise_per_pixel = Vec2::new(here[x + 2] - here[x], north[x + 1] - south[x + 1]) / 2.0;
                let colour = if here[x + 1].is_nan() {
                    Vec3::splat(if (x + y) % 8 < 2 { 84.0 } else { 58.0 }).extend(255.0)
                } else {
                    let point = shot.north_west + DVec2::new(x as f64 + 0.5, -(y as f64) - 0.5) * shot.metres_per_pixel;
                    let cover = terrain.mask_cover(point);
                    let pixels_into_mask = if cover > 0.0 { (cover - 0.4) * mask_sharpness } else { f32::NEG_INFINITY };
                    let rise_per_pixel = if rise_per_pixel.is_nan() { Vec2::ZERO } else { rise_per_pixel };
                    colour_of(&style, &Spot { point, height_m: here[x + 1], rise_per_pixel, pixels_into_mask })
                };
                *pixel = colour.to_array().map(|value| value as u8);
            }
        });
        pixels
    }
}

impl Style<'_> {
    #[inline]
    fn height_tint(&self, tints: &[Vec3; 6], height_m: f32) -> Vec3 {
        let place = ((height_m - self.tint_from_m) * self.tints_per_m).clamp(0.0, tints.len() as f32 - 1.001);
        tints[place as usize].lerp(tints[place as usize + 1], place - (place as usize) as f32)
    }

    #[inline]
    fn tinted(&self, spot: &Spot, by_height: Vec3) -> Vec3 {
        match self.tint {
            Tint::Height => by_height,
            Tint::Slope => {
                let slope = spot.rise_per_pixel.length() / self.metres_per_pixel;
                SLOPE_BANDS.iter().rfind(|(least, _)| slope >= *least).map_or(by_height, |&(_, colour)| colour)
            }
            Tint::Picture(picture, opacity) => {
                let pixel_share = f64::from(self.metres_per_pixel) / self.extent_m.x;
                let colour = opacity * picture.sample(spot.point / self.extent_m, pixel_share);
                by_height * (1.0 - colour.w / 255.0) + colour.truncate()
            }
        }
    }

    #[inline]
    fn depth_share(&self, spot: &Spot) -> f32 {
        ((self.water_level_m - spot.height_m) * self.depths_per_m).clamp(0.0, 1.0).sqrt()
    }

    #[inline]
    fn map_colour(&self, spot: &Spot) -> Vec3 {
        let Spot { height_m, rise_per_pixel, pixels_into_mask, .. } = *spot;
        let tint = self.tinted(spot, self.height_tint(&HEIGHT_TINTS, height_m));
        let normal = (-rise_per_pixel * (self.exaggeration / self.metres_per_pixel)).extend(1.0).normalize();
        // Zero on level ground. Steep ground is a little darker whichever way it faces.
        let light = (normal.dot(LIGHT) - LIGHT.z) * 1.7 - (1.0 - normal.z) * 0.35;
        // Colours that carry meaning must stay recognisable in the shade.
        let light = if matches!(self.tint, Tint::Height) { light } else { 0.3 * light };
        let mut colour = if light > 0.0 {
            tint.lerp(SUNLIT, light)
        } else {
            tint.lerp(tint * SHADOW, -light / (0.45 - 0.7 * light).max(-light))
        };

        let metres_per_pixel_across = rise_per_pixel.length().max(1e-9);
        if let Some(interval_m) = self.contour_interval_m {
            let nearest = (height_m / interval_m).round();
            let pixels_away = (height_m - nearest * interval_m).abs() / metres_per_pixel_across;
            let gap_points = interval_m / metres_per_pixel_across / self.pixels_per_point;
            // Contours fade where they crowd together, and have no place on ground that is dead level.
            if pixels_away < 2.0 * self.pixels_per_point && gap_points < 1e5 {
                let (half_width, strength, gap_points) = if nearest % CONTOURS_PER_INDEX == 0.0 {
                    (0.55, 0.42, gap_points * CONTOURS_PER_INDEX)
                } else {
                    (0.4, 0.22, gap_points)
                };
                let coverage = (half_width * self.pixels_per_point + 0.5 - pixels_away).clamp(0.0, 1.0);
                colour = colour.lerp(CONTOUR, coverage * strength * ((gap_points - 2.0) / 3.0).clamp(0.0, 1.0));
            }
        }

        let depth_m = self.water_level_m - height_m;
        let pixels_from_shore = (depth_m / metres_per_pixel_across).max(pixels_into_mask);
        if pixels_from_shore > -0.5 {
            let water = SHALLOWS.lerp(DEEPS, self.depth_share(spot));
            let shoreline = (1.5 - pixels_from_shore / self.pixels_per_point).clamp(0.0, 1.0);
            colour = colour.lerp(water.lerp(DEEPS * 0.8, 0.7 * shoreline), (pixels_from_shore + 0.5).min(1.0));
        }
        colour
    }
}

/// Four neighbouring samples along one axis, and how much each counts at a point.
struct Taps {
    indices: [usize; 4],
    /// Catmull–Rom, whose slope is continuous, so that cells don't show as facets up close.
    weights: [f32; 4],
    /// Between the middle two, for use beside a void.
    linear: f32,
}

impl Taps {
    fn at(position: f64, count: usize) -> Self {
        let cell = (position as usize).min(count - 2);
        let t = (position - cell as f64).clamp(0.0, 1.0) as f32;
        let [start, leave, end, arrive] = crate::curve::hermite::basis(t.into()).map(|weight| weight as f32);
        Self {
            indices: [cell.saturating_sub(1), cell, cell + 1, (cell + 2).min(count - 1)],
            weights: [-leave / 2.0, start - arrive / 2.0, end + leave / 2.0, arrive / 2.0],
            linear: t,
        }
    }

    /// Differences from one sample are blended, so that level ground stays exactly level.
    #[inline]
    fn blend(&self, [a, b, c, d]: [f32; 4]) -> f32 {
        let cubic = b + (a - b) * self.weights[0] + (c - b) * self.weights[2] + (d - b) * self.weights[3];
        if cubic.is_nan() { b + (c - b) * self.linear } else { cubic }
    }
}

/// The height at each pixel's centre, north row first, with a border of one pixel.
fn resample(heights: &Heightmap, shot: &Shot) -> Vec<f32> {
    let [width, height] = shot.size.map(|side| side + 2);
    let cells = |x: usize, y: usize| {
        heights.cells_from_map(shot.north_west + DVec2::new(x as f64 - 0.5, 0.5 - y as f64) * shot.metres_per_pixel)
    };
    let columns: Vec<Taps> = (0..width).map(|x| Taps::at(cells(x, 0).x, heights.cols())).collect();
    let (first_col, last_col) = (columns[0].indices[0], columns[width - 1].indices[3]);
    let mut resampled = vec![0.0; width * height];
    resampled.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        let taps = Taps::at(cells(0, y).y, heights.rows());
        let [a, b, c, d] = taps.indices.map(|row| heights.row(row));
        let line: Vec<f32> = (first_col..=last_col).map(|col| taps.blend([a[col], b[col], c[col], d[col]])).collect();
        for (height_m, taps) in row.iter_mut().zip(&columns) {
            let at = |tap: usize| line[taps.indices[tap] - first_col];
            *height_m = taps.blend([at(0), at(1), at(2), at(3)]);
        }
    });
    resampled
}
