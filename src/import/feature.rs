//! Points and lines as a file gives them, in the same terms for every format.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};

use crate::curve::Knot;
use crate::quantity::units::FOOT_M;
use crate::road::values::{Metres, Width};
use crate::road::{Span, SpanChoice};
use crate::storage::text::excerpt;
use crate::terrain::{Crs, FILL_VALUES};

/// A road could be at these heights, so only a fill value beyond them stands for a missing height.
const PLAUSIBLE_HEIGHTS_M: RangeInclusive<f64> = -1000.0..=10_000.0;
/// Values of a `bridge` or `tunnel` tag for a road that stays at ground level.
const NO_SPAN: [&str; 7] = ["no", "false", "f", "n", "0", "building_passage", "avalanche_protector"];

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Wanted {
    Places,
    Roads,
}

#[derive(Default)]
pub struct FeatureSet {
    pub places: Vec<PointFeature>,
    pub roads: Vec<LineFeature>,
    pub system: DeclaredSystem,
    /// The title of each shape that is neither a point nor a line.
    pub others: Vec<String>,
    pub notes: BTreeSet<String>,
    /// Its format says nothing of where on a map it lies.
    pub has_own_origin: bool,
}

#[derive(Default)]
pub enum DeclaredSystem {
    #[default]
    None,
    /// The map's own frame, as exports give it.
    Exported,
    /// Longitude and latitude, on no stated datum.
    Degrees,
    Named(Crs),
}

#[derive(Clone, Default)]
pub struct Attributes {
    pub name: Option<String>,
    pub class: Option<String>,
    pub width: Option<Width>,
    pub pad: Option<Metres>,
    pub span: Option<SpanChoice>,
    /// If only to say that it is no bridge or tunnel.
    pub speaks_of_span: bool,
    pub layer: Option<i8>,
    /// Its points are metres out.
    pub is_gps_track: bool,
}

pub struct PointFeature {
    pub attributes: Attributes,
    pub at: DVec2,
}

pub struct LineFeature {
    pub attributes: Attributes,
    pub line: LineShape,
}

pub enum LineShape {
    /// Always in exported coordinates.
    Knots {
        knots: Vec<Knot>,
        spans: Option<Vec<Span>>,
    },
    /// Close points of an exported spline, in exported coordinates.
    Samples {
        points: Vec<DVec3>,
        spans: Option<Vec<Span>>,
    },
    Vertices(Vec<LinePoint>),
}

#[derive(Clone, Copy)]
pub struct LinePoint {
    pub at: DVec2,
    pub height_m: Option<f64>,
    pub width_m: Option<f64>,
    pub bank_percent: Option<f64>,
}

impl LinePoint {
    pub fn new(x: f64, y: f64, z: Option<f64>) -> Self {
        Self {
            at: DVec2::new(x, y),
            height_m: z.filter(|z| z.abs() < 1e30 && (PLAUSIBLE_HEIGHTS_M.contains(z) || !FILL_VALUES.contains(z))),
            width_m: None,
            bank_percent: None,
        }
    }
}

impl FeatureSet {
    pub fn in_wgs84() -> Self {
        Self { system: DeclaredSystem::Named(Crs::wgs84()), ..Self::default() }
    }

    /// From fields of any case, with their values as text.
    pub fn attributes(&mut self, fields: impl IntoIterator<Item = [String; 2]>) -> Attributes {
        let mut own = Attributes::default();
        for [key, value] in fields.into_iter().flat_map(unpacked) {
            let (key, value) = (key.to_lowercase(), value.trim());
            let is_understood = match key.as_str() {
                _ if value.is_empty() => true,
                "name" => !own.name.insert(plain_name(value)).is_empty(),
                "class" => !own.class.insert(value.into()).is_empty(),
                "width" => {
                    length_m(value).and_then(|width_m| Some(own.width.insert(width_m.try_into().ok()?))).is_some()
                }
                "pad" => length_m(value).is_some_and(|pad_m| {
                    own.pad = pad_m.try_into().ok();
                    own.pad.is_some() || pad_m == 0.0
                }),
                "bridge" | "tunnel" => {
                    let span = if key == "bridge" { SpanChoice::Bridge } else { SpanChoice::Tunnel };
                    own.speaks_of_span = true;
                    own.span = own.span.or((!NO_SPAN.contains(&&*value.to_lowercase())).then_some(span));
                    true
                }
                // Drawing programs have layers with names, which say nothing of height.
                "layer" => {
                    own.layer = value.parse::<f64>().ok().filter(|layer| layer.abs() <= 9.0).map(|layer| layer as i8);
                    true
                }
                _ => true,
            };
            if !is_understood {
                self.notes.insert(format!("the {key} {} is no length in metres, so it is left out", excerpt(value)));
            }
        }
        own
    }

    pub fn add_points(&mut self, attributes: &Attributes, points: &[LinePoint]) {
        // Places can't share a name.
        let attributes =
            Attributes { name: attributes.name.clone().filter(|_| points.len() == 1), ..attributes.clone() };
        self.places.extend(points.iter().map(|point| PointFeature { attributes: attributes.clone(), at: point.at }));
    }

    pub fn add_line(&mut self, attributes: &Attributes, vertices: Vec<LinePoint>) {
        self.roads.push(LineFeature { attributes: attributes.clone(), line: LineShape::Vertices(vertices) });
    }

    pub fn add_other(&mut self, attributes: &Attributes) {
        self.others.push(attributes.name.clone().unwrap_or("one with no name".into()));
    }

    pub fn vertices_mut(&mut self) -> impl Iterator<Item = &mut LinePoint> {
        self.roads.iter_mut().flat_map(LineFeature::vertices_mut)
    }
}

/// GDAL packs most of OpenStreetMap's tags into one field, as `"bridge"=>"yes","layer"=>"1"`.
fn unpacked([key, value]: [String; 2]) -> Vec<[String; 2]> {
    if key != "other_tags" {
        return vec![[key, value]];
    }
    let pairs = value.trim_matches('"').split("\",\"").filter_map(|pair| pair.split_once("\"=>\""));
    pairs.map(|(key, value)| [key.into(), value.into()]).collect()
}

/// A database pads a field with NULs.
pub fn plain_name(text: &str) -> String {
    text.chars().filter(|&own| !own.is_control() || own.is_whitespace()).collect()
}

/// Such as "7.5", "7,5 m" or "24 ft".
fn length_m(text: &str) -> Option<f64> {
    let figures = text.trim_end_matches(|own: char| own.is_alphabetic() || own == '\'');
    let unit_m = match text[figures.len()..].to_lowercase().as_str() {
        "" | "m" | "metres" | "meters" => 1.0,
        "'" | "ft" | "feet" => FOOT_M,
        _ => return None,
    };
    Some(figures.trim().replace(',', ".").parse::<f64>().ok()? * unit_m)
}
