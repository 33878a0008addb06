//! A picture that lies on the map and is painted off the UI thread. Until the next is ready, the last one moves
//! with the camera.

use eframe::egui::{ColorImage, Context, Painter, Rect, TextureHandle, TextureOptions};
use glam::DVec2;

use crate::editor::background::{Background, Pace};
use crate::editor::camera::Camera;
use crate::editor::paint::picture;
use crate::task::Task;
use crate::terrain::Shot;

pub struct Layer<Order> {
    pictures: Background<Order, Option<Uploaded>>,
    shown: Option<Uploaded>,
}

struct Uploaded {
    shot: Shot,
    texture: TextureHandle,
}

/// RGBA times alpha, north row first.
pub struct Raster {
    pub shot: Shot,
    pub pixels: Vec<u8>,
}

impl<Order: Clone + PartialEq + Send + 'static> Layer<Order> {
    pub fn new(ctx: &Context, pace: Pace, paint: fn(Order, &Task) -> Option<Raster>) -> Self {
        let textures = ctx.clone();
        let pictures = Background::start(ctx, pace, move |order, task, deliver| {
            deliver(paint(order, task).map(|Raster { shot, pixels }| {
                let image = ColorImage::from_rgba_premultiplied(shot.size, &pixels);
                Uploaded { shot, texture: textures.load_texture("map layer", image, TextureOptions::LINEAR) }
            }));
        });
        Self { pictures, shown: None }
    }

    /// With no order, it shows nothing.
    pub fn update(&mut self, order: Option<Order>) {
        self.shown.take_if(|_| order.is_none());
        self.pictures.want(order);
        if let Some(newest) = self.pictures.take() {
            self.shown = newest;
        }
    }

    pub fn wanted(&self) -> Option<&Order> {
        self.pictures.wanted()
    }

    pub fn shot(&self) -> Option<&Shot> {
        self.shown.as_ref().map(|shown| &shown.shot)
    }

    pub fn running(&self) -> Option<&Task> {
        self.pictures.running()
    }

    pub fn paint(&self, painter: &Painter, camera: &Camera) {
        if let Some(Uploaded { shot, texture }) = &self.shown {
            let [min, max] = shot.bounds();
            picture(painter, texture.id(), camera.screen_rect_from_map(min, max));
        }
    }
}

/// The part of the map in view, aligned with the screen's pixels.
pub fn visible_shot(ctx: &Context, camera: &Camera, map_rect: Rect) -> Option<Shot> {
    let visible = map_rect.intersect(camera.screen());
    let largest_side = ctx.input(|input| input.max_texture_side) as f32 - 2.0;
    let pixels_per_point = ctx.pixels_per_point().min(largest_side / camera.screen().size().max_elem());
    let (min, max) = ((visible.min * pixels_per_point).floor(), (visible.max * pixels_per_point).ceil());
    visible.is_positive().then(|| Shot {
        north_west: camera.map_from_screen(min / pixels_per_point),
        metres_per_pixel: camera.metres_per_point() / f64::from(pixels_per_point),
        size: [(max.x - min.x) as usize, (max.y - min.y) as usize].map(|side| side.max(1)),
        pixels_per_point,
        has_contours: false,
    })
}

pub fn shot_of([min, max]: [DVec2; 2], longer_side_pixels: f64) -> Shot {
    let metres_per_pixel = (max - min).max_element() / longer_side_pixels;
    Shot {
        north_west: DVec2::new(min.x, max.y),
        metres_per_pixel,
        size: ((max - min) / metres_per_pixel).to_array().map(|pixels| (pixels.ceil() as usize).max(1)),
        pixels_per_point: 1.0,
        has_contours: false,
    }
}
