//! The heuristic, spread over the map for the designer to see.

use glam::DVec2;

use super::heuristic::HeuristicField;
use super::lattice::Lattice;
use super::leg_lattice::FINEST_STEP_RADII;
use super::planner::HybridAStar;
use super::rules::SearchRules;
use super::wavefront::Spread;
use crate::road::Stop;
use crate::route::price_field::{FIELD_NODES, PriceField};
use crate::task::Cancelled;
use crate::terrain::Heightmap;

impl HybridAStar<'_> {
    /// The sum of the prices from each of `stops`, within a box.
    pub fn price_field(&self, stops: &[Stop], bounds: [DVec2; 2]) -> Result<PriceField, Cancelled> {
        let rules = SearchRules::new(self.terrain, self.neighbours, *self.limits, self.band, self.costs);
        let lattice =
            Lattice::new(&rules, bounds, FIELD_NODES, FINEST_STEP_RADII * self.limits.min_radius_m, &[], |_| true);
        let spread = if stops.len() == 1 { Spread::WhereHairpinsFit } else { Spread::Everywhere };
        let mut prices = vec![0.0; lattice.nodes.len()];
        for stop in stops {
            let field = HeuristicField::new(&rules, &lattice, stop.at, rules.band_at(stop, true), spread, self.task)?;
            prices
                .iter_mut()
                .zip(field.costs())
                .for_each(|(price, cost)| *price += if cost.is_finite() { cost } else { f32::NAN });
        }
        Ok(PriceField::new(lattice.position(0), Heightmap::new(lattice.size.x as usize, lattice.step_m, prices)))
    }
}
