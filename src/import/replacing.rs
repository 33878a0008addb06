//! Recognises the roads that an earlier import of the same file made, so that a corrected file replaces them.

use glam::Vec3Swizzles;
use rayon::prelude::*;

use crate::project::{Document, Road, RoadId};
use crate::road::Centreline;

/// How near each other two versions of a road run, with a name and without. A short one has to be nearer.
const REACHES_M: [f64; 2] = [30.0, 2.0];
const REACH_SHARE: f64 = 0.2;
/// For at least this share of each.
const LEAST_SHARED: f64 = 0.6;
const PROBES: u32 = 24;

/// For each new road, the old one that it is a version of.
pub fn earlier_versions(new: &[&Road], document: &Document) -> Vec<Option<RoadId>> {
    let old: Vec<(&Road, Centreline)> =
        document.roads.par_iter().filter_map(|road| Some((road, document.fixed_line(road)?))).collect();
    let likenesses = |(index, road): (usize, &&Road)| {
        let line = (!old.is_empty()).then(|| document.fixed_line(road)).flatten();
        let same_name = old.iter().filter(|(other, _)| other.name == road.name);
        let like = |(other, other_line): &(&Road, Centreline)| {
            Some((apart_m(line.as_ref()?, other_line, road.name.is_some())?, index, other.id))
        };
        same_name.filter_map(like).collect::<Vec<_>>()
    };
    let mut likenesses: Vec<(f64, usize, RoadId)> = new.par_iter().enumerate().flat_map(likenesses).collect();
    likenesses.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut versions = vec![None; new.len()];
    for (_, index, id) in likenesses {
        if versions[index].is_none() && !versions.contains(&Some(id)) {
            versions[index] = Some(id);
        }
    }
    versions
}

/// On average. `None` unless they are mostly the same line.
fn apart_m(new: &Centreline, old: &Centreline, has_name: bool) -> Option<f64> {
    let reach_m = REACHES_M[usize::from(!has_name)].min(REACH_SHARE * new.spline.length());
    let [min, max] = new.bounds();
    let one_way = |from: &Centreline, to: &Centreline| {
        let point =
            |probe: u32| from.spline.point_at(from.spline.length() * f64::from(probe) / f64::from(PROBES - 1)).xy();
        let gaps_m: Vec<f64> = (0..PROBES).map(|probe| to.project(point(probe)).apart_m).collect();
        let near = gaps_m.iter().filter(|&&gap_m| gap_m <= reach_m).count();
        (near as f64 >= LEAST_SHARED * f64::from(PROBES)).then(|| gaps_m.iter().sum::<f64>() / f64::from(PROBES))
    };
    old.comes_into([min - reach_m, max + reach_m]).then_some(())?;
    Some(one_way(new, old)?.midpoint(one_way(old, new)?))
}
