//! Telling a file's format from its content and, only where that can't, from its name.

use std::io::Read;

use std::path::Path;

use image::ImageFormat;

use super::error::Problem;
use super::formats::{ascii, ehdr, hgt, terragen, xyz};
use super::options::RawFormat;
use super::source::Source;
use super::survey::sidecar;

pub const HEIGHTMAP_EXTENSIONS: [&str; 25] = [
    "png", "tif", "tiff", "exr", "raw", "r8", "r16", "r32", "asc", "xyz", "hgt", "bil", "bip", "bsq", "flt", "ter",
    "vrt", "zip", "gz", "tgz", "tar", "jpg", "jpeg", "bmp", "tga",
];

pub fn is_heightmap_name(path: &Path) -> bool {
    path.extension().is_some_and(|own| HEIGHTMAP_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

#[derive(Clone, Copy, PartialEq)]
pub enum HeightmapFormat {
    Png,
    Tiff,
    Exr,
    Picture(ImageFormat),
    AsciiGrid,
    Xyz,
    Hgt,
    /// Samples with an Esri `.hdr` file beside them.
    Ehdr,
    Terragen,
    Vrt,
    Folder,
    Tar,
    Zip,
    Gzip,
    /// With the sample type, where the extension names one.
    Raw(Option<RawFormat>),
    /// Binary data under a name that says nothing, which is RAW if it looks like ground.
    Unnamed,
}

impl HeightmapFormat {
    pub fn of(source: &Source) -> Result<Self, Problem> {
        if source.path.is_dir() {
            return Ok(Self::Folder);
        }
        let mut start = Vec::new();
        source.open()?.take(4096).read_to_end(&mut start)?;
        let options = source.options;
        // RAW samples can spell a short signature by chance, so a given format overrules those.
        let signed = Self::by_long_signature(&start)
            .or(Self::by_short_signature(&start, source).filter(|_| options.raw_format.is_none()));
        if let Some(format) = signed {
            return Ok(format);
        }
        let is_described = options.raw_format.is_some() || options.raw_size.is_some();
        let is_text = start.len() > 16
            && encoding_rs::UTF_8.decode(&start[..start.len() - 4]).0.chars().rev().skip(1).all(is_textual);
        match source.path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "raw" => Ok(Self::Raw(None)),
            "r8" => Ok(Self::Raw(Some(RawFormat::U8))),
            "r16" => Ok(Self::Raw(Some(RawFormat::U16le))),
            "r32" => Ok(Self::Raw(Some(RawFormat::F32le))),
            "hgt" if !is_described => Ok(Self::Hgt),
            "tga" => Ok(Self::Picture(ImageFormat::Tga)),
            _ if !is_described && xyz::starts_a_grid(&start) => Ok(Self::Xyz),
            "asc" => Ok(Self::AsciiGrid),
            "xyz" => Ok(Self::Xyz),
            "bil" | "bip" | "bsq" | "flt" if !is_described && ehdr::has_header(source) => Ok(Self::Ehdr),
            name @ ("png" | "tif" | "tiff" | "exr" | "jpg" | "jpeg" | "bmp" | "zip" | "gz") if !is_described => {
                Err(Problem::Damaged(format!("it does not start like a .{name} file")))
            }
            _ if is_described || sidecar::raw_description(source).is_some() => Ok(Self::Raw(None)),
            _ if ehdr::has_header(source) && !sidecar::is_sidecar(source.path) => Ok(Self::Ehdr),
            _ if is_text => Err(Problem::UnknownFormat),
            _ if hgt::is_tile(source)? => Ok(Self::Hgt),
            _ => Ok(Self::Unnamed),
        }
    }

    fn by_long_signature(start: &[u8]) -> Option<Self> {
        match start {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => Some(Self::Png),
            _ if start.starts_with(terragen::SIGNATURE) => Some(Self::Terragen),
            _ if start.get(257..262) == Some(b"ustar") => Some(Self::Tar),
            _ if encoding_rs::UTF_8.decode(start).0.contains("<VRTDataset") => Some(Self::Vrt),
            _ => ascii::starts_a_grid(start).then_some(Self::AsciiGrid),
        }
    }

    fn by_short_signature(start: &[u8], source: &Source) -> Option<Self> {
        match *start {
            [b'I', b'I', b'*' | b'+', 0, ..] | [b'M', b'M', 0, b'*' | b'+', ..] => Some(Self::Tiff),
            [0x76, 0x2f, 0x31, 0x01, ..] => Some(Self::Exr),
            [0xff, 0xd8, 0xff, 0xc0..=0xfe, ..] => Some(Self::Picture(ImageFormat::Jpeg)),
            [b'P', b'K', 3, 4, ..] => Some(Self::Zip),
            [0x1f, 0x8b, 8, 0..32, _, _, _, _, 0 | 2 | 4, ..] => Some(Self::Gzip),
            [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, _, 12 | 40 | 52 | 56 | 108 | 124, 0, 0, 0, ..] => {
                Some(Self::Picture(ImageFormat::Bmp))
            }
            _ => is_tga(start, source.length_bytes).then_some(Self::Picture(ImageFormat::Tga)),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "PNG",
            Self::Tiff => "TIFF",
            Self::Exr => "OpenEXR",
            Self::Picture(ImageFormat::Jpeg) => "JPEG",
            Self::Picture(ImageFormat::Bmp) => "BMP",
            Self::Picture(_) => "TGA",
            Self::AsciiGrid => "ESRI ASCII grid",
            Self::Hgt => "SRTM tile",
            Self::Xyz => "XYZ grid",
            Self::Ehdr => "ESRI binary grid",
            Self::Terragen => "Terragen terrain",
            Self::Vrt => "VRT mosaic",
            Self::Folder => "a folder",
            Self::Tar => "tar",
            Self::Zip => "ZIP",
            Self::Gzip => "gzip",
            Self::Raw(_) | Self::Unnamed => "RAW",
        }
    }
}

/// TGA has no signature, but few other files start with a header that fits their length.
fn is_tga(start: &[u8], length_bytes: u64) -> bool {
    let Some(header) = start.first_chunk::<18>() else { return false };
    let [0, 0, kind @ (2 | 3 | 10 | 11), .., w0, w1, h0, h1, bits @ (8 | 16 | 24 | 32), 0..64] = *header else {
        return false;
    };
    let [cols, rows] = [[w0, w1], [h0, h1]].map(|side| u64::from(u16::from_le_bytes(side)));
    let plain_bytes = header.len() as u64 + cols * rows * u64::from(bits / 8);
    let (has_no_palette, is_compressed) = (header[3..10] == [0; 7], kind > 8);
    has_no_palette && cols.min(rows) > 1 && (is_compressed || (plain_bytes..plain_bytes + 1024).contains(&length_bytes))
}

fn is_textual(character: char) -> bool {
    character != char::REPLACEMENT_CHARACTER && (character.is_whitespace() || !character.is_control())
}
