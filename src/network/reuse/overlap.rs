//! Roads with no limits don't see each other, so two of them take the same valley floor. The later one then starts
//! from where they part.

use glam::Vec3Swizzles;

use super::router::{Router, attempt};
use crate::align::RoadError;
use crate::network::graph::RoadRange;
use crate::road::{LaidRoad, ViolationKind, ViolationPoint, roads_near, violations_against};

const MAX_MOVES: usize = 4;
/// The new junction is within this many widths of where the roads part, and twice as far on each further try.
const REACH_WIDTHS: f64 = 12.0;

pub(super) struct Overlap {
    trunk: usize,
    point: ViolationPoint,
}

impl Router<'_> {
    pub(super) fn overlaps(&self, road: &LaidRoad) -> Vec<Overlap> {
        let (line, class, neighbours) = (road.centreline(), &self.request.class, &self.network.neighbours);
        let with = |trunk: usize| {
            let points = violations_against(line, class, neighbours.line(trunk)).into_iter();
            points.filter(|point| point.kind == ViolationKind::Crowding).map(move |point| Overlap { trunk, point })
        };
        roads_near(line, class, neighbours).into_iter().filter(|_| !class.is_engineered).flat_map(with).collect()
    }

    /// The road with the fewest overlaps that moving its loose ends gives.
    pub(super) fn without_overlaps(&self, road: LaidRoad, is_end_loose: [bool; 2]) -> Result<LaidRoad, RoadError> {
        let mut tried = vec![(self.overlaps(&road), road)];
        let mut shunned = Vec::new();
        for round in 0..MAX_MOVES {
            let (overlaps, road) = &tried[round];
            let from_end_m =
                |end: usize, own: &Overlap| (end as f64 * road.alignment.spline.length() - own.point.distance_m).abs();
            let leads_to = |end: usize, own: &Overlap| {
                let piece = self.network.component_at(self.ends()[end].at);
                is_end_loose[end]
                    && piece == Some(self.network.graph.component_of(own.trunk))
                    && self.may_use(self.network.road(own.trunk))
            };
            let end_for = |own: &Overlap| {
                (0..2)
                    .filter(|&end| leads_to(end, own))
                    .min_by(|&a, &b| from_end_m(a, own).total_cmp(&from_end_m(b, own)))
            };
            let movable = overlaps.iter().filter_map(|own| Some((end_for(own)?, own)));
            let Some((end, parting)) = movable.max_by(|a, b| from_end_m(a.0, a.1).total_cmp(&from_end_m(b.0, b.1)))
            else {
                break;
            };

            let (trunk, reach_m) =
                (self.network.neighbours.line(parting.trunk), REACH_WIDTHS * self.width_m() * f64::from(1 << round));
            let at_m = trunk.project_exactly(parting.point.at).distance_m;
            let run = RoadRange {
                road: parting.trunk,
                from_m: (at_m - reach_m).max(0.0),
                to_m: (at_m + reach_m).min(trunk.spline.length()),
            };
            let (mut request, last) = (road.request.clone(), road.request.stops.len() - 1);
            shunned.push(road.alignment.ends()[end].xy());
            let goal = if end == 0 { request.stops[1] } else { request.stops[last - 1].reversed() };
            let Some(junction) = attempt(self.junction_chooser(&shunned).branch_from(run, &goal, |_| 0.0))?.flatten()
            else {
                break;
            };
            request.stops[end * last] = if end == 0 { junction } else { junction.reversed() };
            let Some(moved) = self.try_laying(&request, None)? else { break };
            tried.push((self.overlaps(&moved), moved));
        }
        let fewest = (0..tried.len()).min_by_key(|&index| tried[index].0.len()).unwrap_or(0);
        Ok(tried.swap_remove(fewest).1)
    }
}
