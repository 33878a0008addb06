//! What well-known text says besides its projection: names, codes and units.

use proj4wkt::parser::{Attribute, Processor};

use super::error::CrsError;
use super::unit::PlanUnit;

/// The parser recurses into each node. The longest real descriptions have about a hundred.
const MAX_NODES: usize = 300;
const GEOGRAPHIC: [&str; 4] = ["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS"];
const PROJECTED: [&str; 5] = ["PROJCS", "PROJCRS", "PROJECTEDCRS", "LOCAL_CS", "ENGCRS"];
const VERTICAL: [&str; 4] = ["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];

pub(in crate::terrain) struct Wkt<'a> {
    plan_text: &'a str,
    plan: WktNode<'a>,
    vertical: Option<WktNode<'a>>,
}

#[derive(Clone)]
struct WktNode<'a> {
    keyword: &'a str,
    values: Vec<&'a str>,
    children: Vec<WktNode<'a>>,
}

struct TreeBuilder;

impl<'a> Processor<'a> for TreeBuilder {
    type Err = std::io::Error;
    type Output = WktNode<'a>;

    fn process<I>(&self, keyword: &'a str, _depth: usize, attributes: I) -> std::io::Result<WktNode<'a>>
    where
        I: Iterator<Item = Attribute<'a, WktNode<'a>>>,
    {
        let mut node = WktNode { keyword, values: Vec::new(), children: Vec::new() };
        for attribute in attributes {
            match attribute {
                Attribute::Quoted(value) | Attribute::Number(value) | Attribute::Label(value) => {
                    node.values.push(value)
                }
                Attribute::Keyword(_, child) => node.children.push(child),
            }
        }
        Ok(node)
    }
}

impl<'a> WktNode<'a> {
    fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(self.keyword))
    }

    fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The outermost one, which may be this.
    fn find(&self, keywords: &[&str]) -> Option<&Self> {
        if self.is(keywords) { Some(self) } else { self.children.iter().find_map(|child| child.find(keywords)) }
    }

    /// In metres or radians. Version 2 may give it with each axis.
    fn unit_size(&self) -> Option<f64> {
        const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
        let unit = self.child(&UNITS).or_else(|| self.child(&["AXIS"])?.child(&UNITS))?;
        unit.values.get(1)?.parse().ok().filter(|size: &f64| size.is_normal() && *size > 0.0)
    }

    fn epsg(&self) -> Option<u32> {
        match self.child(&["AUTHORITY", "ID"])?.values[..] {
            [authority, code, ..] if authority.eq_ignore_ascii_case("EPSG") => code.parse().ok(),
            _ => None,
        }
    }
}

impl<'a> Wkt<'a> {
    pub fn parse(text: &'a str) -> Result<Self, CrsError> {
        let text = text.trim_matches(|character: char| character.is_whitespace() || character == '\0');
        if text.matches('[').count() > MAX_NODES {
            return Err(CrsError::NotWkt);
        }
        let tree = |text: &'a str| proj4wkt::parser::parse(text, &TreeBuilder).map_err(|_| CrsError::NotWkt);
        let (plan_text, root, vertical) = match (tree(text), text.find("VERTCS[")) {
            // Esri puts a vertical system after the other, with nothing around the two.
            (Err(_), Some(at)) => {
                let plan_text = text[..at].trim_end().trim_end_matches(',');
                (plan_text, tree(plan_text)?, Some(tree(&text[at..])?))
            }
            (root, _) => (text, root?, None),
        };
        let plan = root.find(&[&PROJECTED[..], &GEOGRAPHIC].concat()).ok_or(CrsError::NotWkt)?.clone();
        Ok(Self { plan_text, plan, vertical: vertical.or_else(|| root.find(&VERTICAL).cloned()) })
    }

    pub fn name(&self) -> &'a str {
        self.plan.values.first().unwrap_or(&"Unnamed")
    }

    pub(super) fn epsg(&self) -> Option<u32> {
        self.plan.epsg()
    }

    pub(super) fn datum_name(&self) -> Option<&'a str> {
        self.plan.find(&["DATUM"])?.values.first().copied()
    }

    pub fn plan_unit(&self) -> Option<PlanUnit> {
        let size = self.plan.unit_size();
        if !self.plan.is(&GEOGRAPHIC) {
            return size.map(|metres| PlanUnit::Length { metres });
        }
        // A degree is written to various numbers of digits.
        let other = size.filter(|radians| (radians.to_degrees() - 1.0).abs() > 1e-4);
        Some(other.map_or(PlanUnit::DEGREE, |radians| PlanUnit::Angle { radians }))
    }

    pub fn is_local(&self) -> bool {
        self.plan.is(&["LOCAL_CS", "ENGCRS"])
    }

    pub fn height_unit_m(&self) -> Option<f64> {
        self.vertical.as_ref()?.unit_size()
    }

    pub(super) fn proj_definition(&self) -> Result<String, CrsError> {
        // GDAL adds a PROJ string where the text alone would mislead, as for Web Mercator.
        if let Some(["PROJ4", definition]) = self.plan.child(&["EXTENSION"]).map(|node| &node.values[..]) {
            return Ok((*definition).into());
        }
        proj4wkt::wkt_to_projstring(self.plan_text)
            .map_err(|error| CrsError::Unsupported { name: self.name().into(), cause: error.to_string() })
    }
}
