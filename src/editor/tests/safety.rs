use eframe::egui::{RawInput, ViewportCommand, ViewportEvent, ViewportId};

use super::*;
use crate::editor::commands::Command;
use crate::editor::files::Files;
use crate::editor::linked::Linked;

impl Designer {
    /// Ends the editor with no goodbye, as a crash does, and starts another.
    fn crash(self) -> Self {
        let folder = self.abandon();
        let read = ReadOptions { cell_size: "1".parse().ok(), ..ReadOptions::default() };
        Self::opening(OpenRequest::File { path: folder.path().join("hill.r32"), read }, folder)
    }

    fn abandon(self) -> TempDir {
        let Self { harness, folder } = self;
        drop(harness);
        // Its lock goes with the thread that writes the copy.
        let is_free = |entry: fs::DirEntry| fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        while !folder.path().join("autosaves").read_dir().into_iter().flatten().flatten().all(is_free) {
            std::thread::yield_now();
        }
        folder
    }

    /// A saved project that has been exported once, and then changed.
    fn ready_to_export_again() -> Self {
        let mut designer = Self::on_a_hill();
        designer.lay_road();
        designer.press(Modifiers::COMMAND, Key::E);
        designer.choose("Export now");
        designer.save_as_level();
        fs::remove_dir_all(designer.path("export")).unwrap();
        designer.tap(&[[60.0, 450.0], [450.0, 450.0]]);
        designer
    }

    /// One turn of a minimised window, which draws no frame.
    fn run_minimised(&mut self, events: Vec<ViewportEvent>) -> Vec<ViewportCommand> {
        let (ctx, mut input) = (self.harness.ctx.clone(), RawInput::default());
        let window = input.viewports.entry(ViewportId::ROOT).or_default();
        (window.minimized, window.events) = (Some(true), events);
        let output = ctx.run_logic(&input, |ctx| self.harness.state_mut().update(ctx));
        output.viewport_commands.into_values().flatten().collect()
    }

    /// With no frame after it.
    fn add_place(&mut self) {
        let place = self.document().new_place(WEST.into());
        self.workspace_mut().design.apply(project::Edit::add_place(place));
    }

    fn saved_roads(&self) -> usize {
        project::open(&self.path("level.switchback"), &Default::default()).unwrap().document.roads.len()
    }
}

#[test]
fn unsaved_work_is_offered_after_a_crash_until_it_is_saved() {
    let mut designer = Designer::on_a_hill();
    designer.save_as_level();
    designer.lay_road();
    let road = designer.road();
    let mut designer = designer.crash();
    designer.click("Cancel");
    for _ in 0..2 {
        designer = designer.crash();
        designer.click("Recover");
        assert!(
            designer.road().alignment == road.alignment && designer.workspace().design.session.has_unsaved_changes()
        );
    }
    designer.press(Modifiers::COMMAND, Key::S);
    assert!(fs::read_to_string(designer.path("level.switchback")).unwrap().contains("\"heightmap\": \"hill.r32\""));
    assert!(
        project::open(&designer.path("level.switchback.bak"), &Default::default()).unwrap().document.roads.is_empty()
    );
    assert!(!designer.crash().shows("Recover"));
}

#[test]
fn a_heightmap_that_has_moved_or_is_damaged_is_located_and_the_roads_are_the_same() {
    for leaves_a_stub in [false, true] {
        let mut designer = Designer::on_a_hill();
        designer.lay_road();
        designer.save_as_level();
        let road = designer.road();
        fs::rename(designer.path("hill.r32"), designer.path("moved.r32")).unwrap();
        if leaves_a_stub {
            fs::write(designer.path("hill.r32"), [0; 7]).unwrap();
        }
        let mut designer = Designer::opening(OpenRequest::file(designer.path("level.switchback")), designer.folder);
        designer.click("Locate…");
        designer.type_path("moved.r32");
        assert!(
            designer.road().alignment == road.alignment && designer.workspace().design.session.has_unsaved_changes()
        );
    }
}

#[test]
fn a_lock_file_that_cannot_be_written_does_not_stop_later_saves() {
    let mut designer = Designer::on_a_hill();
    designer.save_as_level();
    let lock = designer.path("level.switchback.lock");
    fs::remove_file(&lock).unwrap();
    fs::create_dir(&lock).unwrap();
    designer.lay_road();
    designer.press(Modifiers::COMMAND, Key::S);
    assert!(designer.shows("roads may move"));
    fs::remove_dir(&lock).unwrap();
    designer.press(Modifiers::COMMAND, Key::S);
    assert!(lock.is_file() && !designer.workspace().design.session.has_unsaved_changes());
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_the_open_document() {
    let mut designer = Designer::on_a_hill();
    designer.save_as_level();
    let path = designer.path("level.switchback");
    let (old, mut permissions) = (fs::read(&path).unwrap(), path.metadata().unwrap().permissions());
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    designer.lay_road();
    designer.press(Modifiers::COMMAND, Key::S);
    assert!(designer.shows("read-only") && fs::read(&path).unwrap() == old);
    assert!(designer.document().roads.len() == 1 && designer.workspace().design.session.has_unsaved_changes());
}

#[test]
fn the_look_for_an_autosave_is_not_waited_for() {
    let mut designer = Designer::on_a_hill();
    designer.lay_road();
    let folder = designer.abandon();
    let mut files = Files::new(&Default::default(), Dialogs::Typed, Default::default(), Default::default());
    files.begin(OpenRequest::Demo, Some(folder.path().join("autosaves")));
    assert!(files.activity().is_some());
    while files.activity().is_some() {
        files.update(&mut None, &mut Default::default());
    }
    assert!(files.is_asking());
}

#[test]
fn a_save_waits_for_an_export_and_other_file_work_is_refused_aloud() {
    let mut designer = Designer::ready_to_export_again();
    designer.run_at_once(&[Command::ExportAgain, Command::Save, Command::Choose(Linked::Picture)]);
    assert!(designer.path("export/roads.json").is_file() && designer.saved_roads() == 2);
    assert!(!designer.workspace().design.session.has_unsaved_changes() && designer.shows("Try again when it is done"));
}

#[test]
fn a_waiting_save_is_of_the_document_that_it_was_meant_for() {
    let mut designer = Designer::ready_to_export_again();
    let heightmap = Command::OpenRecent(1);
    designer.run_at_once(&[Command::ExportAgain, Command::Save, heightmap]);
    assert!(designer.path("export/roads.json").is_file() && designer.saved_roads() == 2);
    assert!(designer.document().roads.is_empty() && designer.harness.state().files.is_idle());
}

#[test]
fn a_minimised_editor_autosaves_and_comes_back_to_ask_before_it_closes() {
    let mut designer = Designer::on_a_hill();
    designer.add_place();
    let commands = designer.run_minimised(vec![ViewportEvent::Close]);
    assert_eq!(commands, [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]);
    assert!(designer.harness.state().files.is_asking());
    while designer.harness.state().files.is_busy() {
        designer.run_minimised(Vec::new());
    }
    let mut designer = designer.crash();
    designer.click("Recover");
    assert_eq!(designer.document().places.len(), 1);
    designer.save_as_level();
    assert!(designer.run_minimised(vec![ViewportEvent::Close]).contains(&ViewportCommand::Close));
}

#[test]
fn an_exit_with_no_question_keeps_the_very_last_edit_and_no_half_drawn_road() {
    let mut designer = Designer::on_a_hill();
    designer.add_place();
    designer.workspace_mut().design.session.history.finish_gesture();
    eframe::App::on_exit(designer.harness.state_mut());
    let mut designer = designer.crash();
    designer.click("Recover");
    designer.tap(&[EAST]);
    designer.hover([300.0, 100.0]);
    eframe::App::on_exit(designer.harness.state_mut());
    let mut designer = designer.crash();
    designer.click("Recover");
    assert_eq!((designer.document().places.len(), designer.document().roads.len()), (1, 0));
}

#[test]
fn a_new_window_carries_on_with_the_same_document_and_asks_nothing() {
    for is_saved in [false, true] {
        let mut designer = Designer::on_a_hill();
        designer.lay_road();
        if is_saved {
            designer.save_as_level();
        }
        let (road, copy) = (designer.road(), designer.harness.state_mut().hand_over(true).unwrap().unwrap());
        let designer = Designer::opening(OpenRequest::HandedOver(copy), designer.abandon());
        assert!(designer.road().alignment == road.alignment);
        let session = &designer.workspace().design.session;
        assert_eq!((session.has_unsaved_changes(), session.path().is_some()), (!is_saved, is_saved));
    }
}
