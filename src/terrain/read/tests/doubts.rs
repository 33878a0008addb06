//! What is reported so that no file is misread in silence.

use super::*;

fn with(changes: impl Iterator<Item = usize>, value: f32, flags: &str) -> Reading {
    let mut heights_m = hills_m(64, 64);
    changes.for_each(|index| heights_m[index] = value);
    reading("a.r32", &r32(&heights_m), &format!("--cell-size 5 --raw-size 64x64 {flags}"))
}

#[test]
fn a_fill_value_and_a_spike_are_reported_and_plain_ground_is_not() {
    assert_eq!(with(0..0, 0.0, "").notes, [""; 0]);
    assert!(with(0..200, -9999.0, "").mentions("--nodata -9999"));
    assert!(with(0..200, -8888.0, "").mentions("--nodata -8888"));
    let declared = with(0..200, -9999.0, "--nodata -9999");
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
