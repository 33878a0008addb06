//! The map: it takes the pointer's input and draws its layers from the ground up.

mod bounds;
mod ghosts;
mod input;
mod labels;
mod legend;
mod marks;
mod roads;
mod vehicles;
mod zones;

use eframe::egui::{Painter, Response, Sense, Ui, vec2};

use super::gesture::{Gesture, Tool};
use super::notices::sentence;
use super::paint;
use super::tools::{Pick, paint_tool};
use super::workspace::Workspace;
pub use bounds::{LEMMA_IN_WORDS, LEMMA_NAME, TIGHT_IN_WORDS, TIGHT_NAME};
use labels::Labels;

pub fn map_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    workspace.camera.frame(response.rect, workspace.session.terrain().heights().extent_m());
    input::take_input(ui, &response, workspace);
    let hovered = input::follow_pointer(ui, &response, workspace);

    let mut labels = Labels::new(response.rect);
    workspace.update_layers(ui.ctx());
    workspace.layers.paint_ground(&painter, &workspace.camera);
    zones::paint_zones(&painter, workspace);
    marks::paint_pads(&painter, workspace);
    let is_resting =
        workspace.gesture == Gesture::Idle && hovered == Pick::Ground && workspace.explorer.map_hover.is_none();
    // The explorer's routes have a λ each, so one pair of ellipses would only mislead.
    let remarks = if workspace.settings.shows_ellipses
        && workspace.explorer.routes.is_empty()
        && workspace.tool != Tool::Drive
        && !workspace.shows_traffic()
    {
        bounds::paint_bounds(&painter, &mut labels, workspace, response.hover_pos().filter(|_| is_resting))
    } else {
        bounds::Remarks::default()
    };
    marks::paint_sketch(&painter, workspace);
    workspace.layers.paint_crowd(&painter, &workspace.camera);
    ghosts::paint_ghosts(&painter, workspace);
    roads::paint_roads(&painter, workspace, hovered);
    ghosts::paint_hovered_ghost(&painter, &mut labels, workspace);
    workspace.layers.paint_trajectories(&painter, &workspace.camera);
    vehicles::paint_course(&painter, &mut labels, workspace);
    marks::paint_constraints(&painter, &mut labels, workspace);
    marks::paint_handles(&painter, &mut labels, workspace, hovered);
    marks::paint_violations(&painter, &mut labels, workspace);
    marks::paint_cursor(&painter, workspace);
    vehicles::paint_traffic(&painter, &mut labels, workspace);
    vehicles::paint_car(&painter, workspace);
    paint_tool(&painter, workspace);
    legend::paint_legend(&painter, &mut labels, workspace);
    paint_remarks(&painter, &mut labels, &response, workspace, remarks);
    labels.paint(&painter, workspace);
}

/// Why the terrain or the selected road is not as the document asks, and then the figures of its bound.
fn paint_remarks(
    painter: &Painter,
    labels: &mut Labels,
    response: &Response,
    workspace: &Workspace,
    remarks: bounds::Remarks,
) {
    let (session, mut tooltip) = (&workspace.session, remarks.tooltip);
    let road_problem = || Some(session.solution.problem(workspace.selection.road_id()?)?.to_string());
    let mut corner = response.rect.left_top() + vec2(10.0, 10.0);
    let mut paint_plate = |text, colour| {
        let plate = paint::plate(painter, corner, text, colour);
        labels.avoid(plate);
        corner.y = plate.bottom() + 4.0;
        plate
    };
    if let Some(problem) = session.failure.clone().or_else(road_problem) {
        paint_plate(sentence(&problem), painter.ctx().global_style().visuals.error_fg_color);
    }
    for caption in remarks.captions {
        let plate = paint_plate(caption, paint::text_colour(painter));
        if response.hover_pos().is_some_and(|pointer| plate.contains(pointer)) {
            tooltip = Some(format!("{TIGHT_IN_WORDS}\n\n{LEMMA_IN_WORDS}"));
        }
    }
    if let Some(tooltip) = tooltip {
        response.clone().on_hover_text_at_pointer(tooltip);
    }
}
