//! The scale bar, and above it a key to whatever colours and marks are in use.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};
use glam::Vec3;

use super::bounds::LIMIT_NAME;
use super::labels::Labels;
use crate::editor::colouring::Ramp;
use crate::editor::design::Design;
use crate::editor::layers::{earthwork, prices, searched, trajectories};
use crate::editor::paint::{plate_colour, text_colour};
use crate::editor::settings::Overlay;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::project::ZoneKind;
use crate::quantity::units;
use crate::terrain::{HEIGHT_TINTS, SLOPE_BANDS};

const WIDTH_POINTS: f32 = 226.0;
const GAP: Vec2 = vec2(0.0, 4.0);
const FONT: FontId = FontId::proportional(12.0);

pub fn paint_legend(painter: &Painter, labels: &mut Labels, workspace: &Workspace) {
    let Workspace { design: Design { session, .. }, settings, .. } = workspace;
    let mut plate = paint_scale_bar(painter, workspace);
    labels.avoid(plate);
    let selected = workspace.design.selection.road_id().and_then(|id| session.solution.laid(id));
    let traffic = workspace.traffic.shown(settings).map(|_| Ramp {
        title: "Vehicles that pass",
        colours: trajectories::BUSY_COLOURS.into(),
        labels: ["few", "most"].map(String::from).into(),
    });
    for ramp in ground_ramp(workspace)
        .into_iter()
        .chain(traffic)
        .chain(settings.colouring.ramp_for(selected.map(|laid| &**laid)))
    {
        plate = paint_ramp(painter, plate.left_top() - GAP, ramp);
        labels.avoid(plate);
    }
    let mut keys = Vec::new();
    if settings.shows_legend {
        keys.extend([
            (theme::ACCENT, "Selected road"),
            (theme::LOCKED, "Locked stretch"),
            (theme::FAILED_ROAD, "Broken limit, or no route"),
        ]);
        keys.extend(settings.shows_ellipses.then_some((theme::LIMIT, LIMIT_NAME)));
        let zones = [(ZoneKind::Forbid, "Forbidden"), (ZoneKind::Avoid, "Avoided"), (ZoneKind::Prefer, "Preferred")];
        let painted =
            zones.into_iter().filter(|&(kind, _)| session.document().zones.iter().any(|zone| zone.kind == kind));
        keys.extend(painted.map(|(kind, name)| (theme::zone(kind).gamma_multiply(0.6), name)));
    }
    if workspace.layers.shows_searched_ground() {
        keys.extend([
            (searched::SURVEYED, "Ground that the search surveyed"),
            (searched::TRIED, "Where it tried bends and grades"),
        ]);
    }
    let contours = workspace
        .layers
        .price_interval()
        .map(|interval| format!("Price, every {} of level road", units::metres(interval).replace(".00 ", " ")));
    if let Some(contours) = &contours {
        keys.extend([
            (prices::PRICE_CONTOUR, contours.as_str()),
            (prices::OUT_OF_REACH, "Out of reach for this class"),
        ]);
    }
    if !keys.is_empty() {
        labels.avoid(paint_keys(painter, plate.left_top() - GAP, &keys));
    }
}

fn ground_ramp(workspace: &Workspace) -> Option<Ramp> {
    let colour = |rgb: Vec3| Color32::from_rgb(rgb.x as u8, rgb.y as u8, rgb.z as u8);
    match workspace.settings.overlay {
        Overlay::Slope => Some(Ramp {
            title: "Ground slope, %",
            colours: SLOPE_BANDS.map(|(_, rgb)| colour(rgb)).into(),
            labels: SLOPE_BANDS
                .iter()
                .map(|(least, _)| format!("{:.0}", 100.0 * least))
                .chain([String::new()])
                .collect(),
        }),
        Overlay::Earthwork => Some(Ramp {
            title: "Ground moved",
            colours: (-8..=8_i8)
                .map(|step| Color32::WHITE.blend(earthwork::colour(f32::from(step) / 8.0 * earthwork::DEEPEST_M)))
                .collect(),
            labels: ["cut", "fill"].map(|kind| format!("{} m {kind}", earthwork::DEEPEST_M)).into(),
        }),
        Overlay::Height if workspace.settings.shows_legend => {
            let [lowest_m, highest_m] =
                workspace.scenery.look(&workspace.settings)?.shader.rough_range_m().map(f64::from);
            let dry_m =
                workspace.design.session.terrain().water_level_m().map_or(lowest_m, |level_m| level_m.max(lowest_m));
            let labels = [dry_m, highest_m].map(|height_m| format!("{height_m:.0} m")).into();
            Some(Ramp { title: "Height", colours: HEIGHT_TINTS.map(colour).into(), labels })
        }
        Overlay::Height | Overlay::Picture => None,
    }
}

fn paint_plate(painter: &Painter, left_bottom: Pos2, height: f32) -> Rect {
    let plate = Align2::LEFT_BOTTOM.anchor_size(left_bottom, vec2(WIDTH_POINTS, height));
    painter.rect_filled(plate, 5.0, plate_colour(painter));
    plate
}

fn paint_ramp(painter: &Painter, left_bottom: Pos2, Ramp { title, colours, labels }: Ramp) -> Rect {
    let plate = paint_plate(painter, left_bottom, 54.0);
    painter.text(plate.min + vec2(9.0, 5.0), Align2::LEFT_TOP, title, FONT, text_colour(painter));
    let bar = Rect::from_min_size(plate.min + vec2(9.0, 23.0), vec2(plate.width() - 18.0, 9.0));
    let x_at = |step: usize, steps: usize| bar.left() + bar.width() * step as f32 / steps as f32;
    for (step, &colour) in colours.iter().enumerate() {
        let across = x_at(step, colours.len())..=x_at(step + 1, colours.len()) + 0.5;
        painter.rect_filled(Rect::from_x_y_ranges(across, bar.y_range()), 0.0, colour);
    }
    let last = labels.len() - 1;
    for (step, label) in labels.into_iter().enumerate() {
        let anchor = match step {
            0 => Align2::LEFT_TOP,
            _ if step == last => Align2::RIGHT_TOP,
            _ => Align2::CENTER_TOP,
        };
        painter.text(pos2(x_at(step, last), bar.bottom() + 3.0), anchor, label, FONT, text_colour(painter));
    }
    plate
}

fn paint_keys(painter: &Painter, left_bottom: Pos2, keys: &[(Color32, &str)]) -> Rect {
    let plate = paint_plate(painter, left_bottom, 10.0 + 17.0 * keys.len() as f32);
    for (row, &(colour, name)) in keys.iter().enumerate() {
        let at = plate.min + vec2(17.0, 13.5 + 17.0 * row as f32);
        painter.rect_filled(Rect::from_center_size(at, vec2(16.0, 9.0)), 2.0, theme::ROAD.blend(colour));
        painter.text(at + vec2(14.0, 0.0), Align2::LEFT_CENTER, name, FONT, text_colour(painter));
    }
    plate
}

fn paint_scale_bar(painter: &Painter, workspace: &Workspace) -> Rect {
    let camera = &workspace.camera;
    let length_m = units::round_up_to_1_2_5(60.0 * camera.metres_per_point());
    let mut text = units::metres(length_m).replace(".00 ", " ");
    if let Some(interval_m) = workspace.layers.contour_interval_m() {
        text += &format!("   ·   contours every {}", units::metres(interval_m));
    }
    let (width, colour) = ((length_m / camera.metres_per_point()) as f32, text_colour(painter));
    let backing = painter.add(Shape::Noop);
    let start = camera.screen().left_bottom() + vec2(19.0, -20.0);
    let corners = [(0.0, -5.0), (0.0, 2.0), (width, 2.0), (width, -5.0)];
    painter.line(corners.map(|(x, y)| start + vec2(x, y)).to_vec(), Stroke::new(1.4, colour));
    let mut rect = painter.text(pos2(start.x + width + 8.0, start.y - 1.0), Align2::LEFT_CENTER, text, FONT, colour);
    rect.min.x = start.x;
    let plate = rect.expand2(vec2(9.0, 4.0));
    painter.set(backing, Shape::rect_filled(plate, 5.0, plate_colour(painter)));
    plate
}
