//! The 3D view's fixed GPU state.

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, BindingType, TextureFormat};

use super::tile::GpuVertex;

/// The only format that egui shows.
pub const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The shader's `SceneFrame`.
const UNIFORM_BYTES: u64 = 9 * 16;

pub struct Pipelines {
    pub samples: u32,
    pub uniforms: wgpu::Buffer,
    pub frame: wgpu::BindGroup,
    pub tile_layout: wgpu::BindGroupLayout,
    pub ground: wgpu::RenderPipeline,
    pub solid: wgpu::RenderPipeline,
    pub water: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
}

#[derive(Clone, Copy, PartialEq)]
enum DrawPass {
    Ground,
    Solid,
    Water,
    Sky,
}

impl Pipelines {
    pub fn new(RenderState { device, adapter, .. }: &RenderState) -> Self {
        let can_multisample = |format| adapter.get_texture_format_features(format).flags.sample_count_supported(4);
        let samples = if can_multisample(COLOUR) && can_multisample(DEPTH) { 4 } else { 1 };
        let frame_layout = bind_layout(
            device,
            &[
                BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            ],
        );
        let tile_layout = bind_layout(
            device,
            &[BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: true },
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            }],
        );
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: UNIFORM_BYTES,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let linear = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let frame = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &frame_layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
            ],
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("../../../assets/shaders/scene.wgsl"));
        let layouts = [Some(&frame_layout), Some(&tile_layout)];
        let [ground, solid, water, sky] =
            [DrawPass::Ground, DrawPass::Solid, DrawPass::Water, DrawPass::Sky].map(|pass| {
                pass.pipeline(device, &module, &layouts[..if pass == DrawPass::Ground { 2 } else { 1 }], samples)
            });
        Self { samples, uniforms, frame, tile_layout, ground, solid, water, sky }
    }
}

fn bind_layout(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

impl DrawPass {
    fn pipeline(
        self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
        samples: u32,
    ) -> wgpu::RenderPipeline {
        let name = match self {
            Self::Ground => "ground",
            Self::Solid => "solid",
            Self::Water => "water",
            Self::Sky => "sky",
        };
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<GpuVertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4],
        })];
        let layout =
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(if self == Self::Sky { "place_sky" } else { "place" }),
                buffers: if self == Self::Sky { &[] } else { &vertices },
                compilation_options: Default::default(),
            },
            // Nothing is culled: skirts and tunnels are seen from both sides.
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(matches!(self, Self::Ground | Self::Solid)),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(name),
                targets: &[Some(wgpu::ColorTargetState {
                    format: COLOUR,
                    blend: (self == Self::Water).then_some(wgpu::BlendState::ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
                compilation_options: Default::default(),
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
