use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use glam::{DVec2, DVec3};

use super::batch::{Jets, Vectors};
use super::control_curve::ControlCurve;
use super::energy::Energy;
use super::peaks::Peaks;
use super::penalty::Barriers;
use super::probes::place_probes;
use super::problem::AlignmentProblem;
use crate::align::context::RouteContext;
use crate::road::{Class, Lambda, Neighbours, RoadRequest, Stop};
use crate::route::{Effort, TrackPoint};
use crate::task::Task;
use crate::terrain::{Heightmap, Terrain, Water};

/// The ground is a plane, since on any other the smoother deliberately reads slopes over a stretch.
#[test]
fn the_energys_gradient_agrees_with_finite_differences() {
    for (slope, wave_m, lambda) in
        [(DVec2::ZERO, 20.0, 0.0), (DVec2::new(0.085, 0.0), 6.0, 300.0), (DVec2::new(0.05, 0.2), 25.0, 20.0)]
    {
        let heights = Heightmap::from_fn(65, 65, DVec2::splat(16.0), |at| slope.dot(at));
        let (terrain, neighbours, task) =
            (Terrain::new(Arc::new(heights), Water::default()), Neighbours::default(), Task::default());
        let point = |step: u32| {
            let along_m = 5.0 * f64::from(step);
            let at = DVec2::new(200.0 + along_m, 500.0 + wave_m * (along_m / 35.0).sin());
            let position = at.extend(slope.dot(at.with_y(500.0)) + 1.5 * (along_m / 50.0).sin());
            TrackPoint { position, is_stop: step.is_multiple_of(60), span: None }
        };
        let points: Vec<TrackPoint> = (0..=60).map(point).collect();
        let stops = [0, 60].map(|end| Stop::from(points[end].position.truncate())).into();
        let request = RoadRequest::new(stops, Class::built_in("mountain").unwrap(), Lambda::new(lambda).unwrap());
        let context = RouteContext {
            terrain: &terrain,
            neighbours: &neighbours,
            effort: Effort::Full,
            is_last_resort: false,
            longest_m: None,
            task: &task,
        };
        let problem = AlignmentProblem::new(&context, &request, request.class.limits().unwrap()).unwrap();
        let curve = ControlCurve::through(&points, 14.0);
        let probes = place_probes(&curve, &problem, 5.0, 2.0, |_| true);
        let energy =
            Energy { problem: &problem, probes: &probes, barriers: Barriers { softness: 0.02, margin: 0.015 } };
        let measured = |control: usize, by: DVec3| {
            let (mut moved, mut quadratics) = (curve.clone(), Vec::new());
            moved.spline.controls[control] += by;
            energy.measure(&moved, &mut quadratics);
            quadratics
        };
        let value = |control, by| measured(control, by).iter().map(|quadratic| quadratic.value).sum::<f64>();
        let quadratics = measured(0, DVec3::ZERO);
        let (mut error_sq, mut size_sq) = (0.0, 0.0);
        for (control, axis) in
            (4..curve.spline.controls.len() - 4).flat_map(|control| [0, 1, 2].map(|axis| (control, axis)))
        {
            let step = DVec3::AXES[axis] * 1e-3;
            let numeric = (value(control, step) - value(control, -step)) / 2e-3;
            let analytic: f64 = (0..4).map(|back| quadratics[control - back].gradient[3 * back + axis]).sum();
            error_sq += (numeric - analytic).powi(2);
            size_sq += numeric * numeric;
        }
        assert!(error_sq.sqrt() < 0.02 * size_sq.sqrt(), "on {slope}: {} of {}", error_sq.sqrt(), size_sq.sqrt());
    }
}

#[test]
fn the_deepest_cut_lies_on_a_ridge_between_samples_and_moves_with_it_whatever_the_instructions() {
    // The ridge runs north along x = 20, and rises 0.3 to the north. The road crosses it going east and north.
    let heights = Heightmap::from_fn(11, 11, DVec2::splat(4.0), |at| 0.3 * at.y - (at.x - 20.0).abs());
    let lowest = |level: Level| {
        dispatch!(level, simd => {
            let lanes = |vector: DVec3| {
                let [x, y, z] = vector.to_array().map(|value| f64x8::splat(simd, value));
                Vectors { x, y, z }
            };
            let [position, velocity] = [DVec3::new(18.8, 17.0, 1.0), DVec3::new(0.8, 0.6, 0.1)].map(lanes);
            let jets = Jets { position, velocity, acceleration: lanes(DVec3::ZERO) };
            let [own, _] = Peaks::find(&heights, &jets, &[[-3.0; 8], [3.0; 8]]);
            [own.offset[0], own.above_ground_m[0], own.by_east[0], own.by_north[0]]
        })
    };
    assert_eq!(lowest(Level::new()), lowest(Level::baseline()));
    // Moved a metre east, the road meets the ridge 1.25 m sooner: 0.125 m lower, where the ridge is 0.225 m lower.
    let exact = [1.5, 1.15 - 0.3 * 17.9, 0.1, -0.3];
    assert!(lowest(Level::new()).iter().zip(exact).all(|(own, exact)| (own - exact).abs() < 1e-5));
}
