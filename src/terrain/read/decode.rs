//! Hands a file to its format's decoder, and a container's files to theirs.

use std::path::PathBuf;

use super::archive;
use super::error::Problem;
use super::formats::{ascii, ehdr, exr, hgt, picture, png, raw, terragen, tiff, vrt, xyz};
use super::interpretation::Scaled;
use super::limits::MAX_SIDE;
use super::sniffing::{HeightmapFormat, is_heightmap_name};
use super::source::Source;
use super::survey::sidecar;
use super::tiles::{self, Tile};
use crate::advice::{Note, Setting};
use crate::quantity::units;

pub struct Decoded {
    pub scaled: Scaled,
    pub format: String,
}

pub fn decode(source: &Source, notes: &mut Vec<Note>) -> Result<Decoded, Problem> {
    let format = HeightmapFormat::of(source)?;
    let scaled = match format {
        HeightmapFormat::Png => png::read(source, notes),
        HeightmapFormat::Tiff => tiff::read(source, notes),
        HeightmapFormat::Exr => exr::read(source, notes),
        HeightmapFormat::Picture(kind) => picture::read(source, kind, notes),
        HeightmapFormat::AsciiGrid => ascii::read(source, notes),
        HeightmapFormat::Xyz => xyz::read(source, notes),
        HeightmapFormat::Hgt => hgt::read(source, notes),
        HeightmapFormat::Ehdr => ehdr::read(source, notes),
        HeightmapFormat::Terragen => terragen::read(source, notes),
        HeightmapFormat::Vrt => vrt::read(source, |part| Ok(decode(part, &mut Vec::new())?.scaled), notes),
        HeightmapFormat::Raw(named) => raw::read(source, named, notes),
        HeightmapFormat::Unnamed => raw::read_unnamed(source, notes),
        HeightmapFormat::Zip | HeightmapFormat::Gzip | HeightmapFormat::Tar | HeightmapFormat::Folder => {
            return decode_container(source, format, notes);
        }
    }?;
    let is_scale_unknown = scaled.header.survey.placement.is_none() && source.options.cell_size.is_none();
    if is_scale_unknown && matches!(format, HeightmapFormat::Png | HeightmapFormat::Tiff | HeightmapFormat::Picture(_))
    {
        sidecar::world_file(source)?;
    }
    if !matches!(format, HeightmapFormat::Raw(_))
        && (source.options.raw_size.is_some() || source.options.raw_format.is_some())
    {
        let text = "The file has a header of its own, so the RAW size and format are ignored.";
        notes.push(Note::about(&[Setting::RawSize, Setting::RawFormat], text));
    }
    Ok(Decoded { format: format!("{}, {}", format.name(), scaled.header.layout), scaled })
}

fn decode_container(source: &Source, format: HeightmapFormat, notes: &mut Vec<Note>) -> Result<Decoded, Problem> {
    let scratch;
    let files = if format == HeightmapFormat::Folder {
        let paths = source.path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, Problem>>()?;
        paths.into_iter().filter(|path| path.is_file() && is_heightmap_name(path)).collect()
    } else {
        scratch = tempfile::tempdir().map_err(Problem::Unpacking)?;
        archive::unpack(source, format, scratch.path())?
    };
    let inner = decode_files(source, format, files, notes)?;
    Ok(Decoded { format: format!("{}, in {}", inner.format, format.name()), ..inner })
}

fn decode_files(
    source: &Source,
    format: HeightmapFormat,
    files: Vec<PathBuf>,
    notes: &mut Vec<Note>,
) -> Result<Decoded, Problem> {
    let (count, sets) = (files.len(), tiles::sets_of(files));
    let alike = sets.first().ok_or(Problem::NoHeightmapWithin)?;
    if alike.len() > 1
        && let Some(joined) = decode_tiles(source, alike, notes)?
    {
        return Ok(joined);
    }
    let bytes = |path: &&PathBuf| path.metadata().map_or(0, |facts| facts.len());
    let rivals = sets.iter().map(|set| &set[0]).filter(|path| is_heightmap_name(path));
    let largest = rivals.rev().max_by_key(bytes).unwrap_or(&alike[0]);
    if count > 1 {
        if format == HeightmapFormat::Folder && alike.len() > 1 {
            return Err(Problem::NotTiles);
        }
        let name = largest.file_name().unwrap_or_default().display();
        notes.push(format!("It holds {count} files, and the largest, {name}, is read.").into());
    }
    let mut inner = source.inner(largest)?;
    inner.was_gzipped = format == HeightmapFormat::Gzip;
    decode(&inner, notes)
}

/// `None` if neither their names nor their headers place them.
fn decode_tiles(source: &Source, paths: &[PathBuf], notes: &mut Vec<Note>) -> Result<Option<Decoded>, Problem> {
    let (mut all, mut format, mut samples) = (Vec::new(), String::new(), 0);
    source.task.expect_steps(paths.len());
    for path in paths {
        let (task, mut own_notes) = (source.task.subtask(), Vec::new());
        let decoded = source.part(path, &task).and_then(|part| decode(&part, &mut own_notes));
        let Decoded { scaled, format: own_format } = match decoded {
            Err(problem) if !all.is_empty() => return Err(problem.in_part(path)),
            other => other?,
        };
        samples += scaled.heightmap.samples().len();
        let tile = Tile::new(path, scaled);
        if all.is_empty() {
            if !tile.is_placed() {
                return Ok(None);
            }
            format = own_format;
            notes.extend(own_notes);
        }
        if samples > 2 * MAX_SIDE * MAX_SIDE {
            return Err(Problem::UnpacksTooLarge);
        }
        all.push(tile);
        source.task.finish_steps(1);
    }
    let mosaic = tiles::arrange(all, notes)?;
    let format = format!("{} of {format}", units::count(mosaic.pieces.len(), "tile"));
    Ok(Some(Decoded { scaled: mosaic.join(source, notes)?, format }))
}
