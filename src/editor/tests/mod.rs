mod habits;
mod networks;
mod review;
mod safety;
mod screenshots;
mod tools;
mod traffic;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::DVec2;
use tempfile::TempDir;

use super::selection::Selection;
use super::workspace::Workspace;
use super::*;
use crate::project::{self, Anchor, Document};
use crate::road::LaidRoad;
use crate::terrain::{Heightmap, write_r32};

struct Designer {
    harness: Harness<'static, Editor>,
    folder: TempDir,
}

const WEST: [f64; 2] = [60.0, 250.0];
const EAST: [f64; 2] = [450.0, 250.0];

impl Designer {
    /// Opens a 512 m map with one round hill in the middle.
    fn on_a_hill() -> Self {
        let folder = TempDir::new().unwrap();
        let hill = Heightmap::from_fn(513, 513, DVec2::ONE, |point| {
            20.0 * (-point.distance_squared(DVec2::splat(256.0)) / 6000.0).exp()
        });
        let path = folder.path().join("hill.r32");
        write_r32(&hill, &mut fs::File::create(&path).unwrap()).unwrap();
        let read = ReadOptions { cell_size: "1".parse().ok(), ..ReadOptions::default() };
        Self::opening(OpenRequest::File { path, read }, folder)
    }

    fn opening(request: OpenRequest, folder: TempDir) -> Self {
        Self::in_window(Harness::builder().with_size(vec2(1280.0, 1100.0)), request, folder)
    }

    fn in_window(builder: egui_kittest::HarnessBuilder<Editor>, request: OpenRequest, folder: TempDir) -> Self {
        let autosaves = Some(folder.path().join("autosaves"));
        let harness = builder
            .with_step_dt(0.02)
            .build_eframe(|creation| Editor::new(creation, request, Dialogs::Typed, autosaves));
        let mut designer = Self { harness, folder };
        designer.settle();
        designer
    }

    fn settle(&mut self) {
        self.wait_until(|_| true);
    }

    /// And until the editor has then been at rest for a few frames, since one piece of work can start another.
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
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

    fn workspace_mut(&mut self) -> &mut Workspace {
        self.harness.state_mut().workspace.as_mut().unwrap()
    }

    fn button(&self, button: PointerButton, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        self.harness.event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
    }

    fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).next().unwrap().click();
        self.settle();
    }

    fn workspace(&self) -> &Workspace {
        self.harness.state().workspace.as_ref().unwrap()
    }

    fn document(&self) -> &Document {
        self.workspace().session.document()
    }

    fn road(&self) -> Arc<LaidRoad> {
        Arc::clone(self.workspace().session.solution.laid(self.document().roads[0].id).unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn on_screen(&self, point: [f64; 2]) -> Pos2 {
        self.workspace().camera.screen_from_map(point.into())
    }

    fn hover(&mut self, point: [f64; 2]) {
        self.harness.hover_at(self.on_screen(point));
        self.settle();
    }

    /// Presses at the first point and lets go at the last.
    fn stroke(&mut self, points: &[Pos2]) {
        self.harness.hover_at(points[0]);
        self.harness.drag_at(points[0]);
        for &point in points {
            self.harness.hover_at(point);
        }
        self.harness.drop_at(points[points.len() - 1]);
        self.settle();
    }

    fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        let (from, to) = (self.on_screen(from), self.on_screen(to));
        self.stroke(&[from, from.lerp(to, 0.5), to]);
    }

    fn lay_road(&mut self) {
        self.drag(WEST, WEST);
        self.drag(EAST, EAST);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn choose(&mut self, label: &str) {
        self.harness.get_all_by_label_contains(label).next().unwrap().click();
        self.settle();
    }

    fn choose_class(&mut self, name: &str) {
        self.harness.get_by_role_and_label(Role::ComboBox, "Class").click();
        self.settle();
        self.choose(name);
    }

    fn type_path(&mut self, name: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.get_by_role_and_label(Role::TextInput, "Path").type_text(self.path(name).to_str().unwrap());
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }
}

fn assert_near(actual: &[f64], expected: [f64; 2]) {
    assert!(DVec2::from_slice(actual).distance(expected.into()) < 1.5, "{actual:?} is not {expected:?}");
}

#[test]
fn two_clicks_lay_a_road_that_exports() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.harness.get_by_label("Export").click();
    designer.settle();
    designer.choose("Splines as JSON");
    designer.type_path("roads");
    assert!(designer.shows("Exported 1 road"));
    let file: serde_json::Value = serde_json::from_slice(&fs::read(designer.path("roads.json")).unwrap()).unwrap();
    let spline: crate::curve::Spline = serde_json::from_value(file["roads"][0]["knots"].clone()).unwrap();
    assert_near(&spline.position_at(0.0), WEST);
    assert_near(&spline.position_at(spline.length()), EAST);
    assert_eq!(spline, designer.road().shape.spline);
}

#[test]
fn the_road_follows_the_pointer_until_escape_takes_it_back() {
    let mut designer = Designer::on_a_hill();
    designer.drag(WEST, WEST);
    for end in [[300.0, 100.0], [400.0, 480.0]] {
        designer.hover(end);
        assert_near(&designer.road().shape.spline.position_at(f64::INFINITY), end);
    }
    designer.press(Modifiers::NONE, Key::Escape);
    assert!(designer.document().roads.is_empty() && !designer.workspace().session.history.can_undo());
}

#[test]
fn dragging_lambda_takes_the_road_round_the_hill_in_one_undo_step() {
    let mut designer = Designer::on_a_hill();
    designer.choose_class("geodesic");
    designer.lay_road();
    let before = designer.road();
    let slider = designer.harness.get_by_role(Role::Slider).rect();
    designer.stroke(&[slider.center(), slider.left_center()]);
    assert!(designer.road().request.lambda.get() == 0.0 && designer.road().summary.climb_m > 18.0);
    designer.stroke(&[slider.left_center(), slider.center(), slider.right_center()]);
    assert!(designer.road().request.lambda.get() == 10_000.0 && designer.road().summary.climb_m < 3.0);
    designer.press(Modifiers::COMMAND, Key::Z);
    designer.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(designer.road().shape.spline, before.shape.spline);
}

#[test]
fn points_drag_and_roads_bend_and_delete() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.drag(EAST, [460.0, 100.0]);
    assert_near(&designer.road().shape.spline.position_at(f64::INFINITY), [460.0, 100.0]);
    let [x, y, _] = designer.road().shape.spline.position_at(200.0);
    designer.drag([x, y], [200.0, 60.0]);
    let Anchor::Point(via) = designer.document().roads[0].via[0].anchor else { panic!("the via point is a place") };
    assert_near(&via.to_array(), [200.0, 60.0]);
    designer.press(Modifiers::NONE, Key::Delete);
    assert!(designer.document().roads[0].via.is_empty());
    designer.press(Modifiers::NONE, Key::Delete);
    assert!(designer.document().roads.is_empty());
    designer.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(designer.document().roads.len(), 1);
}

#[test]
fn an_impossible_road_offers_a_remedy_that_lays_it() {
    let mut designer = Designer::on_a_hill();
    designer.choose_class("2.5%, radius 200 m");
    designer.drag([150.0, 200.0], [150.0, 200.0]);
    designer.drag([256.0, 256.0], [256.0, 256.0]);
    assert!(designer.shows("No route found at a 2.5% grade"));
    designer.choose("Allow a steepest grade");
    let allowed = f64::from(designer.document().roads[0].overrides.max_grade.unwrap());
    assert!(allowed > 2.5 && 100.0 * designer.road().summary.steepest_grade <= allowed);
}

#[test]
fn a_new_road_is_a_mountain_road_whose_heading_can_be_fixed() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    assert!(designer.document().roads[0].class_name() == "mountain" && designer.road().summary.steepest_grade <= 0.1);
    designer.choose("Waypoints");
    designer.harness.run_steps(20);
    designer.harness.get_all_by_role_and_label(Role::CheckBox, "Heading").next().unwrap().click();
    designer.settle();
    let heading = designer.document().roads[0].from.fixed.heading.unwrap().direction();
    assert!(DVec2::from_slice(&designer.road().shape.spline.tangent_at(0.0)).normalize().distance(heading) < 1e-9);
}

#[test]
fn escape_closes_a_menu_without_deselecting() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.harness.get_by_role_and_label(Role::ComboBox, "Class").click();
    designer.settle();
    designer.press(Modifiers::NONE, Key::Escape);
    assert!(designer.workspace().selected_road().is_some() && !designer.shows("no limits"));
}

#[test]
fn the_map_and_the_profile_share_the_pointer() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    let [x, y, _] = designer.road().shape.spline.position_at(120.0);
    designer.hover([x, y]);
    assert!(designer.shows("at 120 m"));
    designer.harness.hover_at(designer.workspace().camera.screen().center_bottom() + vec2(30.0, 100.0));
    designer.settle();
    let share = designer.workspace().profile_hover_m.unwrap() / designer.road().shape.spline.length();
    assert!((share - 0.5).abs() < 0.03, "{share}");
}

#[test]
fn unsaved_work_is_asked_about_and_reopens_whole() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    let before = designer.road();
    designer.press(Modifiers::COMMAND, Key::O);
    designer.type_path("hill.r32");
    designer.choose("Save changes");
    designer.type_path("level");
    assert!(designer.document().roads.is_empty());
    designer.press(Modifiers::COMMAND, Key::O);
    designer.type_path("level.switchback");
    assert_eq!(designer.road().shape.spline, before.shape.spline);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl eframe::egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_heightmap_opens() {
    let mut designer = Designer::on_a_hill();
    let path = designer.path("small.r16");
    fs::write(&path, vec![7; 2 * 40 * 40]).unwrap();
    designer.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    designer.settle();
    assert_eq!(designer.workspace().session.terrain().heights().cols(), 40);
    assert!(designer.shows("Use this scale"));
}

#[test]
fn a_file_that_will_not_open_leaves_the_document_alone() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    fs::write(designer.path("odd.r16"), vec![0; 2 * 30 * 21]).unwrap();
    for (name, message) in [("absent.png", "absent.png: "), ("odd.r16", "How should this heightmap be read?")] {
        designer.press(Modifiers::COMMAND, Key::O);
        designer.type_path(name);
        designer.choose("Discard changes");
        assert!(designer.shows(message));
        assert_eq!(designer.document().roads.len(), 1);
    }
}

#[test]
fn the_demo_opens_with_its_roads_laid_and_saves_with_its_terrain() {
    let mut designer = Designer::opening(OpenRequest::Demo, TempDir::new().unwrap());
    let demo = Arc::clone(&designer.workspace().session.solution);
    assert!(demo.roads.len() >= 3 && demo.roads.iter().all(|road| road.laid().is_some()));
    designer.press(Modifiers::COMMAND, Key::S);
    designer.type_path("mine");
    assert!(!designer.workspace().session.has_unsaved_changes());
    assert_eq!(
        project::open(&designer.path("mine.switchback")).unwrap().document.terrain.heightmap.path(),
        Some(&*designer.path("mine.r32"))
    );
    assert_eq!(designer.road().shape.spline, demo.roads[0].laid().unwrap().shape.spline);
}

#[test]
fn targets_are_chosen_once_and_exported_again_with_one_key() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    designer.press(Modifiers::COMMAND, Key::E);
    designer.harness.get_by_label("gltf").click();
    designer.settle();
    designer.choose("Export now");
    let first = fs::read(designer.path("export/gltf/roads.glb")).unwrap();
    designer.drag(EAST, [400.0, 60.0]);
    designer.press(Modifiers::COMMAND, Key::E);
    assert!(fs::read(designer.path("export/gltf/roads.glb")).unwrap() != first);
}

#[test]
fn save_leaves_a_project_that_something_else_has_changed() {
    let mut designer = Designer::on_a_hill();
    designer.press(Modifiers::COMMAND, Key::S);
    designer.type_path("level");
    fs::write(designer.path("level.switchback"), "theirs").unwrap();
    fs::File::options()
        .write(true)
        .open(designer.path("level.switchback"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    designer.press(Modifiers::COMMAND, Key::S);
    assert!(
        designer.shows("something else has changed")
            && fs::read(designer.path("level.switchback")).unwrap() == b"theirs"
    );
}
