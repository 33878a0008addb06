//! From a file to one edit of a document.

use std::path::Path;

use super::error::{ImportError, ImportProblem};
use super::feature::Wanted;
use super::tally::Tally;
use super::{formats, lines, places, reproject, roads};
use crate::project::{Document, Edit};
use crate::quantity::units;
use crate::solve::LoadedTerrain;

/// Of the things that are left out for one reason.
const MAX_NAMED: usize = 10;

pub struct Imported {
    pub edit: Edit,
    /// Such as "3 places".
    pub contents: String,
    pub notes: Vec<String>,
}

/// With nothing in particular wanted, it takes both kinds. A road with no known class of its own gets `class`.
pub fn import(
    path: &Path,
    document: &Document,
    terrain: &LoadedTerrain,
    wanted: Option<Wanted>,
    class: &str,
) -> Result<Imported, ImportError> {
    convert(path, document, terrain, wanted, class).map_err(|problem| ImportError::new(path, problem))
}

fn convert(
    path: &Path,
    document: &Document,
    terrain: &LoadedTerrain,
    wanted: Option<Wanted>,
    class: &str,
) -> Result<Imported, ImportProblem> {
    let (mut layer, heights) = (formats::read(path, wanted)?, terrain.ground.heights());
    let unwanted = match wanted {
        Some(Wanted::Places) => Some((std::mem::take(&mut layer.roads).len(), "line", "roads")),
        Some(Wanted::Roads) => Some((std::mem::take(&mut layer.places).len(), "point", "places")),
        None => None,
    };
    if let Some((count @ 1.., noun, kind)) = unwanted {
        layer.notes.insert(format!("{} left out, which can be imported as {kind}", units::count(count, noun)));
    }
    if !layer.others.is_empty() {
        let names = layer.others[..layer.others.len().min(MAX_NAMED)].join(", ");
        layer.notes.insert(format!(
            "{} left out, for being no point or line: {names}",
            units::count(layer.others.len(), "shape")
        ));
    }
    if layer.has_own_origin {
        layer.notes.extend(lines::centre_on_map(&mut layer.roads, document.terrain.shift_m(), heights));
    } else {
        reproject::onto_map(&mut layer, terrain, document.terrain.shift_m())?;
    }
    let mut tally = Tally { document: document.clone(), edits: Vec::new(), notes: layer.notes, skipped: Vec::new() };
    places::add(&layer.places, heights, &mut tally)?;
    let places = tally.edits.len();
    roads::add(layer.roads, heights, class, &mut tally);
    let Tally { document: result, edits, notes, skipped } = tally;
    if edits.is_empty() {
        return Err(skipped.into_iter().next().unwrap_or(ImportProblem::Nothing));
    }
    result.check_limits()?;
    let more = skipped.len().checked_sub(MAX_NAMED + 1).map(|more| format!("{} more left out", more + 1));
    let left_out = skipped.iter().take(MAX_NAMED).map(|problem| format!("left out: {problem}")).chain(more);
    let counts = [(places, "place"), (edits.len() - places, "road")].into_iter().filter(|&(count, _)| count > 0);
    Ok(Imported {
        contents: counts.map(|(count, noun)| units::count(count, noun)).collect::<Vec<_>>().join(" and "),
        edit: Edit::Several(edits),
        notes: notes.into_iter().chain(left_out).collect(),
    })
}
