use ::png::{BitDepth, ColorType, Encoder, Info, ScaledFloat, chunk};

use super::*;

fn info(cols: u32, rows: u32, color_type: ColorType, bit_depth: BitDepth) -> Info<'static> {
    let mut info = Info::with_size(cols, rows);
    info.color_type = color_type;
    info.bit_depth = bit_depth;
    info.source_gamma = Some(ScaledFloat::new(0.45));
    info
}

fn encode(info: Info, pixels: &[u8]) -> Vec<u8> {
    let mut content = Vec::new();
    Encoder::with_info(&mut content, info).unwrap().write_header().unwrap().write_image_data(pixels).unwrap();
    content
}

/// For files that the encoder will not make: the compressed stream comes from elsewhere.
fn with_stream(info: Info, stream: &[u8]) -> Vec<u8> {
    let mut content = Vec::new();
    Encoder::with_info(&mut content, info).unwrap().write_header().unwrap().write_chunk(chunk::IDAT, stream).unwrap();
    content
}

pub fn grey16(cols: u32, values: &[u16]) -> Vec<u8> {
    let pixels: Vec<u8> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
    encode(info(cols, values.len() as u32 / cols, ColorType::Grayscale, BitDepth::Sixteen), &pixels)
}

#[test]
fn white_defaults_to_an_eighth_of_the_longer_side() {
    let content = grey16(3, &[0, 0, 0, 0, 0, 65535]);
    assert_eq!(reading("a.png", &content, "--cell-size 4,80").heightmap.sample(2, 0), 10.0);
    let guessed = reading("a.png", &content, "");
    assert!(guessed.mentions("--cell-size") && guessed.mentions("--height-range"));
    assert!(reading("a.png", &content, "--cell-size 1 --height-range 0,1").notes.is_empty());
}

#[test]
fn low_depths_and_palettes_span_the_whole_range() {
    let two_bits = encode(info(2, 2, ColorType::Grayscale, BitDepth::Two), &[0b0001_0000, 0b1011_0000]);
    assert_eq!(reading("a.png", &two_bits, "--height-range 0,3").north_first(), [0.0, 1.0, 2.0, 3.0]);
    let mut indexed = info(2, 2, ColorType::Indexed, BitDepth::Eight);
    indexed.palette = Some(vec![255, 255, 255, 9, 9, 9].into());
    let content = encode(indexed, &[0, 1, 1, 0]);
    assert_eq!(reading("a.png", &content, "--height-range 0,255").north_first(), [255.0, 9.0, 9.0, 255.0]);
}

#[test]
fn colours_are_picked_or_unpacked_whatever_the_alpha() {
    let content = encode(info(2, 2, ColorType::Rgba, BitDepth::Eight), &[128, 10, 64, 0].repeat(4));
    let height_m = |flags| reading("a.png", &content, flags).heightmap.sample(1, 1);
    assert_eq!(height_m("--height-range 0,255"), 128.0);
    assert_eq!(height_m("--height-range 0,255 --channel b"), 64.0);
    assert_eq!(height_m("--encoding terrarium"), 10.25);
    assert_eq!(height_m("--encoding terrain-rgb"), 829_123.2);
    assert_refused("a.png", &content, "--encoding terrarium --height-range 0,1", "leave out");
    assert_refused("a.png", &grey16(2, &[0; 4]), "--channel a", "no channel a");
    assert_refused("a.png", &grey16(2, &[0; 4]), "--encoding terrarium", "8-bit colour");
}

#[test]
fn interlaced_passes_land_in_their_places() {
    // The 3×3 image of 1 to 9, each row of each pass led by a zero for "no filter", in a stored zlib block.
    let passes = [0, 1, 0, 3, 0, 7, 9, 0, 2, 0, 8, 0, 4, 5, 6];
    let stream = [&[0x78, 0x01, 0x01, 15, 0, !15, 0xff][..], &passes, &[0x01, 0x2b, 0x00, 0x2e]].concat();
    let mut interlaced = info(3, 3, ColorType::Grayscale, BitDepth::Eight);
    interlaced.interlaced = true;
    let heights_m = reading("a.png", &with_stream(interlaced, &stream), "--height-range 0,255").north_first();
    assert_eq!(heights_m, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    let claiming = |side| with_stream(info(side, side, ColorType::Grayscale, BitDepth::Sixteen), &[0; 9]);
    assert_refused("a.png", &claiming(200_000), "", "200000x200000 samples, and the limit");
    assert_refused("a.png", &claiming(30_000), "", "30000x30000 samples, more than");
}

#[test]
fn rows_keep_their_order_from_batch_to_batch() {
    let values: Vec<u16> = (0..1100 * 1000).map(|index| (index % 65_521) as u16).collect();
    let heights_m = reading("a.png", &grey16(1100, &values), "--height-range 0,65535").north_first();
    assert!(heights_m.into_iter().eq(values.into_iter().map(f32::from)));
}
