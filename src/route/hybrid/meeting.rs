//! Joins the trees of the two searches wherever they meet head on. Every meeting is a whole road, so the best of them
//! beats what either search found alone, and those far apart are the distinct corridors.

use glam::{DVec2, Vec3Swizzles};

use super::search::HybridSearch;
use super::track::Track;
use super::tree::SearchState;

/// Two tracks are in different corridors if they are somewhere this many tightest radii apart.
const APART_RADII: f64 = 2.0;
/// Times the cheapest track's. Smoothing seldom makes up more.
const MAX_RIVAL_COST: f32 = 1.05;
const MAX_TRIED: usize = 20_000;
/// When this many joined tracks come too near themselves, the fault lies in a part that they all share.
const MAX_CROWDED: usize = 200;
/// The joining arcs reach this many states back into the other tree, which leaves them room.
const JOINING_STATES: usize = 2;

struct Encounter {
    cost: f32,
    forward: u32,
    backward: u32,
}

/// Adds to `tracks`, and leaves the cheapest `count` that are distinct and worth smoothing, the cheapest first.
pub fn add_corridors(tracks: &mut Vec<Track>, forward: &mut HybridSearch, backward: &HybridSearch, count: usize) {
    let (rules, mut encounters) = (forward.rules(), Vec::new());
    for id in forward.grown() {
        let own = forward.tree().state(id);
        for other_id in backward.facing(own) {
            let other = backward.tree().state(other_id);
            if own.interval.gap_m(other.interval) == 0.0 {
                let between_m = (other.at - own.at).dot(own.heading) * rules.costs.metre as f32;
                let cost = own.cost
                    + other.cost
                    + between_m
                    + rules.marginal_climb_cost() * (own.level_m - other.level_m).abs();
                encounters.push(Encounter { cost, forward: id, backward: other_id });
            }
        }
    }
    encounters.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let apart_m = APART_RADII * rules.limits.min_radius_m.max(forward.step_m());
    let (mut joined, mut lines) = (Vec::<Track>::new(), Vec::<rstar::RTree<[f64; 2]>>::new());
    let line_of = |track: &Track| {
        rstar::RTree::bulk_load(track.points.iter().map(|point| point.position.xy().to_array()).collect())
    };
    let is_near = |line: &rstar::RTree<[f64; 2]>, at: DVec2| {
        line.locate_within_distance(at.to_array(), apart_m * apart_m).next().is_some()
    };
    let mut crowded = 0;
    for encounter in encounters.iter().take(MAX_TRIED) {
        let at = forward.tree().state(encounter.forward).at.as_dvec2();
        if joined.len() == count || crowded == MAX_CROWDED {
            break;
        }
        if !lines.iter().any(|line| is_near(line, at))
            && let Some(track) = join(forward, backward, encounter)
        {
            if track.crowds_itself(&rules.limits) {
                crowded += 1;
            } else {
                lines.push(line_of(&track));
                joined.push(track);
            }
        }
    }
    tracks.extend(joined);
    tracks.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let dearest = tracks.first().map_or(0.0, |best| best.cost * MAX_RIVAL_COST);
    lines.clear();
    tracks.retain(|track| {
        let is_known =
            |line: &rstar::RTree<[f64; 2]>| track.points.iter().all(|point| is_near(line, point.position.xy()));
        let is_kept = lines.len() < count && (lines.len() < 2 || track.cost <= dearest) && !lines.iter().any(is_known);
        lines.extend(is_kept.then(|| line_of(track)));
        is_kept
    });
}

fn join(forward: &mut HybridSearch, backward: &HybridSearch, encounter: &Encounter) -> Option<Track> {
    let (mut target_id, mut from_id) = (encounter.backward, encounter.forward);
    for step in 0..=JOINING_STATES {
        let (tree, id) = if step == 0 { (forward.tree(), &mut from_id) } else { (backward.tree(), &mut target_id) };
        let parent = tree.parent_of(*id)?;
        if tree.state(*id).span.is_some() || tree.state(parent).leg != tree.state(*id).leg {
            return None;
        }
        *id = parent;
    }
    let target: &SearchState = backward.tree().state(target_id);
    let last_id = forward.join(from_id, target.at.as_dvec2(), -target.heading.as_dvec2())?;
    let last = forward.tree().state(last_id);
    let interval = last.interval.within(target.interval);
    if interval.is_empty() {
        return None;
    }
    let (height_m, limits) = (interval.nearest_to(target.ground_m), &forward.rules().limits);
    let cost = last.cost + target.cost + forward.rules().marginal_climb_cost() * (last.level_m - target.level_m).abs();
    let mut track = forward.tree().track_to(last_id, height_m, limits);
    // Both halves have the point where they meet, and only the second knows whether it is a stop.
    let rest = backward.tree().track_to(target_id, height_m, limits).reversed().points;
    track.points.last_mut()?.is_stop |= rest[0].is_stop;
    track.points.extend(&rest[1..]);
    track.cost = cost;
    Some(track)
}
