//! What was stored with a release opens whole, and stays as it was through mistakes and merges.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// A copy of a project, its lock file and its roads, as one version of the format stored them.
struct Released(TempDir);

impl Released {
    fn new() -> Self {
        Self::of("released-1")
    }

    fn of(fixture: &str) -> Self {
        let folder = TempDir::new().unwrap();
        for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture)).unwrap() {
            let file = file.unwrap();
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        Self(folder)
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.0.path().join(name)).unwrap()).unwrap()
    }

    fn edit(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut file = self.json(name);
        change(&mut file);
        fs::write(self.0.path().join(name), file.to_string()).unwrap();
    }

    /// Returns what it printed.
    fn build(&self) -> String {
        let arguments = ["build", "level.switchback", "-o", "out", "--spacing", "100"];
        let done =
            Command::new(env!("CARGO_BIN_EXE_switchback")).args(arguments).current_dir(&self.0).output().unwrap();
        let message = String::from_utf8(done.stderr).unwrap();
        assert!(done.status.success(), "{message}");
        message
    }

    fn assert_builds_as_released(&self) {
        let message = self.build();
        let outline = |name: &str| {
            let mut roads = self.json(name)["roads"].as_array().unwrap().clone();
            roads.sort_by_key(|road| road["id"].as_u64());
            let kept = |road: &Value| ["id", "name", "length", "spans", "samples"].map(|field| road[field].clone());
            roads.iter().map(kept).collect::<Vec<_>>()
        };
        assert_eq!(outline("out/roads.json"), outline("roads.json"));
        assert!(!message.contains("moved:"), "{message}");
    }
}

#[test]
fn its_roads_stay_put_build_after_build() {
    for released in ["released-1", "released-2"].map(Released::of) {
        released.assert_builds_as_released();
        released.assert_builds_as_released();
    }
}

#[test]
fn settings_that_shape_no_road_move_none() {
    let released = Released::new();
    released.edit("level.switchback", |project| {
        project["classes"]["lane"]["max_bank"] = 1.5.into();
        project["roads"][0]["max_bank"] = 2.into();
    });
    released.assert_builds_as_released();
    released.edit("level.switchback", |project| {
        project["classes"]["lane"]["tunnel_cost"] = 3.into();
        project["roads"][1]["max_bridge"] = 10.into();
    });
    released.assert_builds_as_released();
    let banks = released.json("out/roads.json")["roads"][0]["sample_banks"].clone();
    assert!(banks.as_array().unwrap().iter().all(|bank| bank.as_f64().unwrap().abs() <= 2.0));
}

#[test]
fn a_setting_that_moves_a_road_says_so() {
    let released = Released::new();
    released.edit("level.switchback", |project| project["roads"][0]["max_grade"] = 4.into());
    let message = released.build();
    let is_told = |line: &str| line.starts_with("moved: Mill – Keep") && line.ends_with("its settings changed");
    assert!(message.lines().any(is_told), "{message}");
}

#[test]
fn a_mistyped_key_that_is_put_right_costs_no_road() {
    let rename = |object: &mut Value, old: &str, new: &str| {
        object[new] = object.as_object_mut().unwrap().remove(old).unwrap();
    };
    for (owner, key, typo) in [("", "connect", "conect"), ("", "zones", "zone"), ("/roads/0", "lambda", "lamda")] {
        let released = Released::new();
        released.edit("level.switchback", |project| rename(project.pointer_mut(owner).unwrap(), key, typo));
        released.build();
        released.edit("level.switchback", |project| rename(project.pointer_mut(owner).unwrap(), typo, key));
        released.assert_builds_as_released();
    }
}

#[test]
fn a_field_of_the_designers_own_does_not_hold_the_lock_file_back() {
    let released = Released::new();
    released.edit("level.switchback", |project| {
        project["notes"] = "draft".into();
        project["roads"][1]["to"] = json!([300, 810]);
    });
    released.build();
    assert!(released.json("level.switchback.lock")["roads"].to_string().contains("[300,810]"));
}

#[test]
fn entries_that_a_merge_kept_twice_count_once() {
    let released = Released::new();
    released.edit("level.switchback.lock", |lock| {
        let roads = lock["roads"].as_array_mut().unwrap();
        roads.extend(roads.clone());
    });
    released.assert_builds_as_released();
}

#[test]
fn places_and_roads_with_no_id_keep_theirs_when_the_lists_are_reordered() {
    let released = Released::new();
    let edit_lists = |change: fn(&mut Vec<Value>)| {
        released.edit("level.switchback", |project| {
            ["places", "roads"].into_iter().for_each(|list| change(project[list].as_array_mut().unwrap()));
        });
    };
    edit_lists(|list| list.iter_mut().for_each(|item| drop(item.as_object_mut().unwrap().remove("id"))));
    released.assert_builds_as_released();
    edit_lists(|list| list.reverse());
    released.assert_builds_as_released();
}
