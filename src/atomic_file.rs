//! Writing a file so that it is always either the old one or the new one, whole.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}; check that its folder exists, can be written to and has room", path.display())]
pub struct WriteError {
    pub path: PathBuf,
    pub cause: io::Error,
}

pub fn write_atomically(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
    let write = || {
        // Renaming onto a link would replace the link, and onto a device, the device.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if target.exists() && !target.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut out = BufWriter::with_capacity(1 << 16, AtomicWriteFile::open(target)?);
        content(&mut out)?;
        out.into_inner()?.commit()
    };
    write().map_err(|cause| WriteError { path: path.to_owned(), cause })
}

/// Whether two paths lead to one existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
