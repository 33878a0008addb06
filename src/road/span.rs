//! Bridges and tunnels.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum SpanKind {
    Bridge,
    Tunnel,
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
