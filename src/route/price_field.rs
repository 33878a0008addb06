//! What a road would cost to each point of the map, or through it, as the searches estimate it.

use glam::DVec2;

use super::grid::GridGraph;
use super::search::{SearchEnd, ShortestPathTree};
use crate::road::{Ellipse, Lambda};
use crate::task::{Cancelled, Task};
use crate::terrain::{Heightmap, Terrain};

/// Enough for a picture.
pub(super) const FIELD_NODES: usize = 90_000;

pub struct PriceField {
    south_west: DVec2,
    /// NaN where no road gets.
    prices: Heightmap,
}

impl PriceField {
    pub(super) fn new(south_west: DVec2, prices: Heightmap) -> Self {
        Self { south_west, prices }
    }

    /// Of the paths over the ground between the foci that cost up to `slack` more than the best, as a share.
    pub fn of_geodesics(
        terrain: &Terrain,
        lambda: Lambda,
        within: &Ellipse,
        slack: f32,
        task: &Task,
    ) -> Result<Option<Self>, Cancelled> {
        let (level, heights) = (GridGraph::level_for(terrain, Some(within), FIELD_NODES), terrain.heights());
        let graph = GridGraph::new(terrain, lambda, level, Some(within));
        let ends = within.foci.map(|end| SearchEnd::new(&graph, end.extend(heights.height_at(end))));
        let Some([onward, back]) = ShortestPathTree::from_both_ends(&graph, &ends, slack, task)? else {
            return Ok(None);
        };
        let step_m = heights.cell_m() * f64::from(1 << level);
        let [min, max] = crate::curve::plan::bounds(onward.settled().iter().map(|&node| graph.plan_position(node)));
        let south_west = ((min / step_m).floor() - 1.0) * step_m + heights.cell_m() / 2.0;
        let size = ((max - south_west) / step_m).ceil().as_usizevec2() + 2;
        let mut prices = vec![f32::NAN; size.x * size.y];
        for &node in onward.settled().iter().filter(|&&node| back.cost(node).is_finite()) {
            let at = ((graph.plan_position(node) - south_west) / step_m).round().as_usizevec2();
            let price = &mut prices[at.y * size.x + at.x];
            *price = price.min(onward.cost(node) + back.cost(node));
        }
        Ok(Some(Self::new(south_west, Heightmap::new(size.x, step_m, prices))))
    }

    pub fn least(&self) -> f64 {
        self.prices.range_m()[0]
    }

    /// The price, blended from the nodes around that a road gets to, and how much of the blend those are.
    pub fn sample(&self, point: DVec2) -> PriceSample {
        let cells = self.prices.cells_from_map(point - self.south_west);
        let (mut sum, mut reached) = (0.0, 0.0);
        for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| cells.floor() + corner) {
            let node = corner.as_usizevec2();
            let is_on_field = corner.min_element() >= 0.0 && node.x < self.prices.cols() && node.y < self.prices.rows();
            if let Some(price) = is_on_field.then(|| self.prices.sample(node.x, node.y)).filter(|price| !price.is_nan())
            {
                let weight = (1.0 - (cells - corner).abs()).element_product() + 1e-9;
                (sum, reached) = (sum + weight * f64::from(price), reached + weight);
            }
        }
        PriceSample { price: sum / reached, reached }
    }
}

#[derive(Clone, Copy)]
pub struct PriceSample {
    pub price: f64,
    /// From 0 to 1.
    pub reached: f64,
}
