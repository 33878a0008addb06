use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::budget::SearchBudget;
use super::heuristic::HeuristicField;
use super::interval::HeightInterval;
use super::lattice::Lattice;
use super::planner::HybridAStar;
use super::rules::SearchRules;
use super::track::{NoTrack, Track};
use super::wavefront::Spread;
use crate::road::{Class, CostWeights, Lambda, Neighbours, Stop, Structures};
use crate::task::Task;
use crate::terrain::{Heightmap, Terrain, Water};

/// For a `mountain` road with no spans, on a map 1,600 m a side.
fn search(height_m: impl Fn(DVec2) -> f64, ends: [[f64; 2]; 2]) -> Result<Track, NoTrack> {
    search_with(SearchBudget::THOROUGH, height_m, ends)
}

fn search_with(budget: SearchBudget, height_m: impl Fn(DVec2) -> f64, ends: [[f64; 2]; 2]) -> Result<Track, NoTrack> {
    let terrain = Terrain::new(Arc::new(Heightmap::from_fn(201, 201, DVec2::splat(8.0), height_m)), Water::default());
    let class = Class { structures: Structures::None, ..Class::built_in("mountain").unwrap() };
    let planner = HybridAStar {
        terrain: &terrain,
        neighbours: &Neighbours::default(),
        limits: &class.limits().unwrap(),
        band: None,
        costs: CostWeights::of(&class, Lambda::DEFAULT).unwrap(),
        task: &Task::default(),
    };
    let stops = ends.map(|end| Stop::from(DVec2::from(end)));
    planner.find(&stops, budget).unwrap().map(|mut tracks| tracks.remove(0))
}

fn plan_length_m(track: &Track) -> f64 {
    track.points.windows(2).map(|pair| pair[0].position.xy().distance(pair[1].position.xy())).sum()
}

#[test]
fn on_level_ground_the_track_is_the_straight_line() {
    let track = search(|_| 5.0, [[200.0, 300.0], [1100.0, 1500.0]]).unwrap();
    assert!((plan_length_m(&track) - 1500.0).abs() < 0.5, "{}", plan_length_m(&track));
}

#[test]
fn up_a_plane_the_track_keeps_the_limits_and_is_nearly_as_short_as_the_grade_allows() {
    let track = search(|at| 0.25 * at.y, [[800.0, 400.0], [800.0, 1000.0]]).unwrap();
    assert!((1500.0..1800.0).contains(&plan_length_m(&track)), "{}", plan_length_m(&track));
    for three in track.points.windows(3) {
        let [before, after] = [0, 1].map(|step| three[step + 1].position - three[step].position);
        assert!(before.z.abs() <= 0.1 * before.xy().length() + 1e-3);
        assert!(before.xy().angle_to(after.xy()).abs() * 20.0 <= before.xy().length().max(after.xy().length()) + 1e-3);
        assert!((three[0].position.z - 0.25 * three[0].position.y).abs() <= 8.0);
    }
}

#[test]
fn a_moat_parts_the_ends_and_a_cliff_stops_the_search_at_its_foot() {
    let ends = [[400.0, 800.0], [1200.0, 800.0]];
    let moat = search(|at| if at.x == 800.0 { f64::NAN } else { 0.0 }, ends);
    assert!(matches!(moat, Err(NoTrack::Parted(_))));
    let cliff = search(|at| if at.x > 800.0 { 200.0 } else { 0.0 }, ends);
    assert!(matches!(cliff, Err(NoTrack::Stuck { at, .. }) if (at.x - 800.0).abs() < 60.0), "{cliff:?}");
}

#[test]
fn among_hills_the_scout_rules_out_nothing_that_a_search_of_all_the_ground_would_use() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..4 {
        let phase = DVec2::new(random.f64(), random.f64()) * 6.0;
        let hills = |at: DVec2| 35.0 * (at.x / 90.0 + phase.x).sin() * (at.y / 130.0 + phase.y).sin();
        let ends = [[150.0, 200.0 + 1200.0 * random.f64()], [1450.0, 200.0 + 1200.0 * random.f64()]];
        let whole = SearchBudget { scouted_nodes: None, states_per_step: 60.0, ..SearchBudget::THOROUGH };
        let [scouted, whole] = [SearchBudget::THOROUGH, whole].map(|own| search_with(own, hills, ends).unwrap().cost);
        assert!(scouted < 1.05 * whole, "{scouted} and {whole}");
    }
}

#[test]
fn on_level_ground_the_heuristic_is_nearly_the_straight_distance_in_every_direction() {
    let terrain = Terrain::new(Arc::new(Heightmap::from_fn(101, 81, DVec2::splat(8.0), |_| 5.0)), Water::default());
    let (class, neighbours) = (Class::built_in("mountain").unwrap(), Neighbours::default());
    let costs = CostWeights::of(&class, Lambda::DEFAULT).unwrap();
    let rules = SearchRules::new(&terrain, &neighbours, class.limits().unwrap(), None, costs);
    let lattice = Lattice::new(&rules, [DVec2::ZERO, terrain.heights().extent_m()], 10_000, 10.0, &[], |_| true);
    let (stop, level) = (DVec2::new(400.0, 320.0), HeightInterval::around(5.0, 0.0));
    let field = HeuristicField::new(&rules, &lattice, stop, level, Spread::Everywhere, &Task::default()).unwrap();
    for turn in 0..50 {
        let cost = field.cost_from(stop + 300.0 * DVec2::from_angle(f64::from(turn)), level, 5.0).unwrap();
        // With 16 directions, a way on the lattice is up to 2.7% too long.
        assert!((299.0..310.0).contains(&cost), "{cost}");
    }
}
