//! Why a heightmap could not be read, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

use super::limits::MAX_SIDE;
use super::options::InvalidOption;
use super::{Channel, RawFormat, RawSize};
use crate::task::Cancelled;

/// Its message names the file, the cause and the fix.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {problem}", path.display())]
pub struct ReadError {
    path: PathBuf,
    problem: Problem,
}

impl ReadError {
    pub(super) fn new(path: &Path, problem: Problem) -> Self {
        Self { path: path.to_owned(), problem }
    }

    /// Whether the file might be read with other [`ReadOptions`](super::ReadOptions).
    pub fn depends_on_options(&self) -> bool {
        matches!(
            self.problem,
            Problem::InvalidOption(_)
                | Problem::RawLayoutUnknown { .. }
                | Problem::SidecarMismatch { .. }
                | Problem::UnknownFormat
                | Problem::RawSizeMismatch { .. }
                | Problem::MissingChannel(_)
                | Problem::NotEncodedColour
                | Problem::AlreadyMetres
        )
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self.problem, Problem::Cancelled(_))
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    InvalidOption(#[from] InvalidOption),
    #[error("{0}; check the path and its permissions")]
    Io(#[from] io::Error),
    #[error("it is a folder or a device; name a heightmap file")]
    NotAFile,
    #[error("the file is empty; export or copy it again")]
    Empty,
    #[error("the file is damaged or cut short ({0}); export or copy it again")]
    Damaged(String),
    #[error("{0} is not supported; convert it to a 16-bit PNG or a plain TIFF, as gdal_translate IN OUT.tif does")]
    Unsupported(String),
    #[error(
        "the format is not recognised; a heightmap is a PNG, TIFF, EXR, JPEG, BMP, TGA, ASCII grid or SRTM tile, or RAW, for which give --raw-size and --raw-format"
    )]
    UnknownFormat,
    #[error("it has {0} samples, and a map needs at least 2x2; export a larger area")]
    TooSmall(RawSize),
    #[error("it claims {0} samples, and the limit is {MAX_SIDE} a side; crop it or lower its resolution")]
    TooLarge(RawSize),
    #[error("it claims {size} samples, more than its {length_bytes} bytes can hold; export or copy it again")]
    ClaimsTooMuch { size: RawSize, length_bytes: u64 },
    #[error("there is not enough memory for {0} samples; crop it or lower its resolution")]
    OutOfMemory(RawSize),
    #[error("another program is still writing it; try again when that is done")]
    StillWritten,
    #[error("{0}")]
    Text(String),
    #[error("it could not be unpacked into the temporary folder ({0}); make room there, or unpack it yourself")]
    Unpacking(io::Error),
    #[error("it unpacks to more than any heightmap; name the heightmap itself")]
    UnpacksTooLarge,
    #[error(
        "its {length_bytes} bytes fit no layout that is clearly ground; give --raw-size WxH, and --raw-format if need be"
    )]
    RawLayoutUnknown { length_bytes: u64 },
    #[error(
        "it has {length_bytes} bytes, but the JSON file beside it says {size} samples; correct that, or give --raw-size"
    )]
    SidecarMismatch { length_bytes: u64, size: RawSize },
    #[error("it has {length_bytes} bytes, which is not {size} {format} samples; correct --raw-size or --raw-format")]
    RawSizeMismatch { length_bytes: u64, size: RawSize, format: RawFormat },
    #[error("it has no channel {0}; choose another --channel or leave it out")]
    MissingChannel(Channel),
    #[error("--encoding needs an 8-bit colour image, and this is not one; leave the flag out")]
    NotEncodedColour,
    #[error("its heights are in metres already, not from 0 to 1; leave out --height-range")]
    AlreadyMetres,
}

impl Problem {
    pub fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}
