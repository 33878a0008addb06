//! Reading a file whole, when it may be a heightmap or a device that was named by mistake.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// `None` if it has more than `max_bytes`.
pub fn read(path: &Path, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe or a device claims no length, so the read has a limit too.
    let fits =
        file.metadata()?.len() <= max_bytes && file.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 <= max_bytes;
    Ok(fits.then_some(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_up_to_the_limit_and_an_endless_one_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "four").unwrap();
        assert_eq!([4, 3].map(|max_bytes| read(file.path(), max_bytes).unwrap()), [Some(b"four".into()), None]);
        #[cfg(unix)]
        assert_eq!(read("/dev/zero".as_ref(), 4).unwrap(), None);
    }
}
