use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::engineered::audit;
use super::other_roads::violations_against;
use super::violation::{ViolationKind, ViolationPoint};
use crate::curve::{Knot, Spline};
use crate::road::alignment::Alignment;
use crate::road::centreline::Centreline;
use crate::road::class::Class;
use crate::road::span::{Span, SpanKind};
use crate::terrain::{Heightmap, Terrain, Water};

fn terrain(height_m: impl Fn(DVec2) -> f64) -> Terrain {
    Terrain::new(Arc::new(Heightmap::from_fn(201, 201, DVec2::splat(4.0), height_m)), Water::default())
}

fn straight(from: [f64; 3], to: [f64; 3]) -> Spline {
    let tangent = (DVec3::from(to) - DVec3::from(from)).into();
    Spline::new(vec![Knot::new(from, tangent, tangent), Knot::new(to, tangent, tangent)]).unwrap()
}

fn mountain() -> Class {
    Class::built_in("mountain").unwrap()
}

fn kinds(points: &[ViolationPoint]) -> Vec<ViolationKind> {
    let mut kinds: Vec<ViolationKind> = points.iter().map(|point| point.kind).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

fn found(spline: &Spline, terrain: &Terrain) -> Vec<ViolationKind> {
    kinds(&audit(spline, terrain, &mountain().limits().unwrap(), None, &[], &[]).violation_points)
}

#[test]
fn each_limit_passes_just_inside_and_fails_just_outside() {
    for (share, passes) in [(0.99, true), (1.01, false)] {
        let expected = |kind| if passes { vec![] } else { vec![kind] };
        let ramp = straight([100.0, 400.0, 10.0 * share], [500.0, 400.0, 50.0 * share]);
        assert_eq!(found(&ramp, &terrain(|at| 0.1 * share * at.x)), expected(ViolationKind::Grade));

        let raised = straight([100.0, 400.0, 8.0 * share], [300.0, 400.0, 8.0 * share]);
        assert_eq!(found(&raised, &terrain(|_| 0.0)), expected(ViolationKind::Earthwork));

        let by_the_edge = straight([100.0, 3.0 / share, 0.0], [500.0, 3.0 / share, 0.0]);
        assert_eq!(found(&by_the_edge, &terrain(|_| 0.0)), expected(ViolationKind::MapEdge));

        let (radius_m, step) = (20.0 / share, FRAC_PI_2 / 8.0);
        let on_circle = |index: u32| {
            let spoke = DVec2::from_angle(step * f64::from(index)) * radius_m;
            let tangent = (spoke.perp() * 4.0 * (step / 4.0).tan()).extend(0.0).into();
            Knot::new((spoke + 400.0).extend(0.0).into(), tangent, tangent)
        };
        let bend = Spline::new((0..=8).map(on_circle).collect()).unwrap();
        assert_eq!(found(&bend, &terrain(|_| 0.0)), expected(ViolationKind::Radius));
    }
}

#[test]
fn a_planned_bridge_runs_between_the_points_where_the_fill_is_half_its_limit() {
    let gorge = terrain(|at| ((at.x - 400.0).abs() / 2.0 - 20.0).min(0.0));
    let planned = [Span { kind: SpanKind::Bridge, from_m: 200.0, to_m: 400.0 }];
    let road = straight([100.0, 400.0, 0.0], [700.0, 400.0, 0.0]);
    let result = audit(&road, &gorge, &mountain().limits().unwrap(), None, &[], &planned);
    let [bridge] = result.spans[..] else { panic!("{:?}", result.spans) };
    assert!(result.violation_points.is_empty());
    assert!((bridge.from_m - 268.0).abs() < 1.0 && (bridge.to_m - 332.0).abs() < 1.0, "{bridge:?}");
}

#[test]
fn roads_may_cross_level_or_with_headroom_but_not_between_or_run_side_by_side() {
    let line = |from: [f64; 3], to: [f64; 3], spans: Vec<Span>| {
        let stops = [from, to].map(|end| DVec2::from_slice(&end).into());
        Alignment { spline: straight(from, to), spans }.centreline(&mountain(), &stops)
    };
    let trunk = line([100.0, 400.0, 0.0], [700.0, 400.0, 0.0], vec![]);
    let against = |own: Centreline| kinds(&violations_against(&own, &mountain(), &trunk));
    let across = |height_m: f64, spans| against(line([400.0, 100.0, height_m], [400.0, 700.0, height_m], spans));
    assert_eq!(across(0.0, vec![]), []);
    assert_eq!(across(2.0, vec![]), [ViolationKind::Clash]);
    assert_eq!(across(6.0, vec![Span { kind: SpanKind::Bridge, from_m: 270.0, to_m: 330.0 }]), []);
    assert_eq!(against(line([100.0, 405.0, 0.0], [700.0, 405.0, 0.0], vec![])), [ViolationKind::Crowding]);
    assert_eq!(against(line([100.0, 407.0, 0.0], [700.0, 407.0, 0.0], vec![])), []);
}
