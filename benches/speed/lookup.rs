//! The position at a distance, beside kurbo's `inv_arclen` on the same plane curve.

use std::hint::black_box;

use glam::DVec2;
use kurbo::{CubicBez, ParamCurve, ParamCurveArclen, Point};
use switchback::curve::{Knot, Spline};

use crate::{median_of, scattered};

const LOOKUPS: usize = 100_000;

pub fn run() {
    println!("\nPosition at a random distance, beside kurbo with its segment lengths summed beforehand");
    for count in [10, 100, 1000, 10_000] {
        let at = |index: usize| DVec2::new(60.0 * index as f64, 0.0) + 50.0 * scattered(index);
        let knot = |index: usize| {
            let tangent = ((at(index + 2) - at(index)) / 2.0).extend(0.0).into();
            Knot::new(at(index + 1).extend(0.0).into(), tangent, tangent)
        };
        let spline = Spline::new((0..count).map(knot).collect()).expect("the knots are apart");
        let peer = Peer::of(&spline);
        let distances_m: Vec<f64> = (0..LOOKUPS).map(|index| scattered(index).x * spline.length()).collect();
        let ours = |distance_m| DVec2::from_slice(&spline.position_at(distance_m));
        let exact: Vec<DVec2> = distances_m.iter().map(|&at_m| peer.position_at(at_m, 1e-9)).collect();
        let error_m = |lookup: &dyn Fn(f64) -> DVec2| {
            distances_m.iter().zip(&exact).map(|(&at_m, exact)| lookup(at_m).distance(*exact)).fold(0.0, f64::max)
        };
        let our_error_m = error_m(&ours);
        // The loosest setting at which kurbo is as accurate.
        let settings_m = (0..30).map(|halvings| 1.0 / f64::from(1 << halvings));
        let accuracy_m = settings_m
            .into_iter()
            .find(|&own_m| error_m(&|at_m| peer.position_at(at_m, own_m)) <= our_error_m)
            .unwrap_or(1e-9);
        let nanoseconds = |lookup: &dyn Fn(f64) -> DVec2| {
            median_of(5, || distances_m.iter().for_each(|&at_m| _ = black_box(lookup(at_m)))).seconds * 1e9
                / LOOKUPS as f64
        };
        let (our_ns, peer_ns) = (nanoseconds(&ours), nanoseconds(&|at_m| peer.position_at(at_m, accuracy_m)));
        println!(
            "  {count:5} knots  {our_ns:5.1} ns  kurbo {peer_ns:4.0} ns  {:.0} times faster, within {:.2} mm",
            peer_ns / our_ns,
            1000.0 * our_error_m
        );
    }
}

struct Peer {
    segments: Vec<CubicBez>,
    starts_m: Vec<f64>,
}

impl Peer {
    fn of(spline: &Spline) -> Self {
        let handle = |knot: &Knot, thirds: f64| {
            Point::new(knot.position[0] + thirds * knot.leave[0] / 3.0, knot.position[1] + thirds * knot.leave[1] / 3.0)
        };
        let segment = |pair: &[Knot]| {
            CubicBez::new(handle(&pair[0], 0.0), handle(&pair[0], 1.0), handle(&pair[1], -1.0), handle(&pair[1], 0.0))
        };
        let segments: Vec<CubicBez> = spline.knots().windows(2).map(segment).collect();
        let starts_m = segments
            .iter()
            .scan(0.0, |sum_m, segment| Some(std::mem::replace(sum_m, *sum_m + segment.arclen(1e-10))))
            .collect();
        Self { segments, starts_m }
    }

    fn position_at(&self, distance_m: f64, accuracy_m: f64) -> DVec2 {
        let index = self.starts_m.partition_point(|&start_m| start_m <= distance_m) - 1;
        let point =
            self.segments[index].eval(self.segments[index].inv_arclen(distance_m - self.starts_m[index], accuracy_m));
        DVec2::new(point.x, point.y)
    }
}
