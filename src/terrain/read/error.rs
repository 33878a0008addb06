//! Why a heightmap could not be read, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

use super::limits::MAX_SIDE;
use super::options::InvalidOption;
use super::options::{Channel, RawFormat, RawSize};
use crate::advice::Cure;
use crate::advice::Setting;
use crate::task::Cancelled;

/// Its message names the file, the cause and the fix.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {problem}", path.display())]
pub struct ReadError {
    path: PathBuf,
    problem: Problem,
    #[source]
    cure: Cure,
}

impl ReadError {
    pub(super) fn new(path: &Path, problem: Problem) -> Self {
        Self { path: path.to_owned(), cure: Cure(problem.settings()), problem }
    }

    /// Whether the file might be read with other [`ReadOptions`](super::ReadOptions).
    pub fn depends_on_options(&self) -> bool {
        !self.cure.0.is_empty() || matches!(self.problem, Problem::InvalidOption(_))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self.problem, Problem::Cancelled(_))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    InvalidOption(#[from] InvalidOption),
    #[error("{0}; check the path and its permissions")]
    Io(#[from] io::Error),
    #[error("it is a device or a pipe; name a heightmap file")]
    NotAFile,
    #[error("it is a folder or an archive with no heightmap in it; name a heightmap file")]
    NoHeightmapWithin,
    #[error("it holds several heightmaps that are neither georeferenced nor named as tiles (_x0_y0); name one of them")]
    NotTiles,
    #[error("in its part {name}, {problem}")]
    InPart { name: String, problem: Box<Problem> },
    #[error("the file is empty; export or copy it again")]
    Empty,
    #[error("the file is damaged or cut short ({0}); export or copy it again")]
    Damaged(String),
    #[error("{0} is not supported; convert it to a 16-bit PNG or a plain TIFF, as gdal_translate IN OUT.tif does")]
    Unsupported(String),
    #[error(
        "the format is not recognised; a heightmap is a PNG, TIFF, EXR, JPEG, BMP, TGA, ASCII or XYZ grid, BIL, FLT, VRT, Terragen file or SRTM tile, or RAW, for which give its size and format"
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
    #[error("its {length_bytes} bytes fit no layout that is clearly ground; give its size, and its format if need be")]
    RawLayoutUnknown { length_bytes: u64 },
    #[error(
        "it has {length_bytes} bytes, but the JSON file beside it says {size} samples; correct that, or give its size"
    )]
    SidecarMismatch { length_bytes: u64, size: RawSize },
    #[error("it has {length_bytes} bytes, which is not {size} {format} samples; correct the size or the format")]
    RawSizeMismatch { length_bytes: u64, size: RawSize, format: RawFormat },
    #[error("it has no channel {0}; choose another or leave it out")]
    MissingChannel(Channel),
    #[error("an encoding needs an 8-bit colour image, and this is not one; leave it out")]
    NotEncodedColour,
    #[error("its heights are in metres already, not from 0 to 1; leave out the height range")]
    AlreadyMetres,
}

impl Problem {
    fn settings(&self) -> &'static [Setting] {
        match self {
            Self::InvalidOption(option) => option.settings(),
            Self::UnknownFormat | Self::RawLayoutUnknown { .. } | Self::RawSizeMismatch { .. } => {
                &[Setting::RawSize, Setting::RawFormat]
            }
            Self::SidecarMismatch { .. } => &[Setting::RawSize],
            Self::MissingChannel(_) => &[Setting::Channel],
            Self::NotEncodedColour => &[Setting::Encoding],
            Self::AlreadyMetres => &[Setting::HeightRange],
            Self::InPart { problem, .. } => problem.settings(),
            _ => &[],
        }
    }

    pub fn in_part(self, path: &Path) -> Self {
        match self {
            Self::Cancelled(_) => self,
            _ => {
                Self::InPart { name: path.file_name().unwrap_or_default().display().to_string(), problem: self.into() }
            }
        }
    }

    pub fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl From<zip::result::ZipError> for Problem {
    fn from(error: zip::result::ZipError) -> Self {
        match error {
            zip::result::ZipError::UnsupportedArchive(_) => Self::Unsupported(format!("this ZIP ({error})")),
            other => Self::damaged(other),
        }
    }
}
