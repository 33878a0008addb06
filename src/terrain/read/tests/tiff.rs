use std::io::Cursor;

use ::tiff::encoder::colortype::{ColorType, Gray16, Gray32Float, Gray64Float, GrayI16};
use ::tiff::encoder::{Compression, TiffEncoder, TiffValue};
use ::tiff::tags::Tag;
use glam::DVec2;

use super::*;

#[derive(Default)]
struct GeoTags {
    cell: Option<[f64; 2]>,
    north: f64,
    keys: &'static [[u16; 2]],
    nodata: Option<&'static str>,
    metadata: Option<&'static str>,
}

/// Two columns, in LZW strips of two rows.
fn encode<C: ColorType>(values: &[C::Inner], tags: GeoTags) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut content = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut content).unwrap().with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<C>(2, values.len() as u32 / 2).unwrap();
    image.rows_per_strip(2).unwrap();
    let directory = image.encoder();
    if let Some([dx, dy]) = tags.cell {
        directory.write_tag::<&[f64]>(Tag::ModelPixelScaleTag, &[dx, dy, 0.0]).unwrap();
        directory.write_tag::<&[f64]>(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 0.0, tags.north, 0.0]).unwrap();
        let mut keys = vec![1, 1, 0, tags.keys.len() as u16];
        keys.extend(tags.keys.iter().flat_map(|&[key, code]| [key, 0, 1, code]));
        directory.write_tag::<&[u16]>(Tag::GeoKeyDirectoryTag, &keys).unwrap();
    }
    for (tag, text) in [(Tag::GdalNodata, tags.nodata), (Tag::Unknown(42112), tags.metadata)] {
        if let Some(text) = text {
            directory.write_tag(tag, text).unwrap();
        }
    }
    image.write_data(values).unwrap();
    content.into_inner()
}

pub fn floats_in_feet() -> Vec<u8> {
    let keys = &[[1024, 1], [3076, 9002], [4099, 9002]];
    encode::<Gray32Float>(&[1000.0; 4], GeoTags { cell: Some([10.0, 20.0]), keys, ..GeoTags::default() })
}

#[test]
fn strips_of_narrow_and_wide_samples_keep_their_order() {
    let narrow = encode::<GrayI16>(&[-3, -2, -1, 0, 1, 2], GeoTags::default());
    let wide = encode::<Gray64Float>(&[-3.0, -2.0, -1.0, 0.0, 1.0, 2.0], GeoTags::default());
    for content in [narrow, wide] {
        assert_eq!(reading("a.tif", &content, "").north_first(), [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0]);
        assert_eq!(reading("a.tif", &content, "--flip-rows").north_first(), [1.0, 2.0, -1.0, 0.0, -3.0, -2.0]);
    }
}

#[test]
fn unsigned_samples_are_fractions_unless_georeferenced() {
    let plain = encode::<Gray16>(&[65535; 4], GeoTags::default());
    assert_eq!(reading("a.tif", &plain, "--height-range 0,50").north_first(), [50.0; 4]);
    let surveyed = encode::<Gray16>(&[900; 4], GeoTags { cell: Some([30.0; 2]), ..GeoTags::default() });
    assert_eq!(reading("a.tif", &surveyed, "").north_first(), [900.0; 4]);
    assert_refused("a.tif", &surveyed, "--height-range 0,50", "metres already");
}

#[test]
fn feet_become_metres_and_the_file_outranks_the_flag() {
    let reading = reading("a.tif", &floats_in_feet(), "--cell-size 7");
    assert!(reading.heightmap.cell_m().abs_diff_eq(DVec2::new(3.048, 6.096), 1e-12));
    assert_eq!(reading.north_first(), [304.8; 4]);
    assert!(reading.mentions("size is ignored. See --cell-size"));
}

#[test]
fn degrees_become_metres_at_the_latitude() {
    let tags = GeoTags { cell: Some([0.001; 2]), north: 60.001, keys: &[[1024, 2]], ..GeoTags::default() };
    let cell_m = reading("a.tif", &encode::<GrayI16>(&[5; 4], tags), "").heightmap.cell_m();
    assert!(cell_m.abs_diff_eq(DVec2::new(55.800, 111.412), 1e-3), "{cell_m}");
}

#[test]
fn nodata_is_matched_before_the_bands_scale_and_unit() {
    let metadata = r#"<GDALMetadata><Item sample="0" role="scale">2</Item><Item sample="0" role="offset">100</Item>
        <Item sample="0" role="unittype">cm</Item></GDALMetadata>"#;
    let tags = GeoTags { nodata: Some("-9999.9"), metadata: Some(metadata), ..GeoTags::default() };
    let heights_m = reading("a.tif", &encode::<Gray32Float>(&[-9999.9, 0.0, 50.0, 100.0], tags), "").north_first();
    assert!(heights_m[0].is_nan());
    assert_eq!(heights_m[1..], [1.0, 2.0, 3.0]);
}

#[test]
fn what_gdal_keeps_beside_a_tiff_is_honoured() {
    use ::tiff::encoder::{TiffEncoder, colortype::Gray8};
    let folder = tempfile::tempdir().unwrap();
    for (name, shades) in [("a.tif", [5, 6, 7, 8]), ("a.tif.msk", [255, 0, 255, 255])] {
        let file = std::fs::File::create(folder.path().join(name)).unwrap();
        TiffEncoder::new(file).unwrap().write_image::<Gray8>(2, 2, &shades).unwrap();
    }
    let auxiliary = "<PAMDataset><GeoTransform>5e5, 2, 0, 4e6, 0, -3</GeoTransform></PAMDataset>";
    std::fs::write(folder.path().join("a.tif.aux.xml"), auxiliary).unwrap();
    let read = read_heightmap(&folder.path().join("a.tif"), &ReadOptions::default(), &Task::default()).unwrap();
    assert_eq!(format!("{:?} {}", read.north_first(), read.heightmap.cell_m()), "[5.0, NaN, 7.0, 8.0] [2, 3]");
}

#[test]
fn a_clear_pixel_is_a_void_in_a_geotiff_but_not_in_a_picture() {
    use ::tiff::encoder::{TiffEncoder, colortype::RGBA8};
    use ::tiff::tags::Tag;
    for is_georeferenced in [false, true] {
        let mut content = std::io::Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut content).unwrap();
        let mut image = encoder.new_image::<RGBA8>(2, 2).unwrap();
        image.encoder().write_tag(Tag::ExtraSamples, 2_u16).unwrap();
        if is_georeferenced {
            image.encoder().write_tag(Tag::ModelPixelScaleTag, &[2.0, 2.0, 0.0][..]).unwrap();
        }
        image.write_data(&[[9; 4], [0; 4], [9; 4], [9; 4]].concat()).unwrap();
        assert_eq!(reading("a.tif", content.get_ref(), "").heightmap.void_count(), usize::from(is_georeferenced));
    }
}
