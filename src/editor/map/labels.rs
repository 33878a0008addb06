//! The map's text. It is gathered while the marks are drawn, and goes last, wherever there is room.

use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Vec2, vec2};

use crate::editor::design::Design;
use crate::editor::label_placer::{LabelPlacer, LabelSpot};
use crate::editor::paint::{halo_text, label_galley};
use crate::editor::theme;
use crate::editor::workspace::Workspace;

/// The first choose their room first. What moves comes last, so that it never pushes what stands still.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Ghost,
    Problem,
    Place,
    Remark,
    Road,
    Vehicle,
}

struct Label {
    kind: Kind,
    text: String,
    colour: Color32,
    /// The best first.
    spots: Vec<LabelSpot>,
}

struct RoadName {
    text: String,
    /// Its road on screen, at even steps.
    line: Vec<Pos2>,
    /// From the line to the text.
    gap_points: f32,
}

pub struct Labels {
    room: LabelPlacer,
    waiting: Vec<Label>,
    along_roads: Vec<RoadName>,
}

impl Kind {
    fn font_size(self) -> f32 {
        match self {
            Self::Place => 14.5,
            Self::Ghost => 13.5,
            Self::Problem | Self::Remark | Self::Vehicle => 12.5,
            Self::Road => 11.5,
        }
    }

    /// A label that travels along a road would hop from side to side.
    fn avoids_roads(self) -> bool {
        !matches!(self, Self::Road | Self::Vehicle)
    }
}

impl Labels {
    pub fn new(screen: Rect) -> Self {
        Self { room: LabelPlacer::new(screen), waiting: Vec::new(), along_roads: Vec::new() }
    }

    /// No label will cover it, or lie under it.
    pub fn avoid(&mut self, rect: Rect) {
        self.room.reserve(rect);
    }

    pub fn avoid_mark(&mut self, centre: Pos2, radius: f32) {
        self.avoid(Rect::from_center_size(centre, Vec2::splat(2.0 * radius)));
    }

    /// It is left out if none of its spots is free.
    pub fn add(&mut self, kind: Kind, text: impl Into<String>, colour: Color32, spots: Vec<LabelSpot>) {
        self.waiting.push(Label { kind, text: text.into(), colour, spots });
    }

    /// At a corner of a mark, or else at a side.
    pub fn add_beside(&mut self, kind: Kind, text: impl Into<String>, colour: Color32, centre: Pos2, radius: f32) {
        let corners = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP];
        let sides = [Align2::LEFT_CENTER, Align2::RIGHT_CENTER, Align2::CENTER_BOTTOM, Align2::CENTER_TOP];
        let reach = radius + 3.5;
        let spots = [
            corners.map(|anchor| LabelSpot::beside(centre, anchor, vec2(reach, reach / 2.0))),
            sides.map(|anchor| LabelSpot::beside(centre, anchor, Vec2::splat(reach))),
        ];
        self.add(kind, text, colour, spots.concat());
    }

    pub fn add_along(&mut self, text: String, line: Vec<Pos2>, gap_points: f32) {
        self.along_roads.push(RoadName { text, line, gap_points });
    }

    /// Beside the straight stretch that is nearest to the middle of its line.
    fn paint_road_name(&mut self, painter: &Painter, RoadName { text, line, gap_points }: RoadName) -> Option<()> {
        let galley = label_galley(painter, text, Kind::Road.font_size());
        let (size, step_points) = (galley.size(), line.first()?.distance(*line.get(1)?).max(0.5));
        let mut stretches: Vec<(usize, &[Pos2])> =
            line.windows((size.x / step_points).ceil() as usize + 1).enumerate().collect();
        let middle = stretches.len() / 2;
        stretches.sort_by_key(|(index, _)| index.abs_diff(middle));
        let (corner, along) = stretches.into_iter().find_map(|(_, stretch)| {
            let [from, to] = [stretch[0], stretch[stretch.len() - 1]];
            let along = (to - from).normalized() * (to.x - from.x).signum();
            let bulges = stretch.iter().map(|&at| (at - from).dot(along.rot90()));
            let (lowest, highest) = (bulges.clone().fold(0.0, f32::min), bulges.fold(0.0, f32::max));
            let centre = from.lerp(to, 0.5) + along.rot90() * (highest + gap_points + size.y / 2.0);
            let spot = LabelSpot { at: centre, anchor: Align2::CENTER_CENTER };
            let is_straight = highest - lowest < 0.8 * size.y && from.distance(to) > 0.85 * size.x;
            is_straight
                .then(|| self.room.claim(along.abs() * size.x + along.rot90().abs() * size.y, &[spot], |_| true))??;
            Some((centre - along * size.x / 2.0 + along.rot90() * size.y / 2.0, along))
        })?;
        halo_text(painter, corner, along.angle(), galley, theme::INK.gamma_multiply(0.9));
        Some(())
    }

    pub fn paint(mut self, painter: &Painter, workspace: &Workspace) {
        self.waiting.sort_by_key(|label| label.kind);
        for Label { kind, text, colour, spots } in std::mem::take(&mut self.waiting) {
            let galley = label_galley(painter, text, kind.font_size());
            let is_good = |rect| !kind.avoids_roads() || is_off_roads(workspace, rect);
            if let Some(rect) = self.room.claim(galley.size(), &spots, is_good) {
                halo_text(painter, rect.min, 0.0, galley, colour);
            }
        }
        for name in std::mem::take(&mut self.along_roads) {
            self.paint_road_name(painter, name);
        }
    }
}

/// A line's colour, dark enough to read as text.
pub fn darkened(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(theme::INK, 0.4)
}

fn is_off_roads(Workspace { design: Design { session, .. }, camera, .. }: &Workspace, rect: Rect) -> bool {
    let bounds = [rect.left_bottom(), rect.right_top()].map(|corner| camera.map_from_screen(corner));
    session.solution.network.neighbours().lines_in(bounds).is_empty()
}
