//! Tiling colour, normal and roughness maps: the program's, or the designer's own.

mod noise;
mod stock;

use std::path::PathBuf;

use glam::{Vec2, Vec3};
use image::{GrayImage, ImageReader, Luma, Rgb, RgbImage};
use rayon::prelude::*;

use crate::project::{LinkedFile, OwnTextures};
pub use stock::Stock;
use stock::Texel;

/// Of a stock texture.
pub const TEXTURE_PIXELS: u32 = 512;

pub struct Maps {
    pub colour: RgbImage,
    /// Green is up the picture.
    pub normal: Option<RgbImage>,
    pub roughness: Option<GrayImage>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read the texture {}: {cause}; name a PNG or JPEG picture, or take it out of \"textures\"", path.display())]
pub struct TextureError {
    path: PathBuf,
    cause: image::ImageError,
}

impl Maps {
    pub fn of_stock(stock: Stock) -> Self {
        const SIDE: u32 = TEXTURE_PIXELS;
        let middle = |index: u32| (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        let texels: Vec<Texel> = (0..SIDE * SIDE).into_par_iter().map(|index| stock.texel(middle(index))).collect();
        let at = |x: u32, y: u32| &texels[(y % SIDE * SIDE + x % SIDE) as usize];
        let bytes = |vector: Vec3| Rgb(vector.to_array().map(|channel| (channel + 0.5) as u8));
        let normal = |x: u32, y: u32| {
            let fall_m = Vec2::new(
                at(x + SIDE - 1, y).height_m - at(x + 1, y).height_m,
                at(x, y + 1).height_m - at(x, y + SIDE - 1).height_m,
            );
            bytes(127.5 * (fall_m.extend(2.0 * stock.size_m() as f32 / SIDE as f32).normalize() + 1.0))
        };
        Self {
            colour: RgbImage::from_fn(SIDE, SIDE, |x, y| bytes(at(x, y).colour)),
            normal: Some(RgbImage::from_fn(SIDE, SIDE, normal)),
            roughness: Some(GrayImage::from_fn(SIDE, SIDE, |x, y| Luma([(255.0 * at(x, y).roughness) as u8]))),
        }
    }

    pub fn read(own: &OwnTextures) -> Result<Self, TextureError> {
        let read = |LinkedFile { path, .. }: &LinkedFile| {
            let decode = || ImageReader::open(path)?.with_guessed_format()?.decode();
            decode().map_err(|cause| TextureError { path: path.clone(), cause })
        };
        Ok(Self {
            colour: read(&own.colour)?.into_rgb8(),
            normal: own.normal.as_ref().map(read).transpose()?.map(|picture| picture.into_rgb8()),
            roughness: own.roughness.as_ref().map(read).transpose()?.map(|picture| picture.into_luma8()),
        })
    }
}
