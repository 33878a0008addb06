//! The 3D view's fixed GPU state.

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, BindingResource, BindingType, TextureFormat, TextureUsages, TextureViewDimension};

use super::materials::TextureArrays;
use super::shadows::{CASCADES, SHADOW_PIXELS};
use super::tile::GpuVertex;

/// The only format that egui shows.
pub const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The shader's `Frame`.
const UNIFORM_BYTES: u64 = (10 + CASCADES as u64) * 16;

pub struct Pipelines {
    pub samples: u32,
    pub uniforms: wgpu::Buffer,
    pub frame: wgpu::BindGroup,
    /// The materials' textures, and the shadows.
    pub lighting: wgpu::BindGroup,
    pub textures: TextureArrays,
    pub shadow_maps: [wgpu::TextureView; CASCADES],
    pub tile_layout: wgpu::BindGroupLayout,
    pub ground: wgpu::RenderPipeline,
    pub solid: wgpu::RenderPipeline,
    pub water: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
    pub shadow: wgpu::RenderPipeline,
}

#[derive(Clone, Copy, PartialEq)]
enum DrawPass {
    Ground,
    Solid,
    Water,
    Sky,
    Shadow,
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
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let colours = wgpu::TextureSampleType::Float { filterable: true };
        let tile_layout = bind_layout(device, &[texture(colours, TextureViewDimension::D2)]);
        let lighting_layout = bind_layout(
            device,
            &[
                texture(colours, TextureViewDimension::D2Array),
                texture(colours, TextureViewDimension::D2Array),
                BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                texture(wgpu::TextureSampleType::Depth, TextureViewDimension::D2Array),
                BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            ],
        );
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: UNIFORM_BYTES,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let linear = wgpu::FilterMode::Linear;
        let smooth = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        let tiling = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            // A software driver takes minutes over one picture with it.
            anisotropy_clamp: if adapter.get_info().device_type == wgpu::DeviceType::Cpu { 1 } else { 8 },
            ..smooth.clone()
        });
        let nearer_sun =
            wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::GreaterEqual), ..smooth.clone() };
        let frame = bind_group(
            device,
            &frame_layout,
            [uniforms.as_entire_binding(), BindingResource::Sampler(&device.create_sampler(&smooth))],
        );
        let mut shadows = texture_descriptor(
            [SHADOW_PIXELS; 2],
            DEPTH,
            1,
            TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        );
        shadows.size.depth_or_array_layers = CASCADES as u32;
        let (shadows, textures) = (device.create_texture(&shadows), TextureArrays::new(device));
        let [colours, reliefs, all_shadows] =
            [&textures.colours, &textures.reliefs, &shadows].map(|own| own.create_view(&Default::default()));
        let lighting = bind_group(
            device,
            &lighting_layout,
            [
                BindingResource::TextureView(&colours),
                BindingResource::TextureView(&reliefs),
                BindingResource::Sampler(&tiling),
                BindingResource::TextureView(&all_shadows),
                BindingResource::Sampler(&device.create_sampler(&nearer_sun)),
            ],
        );
        let shadow_maps = std::array::from_fn(|cascade| {
            shadows.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                base_array_layer: cascade as u32,
                array_layer_count: Some(1),
                ..Default::default()
            })
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("../../../assets/shaders/scene.wgsl"));
        let layouts = [Some(&frame_layout), Some(&lighting_layout), Some(&tile_layout)];
        let [ground, solid, water, sky] =
            [DrawPass::Ground, DrawPass::Solid, DrawPass::Water, DrawPass::Sky].map(|pass| {
                pass.pipeline(device, &module, &layouts[..if pass == DrawPass::Ground { 3 } else { 2 }], samples)
            });
        let shadow = DrawPass::Shadow.pipeline(device, &module, &layouts[..1], 1);
        Self {
            samples,
            uniforms,
            frame,
            lighting,
            textures,
            shadow_maps,
            tile_layout,
            ground,
            solid,
            water,
            sky,
            shadow,
        }
    }
}

pub fn texture_descriptor(
    [width, height]: [u32; 2],
    format: TextureFormat,
    samples: u32,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

pub fn bind_group<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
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
            Self::Shadow => "shadow",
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
                entry_point: Some(match self {
                    Self::Sky => "place_sky",
                    Self::Shadow => "place_for_sun",
                    _ => "place",
                }),
                buffers: if self == Self::Sky { &[] } else { &vertices },
                compilation_options: Default::default(),
            },
            // Nothing is culled: skirts and tunnels are seen from both sides.
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(matches!(self, Self::Ground | Self::Solid | Self::Shadow)),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState {
                    slope_scale: if self == Self::Shadow { -1.5 } else { 0.0 },
                    ..Default::default()
                },
            }),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: (self != Self::Shadow).then_some(wgpu::FragmentState {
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
