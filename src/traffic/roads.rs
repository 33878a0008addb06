//! A finished network, as drivers see it.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::Deserialize;

use super::roads_file::RoadsInput;
use super::{Ahead, Course, Line, Piece};
use crate::network::{Graph, LinearRef, Network};
use crate::road::{Centreline, Neighbours, Projection, Template};

/// Roads and their junctions. It deserialises from a whole `roads.json`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "RoadsInput")]
pub struct Roads {
    pub(super) lines: Neighbours,
    pub(super) graph: Graph,
    /// Nothing turns from a road onto a railway where they cross.
    pub(super) is_railway: Vec<bool>,
}

/// Why there is no way through some stops, which are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoCourse {
    /// This stop is on no road.
    #[error("stop {0} is on no road")]
    OffRoad(usize),
    /// No roads lead from this stop to the next.
    #[error("no roads lead on from stop {0}")]
    Unjoined(usize),
    /// There are fewer than two different stops.
    #[error("the course starts where it ends, and passes no other stop")]
    GoesNowhere,
}

impl Roads {
    /// The shortest way through the stops in order, all by road or else all by rail.
    ///
    /// # Errors
    /// If there is none.
    pub fn course(&self, stops: &[[f64; 2]], line: Line) -> Result<Course, NoCourse> {
        Course::joining(self.through(stops, line)?, line, false).ok_or(NoCourse::GoesNowhere)
    }

    /// A [`course`](Self::course) that returns to its first stop, and can be driven round and round.
    ///
    /// # Errors
    /// If there is none.
    pub fn lap(&self, stops: &[[f64; 2]], line: Line) -> Result<Course, NoCourse> {
        let round = [stops, &stops[..stops.len().min(1)]].concat();
        Course::joining(self.through(&round, line)?, line, true).ok_or(NoCourse::GoesNowhere)
    }

    /// The shortest way on from where a vehicle is going to be, for [`Drive::take_route`](super::Drive::take_route).
    /// On a bridge, it doesn't start from the road below.
    ///
    /// # Errors
    /// If there is none. The start is stop 0, and the goal is stop 1.
    pub fn course_from(&self, ahead: &Ahead, goal: [f64; 2], line: Line) -> Result<Course, NoCourse> {
        let nearest = self.nearest(ahead.motion.position.into(), |_| true);
        let (start, _) = nearest
            .filter(|(_, projection)| projection.apart_m <= 2.0 * projection.half_width_m())
            .ok_or(NoCourse::OffRoad(0))?;
        let end = self.under(goal.into(), |road| self.is_railway[road] == self.is_railway[start.road]);
        let pieces = self.way(start, end.ok_or(NoCourse::OffRoad(1))?, line).ok_or(NoCourse::Unjoined(0))?;
        Course::joining(pieces, line, false).ok_or(NoCourse::GoesNowhere)
    }

    pub(crate) fn of(network: &Network) -> Self {
        Self {
            lines: network.neighbours().clone(),
            graph: network.graph().clone(),
            is_railway: network.roads().iter().map(|road| road.request.class.is_railway).collect(),
        }
    }

    fn through(&self, stops: &[[f64; 2]], line: Line) -> Result<Vec<Piece>, NoCourse> {
        if let Some(stop) = stops.iter().position(|&stop| self.under(stop.into(), |_| true).is_none()) {
            return Err(NoCourse::OffRoad(stop));
        }
        let by = |is_railway: bool| -> Result<Vec<Vec<Piece>>, NoCourse> {
            let linear_ref = |stop: [f64; 2]| self.under(stop.into(), |road| self.is_railway[road] == is_railway);
            let leg = |pair: &[[f64; 2]]| self.way(linear_ref(pair[0])?, linear_ref(pair[1])?, line);
            stops.windows(2).enumerate().map(|(stop, pair)| leg(pair).ok_or(NoCourse::Unjoined(stop))).collect()
        };
        by(false).or_else(|by_road| by(true).or(Err(by_road))).map(|legs| legs.concat())
    }

    pub(crate) fn way(&self, from: LinearRef, to: LinearRef, line: Line) -> Option<Vec<Piece>> {
        let runs = self.graph.way(from, to, |road| self.is_railway[road] == self.is_railway[from.road])?;
        Some(runs.iter().map(|run| Piece::on_road(self.lines.line(run.road), [run.from_m, run.to_m], line)).collect())
    }

    /// On the surface of a road, and at ground level if there is a choice.
    pub(crate) fn under(&self, point: DVec2, may_use: impl Fn(usize) -> bool) -> Option<LinearRef> {
        let rank = |projection: &Projection| projection.apart_m + if projection.span.is_some() { 1e6 } else { 0.0 };
        let projections = self.lines.projections(point, 0.0).filter(|&(road, _)| may_use(road));
        let (road, _) = projections.min_by(|a, b| rank(&a.1).total_cmp(&rank(&b.1)))?;
        Some(LinearRef { road, distance_m: self.lines.line(road).project_exactly(point).distance_m })
    }

    /// The nearest point of the roads that `may_use` allows, however far. Height tells a bridge from the road under it.
    pub(crate) fn nearest(&self, point: DVec3, may_use: impl Fn(usize) -> bool) -> Option<(LinearRef, Projection)> {
        let within = |reach_m: f64| {
            let projections = self.lines.projections(point.xy(), reach_m).filter(|&(road, _)| may_use(road));
            projections.min_by(|a, b| a.1.position.distance(point).total_cmp(&b.1.position.distance(point)))
        };
        let (road, _) = (0..10).find_map(|step| within(8.0 * 4.0_f64.powi(step)))?;
        let projection = self.lines.line(road).project_exactly(point.xy());
        Some((LinearRef { road, distance_m: projection.distance_m }, projection))
    }

    /// The nearest point of each road within reach, where that is on the ground, the nearest first.
    pub(crate) fn around(&self, point: DVec2, reach_m: f64) -> Vec<LinearRef> {
        let mut projections: Vec<_> =
            self.lines.projections(point, reach_m).filter(|(_, projection)| projection.span.is_none()).collect();
        projections.sort_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m));
        projections
            .into_iter()
            .map(|(road, projection)| LinearRef { road, distance_m: projection.distance_m })
            .collect()
    }

    /// A value that is the same for roads that a vehicle may be able to drive between.
    pub(crate) fn system_of(&self, road: usize) -> (usize, bool) {
        (self.graph.component_of(road), self.is_railway[road])
    }

    pub(crate) fn line(&self, road: usize) -> &Arc<Centreline> {
        self.lines.line(road)
    }
}

const MAX_ROAD_M: f64 = 1e7;

impl TryFrom<RoadsInput> for Roads {
    type Error = String;

    fn try_from(file: RoadsInput) -> Result<Self, String> {
        let mut roads = Self { lines: Neighbours::default(), graph: Graph::default(), is_railway: Vec::new() };
        for (joints, road) in file.joints()?.into_iter().zip(file.roads) {
            let ends_m = vec![0.0, road.knots.length()];
            if !(road.width > 0.0 && ends_m[1] < MAX_ROAD_M) {
                return Err(format!("road {} has no width, or is over 10,000 km long; export it again", road.id));
            }

            roads.graph.add_road(&road.knots, &joints, &ends_m);
            roads.lines.add_line(Arc::new(Centreline::new(
                road.knots,
                &road.spans,
                &Template::ribbon(road.width).into(),
                ends_m,
                false,
            )));
            roads.is_railway.push(road.railway);
        }
        Ok(roads)
    }
}
