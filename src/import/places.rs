//! Turns the points of a file into places. One whose name is known moves that place, so a file can be imported again.

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Found, Imported, Problem, Tally};
use crate::project::{Document, Edit, Place};
use crate::quantity::units;
use crate::terrain::Heightmap;

pub(super) fn add(
    all: Vec<Found>,
    document: &Document,
    heights: &Heightmap,
    origin: DVec2,
) -> Result<Imported, Problem> {
    let known: FxHashMap<&str, &Place> = document.places.iter().map(|place| (&*place.name, place)).collect();
    let is_new = |found: &&Found| found.name.as_deref().is_none_or(|name| !known.contains_key(name));
    if document.places.len() + all.iter().filter(is_new).count() > Document::MAX_PLACES {
        return Err(Problem::TooManyPlaces);
    }
    let (mut scratch, mut tally) = (document.clone(), Tally::default());
    let mut names: FxHashSet<&str> = FxHashSet::default();
    // Those with no name come last, so that the names they are given are not wanted later.
    for found in all.iter().filter(|found| found.name.is_some()).chain(all.iter().filter(|found| found.name.is_none()))
    {
        let Some(given) = found.line.plan().first().copied() else { continue };
        let at = (given - origin).map(|metres| units::rounded(metres, 3));
        if let Some(twice) = found.name.as_deref().filter(|name| !names.insert(name)) {
            return Err(Problem::Text(format!("two places are named {twice:?}; change one of the names")));
        }
        if !heights.contains(at) {
            let name = found.name.clone().unwrap_or("a place".into());
            tally.skipped.push(Problem::OffMap { name, at: given, extent_m: heights.extent_m() });
            continue;
        }
        let old = found.name.as_deref().and_then(|name| known.get(name).copied());
        let mut place = old.cloned().unwrap_or_else(|| scratch.new_place(at));
        let class = found.class.clone().filter(|name| document.class(name).is_some());
        if let Some(unknown) = found.class.as_ref().filter(|_| class.is_none()) {
            tally.notes.insert(format!("there is no class named {unknown:?}, so it is left out"));
        }
        (place.at, place.pad, place.class) = (at, found.pad.or(place.pad), class.or(place.class));
        place.name = found.name.clone().unwrap_or(place.name);
        let edit = if old.is_some() { Edit::move_place(place) } else { Edit::add_place(place) };
        edit.clone().apply(&mut scratch);
        tally.edits.push(edit);
    }
    let updated = tally.edits.len() + document.places.len() - scratch.places.len();
    tally.notes.extend((updated > 0).then(|| format!("{} of the same name updated", units::count(updated, "place"))));
    tally.finish("place", "place")
}
