//! OpenEXR, decoded in parallel, block by block.

use std::io::BufReader;

use exr::block::UncompressedBlock;
use exr::block::reader::ChunksReader;
use exr::meta::attribute::{ChannelList, SampleType as ExrSample};
use exr::prelude::{Compression, Error};
use glam::I64Vec2;
use rayon::prelude::*;

use crate::advice::{Note, Setting};
use crate::terrain::read::error::Problem;
use crate::terrain::read::first_release::PixelWindow;
use crate::terrain::read::grid::check_size;
use crate::terrain::read::header::{Header, Survey};
use crate::terrain::read::interpretation::{Interpretation, Scaled};
use crate::terrain::read::options::{Channel, RawSize, ReadOptions};
use crate::terrain::read::row::{PixelLayout, SampleType};
use crate::terrain::read::source::Source;

/// In order of preference.
const HEIGHT_CHANNELS: [&str; 5] = ["height", "elevation", "r", "y", "z"];
const MAX_DISPLAY_PER_DATA: usize = 256;
const BLOCKS_AT_ONCE: usize = 32;

pub fn read(source: &Source, notes: &mut Vec<Note>) -> Result<Scaled, Problem> {
    let reader = exr::block::read(BufReader::new(source.open()?), false)?;
    let layer = reader.headers().iter().position(|own| !own.deep).ok_or(Problem::Unsupported("a deep EXR".into()))?;
    let (meta, own) = (reader.meta_data().clone(), reader.headers()[layer].clone());
    let stored = RawSize { cols: own.layer_size.width(), rows: own.layer_size.height() };
    check_size(stored)?;
    // The picture is the display window. The data may cover less of it, or more.
    let (display, origin) = (own.shared_attributes.display_window, own.own_attributes.layer_position);
    let size = RawSize { cols: display.size.width(), rows: display.size.height() };
    let [origin, display_origin] = [origin, display.position].map(|at| I64Vec2::new(at.x().into(), at.y().into()));
    let corner = origin - display_origin;
    check_size(size)?;
    if size.cols * size.rows > MAX_DISPLAY_PER_DATA * stored.cols * stored.rows {
        return Err(Problem::ClaimsTooMuch { size, length_bytes: source.length_bytes });
    }
    let plain_bytes = stored.cols * stored.rows * own.channels.bytes_per_pixel;
    source.check_holds(
        size,
        if own.compression == Compression::Uncompressed { plain_bytes } else { 16 * own.chunk_count } as u64,
    )?;

    let channel = pick(&own.channels, source.options.channel)?;
    let sample = match own.channels.list[channel].sample_type {
        ExrSample::F16 => SampleType::F16,
        ExrSample::F32 => SampleType::F32,
        ExrSample::U32 => SampleType::U32,
    };
    let options = ReadOptions { channel: None, ..source.options.clone() };
    let mut survey = Survey::default();
    survey.first_release.window = Some(PixelWindow { corner: corner.as_dvec2(), size: stored });
    let header = Header { size, layout: PixelLayout::native(sample), survey };
    let interpretation = Interpretation::new(header, &source.with_options(&options), notes)?;
    let (mut grid, mut samples_read, mut has_rivals) = (interpretation.grid()?, 0, false);
    let (mut whole, alpha) = (grid.whole(), named(&own.channels, "a"));
    if size != stored || corner != I64Vec2::ZERO {
        (0..size.rows).for_each(|row| whole.row_mut(row).fill(f32::NAN));
    }
    let mut chunks = reader.filter_chunks(false, |_, _, block| block.layer == layer && block.level == (0, 0).into())?;
    source.task.expect_steps(chunks.expected_chunk_count());
    while chunks.len() > 0 {
        source.task.check()?;
        let batch: Vec<_> = chunks.by_ref().take(BLOCKS_AT_ONCE).collect::<Result<_, _>>()?;
        let blocks = batch.into_par_iter().map(|chunk| UncompressedBlock::decompress_chunk(chunk, &meta, false));
        for block in blocks.collect::<Result<Vec<_>, _>>()?.iter().filter(|block| block.index.layer == layer) {
            let lines: Vec<_> = block.lines(&own.channels).collect();
            for row in lines.chunks_exact(own.channels.list.len()) {
                let (line, at) = (&row[channel], row[channel].location.position);
                if at.y() >= stored.rows || at.x() + line.location.sample_count > stored.cols {
                    return Err(Problem::Damaged("a block lies outside the image".into()));
                }
                let start = corner + I64Vec2::new(at.x() as i64, at.y() as i64);
                let [first, end] =
                    [0, line.location.sample_count as i64].map(|col| (start.x + col).clamp(0, size.cols as i64));
                if first < end && (0..size.rows as i64).contains(&start.y) {
                    let shown = &line.value[(first - start.x) as usize * sample.bytes()..];
                    interpretation
                        .converter
                        .convert(shown, &mut whole.row_mut(start.y as usize)[first as usize..end as usize]);
                }
                samples_read += line.location.sample_count;
                has_rivals |=
                    row.iter().any(|other| Some(other.location.channel) != alpha && other.value != line.value);
            }
            source.task.finish_steps(1);
        }
    }
    if samples_read != stored.cols * stored.rows {
        return Err(Problem::Damaged("some of its rows are missing".into()));
    }
    if (has_rivals && source.options.channel.is_none()) || meta.headers.len() > 1 {
        let name = &own.channels.list[channel].name;
        let fact = "The file's channels or parts differ, so it may be a colour picture";
        notes.push(Note::about(&[Setting::Channel], format!("{fact}. Heights are taken from the first {name}.")));
    }
    interpretation.finish(grid, notes)
}

/// A channel's name may follow its layer's, after a dot.
fn named(channels: &ChannelList, wanted: &str) -> Option<usize> {
    let names = || channels.list.iter().map(|channel| channel.name.to_string().to_lowercase());
    names().position(|name| name == wanted).or_else(|| names().position(|name| name.rsplit('.').next() == Some(wanted)))
}

fn pick(channels: &ChannelList, chosen: Option<Channel>) -> Result<usize, Problem> {
    let likeliest = HEIGHT_CHANNELS.iter().find_map(|name| named(channels, name));
    let any = (0..channels.list.len()).find(|&index| Some(index) != named(channels, "a")).unwrap_or(0);
    match chosen {
        None => Ok(likeliest.unwrap_or(any)),
        Some(channel) => named(channels, &channel.to_string()).ok_or(Problem::MissingChannel(channel)),
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::NotSupported(feature) => Self::Unsupported(format!("this kind of EXR ({feature})")),
            other => Self::damaged(other),
        }
    }
}
