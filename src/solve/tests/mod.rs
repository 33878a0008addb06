mod bounds;
mod cache;
mod circuits;
mod drawn;
mod failures;
mod geometry_edit;
mod junctions;
mod marks;
mod networks;
mod splices;
mod steering;

mod worker;
mod zones;

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};
use std::sync::Arc;

use crate::project::Document;
use crate::project::{self, Edit};
use crate::road::LaidRoad;
use crate::route::Effort;
use crate::solve::cache::SolveCache;
use crate::solve::schedule::solve;
use crate::solve::solution::{Solution, SolvedRoad};
use crate::solve::terrain::{LoadedTerrain, ZonedTerrain};
use crate::surface::{SurfaceInput, Use};
use crate::task::Task;
use crate::terrain::Heightmap;
use crate::traffic::Lanes;

/// A document and its map, which is usually 1,024 m a side.
pub struct Level {
    pub document: Document,
    heights: Arc<Heightmap>,
}

pub fn flat(_: DVec2) -> f64 {
    0.0
}

pub fn hills(seed: i32) -> impl Fn(DVec2) -> f64 {
    let mut noise = FastNoiseLite::with_seed(seed);
    noise.set_frequency(Some(0.002));
    noise.set_fractal_type(Some(FractalType::FBm));
    move |point| 25.0 * f64::from(noise.get_noise_2d(point.x as f32, point.y as f32))
}

/// Named A, B, C and so on.
pub fn places(points: &[[f64; 2]]) -> Value {
    points.iter().zip('A'..).map(|(at, name)| json!({"name": name, "at": at})).collect()
}

impl Level {
    pub fn new(ground: impl Fn(DVec2) -> f64, project: Value) -> Self {
        Self::on(Heightmap::from_fn(257, 257, DVec2::splat(4.0), ground), project)
    }

    /// The project needs no version and no terrain.
    pub fn on(heights: Heightmap, mut project: Value) -> Self {
        project["version"] = 2.into();
        if project["terrain"].is_null() {
            project["terrain"] = json!({"heightmap": "unused"});
        }
        Self { document: project::from_json(&project), heights: Arc::new(heights) }
    }

    fn solve_from(&self, cache: &SolveCache) -> Solution {
        let (terrain, task) = (LoadedTerrain::of(&self.document.terrain, Arc::clone(&self.heights)), Task::default());
        let zoned = ZonedTerrain::load(&terrain, &self.document.zones, None, &task).unwrap();
        solve(&self.document, &zoned, cache, Effort::Full, &task).unwrap()
    }

    pub fn solve(&self) -> Solution {
        self.solve_from(&SolveCache::default())
    }

    pub fn edit(&mut self, edit: Edit) {
        edit.apply(&mut self.document);
    }
}

pub fn laid(solution: &Solution, index: usize) -> &LaidRoad {
    solution.roads[index].laid().unwrap_or_else(|| panic!("{:?}", solution.roads[index]))
}

/// A point for each metre or less.
pub fn points(road: &LaidRoad) -> Vec<DVec3> {
    road.alignment.spline.stations(1.0).map(|distance_m| road.alignment.spline.point_at(distance_m)).collect()
}

pub fn gap_m(road: &LaidRoad, point: impl Into<DVec2> + Copy) -> f64 {
    points(road).iter().map(|own| own.xy().distance(point.into())).fold(f64::INFINITY, f64::min)
}

/// As `roads.json` has them.
pub fn lanes_of(solution: &Solution) -> Lanes {
    let surface = SurfaceInput::new(solution).surface();
    Lanes::new(surface.carriageways(&solution.bans, Use::Driving).lanes()).unwrap()
}

pub const HUB: [f64; 2] = [500.0, 500.0];
/// North, east, south and west.
pub const ARMS: [[f64; 2]; 4] = [[520.0, 900.0], [900.0, 450.0], [440.0, 100.0], [100.0, 540.0]];

/// On a slope, a wide road from west to east and a narrow one from north to south meet at a place, which also gets `hub`.
pub fn crossroads(hub: Value, drive_on: &str) -> Level {
    let mut place = json!({"name": "Hub", "at": HUB});
    place.as_object_mut().unwrap().extend(hub.as_object().cloned().unwrap_or_default());
    let road = |(at, class)| json!({"from": at, "to": "Hub", "class": class, "reuse": false});
    let roads: Vec<Value> = ARMS.into_iter().zip(["mountain", "rural", "mountain", "rural"]).map(road).collect();
    Level::new(|at| 0.03 * at.x + 0.01 * at.y, json!({"places": [place], "roads": roads, "drive_on": drive_on}))
}

fn splines(solution: &Solution) -> Vec<&crate::curve::Spline> {
    solution.roads.iter().filter_map(|road| Some(&road.laid()?.alignment.spline)).collect()
}

/// Judged from points on the splines alone, with none of the product's own audits.
fn assert_sound(solution: &Solution) {
    assert_eq!(solution.failures().map(|failed| failed.to_string()).collect::<Vec<_>>(), [""; 0]);
    let (junctions, heights) = (&solution.junctions, solution.terrain.ground.heights());
    for junction in junctions {
        for arm in &junction.arms {
            assert!(
                solution
                    .network
                    .road(arm.linear_ref.road)
                    .alignment
                    .spline
                    .point_at(arm.linear_ref.distance_m)
                    .distance(junction.position)
                    < 0.02
            );
        }
    }
    let roads: Vec<(&LaidRoad, Vec<DVec3>)> =
        solution.roads.iter().filter_map(SolvedRoad::laid).map(|road| (&**road, points(road))).collect();
    for (index, (road, own)) in roads.iter().enumerate() {
        for knot in road.alignment.spline.knots() {
            assert!(DVec3::from(knot.arrive).angle_between(knot.leave.into()) < 1e-6, "kink at {knot:?}");
        }
        let Some(limits) = road.request.class.limits() else { continue };
        for (three, distance_m) in own.windows(3).zip(road.alignment.spline.stations(1.0)) {
            let [before, after] = [three[1] - three[0], three[2] - three[1]];
            assert!(before.z.abs() <= 1.01 * limits.max_grade * before.xy().length(), "steep at {}", three[0]);
            assert!(
                before.xy().angle_to(after.xy()).abs() * limits.min_radius_m <= 1.02 * before.xy().length(),
                "tight at {}",
                three[1]
            );
            let depth_m = (three[0].z - heights.height_at(three[0].xy())).abs();
            assert!(
                depth_m <= limits.max_earthwork_m + 0.05 || road.alignment.span_at(distance_m).is_some(),
                "deep at {}",
                three[0]
            );
        }
        for (other, others) in roads[..index].iter().filter(|(other, _)| other.request.class.is_engineered) {
            let width_m = limits.width_m.midpoint(other.request.class.width.into());
            let overlaps = |point: &&DVec3| {
                others.iter().any(|near| {
                    near.xy().distance_squared(point.xy()) < width_m * width_m && (near.z - point.z).abs() < 4.5
                })
            };
            for point in own.iter().step_by(3).filter(overlaps) {
                assert!(
                    junctions.iter().any(|junction| junction.position.distance(*point) < 3.0 * width_m),
                    "overlap at {point}"
                );
            }
        }
    }
}

/// The number of independent loops, by Euler's formula, if every place is on one network.
fn loops_in_joined(solution: &Solution) -> usize {
    let (mut pieces, mut loops) = (petgraph::unionfind::UnionFind::new(solution.network_ids.len()), 0);
    for junction in &solution.junctions {
        loops += junction.linear_refs[1..]
            .iter()
            .filter(|linear_ref| !pieces.union(linear_ref.road, junction.linear_refs[0].road))
            .count();
    }
    assert!((0..pieces.len()).all(|road| pieces.equiv(0, road)), "the network is in pieces");
    for place in &solution.places {
        assert!(
            (0..pieces.len()).any(|road| gap_m(solution.network.road(road), place.at) < 0.51),
            "{} has no road",
            place.name
        );
    }
    loops
}

pub const SEVEN: [[f64; 2]; 7] =
    [[120.0, 620.0], [300.0, 860.0], [450.0, 420.0], [860.0, 830.0], [780.0, 180.0], [420.0, 90.0], [640.0, 640.0]];

pub fn seven_places(ground: impl Fn(DVec2) -> f64, loops: f64) -> Level {
    Level::new(ground, json!({"places": places(&SEVEN), "connect": {"class": "track", "loops": loops}}))
}

/// Its name needs every kind of quoting.
pub fn one_road(ground: impl Fn(DVec2) -> f64) -> Level {
    Level::new(
        ground,
        json!({"roads": [{"name": "=1+1,\"x\"\ny", "from": [60, 200], "to": [960, 700], "via": [[500, 600]], "class": "mountain"}]}),
    )
}
