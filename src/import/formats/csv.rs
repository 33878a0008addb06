//! A table with a row for each place, point or knot, as Switchback exports it or a spreadsheet saves it.

use csv::{ReaderBuilder, StringRecord, Trim};
use glam::{DVec2, DVec3};

use crate::curve::Knot;
use crate::import::error::ImportProblem;
use crate::import::feature::{
    Attributes, DeclaredSystem, FeatureSet, LineFeature, LinePoint, LineShape, PointFeature, Wanted, plain_name,
};
use crate::quantity::numerals::Notation;
use crate::quantity::spreadsheet::unguarded;
use crate::quantity::units;
use crate::road::values::{Metres, Width};
use crate::road::{Span, SpanKind};
use crate::storage::text::excerpt;

/// A title or a note may stand above the header.
const MAX_ROWS_ABOVE_HEADER: usize = 20;

/// Other names for a column.
const SYNONYMS: [(&str, &[&str]); 7] = [
    // Published circuits give the track's width to each side of its line.
    ("left", &["w_tr_left", "width_left"]),
    ("right", &["w_tr_right", "width_right"]),
    ("bank", &["banking", "bank (%)", "superelevation"]),
    ("z", &["elevation", "elev", "ele", "height", "altitude", "alt"]),
    ("x", &["east", "easting", "lon", "lng", "long", "longitude"]),
    ("y", &["north", "northing", "lat", "latitude"]),
    ("name", &["place", "label", "title"]),
];
const NUMBER_COLUMNS: [&str; 8] = ["x", "y", "z", "width", "pad", "bank", "left", "right"];

struct CsvRow<'a> {
    notation: Notation,
    header: &'a StringRecord,
    cells: StringRecord,
}

pub fn read(text: &str, wanted: Option<Wanted>) -> Result<FeatureSet, ImportProblem> {
    let rows_with = |separator: u8| {
        ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(text.as_bytes())
            .into_records()
    };
    let is_header = |row: &StringRecord| ["x", "y"].iter().all(|name| column(&headings(row), name).is_some());
    let table = [b',', b';', b'\t', b'|'].into_iter().find_map(|separator| {
        let mut rows = rows_with(separator);
        let header = rows.by_ref().take(MAX_ROWS_ABOVE_HEADER).flatten().find(is_header)?;
        Some((headings(&header), rows, separator))
    });
    let (header, records, separator) =
        table.ok_or(String::from("it has no header row with the columns x and y; add one, and save it as UTF-8"))?;
    let (mut rows, has_odd_quotes) = (Vec::new(), text.matches('"').count() % 2 == 1);
    for cells in records {
        let row = CsvRow {
            notation: Notation::Point,
            header: &header,
            cells: cells.map_err(|error| format!("{error}; save it again as CSV"))?,
        };
        // The reader takes an open quote to the end of the file.
        let is_row = |line: &str| line.matches(char::from(separator)).count() + 1 >= header.len();
        if has_odd_quotes && row.cells.iter().any(|cell| cell.lines().skip(1).any(is_row)) {
            return Err(format!("a quote on line {} is never closed; close it, or take it out", row.line()).into());
        }
        if row.cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "line {} has more cells than the header; with decimal commas, separate cells by semicolons",
                row.line()
            )
            .into());
        }
        if row.cells.iter().any(|cell| !cell.is_empty()) && !row.is_remark() && !is_header(&row.cells) {
            rows.push(row);
        }
    }
    let numbers = rows.iter().flat_map(|row| NUMBER_COLUMNS.iter().filter_map(|name| row.figures(name)));
    let notation = Notation::of(numbers, separator == b';').map_err(|doubt| doubt.to_string())?;
    rows.iter_mut().for_each(|row| row.notation = notation);
    let is_in_degrees = column(&header, "y").is_some_and(|index| header[index].starts_with("lat"));
    let layer = FeatureSet {
        system: if is_in_degrees { DeclaredSystem::Degrees } else { DeclaredSystem::None },
        has_own_origin: header.iter().any(|heading| heading == "w_tr_left"),
        ..FeatureSet::default()
    };
    if wanted.map_or_else(|| guess(&header, &rows), Ok)? == Wanted::Places {
        return Ok(FeatureSet { places: rows.iter().map(place_of).collect::<Result<_, _>>()?, ..layer });
    }
    // An `id` that changes on every row numbers points rather than roads.
    let numbers_roads = rows.windows(2).any(|pair| pair[0].text("id") == pair[1].text("id"));
    let keys = &["road", "name", "id"][..2 + usize::from(numbers_roads)];
    let roads = rows.chunk_by(|a, b| keys.iter().all(|key| b.text(key).is_none() || a.text(key) == b.text(key)));
    Ok(FeatureSet { roads: roads.map(road_of).collect::<Result<_, _>>()?, ..layer })
}

/// A road takes several rows, and a place one.
fn guess(header: &StringRecord, rows: &[CsvRow]) -> Result<Wanted, ImportProblem> {
    let has = |name| column(header, name).is_some();
    if has("pad") && !has("road") {
        return Ok(Wanted::Places);
    }
    if has("name") && !has("road") {
        let named = rows.chunk_by(|a, b| b.text("name").is_none_or(|name| Some(name) == a.text("name"))).count();
        return Ok(if 2 * named > rows.len() { Wanted::Places } else { Wanted::Roads });
    }
    let has_words = |row: &CsvRow| row.cells.iter().any(|cell| cell.starts_with(char::is_alphabetic));
    if has("road") || has("id") || has("class") || !rows.iter().all(has_words) {
        return Ok(Wanted::Roads);
    }
    Err(ImportProblem::UnknownKind)
}

/// In lower case, without a unit such as that of "X (m)", and without the `#` of a header that is a comment.
fn headings(row: &StringRecord) -> StringRecord {
    let bare = |own: String| {
        ["(m)", "[m]", "_m"]
            .iter()
            .fold(own.trim_start_matches(['#', ' ']), |own, unit| own.trim_end_matches(unit))
            .trim_end()
            .to_owned()
    };
    row.iter().map(str::to_lowercase).map(bare).collect()
}

fn column(header: &StringRecord, name: &str) -> Option<usize> {
    let synonyms = SYNONYMS.iter().filter(|(own, _)| *own == name).flat_map(|(_, others)| *others);
    [&name].into_iter().chain(synonyms).find_map(|name| header.iter().position(|own| own == *name))
}

fn place_of(row: &CsvRow) -> Result<PointFeature, String> {
    let pad = row.optional_number("pad")?.filter(|&pad_m| pad_m != 0.0).map(Metres::try_from).transpose();
    let pad = pad.map_err(|error| format!("the pad on line {}: {error}", row.line()))?;
    let at = DVec2::new(row.number("x")?, row.number("y")?);
    Ok(PointFeature {
        attributes: Attributes { name: row.words("name"), class: row.words("class"), pad, ..Attributes::default() },
        at,
    })
}

fn road_of(rows: &[CsvRow]) -> Result<LineFeature, String> {
    let first = &rows[0];
    let line = if first.text("leave_x").is_some() {
        let knot = |row: &CsvRow| Ok(Knot::new(row.vector("")?, row.vector("arrive_")?, row.vector("leave_")?));
        LineShape::Knots { knots: rows.iter().map(knot).collect::<Result<_, String>>()?, spans: listed_spans(rows)? }
    } else if first.text("tangent_x").is_some() {
        let points = rows.iter().map(|row| row.vector("").map(DVec3::from)).collect::<Result<_, _>>()?;
        LineShape::Samples { points, spans: sampled_spans(rows)? }
    } else {
        LineShape::Vertices(vertices_of(rows)?)
    };
    let widths_m = rows.iter().filter_map(|row| row.width_m().transpose()).collect::<Result<Vec<_>, _>>()?;
    // Bends are wider than the class.
    let width = widths_m.into_iter().reduce(f64::min).filter(|&width_m| width_m != 0.0);
    let width = width.map(|width_m| Width::try_from(units::rounded(width_m, 2))).transpose();
    let width = width.map_err(|error| format!("the width from line {}: {error}", first.line()))?;
    Ok(LineFeature {
        attributes: Attributes {
            name: first.words("name"),
            class: first.words("class"),
            width,
            ..Attributes::default()
        },
        line,
    })
}

/// From a cell of the first row such as "bridge 120 180.5 tunnel 300 420".
fn listed_spans(rows: &[CsvRow]) -> Result<Option<Vec<Span>>, String> {
    let (row, length_m) = (&rows[0], rows[rows.len() - 1].optional_number("distance")?.unwrap_or(f64::INFINITY));
    let Some(text) = row.text("spans") else { return Ok(None) };
    let distance_m = |word: &str| word.parse::<f64>().ok().filter(|own| own.is_finite());
    let span = |words: &[&str]| match *words {
        [kind, from, to] => Some(Span { kind: span_kind(kind)?, from_m: distance_m(from)?, to_m: distance_m(to)? }),
        _ => None,
    };
    let words: Vec<&str> = text.split_whitespace().collect();
    let spans: Option<Vec<Span>> = words.chunks(3).map(span).collect();
    let are_in_order = |spans: &Vec<Span>| {
        spans.iter().flat_map(|span| [span.from_m, span.to_m]).is_sorted()
            && spans.iter().all(|span| span.from_m < length_m)
    };
    spans.filter(are_in_order).map(Some).ok_or_else(|| {
        let (line, text) = (row.line(), excerpt(text));
        format!("line {line} has {text} under spans; write each as in \"bridge 120 180\", in order along the road")
    })
}

/// A span ends somewhere between two samples, so it reaches to the outer one. `None` if no row is on a span.
fn sampled_spans(rows: &[CsvRow]) -> Result<Option<Vec<Span>>, String> {
    let mut spans = Vec::new();
    let mut next = 0_usize;
    for run in rows.chunk_by(|a, b| a.text("span") == b.text("span")) {
        let before = next.saturating_sub(1);
        next += run.len();
        let Some(word) = run[0].text("span") else { continue };
        let kind = span_kind(word).ok_or_else(|| {
            format!("line {} has {} under span; write bridge, tunnel or nothing", run[0].line(), excerpt(word))
        })?;
        let [start_m, from_m, to_m] = [0, before, next.min(rows.len() - 1)].map(|index| rows[index].number("distance"));
        spans.push(Span { kind, from_m: from_m?, to_m: to_m? }.shifted(-start_m?));
    }
    Ok((!spans.is_empty()).then_some(spans))
}

fn span_kind(word: &str) -> Option<SpanKind> {
    match word.to_lowercase().as_str() {
        "bridge" => Some(SpanKind::Bridge),
        "tunnel" => Some(SpanKind::Tunnel),
        _ => None,
    }
}

/// In the middle between the two edges, if it has more width to one side.
fn vertices_of(rows: &[CsvRow]) -> Result<Vec<LinePoint>, String> {
    let vertex = |row: &CsvRow| {
        let point = LinePoint::new(row.number("x")?, row.number("y")?, row.optional_number("z")?);
        Ok(LinePoint {
            width_m: row.width_m()?.filter(|&width_m| width_m != 0.0),
            bank_percent: row.optional_number("bank")?,
            ..point
        })
    };
    let points: Vec<LinePoint> = rows.iter().map(vertex).collect::<Result<_, String>>()?;
    let centred = |(index, row): (usize, &CsvRow)| {
        let Some((left_m, right_m)) = row.optional_number("left")?.zip(row.optional_number("right")?) else {
            return Ok(points[index]);
        };
        let forward =
            (points[(index + 1).min(points.len() - 1)].at - points[index.saturating_sub(1)].at).normalize_or_zero();
        Ok(LinePoint { at: points[index].at + forward.perp() * (left_m - right_m) / 2.0, ..points[index] })
    };
    rows.iter().enumerate().map(centred).collect()
}

impl CsvRow<'_> {
    fn width_m(&self) -> Result<Option<f64>, String> {
        let sides_m = self.optional_number("left")?.zip(self.optional_number("right")?);
        Ok(self.optional_number("width")?.or(sides_m.map(|(left_m, right_m)| left_m + right_m)))
    }

    fn line(&self) -> u64 {
        self.cells.position().map_or(0, csv::Position::line)
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.cells.get(column(self.header, name)?).filter(|cell| !cell.is_empty())
    }

    /// A name may start with `#` too, but then it has a position.
    fn is_remark(&self) -> bool {
        self.cells[0].starts_with('#')
            && self.figures("y").is_none_or(|y| !y.contains(|own: char| own.is_ascii_digit()))
    }

    /// Exports guard a formula with an apostrophe.
    fn words(&self, column: &str) -> Option<String> {
        let text = self.text(column)?;
        Some(plain_name(unguarded(text)))
    }

    fn figures(&self, name: &str) -> Option<&str> {
        Some(self.text(name)?.trim_end_matches(['m', '°']).trim_end())
    }

    fn number(&self, name: &str) -> Result<f64, String> {
        let text = self.text(name).unwrap_or_default();
        let number = self.figures(name).and_then(|figures| self.notation.parse(figures));
        number.ok_or_else(|| format!("line {} has {text:?} under {name}; write a plain number there", self.line()))
    }

    fn optional_number(&self, name: &str) -> Result<Option<f64>, String> {
        self.text(name).map(|_| self.number(name)).transpose()
    }

    fn vector(&self, prefix: &str) -> Result<[f64; 3], String> {
        let [x, y, z] = ["x", "y", "z"].map(|axis| self.number(&format!("{prefix}{axis}")));
        Ok([x?, y?, z?])
    }
}
