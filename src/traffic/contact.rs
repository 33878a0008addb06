//! Which vehicles touch during one tick, and when.

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};

use crate::route::HEADROOM_M;

/// Vehicles this much further above each other than their slope explains are on different roads, however large they are.
const LEVELS_APART_M: f64 = HEADROOM_M - 1.0;
/// A cell is this many typical boxes wide, so that most boxes lie in one or two.
const BOXES_PER_CELL: f64 = 4.0;
/// A box that covers more cells is tested against every other instead.
const MOST_CELLS: i64 = 64;
const NO_ENTRY: u32 = u32::MAX;

/// A vehicle's straight move through the part of a tick for which it exists.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub ends: [DVec3; 2],
    pub times_s: [f64; 2],
    pub radius_m: f64,
}

/// In plan, from south-west to north-east.
#[derive(Clone, Copy)]
pub struct Bounds([DVec2; 2]);

impl Bounds {
    fn overlaps(&self, other: &Self) -> bool {
        (self.0[0].cmple(other.0[1]) & other.0[0].cmple(self.0[1])).all()
    }
}

impl Sweep {
    pub fn bounds(&self) -> Bounds {
        let [from, to] = self.ends.map(|end| end.xy());
        Bounds([from.min(to) - self.radius_m, from.max(to) + self.radius_m])
    }

    fn point_at(&self, time_s: f64) -> DVec3 {
        self.ends[0].lerp(self.ends[1], (time_s - self.times_s[0]) / (self.times_s[1] - self.times_s[0]).max(1e-12))
    }

    fn slope(&self) -> f64 {
        let step = self.ends[1] - self.ends[0];
        step.z.abs() / step.xy().length().max(1e-9)
    }

    /// The first time at which the two are within reach and on one level.
    pub fn contact_s(&self, other: &Self) -> Option<f64> {
        let times_s = [self.times_s[0].max(other.times_s[0]), self.times_s[1].min(other.times_s[1])];
        let [apart, later] = times_s.map(|time_s| other.point_at(time_s) - self.point_at(time_s));
        let reach_m = self.radius_m + other.radius_m;
        let [near, level] =
            [(DVec3::ONE, reach_m), (DVec3::Z, LEVELS_APART_M + reach_m * self.slope().min(other.slope()))]
                .map(|(axes, reach_m)| shares_within(apart * axes, (later - apart) * axes, reach_m));
        let (near, level) = near.zip(level).filter(|_| times_s[0] <= times_s[1])?;
        let share = near[0].max(level[0]).max(0.0);
        (share <= near[1].min(level[1]).min(1.0)).then(|| times_s[0] + share * (times_s[1] - times_s[0]))
    }
}

/// The shares of `step` between which `start` plus that share is shorter than `reach_m`.
fn shares_within(start: DVec3, step: DVec3, reach_m: f64) -> Option<[f64; 2]> {
    let (a, b, c) = (step.length_squared(), start.dot(step), start.length_squared() - reach_m * reach_m);
    if a < 1e-18 {
        return (c < 0.0).then_some([0.0, 1.0]);
    }
    let root = Some(b * b - a * c).filter(|&square| square > 0.0)?.sqrt();
    Some([(-b - root) / a, (-b + root) / a])
}

/// A way to find the pairs of boxes that overlap. It may report a pair more than once.
pub trait Pairing {
    fn overlapping(&mut self, boxes: &[Bounds], found: impl FnMut(usize, usize));
}

/// The peer that the grid is checked and timed against.
#[cfg(any(test, feature = "unstable"))]
pub struct AllPairs;

#[cfg(any(test, feature = "unstable"))]
impl Pairing for AllPairs {
    fn overlapping(&mut self, boxes: &[Bounds], mut found: impl FnMut(usize, usize)) {
        for (index, own) in boxes.iter().enumerate() {
            (0..index).filter(|&other| own.overlaps(&boxes[other])).for_each(|other| found(other, index));
        }
    }
}

/// A hashed grid. Each bucket is a list through `entries`, so that a tick allocates nothing.
#[derive(Default)]
pub struct Grid {
    heads: Vec<u32>,
    entries: Vec<Entry>,
}

struct Entry {
    owner: u32,
    next: u32,
}

impl Pairing for Grid {
    fn overlapping(&mut self, boxes: &[Bounds], mut found: impl FnMut(usize, usize)) {
        let total_m: f64 = boxes.iter().map(|Bounds([min, max])| (*max - *min).max_element()).sum();
        let cells_per_m = boxes.len() as f64 / (BOXES_PER_CELL * total_m).max(1e-3);
        let bits = (4 * boxes.len()).max(2).next_power_of_two().ilog2();
        self.entries.clear();
        self.heads.clear();
        self.heads.resize(1 << bits, NO_ENTRY);
        for (index, own) in boxes.iter().enumerate() {
            let mut test = |other: usize| {
                if other != index && own.overlaps(&boxes[other]) {
                    found(other, index);
                }
            };
            // Shifted, so that truncating rounds down without a call to `floor`.
            let [first, last] = own.0.map(|corner| (corner * cells_per_m + 1e12).as_i64vec2());
            if last.saturating_sub(first).saturating_add(I64Vec2::ONE).min(I64Vec2::splat(1000)).element_product()
                > MOST_CELLS
            {
                (0..boxes.len()).for_each(test);
                continue;
            }
            for row in first.y..=last.y {
                for col in first.x..=last.x {
                    let mixed = (col as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
                        ^ (row as u64).wrapping_mul(0xC2B2_AE3D_27D4_EB4F);
                    let head = &mut self.heads[(mixed >> (64 - bits)) as usize];
                    let mut next = *head;
                    while let Some(entry) = self.entries.get(next as usize) {
                        test(entry.owner as usize);
                        next = entry.next;
                    }
                    self.entries.push(Entry { owner: index as u32, next: *head });
                    *head = self.entries.len() as u32 - 1;
                }
            }
        }
    }
}
