//! Finds the boxes that overlap, so that only those vehicles are tested for contact.

use glam::{DVec2, I64Vec2};

/// A cell is this many typical boxes wide, so that most boxes lie in one or two.
const BOXES_PER_CELL: f64 = 4.0;
/// A box that covers more cells is tested against every other instead.
const MAX_CELLS: i64 = 64;
const NO_ENTRY: u32 = u32::MAX;

/// In plan, from south-west to north-east.
#[derive(Clone, Copy)]
pub struct Bounds(pub [DVec2; 2]);

impl Bounds {
    fn overlaps(&self, other: &Self) -> bool {
        (self.0[0].cmple(other.0[1]) & other.0[0].cmple(self.0[1])).all()
    }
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
pub struct HashGrid {
    heads: Vec<u32>,
    entries: Vec<Entry>,
}

struct Entry {
    owner: u32,
    next: u32,
}

impl Pairing for HashGrid {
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
                > MAX_CELLS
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
