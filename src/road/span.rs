//! Bridges and tunnels.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum SpanKind {
    Bridge,
    Tunnel,
}

/// What the designer wants along a stretch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema, clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum SpanChoice {
    Bridge,
    Tunnel,
    /// Neither
    None,
}

impl SpanChoice {
    pub fn kind(self) -> Option<SpanKind> {
        match self {
            Self::Bridge => Some(SpanKind::Bridge),
            Self::Tunnel => Some(SpanKind::Tunnel),
            Self::None => None,
        }
    }

    #[cfg(feature = "cli")]
    pub fn usual_layer(self) -> i8 {
        self.kind().map_or(0, SpanKind::usual_layer)
    }
}

impl SpanKind {
    /// Where the ground is layer 0.
    pub fn usual_layer(self) -> i8 {
        if self == Self::Bridge { 1 } else { -1 }
    }
}

/// A bridge or a tunnel, by distances along the road.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Span {
    pub kind: SpanKind,
    #[serde(rename = "from")]
    pub from_m: f64,
    #[serde(rename = "to")]
    pub to_m: f64,
}

impl Span {
    pub fn kind_at(spans: &[Self], distance_m: f64) -> Option<SpanKind> {
        spans.iter().find(|span| span.contains(distance_m)).map(|span| span.kind)
    }

    pub fn contains(&self, distance_m: f64) -> bool {
        (self.from_m..=self.to_m).contains(&distance_m)
    }

    pub fn shifted(&self, by_m: f64) -> Self {
        Self { from_m: self.from_m + by_m, to_m: self.to_m + by_m, ..*self }
    }
}
