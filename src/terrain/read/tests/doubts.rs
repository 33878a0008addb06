//! What is reported so that no file is misread in silence.

use super::*;

fn with(changes: impl Iterator<Item = usize>, value: f32, flags: &str) -> Reading {
    let mut heights_m = hills_m(64, 64);
    changes.for_each(|index| heights_m[index] = value);
    reading("a.r32", &r32(&heights_m), &format!("--cell-size 5 --raw-size 64x64 {flags}"))
}

#[test]
fn a_fill_value_and_a_spike_are_reported_and_plain_ground_is_not() {
    assert_eq!(with(0..0, 0.0, "").notes, []);
    let unusual = with(0..200, -8888.0, "");
    assert!(unusual.mentions("-8888") && unusual.mentions("--nodata") && unusual.heightmap.void_count() == 0);
    let declared = with(0..200, -8888.0, "--nodata -8888");
    assert!(declared.heightmap.void_count() == 200 && !declared.mentions("--nodata"));
    assert!(with(1000..1001, 2500.0, "").mentions("spike"));
}

#[test]
fn small_voids_are_filled_close_to_the_ground_and_large_ones_stay() {
    let hole = (30..33).flat_map(|row| (20..23).map(move |col| row * 64 + col));
    let read = with(hole.clone().chain(0..640), f32::NAN, "--fill-voids=50");
    assert_eq!(read.heightmap.void_count(), 640);
    assert!(hole.into_iter().all(|index| (read.north_first()[index] - hills_m(64, 64)[index]).abs() < 2.0));
}

#[test]
fn a_file_that_is_caught_half_written_is_read_when_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (path, content) = (folder.path().join("a.png"), png::grey16(2, &[1, 2, 3, 4]));
    std::fs::write(&path, &content[..40]).unwrap();
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| read_when_whole(&path, &ReadOptions::default(), &Task::default()));
        std::thread::sleep(std::time::Duration::from_millis(50));
        std::fs::write(&path, &content).unwrap();
        assert_eq!(reader.join().unwrap().unwrap().heightmap.cols(), 2);
    });
}

#[test]
fn the_usual_fill_values_are_voids_but_the_same_depth_of_sea_is_not() {
    let mut heights_m = hills_m(64, 64);
    heights_m[..3].copy_from_slice(&[-9999.0, -32_768.0, 32_767.0]);
    assert_eq!(reading("a.r32", &r32(&heights_m), "").heightmap.void_count(), 3);
    let fractions = reading("a.r32", &r32(&[0.5, -9999.0, 1.0, 0.0]), "--height-range 0,100");
    assert_eq!(format!("{:?}", fractions.north_first()), "[50.0, NaN, 100.0, 0.0]");
    assert_eq!(reading("a.r32", &r32(&[-9999.0, -9950.0, -9900.0, -9800.0]), "").heightmap.void_count(), 0);
}
