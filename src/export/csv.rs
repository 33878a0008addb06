//! Knots or samples as CSV, a row each.

use std::io::{self, Write};

use serde::Serialize;

use super::{NamedRoad, sampled};
use crate::quantity::spreadsheet::guarded;
use crate::road::{Span, SpanKind};

const FIRST_COLUMNS: [&str; 6] = ["road", "name", "distance", "x", "y", "z"];
const SECTION_COLUMNS: [&str; 4] = ["width", "bank", "span", "class"];

pub(super) fn write_knots(out: &mut dyn Write, roads: &[NamedRoad]) -> io::Result<()> {
    let mut table =
        Table::new(out, &["arrive_x", "arrive_y", "arrive_z", "leave_x", "leave_y", "leave_z"], &["spans"])?;
    for road in roads {
        // A span may start and end between two knots, so the road's first row lists them all.
        let mut spans = spans_in_words(&road.laid.alignment.spans);
        for (knot, &distance_m) in road.knots().zip(road.laid.alignment.spline.knot_distances()) {
            let numbers = (distance_m, knot.position, knot.arrive, knot.leave);
            table.add(road, distance_m, numbers, &[std::mem::take(&mut spans)])?;
        }
    }
    table.0.flush()
}

pub(super) fn write_samples(out: &mut dyn Write, roads: &[NamedRoad], spacing_m: f64) -> io::Result<()> {
    let mut table = Table::new(out, &["tangent_x", "tangent_y", "tangent_z"], &[])?;
    for road in roads {
        let spline = &road.laid.alignment.spline;
        for distance_m in spline.stations(spacing_m) {
            let [position, tangent] = [road.point_at(distance_m).into(), spline.tangent_at(distance_m)].map(sampled);
            table.add(road, distance_m, (sampled([distance_m]), position, tangent), &[])?;
        }
    }
    table.0.flush()
}

fn spans_in_words(spans: &[Span]) -> String {
    let words = |span: &Span| {
        let kind = match span.kind {
            SpanKind::Bridge => "bridge",
            SpanKind::Tunnel => "tunnel",
        };
        format!("{kind} {} {}", span.from_m, span.to_m)
    };
    spans.iter().map(words).collect::<Vec<_>>().join(" ")
}

struct Table<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Table<'a> {
    fn new(out: &'a mut dyn Write, own_columns: &[&str], last_columns: &[&str]) -> io::Result<Self> {
        // Without a byte-order mark, Excel reads the file in the local code page.
        out.write_all("\u{feff}".as_bytes())?;
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
        writer.write_record(FIRST_COLUMNS.iter().chain(own_columns).chain(&SECTION_COLUMNS).chain(last_columns))?;
        Ok(Self(writer))
    }

    /// `numbers` fills the columns from the distance up to the width, and `last` those after the class.
    fn add(&mut self, road: &NamedRoad, distance_m: f64, numbers: impl Serialize, last: &[String]) -> io::Result<()> {
        let (section, span) = (road.section_at(distance_m), road.laid.alignment.span_at(distance_m));
        Ok(self.0.serialize((road.id, guarded(road.name), numbers, section, span, guarded(road.class), last))?)
    }
}
