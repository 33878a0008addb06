//! A value per node: an array for the coarse window, and a hash map for the few finer nodes that are reached.

use rustc_hash::FxHashMap;

use super::node::Node;

#[derive(Clone)]
pub struct NodeMap<T> {
    coarse: Vec<T>,
    fine: FxHashMap<Node, T>,
    default: T,
}

impl<T: Copy> NodeMap<T> {
    pub(super) fn new(coarse_nodes: usize, default: T) -> Self {
        Self { coarse: vec![default; coarse_nodes], fine: FxHashMap::default(), default }
    }

    pub(super) fn coarse(&self) -> &[T] {
        &self.coarse
    }

    #[inline]
    pub fn get(&self, node: Node) -> T {
        *self.coarse.get(node.0 as usize).unwrap_or_else(|| self.fine.get(&node).unwrap_or(&self.default))
    }

    #[inline]
    pub fn set(&mut self, node: Node, value: T) {
        match self.coarse.get_mut(node.0 as usize) {
            Some(slot) => *slot = value,
            None => drop(self.fine.insert(node, value)),
        }
    }
}
