//! What an export wrote into a folder, so that the next can remove the files that it has no more use for.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::file_set::FileSet;
use crate::storage::atomic::replaceable;
use crate::storage::text;

/// Hidden, so that no engine imports it.
pub(super) const MANIFEST_FILE: &str = ".exported-files";
const MAX_BYTES: u64 = 64 << 20;

/// The digest of each file, by its path within the folder.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest(BTreeMap<String, String>);

impl Manifest {
    /// One that is missing or damaged lists nothing.
    pub fn read(folder: &Path) -> Self {
        let path = folder.join(MANIFEST_FILE);
        let json = if path.is_file() { text::read(&path, MAX_BYTES).ok() } else { None };
        json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    pub fn add(&mut self, name: &str, digest: String) {
        self.0.insert(name.to_owned(), digest);
    }

    /// Removes the files that `newer` lacks and that are still as they were written. Returns those that stay.
    pub fn remove_stale(&self, folder: &Path, newer: &Self, inputs: &FileSet) -> Vec<PathBuf> {
        // A link, or a drive that ignores case, may give a new file an old name too.
        let current = FileSet::new(newer.0.keys().map(|name| folder.join(name)));
        let mut left = Vec::new();
        for (name, digest) in &self.0 {
            let (name, path) = (Path::new(name), folder.join(name));
            let is_within = name.components().all(|part| matches!(part, Component::Normal(_)));
            if !is_within || !path.is_file() || current.contains(&path) || inputs.contains(&path) {
                continue;
            }
            let is_ours =
                !path.is_symlink() && replaceable(&path).is_ok() && digest_of(&path).is_ok_and(|now| now == *digest);
            if is_ours && fs::remove_file(&path).is_ok() {
                remove_empty_parents(folder, name);
            } else {
                left.push(path);
            }
        }
        left
    }
}

fn remove_empty_parents(folder: &Path, name: &Path) {
    for parent in name.ancestors().skip(1).filter(|parent| !parent.as_os_str().is_empty()) {
        let parent = folder.join(parent);
        // Windows would remove a link to a folder that is not empty.
        if parent.is_symlink() || fs::remove_dir(&parent).is_err() {
            break;
        }
    }
}

pub(super) fn digest_of(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (BufReader::with_capacity(1 << 16, File::open(path)?), Xxh3Default::default());
    loop {
        let bytes = file.fill_buf()?;
        if bytes.is_empty() {
            return Ok(format!("{:016x}", hasher.digest()));
        }
        hasher.update(bytes);
        let count = bytes.len();
        file.consume(count);
    }
}
