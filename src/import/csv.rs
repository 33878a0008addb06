//! A table with a row for each point or knot, as Switchback exports it or a spreadsheet saves it.

use csv::{ReaderBuilder, StringRecord, Trim};
use glam::{DVec2, DVec3};

use super::{Found, Line};
use crate::curve::Knot;

/// A title or a note may stand above the header.
const MAX_ROWS_ABOVE_HEADER: usize = 20;

struct Row<'a> {
    header: &'a StringRecord,
    cells: StringRecord,
}

pub(super) fn read(text: &str) -> Result<Vec<Found>, String> {
    let rows_with = |separator: u8| {
        ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(text.as_bytes())
            .into_records()
    };
    let is_header = |row: &StringRecord| ["x", "y"].iter().all(|name| column(row, name).is_some());
    let table = [b',', b';', b'\t'].into_iter().find_map(|separator| {
        let mut rows = rows_with(separator);
        let header = rows.by_ref().take(MAX_ROWS_ABOVE_HEADER).flatten().find(is_header)?;
        Some((header, rows))
    });
    let (header, records) =
        table.ok_or("it has no header row with the columns x and y; add one, or name a roads.json or GeoJSON file")?;
    let mut rows = Vec::new();
    for cells in records {
        let row = Row { header: &header, cells: cells.map_err(|error| format!("{error}; save it again as CSV"))? };
        if row.cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "line {} has more cells than the header; with decimal commas, separate cells by semicolons",
                row.line()
            ));
        }
        if row.cells.iter().any(|cell| !cell.is_empty()) && !row.cells[0].starts_with('#') && !is_header(&row.cells) {
            rows.push(row);
        }
    }
    // An `id` that changes on every row numbers points rather than roads.
    let numbers_roads = rows.windows(2).any(|pair| pair[0].text("id") == pair[1].text("id"));
    let keys = &["road", "name", "id"][..2 + usize::from(numbers_roads)];
    rows.chunk_by(|a, b| keys.iter().all(|key| b.text(key).is_none() || a.text(key) == b.text(key)))
        .map(road_of)
        .collect()
}

fn column(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|own| own.eq_ignore_ascii_case(name))
}

fn road_of(rows: &[Row]) -> Result<Found, String> {
    let first = &rows[0];
    let line = if first.text("leave_x").is_some() {
        let knot = |row: &Row| Ok(Knot::new(row.vector("")?, row.vector("arrive_")?, row.vector("leave_")?));
        Line::Knots(rows.iter().map(knot).collect::<Result<_, String>>()?)
    } else if rows.iter().any(|row| row.text("z").is_some()) {
        Line::Points(rows.iter().map(|row| row.vector("").map(DVec3::from)).collect::<Result<_, _>>()?)
    } else {
        Line::Plan(
            rows.iter().map(|row| Ok(DVec2::new(row.number("x")?, row.number("y")?))).collect::<Result<_, String>>()?,
        )
    };
    // Exports guard a name such as `=1+1` with an apostrophe.
    let unguarded = |name: &str| {
        name.strip_prefix('\'')
            .filter(|rest| rest.trim_start().starts_with(['=', '+', '-', '@']))
            .unwrap_or(name)
            .to_owned()
    };
    let widths_m = rows
        .iter()
        .filter(|row| row.text("width").is_some())
        .map(|row| row.number("width"))
        .collect::<Result<Vec<_>, _>>()?;
    // Bends are wider than the class.
    let width =
        widths_m.into_iter().reduce(f64::min).and_then(|width_m| crate::units::rounded(width_m, 1).try_into().ok());
    Ok(Found {
        name: first.text("name").map(unguarded),
        class: first.text("class").map(String::from),
        width,
        spans: None,
        line,
    })
}

impl Row<'_> {
    fn line(&self) -> u64 {
        self.cells.position().map_or(0, csv::Position::line)
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.cells.get(column(self.header, name)?).filter(|cell| !cell.is_empty())
    }

    fn number(&self, name: &str) -> Result<f64, String> {
        let text = self.text(name).unwrap_or_default();
        let number =
            text.replace(',', ".").replace('\u{2212}', "-").parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("line {} has {text:?} under {name}; write a plain number there", self.line()))
    }

    fn vector(&self, prefix: &str) -> Result<[f64; 3], String> {
        let [x, y, z] = ["x", "y", "z"].map(|axis| self.number(&format!("{prefix}{axis}")));
        Ok([x?, y?, z?])
    }
}
