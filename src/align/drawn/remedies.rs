//! The limits under which a fixed plan would be sound.

use glam::Vec3Swizzles;

use crate::road::{
    LaidRoad, Limits, Loosening, ProfilePoint, Remedy, SpanKind, Standard, Structures, Violation, ViolationKind,
    inspect,
};
use crate::terrain::Terrain;

/// A profile needs some grade in hand for its crests, sags and bends.
const SPARE_GRADE: f64 = 1.2;
const SPEED_SHARES: [f64; 5] = [0.8, 0.6, 0.45, 0.3, 0.15];

/// The mildest first.
pub fn remedies_for(terrain: &Terrain, road: &LaidRoad) -> Vec<Remedy> {
    let Some(limits) = road.request.class.limits().filter(|_| !road.violations.is_empty()) else { return Vec::new() };
    let as_laid = as_laid(terrain, road, &limits);
    let is_about_earthwork = |own: &Loosening| matches!(own, Loosening::Earthwork(_) | Loosening::DesignSpeed(_));
    let others: Vec<Loosening> = as_laid.iter().copied().filter(|own| !is_about_earthwork(own)).collect();
    let instead = [steeper(road, &limits), with_spans(road)]
        .into_iter()
        .flatten()
        .filter(|_| breaks(road, ViolationKind::Earthwork));
    let with_others = |change: Loosening| {
        let rest = others.iter().filter(|own| std::mem::discriminant(*own) != std::mem::discriminant(&change));
        rest.copied().chain([change]).collect()
    };
    let changes = instead.map(with_others).chain([as_laid]).filter(|own| !own.is_empty());
    let mut remedies: Vec<Remedy> = changes.map(Remedy).collect();
    remedies.sort_by(|a, b| a.severity(&road.request.class).total_cmp(&b.severity(&road.request.class)));
    remedies
}

fn breaks(road: &LaidRoad, kind: ViolationKind) -> bool {
    road.violations.iter().any(|violation| violation.kind == kind)
}

/// What the road keeps to as it lies.
fn as_laid(terrain: &Terrain, road: &LaidRoad, limits: &Limits) -> Vec<Loosening> {
    let (summary, speed_kmh) = (&road.summary, road.request.class.speed_kmh());
    let on_inner_edge =
        |at: &ProfilePoint| at.grade.abs() * limits.max_grade / limits.max_grade_in_bend(at.curvature_per_m);
    let grade =
        Loosening::Grade((105.0 * summary.stations.iter().map(on_inner_edge).fold(0.0, f64::max)).ceil().min(1000.0));
    let radius = Some((0.98 * summary.tightest_radius_m).floor())
        .filter(|&radius_m| radius_m >= limits.width_m)
        .map(Loosening::Radius);
    let earthwork = Loosening::Earthwork((1.05 * summary.depths_m.cut.max(summary.depths_m.fill)).ceil());
    let longest = |kind: SpanKind, loosening: fn(f64) -> Loosening| {
        let lengths_m =
            road.alignment.spans.iter().filter(|span| span.kind == kind).map(|span| span.to_m - span.from_m);
        let longest_m = lengths_m.fold(0.0, f64::max);
        limits
            .span_rule(kind)
            .filter(|rule| longest_m > rule.longest_m)
            .map(|_| loosening(50.0 * (1.1 * longest_m / 50.0).ceil()))
    };
    let is_gentle_at = |speed: &Loosening| {
        let (request, spline) = (Remedy(vec![*speed]).applied_to(&road.request), &road.alignment.spline);
        let audit = inspect(terrain, &request, spline, &road.alignment.spans, Standard::AsNew);
        audit.violation_points.iter().all(|point| point.kind != ViolationKind::VerticalCurve)
    };
    let mut speeds = SPEED_SHARES.into_iter().map(|share| Loosening::DesignSpeed((share * speed_kmh).floor().max(1.0)));
    let when = |kind, loosening: Option<Loosening>| loosening.filter(|_| breaks(road, kind));
    let changes = [
        when(ViolationKind::Grade, Some(grade)),
        when(ViolationKind::Radius, radius),
        when(ViolationKind::Earthwork, Some(earthwork)),
        when(ViolationKind::LongSpan, longest(SpanKind::Bridge, Loosening::LongestBridge)),
        when(ViolationKind::LongSpan, longest(SpanKind::Tunnel, Loosening::LongestTunnel)),
        breaks(road, ViolationKind::VerticalCurve).then(|| speeds.find(is_gentle_at)).flatten(),
    ];
    changes.into_iter().flatten().collect()
}

/// The grade at which it could stay near enough to the ground from end to end.
fn steeper(road: &LaidRoad, limits: &Limits) -> Option<Loosening> {
    let (stations, depth_m) = (&road.summary.stations, 0.9 * limits.max_earthwork_m);
    let on_ground = |at: &ProfilePoint| if at.ground_m.is_nan() { at.position.z } else { at.ground_m };
    let is_enough = |percent: &u32| {
        let mut reached_m = [on_ground(&stations[0]); 2];
        let stays_near = stations.windows(2).all(|pair| {
            let in_bend = limits.max_grade_in_bend(pair[1].curvature_per_m) / limits.max_grade;
            let rise_m = f64::from(*percent) / 100.0 / SPARE_GRADE
                * in_bend
                * pair[0].position.xy().distance(pair[1].position.xy());
            reached_m = [reached_m[0] - rise_m, reached_m[1] + rise_m];
            if pair[1].span.is_none() {
                reached_m =
                    [reached_m[0].max(pair[1].ground_m - depth_m), reached_m[1].min(pair[1].ground_m + depth_m)];
            }
            reached_m[0] <= reached_m[1]
        });
        stays_near && (reached_m[0]..=reached_m[1]).contains(&on_ground(&stations[stations.len() - 1]))
    };
    let percents: Vec<u32> = ((100.0 * limits.max_grade) as u32 + 1..=100).collect();
    percents
        .get(percents.partition_point(|percent| !is_enough(percent)))
        .map(|&percent| Loosening::Grade(percent.into()))
}

/// If it may not have the spans that would take it over or through wherever the ground is out of reach.
fn with_spans(road: &LaidRoad) -> Option<Loosening> {
    let class = &road.request.class;
    let needed = |violation: &Violation| {
        let is_fill = road.summary.station_near(violation.from_m.midpoint(violation.to_m)).earthwork_m() > 0.0;
        let (structures, longest) =
            if is_fill { (Structures::Bridges, class.max_bridge) } else { (Structures::Both, class.max_tunnel) };
        (structures > class.structures && 2.0 * (violation.to_m - violation.from_m) < f64::from(longest))
            .then_some(structures)
    };
    let too_deep = road.violations.iter().filter(|violation| violation.kind == ViolationKind::Earthwork);
    too_deep.map(needed).collect::<Option<Vec<_>>>()?.into_iter().max().map(Loosening::Structures)
}
