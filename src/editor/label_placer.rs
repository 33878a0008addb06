//! Finding room for labels, so that none covers another.

use eframe::egui::{Align2, Pos2, Rect, Vec2};

/// Between labels, so that two don't read as one.
const GAP_POINTS: f32 = 2.0;

/// A part of the screen, and what of it is taken.
pub struct LabelPlacer {
    bounds: Rect,
    taken: Vec<Rect>,
}

/// Somewhere that a label could go: its `anchor` would be `at`.
#[derive(Clone, Copy)]
pub struct LabelSpot {
    pub at: Pos2,
    pub anchor: Align2,
}

impl LabelSpot {
    /// Off a mark, on the side away from `anchor`.
    pub fn beside(mark: Pos2, anchor: Align2, offset: Vec2) -> Self {
        Self { at: mark - anchor.to_sign() * offset, anchor }
    }
}

impl LabelPlacer {
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, taken: Vec::new() }
    }

    pub fn reserve(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// Takes the first free spot that is good, or else the first free one.
    pub fn claim(&mut self, size: Vec2, spots: &[LabelSpot], is_good: impl Fn(Rect) -> bool) -> Option<Rect> {
        let is_free =
            |rect: &Rect| self.bounds.contains_rect(*rect) && self.taken.iter().all(|other| !other.intersects(*rect));
        let mut free = spots.iter().map(|spot| spot.anchor.anchor_size(spot.at, size)).filter(is_free);
        let rect = free.clone().find(|&rect| is_good(rect)).or_else(|| free.next())?;
        self.reserve(rect.expand(GAP_POINTS));
        Some(rect)
    }
}
