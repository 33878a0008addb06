//! The patches of preferred ground. A road can save only on those that it goes to, and on no more of its way than
//! they cover, so a small or distant one makes little difference to how far the best road can stray.

use glam::{DVec2, DVec3, USizeVec2};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::Heightmap;

/// With more, they are taken as one.
const MAX_PATCHES: usize = 64;

/// The box around one patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PreferredPatch {
    pub min: DVec3,
    pub max: DVec3,
}

impl PreferredPatch {
    /// `factors` are the cost factors over the same map as `heights`.
    pub fn all(factors: &Heightmap, heights: &Heightmap) -> Vec<Self> {
        let (cols, samples) = (factors.cols(), factors.samples());
        let preferred = || (0..samples.len()).filter(|&index| samples[index] < 1.0);
        if preferred().next().is_none() {
            return Vec::new();
        }
        let mut patches = UnionFind::<u32>::new(samples.len());
        for index in preferred() {
            let earlier = [(index % cols > 0).then(|| index - 1), index.checked_sub(cols)];
            for other in earlier.into_iter().flatten().filter(|&other| samples[other] < 1.0) {
                patches.union(index as u32, other as u32);
            }
        }
        let mut boxes: FxHashMap<u32, [USizeVec2; 2]> = FxHashMap::default();
        for index in preferred() {
            let at = USizeVec2::new(index % cols, index / cols);
            let [min, max] = boxes.entry(patches.find_mut(index as u32)).or_insert([at; 2]);
            (*min, *max) = (min.min(at), max.max(at));
        }
        let mut boxes: Vec<[USizeVec2; 2]> = boxes.into_values().collect();
        if boxes.len() > MAX_PATCHES {
            boxes = Vec::from_iter(boxes.into_iter().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]));
        }
        let patch = |[min, max]: [USizeVec2; 2]| {
            // A factor fades out over the step beyond its last sample.
            let [min, max] = [min.as_dvec2() - 1.0, max.as_dvec2() + 1.0].map(|corner| corner * factors.cell_m());
            let [lowest_m, highest_m] = height_range_m(heights, [min, max]);
            Self { min: min.extend(lowest_m), max: max.extend(highest_m) }
        };
        boxes.into_iter().map(patch).collect()
    }
}

fn height_range_m(heights: &Heightmap, [min, max]: [DVec2; 2]) -> [f64; 2] {
    let last = USizeVec2::new(heights.cols(), heights.rows()) - 1;
    let [first, last] =
        [heights.cells_from_map(min), heights.cells_from_map(max).ceil()].map(|cell| cell.as_usizevec2().min(last));
    let samples = || (first.y..=last.y).flat_map(|row| heights.row(row)[first.x..=last.x].iter().copied());
    let [lowest_m, highest_m] = [samples().fold(f32::MAX, f32::min), samples().fold(f32::MIN, f32::max)];
    [lowest_m.min(highest_m), highest_m.max(lowest_m)].map(f64::from)
}
