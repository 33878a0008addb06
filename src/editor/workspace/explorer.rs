//! The λ explorer's state: the selected road's distinct routes, and which one is pointed at.

use std::sync::Arc;

use eframe::egui::Context;

use super::Workspace;
use crate::editor::background::{Background, Pace, Same};
use crate::editor::settings::Dock;
use crate::project::{Document, Edit, Road};
use crate::road::Lambda;
use crate::solve::{Alternative, SolveCache, ZonedTerrain, sweep};
use crate::task::Task;

pub struct Explorer {
    sweeps: Background<Order, Vec<Alternative>>,
    /// The document that was last found to be the swept one, but for this road's λ.
    checked: Option<Same<Document>>,
    pub routes: Vec<Alternative>,
    pub map_hover: Option<usize>,
    pub plot_hover: Option<usize>,
}

#[derive(Clone)]
struct Order {
    /// In both, the road's λ is 0.
    document: Arc<Document>,
    road: Road,
    zoned: Same<ZonedTerrain>,
    cache: Arc<SolveCache>,
}

/// The memory doesn't count, or adopting a route would start another sweep.
impl PartialEq for Order {
    fn eq(&self, other: &Self) -> bool {
        self.road == other.road && self.zoned == other.zoned && self.document == other.document
    }
}

impl Explorer {
    pub fn new(ctx: &Context) -> Self {
        let sweeps = Background::start(ctx, Pace::Patient, |order: Order, task, deliver| {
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
}

impl Workspace {
    pub fn update_explorer(&mut self) {
        let is_open = self.settings.dock == Some(Dock::Explorer);
        let Some(mut road) = is_open.then(|| self.selected_road()).flatten() else { return self.explorer.forget() };
        let Self { explorer, session, .. } = self;
        road.lambda = Lambda::ZERO;
        let (current, zoned) = (Same::of(session.document()), Same::of(&session.solution.zoned));
        let is_swept = explorer.sweeps.wanted().is_some_and(|order| order.road == road && order.zoned == zoned);
        if !is_swept || explorer.checked.as_ref() != Some(&current) {
            let mut document = Document::clone(&current);
            Edit::put_road(&document, road.clone()).apply(&mut document);
            let order = Order { document: Arc::new(document), road, zoned, cache: session.cache() };
            if explorer.sweeps.wanted() != Some(&order) {
                explorer.forget();
                if !session.is_settled() || session.history.is_mid_gesture() {
                    return;
                }
                explorer.sweeps.want(Some(order));
            }
            explorer.checked = Some(current);
        }
        if let Some(routes) = explorer.sweeps.take() {
            explorer.routes = routes;
        }
    }

    /// The road becomes exactly that route, with no new search.
    pub fn adopt_route(&mut self, index: usize) {
        let Some((mut road, route)) = self.selected_road().zip(self.explorer.routes.get(index)) else { return };
        let cache = Arc::clone(&route.cache);
        road.lambda = route.lambdas[0];
        self.put_road(road);
        self.session.expect(cache);
    }
}
