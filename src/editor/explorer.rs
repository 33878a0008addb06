//! The λ explorer's state: the selected road's distinct routes, and which one is pointed at.

use std::sync::Arc;

use eframe::egui::Context;

use crate::editor::background::{Background, Pace, Same};
use crate::editor::design::Design;
use crate::project::{Document, Edit, Road};
use crate::road::Lambda;
use crate::solve::{Alternative, SolveCache, ZonedTerrain, sweep};
use crate::task::Task;

pub struct Explorer {
    sweeps: Background<SweepOrder, Vec<Alternative>>,
    /// The document that was last found to be the swept one, but for this road's λ.
    checked: Option<Same<Document>>,
    pub routes: Vec<Alternative>,
    pub map_hover: Option<usize>,
    pub plot_hover: Option<usize>,
}

#[derive(Clone)]
struct SweepOrder {
    /// In both, the road's λ is 0.
    document: Arc<Document>,
    road: Road,
    zoned: Same<ZonedTerrain>,
    cache: Arc<SolveCache>,
}

/// The cache doesn't count, or adopting a route would start another sweep.
impl PartialEq for SweepOrder {
    fn eq(&self, other: &Self) -> bool {
        self.road == other.road && self.zoned == other.zoned && self.document == other.document
    }
}

pub fn route_letter(index: usize) -> char {
    char::from(b'A' + index as u8)
}

impl Explorer {
    pub fn new(ctx: &Context) -> Self {
        let sweeps = Background::start(ctx, Pace::Patient, |order: SweepOrder, task, deliver| {
            sweep(&order.document, &order.road, &order.zoned.0, &order.cache, task, deliver);
        });
        Self { sweeps, checked: None, routes: Vec::new(), map_hover: None, plot_hover: None }
    }

    pub fn running(&self) -> Option<&Task> {
        self.sweeps.running()
    }

    pub fn hovered(&self) -> Option<usize> {
        self.plot_hover.or(self.map_hover).filter(|&index| index < self.routes.len())
    }

    /// The next update sweeps afresh.
    pub fn forget(&mut self) {
        self.sweeps.want(None);
        (self.routes, self.checked) = (Vec::new(), None);
    }

    pub fn update(&mut self, design: &Design, is_open: bool) {
        let Some(mut road) = is_open.then(|| design.selected_road()).flatten() else { return self.forget() };
        let session = &design.session;
        road.lambda = Lambda::ZERO;
        let (current, zoned) = (Same::of(session.document()), Same::of(&session.solution.zoned));
        let is_swept = self.sweeps.wanted().is_some_and(|order| order.road == road && order.zoned == zoned);
        if !is_swept || self.checked.as_ref() != Some(&current) {
            let mut document = Document::clone(&current);
            Edit::put_road(&document, road.clone()).apply(&mut document);
            let order = SweepOrder { document: Arc::new(document), road, zoned, cache: session.cache() };
            if self.sweeps.wanted() != Some(&order) {
                self.forget();
                if !session.is_settled() || session.history.is_mid_gesture() {
                    return;
                }
                self.sweeps.want(Some(order));
            }
            self.checked = Some(current);
        }
        if let Some(routes) = self.sweeps.take() {
            self.routes = routes;
        }
    }

    /// The road becomes exactly that route, with no new search.
    pub fn adopt(&self, index: usize, design: &mut Design) {
        let Some((mut road, route)) = design.selected_road().zip(self.routes.get(index)) else { return };
        let cache = Arc::clone(&route.cache);
        road.lambda = route.lambda();
        design.put_road(road);
        design.session.expect(cache);
    }
}
