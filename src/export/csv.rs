//! Knots or samples as CSV, a row each.

use std::borrow::Cow;
use std::io::{self, Write};

use super::{NamedRoad, sampled};

const POINT_COLUMNS: [&str; 6] = ["road", "name", "distance", "x", "y", "z"];

pub(super) fn write_knots(out: &mut dyn Write, roads: &[NamedRoad]) -> io::Result<()> {
    let mut table = start_table(out, &["arrive_x", "arrive_y", "arrive_z", "leave_x", "leave_y", "leave_z"])?;
    for road in roads {
        let spline = &road.laid.shape.spline;
        for (knot, distance_m) in road.knots().zip(spline.knot_distances()) {
            table.serialize((
                road.id,
                as_text(road.name),
                distance_m,
                knot.position,
                knot.arrive,
                knot.leave,
                road.section_at(*distance_m),
                road.laid.shape.span_at(*distance_m),
                as_text(road.class),
            ))?;
        }
    }
    table.flush()
}

pub(super) fn write_samples(out: &mut dyn Write, roads: &[NamedRoad], spacing_m: f64) -> io::Result<()> {
    let mut table = start_table(out, &["tangent_x", "tangent_y", "tangent_z"])?;
    for road in roads {
        let spline = &road.laid.shape.spline;
        for distance_m in spline.stations(spacing_m) {
            let (position, tangent) =
                (sampled(road.point_at(distance_m).into()), sampled(spline.tangent_at(distance_m)));
            table.serialize((
                road.id,
                as_text(road.name),
                sampled([distance_m]),
                position,
                tangent,
                road.section_at(distance_m),
                road.laid.shape.span_at(distance_m),
                as_text(road.class),
            ))?;
        }
    }
    table.flush()
}

fn start_table<'a>(out: &'a mut dyn Write, more_columns: &[&str]) -> io::Result<csv::Writer<&'a mut dyn Write>> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    table.write_record(POINT_COLUMNS.iter().chain(more_columns).chain(&["width", "bank", "span", "class"]))?;
    Ok(table)
}

/// A spreadsheet would run a name such as `=1+1` as a formula. A leading apostrophe keeps it text.
fn as_text(name: &str) -> Cow<'_, str> {
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}").into() } else { name.into() }
}
