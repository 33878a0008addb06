//! Finds where each tile of a set belongs, by its georeferencing or by a name such as `land_x0_y1.png`.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2, UVec2};

use super::error::Problem;
use super::first_release::PixelWindow;
use super::interpretation::Scaled;
use super::mosaic::{Mosaic, MosaicPart};
use super::options::RawSize;
use super::row::Scale;
use super::sniffing::is_heightmap_name;
use super::survey::placement::Placement;
use crate::advice::Note;
use crate::quantity::units;
use crate::terrain::Heightmap;

/// Rows of tiles are counted from the north, unless their seams are this many times smoother the other way.
const CLEAR_MARGIN: f64 = 3.0;

pub struct Tile {
    name: String,
    /// Its column and row among the tiles.
    index: Option<UVec2>,
    part: Scaled,
}

/// A name's place in its set, and the rest of the name, which the set shares.
struct TileName {
    index: UVec2,
    family: String,
}

impl TileName {
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let mut words: Vec<&str> = name.split(['_', '-', '.', ' ']).collect();
        let mut take = |axis: char| {
            let number = |word: &str| word.strip_prefix(axis)?.parse::<u16>().ok();
            let at = words.iter().rposition(|word| number(word).is_some())?;
            number(words.remove(at)).map(u32::from)
        };
        Some(Self { index: UVec2::new(take('x')?, take('y')?), family: words.join("_") })
    }
}

/// The files by type and family, the likeliest set first and the largest of each set first.
pub fn sets_of(mut files: Vec<PathBuf>) -> Vec<Vec<PathBuf>> {
    let bytes = |path: &PathBuf| path.metadata().map_or(0, |facts| facts.len());
    let key = |path: &PathBuf| {
        (path.extension().map(std::ffi::OsStr::to_ascii_lowercase), TileName::of(path).map(|name| name.family))
    };
    files.sort_by_cached_key(|path| (key(path), Reverse(bytes(path)), path.clone()));
    let mut sets: Vec<Vec<PathBuf>> = files.chunk_by(|a, b| key(a) == key(b)).map(<[_]>::to_vec).collect();
    // A lone file beside a set of tiles is more likely a preview or an export than the map.
    let weight = |set: &[PathBuf]| set.iter().map(bytes).sum::<u64>() * if set.len() > 1 { 2 } else { 1 };
    let is_named = |set: &[PathBuf]| set.len() > 1 && TileName::of(&set[0]).is_some();
    sets.sort_by_cached_key(|set| (!is_heightmap_name(&set[0]), !is_named(set), Reverse(weight(set))));
    sets
}

impl Tile {
    pub fn new(path: &Path, part: Scaled) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Self { name, index: TileName::of(path).map(|name| name.index), part }
    }

    pub fn is_placed(&self) -> bool {
        self.index.is_some() || self.part.header.survey.placement.is_some()
    }
}

/// The first tile speaks for all.
pub fn arrange(tiles: Vec<Tile>, notes: &mut Vec<Note>) -> Result<Mosaic, Problem> {
    let mut header = tiles[0].part.header.clone();
    let pieces = match &header.survey.placement {
        Some(placement) => by_placement(tiles, placement, header.survey.scale, notes),
        None => by_name(tiles, header.survey.starts_south, notes)?,
    };
    let [min, max] = MosaicPart::bounds_of(&pieces).map(DVec2::round);
    let first = (pieces[0].mosaic_from_pixel.translation - min).round();
    header.survey.first_release.window = Some(PixelWindow { corner: first, size: header.size });
    header.size = RawSize { cols: (max - min).x as usize, rows: (max - min).y as usize };
    if let Some(placement) = &mut header.survey.placement {
        placement.model_from_pixel *= DAffine2::from_translation(min);
    }
    let shifted = |piece: MosaicPart| MosaicPart {
        mosaic_from_pixel: DAffine2::from_translation(-min) * piece.mosaic_from_pixel,
        ..piece
    };
    Ok(Mosaic { header, pieces: pieces.into_iter().map(shifted).collect() })
}

fn by_placement(tiles: Vec<Tile>, first: &Placement, scale: Option<Scale>, notes: &mut Vec<Note>) -> Vec<MosaicPart> {
    let (mut pieces, mut left_out) = (Vec::<MosaicPart>::new(), Vec::new());
    for Tile { name, part, .. } in tiles {
        let placement = part.header.survey.placement.as_ref().filter(|own| own.system.is_same_as(&first.system));
        let to_first = placement.map(|own| first.model_from_corner().inverse() * own.model_from_corner());
        let rescale = part.header.survey.scale.unwrap_or(Scale::METRES).relative_to(scale.unwrap_or(Scale::METRES));
        let piece = to_first
            .filter(DAffine2::is_finite)
            .map(|to_first| MosaicPart { rescale, ..MosaicPart::new(part, to_first) });
        // A download often has other layers of the same ground, such as a count of observations.
        match piece.filter(|piece| !pieces.iter().any(|other| piece.mostly_covers(other))) {
            Some(piece) => pieces.push(piece),
            None => left_out.push(name),
        }
    }
    if let Some(name) = left_out.first() {
        let count = units::count(left_out.len(), "file");
        notes.push(
            format!("Left out {count}, such as {name}, in another coordinate system or of the same ground.").into(),
        );
    }
    pieces
}

fn by_name(tiles: Vec<Tile>, starts_south: bool, notes: &mut Vec<Note>) -> Result<Vec<MosaicPart>, Problem> {
    let size = tiles[0].part.header.size;
    if let Some(odd) = tiles.iter().find(|tile| tile.part.header.size != size) {
        let [first, odd] = [&tiles[0], odd].map(|tile| format!("{} has {} samples", tile.name, tile.part.header.size));
        return Err(Problem::Text(format!("{first}, but {odd}; export all tiles at one size")));
    }
    let [east, south, north] = [TileSide::East, TileSide::South, TileSide::North].map(|side| seam_steps(&tiles, side));
    let total = |steps: &[f64]| steps.iter().sum::<f64>();
    let [usual, other] = if starts_south { [&north, &south] } else { [&south, &north] }.map(|steps| total(steps));
    let counts_north = starts_south != (CLEAR_MARGIN * other < usual);
    if counts_north != starts_south {
        notes.push("The tiles' rows are taken in reverse order, since that is how their edges meet.".into());
    }
    // Gaea and World Machine may repeat each edge in both of its tiles.
    let seams = [east, if counts_north { north } else { south }].concat();
    let overlap = f64::from(!seams.is_empty() && seams.iter().all(|&step| step == 0.0));
    let stride = (size.as_dvec2() - overlap) * DVec2::new(1.0, if counts_north { -1.0 } else { 1.0 });
    let piece = |Tile { index, part, .. }| {
        MosaicPart::new(part, DAffine2::from_translation(index.unwrap_or_default().as_dvec2() * stride))
    };
    Ok(tiles.into_iter().map(piece).collect())
}

#[derive(Clone, Copy, PartialEq)]
enum TileSide {
    East,
    South,
    North,
}

/// The steps in height across every seam, if the tile with the next index lies on this side.
fn seam_steps(tiles: &[Tile], side: TileSide) -> Vec<f64> {
    let across = |own: &Heightmap, next: &Heightmap| -> Vec<f32> {
        let (last_col, last_row) = (own.cols() - 1, own.rows() - 1);
        match side {
            TileSide::East => (0..=last_row).map(|row| own.sample(last_col, row) - next.sample(0, row)).collect(),
            TileSide::South => (0..=last_col).map(|col| own.sample(col, 0) - next.sample(col, last_row)).collect(),
            TileSide::North => (0..=last_col).map(|col| own.sample(col, last_row) - next.sample(col, 0)).collect(),
        }
    };
    let step = if side == TileSide::East { UVec2::X } else { UVec2::Y };
    let seams = tiles.iter().filter_map(|own| {
        let next = tiles.iter().find(|other| other.index == own.index.map(|index| index + step))?;
        Some(across(&own.part.heightmap, &next.part.heightmap))
    });
    seams.flatten().filter(|step| !step.is_nan()).map(|step| step.abs().into()).collect()
}
