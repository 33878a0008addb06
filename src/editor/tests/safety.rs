use super::*;

impl Designer {
    /// Ends the editor with no goodbye, as a crash does, and starts another.
    fn crash(self) -> Self {
        let Self { harness, folder } = self;
        drop(harness);
        // Its lock goes with the thread that writes the copy.
        let is_free = |entry: fs::DirEntry| fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        while !folder.path().join("autosaves").read_dir().into_iter().flatten().flatten().all(is_free) {
            std::thread::yield_now();
        }
        let read = ReadOptions { cell_size: "1".parse().ok(), ..ReadOptions::default() };
        Self::opening(OpenRequest::File { path: folder.path().join("hill.r32"), read }, folder)
    }

    fn save_as_level(&mut self) {
        self.press(Modifiers::COMMAND, Key::S);
        self.type_path("level");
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
        assert!(designer.road().shape == road.shape && designer.workspace().session.has_unsaved_changes());
    }
    designer.press(Modifiers::COMMAND, Key::S);
    assert!(fs::read_to_string(designer.path("level.switchback")).unwrap().contains("\"heightmap\": \"hill.r32\""));
    assert!(project::open(&designer.path("level.switchback.bak")).unwrap().document.roads.is_empty());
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
        assert!(designer.road().shape == road.shape && designer.workspace().session.has_unsaved_changes());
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
    assert!(lock.is_file() && !designer.workspace().session.has_unsaved_changes());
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
    assert!(designer.document().roads.len() == 1 && designer.workspace().session.has_unsaved_changes());
}

#[test]
fn places_come_in_from_a_spreadsheet_in_one_undo_step() {
    let mut designer = Designer::on_a_hill();
    fs::write(
        designer.path("towns.csv"),
        "\u{feff}Towns;;\r\n;;\r\nName;X (m);Y (m)\r\nMühle;60,5;250\r\n;;\r\n#2;450;25,25\r\n",
    )
    .unwrap();
    designer.click("File");
    designer.choose("Import places");
    designer.type_path("towns.csv");
    let places: Vec<_> = designer.document().places.iter().map(|place| (&*place.name, place.at.to_array())).collect();
    assert_eq!(places, [("Mühle", [60.5, 250.0]), ("#2", [450.0, 25.25])]);
    designer.press(Modifiers::COMMAND, Key::Z);
    assert!(designer.document().places.is_empty());
}
