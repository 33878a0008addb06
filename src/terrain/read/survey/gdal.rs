//! What GDAL records in XML: in a TIFF's tag, or in an `.aux.xml` file when it can't or mustn't change the heightmap.

use glam::DAffine2;
use roxmltree::{Document, Node};

use super::length_units::named_unit_m;
use super::sidecar;
use crate::advice::Note;
use crate::terrain::read::row::Scale;
use crate::terrain::read::source::Source;

/// An `.aux.xml` file. It is empty if there is none.
#[derive(Default)]
pub struct Auxiliary {
    pub band: BandMetadata,
    pub model_from_pixel: Option<DAffine2>,
    /// In well-known text.
    pub system: Option<String>,
}

impl Auxiliary {
    pub fn beside(source: &Source) -> Self {
        let xml = sidecar::text(&source.path.with_added_extension("aux.xml")).unwrap_or_default();
        Document::parse(&xml)
            .map_or_else(|_| Self::default(), |document| Self::of(document.root_element(), "PAMRasterBand"))
    }

    /// A VRT file has the same elements, under another name for its bands.
    pub fn of(root: Node, band_tag: &str) -> Self {
        let band = first_band(root, band_tag);
        let item = |name| child_text(band?, name);
        Self {
            band: BandMetadata {
                unit: item("UnitType").map(String::from),
                scale: item("Scale").and_then(number),
                offset: item("Offset").and_then(number),
                nodata: item("NoDataValue").and_then(number),
            },
            model_from_pixel: child_text(root, "GeoTransform").and_then(transform),
            system: child_text(root, "SRS").map(String::from),
        }
    }
}

pub fn first_band<'a, 'b>(root: Node<'a, 'b>, tag: &str) -> Option<Node<'a, 'b>> {
    root.children().find(|node| node.has_tag_name(tag) && node.attribute("band").is_none_or(|band| band == "1"))
}

pub fn child_text<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
    parent.children().find(|node| node.has_tag_name(name))?.text().map(str::trim)
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite())
}

fn transform(text: &str) -> Option<DAffine2> {
    let numbers: Vec<f64> = text.split(',').map_while(number).collect();
    let &[x, x_per_col, x_per_row, y, y_per_col, y_per_row] = numbers.first_chunk()?;
    Some(DAffine2::from_cols_array(&[x_per_col, y_per_col, x_per_row, y_per_row, x, y]))
}

/// What the values of a file's first band mean.
#[derive(Clone, Default)]
pub struct BandMetadata {
    unit: Option<String>,
    scale: Option<f64>,
    offset: Option<f64>,
    pub nodata: Option<f64>,
}

impl BandMetadata {
    pub fn in_tag(xml: &str) -> Self {
        let Ok(document) = Document::parse(xml) else { return Self::default() };
        let item = |role| {
            let mut items = document.descendants().filter(|node| node.attribute("sample") == Some("0"));
            items.find(|node| node.attribute("role") == Some(role))?.text().map(str::trim)
        };

        Self {
            unit: item("unittype").map(String::from),
            scale: item("scale").and_then(number),
            offset: item("offset").and_then(number),
            nodata: None,
        }
    }

    /// `None` if nothing names a unit, a scale or an offset. The coordinate system's unit comes first.
    pub fn scale(&self, system_unit_m: Option<f64>, notes: &mut Vec<Note>) -> Option<Scale> {
        let unit_m = system_unit_m.or(self.unit.as_deref().and_then(named_unit_m));
        if let Some(unknown) = self.unit.as_ref().filter(|_| unit_m.is_none()) {
            notes.push(format!("The file's unit of height, {unknown:?}, is not known, and is taken as metres.").into());
        }
        let factor = unit_m.unwrap_or(1.0);
        let scale = Scale { zero_m: self.offset.unwrap_or(0.0) * factor, step_m: self.scale.unwrap_or(1.0) * factor };
        unit_m.or(self.scale).or(self.offset).map(|_| scale)
    }

    pub fn scaled(scale: Scale) -> Self {
        Self { scale: Some(scale.step_m), offset: Some(scale.zero_m), ..Self::default() }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            unit: self.unit.or(other.unit),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            nodata: self.nodata.or(other.nodata),
        }
    }
}
