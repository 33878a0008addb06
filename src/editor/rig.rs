//! The editor with no window, for timing its frames.

use std::sync::Arc;

use eframe::egui::{Context, Event, Pos2, RawInput, Rect, vec2};
use glam::DVec2;

use super::app::Editor;
use super::design::Design;
use super::files::{Dialogs, Files};
use super::session::Session;
use super::workspace::Workspace;
use crate::project::Document;
use crate::solve::{LoadedTerrain, SolveCache};
use crate::task::Task;
pub use eframe::egui;

pub struct Rig {
    ctx: Context,
    editor: Editor,
}

impl Rig {
    pub fn demo() -> Option<Self> {
        let document = crate::project::demo();
        let terrain = LoadedTerrain::load(&document.terrain, None, &Task::default()).ok()?;
        Some(Self::new(document, terrain))
    }

    pub fn new(document: Document, terrain: Arc<LoadedTerrain>) -> Self {
        let ctx = Context::default();
        let mut editor =
            Editor::with_files(&ctx, Files::new(&ctx, Dialogs::Typed, Default::default(), Default::default()), None);
        let session = Session::new(document, None, terrain, SolveCache::default(), || {});
        editor.workspace = Some(Workspace::new(&ctx, session, Default::default()));
        Self { ctx, editor }
    }

    /// All that the UI thread does for a frame, short of handing the triangles to the GPU.
    pub fn frame(&mut self, events: Vec<Event>) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1440.0, 900.0)));
        let input = RawInput { events, screen_rect, max_texture_side: Some(8192), ..RawInput::default() };
        let mut output = self.ctx.run_ui(input, |ui| {
            self.editor.update(ui.ctx());
            self.editor.frame_ui(ui);
        });
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.textures_delta.clear();
    }

    pub fn is_at_rest(&self) -> bool {
        self.editor.is_at_rest()
    }

    pub fn roads(&self) -> usize {
        self.editor.workspace.as_ref().map_or(0, |workspace| workspace.design.session.solution.network_ids.len())
    }

    /// The place nearest to the middle of the view.
    pub fn middle_place(&self) -> Option<Pos2> {
        let Workspace { design: Design { session, .. }, camera, .. } = self.editor.workspace.as_ref()?;
        let apart_m = |at: &DVec2| at.distance(camera.centre());
        let points = session.document().places.iter().map(|place| place.at);
        points.min_by(|a, b| apart_m(a).total_cmp(&apart_m(b))).map(|at| camera.screen_from_map(at))
    }
}
