//! A road's cross-section on a straight, as a driver going forward sees it, under a strip of it seen from above.

use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::project::{Edge, Finish, Paving};
use crate::quantity::units;
use crate::road::Hand;
use crate::surface::{DITCH_DEPTH_M, DITCH_M, KERB_M, LaneLines, Plain, Stock, verge_m};

const HEIGHT_POINTS: f32 = 112.0;
const STRIP_POINTS: f32 = 42.0;
/// Heights are drawn this many times too large, or the crown wouldn't show.
const EXAGGERATION: f64 = 2.5;
const SLOPE_M: f64 = 0.9;

fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn section_drawing_ui(ui: &mut Ui, finish: &Finish, width_m: f64, drive_on: Hand) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width().min(300.0), HEIGHT_POINTS), Sense::hover());
    let (rect, half_m, verge_m) = (response.rect, width_m / 2.0, verge_m(finish, width_m));
    response.on_hover_text("The road from above, and its cross-section with heights enlarged");
    let per_m = f64::from(rect.width()) / 2.0 / (half_m + verge_m + SLOPE_M);
    let x = |left_m: f64| rect.center().x - (left_m * per_m) as f32;
    let point =
        |left_m: f64, up_m: f64| pos2(x(left_m), rect.top() + 60.0 - (up_m * EXAGGERATION * per_m.min(26.0)) as f32);
    let strip = |[from_m, to_m]: [f64; 2], [top, bottom]: [f32; 2], fill: Color32| {
        painter.rect_filled(
            Rect::from_two_pos(pos2(x(from_m), rect.top() + top), pos2(x(to_m), rect.top() + bottom)),
            0.0,
            fill,
        );
    };
    let (paving, white, edge_m) = (
        colour(Stock::from(finish.paving).srgb()),
        colour(Plain::White.srgb()),
        -half_m * f64::from(finish.crown) / 100.0,
    );
    let verge = colour(if finish.edge == Edge::Kerb { Stock::Concrete } else { Stock::beside(finish.paving) }.srgb());
    strip([-half_m - verge_m, half_m + verge_m], [0.0, STRIP_POINTS], verge);
    strip([-half_m, half_m], [0.0, STRIP_POINTS], paving);

    let outer_m = half_m + verge_m;
    let beside: Vec<[f64; 2]> = match finish.edge {
        Edge::Verge => vec![[outer_m, 0.0]],
        Edge::Kerb => vec![[half_m, KERB_M], [outer_m, KERB_M]],
        Edge::Ditch => vec![[outer_m - DITCH_M, 0.0], [outer_m - DITCH_M / 2.0, -DITCH_DEPTH_M], [outer_m, 0.0]],
    };
    let toe = [outer_m + SLOPE_M, if finish.edge == Edge::Ditch { 0.2 } else { -0.4 }];
    for side in [-1.0, 1.0] {
        let corners = [[half_m, 0.0]]
            .iter()
            .chain(&beside)
            .chain([&toe])
            .map(|[out_m, up_m]| point(side * out_m, edge_m + up_m))
            .collect::<Vec<_>>();
        let outline: Vec<Pos2> = [point(0.0, 0.0)].into_iter().chain(corners).collect();
        for (index, pair) in outline.windows(2).enumerate() {
            let feet = [pair[1], pair[0]].map(|top| pos2(top.x, (rect.bottom() - 16.0).max(top.y)));
            painter.add(Shape::convex_polygon(
                [pair, &feet].concat(),
                colour(Stock::Earth.srgb()).gamma_multiply(0.45),
                Stroke::NONE,
            ));
            let skin = if index == 0 {
                paving
            } else if index + 2 == outline.len() {
                colour(Stock::Earth.srgb())
            } else {
                verge
            };
            painter.line_segment([pair[0], pair[1]], Stroke::new(if index == 0 { 5.0 } else { 3.0 }, skin));
        }
    }

    let lines = LaneLines::of(finish, width_m, width_m, drive_on);
    let (last, half_line_m) = (lines.offsets_m.len() - 1, (0.7 / per_m).max(0.06));
    for (index, &offset_m) in lines.offsets_m.iter().enumerate().filter(|_| finish.is_marked(width_m)) {
        let runs: &[[f32; 2]] = match index {
            _ if index == 0 || index == last || (lines.centre == Some(index) && last > 2) => &[[0.0, STRIP_POINTS]],
            _ if lines.has_inner_lines() => &[[3.0, 15.0], [27.0, 39.0]],
            _ => &[],
        };
        runs.iter().for_each(|&run| strip([offset_m - half_line_m, offset_m + half_line_m], run, white));
    }
    for (lane, pair) in lines.offsets_m.windows(2).enumerate() {
        let middle_m = pair[0].midpoint(pair[1]);
        if finish.paving == Paving::Ballast {
            (0..5).map(|sleeper| 3.0 + 8.0 * sleeper as f32).for_each(|top| {
                strip([middle_m - 1.25, middle_m + 1.25], [top, top + 4.0], colour(Plain::Bark.srgb()))
            });
            [-0.75, 0.75].into_iter().for_each(|rail_m| {
                strip([middle_m + rail_m - half_line_m, middle_m + rail_m + half_line_m], [0.0, STRIP_POINTS], white)
            });
        } else {
            let is_forward =
                lines.centre.map_or(lines.lanes.forward > 0, |centre| (lane < centre) == (drive_on == Hand::Right));
            let way = vec2(0.0, if is_forward { -18.0 } else { 18.0 });
            painter.arrow(pos2(x(middle_m), rect.top() + STRIP_POINTS / 2.0) - way / 2.0, way, Stroke::new(1.5, white));
        }
    }
    let lane_m = lines.offsets_m[1] - lines.offsets_m[0];
    let words = format!(
        "{} m wide: {} of {} m",
        units::rounded(width_m, 2),
        units::count(last, "lane"),
        units::rounded(lane_m, 2)
    );
    painter.text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        words,
        FontId::proportional(12.0),
        ui.visuals().weak_text_color(),
    );
}
