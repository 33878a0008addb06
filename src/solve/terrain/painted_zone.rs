//! A zone's mask and strokes, painted onto the terrain's grid.

use std::path::PathBuf;
use std::sync::Arc;

use crate::project::{Stroke, Zone};
use crate::task::Task;
use crate::terrain::{Heightmap, Mask, ReadError, Region};

#[derive(Clone, Debug)]
pub struct PaintedZone {
    pub zone: Zone,
    pub region: Arc<Region>,
    /// The other files that were read for its mask.
    pub(in crate::solve) inner_paths: Vec<PathBuf>,
}

impl PaintedZone {
    /// While a stroke is being drawn, only that stroke is painted again.
    pub(in crate::solve) fn new(
        zone: &Zone,
        before: Option<&Self>,
        heights: &Heightmap,
        task: &Task,
    ) -> Result<Self, ReadError> {
        let before = before.filter(|before| continues(&before.zone, zone));
        let mut inner_paths = before.map(|before| before.inner_paths.clone()).unwrap_or_default();
        let (mut region, first_stroke) = match before {
            Some(before) if before.zone.strokes == zone.strokes => {
                return Ok(Self { zone: zone.clone(), region: Arc::clone(&before.region), inner_paths });
            }
            Some(before) => (Region::clone(&before.region), before.zone.strokes.len().saturating_sub(1)),
            None => {
                let mut region = Region::empty(heights);
                if let Some(file) = &zone.mask {
                    let (mask, paths) = Mask::read(&file.path, task)?;
                    region.add_mask(&mask);
                    inner_paths = paths;
                }
                (region, 0)
            }
        };
        for Stroke { radius, erase, points, .. } in &zone.strokes[first_stroke..] {
            let brush = if *erase { Region::erase } else { Region::paint };
            for (index, &point) in points.iter().enumerate() {
                brush(&mut region, [points[index.saturating_sub(1)], point], (*radius).into());
            }
        }
        Ok(Self { zone: zone.clone(), region: Arc::new(region), inner_paths })
    }
}

/// Whether `new` only adds to the last stroke of `old`, and adds others after it.
fn continues(old: &Zone, new: &Zone) -> bool {
    let settled = old.strokes.len().saturating_sub(1);
    let extends = |old: &Stroke, new: &Stroke| {
        (old.radius, old.erase) == (new.radius, new.erase) && new.points.starts_with(&old.points)
    };
    old.mask == new.mask
        && new.strokes.starts_with(&old.strokes[..settled])
        && old.strokes.last().is_none_or(|last| new.strokes.get(settled).is_some_and(|next| extends(last, next)))
}
