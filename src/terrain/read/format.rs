//! Telling a file's format from its first bytes and its extension.

use std::io::Read;

use super::{Problem, RawFormat, Source};

pub(super) enum Format {
    Png,
    Tiff,
    /// With the sample type, where the extension names one.
    Raw(Option<RawFormat>),
}

impl Format {
    pub fn of(source: &Source) -> Result<Self, Problem> {
        let mut start = Vec::new();
        source.open()?.take(16).read_to_end(&mut start)?;
        if start.starts_with(b"\x89PNG\r\n\x1a\n") {
            return Ok(Self::Png);
        }
        if [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"].iter().any(|signature| start.starts_with(*signature)) {
            return Ok(Self::Tiff);
        }
        // RAW samples can spell a signature by chance, so --raw-format overrules this test.
        if let Some(name) = unsupported_format(&start).filter(|_| source.options.raw_format.is_none()) {
            return Err(Problem::Unsupported(name.into()));
        }

        let extension = source.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "raw" => Ok(Self::Raw(None)),
            "r8" => Ok(Self::Raw(Some(RawFormat::U8))),
            "r16" => Ok(Self::Raw(Some(RawFormat::U16le))),
            "r32" => Ok(Self::Raw(Some(RawFormat::F32le))),
            "png" | "tif" | "tiff" => Err(Problem::Damaged(format!("it does not start like a .{extension} file"))),
            "asc" | "hgt" | "exr" | "jpg" | "jpeg" => Err(Problem::Unsupported(format!("the .{extension} format"))),
            _ => Err(Problem::UnknownFormat),
        }
    }
}

fn unsupported_format(start: &[u8]) -> Option<&'static str> {
    match start {
        [0xff, 0xd8, 0xff, 0xdb | 0xe0 | 0xe1, ..] => Some("JPEG"),
        [0x76, 0x2f, 0x31, 0x01, ..] => Some("OpenEXR"),
        [b'P', b'K', 3, 4, ..] => Some("a ZIP archive"),
        _ if start.to_ascii_lowercase().starts_with(b"ncols") => Some("an ASCII grid"),
        _ => None,
    }
}
