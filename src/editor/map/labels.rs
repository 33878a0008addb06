//! The map's text. It is gathered while the marks are drawn, and goes last, wherever there is room.

use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Vec2, vec2};

use crate::editor::paint::{halo_text, label_galley};
use crate::editor::room::{Room, Spot};
use crate::editor::theme;
use crate::editor::workspace::Workspace;

/// The first choose their room first. What moves comes last, so that it never pushes what stands still.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    HoveredRoute,
    Problem,
    Place,
    Remark,
    Vehicle,
}

struct Label {
    kind: Kind,
    text: String,
    colour: Color32,
    /// The best first.
    spots: Vec<Spot>,
}

pub struct Labels {
    room: Room,
    waiting: Vec<Label>,
}

impl Kind {
    fn font_size(self) -> f32 {
        match self {
            Self::HoveredRoute | Self::Place => 14.5,
            Self::Problem | Self::Remark | Self::Vehicle => 12.5,
        }
    }

    /// A label that travels along a road would hop from side to side.
    fn avoids_roads(self) -> bool {
        !matches!(self, Self::HoveredRoute | Self::Vehicle)
    }
}

impl Labels {
    pub fn new(screen: Rect) -> Self {
        Self { room: Room::new(screen), waiting: Vec::new() }
    }

    /// No label will cover it, or lie under it.
    pub fn avoid(&mut self, rect: Rect) {
        self.room.reserve(rect);
    }

    pub fn avoid_mark(&mut self, centre: Pos2, radius: f32) {
        self.avoid(Rect::from_center_size(centre, Vec2::splat(2.0 * radius)));
    }

    /// It is left out if none of its spots is free.
    pub fn add(&mut self, kind: Kind, text: impl Into<String>, colour: Color32, spots: Vec<Spot>) {
        self.waiting.push(Label { kind, text: text.into(), colour, spots });
    }

    /// At a corner of a mark, or else at a side.
    pub fn add_beside(&mut self, kind: Kind, text: impl Into<String>, colour: Color32, centre: Pos2, radius: f32) {
        let corners = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP];
        let sides = [Align2::LEFT_CENTER, Align2::RIGHT_CENTER, Align2::CENTER_BOTTOM, Align2::CENTER_TOP];
        let reach = radius + 3.5;
        let spots = [
            corners.map(|anchor| Spot::beside(centre, anchor, vec2(reach, reach / 2.0))),
            sides.map(|anchor| Spot::beside(centre, anchor, Vec2::splat(reach))),
        ];
        self.add(kind, text, colour, spots.concat());
    }

    pub fn paint(mut self, painter: &Painter, workspace: &Workspace) {
        self.waiting.sort_by_key(|label| label.kind);
        for Label { kind, text, colour, spots } in self.waiting {
            let galley = label_galley(painter, text, kind.font_size());
            let is_good = |rect| !kind.avoids_roads() || is_off_roads(workspace, rect);
            if let Some(rect) = self.room.claim(galley.size(), &spots, is_good) {
                halo_text(painter, rect.min, galley, colour);
            }
        }
    }
}

/// A line's colour, dark enough to read as text.
pub fn darkened(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(theme::INK, 0.4)
}

fn is_off_roads(Workspace { camera, session, .. }: &Workspace, rect: Rect) -> bool {
    let bounds = [rect.left_bottom(), rect.right_top()].map(|corner| camera.map_from_screen(corner));
    session.solution.network.neighbours().lines_in(bounds).is_empty()
}
