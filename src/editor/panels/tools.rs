//! The tool buttons.

use eframe::egui::epaint::CubicBezierShape;
use eframe::egui::{Align2, Button, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Ui, vec2};

use crate::editor::commands::Command;
use crate::editor::gesture::Tool;

pub fn tools_ui(ui: &mut Ui, current: Tool, chosen: &mut Option<Command>) {
    ui.add_space(6.0);
    for tool in Tool::ALL {
        let command = Command::Use(tool);
        // The button's own text names it for screen readers; the visible name is drawn under the icon.
        let name = eframe::egui::RichText::new(command.label()).size(1.0).color(Color32::TRANSPARENT);
        let response = ui.add_sized([52.0, 52.0], Button::selectable(tool == current, name));
        let colour = ui.style().interact_selectable(&response, tool == current).text_color();
        paint_icon(ui.painter(), tool, response.rect.center() - vec2(0.0, 8.0), colour);
        let name_at = response.rect.center_bottom() - vec2(0.0, 4.0);
        ui.painter().text(name_at, Align2::CENTER_BOTTOM, command.label(), FontId::proportional(12.0), colour);
        if response.on_hover_text(command.tooltip_with_key(ui.ctx())).clicked() {
            *chosen = Some(command);
        }
    }
}

fn paint_icon(painter: &Painter, tool: Tool, centre: Pos2, colour: Color32) {
    let at = |[x, y]: [f32; 2]| centre + vec2(x, y);
    let stroke = Stroke::new(1.6, colour);
    match tool {
        Tool::Select => {
            painter
                .add(Shape::closed_line([[-5.0, -9.0], [7.0, 2.5], [0.0, 3.0], [-5.0, 8.0]].map(at).to_vec(), stroke));
        }
        Tool::Road => {
            let points = [[-9.0, 8.0], [26.0, 3.0], [-26.0, -3.0], [9.0, -8.0]].map(at);
            painter.add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke));
            painter.circle_filled(points[0], 2.6, colour);
            painter.circle_filled(points[3], 2.6, colour);
        }
        Tool::Pen => {
            painter.line_segment([at([-9.0, 9.0]), at([-9.0, 1.0])], stroke);
            let bend = [[-9.0, 1.0], [-9.0, -4.5], [-5.5, -8.0], [0.0, -8.0]].map(at);
            painter.add(CubicBezierShape::from_points_stroke(bend, false, Color32::TRANSPARENT, stroke));
            painter.line_segment([at([0.0, -8.0]), at([9.0, -8.0])], stroke);
            for end in [[-9.0, 9.0], [9.0, -8.0]] {
                painter.rect_filled(Rect::from_center_size(at(end), vec2(5.0, 5.0)), 0.0, colour);
            }
            painter.circle_stroke(at([0.5, 1.5]), 2.2, Stroke::new(1.2, colour));
        }
        Tool::Sketch => {
            let pencil = [[-3.0, 4.0], [-1.5, -1.0], [6.5, -9.5], [10.0, -6.0], [2.0, 2.5]].map(at).to_vec();
            painter.add(Shape::closed_line(pencil, stroke));
            let points = [[-11.0, 3.0], [-12.0, 14.0], [-2.0, 4.0], [7.0, 9.0]].map(at);
            painter.add(CubicBezierShape::from_points_stroke(
                points,
                false,
                Color32::TRANSPARENT,
                Stroke::new(1.2, colour),
            ));
        }
        Tool::Zone => {
            let outline =
                [[-9.0, -3.0], [-3.0, -9.0], [8.0, -6.0], [9.0, 4.0], [1.0, 9.0], [-8.0, 6.0]].map(at).to_vec();
            painter.add(Shape::convex_polygon(outline, colour.gamma_multiply(0.3), stroke));
        }
        Tool::Knots => {
            let points = [[-10.0, 8.0], [-6.0, -9.0], [6.0, -9.0], [10.0, 8.0]].map(at);
            painter.add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke));
            painter.line_segment([at([-10.0, -5.0]), at([10.0, -5.0])], Stroke::new(1.0, colour));
            painter.rect_filled(Rect::from_center_size(at([0.0, -5.0]), vec2(6.0, 6.0)), 0.0, colour);
            for side in [-10.0, 10.0] {
                painter.circle_filled(at([side, -5.0]), 2.0, colour);
            }
        }
        Tool::Lock => {
            let shackle = [[-4.5, 0.0], [-6.0, -12.0], [6.0, -12.0], [4.5, 0.0]].map(at);
            painter.add(CubicBezierShape::from_points_stroke(shackle, false, Color32::TRANSPARENT, stroke));
            painter.rect_filled(Rect::from_min_max(at([-7.5, -1.0]), at([7.5, 9.0])), 2.0, colour);
        }
        Tool::Drive => {
            painter.circle_stroke(centre, 9.0, stroke);
            painter.circle_filled(centre, 2.6, colour);
            for spoke in [[-9.0, -1.0], [9.0, -1.0], [0.0, 9.0]] {
                painter.line_segment([centre, at(spoke)], stroke);
            }
        }
        Tool::Place => {
            painter.circle_stroke(centre, 7.5, stroke);
            painter.circle_filled(centre, 2.8, colour);
        }
    }
}
