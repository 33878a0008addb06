//! A priority queue for searches whose priorities only rise, and that offer most nodes several times.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A bucket spans 1/512 of a doubling of priority, and there are enough for eight doublings.
const BUCKET_BITS: u32 = 32 + 14;
const MAX_BUCKETS: usize = 4096;

/// Entries wait unsorted in buckets, so that those which go stale meanwhile are never sorted at all.
#[derive(Default)]
pub struct Queue {
    /// The bits of a positive float sort as it does, so one integer holds both the priority and the node.
    due: BinaryHeap<Reverse<u64>>,
    buckets: Vec<Vec<u64>>,
    /// The first bucket's place among all floats, and how many have been opened.
    first: Option<u64>,
    opened: usize,
}

impl Queue {
    #[inline]
    pub fn push(&mut self, priority: f32, node: u32) {
        let entry = u64::from(priority.to_bits()) << 32 | u64::from(node);
        let first = *self.first.get_or_insert(entry >> BUCKET_BITS);
        let bucket = ((entry >> BUCKET_BITS).saturating_sub(first) as usize).min(MAX_BUCKETS);
        if bucket < self.opened {
            return self.due.push(Reverse(entry));
        }
        if bucket >= self.buckets.len() {
            self.buckets.resize_with(bucket + 1, Vec::new);
        }
        self.buckets[bucket].push(entry);
    }

    /// In no order, and as often as each was pushed.
    pub fn into_nodes(self) -> impl Iterator<Item = u32> {
        let due = self.due.into_iter().map(|Reverse(entry)| entry);
        due.chain(self.buckets.into_iter().flatten()).map(|entry| entry as u32)
    }

    /// The lowest priority and its node. It may skip a node that `is_settled`.
    #[inline]
    pub fn pop(&mut self, is_settled: impl Fn(u32) -> bool) -> Option<(f32, u32)> {
        while self.due.is_empty() {
            let bucket = std::mem::take(self.buckets.get_mut(self.opened)?);
            self.due.extend(bucket.into_iter().filter(|&entry| !is_settled(entry as u32)).map(Reverse));
            self.opened += 1;
        }
        self.due.pop().map(|Reverse(entry)| (f32::from_bits((entry >> 32) as u32), entry as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_pops_as_a_heap_does_over_any_range_of_priorities() {
        let mut random = fastrand::Rng::with_seed(4);
        for first in [0.0, 1.0, 5e3] {
            let (mut queue, mut heap) = (Queue::default(), BinaryHeap::new());
            for node in 0..4000 {
                let priority = if node == 0 { first } else { (12.0 * random.f32()).exp() };
                queue.push(priority, node);
                heap.push(Reverse((priority.to_bits(), node)));
                for _ in 0..if node == 3999 { 4001 } else { node % 3 / 2 } {
                    assert_eq!(
                        queue.pop(|_| false),
                        heap.pop().map(|Reverse((bits, node))| (f32::from_bits(bits), node))
                    );
                }
            }
        }
    }
}
