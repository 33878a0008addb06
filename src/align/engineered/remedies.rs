//! When no road is found, loosens each limit in turn to learn which would help.

use rayon::prelude::*;

use super::problem::AlignmentProblem;
use crate::align::context::RouteContext;
use crate::align::error::RoadError;
use crate::quantity::units;
use crate::road::{Class, Loosening, Remedy, RoadRequest, Stop, Structures};
use crate::route::{Blockage, NoTrack, SearchBudget};
use crate::task::Cancelled;

/// Trains that climb by adhesion manage no more, in percent. Nor do vehicles on a road, or walkers on a path.
const STEEPEST_RAILWAY: f64 = 7.0;
const STEEPEST_ROAD: f64 = 35.0;
const STEEPEST_PATH: f64 = 100.0;
/// A class this narrow is a path.
const WIDEST_PATH_M: f64 = 2.0;

/// The mildest change to each limit that works alone, the most sensible first. If none does, a change to several.
pub fn find_remedies(
    context: &RouteContext,
    request: &RoadRequest,
    blocked: NoTrack,
) -> Result<Vec<Remedy>, Cancelled> {
    let task = context.task;
    let works = |remedy: &Remedy| {
        let changed = remedy.applied_to(request);
        let Some(limits) = changed.class.limits() else { return false };
        // A full solve falls back on this very search, so what works here works there.
        let attempt =
            || AlignmentProblem::new(context, &changed, limits)?.search_in_turn(&[SearchBudget::QUICK], task, |_| ());
        matches!(attempt(), Ok::<_, RoadError>(Ok(_)))
    };
    let mildest = |ladder: &Vec<Remedy>| ladder.iter().find(|remedy| works(remedy)).cloned();
    // The search knows nothing of tangents, so when only the smoothing fails they are the likely cause.
    if matches!(blocked, NoTrack::Stuck { blockage: Blockage::Smoothing, .. })
        && let Some(remedy) = mildest(&shorter_tangents(request))
    {
        return Ok(vec![remedy]);
    }
    let mut remedies: Vec<Remedy> = single_changes(request).par_iter().with_max_len(1).filter_map(mildest).collect();
    remedies.sort_by(|a, b| a.severity(&request.class).total_cmp(&b.severity(&request.class)));
    if remedies.is_empty() {
        remedies.extend(mildest(&combined_changes(request)));
    }
    task.check().map(|()| remedies)
}

/// To two figures, and to a whole number where it is large enough.
fn tidy(value: f64) -> f64 {
    let decimals = if (4.0..10.0).contains(&value) { 0 } else { 1 - libm::log10(value).floor() as i32 };
    units::rounded(units::rounded(value, decimals), 6).clamp(0.01, 100_000.0)
}

/// A ladder of ever larger changes for each limit.
fn single_changes(request: &RoadRequest) -> Vec<Vec<Remedy>> {
    let class = &request.class;
    let ladder = |value: f64, factors: &[f64], range: std::ops::RangeInclusive<f64>, change: fn(f64) -> Loosening| {
        let values = factors.iter().map(|factor| tidy(value * factor)).filter(|value| range.contains(value));
        values.map(|value| Remedy(vec![change(value)])).collect::<Vec<_>>()
    };
    let grade = class.max_grade.0;
    let grades = ladder(grade, &[1.25, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0], 0.0..=steepest_grade(class), Loosening::Grade);
    let speed = class.speed_kmh();
    let mut spans: Vec<Remedy> = [Structures::Bridges, Structures::Both]
        .into_iter()
        .filter(|&more| more > class.structures)
        .map(|more| Remedy(vec![Loosening::Structures(more)]))
        .collect();
    if class.structures >= Structures::Bridges {
        spans.extend(ladder(class.max_bridge.0, &[1.3, 2.0, 5.0], 0.0..=20_000.0, Loosening::LongestBridge));
    }
    if class.structures == Structures::Both {
        spans.extend(ladder(class.max_tunnel.0, &[1.5, 3.0], 0.0..=20_000.0, Loosening::LongestTunnel));
    }
    let is_anything_fixed = request.stops.iter().any(Stop::is_fixed);
    vec![
        is_anything_fixed.then(|| Remedy(vec![Loosening::FreeWaypoints])).into_iter().collect(),
        grades,
        ladder(class.min_radius.0, &[0.6, 0.3], class.width.0..=f64::INFINITY, Loosening::Radius),
        ladder(class.max_earthwork.0, &[1.5, 2.5], 0.0..=200.0, Loosening::Earthwork),
        spans,
        class
            .max_offset
            .map_or_else(Vec::new, |offset| ladder(offset.0, &[1.5, 2.5, 5.0], 0.0..=f64::INFINITY, Loosening::Offset)),
        ladder(speed, &[0.5], 10.0..=f64::INFINITY, Loosening::DesignSpeed),
    ]
}

/// In percent.
fn steepest_grade(class: &Class) -> f64 {
    let usual = match class.is_railway {
        true => STEEPEST_RAILWAY,
        false if class.width.0 <= WIDEST_PATH_M => STEEPEST_PATH,
        false => STEEPEST_ROAD,
    };
    usual.max(1.25 * class.max_grade.0)
}

fn shorter_tangents(request: &RoadRequest) -> Vec<Remedy> {
    let longest_m = request.stops.iter().filter_map(|stop| stop.tangent_m).fold(0.0, f64::max);
    let lengths_m = [6.0, 2.0].map(|radii| tidy(radii * request.class.min_radius.0));
    lengths_m
        .into_iter()
        .filter(|&length_m| length_m < longest_m)
        .map(|length_m| Remedy(vec![Loosening::Tangents(length_m)]))
        .collect()
}

fn combined_changes(request: &RoadRequest) -> Vec<Remedy> {
    let class = &request.class;
    let loosened = |factor: f64| {
        let mut changes = vec![
            Loosening::Grade(tidy(class.max_grade.0 * factor).max(5.0 * factor).min(tidy(steepest_grade(class)))),
            Loosening::Earthwork(tidy((class.max_earthwork.0 * factor).max(factor))),
        ];
        changes.extend(
            (class.min_radius.0 > class.width.0)
                .then(|| Loosening::Radius(tidy(class.min_radius.0 / factor).max(class.width.0))),
        );
        changes.extend((class.structures != Structures::Both).then_some(Loosening::Structures(Structures::Both)));
        Remedy(changes)
    };
    vec![loosened(2.0), loosened(5.0)]
}
