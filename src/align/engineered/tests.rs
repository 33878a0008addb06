use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::control_curve::ControlCurve;
use super::energy::Energy;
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
