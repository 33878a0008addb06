//! The way from anywhere to anywhere: by road as far as that pays, and across country for the rest.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Solution;
use crate::network::Spot;
use crate::road::{Class, GEODESIC, RoadRequest, lay_alone};
use crate::route::{Effort, Lambda};
use crate::task::Task;
use crate::terrain::Terrain;
use crate::traffic::{Course, Line, Piece};
use crate::units;

/// A metre across country is worth this many of road.
const ROUGH_GOING: f64 = 4.0;
/// A gap this small needs no search; a turn closes it.
const BESIDE_ROAD_M: f64 = 10.0;
/// Further from the ground than this, a vehicle is on a span or a high bank, and can't leave the road.
const STEP_OFF_M: f64 = 3.0;

#[derive(Clone, Debug, thiserror::Error)]
#[error("no way leads to {}: it is where the car is, or water, voids or forbidden zones cut it off; choose another goal", units::point(.0.round()))]
pub struct NoWay(DVec2);

/// What a vehicle drives on where it has no road.
pub struct Country<'a> {
    solution: &'a Solution,
    ground: std::sync::Arc<super::land::Ground>,
    class: Class,
}

impl Solution {
    pub fn country(&self) -> Country<'_> {
        let class = Class::built_in(GEODESIC).expect("it is built in");
        Country { solution: self, ground: self.land.ground_for(GEODESIC, &class), class }
    }
}

impl Country<'_> {
    fn terrain(&self) -> &Terrain {
        self.ground.terrain()
    }

    /// Whether a vehicle may be there: on the map, and on a road or on free ground.
    pub fn is_open(&self, point: [f64; 3]) -> bool {
        let point = DVec2::from_slice(&point);
        self.terrain().obstacle_at(point).is_none()
            || (self.terrain().heights().contains(point)
                && self.solution.network.neighbours().feet(point, 0.0).next().is_some())
    }

    /// `from` has a height, which tells a bridge from the road under it.
    pub fn itinerary(&self, from: DVec3, goal: DVec2, task: &Task) -> Result<Course, NoWay> {
        let direct = || Course::joining(vec![self.across(from.xy(), goal, task)?], Line::Rounded, false);
        let by_road = self.by_road(from, goal);
        let is_on_ground = (from.z - self.terrain().heights().height_at(from.xy())).abs() < STEP_OFF_M;
        let is_short_cut =
            by_road.as_ref().is_none_or(|way| is_on_ground && ROUGH_GOING * from.xy().distance(goal) < way.cost_m);
        let with_ends = || {
            let RoadWay { pieces, ends: [entry, exit], .. } = by_road?;
            let leg = |from: DVec2, to: DVec2, gap_m: f64| {
                if from.distance(to) < gap_m { Some(None) } else { self.across(from, to, task).map(Some) }
            };
            let is_on_road = self.solution.drivable().under(goal, |_| true).is_some();
            let last = leg(exit, goal, if is_on_road { f64::INFINITY } else { 0.0 })?;
            let pieces = leg(from.xy(), entry, BESIDE_ROAD_M)?.into_iter().chain(pieces).chain(last);
            Course::joining(pieces.collect(), Line::Rounded, false)
        };
        if is_short_cut { direct().or_else(with_ends) } else { with_ends().or_else(direct) }.ok_or(NoWay(goal))
    }

    fn across(&self, from: DVec2, to: DVec2, task: &Task) -> Option<Piece> {
        let request = RoadRequest {
            stops: vec![from.into(), to.into()],
            stretches: Vec::new(),
            lambda: Lambda::DEFAULT,
            class: self.class,
            tolerance_m: None,
        };
        Some(Piece::free(lay_alone(self.terrain(), &request, Effort::Full, task).ok()?.shape.spline))
    }

    fn by_road(&self, from: DVec3, goal: DVec2) -> Option<RoadWay> {
        let roads = self.solution.drivable();
        let (entry, on) = roads.nearest(from, |_| true)?;
        let is_joined = |road: usize| roads.system_of(road) == roads.system_of(entry.road);
        let exit = roads.under(goal, is_joined).or_else(|| {
            let ground_m = self.terrain().heights().height_at(goal);
            let (nearest, _) =
                roads.nearest(goal.extend(if ground_m.is_nan() { from.z } else { ground_m }), is_joined)?;
            Some(self.off_span(nearest))
        })?;
        let ends = [on.position.xy(), roads.line(exit.road).spline.point_at(exit.distance_m).xy()];
        let pieces = roads.way(entry, exit, Line::Rounded)?;
        let road_m = Course::joining(pieces.clone(), Line::Centre, false).map_or(0.0, |course| course.length());
        // Standing beside the road costs nothing, or a straight road would lose to the verge along it.
        let rough_m = (from.xy().distance(ends[0]) - BESIDE_ROAD_M).max(0.0) + ends[1].distance(goal);
        Some(RoadWay { pieces, ends, cost_m: road_m + ROUGH_GOING * rough_m })
    }

    /// The nearer end of the bridge or tunnel that a spot is in.
    fn off_span(&self, spot: Spot) -> Spot {
        let shape = &self.solution.network.road(spot.road).shape;
        let distance_m =
            shape.spans.iter().find(|span| span.contains(spot.distance_m)).map_or(spot.distance_m, |span| {
                let is_start_nearer = spot.distance_m < span.from_m.midpoint(span.to_m);
                if is_start_nearer { span.from_m - BESIDE_ROAD_M } else { span.to_m + BESIDE_ROAD_M }
            });
        Spot { distance_m: distance_m.clamp(0.0, shape.spline.length()), ..spot }
    }
}

struct RoadWay {
    pieces: Vec<Piece>,
    /// Where it joins the roads and leaves them.
    ends: [DVec2; 2],
    cost_m: f64,
}
