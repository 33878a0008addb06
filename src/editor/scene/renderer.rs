//! Draws the tiles into a texture of its own, which egui shows as an image.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use eframe::wgpu::{self, TextureUsages};
use glam::{DVec2, Mat4, Vec4};

use super::materials::Loader;
use super::pipelines::{COLOUR, DEPTH, Pipelines, bind_group, texture_descriptor};
use super::shadows::Cascade;
use super::tile::{GpuVertex, Parts, TileData};
use super::tiler::Placed;
use crate::editor::orbit::View;
use crate::terrain::SUN;

pub struct GpuTile {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    texture: wgpu::BindGroup,
    parts: Parts,
}

pub struct Renderer {
    gpu: RenderState,
    pipelines: Pipelines,
    target: Option<RenderTarget>,
    image: Option<TextureId>,
}

struct RenderTarget {
    size: [u32; 2],
    resolved: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

/// One picture's contents.
pub struct SceneFrame<'a> {
    pub view: View,
    pub size_pixels: [u32; 2],
    /// The eye's height over the ground.
    pub above_m: f64,
    pub extent_m: DVec2,
    pub water_level_m: Option<f64>,
    pub tiles: &'a [Placed<GpuTile>],
    /// Lists of triangles.
    pub props: &'a [GpuVertex],
    pub water: &'a [GpuVertex],
}

fn buffer(device: &wgpu::Device, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

impl Renderer {
    pub fn new(gpu: RenderState) -> Result<Self, String> {
        Ok(Self { pipelines: guarded(&gpu.device, || Pipelines::new(&gpu))?, gpu, target: None, image: None })
    }

    /// For the threads that build tiles.
    pub fn uploader(&self) -> impl Fn(TileData) -> Result<GpuTile, String> + Send + Sync + use<> {
        let (device, queue, layout) =
            (self.gpu.device.clone(), self.gpu.queue.clone(), self.pipelines.tile_layout.clone());
        move |data| {
            guarded(&device, || {
                let descriptor = texture_descriptor(
                    data.texture_size.map(|side| side as u32),
                    COLOUR,
                    1,
                    TextureUsages::TEXTURE_BINDING,
                );
                let texture = device.create_texture_with_data(
                    &queue,
                    &descriptor,
                    TextureDataOrder::default(),
                    data.texels.as_flattened(),
                );
                let view = texture.create_view(&Default::default());
                GpuTile {
                    vertices: buffer(&device, bytemuck::cast_slice(&data.vertices), wgpu::BufferUsages::VERTEX),
                    indices: buffer(&device, bytemuck::cast_slice(&data.indices), wgpu::BufferUsages::INDEX),
                    texture: bind_group(&device, &layout, [wgpu::BindingResource::TextureView(&view)]),
                    parts: data.parts,
                }
            })
        }
    }

    pub fn texture_loader(&self) -> Loader {
        Loader::new(self.pipelines.textures.clone(), self.gpu.queue.clone())
    }

    /// The last picture drawn.
    pub fn image(&self) -> Option<TextureId> {
        self.image
    }

    pub fn draw(&mut self, frame: &SceneFrame) -> Result<(), String> {
        let device = self.gpu.device.clone();
        guarded(&device, || {
            let size = frame.size_pixels.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
            let target =
                self.target.take().filter(|target| target.size == size).unwrap_or_else(|| self.new_target(size));
            self.encode(frame, &target);
            self.target = Some(target);
        })
    }

    fn new_target(&mut self, size: [u32; 2]) -> RenderTarget {
        let (device, samples) = (&self.gpu.device, self.pipelines.samples);
        let attachment = |format, samples, usage: TextureUsages| {
            let descriptor = texture_descriptor(size, format, samples, usage | TextureUsages::RENDER_ATTACHMENT);
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        let (resolved, mut egui) = (attachment(COLOUR, 1, TextureUsages::TEXTURE_BINDING), self.gpu.renderer.write());
        match self.image {
            Some(id) => egui.update_egui_texture_from_wgpu_texture(device, &resolved, wgpu::FilterMode::Linear, id),
            None => self.image = Some(egui.register_native_texture(device, &resolved, wgpu::FilterMode::Linear)),
        }
        let multisampled = (samples > 1).then(|| attachment(COLOUR, samples, TextureUsages::empty()));
        RenderTarget { size, resolved, multisampled, depth: attachment(DEPTH, samples, TextureUsages::empty()) }
    }

    fn encode(&self, frame: &SceneFrame, target: &RenderTarget) {
        let (RenderState { device, queue, .. }, pipelines, view) = (&self.gpu, &self.pipelines, &frame.view);
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = view.clip_from_eye((0.01 * frame.above_m).max(0.2)).as_mat4();
        let [right, up] = view.half_sides().map(|side| side.extend(0.0).as_vec4());
        let (haze_per_m, cascades) =
            (0.14 / (frame.above_m.max(0.0) * 3.0 + 1500.0), Cascade::all(view, frame.above_m));
        let map =
            frame.extent_m.extend(frame.water_level_m.unwrap_or(0.0)).extend(frame.water_level_m.is_some().into());
        let [eye, forward, map] =
            [view.eye.extend(haze_per_m), view.forward.extend(0.0), map].map(|vector| vector.as_vec4());
        let squares = cascades.map(|own| (own.centre - view.eye).extend(own.radius_m).as_vec4());
        let rows = [x_axis, y_axis, z_axis, w_axis, eye, SUN.normalize().extend(0.0), forward, right, up, map]
            .into_iter()
            .chain(squares);
        queue.write_buffer(
            &pipelines.uniforms,
            0,
            bytemuck::cast_slice(&rows.map(|row: Vec4| row.to_array()).collect::<Vec<_>>()),
        );

        let mut encoder = device.create_command_encoder(&Default::default());
        (0..).zip(cascades).for_each(|(index, cascade)| self.cast_shadows(&mut encoder, frame, index, cascade));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target.multisampled.as_ref().unwrap_or(&target.resolved),
                resolve_target: target.multisampled.as_ref().map(|_| &target.resolved),
                ops: wgpu::Operations::default(),
                depth_slice: None,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &target.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &pipelines.frame, &[]);
        pass.set_bind_group(1, &pipelines.lighting, &[]);
        let mut seen: Vec<_> = frame
            .tiles
            .iter()
            .filter(|placed| placed.radius_m > 0.0 && view.sees(placed.centre, placed.radius_m))
            .collect();
        // Near ground first, so that what it hides is never shaded.
        seen.sort_by(|a, b| a.centre.distance(view.eye).total_cmp(&b.centre.distance(view.eye)));
        for Placed { tile, needs_skirt, .. } in seen {
            pass.set_vertex_buffer(0, tile.vertices.slice(..));
            pass.set_index_buffer(tile.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.set_pipeline(&pipelines.solid);
            pass.draw_indexed(tile.parts.solids.clone(), 0, 0..1);
            pass.set_pipeline(&pipelines.ground);
            pass.set_bind_group(2, &tile.texture, &[]);
            let skirts =
                tile.parts.skirts.iter().zip(needs_skirt).filter(|(_, is_needed)| **is_needed).map(|(skirt, _)| skirt);
            [&tile.parts.ground].into_iter().chain(skirts).for_each(|range| pass.draw_indexed(range.clone(), 0, 0..1));
        }
        pass.set_pipeline(&pipelines.sky);
        pass.draw(0..3, 0..1);
        for (pipeline, vertices) in [(&pipelines.solid, frame.props), (&pipelines.water, frame.water)] {
            if !vertices.is_empty() {
                pass.set_pipeline(pipeline);
                pass.set_vertex_buffer(
                    0,
                    buffer(device, bytemuck::cast_slice(vertices), wgpu::BufferUsages::VERTEX).slice(..),
                );
                pass.draw(0..vertices.len() as u32, 0..1);
            }
        }
        drop(pass);
        queue.submit([encoder.finish()]);
    }

    fn cast_shadows(&self, encoder: &mut wgpu::CommandEncoder, frame: &SceneFrame, index: u32, cascade: Cascade) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.pipelines.shadow_maps[index as usize],
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipelines.shadow);
        pass.set_bind_group(0, &self.pipelines.frame, &[]);
        for Placed { tile, .. } in
            frame.tiles.iter().filter(|own| own.radius_m > 0.0 && cascade.catches(own.centre, own.radius_m))
        {
            pass.set_vertex_buffer(0, tile.vertices.slice(..));
            pass.set_index_buffer(tile.indices.slice(..), wgpu::IndexFormat::Uint32);
            // The instance tells the shader which cascade this is.
            [&tile.parts.ground, &tile.parts.solids]
                .into_iter()
                .for_each(|range| pass.draw_indexed(range.clone(), 0, index..index + 1));
        }
    }
}

/// wgpu panics on an error that nobody waits for, which would take the designer's work with it.
fn guarded<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, String> {
    let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Internal];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let result = work();
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(Ok(result), |error| Err(error.to_string()))
}
