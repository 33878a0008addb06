//! Kills the program at random moments while it saves and exports.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// All but the hidden ones, which are the scratch files.
fn files_in(folder: &Path) -> Files {
    let shown =
        folder.read_dir().unwrap().flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let contents =
        |path: PathBuf| if path.is_dir() { files_in(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() };
    shown.flat_map(|entry| contents(entry.path())).collect()
}

fn start(folder: &Path, line: &str) -> Child {
    Command::new(env!("CARGO_BIN_EXE_switchback"))
        .args(line.split(' '))
        .current_dir(folder)
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

#[test]
fn every_file_is_the_old_one_or_the_new_one_after_200_kills() {
    let (temporary, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(2));
    let folder = temporary.path();
    let (import, build) =
        ("import a.switchback places.csv", "build a.switchback -o out --for terrain,gltf,geojson --spacing 0.1");
    fs::write(
        folder.join("a.r32"),
        (0..65 * 65).flat_map(|index| (index as f32 / 900.0).to_le_bytes()).collect::<Vec<_>>(),
    )
    .unwrap();
    let place = |x: u32| fs::write(folder.join("places.csv"), format!("name,x,y\nA,9,9\nB,{x},50\n")).unwrap();
    let project = json!({"version": 1, "terrain": {"heightmap": "a.r32"}, "roads": [{"from": "A", "to": "B"}], "notes": "n".repeat(300_000)});
    fs::write(folder.join("a.switchback"), project.to_string()).unwrap();
    place(30);
    [import, build].iter().for_each(|line| assert!(start(folder, line).wait().unwrap().success()));
    place(50);

    for line in [import, build] {
        let (old, began) = (files_in(folder), Instant::now());
        assert!(start(folder, line).wait().unwrap().success());
        let (mut window, new) = (began.elapsed(), files_in(folder));
        let mut interrupted = 0;
        while interrupted < 100 {
            old.iter().for_each(|(path, content)| fs::write(path, content).unwrap());
            let mut child = start(folder, line);
            std::thread::sleep(window.mul_f64(0.3 + 0.7 * random.f64()));
            child.kill().unwrap();
            // The window follows the program's real time, so that kills keep landing near its end.
            let has_finished = child.wait().unwrap().success();
            window = if has_finished { window.mul_f64(0.85) } else { window.mul_f64(1.03) + Duration::from_micros(10) };
            interrupted += u32::from(!has_finished);
            let now = files_in(folder);
            assert!(now.keys().eq(new.keys()));
            for (path, content) in now {
                assert!(content == old[&path] || content == new[&path], "{} is neither", path.display());
            }
        }
        assert!(start(folder, line).wait().unwrap().success() && files_in(folder) == new && old != new);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_export_leaves_the_old_files_and_nothing_else() {
    use std::os::unix::process::CommandExt;

    let temporary = tempfile::tempdir().unwrap();
    let (folder, out) = (temporary.path(), temporary.path().join("out"));
    fs::write(folder.join("a.r32"), vec![0; 4 * 1025 * 1025]).unwrap();
    let project = json!({"version": 1, "terrain": {"heightmap": "a.r32"}, "roads": [{"from": [9, 9], "to": [90, 50]}]});
    fs::write(folder.join("a.switchback"), project.to_string()).unwrap();
    assert!(start(folder, "build a.switchback -o out").wait().unwrap().success());
    let old = files_in(&out);
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_switchback"));
        command.args("build a.switchback -o out --spacing 1 --for map,unity,unreal,blender".split(' '));
        let heed_signals = || {
            for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
                // SAFETY: it installs no handler. A test that runs in the background inherits ignored signals.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            Ok(())
        };
        // SAFETY: `signal` may be called between fork and exec.
        let mut child = unsafe { command.pre_exec(heed_signals) }.current_dir(folder).spawn().unwrap();
        while out.read_dir().unwrap().count() == 1 {
            assert!(child.try_wait().unwrap().is_none());
        }
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(child.id() as i32, signal) };
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(files_in(&out) == old && out.read_dir().unwrap().count() == 1);
    }
}
