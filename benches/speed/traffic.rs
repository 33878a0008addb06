//! The forecast at two sizes of one density, beside testing every pair.

use glam::DVec2;
use switchback::curve::{Knot, Spline};
use switchback::traffic::{Course, Drive, Outlook, Speed, Vehicle, forecast};
use switchback::unstable::forecast_by_all_pairs;

use crate::median_of;

const SQUARE_M_PER_VEHICLE: f64 = 150_000.0;
/// 2,000 ticks.
const HORIZON_S: f64 = 200.0;

/// Each goes round a ring road of its own, which crosses its neighbours'.
fn patrols(count: usize) -> Vec<Vehicle> {
    let (side_m, mut random) = ((count as f64 * SQUARE_M_PER_VEHICLE).sqrt(), fastrand::Rng::with_seed(3));
    let patrol = |_| {
        let (centre, radius_m) = (side_m * DVec2::new(random.f64(), random.f64()), 150.0 + 300.0 * random.f64());
        let knot = |step: u8| {
            let outward = radius_m * DVec2::from_angle(f64::from(step) * std::f64::consts::FRAC_PI_4);
            let tangent = (outward.perp() * 0.796).extend(0.0).into();
            Knot::new((centre + outward).extend(0.0).into(), tangent, tangent)
        };
        let ring = Course::along(Spline::new((0..=8).map(knot).collect()).expect("the knots are apart"));
        let mut vehicle = Vehicle::new(Drive::new(ring, Speed::Constant(8.0 + 12.0 * random.f64())), 2.5);
        vehicle.patrols = true;
        vehicle
    };
    (0..count).map(patrol).collect()
}

pub fn run() {
    println!("\nA forecast of 2,000 ticks");
    let seconds = [1000, 10_000].map(|count| {
        let (vehicles, outlook) = (patrols(count), Outlook::until(HORIZON_S));
        let grid = median_of(5, || forecast(&vehicles, &outlook));
        let peer = median_of(1, || forecast_by_all_pairs(&vehicles, &outlook));
        assert!(grid.result == peer.result, "the grid and the peer disagree");
        println!(
            "  {count:5} vehicles  {:6.3} s  all pairs {:6.2} s  {:4.0} times faster  the same {} collisions",
            grid.seconds,
            peer.seconds,
            peer.seconds / grid.seconds,
            grid.result.collisions().len()
        );
        grid.seconds
    });
    println!("  ten times the vehicles take {:.1} times as long", seconds[1] / seconds[0]);
}
