//! Lowers an alignment's energy by damped Gauss–Newton steps.
//!
//! Each control has its own damping. With one for the whole road, its worst hairpin would set the pace everywhere.

use glam::DVec3;

use super::control_curve::ControlCurve;
use super::energy::Energy;
use super::probes::Probes;
use super::quadratic::{Quadratic, UNKNOWNS};
use crate::curve::banded::Banded;
use crate::task::{Cancelled, Task};

/// It has converged when a step gains less than this for each metre of road.
const MIN_GAIN_PER_M: f64 = 3e-5;

const FROZEN: f64 = 1e14;

#[derive(Clone, Copy)]
pub enum Freedom {
    All,
    /// With the plan held still the problem is convex, however rough the ground.
    Height,
}

pub fn descend(
    curve: &mut ControlCurve,
    energy: &Energy,
    freedom: Freedom,
    max_steps: usize,
    task: &Task,
) -> Result<(), Cancelled> {
    let limits = &energy.problem.limits;
    let spline = &curve.spline;
    // At a damping of 1, moving a control by the radius in plan, or by the earthwork limit in height, costs its length.
    let stiffness = DVec3::new(limits.min_radius_m, limits.min_radius_m, limits.max_earthwork_m)
        .map(|scale_m| 2.0 / (scale_m * scale_m));
    let stiffness = match freedom {
        Freedom::All => stiffness,
        Freedom::Height => DVec3::new(FROZEN, FROZEN, stiffness.z),
    };
    let lengths_m: Vec<f64> =
        (0..spline.controls.len()).map(|control| spline.span(control.clamp(1, spline.segments()) - 1)).collect();
    let mut damping = vec![0.3; lengths_m.len()];
    // Only controls whose every segment is probed may move.
    let Probes { is_probed, length_m: probed_m, .. } = energy.probes;
    for segment in (0..is_probed.len()).filter(|&segment| !is_probed[segment]) {
        damping[segment..segment + 4].fill(FROZEN);
    }
    let (mut present, mut tried) = (Vec::new(), Vec::new());
    energy.measure(curve, &mut present);
    for _ in 0..max_steps {
        task.check()?;
        let step = newton_step(
            &present,
            damping.iter().zip(&lengths_m).map(|(damping, length_m)| stiffness * damping * length_m),
        );
        let before = curve.spline.controls.clone();
        for (control, step) in curve.spline.controls.iter_mut().zip(step.chunks(3)) {
            *control += DVec3::from_slice(step);
        }
        energy.measure(curve, &mut tried);

        let gain: f64 = present.iter().zip(&tried).map(|(present, tried)| present.value - tried.value).sum();
        let mut factors = vec![if gain > 0.0 { 0.5 } else { 1.5 }; damping.len()];
        let moves = step.array_windows().step_by(3);
        for (segment, ((present, tried), step)) in present.iter().zip(&tried).zip(moves).enumerate() {
            let surprise = (tried.value - present.predict(step)) / curve.spline.span(segment);
            let factor =
                if surprise.is_nan() { 10.0 } else { (surprise / (2.0 * gain.max(0.0) / probed_m + 0.004)).min(10.0) };
            for slot in &mut factors[segment..segment + 4] {
                *slot = f64::max(*slot, factor);
            }
        }
        for (damping, factor) in damping.iter_mut().zip(factors).filter(|(damping, _)| **damping < FROZEN) {
            *damping = f64::max(*damping * factor, 0.003);
        }
        if gain > 0.0 {
            std::mem::swap(&mut present, &mut tried);
            if gain < MIN_GAIN_PER_M * probed_m {
                break;
            }
        } else {
            curve.spline.controls = before;
        }
    }
    Ok(())
}

/// The changes to every coordinate that minimise the quadratics plus a spring on each control.
fn newton_step(quadratics: &[Quadratic], springs: impl ExactSizeIterator<Item = DVec3>) -> Vec<f64> {
    let mut step = vec![0.0; 3 * springs.len()];
    let mut system = Banded::<UNKNOWNS>::zeros(step.len());
    for (index, spring) in springs.flat_map(|spring| spring.to_array()).enumerate() {
        system.add(index, index, spring);
    }
    for (first, quadratic) in (0..).step_by(3).zip(quadratics) {
        for row in 0..UNKNOWNS {
            step[first + row] -= quadratic.gradient[row];
            system.add_row(first + row, &quadratic.hessian[row][row..]);
        }
    }
    system.solve(&mut step);
    step
}
