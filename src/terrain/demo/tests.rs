use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::LazyLock;

use super::*;

fn generate_on(threads: usize) -> HeightField {
    let map = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(demo_heightmap);
    let values = (0..map.rows()).flat_map(|row| map.row(row)).copied().collect();
    HeightField { cols: map.cols(), rows: map.rows(), cell_m: CELL_M, values }
}

static HEIGHTS_M: LazyLock<HeightField> = LazyLock::new(|| generate_on(3));

fn samples() -> impl Iterator<Item = usize> {
    0..HEIGHTS_M.values.len()
}

fn is_lake(index: usize) -> bool {
    HEIGHTS_M.values[index] < DEMO_WATER_LEVEL_M
}

fn is_edge(index: usize) -> bool {
    HEIGHTS_M.ring(index).contains(&index)
}

/// The lowest level at which water at each sample can reach one of the drains.
fn spill_levels_m(drains: impl Iterator<Item = usize>) -> Vec<f32> {
    let mut levels_m = vec![f32::NAN; HEIGHTS_M.values.len()];
    let mut front: BinaryHeap<_> = drains.map(|index| Reverse((HEIGHTS_M.values[index].to_bits(), index))).collect();
    while let Some(Reverse((level_bits, index))) = front.pop() {
        for next in HEIGHTS_M.ring(index) {
            if levels_m[next].is_nan() {
                levels_m[next] = HEIGHTS_M.values[next].max(f32::from_bits(level_bits));
                front.push(Reverse((levels_m[next].to_bits(), next)));
            }
        }
    }
    levels_m
}

#[test]
fn the_thread_count_changes_no_bit() {
    assert!(generate_on(1).values.iter().zip(&HEIGHTS_M.values).all(|(one, three)| one.to_bits() == three.to_bits()));
}

#[test]
fn there_is_one_lake_and_it_lies_within_the_map() {
    let lake: Vec<usize> = samples().filter(|&index| is_lake(index)).collect();
    let share = lake.len() as f64 / samples().count() as f64;
    assert!((0.04..0.08).contains(&share), "{share}");
    let levels_m = spill_levels_m(lake.iter().copied().take(1));
    assert!(lake.iter().all(|&index| levels_m[index] < DEMO_WATER_LEVEL_M && !is_edge(index)));
}

#[test]
fn the_lake_narrows_to_a_strait_between_its_basins() {
    let HeightField { cols, rows, .. } = *HEIGHTS_M;
    let width_m = |x_m: usize| (0..rows).filter(|row| is_lake(row * cols + x_m / CELL_M)).count() * CELL_M;
    let narrowest_m = (1500..2250).map(width_m).min().unwrap();
    assert!((60..=150).contains(&narrowest_m), "{narrowest_m}");
    assert!(width_m(1500) > 300 && width_m(2250) > 300);
}

#[test]
fn the_land_drains_to_the_lake_or_off_the_map() {
    let levels_m = spill_levels_m(samples().filter(|&index| is_lake(index) || is_edge(index)));
    let deepest_puddle_m = samples().map(|index| levels_m[index] - HEIGHTS_M.values[index]).fold(0.0, f32::max);
    assert!(deepest_puddle_m < 0.5, "{deepest_puddle_m}");
}

#[test]
fn the_relief_and_the_flanks_suit_mountain_roads() {
    let heights_m = &HEIGHTS_M.values;
    let [lowest_m, highest_m] = [f32::min, f32::max].map(|extreme| heights_m.iter().copied().reduce(extreme).unwrap());
    assert!((500.0..600.0).contains(&(highest_m - lowest_m)), "{lowest_m} to {highest_m}");

    let is_flank = |&index: &usize| {
        let [east, _, north, _, west, _, south, _] = HEIGHTS_M.ring(index).map(|around| heights_m[around]);
        (0.2..0.55).contains(&(glam::Vec2::new(east - west, north - south).length() / (2 * CELL_M) as f32))
    };
    assert!(samples().filter(is_flank).count() * 10 > samples().count() * 6);
}
