//! The edges inside blocks that had to be quartered.

use glam::IVec2;

use super::{EdgeVisitor, GridGraph};
use crate::terrain::CLEARANCE_CELLS;

const DIRECTIONS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

impl GridGraph<'_> {
    /// Visits the sides and diagonals of each undivided quarter that has a corner at this cell.
    pub(super) fn visit_fine_edges(&self, cell: IVec2, visitor: &mut impl EdgeVisitor) {
        let heights = self.terrain.heights();
        let centre = self.terrain.cell_centre(cell);
        let height_m = heights.height_at(centre);
        let coarsest = (cell.x | cell.y).trailing_zeros().min(self.level.saturating_sub(1));
        for level in 0..=coarsest {
            // Indexed by whether the block lies to the north, then to the east.
            let is_leaf = [-1, 0].map(|y| [-1, 0].map(|x| self.is_leaf(level, (cell >> level) + IVec2::new(x, y))));
            for direction in DIRECTIONS.map(IVec2::from) {
                let sides = |step: i32| usize::from(step > 0)..=usize::from(step >= 0);
                if !sides(direction.y).any(|north| is_leaf[north][sides(direction.x)].contains(&true)) {
                    continue;
                }
                let target_cell = cell + (direction << level);
                let Some(target) = self.node_at(target_cell) else { continue };
                let budget = visitor.ceilings().map_or(f32::INFINITY, |own| own.known.get(target) - own.spent);
                let corners = [IVec2::new(cell.x, target_cell.y), IVec2::new(target_cell.x, cell.y)];
                let end = self.terrain.cell_centre(target_cell);
                let is_clear = || {
                    corners.iter().all(|&corner| self.terrain.is_dry_land(corner))
                        && self.terrain.is_permitted(centre, end, CLEARANCE_CELLS)
                };
                if budget <= 0.0 || (level == 0 && !is_clear()) {
                    continue;
                }
                // A one-sample wall stands between two cell centres, so the middle counts.
                let [middle_m, end_m] = [centre.midpoint(end), end].map(|point| heights.height_at(point));
                let half_cost = |rise_m: f64| self.lambda.step_cost((end - centre) / 2.0, rise_m);
                let cost = ((half_cost(middle_m - height_m) + half_cost(end_m - middle_m))
                    * self.terrain.cost_factor_along(centre, end)) as f32;
                if cost < budget {
                    visitor.visit(target, cost);
                }
            }
        }
    }

    fn is_leaf(&self, level: u32, block: IVec2) -> bool {
        self.terrain.is_rough(level + 1, block >> 1) && (level == 0 || !self.terrain.is_rough(level, block))
    }
}
