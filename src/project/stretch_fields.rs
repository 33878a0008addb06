//! A locked stretch's knots and spans as the file has them, with any unknown fields.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Unknown;
use crate::curve::Knot;
use crate::road::Span;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a knot, with \"position\", \"arrive\" and \"leave\"")]
#[schemars(rename = "Knot")]
pub(super) struct StoredKnot {
    position: [f64; 3],
    arrive: [f64; 3],
    leave: [f64; 3],
    #[serde(flatten)]
    unknown: Unknown,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a span, with \"kind\", \"from\" and \"to\"")]
#[schemars(rename = "Span")]
pub(super) struct StoredSpan {
    #[serde(flatten)]
    pub span: Span,
    #[serde(flatten)]
    unknown: Unknown,
}

/// The unknown fields of the knots and spans that have any, by index.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct StretchUnknown {
    knots: BTreeMap<usize, Unknown>,
    spans: BTreeMap<usize, Unknown>,
}

impl StretchUnknown {
    pub fn of(knots: &[StoredKnot], spans: &[StoredSpan]) -> Self {
        fn by_index<'a>(all: impl Iterator<Item = &'a Unknown>) -> BTreeMap<usize, Unknown> {
            all.cloned().enumerate().filter(|(_, unknown)| !unknown.is_empty()).collect()
        }
        Self {
            knots: by_index(knots.iter().map(|knot| &knot.unknown)),
            spans: by_index(spans.iter().map(|span| &span.unknown)),
        }
    }

    pub fn stored_knots(&self, knots: &[Knot]) -> Vec<StoredKnot> {
        let stored = |(index, &Knot { position, arrive, leave, .. })| StoredKnot {
            position,
            arrive,
            leave,
            unknown: self.knots.get(&index).cloned().unwrap_or_default(),
        };
        knots.iter().enumerate().map(stored).collect()
    }

    pub fn stored_spans(&self, spans: &[Span]) -> Vec<StoredSpan> {
        let stored = |(index, &span)| StoredSpan { span, unknown: self.spans.get(&index).cloned().unwrap_or_default() };
        spans.iter().enumerate().map(stored).collect()
    }
}

impl StoredKnot {
    pub fn knot(&self) -> Knot {
        Knot::new(self.position, self.arrive, self.leave)
    }
}
