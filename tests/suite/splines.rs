use std::f64::consts::{FRAC_PI_8, TAU};

use glam::DVec3;
use proptest::prelude::*;
use switchback::curve::{Knot, Spline, SplineError};

use crate::support::{densely, seeded};

fn along_x(position: f64, tangent: f64) -> Knot {
    Knot::new([position, 0.0, 0.0], [tangent, 0.0, 0.0], [tangent, 0.0, 0.0])
}

#[test]
fn distance_is_position_on_a_line_whatever_the_tangents() {
    let spline = Spline::new(vec![along_x(0.0, 0.0), along_x(100.0, 250.0), along_x(300.0, 1.0)]).unwrap();
    assert!((spline.length() - 300.0).abs() < 1e-6);
    for step in 0..=3000 {
        let distance = f64::from(step) / 10.0;
        assert!((spline.position_at(distance)[0] - distance).abs() < 2e-3, "at {distance}");
        assert!(DVec3::X.distance(spline.tangent_at(distance).into()) < 1e-12);
    }
}

#[test]
fn a_helix_has_its_known_length_and_frames() {
    let (radius, rise_per_radian) = (50.0, 4.0);
    let point = |angle: f64| DVec3::new(radius * angle.cos(), radius * angle.sin(), rise_per_radian * angle);
    let velocity = |angle: f64| DVec3::new(-radius * angle.sin(), radius * angle.cos(), rise_per_radian);
    let knot = |angle: f64| {
        Knot::new(point(angle).into(), (velocity(angle) * FRAC_PI_8).into(), (velocity(angle) * FRAC_PI_8).into())
    };
    let spline = Spline::new((0..=16).map(|step| knot(f64::from(step) * FRAC_PI_8)).collect()).unwrap();
    assert!((spline.length() / (TAU * velocity(0.0).length()) - 1.0).abs() < 1e-4);
    for share in [0.0, 0.13, 0.5, 0.77, 1.0] {
        let (frame, angle) = (spline.frame_at(share * spline.length()), share * TAU);
        assert!(point(angle).distance(frame.position.into()) < 0.02);
        assert!(velocity(angle).normalize().distance(frame.forward.into()) < 2e-3);
        assert!(DVec3::new(-angle.cos(), -angle.sin(), 0.0).distance(frame.left.into()) < 2e-3);
        assert!(
            DVec3::from(frame.forward).cross(frame.left.into()).distance(frame.up.into()) < 1e-12 && frame.up[2] > 0.99
        );
    }
}

#[test]
fn distances_off_either_end_are_safe() {
    let spline =
        Spline::new(vec![along_x(3.0, 10.0), along_x(13.0, 10.0), Knot::new([13.0, 0.0, 0.0], [0.0; 3], [0.0; 3])])
            .unwrap();
    for distance in [0.0, -0.0, -1.0, f64::NEG_INFINITY, f64::NAN] {
        assert_eq!(spline.position_at(distance), [3.0, 0.0, 0.0]);
    }
    for distance in [spline.length(), spline.length() + 1e-9, 1e300, f64::INFINITY] {
        assert_eq!(spline.position_at(distance), [13.0, 0.0, 0.0]);
        assert!(DVec3::from(spline.tangent_at(distance)).is_normalized());
    }
}

#[test]
fn millimetre_segments_beside_long_ones_are_still_found() {
    let mut positions = vec![0.0];
    positions.extend((0..500).map(|step| 50_000.0 + f64::from(step) * 1e-3));
    positions.push(100_000.0);
    let spline = Spline::new(positions.iter().map(|&position| along_x(position, 1e-3)).collect()).unwrap();
    for step in 0..5000 {
        let distance = 50_000.0 + f64::from(step) * 1e-4 * 0.99;
        assert!((spline.position_at(distance)[0] - distance).abs() < 1e-6);
    }
}

#[test]
fn bad_knots_are_refused() {
    assert_eq!(Spline::new(vec![along_x(0.0, 1.0)]), Err(SplineError::TooFewKnots));
    assert_eq!(Spline::new(vec![along_x(0.0, 1.0), along_x(f64::NAN, 1.0)]), Err(SplineError::NotFinite(1)));
    assert_eq!(Spline::new(vec![along_x(2.0, 0.0), along_x(2.0, 0.0)]), Err(SplineError::NoLength));
    assert_eq!(Spline::new(vec![along_x(-1e308, 1.0), along_x(1e308, 1.0)]), Err(SplineError::NoLength));
}

fn any_knot() -> impl Strategy<Value = Knot> {
    let vector = || prop::array::uniform3(-100.0..100.0);
    (vector(), vector(), 0.05..4.0).prop_map(|(position, tangent, ratio): (_, [f64; 3], f64)| {
        Knot::new(position, tangent, tangent.map(|part| part * ratio))
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn speed_is_within_a_thousandth_of_constant(knots in prop::collection::vec(any_knot(), 2..8)) {
        let spline = Spline::new(knots).unwrap();
        let measured: f64 = densely(&spline, 4000).windows(2).map(|pair| pair[0][0].distance(pair[1][0])).sum();
        prop_assert!((spline.length() / measured - 1.0).abs() < 1e-5);
        let step = 1e-5;
        for index in 0..5000 {
            let distance = (spline.length() - step) * f64::from(index) / 4999.0;
            let moved = DVec3::from(spline.position_at(distance)).distance(spline.position_at(distance + step).into());
            prop_assert!((moved / step - 1.0).abs() < 1e-3, "speed {} at {distance}", moved / step);
        }
    }
}
