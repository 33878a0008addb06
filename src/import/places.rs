//! Turns the points of a file into places. One whose name is known moves that place, so a file can be imported again.

use glam::Vec3Swizzles;
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::ImportProblem;
use super::feature::{Attributes, PointFeature};
use super::tally::Tally;
use crate::project::{Document, Edit, Place};
use crate::quantity::units;
use crate::terrain::Heightmap;

pub fn add(all: &[PointFeature], heights: &Heightmap, tally: &mut Tally) -> Result<(), ImportProblem> {
    let (before, origin) = (tally.document.places.clone(), tally.document.terrain.shift_m().xy());
    let known: FxHashMap<&str, &Place> = before.iter().map(|place| (&*place.name, place)).collect();
    let old_of = |point: &PointFeature| known.get(point.attributes.name.as_deref()?).copied();
    if before.len() + all.iter().filter(|point| old_of(point).is_none()).count() > Document::MAX_PLACES {
        return Err(ImportProblem::TooManyPlaces);
    }
    let (mut names, mut updated) = (FxHashSet::default(), 0);
    // Those with no name come last, so that the names they are given are not wanted later.
    let (named, unnamed): (Vec<_>, Vec<_>) = all.iter().partition(|point| point.attributes.name.is_some());
    for point in named.into_iter().chain(unnamed) {
        let Attributes { name, class, pad, .. } = &point.attributes;
        let at = (point.at - origin).map(|metres| units::rounded(metres, 3));
        if !heights.contains(at) {
            let name = name.clone().unwrap_or("a place".into());
            tally.skipped.push(ImportProblem::OffMap { name, at: point.at, extent_m: heights.extent_m() });
            continue;
        }
        if let Some(twice) = name.as_deref().filter(|name| !names.insert(*name)) {
            return Err(format!("two places are named {twice:?}; change one of the names").into());
        }
        let old = old_of(point);
        let mut place = old.cloned().unwrap_or_else(|| tally.document.new_place(at));
        let class = tally.class(class.as_deref(), "it is left out");
        (place.at, place.pad, place.class) = (at, pad.or(place.pad), class.or(place.class));
        place.name = name.clone().unwrap_or(place.name);
        updated += usize::from(old.is_some());
        tally.add(if old.is_some() { Edit::move_place(place) } else { Edit::add_place(place) });
    }
    tally.notes.extend((updated > 0).then(|| format!("{} of the same name updated", units::count(updated, "place"))));
    Ok(())
}
