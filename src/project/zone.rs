//! Ground that roads must keep out of, should avoid, or should seek.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LinkedFile, Unknown};
use crate::road::values::{Metres, Strength};

pub const DEFAULT_STRENGTH: f64 = 4.0;

/// Counted from 1. While a file is being opened, 0 stands for a missing id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ZoneId(pub(super) u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a zone, with \"kind\" and \"strokes\" or \"mask\"")]
pub struct Zone {
    #[serde(default)]
    pub id: ZoneId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub kind: ZoneKind,
    /// The classes it applies to; with none, all of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
    /// How many times dearer or cheaper a road is in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<Strength>,
    /// An image, stretched over the map, whose light pixels are in the zone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mask: Option<LinkedFile>,
    /// Painted in order, over the mask.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strokes: Vec<Stroke>,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ZoneKind {
    Forbid,
    Avoid,
    Prefer,
}

/// A round brush, drawn along a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a stroke, with \"radius\" and \"points\"")]
pub struct Stroke {
    pub radius: Metres,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub erase: bool,
    #[schemars(with = "Vec<[f64; 2]>")]
    pub points: Vec<DVec2>,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

impl Stroke {
    pub fn new(radius: Metres, erase: bool, start: DVec2) -> Self {
        Self { radius, erase, points: vec![start], unknown: Unknown::new() }
    }
}

impl ZoneKind {
    fn adjective(self) -> &'static str {
        match self {
            Self::Forbid => "Forbidden",
            Self::Avoid => "Avoided",
            Self::Prefer => "Preferred",
        }
    }
}

impl Zone {
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("{} zone {}", self.kind.adjective(), self.id.0))
    }

    pub fn applies_to(&self, class: &str) -> bool {
        self.classes.is_empty() || self.classes.iter().any(|own| own == class)
    }

    /// The factor on a road's cost, or `None` where no road may go.
    pub fn cost_factor(&self) -> Option<f64> {
        let strength = self.strength.map_or(DEFAULT_STRENGTH, f64::from);
        match self.kind {
            ZoneKind::Forbid => None,
            ZoneKind::Avoid => Some(strength),
            ZoneKind::Prefer => Some(strength.recip()),
        }
    }
}
