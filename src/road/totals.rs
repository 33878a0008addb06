//! The figures of several roads together, such as the parts of one.

use super::laid::LaidRoad;
use super::price::Price;
use super::span::SpanKind;
use super::template::CutAndFill;
use crate::quantity::units;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub length_m: f64,
    pub climb_m: f64,
    pub descent_m: f64,
    pub volumes_m3: CutAndFill,
    pub bridges: SpanTotal,
    pub tunnels: SpanTotal,
    pub price: Price,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpanTotal {
    pub count: usize,
    pub length_m: f64,
}

impl Totals {
    pub fn of<'a>(roads: impl IntoIterator<Item = &'a LaidRoad>) -> Self {
        let mut totals = Self::default();
        for LaidRoad { alignment, summary, price, .. } in roads {
            totals.length_m += alignment.spline.length();
            (totals.climb_m, totals.descent_m) =
                (totals.climb_m + summary.climb_m, totals.descent_m + summary.descent_m);
            totals.volumes_m3.cut += summary.volumes_m3.cut;
            totals.volumes_m3.fill += summary.volumes_m3.fill;
            totals.price += *price;
            for span in &alignment.spans {
                let total = if span.kind == SpanKind::Bridge { &mut totals.bridges } else { &mut totals.tunnels };
                (total.count, total.length_m) = (total.count + 1, total.length_m + span.to_m - span.from_m);
            }
        }
        totals
    }

    /// The height that is gained only to be lost again.
    pub fn needless_climb_m(&self) -> f64 {
        self.climb_m.min(self.descent_m)
    }

    pub fn earthwork_m3(&self) -> f64 {
        self.volumes_m3.cut + self.volumes_m3.fill
    }

    pub fn spans_m(&self) -> f64 {
        self.bridges.length_m + self.tunnels.length_m
    }

    /// Such as "2 bridges (310 m), 1 tunnel (95 m)".
    pub fn spans_in_words(&self) -> String {
        let built =
            [(self.bridges, "bridge"), (self.tunnels, "tunnel")].into_iter().filter(|(total, _)| total.count > 0);
        let words: Vec<String> = built
            .map(|(total, noun)| format!("{} ({})", units::count(total.count, noun), units::metres(total.length_m)))
            .collect();
        if words.is_empty() { "none".into() } else { words.join(", ") }
    }
}
