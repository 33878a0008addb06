//! What the pointer does in the plot of heights: it pins them, and selects stretches.

use eframe::egui::{Align2, CursorIcon, FontId, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, vec2};
use egui_plot::{PlotPoint, PlotTransform};
use glam::DVec2;

use super::marks::mark_in_words;
use crate::editor::design::{Design, mark_point};
use crate::editor::gesture::{Gesture, Pinning};
use crate::editor::paint::{diamond, plate, text_colour};
use crate::editor::selection::SelectedStretch;
use crate::editor::theme;
use crate::quantity::units;
use crate::road::{LaidRoad, PlacedMark};

const REACH_POINTS: f32 = 8.0;
const BAR_POINTS: f32 = 14.0;

/// The plot of heights as it has just been drawn.
pub struct ProfileCanvas<'a> {
    pub response: &'a Response,
    pub transform: &'a PlotTransform,
    pub laid: &'a LaidRoad,
}

/// A mark along a stretch, at the top of the plot.
struct Bar<'a> {
    rect: Rect,
    placed: &'a PlacedMark,
}

/// What a press would take hold of.
#[derive(Clone, Copy)]
enum Grip<'a> {
    Pin(&'a PlacedMark),
    Bar(&'a PlacedMark),
    Line,
    Nothing,
}

impl ProfileCanvas<'_> {
    /// Returns whether a click was used.
    pub fn edit(&self, ui: &Ui, design: &mut Design, gesture: &mut Gesture) -> bool {
        let (mut marks, response) = (self.laid.marks(), self.response);
        let solved = design.selection.road_id().and_then(|id| design.session.solution.road(id));
        let roadsides = solved.iter().flat_map(|road| self.laid.place(&road.finish.stretches));
        for placed in roadsides {
            match marks.iter_mut().find(|own| Some(own.mark) == placed.mark.shaping()) {
                Some(shaping) => shaping.mark = placed.mark,
                None => marks.push(placed),
            }
        }
        let bars = self.bars(&marks);
        let may_pin = design.profile_obstacle().is_none();
        let grip_at = |screen: Pos2| self.grip_at(screen, &marks, &bars, may_pin);
        let hovered = response.hover_pos().filter(|_| *gesture == Gesture::Idle).map_or(Grip::Nothing, grip_at);
        if let Some(origin) = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.drag_started_by(PointerButton::Primary) && *gesture == Gesture::Idle)
        {
            let shown_m = self.transform.bounds().range_y();
            *gesture = match grip_at(origin) {
                Grip::Pin(placed) => Gesture::Pinning(Pinning { at: placed.mark.at, shown_m }),
                Grip::Line => Gesture::Pinning(Pinning { at: mark_point(self.laid, self.distance_m(origin)), shown_m }),
                Grip::Bar(_) | Grip::Nothing => Gesture::Stretching(self.distance_m(origin)),
            };
        }
        match (&*gesture, response.interact_pointer_pos()) {
            (Gesture::Pinning(Pinning { at, .. }), Some(screen)) => self.drag_pin(ui, design, *at, screen),
            (Gesture::Stretching(from_m), Some(screen)) => design.select_stretch([*from_m, self.distance_m(screen)]),
            _ => {}
        }
        if matches!(gesture, Gesture::Pinning(_) | Gesture::Stretching(_))
            && !ui.input(|input| input.pointer.primary_down())
        {
            *gesture = Gesture::Idle;
        }
        self.paint(ui, design, &marks, &bars);
        match hovered {
            Grip::Pin(_) | Grip::Line => ui.ctx().set_cursor_icon(CursorIcon::ResizeVertical),
            Grip::Bar(_) => ui.ctx().set_cursor_icon(CursorIcon::PointingHand),
            Grip::Nothing => {}
        }
        match hovered {
            Grip::Pin(placed) if response.secondary_clicked() => {
                design.change_mark(placed.mark.at, placed.mark.to, |mark| mark.height = None)
            }
            Grip::Bar(PlacedMark { mark, .. }) if response.clicked() => {
                design.stretch =
                    design.selection.road_id().zip(mark.to).map(|(road, to)| SelectedStretch { road, at: mark.at, to });
            }
            _ => return response.clicked() && design.stretch.take().is_some(),
        }
        true
    }

    /// Near an end of the road, it is that end.
    fn distance_m(&self, screen: Pos2) -> f64 {
        let (at_m, length_m) = (self.transform.value_from_position(screen).x, self.laid.alignment.spline.length());
        let reach_m = f64::from(REACH_POINTS) * self.transform.dvalue_dpos()[0].abs();
        if at_m < reach_m {
            0.0
        } else if at_m > length_m - reach_m {
            length_m
        } else {
            at_m
        }
    }

    fn on_screen(&self, at_m: f64, height_m: f64) -> Pos2 {
        self.transform.position_from_point(&PlotPoint::new(at_m, height_m))
    }

    fn pin_on_screen(&self, placed: &PlacedMark) -> Option<Pos2> {
        Some(self.on_screen(placed.at_m, placed.mark.height?.into()))
    }

    /// Those that overlap go in rows.
    fn bars<'a>(&self, marks: &'a [PlacedMark]) -> Vec<Bar<'a>> {
        let (mut bars, top) = (Vec::<Bar>::new(), self.transform.frame().top() + 1.0);
        for (placed, range_m) in
            marks.iter().flat_map(|placed| placed.ranges_m.iter().map(move |range_m| (placed, range_m)))
        {
            let [left, right] = [range_m.start(), range_m.end()].map(|&at_m| self.on_screen(at_m, 0.0).x);
            let mut rect = Rect::from_x_y_ranges(left..=right.max(left + 3.0), top..=top + BAR_POINTS);
            while bars.iter().any(|bar| bar.rect.shrink(1.0).intersects(rect.shrink(1.0))) {
                rect = rect.translate(vec2(0.0, BAR_POINTS + 1.0));
            }
            bars.push(Bar { rect, placed });
        }
        bars
    }

    fn grip_at<'a>(&self, screen: Pos2, marks: &'a [PlacedMark], bars: &[Bar<'a>], may_pin: bool) -> Grip<'a> {
        let apart = |placed: &&PlacedMark| self.pin_on_screen(placed).map_or(f32::INFINITY, |pin| pin.distance(screen));
        let pin =
            marks.iter().min_by(|a, b| apart(a).total_cmp(&apart(b))).filter(|placed| apart(placed) < REACH_POINTS);
        let at_m = self.distance_m(screen);
        let is_on_line =
            (self.on_screen(at_m, self.laid.alignment.spline.point_at(at_m).z).y - screen.y).abs() < REACH_POINTS;
        match (pin, bars.iter().find(|bar| bar.rect.contains(screen))) {
            (Some(placed), _) if may_pin => Grip::Pin(placed),
            _ if is_on_line && may_pin => Grip::Line,
            (_, Some(bar)) => Grip::Bar(bar.placed),
            _ => Grip::Nothing,
        }
    }

    fn drag_pin(&self, ui: &Ui, design: &mut Design, at: DVec2, screen: Pos2) {
        let decimals = if self.transform.dvalue_dpos()[1].abs() < 0.05 { 2 } else { 1 };
        let height_m = units::rounded(self.transform.value_from_position(screen).y, decimals);
        let to =
            self.laid.request.marks.iter().find(|mark| mark.at == at && mark.height.is_some()).and_then(|mark| mark.to);
        design.change_mark(at, to, |mark| mark.height = height_m.try_into().ok());
        let above_m = height_m - design.session.terrain().heights().height_at(at);
        let text = format!(
            "{height_m} m, {:.1} m {} the ground",
            above_m.abs(),
            if above_m < 0.0 { "below" } else { "above" }
        );
        let (painter, frame) = (ui.painter(), self.transform.frame());
        plate(
            painter,
            (screen + vec2(14.0, -12.0)).clamp(frame.min, (frame.max - vec2(230.0, 28.0)).max(frame.min)),
            text,
            text_colour(painter),
        );
    }

    fn paint(&self, ui: &Ui, design: &Design, marks: &[PlacedMark], bars: &[Bar]) {
        let (frame, colour) = (*self.transform.frame(), theme::on_panel(ui, theme::LOCKED));
        let painter = ui.painter_at(frame);
        let between = |from_m: f64, to_m: f64| {
            Rect::from_x_y_ranges(self.on_screen(from_m, 0.0).x..=self.on_screen(to_m, 0.0).x, frame.y_range())
        };
        let violations = design
            .selection
            .road_id()
            .and_then(|id| design.session.solution.road(id))
            .map_or(&[][..], |road| &road.violations);
        for violation in violations {
            let rect = between(violation.from_m, violation.to_m).expand2(vec2(1.0, 0.0));
            painter.rect_filled(rect.with_min_y(rect.bottom() - 4.0), 0.0, theme::FAILED_ROAD);
        }
        for range_m in design.stretch_ranges_m() {
            painter.rect(
                between(*range_m.start(), *range_m.end()),
                0.0,
                colour.gamma_multiply(0.2),
                Stroke::new(1.0, colour),
                StrokeKind::Inside,
            );
        }
        for Bar { rect, placed } in bars {
            painter.rect_filled(*rect, 3.0, theme::LOCKED.gamma_multiply(0.85));
            let (shown, font) = (rect.intersect(frame), FontId::proportional(11.0));
            painter.with_clip_rect(shown).text(
                shown.left_center() + vec2(4.0, 0.0),
                Align2::LEFT_CENTER,
                mark_in_words(&placed.mark),
                font,
                theme::ROAD,
            );
        }
        let pins: Vec<Pos2> = marks
            .iter()
            .filter_map(|placed| self.pin_on_screen(placed))
            .filter(|&pin| frame.expand(1.0).contains(pin))
            .collect();
        let reach = if pins.len() as f32 > frame.width() / 16.0 { 2.0 } else { 5.0 };
        pins.into_iter().for_each(|pin| diamond(&ui.painter_at(frame.expand(6.0)), pin, reach, theme::LOCKED));
    }
}
