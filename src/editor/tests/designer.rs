//! Someone at the editor, who clicks, drags and types.

use super::*;
use crate::editor::commands::Command;

pub struct Designer {
    pub harness: Harness<'static, Editor>,
    pub folder: TempDir,
}

impl Designer {
    /// Opens a 512 m map with one round hill in the middle.
    pub fn on_a_hill() -> Self {
        let folder = TempDir::new().unwrap();
        let hill = Heightmap::from_fn(513, 513, DVec2::ONE, |point| {
            20.0 * (-point.distance_squared(DVec2::splat(256.0)) / 6000.0).exp()
        });
        let path = folder.path().join("hill.r32");
        write_r32(&hill, &mut fs::File::create(&path).unwrap()).unwrap();
        let read = ReadOptions { cell_size: "1".parse().ok(), ..ReadOptions::default() };
        Self::opening(OpenRequest::File { path, read }, folder)
    }

    /// Places on the hill, which the network joins.
    pub fn with_places(points: &[[f64; 2]]) -> Self {
        let mut designer = Self::on_a_hill();
        designer.press(Modifiers::NONE, Key::P);
        designer.tap(points);
        designer
    }

    pub fn opening(request: OpenRequest, folder: TempDir) -> Self {
        Self::in_window(Harness::builder().with_size(vec2(1280.0, 1100.0)), request, folder)
    }

    pub fn in_window(builder: egui_kittest::HarnessBuilder<Editor>, request: OpenRequest, folder: TempDir) -> Self {
        let autosaves = Some(folder.path().join("autosaves"));
        let harness = builder
            .with_step_dt(0.02)
            .build_eframe(|creation| Editor::new(creation, request, Dialogs::Typed, autosaves));
        let mut designer = Self { harness, folder };
        designer.settle();
        designer
    }

    pub fn settle(&mut self) {
        self.wait_until(|_| true);
    }

    /// And until the editor has then been at rest for a few frames, since one piece of work can start another.
    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let mut frames_at_rest = 0;
        for _ in 0..20_000 {
            self.harness.step();
            frames_at_rest = if self.harness.state().is_at_rest() && is_done(self) { frames_at_rest + 1 } else { 0 };
            match frames_at_rest {
                0 => std::thread::sleep(Duration::from_millis(10)),
                5 => return,
                _ => {}
            }
        }
        panic!("the editor never came to rest");
    }

    pub fn workspace_mut(&mut self) -> &mut Workspace {
        self.harness.state_mut().workspace.as_mut().unwrap()
    }

    pub fn button(&self, button: PointerButton, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        self.harness.event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
    }

    pub fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).next().unwrap().click();
        self.settle();
    }

    pub fn workspace(&self) -> &Workspace {
        self.harness.state().workspace.as_ref().unwrap()
    }

    pub fn document(&self) -> &Document {
        self.workspace().design.session.document()
    }

    pub fn road(&self) -> Arc<LaidRoad> {
        Arc::clone(self.workspace().design.session.solution.laid(self.document().roads[0].id).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn on_screen(&self, point: [f64; 2]) -> Pos2 {
        self.workspace().camera.screen_from_map(point.into())
    }

    pub fn hover(&mut self, point: [f64; 2]) {
        self.harness.hover_at(self.on_screen(point));
        self.settle();
    }

    /// Presses at the first point and lets go at the last.
    pub fn stroke(&mut self, points: &[Pos2]) {
        self.harness.hover_at(points[0]);
        self.harness.drag_at(points[0]);
        for &point in points {
            self.harness.hover_at(point);
        }
        self.harness.drop_at(points[points.len() - 1]);
        self.settle();
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        let (from, to) = (self.on_screen(from), self.on_screen(to));
        self.stroke(&[from, from.lerp(to, 0.5), to]);
    }

    pub fn lay_road(&mut self) {
        self.tap(&[WEST, EAST]);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// With no frame between them, so that no work finishes meanwhile.
    pub fn run_at_once(&mut self, commands: &[Command]) {
        commands.iter().for_each(|&command| self.harness.state_mut().run(command));
        self.settle();
    }

    pub fn choose(&mut self, label: &str) {
        self.harness.get_all_by_label_contains(label).next().unwrap().click();
        self.settle();
    }

    pub fn choose_class(&mut self, name: &str) {
        self.harness.get_by_role_and_label(Role::ComboBox, "New roads").click();
        self.settle();
        self.choose(name);
    }

    pub fn type_path(&mut self, name: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.get_by_role_and_label(Role::TextInput, "Path").type_text(self.path(name).to_str().unwrap());
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn shapes(&self) -> Vec<crate::road::Alignment> {
        self.workspace()
            .design
            .session
            .solution
            .roads
            .iter()
            .map(|road| road.laid().unwrap().alignment.clone())
            .collect()
    }

    pub fn point_on_road(&self, share: f64) -> [f64; 2] {
        let spline = &self.workspace().design.session.solution.roads[0].laid().unwrap().alignment.spline;
        spline.point_at(share * spline.length()).truncate().into()
    }

    pub fn tap(&mut self, points: &[[f64; 2]]) {
        points.iter().for_each(|&point| self.drag(point, point));
    }

    pub fn save_as_level(&mut self) {
        self.press(Modifiers::COMMAND, Key::S);
        self.type_path("level");
    }
}
