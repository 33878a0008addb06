//! A grid graph's node.

/// A coarse node's index in the padded window, or, after all of those, a cell's index in the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub(in crate::route) u32);
