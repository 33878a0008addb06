//! Matches each wish with its record from an earlier solve.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::digest::Digest;
use super::memory::{Memory, Part, Record};
use super::wish::Wish;
use crate::route::TOUCH_M;

/// The records that have not been given to a wish yet.
pub(super) struct Archive<'a> {
    memory: &'a Memory,
    by_inputs: FxHashMap<Digest, Vec<&'a Arc<Record>>>,
}

impl<'a> Archive<'a> {
    pub fn new(memory: &'a Memory) -> Self {
        let mut by_inputs: FxHashMap<Digest, Vec<&Arc<Record>>> = FxHashMap::default();
        memory.records.iter().rev().for_each(|record| by_inputs.entry(record.inputs).or_default().push(record));
        Self { memory, by_inputs }
    }

    /// Inputs count rather than ids, which shift when a script inserts a road without one.
    pub fn take(&mut self, wish: &Wish) -> Option<Arc<Record>> {
        self.by_inputs.get_mut(&wish.inputs).and_then(Vec::pop).cloned().or_else(|| self.newly_tied(wish))
    }

    /// Locking a stretch changes a road's inputs, but is no reason to move the rest of it.
    fn newly_tied(&self, wish: &Wish) -> Option<Arc<Record>> {
        let records =
            self.memory.records.iter().filter(|record| record.rules == wish.rules && record.ties < wish.ties());
        let (record, part) = records
            .flat_map(|record| record.parts.iter().map(move |part| (record, part)))
            .find(|(_, part)| part.id == wish.label.id)?;
        let knots = part.shape.spline.knots();
        let keeps_stops = part.stops.len() == wish.request.stops.len()
            && part.stops.iter().zip(&wish.request.stops).all(|(old, new)| old.distance(new.at) < TOUCH_M);
        let keeps_stretches = wish
            .request
            .stretches
            .iter()
            .all(|stretch| stretch.shape.spline.knots().iter().all(|knot| knots.contains(knot)));
        let parts = vec![Part { measured: None, ..part.clone() }];
        (keeps_stops && keeps_stretches)
            .then(|| Arc::new(Record { shared_m: vec![0.0; 2], parts, ..Record::clone(record) }))
    }
}
