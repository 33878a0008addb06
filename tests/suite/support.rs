use std::sync::Arc;

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{DVec2, DVec3};
use proptest::test_runner::{Config, RngSeed};
use switchback::curve::Spline;
use switchback::unstable::*;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

pub fn terrain(side: usize, cell_m: f64, height_m: impl Fn(DVec2) -> f64) -> Terrain {
    Terrain::new(Arc::new(Heightmap::from_fn(side, side, DVec2::splat(cell_m), height_m)), Water::default())
}

/// Hills about 250 m apart that rise and fall by up to `relief_m`.
pub fn hills(seed: i32, relief_m: f64) -> impl Fn(DVec2) -> f64 {
    let mut noise = FastNoiseLite::with_seed(seed);
    noise.set_frequency(Some(0.002));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(4));
    move |point| relief_m * f64::from(noise.get_noise_2d(point.x as f32, point.y as f32))
}

pub fn request(waypoints: &[[f64; 2]], lambda: f64) -> RoadRequest {
    let stops = waypoints.iter().map(|&point| DVec2::from(point).into()).collect();
    RoadRequest::new(stops, Class::built_in("geodesic").unwrap(), Lambda::new(lambda).unwrap())
}

pub fn lay(terrain: &Terrain, request: &RoadRequest) -> Result<LaidRoad, RoadError> {
    lay_alone(terrain, request, Effort::Full, &Task::default())
}

/// A segment's position and its first two derivatives, from the Bézier form rather than the product's own.
pub fn bezier(spline: &Spline, segment: usize, t: f64) -> [DVec3; 3] {
    let (start, end) = (&spline.knots()[segment], &spline.knots()[segment + 1]);
    let (a, d) = (DVec3::from(start.position), DVec3::from(end.position));
    let (b, c) = (a + DVec3::from(start.leave) / 3.0, d - DVec3::from(end.arrive) / 3.0);
    let (ab, bc, cd) = (a.lerp(b, t), b.lerp(c, t), c.lerp(d, t));
    let (abc, bcd) = (ab.lerp(bc, t), bc.lerp(cd, t));
    [abc.lerp(bcd, t), 3.0 * (bcd - abc), 6.0 * (cd - 2.0 * bc + ab)]
}

/// [`bezier`] at `steps` equal steps of every segment, both ends included.
pub fn densely(spline: &Spline, steps: usize) -> Vec<[DVec3; 3]> {
    let segments = 0..spline.knots().len() - 1;
    segments
        .flat_map(|segment| (0..=steps).map(move |step| bezier(spline, segment, step as f64 / steps as f64)))
        .collect()
}

pub fn assert_no_kinks(spline: &Spline) {
    for knot in spline.knots() {
        let [arrive, leave] = [knot.arrive, knot.leave].map(|tangent| DVec3::from(tangent).normalize());
        assert!(arrive.distance(leave) < 1e-9, "kink at {knot:?}");
    }
}
