use super::*;
use crate::terrain::write_r32;

#[test]
fn the_first_row_is_north_unless_flipped() {
    let content = r32(&[10.0, 20.0, 30.0, 40.0]);
    assert_eq!(reading("a.R32", &content, "").heightmap.row(0), [30.0, 40.0]);
    assert_eq!(reading("a.R32", &content, "--flip-rows").heightmap.row(0), [10.0, 20.0]);
}

#[test]
fn a_map_of_several_bands_is_written_back_unchanged() {
    let content = r32(&(0..1100 * 1000).map(|index| index as f32).collect::<Vec<_>>());
    let mut written = Vec::new();
    write_r32(&reading("a.r32", &content, "--raw-size 1100x1000").heightmap, &mut written).unwrap();
    assert!(written == content);
}

#[test]
fn infinities_and_huge_markers_are_voids() {
    let heights_m = reading("a.r32", &r32(&[f32::NAN, f32::INFINITY, f32::MIN, -5.0]), "").north_first();
    assert!(heights_m[..3].iter().all(|height_m| height_m.is_nan()) && heights_m[3] == -5.0);
}

#[test]
fn a_range_stretches_fractions_and_is_refused_for_metres() {
    let fractions = r32(&[0.0, 0.25, 0.5, 1.0]);
    assert_eq!(reading("a.r32", &fractions, "--height-range -100,300").north_first(), [-100.0, 0.0, 100.0, 300.0]);
    assert!(reading("a.r32", &fractions, "").mentions("--height-range"));
    assert_refused("a.r32", &r32(&[0.0, 0.5, 1.0, 250.0]), "--height-range 0,9", "metres already");
}

#[test]
fn the_sample_type_is_guessed_or_given() {
    assert!(reading("a.raw", &[7; 9], "").mentions("u8"));
    assert!(reading("a.raw", &[7; 16], "").mentions("u8"));
    assert!(reading("a.raw", &[7; 18], "").mentions("u16le"));
    assert!(reading("a.raw", &r32(&[7.5; 4]), "").mentions("f32le"));
    let big_endian = reading("a.raw", &[1, 0].repeat(4), "--raw-format u16be --height-range 0,65535");
    assert_eq!(big_endian.north_first(), [256.0; 4]);
}

#[test]
fn a_length_that_does_not_fit_asks_for_the_size() {
    assert_refused("a.r16", &[0; 12], "", "--raw-size");
    assert_refused("a.r16", &[0; 12], "--raw-size 3x3", "not 3x3 u16le samples");
    assert_refused("a.r16", &[0; 2], "", "at least 2x2");
}

#[test]
fn the_smoothest_of_the_layouts_that_fit_is_taken_and_named() {
    // The first has the length of a square, and the second of a square of bytes.
    for (cols, rows) in [(200, 50), (128, 128), (90, 140)] {
        let heights_m = hills_m(cols, rows);
        let words = || heights_m.iter().map(|height_m| (height_m * 100.0) as u16);
        let files: [(&str, Vec<u8>); 5] = [
            ("u8", heights_m.iter().map(|height_m| (height_m - 175.0) as u8).collect()),
            ("u16le", words().flat_map(u16::to_le_bytes).collect()),
            ("u16be", words().flat_map(u16::to_be_bytes).collect()),
            ("f32le", r32(&heights_m)),
            ("f32be", heights_m.iter().flat_map(|height_m| height_m.to_be_bytes()).collect()),
        ];
        for (format, content) in files {
            for name in ["a.raw", "no extension"] {
                let read = reading(name, &content, "");
                assert!(
                    read.mentions(format) && read.mentions(&format!("{cols}x{rows}")),
                    "{format} {cols}: {:?}",
                    read.notes
                );
            }
        }
    }
}

#[test]
fn noise_settles_nothing_but_a_sidecar_does() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(2));
    let noise: Vec<u8> = (0..2 * 60 * 40).map(|_| random.u8(..)).collect();
    assert_refused("a.r16", &noise, "", "--raw-size");
    let read = |sidecar: &str| {
        std::fs::write(folder.path().join("a.r16"), &noise).unwrap();
        std::fs::write(folder.path().join("a.json"), sidecar).unwrap();
        read_heightmap(&folder.path().join("a.r16"), &ReadOptions::default(), &Task::default())
    };
    assert_eq!(read(r#"{"width": 60, "height": 40, "bbp": 16}"#).unwrap().heightmap.cols(), 60);
    assert!(read(r#"{"width": 61, "height": 40}"#).unwrap_err().to_string().contains("JSON file beside it"));
}
