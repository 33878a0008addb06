//! The finished roads as every engine gets them: chunks, props, collision, and materials with their pictures.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageError, ImageFormat};
use rayon::prelude::*;

use crate::export::ExportError;
use crate::surface::{Chunk, Coat, Kind, Maps, Material, Mesh, Part, Pavement, Plain, Prop, Scope, Surface};

const JPEG_QUALITY: u8 = 88;

#[derive(Default)]
pub(super) struct Finished {
    pub chunks: Vec<Chunk>,
    /// With one mesh in each.
    pub collision: Vec<Chunk>,
    pub props: Vec<Prop>,
    pub materials: BTreeMap<Material, Look>,
    pub textures: Vec<Textures>,
}

pub(super) struct Look {
    pub name: String,
    pub shading: Shading,
}

#[derive(Clone, Copy)]
pub(super) enum Shading {
    Plain(Plain),
    /// With the index of its textures.
    Textured(usize),
}

pub(super) struct Textures {
    /// Safe in a file's name, and unique.
    pub name: String,
    pub size_m: f64,
    pub colour: Picture,
    pub normal: Option<Picture>,
    pub roughness: Option<Picture>,
}

pub(super) struct Picture {
    pub format: ImageFormat,
    pub bytes: Vec<u8>,
}

impl Finished {
    pub fn of(surface: &Surface, pavements: &[Pavement]) -> Result<Self, ExportError> {
        let model = surface.model(Scope::Whole);
        let of_props = model
            .props
            .iter()
            .map(|prop| prop.kind)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .flat_map(|kind| kind.meshes());
        let used: BTreeSet<Material> = model.meshes.iter().chain(of_props).map(|mesh| mesh.part.material).collect();
        let mut coats = Vec::new();
        let look = |material: Material| {
            let shading = match material.coat(pavements) {
                Coat::Plain(plain) => Shading::Plain(plain),
                coat => Shading::Textured(coats.iter().position(|own| *own == coat).unwrap_or_else(|| {
                    coats.push(coat);
                    coats.len() - 1
                })),
            };
            (material, Look { name: material.name(pavements), shading })
        };
        let materials = used.into_iter().map(look).collect();
        let part = Part { kind: Kind::Collision, material: Plain::Ground.into() };
        let colliders: Vec<Mesh> = model.collision().map(Mesh::without_uvs).map(|mesh| Mesh { part, ..mesh }).collect();
        let (chunks, collision) = rayon::join(
            || Chunk::gather(model.meshes.iter(), pavements),
            || Chunk::gather(colliders.iter(), pavements),
        );
        let textures = coats.into_par_iter().enumerate().map(Textures::of).collect::<Result<_, _>>()?;
        Ok(Self { chunks, collision, props: model.props, materials, textures })
    }

    pub fn of_ground(ground: Mesh) -> Self {
        let look = Look { name: "ground".into(), shading: Shading::Plain(Plain::Ground) };
        Self {
            materials: [(ground.part.material, look)].into(),
            chunks: Chunk::gather([&ground].into_iter(), &[]),
            ..Self::default()
        }
    }
}

impl Textures {
    /// The designer's own lose nothing. Noise would make the program's too large that way.
    fn of((index, coat): (usize, Coat)) -> Result<Self, ExportError> {
        let (maps, name, format) = match coat {
            Coat::Own(own) => (Maps::read(own)?, format!("own_{index}"), ImageFormat::Png),
            Coat::Stock(stock) => (Maps::of_stock(stock), format!("{stock:?}").to_lowercase(), ImageFormat::Jpeg),
            Coat::Plain(_) => unreachable!("a plain material has no textures"),
        };
        let encoded = |picture: DynamicImage| {
            let mut bytes = Cursor::new(Vec::new());
            match format {
                ImageFormat::Jpeg => {
                    picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))
                }
                _ => picture.write_to(&mut bytes, format),
            }?;
            Ok::<_, ImageError>(Picture { format, bytes: bytes.into_inner() })
        };
        // glTF reads roughness from green, which not every engine takes from a grey picture.
        let roughness = maps.roughness.map(|own| DynamicImage::from(own).into_rgb8());
        Ok(Self {
            name,
            size_m: coat.size_m(),
            colour: encoded(maps.colour.into())?,
            normal: maps.normal.map(|own| encoded(own.into())).transpose()?,
            roughness: roughness.map(|own| encoded(own.into())).transpose()?,
        })
    }
}

impl Plain {
    pub(super) fn linear(self) -> [f32; 3] {
        self.srgb().map(|byte| libm::powf((f32::from(byte) / 255.0 + 0.055) / 1.055, 2.4))
    }
}
