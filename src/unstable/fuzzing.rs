//! Feeds any bytes to each parser. The fuzz targets and the seeded tests share these. A panic is a finding.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

use crate::project::{self, Document, HeightSource, TerrainSource};
use crate::solve::LoadedTerrain;
use crate::task::Task;
use crate::terrain::{Heightmap, ReadOptions, read_heightmap};

fn with_file<T>(name: &str, bytes: &[u8], work: impl FnOnce(PathBuf) -> T) -> T {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    std::fs::write(folder.path().join(name), bytes).expect("it can be written to");
    work(folder.path().join(name))
}

/// The first byte picks the file's name. Returns whether it was read, as the others do.
pub fn heightmap(bytes: &[u8]) -> bool {
    const NAMES: [&str; 6] = ["a.asc", "a.raw", "a.r16", "N42E001.hgt", "a.tga", "a"];
    let Some((&pick, content)) = bytes.split_first() else { return false };
    let options =
        ReadOptions { fill_voids: (pick & 64 != 0).then_some(20), smooth: pick & 128 != 0, ..ReadOptions::default() };
    let reading = with_file(NAMES[usize::from(pick % 64) % NAMES.len()], content, |path| {
        read_heightmap(&path, &options, &Task::default())
    });
    let reading = reading.inspect_err(|error| assert!(!error.to_string().contains("decoder gave up"), "{error}"));
    reading.inspect(|read| assert!(!read.heightmap.samples().iter().any(|height_m| height_m.is_infinite()))).is_ok()
}

/// What opens must save, and open again the same.
pub fn project(bytes: &[u8]) -> bool {
    with_file("a.switchback", bytes, |path| {
        let Ok(mut opened) = project::open(&path, &Default::default()) else { return false };
        opened.document.upgrade(None);
        let reopened = saved_and_opened(&opened.document, &path);
        assert!((&reopened.places, &reopened.roads) == (&opened.document.places, &opened.document.roads));
        true
    })
}

/// What is imported must give a project that opens.
pub fn import(bytes: &[u8]) -> bool {
    let mut document = Document::new(TerrainSource::new(HeightSource::file("a.r32".as_ref()), ReadOptions::default()));
    let terrain =
        LoadedTerrain::of(&document.terrain, Arc::new(Heightmap::from_fn(9, 9, DVec2::splat(32.0), |at| at.x / 9.0)));
    with_file("a", bytes, |path| {
        let Ok(imported) = crate::import::import(&path, &document, &terrain, None, "track") else { return false };
        imported.edit.apply(&mut document);
        assert_eq!(saved_and_opened(&document, &path).places, document.places);
        true
    })
}

fn saved_and_opened(document: &Document, path: &Path) -> Document {
    project::save(document, path).expect("it saves");
    project::open(path, &Default::default()).expect("it opens again").document
}
