//! Searches afresh for the roads in hand whenever the edits pause, and keeps the best find to offer.

use std::sync::Arc;

use eframe::egui::Context;

use super::background::{Background, Pace, Same};
use super::design::Design;
use crate::project::{Document, RoadId};
use crate::solve::{Cause, Offer, Solution};
use crate::task::Task;

/// Of those that an edit has moved.
const MAX_ROADS: usize = 4;

pub struct Offers {
    searches: Background<OfferOrder, Offer>,
    pub best: Option<Offer>,
}

#[derive(Clone)]
struct OfferOrder {
    document: Arc<Document>,
    solution: Same<Solution>,
    roads: Vec<RoadId>,
}

/// The solution stands for its document.
impl PartialEq for OfferOrder {
    fn eq(&self, other: &Self) -> bool {
        self.solution == other.solution && self.roads == other.roads
    }
}

impl Offers {
    pub fn new(ctx: &Context) -> Self {
        let searches = Background::start(ctx, Pace::Patient, |order: OfferOrder, task, deliver| {
            let offers =
                order.roads.iter().filter_map(|&road| Offer::find(&order.document, &order.solution, road, task));
            offers.max_by(|a, b| a.saving.total_cmp(&b.saving)).into_iter().for_each(deliver);
        });
        Self { searches, best: None }
    }

    pub fn running(&self) -> Option<&Task> {
        self.searches.running()
    }

    /// A road that `is_being_drawn` has no shape worth keeping yet, so it takes any offer at once.
    pub fn update(&mut self, design: &mut Design, is_being_drawn: bool, is_wanted: bool) {
        let (session, solution) = (&design.session, &design.session.solution);
        let is_paused = is_wanted
            && session.is_settled()
            && session.failure.is_none()
            && is_being_drawn == session.history.is_mid_gesture();
        let moved = solution.moves.iter().filter(|moved| matches!(moved.cause, Cause::Waypoints | Cause::Settings));
        let selected = design.selection.road_id().map(|id| design.whole_id(id));
        let in_hand = selected.into_iter().chain(moved.map(|moved| moved.id).filter(|&id| Some(id) != selected));
        let is_searched = |&id: &RoadId| {
            solution.laid(id).is_some_and(|laid| {
                laid.request.class.is_engineered && !laid.request.has_locks() && !laid.request.is_drawn()
            })
        };
        let roads: Vec<RoadId> = in_hand.filter(is_searched).take(if is_being_drawn { 1 } else { MAX_ROADS }).collect();
        let order = OfferOrder { document: Arc::clone(session.document()), solution: Same::of(solution), roads };
        if self.searches.want(Some(order).filter(|order| is_paused && !order.roads.is_empty())) {
            self.best = None;
        }
        self.best = self.searches.take().or(self.best.take());
        if let Some(offer) = self.best.take_if(|offer| is_being_drawn && Some(offer.road) == selected) {
            design.session.expect(offer.cache);
        }
    }

    pub fn take(&mut self, design: &mut Design) {
        if let Some(offer) = self.best.take() {
            design.session.rebase(offer.cache);
        }
    }
}
