//! What GDAL records about the values of a file's first band.

use super::placement::{FOOT_M, US_SURVEY_FOOT_M};
use super::row::Scale;
use super::{Source, sidecar};

#[derive(Default)]
pub(super) struct BandMetadata {
    unit: Option<String>,
    scale: Option<f64>,
    offset: Option<f64>,
    pub nodata: Option<f64>,
}

impl BandMetadata {
    pub fn in_tag(xml: &str) -> Self {
        let Ok(document) = roxmltree::Document::parse(xml) else { return Self::default() };
        let item = |role| {
            let mut items = document.descendants().filter(|node| node.attribute("sample") == Some("0"));
            items.find(|node| node.attribute("role") == Some(role))?.text().map(str::trim)
        };
        let number = |role| item(role)?.parse().ok().filter(|value: &f64| value.is_finite());
        Self {
            unit: item("unittype").map(String::from),
            scale: number("scale"),
            offset: number("offset"),
            nodata: None,
        }
    }

    /// GDAL puts it into an `.aux.xml` file when it can't or mustn't change the TIFF.
    pub fn beside(source: &Source) -> Self {
        let xml = sidecar::text(&source.path.with_added_extension("aux.xml")).unwrap_or_default();
        let Ok(document) = roxmltree::Document::parse(&xml) else { return Self::default() };
        let band = document
            .descendants()
            .find(|node| node.has_tag_name("PAMRasterBand") && node.attribute("band") == Some("1"));
        let item = |name| band?.children().find(|node| node.has_tag_name(name))?.text().map(str::trim);
        let number = |name| item(name)?.parse().ok().filter(|value: &f64| value.is_finite());
        let unit = item("UnitType").map(String::from);
        Self { unit, scale: number("Scale"), offset: number("Offset"), nodata: number("NoDataValue") }
    }

    /// `None` if nothing names a unit, a scale or an offset. The coordinate system's unit comes first.
    pub fn scale(&self, system_unit_m: Option<f64>, notes: &mut Vec<String>) -> Option<Scale> {
        let unit_m = system_unit_m.or(self.unit.as_deref().and_then(named_unit_m));
        if let Some(unknown) = self.unit.as_ref().filter(|_| unit_m.is_none()) {
            notes.push(format!("The file's unit of height, {unknown:?}, is not known, and is taken as metres."));
        }
        let factor = unit_m.unwrap_or(1.0);
        let scale = Scale { zero_m: self.offset.unwrap_or(0.0) * factor, step_m: self.scale.unwrap_or(1.0) * factor };
        unit_m.or(self.scale).or(self.offset).map(|_| scale)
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

pub(super) fn named_unit_m(name: &str) -> Option<f64> {
    let name = name.to_lowercase().replace("metre", "meter").replace("feet", "foot");
    let words: Vec<&str> = name.split(|own: char| !own.is_alphabetic()).collect();
    let unit_m = |word: &&str| match word.trim_end_matches('s') {
        "m" | "meter" => Some(1.0),
        "ftu" => Some(US_SURVEY_FOOT_M),
        "ft" | "foot" => Some(if words.contains(&"us") { US_SURVEY_FOOT_M } else { FOOT_M }),
        "km" | "kilometer" => Some(1000.0),
        "dm" | "decimeter" => Some(0.1),
        "cm" | "centimeter" => Some(0.01),
        "mm" | "millimeter" => Some(0.001),
        _ => None,
    };
    words.iter().find_map(unit_m)
}
