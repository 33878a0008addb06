//! EXR, SRTM tiles, 8-bit pictures and archives.

use std::io::{Cursor, Write};

use ::exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage, f16};
use ::image::{GrayImage, ImageFormat};

use super::*;

/// 2×2, in halves. Each channel holds its value times 1 to 4.
pub fn exr_of(channels: &[(&str, f32)]) -> Vec<u8> {
    let channel = |&(name, value): &(&str, f32)| {
        AnyChannel::new(name, FlatSamples::F16([1.0, 2.0, 3.0, 4.0].map(|times| f16::from_f32(times * value)).into()))
    };
    let mut content = Cursor::new(Vec::new());
    let image = Image::from_channels((2, 2), AnyChannels::sort(channels.iter().map(channel).collect()));
    image.write().non_parallel().to_buffered(&mut content).unwrap();
    content.into_inner()
}

/// Each row is brighter by 8 than the one above.
pub fn picture(side: u32, format: ImageFormat) -> Vec<u8> {
    let mut content = Cursor::new(Vec::new());
    GrayImage::from_fn(side, side, |_, row| [8 * row as u8].into()).write_to(&mut content, format).unwrap();
    content.into_inner()
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_exr_gives_its_likeliest_channel_and_says_when_there_are_others() {
    let alone = reading("a", &exr_of(&[("A", 1.0), ("depth", 10.0)]), "");
    assert!(alone.north_first() == [10.0, 20.0, 30.0, 40.0] && !alone.mentions("--channel"));
    let colour = exr_of(&[("B", 3.0), ("G", 5.0), ("R", 7.0)]);
    assert!(reading("a", &colour, "").north_first()[0] == 7.0 && reading("a", &colour, "").mentions("colour picture"));
    assert_eq!(reading("a", &colour, "--channel g").north_first()[3], 20.0);
}

#[test]
fn pictures_of_eight_bits_are_told_by_content_and_warned_of() {
    for format in [ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Tga] {
        let content = picture(32, format);
        let read = reading("picture", &content, "--height-range 0,255");
        let errors_m = read.north_first().into_iter().enumerate().map(|(index, own)| own - 8.0 * (index / 32) as f32);
        assert!(errors_m.map(f32::abs).all(|error_m| error_m <= 2.0) && read.mentions("only 8 bits"), "{format:?}");
        assert_refused("a.raw", &content[..content.len() / 2], "--height-range 0,255", "");
    }
}

#[test]
fn an_srtm_tile_takes_its_scale_from_its_name_packed_or_not() {
    let mut tile: Vec<u8> = hills_m(1201, 1201).iter().flat_map(|&own| (own as i16 - 400).to_be_bytes()).collect();
    tile[2..4].copy_from_slice(&i16::MIN.to_be_bytes());
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tile).unwrap();
    let zip = zipped(&[("readme.txt", b"Heights"), ("tiles/N60E010.hgt", &tile)]);
    for (name, content) in [("n60e010.HGT", &tile), ("download.zip", &zip), ("N60E010.hgt.gz", &gzip.finish().unwrap())]
    {
        let read = reading(name, content, "");
        assert!(read.north_first()[0] == -100.0 && read.north_first()[1].is_nan());
        // Three arcseconds at 60.5° north, on WGS 84.
        assert!(read.heightmap.cell_m().distance([45.80, 92.85].into()) < 0.1, "{}", read.heightmap.cell_m());
    }
    let nested = (0..4).fold(zip, |inner, _| zipped(&[("b.zip", &inner)]));
    assert_refused("a.zip", &nested, "", "so deep a nest");
}

#[test]
fn an_exr_shows_its_display_window() {
    use ::exr::prelude::{IntegerBounds, Vec2};
    let values = FlatSamples::F32(vec![10.0, 20.0, 30.0, 40.0]);
    let mut image =
        Image::from_channels((2, 2), AnyChannels::sort([AnyChannel::new("Y", values)].into_iter().collect()));
    image.attributes.display_window = IntegerBounds::new((0, 0), (3, 3));
    image.layer_data.attributes.layer_position = Vec2(-1, 1);
    let mut content = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut content).unwrap();
    let read = reading("a.exr", content.get_ref(), "");
    assert_eq!(format!("{:?}", read.north_first()), "[NaN, NaN, NaN, 20.0, NaN, NaN, 40.0, NaN, NaN]");
    assert_eq!(read.from_first_release.unwrap().plan_point([1.0, 0.0].into()), [0.0, 0.0].into());
}

#[test]
fn a_terragen_file_starts_south_and_carries_its_scale() {
    let scale = r32(&[5.0, 5.0, 2.0]);
    let heights: Vec<u8> = [512_i16, 10, 0, 128, 256, -128, 0, 640].into_iter().flat_map(i16::to_le_bytes).collect();
    let content =
        [&b"TERRAGENTERRAIN SIZE\x01\0\0\0XPTS\x03\0\0\0YPTS\x02\0\0\0SCAL"[..], &scale, b"ALTW", &heights, b"EOF "]
            .concat();
    let read = reading("a.ter", &content, "");
    assert_eq!((read.north_first(), read.heightmap.cell_m().x), (vec![18.0, 20.0, 30.0, 20.0, 22.0, 24.0], 5.0));
}

#[test]
fn a_grey_picture_saved_as_raw_in_colour_reads_as_the_grey_one() {
    let shades: Vec<u8> = hills_m(96, 96).iter().map(|height_m| (height_m - 175.0) as u8).collect();
    let spread = |pixel: fn(u8) -> Vec<u8>| shades.iter().copied().flat_map(pixel).collect::<Vec<u8>>();
    let expected = reading("a.raw", &shades, "").north_first();
    for content in [spread(|v| vec![v; 3]), spread(|v| vec![v, v, v, 255]), spread(|v| vec![v, 255]), shades.repeat(3)]
    {
        assert!(reading("a.data", &content, "").north_first() == expected, "{} bytes", content.len());
    }
    assert!(reading("a.raw", &spread(|v| vec![0, v, 9]), "--raw-size 96x96 --channel g").north_first() == expected);
}
