//! Writing a file so that it is always either the old one or the new one, whole.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}; {}", path.display(), self.advice())]
pub struct WriteError {
    pub path: PathBuf,
    pub cause: io::Error,
}

#[derive(Debug, thiserror::Error)]
#[error("it is marked read-only")]
struct ReadOnly;

impl WriteError {
    fn advice(&self) -> &'static str {
        match self.cause.get_ref().is_some_and(|cause| cause.is::<ReadOnly>()) {
            true => "check it out of version control, or make it writable",
            false => "check that its folder exists, can be written to and has room",
        }
    }

    /// For `map_err`.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self { path: path.to_owned(), cause }
    }
}

/// What to rename a new file onto, so that it takes the place of the one at `path`.
pub fn replaceable(path: &Path) -> io::Result<PathBuf> {
    // Renaming onto a link would replace the link, and onto a device, the device.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    match target.metadata() {
        Ok(facts) if !facts.is_file() => Err(io::Error::other("it is not a regular file")),
        // A rename would get past this, since it needs only the folder's permission.
        Ok(facts) if facts.permissions().readonly() => Err(io::Error::other(ReadOnly)),
        _ => Ok(target),
    }
}

pub fn write_atomically(
    path: &Path,
    content: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> io::Result<()>,
) -> Result<(), WriteError> {
    stage(path, content)?.commit().map_err(WriteError::at(path))
}

/// The file that is replaced is kept, with `.bak` added to its name. Saving the same again leaves that alone,
/// and so does a save that fails.
pub fn write_with_backup(path: &Path, content: &[u8]) -> Result<(), WriteError> {
    let (new, backup_path) = (stage(path, |out| out.write_all(content))?, path.with_added_extension("bak"));
    let old = std::fs::read(path).ok().filter(|old| old != content);
    let backup = old.map(|old| stage(&backup_path, |out| out.write_all(&old))).transpose()?;
    new.commit().map_err(WriteError::at(path))?;
    backup.map_or(Ok(()), AtomicWriteFile::commit).map_err(WriteError::at(&backup_path))
}

/// Writes the new file beside the old. Unless it is committed, it vanishes.
fn stage(
    path: &Path,
    content: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> io::Result<()>,
) -> Result<AtomicWriteFile, WriteError> {
    let write = || {
        let mut out = BufWriter::with_capacity(1 << 16, AtomicWriteFile::open(replaceable(path)?)?);
        content(&mut out)?;
        Ok(out.into_inner()?)
    };
    write().map_err(WriteError::at(path))
}

/// Whether two paths lead to one existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level");
        ["first", "second", "second"].iter().for_each(|text| write_with_backup(&path, text.as_bytes()).unwrap());
        let full =
            write_atomically(&path, |out| out.write_all(&[7; 1 << 17]).and(Err(io::ErrorKind::StorageFull.into())));
        assert!(full.unwrap_err().to_string().contains("has room"));
        let contents = ["level", "level.bak"].map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
        assert!(contents == ["second", "first"] && folder.path().read_dir().unwrap().count() == 2);
    }

    #[test]
    fn a_refused_save_leaves_the_backup() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level");
        ["first", "second"].iter().for_each(|text| write_with_backup(&path, text.as_bytes()).unwrap());
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&path, permissions).unwrap();
        assert!(write_with_backup(&path, b"third").unwrap_err().to_string().contains("read-only"));
        assert_eq!(std::fs::read_to_string(folder.path().join("level.bak")).unwrap(), "first");
    }
}
