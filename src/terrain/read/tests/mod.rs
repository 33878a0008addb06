mod ascii;
mod doubts;
mod options;
mod others;
mod placed;
mod png;
mod raw;
mod tiff;
mod tiles;

use clap::Parser;

use std::path::Path;

use super::*;
use crate::advice::Note;
use crate::cli::flag_of;
use crate::task::Task;

#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    options: ReadOptions,
}

fn parse_flags(flags: &str) -> Result<ReadOptions, clap::Error> {
    CommandLine::try_parse_from(["switchback"].into_iter().chain(flags.split_whitespace())).map(|line| line.options)
}

fn read_with(name: &str, content: &[u8], options: &ReadOptions, task: &Task) -> Result<Reading, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    read_heightmap(&folder.path().join(name), options, task)
}

fn reading(name: &str, content: &[u8], flags: &str) -> Reading {
    read_with(name, content, &parse_flags(flags).unwrap(), &Task::default()).unwrap()
}

#[track_caller]
fn assert_refused(name: &str, content: &[u8], flags: &str, cause: &str) {
    let message = read_with(name, content, &parse_flags(flags).unwrap(), &Task::default()).map(drop).unwrap_err();
    let message = Note::of_error(&message).worded(flag_of);
    assert!(message.contains(name) && message.contains(cause), "{message}");
}

/// Reads the first of some files in one folder.
fn among(files: &[(&str, &[u8])], flags: &str) -> Reading {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .filter(|(name, _)| *name != ".")
        .for_each(|(name, content)| std::fs::write(folder.path().join(name), content).unwrap());
    read_heightmap(&folder.path().join(files[0].0), &parse_flags(flags).unwrap(), &Task::default()).unwrap()
}

impl Reading {
    fn north_first(&self) -> Vec<f32> {
        (0..self.heightmap.rows()).rev().flat_map(|row| self.heightmap.row(row)).copied().collect()
    }

    fn mentions(&self, text: &str) -> bool {
        self.notes.iter().any(|note| note.worded(flag_of).contains(text))
    }
}

/// A valid 2×2 file of each format.
fn small_files() -> [(&'static str, Vec<u8>); 7] {
    [
        ("a.png", png::grey16(2, &[1, 2, 3, 4])),
        ("a.tif", tiff::floats_in_feet()),
        ("a.r32", vec![0; 16]),
        ("a.asc", b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n".into()),
        ("a.exr", others::exr_of(&[("Y", 1.5)])),
        ("a.bmp", others::picture(2, ::image::ImageFormat::Bmp)),
        ("a.zip", others::zipped(&[("a.r32", &[0; 16])])),
    ]
}

/// Hills with a little roughness, north row first.
fn hills_m(cols: usize, rows: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(1);
    let at = |index: usize| {
        300.0 + 120.0 * ((index % cols) as f32 / 17.0).sin() * ((index / cols) as f32 / 23.0).cos() + 0.3 * random.f32()
    };
    (0..cols * rows).map(at).collect()
}

fn r32(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[test]
fn missing_files_folders_and_empty_files_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let message =
        |path: &Path| read_heightmap(path, &ReadOptions::default(), &Task::default()).unwrap_err().to_string();
    assert!(message(&folder.path().join("absent.png")).contains("absent.png"));
    assert!(message(folder.path()).contains("folder"));
    assert_refused("empty.png", b"", "", "is empty");
}

#[test]
fn content_outranks_the_extension() {
    assert_eq!(
        reading("a.raw", &png::grey16(2, &[1, 2, 3, 4]), "--height-range 0,65535").north_first(),
        [1., 2., 3., 4.]
    );
    assert_refused("photo.raw", b"\xff\xd8\xff\xe0 jfif", "", "damaged");
}

#[test]
fn a_file_that_is_not_plainly_ground_is_not_read_as_raw() {
    assert_refused("a.bin", &[0; 18], "", "not recognised");
    assert_refused("notes", "no heights here. ".repeat(34).as_bytes(), "", "not recognised");
    assert_refused("a.png", &[0; 18], "", "does not start like");
}

#[test]
fn every_format_reports_progress_and_can_be_cancelled() {
    for (name, content) in small_files() {
        let task = Task::default();
        read_with(name, &content, &ReadOptions::default(), &task).unwrap();
        assert_eq!(task.progress(), 1.0);
        task.cancel();
        assert!(read_with(name, &content, &ReadOptions::default(), &task).unwrap_err().is_cancelled());
    }
}

#[test]
fn a_cut_or_damaged_file_is_refused_by_name_or_reads_without_infinities() {
    for (name, content) in small_files() {
        for index in 0..content.len() {
            let mut damaged = content.clone();
            damaged[index] ^= 0xff;
            for variant in [&damaged, &content[..index]] {
                match read_with(name, variant, &ReadOptions::default(), &Task::default()) {
                    Ok(reading) => assert!(!reading.north_first().iter().any(|height_m| height_m.is_infinite())),
                    Err(error) => assert!(error.to_string().contains(name)),
                }
            }
        }
    }
}
