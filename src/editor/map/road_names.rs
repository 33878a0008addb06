//! Writes each road's name along it.

use super::labels::Labels;
use super::roads::outlines;
use crate::editor::layers::symbol_points;
use crate::editor::workspace::Workspace;

/// More would hide the map, and slow it.
const MAX_NAMES: usize = 40;

pub fn name_roads(labels: &mut Labels, workspace: &Workspace) {
    let Workspace { design, camera, settings, layers, .. } = workspace;
    if !settings.shows_road_names || layers.shows_crowd() {
        return;
    }
    let (solution, in_view) = (&design.session.solution, camera.bounds(0.0));
    let laid = solution.roads.iter().filter_map(|road| Some((road, road.laid()?)));
    for (road, laid) in laid.filter(|(_, laid)| laid.centreline().comes_into(in_view)).take(MAX_NAMES) {
        let name = solution.parts(road.source).next().map_or(&road.name, |first| &first.name);
        let width_m = f64::from(laid.request.class.width);
        let gap_points = symbol_points(width_m).max((width_m / camera.metres_per_point()) as f32) / 2.0 + 1.0;
        if let Some(line) = outlines(workspace, laid).max_by_key(Vec::len) {
            labels.add_along(name.clone(), line, gap_points);
        }
    }
}
