//! The textures of the 3D view: one layer of two arrays for each, the program's first and then the designer's own.

use eframe::wgpu::{self, TextureUsages};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::pipelines::{COLOUR, texture_descriptor};
use crate::project::OwnTextures;
use crate::solve::Solution;
use crate::surface::{Maps, Stock, TEXTURE_PIXELS};

/// Any more are shown as their class's plain surface.
const OWN_LAYERS: usize = 7;
const MIP_LEVELS: u32 = TEXTURE_PIXELS.ilog2() + 1;

/// The designer's textures, each in the layer that it keeps while any road has it.
#[derive(Clone, Default, PartialEq)]
pub struct OwnLayers([Option<OwnTextures>; OWN_LAYERS]);

#[derive(Clone)]
pub struct TextureArrays {
    pub colours: wgpu::Texture,
    /// A normal's x and y, and roughness.
    pub reliefs: wgpu::Texture,
}

pub struct Loader {
    arrays: TextureArrays,
    queue: wgpu::Queue,
    has_stock: bool,
    pub own: OwnLayers,
    unreadable: Vec<Unreadable>,
}

struct Unreadable {
    textures: OwnTextures,
    cause: String,
}

impl OwnLayers {
    pub fn layer_of(&self, textures: &OwnTextures) -> Option<usize> {
        self.0.iter().position(|own| own.as_ref() == Some(textures)).map(|slot| Stock::ALL.len() + slot)
    }
}

impl TextureArrays {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let mut descriptor = texture_descriptor([TEXTURE_PIXELS; 2], COLOUR, 1, usage);
        descriptor.mip_level_count = MIP_LEVELS;
        descriptor.size.depth_or_array_layers = (Stock::ALL.len() + OWN_LAYERS) as u32;
        Self { colours: device.create_texture(&descriptor), reliefs: device.create_texture(&descriptor) }
    }
}

impl Loader {
    pub fn new(arrays: TextureArrays, queue: wgpu::Queue) -> Self {
        Self { arrays, queue, has_stock: false, own: OwnLayers::default(), unreadable: Vec::new() }
    }

    /// Returns why one of the designer's textures can't be shown, if so.
    pub fn load_for(&mut self, solution: &Solution) -> Option<String> {
        if !std::mem::replace(&mut self.has_stock, true) {
            Stock::ALL.into_par_iter().for_each(|stock| self.upload(stock as usize, &Maps::of_stock(stock)));
        }
        let wanted = || solution.roads.iter().filter_map(|road| road.finish.textures.as_ref());
        self.own.0.iter_mut().for_each(|slot| drop(slot.take_if(|own| wanted().all(|other| other != own))));
        self.unreadable.retain(|own| wanted().any(|other| *other == own.textures));
        for textures in wanted() {
            let is_known =
                self.own.layer_of(textures).is_some() || self.unreadable.iter().any(|own| own.textures == *textures);
            let Some(slot) = self.own.0.iter().position(Option::is_none).filter(|_| !is_known) else { continue };
            match Maps::read(textures) {
                Ok(maps) => {
                    self.upload(Stock::ALL.len() + slot, &maps);
                    self.own.0[slot] = Some(textures.clone());
                }
                Err(error) => self.unreadable.push(Unreadable { textures: textures.clone(), cause: error.to_string() }),
            }
        }
        self.unreadable.first().map(|own| own.cause.clone())
    }

    fn upload(&self, layer: usize, Maps { colour, normal, roughness }: &Maps) {
        const SIDE: u32 = TEXTURE_PIXELS;
        let colour = image::DynamicImage::from(resize(colour, SIDE, SIDE, FilterType::Triangle)).into_rgba8();
        let normal = normal.as_ref().map(|own| resize(own, SIDE, SIDE, FilterType::Triangle));
        let roughness = roughness.as_ref().map(|own| resize(own, SIDE, SIDE, FilterType::Triangle));
        let relief = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let [right, up, _] = normal.as_ref().map_or([128; 3], |own| own[(x, y)].0);
            Rgba([right, up, roughness.as_ref().map_or(230, |own| own[(x, y)].0[0]), 255])
        });
        for (texture, mut picture) in [(&self.arrays.colours, colour), (&self.arrays.reliefs, relief)] {
            for mip_level in 0..MIP_LEVELS {
                let side = SIDE >> mip_level;
                picture = image::imageops::thumbnail(&picture, side, side);
                self.queue.write_texture(
                    wgpu::TexelCopyTextureInfo {
                        mip_level,
                        origin: wgpu::Origin3d { x: 0, y: 0, z: layer as u32 },
                        ..texture.as_image_copy()
                    },
                    &picture,
                    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * side), rows_per_image: None },
                    wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 },
                );
            }
        }
    }
}
