//! When no road is found, loosens each limit in turn to learn which would help.

use std::fmt;

use rayon::prelude::*;

use super::Site;
use crate::quantity::units;
use crate::road::values::{Grade, Metres};
use crate::road::{ClassValues, RoadError, RoadRequest, Setting, Structures};
use crate::route::{Blockage, NoTrack, Scope, Stop};
use crate::task::Cancelled;

/// A change that was tried, and gave a road that passed the audit.
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy(Vec<Change>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Grade(f64),
    Radius(f64),
    Earthwork(f64),
    Structures(Structures),
    LongestBridge(f64),
    LongestTunnel(f64),
    /// No fixed tangent is longer than this.
    Tangents(f64),
    FreeWaypoints,
}

impl Remedy {
    pub fn apply_to(&self, values: &mut ClassValues) {
        for change in &self.0 {
            match *change {
                Change::Grade(percent) => values.max_grade = Some(Grade(percent)),
                Change::Radius(radius_m) => values.min_radius = Some(Metres(radius_m)),
                Change::Earthwork(depth_m) => values.max_earthwork = Some(Metres(depth_m)),
                Change::Structures(structures) => values.structures = Some(structures),
                Change::LongestBridge(length_m) => values.max_bridge = Some(Metres(length_m)),
                Change::LongestTunnel(length_m) => values.max_tunnel = Some(Metres(length_m)),
                Change::Tangents(_) | Change::FreeWaypoints => {}
            }
        }
    }

    /// Whether it unfixes every waypoint's heading, height and tangent length.
    pub fn frees_waypoints(&self) -> bool {
        self.0.contains(&Change::FreeWaypoints)
    }

    /// A fixed tangent's length after the change.
    pub fn shortened(&self, tangent: Metres) -> Metres {
        self.0.iter().fold(tangent, |tangent, change| match *change {
            Change::Tangents(longest_m) => Metres(tangent.0.min(longest_m)),
            _ => tangent,
        })
    }

    pub fn applied_to(&self, request: &RoadRequest) -> RoadRequest {
        let mut values = ClassValues::default();
        self.apply_to(&mut values);
        let changed = |stop: &Stop| match self.frees_waypoints() && stop.is_fixed() {
            true => Stop { pad_m: stop.pad_m, ..stop.at.into() },
            false => Stop { tangent_m: stop.tangent_m.map(|length_m| self.shortened(Metres(length_m)).0), ..*stop },
        };
        let stops = request.stops.iter().map(changed).collect();
        RoadRequest { stops, class: request.class.with(&values), ..request.clone() }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let phrase = |change: &Change| match *change {
            Change::Grade(percent) => format!("a steepest grade of {percent}%"),
            Change::Radius(radius_m) => format!("a tightest turn of {radius_m} m"),
            Change::Earthwork(depth_m) => format!("{depth_m} m of cut and fill"),
            Change::Structures(Structures::Both) => "bridges and tunnels".into(),
            Change::Structures(_) => "bridges".into(),
            Change::LongestBridge(length_m) => format!("a bridge of up to {}", units::metres(length_m)),
            Change::LongestTunnel(length_m) => format!("a tunnel of up to {}", units::metres(length_m)),
            Change::Tangents(length_m) => format!("fixed tangents of at most {length_m} m"),
            Change::FreeWaypoints => "waypoints with no fixed heading, height or tangent".into(),
        };
        out.write_str(&match &self.0.iter().map(phrase).collect::<Vec<_>>()[..] {
            [most @ .., last] if !most.is_empty() => format!("{}, and {last}", most.join(", ")),
            one => one.concat(),
        })
    }
}

/// The mildest change to each limit that works alone and, if none of those is modest, a change to several.
pub fn find(setting: &Setting, request: &RoadRequest, blocked: NoTrack) -> Result<Vec<Remedy>, Cancelled> {
    let task = setting.task;
    let works = |remedy: &Remedy| {
        let changed = remedy.applied_to(request);
        let Some(limits) = changed.class.limits() else { return false };
        // A full solve falls back on this very search, so what works here works there.
        let attempt = || Site::new(setting, &changed, limits)?.shape_in_turn(&[Scope::QUICK], task);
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
    let is_drastic =
        |remedy: &Remedy| matches!(remedy.0[..], [Change::Grade(percent)] if percent > 3.5 * request.class.max_grade.0);
    if remedies.iter().all(is_drastic) {
        remedies.splice(..0, mildest(&combined_changes(request)));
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
    let ladder = |value: f64, factors: &[f64], range: std::ops::RangeInclusive<f64>, change: fn(f64) -> Change| {
        let values = factors.iter().map(|factor| tidy(value * factor)).filter(|value| range.contains(value));
        values.map(|value| Remedy(vec![change(value)])).collect::<Vec<_>>()
    };
    let grade = class.max_grade.0;
    let mut grades = ladder(grade, &[1.25, 1.5, 2.0, 3.0], 0.0..=100.0, Change::Grade);
    grades.extend(
        [10.0, 20.0, 40.0, 70.0]
            .into_iter()
            .filter(|&steep| steep > 3.5 * grade)
            .map(|steep| Remedy(vec![Change::Grade(steep)])),
    );
    let mut spans: Vec<Remedy> = [Structures::Bridges, Structures::Both]
        .into_iter()
        .filter(|&more| more > class.structures)
        .map(|more| Remedy(vec![Change::Structures(more)]))
        .collect();
    if class.structures >= Structures::Bridges {
        spans.extend(ladder(class.max_bridge.0, &[1.3, 2.0, 5.0], 0.0..=20_000.0, Change::LongestBridge));
    }
    if class.structures == Structures::Both {
        spans.extend(ladder(class.max_tunnel.0, &[1.5, 3.0], 0.0..=20_000.0, Change::LongestTunnel));
    }
    let is_anything_fixed = request.stops.iter().any(Stop::is_fixed);
    vec![
        is_anything_fixed.then(|| Remedy(vec![Change::FreeWaypoints])).into_iter().collect(),
        grades,
        ladder(class.min_radius.0, &[0.6, 0.3], class.width.0..=f64::INFINITY, Change::Radius),
        ladder(class.max_earthwork.0, &[1.5, 2.5], 0.0..=200.0, Change::Earthwork),
        spans,
    ]
}

fn shorter_tangents(request: &RoadRequest) -> Vec<Remedy> {
    let longest_m = request.stops.iter().filter_map(|stop| stop.tangent_m).fold(0.0, f64::max);
    let lengths_m = [6.0, 2.0].map(|radii| tidy(radii * request.class.min_radius.0));
    lengths_m
        .into_iter()
        .filter(|&length_m| length_m < longest_m)
        .map(|length_m| Remedy(vec![Change::Tangents(length_m)]))
        .collect()
}

fn combined_changes(request: &RoadRequest) -> Vec<Remedy> {
    let class = &request.class;
    let loosened = |factor: f64| {
        let mut changes = vec![
            Change::Grade(tidy(class.max_grade.0 * factor).clamp(5.0 * factor, 1000.0)),
            Change::Earthwork(tidy((class.max_earthwork.0 * factor).max(factor))),
        ];
        changes.extend(
            (class.min_radius.0 > class.width.0)
                .then(|| Change::Radius(tidy(class.min_radius.0 / factor).max(class.width.0))),
        );
        changes.extend((class.structures != Structures::Both).then_some(Change::Structures(Structures::Both)));
        Remedy(changes)
    };
    vec![loosened(2.0), loosened(5.0)]
}
