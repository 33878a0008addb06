//! Cuts each road back from its junctions, and twists it to lie in their planes.

use std::ops::RangeInclusive;

use glam::{DMat2, DVec2, Vec3Swizzles};
use petgraph::unionfind::UnionFind;

use super::patch::{Cluster, Cut, Hub, fillet_m};
use crate::network::{Junction, LinearRef};
use crate::surface::corridor::{Corridor, Flare, Twist};

/// Roads that are still not clear of each other after this many widths run side by side, and are left to overlap.
const MAX_CUT_WIDTHS: f64 = 8.0;
/// A junction's plane leans no more than this, unless one of its roads is steeper.
const USUAL_STEEPEST_PLANE: f64 = 0.12;
/// Two roads are in line if the cosine of the turn between them is more than this.
const IN_LINE: f64 = 0.8;
/// As a multiple of its own width. A footpath doesn't flare to a highway's.
const WIDEST_FLARE: f64 = 2.5;

/// The part of a road that one junction needs.
#[derive(Clone)]
struct Claim {
    junction: usize,
    range_m: RangeInclusive<f64>,
}

/// Gives each corridor its cuts and twists.
pub fn cut_back(corridors: &mut [Corridor], junctions: &[Junction]) -> Vec<Cluster> {
    let mut claims: Vec<Vec<Claim>> = vec![Vec::new(); corridors.len()];
    for (index, junction) in junctions.iter().enumerate() {
        fit_together(corridors, junction);
        for linear_ref in &junction.linear_refs {
            let range_m =
                clear_m(corridors, junction, linear_ref, -1.0)..=clear_m(corridors, junction, linear_ref, 1.0);

            claims[linear_ref.road].push(Claim { junction: index, range_m });
        }
    }
    let mut joined = UnionFind::new(junctions.len());
    claims.iter_mut().for_each(|claims| merge(claims, &mut joined));
    let mut clusters: Vec<Cluster> = junctions.iter().map(|_| Cluster::default()).collect();
    for (road, claims) in claims.into_iter().enumerate() {
        for Claim { junction, range_m } in claims {
            corridors[road].cuts.push(range_m.clone());
            clusters[joined.find(junction)].cuts.push(Cut { road, range_m });
        }
    }
    for (index, junction) in junctions.iter().enumerate() {
        clusters[joined.find(index)].hubs.push(hub_of(corridors, junction));
    }
    clusters.retain(|cluster| !cluster.cuts.is_empty());
    clusters
}

/// Twists its roads into one plane. Where one road carries on as a wider one, it flares to meet that.
pub fn fit_together(corridors: &mut [Corridor], junction: &Junction) {
    if let [first, second] = &junction.arms[..]
        && first.heading.dot(second.heading) < -IN_LINE
    {
        for [own, other] in [[first, second], [second, first]].map(|arms| arms.map(|arm| arm.linear_ref)) {
            let wider_m = corridors[other.road].road.centreline().projection_at(other.distance_m).section.width_m;
            let (other_m, corridor) = (corridors[other.road].width_m(), &mut corridors[own.road]);
            let width_m = wider_m.min(WIDEST_FLARE * corridor.width_m());
            corridor.flares.extend((other_m > corridor.width_m()).then_some(Flare { at_m: own.distance_m, width_m }));
        }
    }
    let gradient = plane_of(corridors, junction);
    let widest_m = half_widths_m(corridors, junction).fold(0.0, f64::max);
    let reach_m = [1.3 * widest_m, 7.0 * widest_m];
    for linear_ref in &junction.linear_refs {
        corridors[linear_ref.road].twists.push(Twist { at_m: linear_ref.distance_m, gradient, reach_m });
    }
}

/// Claims on one road that nearly touch become one, and their junctions are joined.
fn merge(claims: &mut Vec<Claim>, joined: &mut UnionFind<usize>) {
    claims.sort_by(|a, b| a.range_m.start().total_cmp(b.range_m.start()));
    claims.dedup_by(|later, earlier| {
        let is_merged = *later.range_m.start() < earlier.range_m.end() + 1.0;
        if is_merged {
            earlier.range_m = *earlier.range_m.start()..=earlier.range_m.end().max(*later.range_m.end());
            joined.union(earlier.junction, later.junction);
        }
        is_merged
    });
}

fn half_widths_m(corridors: &[Corridor], junction: &Junction) -> impl Iterator<Item = f64> {
    junction.linear_refs.iter().map(|linear_ref| corridors[linear_ref.road].half_width_m())
}

fn hub_of(corridors: &[Corridor], junction: &Junction) -> Hub {
    let halves_m = half_widths_m(corridors, junction);
    let radius_m = if junction.has_through_road() { fillet_m(halves_m) } else { halves_m.fold(0.0, f64::max) };
    Hub { centre: junction.position.xy(), radius_m: 0.999 * radius_m }
}

/// The gradient of the plane that best holds every road's grade and, far less firmly, its bank.
fn plane_of(corridors: &[Corridor], junction: &Junction) -> DVec2 {
    let (mut normal, mut sum, mut steepest) = (DMat2::ZERO, DVec2::ZERO, USUAL_STEEPEST_PLANE);
    for linear_ref in &junction.linear_refs {
        let road = corridors[linear_ref.road].road;
        let projection = road.centreline().projection_at(linear_ref.distance_m);
        // A road that just lies on the ground must not tip one that was engineered.
        let firmness = if road.request.class.is_engineered { 1.0 } else { 1e-3 };
        for (axis, slope, weight) in [
            (projection.forward, projection.grade, firmness),
            (projection.forward.perp(), -projection.section.bank, 0.02 * firmness),
        ] {
            normal += DMat2::from_cols(axis * axis.x, axis * axis.y) * weight;
            sum += axis * slope * weight;
        }
        steepest = steepest.max(projection.grade.abs());
    }
    (normal.inverse() * sum).clamp_length_max(steepest)
}

/// Where a road that leaves a junction one way is clear of the others and of their rounded corners, or meets a span.
fn clear_m(corridors: &[Corridor], junction: &Junction, linear_ref: &LinearRef, side: f64) -> f64 {
    let own = &corridors[linear_ref.road];
    let others = || {
        junction.linear_refs.iter().filter(|other| other.road != linear_ref.road).map(|other| &corridors[other.road])
    };
    let step_m = own.half_width_m() / 4.0;
    let longest_m = 2.0 * MAX_CUT_WIDTHS * others().map(Corridor::half_width_m).fold(own.half_width_m(), f64::max);
    let mut at_m = linear_ref.distance_m;
    while (at_m - linear_ref.distance_m).abs() < longest_m {
        let next_m = at_m + side * step_m;
        if !(step_m..=own.length_m() - step_m).contains(&next_m) && (side > 0.0) == (next_m > own.length_m() - step_m) {
            return if side > 0.0 { own.length_m() } else { 0.0 };
        }
        let station = own.station_at(next_m);
        let is_clear_of = |other: &Corridor| {
            let projection = other.road.centreline().project(station.position.xy());
            projection.apart_m
                > station.paved_width_m() / 2.0
                    + projection.half_width_m()
                    + 2.0 * fillet_m([own, other].into_iter().map(Corridor::half_width_m))
        };
        if own.road.alignment.span_at(next_m).is_some() && at_m != linear_ref.distance_m {
            break;
        }
        at_m = next_m;
        if others().all(is_clear_of) {
            break;
        }
    }
    at_m
}
