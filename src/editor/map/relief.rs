//! Keeps a picture of the terrain that matches the view pixel for pixel, painted on a thread of its own.
//!
//! Until the next picture is ready, the last one moves with the camera, over a coarse one of the whole map.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use eframe::egui::{Color32, ColorImage, Context, Painter, Rect, TextureHandle, TextureOptions, pos2};
use glam::DVec2;

use super::Camera;
use crate::solve::LoadedTerrain;
use crate::terrain::{Shader, Shot};

const OVERVIEW_PIXELS: f64 = 768.0;

#[derive(Default)]
pub struct Relief {
    painter: Option<(Sender<Order>, Receiver<Delivery>)>,
    ordered: Option<Order>,
    overview: Option<Picture>,
    detail: Option<Picture>,
}

#[derive(Clone)]
struct Order {
    terrain: Arc<LoadedTerrain>,
    shot: Shot,
}

enum Delivery {
    Overview(Picture),
    Detail(Picture),
}

struct Picture {
    shot: Shot,
    texture: TextureHandle,
    contour_interval_m: Option<f64>,
}

impl Relief {
    pub fn contour_interval_m(&self) -> Option<f64> {
        self.detail.as_ref()?.contour_interval_m
    }

    pub fn paint(&mut self, painter: &Painter, camera: &Camera, terrain: &Arc<LoadedTerrain>, has_contours: bool) {
        let ctx = painter.ctx();
        let (orders, deliveries) = self.painter.get_or_insert_with(|| start_painter(ctx.clone()));
        let map_rect = camera.screen_rect_from_map(DVec2::ZERO, terrain.ground.heights().extent_m());
        if let Some(shot) = visible_shot(ctx, camera, map_rect, has_contours)
            && !self.ordered.as_ref().is_some_and(|order| order.shot == shot && Arc::ptr_eq(&order.terrain, terrain))
        {
            let _ = orders.send(self.ordered.insert(Order { terrain: Arc::clone(terrain), shot }).clone());
        }
        for delivery in deliveries.try_iter() {
            match delivery {
                Delivery::Overview(picture) => self.overview = Some(picture),
                Delivery::Detail(picture) => self.detail = Some(picture),
            }
        }
        let painter = painter.with_clip_rect(map_rect);
        for Picture { shot, texture, .. } in self.overview.iter().chain(&self.detail) {
            let size_m = DVec2::new(shot.size[0] as f64, -(shot.size[1] as f64)) * shot.metres_per_pixel;
            let rect = camera.screen_rect_from_map(shot.north_west, shot.north_west + size_m);
            painter.image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
    }
}

/// The part of the map in view, aligned with the screen's pixels.
fn visible_shot(ctx: &Context, camera: &Camera, map_rect: Rect, has_contours: bool) -> Option<Shot> {
    let visible = map_rect.intersect(camera.screen());
    let largest_side = ctx.input(|input| input.max_texture_side) as f32 - 2.0;
    let pixels_per_point = ctx.pixels_per_point().min(largest_side / camera.screen().size().max_elem());
    let (min, max) = ((visible.min * pixels_per_point).floor(), (visible.max * pixels_per_point).ceil());
    visible.is_positive().then(|| Shot {
        north_west: camera.map_from_screen(min / pixels_per_point),
        metres_per_pixel: camera.metres_per_point() / f64::from(pixels_per_point),
        size: [(max.x - min.x) as usize, (max.y - min.y) as usize].map(|side| side.max(1)),
        pixels_per_point,
        has_contours,
    })
}

fn start_painter(ctx: Context) -> (Sender<Order>, Receiver<Delivery>) {
    let (order_sender, orders) = channel::<Order>();
    let (deliveries, delivery_receiver) = channel();
    std::thread::spawn(move || {
        let mut shader: Option<Shader> = None;
        let mut painted: Option<Arc<LoadedTerrain>> = None;
        while let Ok(first) = orders.recv() {
            let Order { terrain, shot } = orders.try_iter().last().unwrap_or(first);
            let heights = terrain.ground.heights();
            shader.take_if(|shader| !shader.is_for(heights));
            let shader = shader.get_or_insert_with(|| Shader::new(heights));
            let picture = |shot: Shot| Picture {
                shot,
                texture: ctx.load_texture(
                    "relief",
                    ColorImage::from_rgba_premultiplied(
                        shot.size,
                        shader.render(&terrain.ground, &shot).as_flattened(),
                    ),
                    TextureOptions::LINEAR,
                ),
                contour_interval_m: shader.contour_interval_m(&shot),
            };
            let _ = deliveries.send(Delivery::Detail(picture(shot)));
            ctx.request_repaint();
            if !painted.as_ref().is_some_and(|painted| Arc::ptr_eq(painted, &terrain)) {
                let _ = deliveries.send(Delivery::Overview(picture(overview_shot(heights.extent_m()))));
                // The lemma's map-wide G reads every sample, which the UI thread must not wait for.
                terrain.ground.steepest_gradient();
                painted = Some(Arc::clone(&terrain));
            }
        }
    });
    (order_sender, delivery_receiver)
}

fn overview_shot(extent_m: DVec2) -> Shot {
    let metres_per_pixel = extent_m.max_element() / OVERVIEW_PIXELS;
    Shot {
        north_west: DVec2::new(0.0, extent_m.y),
        metres_per_pixel,
        size: (extent_m / metres_per_pixel).to_array().map(|pixels| pixels.ceil() as usize),
        pixels_per_point: 1.0,
        has_contours: false,
    }
}
