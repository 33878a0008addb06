//! A heightmap in a ZIP or gzip file, which is unpacked into a temporary folder with its sidecars.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::limits::MAX_SIDE;
use super::{Problem, Source};

/// The largest map in doubles.
const MAX_BYTES: u64 = 8 * (MAX_SIDE as u64).pow(2);
const STEP_BYTES: u64 = 8 << 20;
const MAX_SIDECAR_BYTES: u64 = 1 << 28;
const SIDECARS: [&str; 7] = ["msk", "prj", "tfw", "tifw", "wld", "xml", "json"];

/// Returns the heightmap's path in `folder`.
pub(super) fn unzip(source: &Source, folder: &Path, notes: &mut Vec<String>) -> Result<PathBuf, Problem> {
    let mut archive = ZipArchive::new(BufReader::new(source.open()?))?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        // Only the last part of a name is used, so nothing is written outside the folder.
        let name = member.enclosed_name().and_then(|path| path.file_name().map(PathBuf::from));
        members.extend(name.filter(|_| member.is_file()).map(|name| Member { index, name, bytes: member.size() }));
    }
    let (sidecars, others): (Vec<Member>, Vec<Member>) = members.into_iter().partition(Member::is_sidecar);
    let largest = others.iter().rev().max_by_key(|member| member.bytes).ok_or(Problem::UnknownFormat)?;
    if largest.bytes > MAX_BYTES {
        return Err(Problem::UnpacksTooLarge);
    }
    if others.len() > 1 {
        notes.push(format!(
            "The archive holds {} files, and the largest, {}, is read.",
            others.len(),
            largest.name.display()
        ));
    }
    let is_its_own =
        |member: &&Member| member.name.file_prefix() == largest.name.file_prefix() && member.bytes < MAX_SIDECAR_BYTES;
    for member in sidecars.iter().filter(is_its_own).take(SIDECARS.len()).chain([largest]) {
        unpack(source, archive.by_index(member.index)?.take(member.bytes + 1), &folder.join(&member.name))?;
    }
    Ok(folder.join(&largest.name))
}

pub(super) fn gunzip(source: &Source, folder: &Path) -> Result<PathBuf, Problem> {
    let path = folder.join(source.path.file_stem().unwrap_or("heights".as_ref()));
    unpack(source, flate2::read::MultiGzDecoder::new(source.open()?), &path).map(|()| path)
}

struct Member {
    index: usize,
    name: PathBuf,
    bytes: u64,
}

impl Member {
    fn is_sidecar(&self) -> bool {
        self.name.extension().is_some_and(|own| SIDECARS.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
    }
}

fn unpack(source: &Source, mut packed: impl Read, path: &Path) -> Result<(), Problem> {
    let (mut file, mut step) = (File::create(path).map_err(Problem::Unpacking)?, Vec::new());
    for _ in 0..MAX_BYTES.div_ceil(STEP_BYTES) {
        source.task.check()?;
        step.clear();
        if packed.by_ref().take(STEP_BYTES).read_to_end(&mut step).map_err(Problem::damaged)? == 0 {
            return Ok(());
        }
        io::Write::write_all(&mut file, &step).map_err(Problem::Unpacking)?;
    }
    Err(Problem::UnpacksTooLarge)
}

impl From<zip::result::ZipError> for Problem {
    fn from(error: zip::result::ZipError) -> Self {
        match error {
            zip::result::ZipError::UnsupportedArchive(_) => Self::Unsupported(format!("this ZIP ({error})")),
            other => Self::damaged(other),
        }
    }
}
