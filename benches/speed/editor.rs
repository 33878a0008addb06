//! The UI thread's time for a frame on a huge project, beside the demo.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec2;
use serde_json::json;
use switchback::unstable::rig::Rig;
use switchback::unstable::rig::egui::{Event, Modifiers, PointerButton, Pos2, vec2};
use switchback::unstable::{LoadedTerrain, from_json};

use crate::mountains;

const FRAMES: usize = 120;
const FRAME: Duration = Duration::from_micros(16_667);
const GESTURES: [&str; 4] = ["hover", "pan", "zoom, 1 to 40 times", "drag a place"];

pub fn run() {
    println!("\nThe UI thread's time for a frame at 1440×900, median and 95th percentile");
    let demo = time_gestures(Rig::demo().expect("the demo needs no file"));
    let heights = Arc::new(mountains(2049, 8.0, 200.0).resampled([16_385; 2], DVec2::ONE));
    let at = |index: usize| (DVec2::new(0.754_877_666_2, 0.569_840_291) * index as f64).fract() * 16_000.0 + 192.0;
    let places: Vec<_> = (0..1001).map(|index| json!({"name": index.to_string(), "at": at(index).round()})).collect();
    let first = json!({"from": at(0).round(), "to": at(0).round() + 900.0, "class": "mountain"});
    let document = from_json(
        &json!({"version": 1, "terrain": {"heightmap": ""}, "places": places, "roads": [first], "connect": {"class": "geodesic"}}),
    );
    let terrain = LoadedTerrain::of(&document.terrain, heights);
    let huge = time_gestures(Rig::new(document, terrain));
    for ((name, demo), huge) in GESTURES.into_iter().zip(demo).zip(huge) {
        println!(
            "  {name:20} demo {:.2} ms, {:.2} ms   16385² {:.2} ms, {:.2} ms   {:.1} times the median",
            demo.median_ms,
            demo.slow_ms,
            huge.median_ms,
            huge.slow_ms,
            huge.median_ms / demo.median_ms
        );
    }
}

struct Frames {
    median_ms: f64,
    slow_ms: f64,
}

fn time_gestures(mut rig: Rig) -> [Frames; 4] {
    rest(&mut rig);
    println!("  {} roads", rig.roads());
    let middle = rig.middle_place().expect("there are places");
    let circling = |frame: usize| {
        Event::PointerMoved(middle + 30.0 * vec2((frame as f32 / 9.0).sin(), 1.0 - (frame as f32 / 9.0).cos()))
    };
    let zooming =
        |frame: usize| Event::Zoom(40.0_f32.powf(if frame < FRAMES / 2 { 2.0 } else { -2.0 } / FRAMES as f32));
    let hover = time_frames(&mut rig, middle, None, circling);
    let pan = time_frames(&mut rig, middle, Some(PointerButton::Middle), circling);
    let zoom = time_frames(&mut rig, middle, None, zooming);
    let middle = rig.middle_place().expect("there are places");
    let nudging = |frame: usize| Event::PointerMoved(middle + vec2(8.0 + (frame % 7) as f32, 0.0));
    [hover, pan, zoom, time_frames(&mut rig, middle, Some(PointerButton::Primary), nudging)]
}

/// Frames are paced as a display would pace them, so the other threads do their work meanwhile.
fn time_frames(rig: &mut Rig, pos: Pos2, held: Option<PointerButton>, event_of: impl Fn(usize) -> Event) -> Frames {
    let button = |pressed| {
        Vec::from_iter(held.map(|button| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }))
    };
    rig.frame(vec![Event::PointerMoved(pos)]);
    rig.frame(button(true));
    let time = |frame: usize| {
        let began = Instant::now();
        rig.frame(vec![event_of(frame)]);
        let elapsed = began.elapsed();
        std::thread::sleep(FRAME.saturating_sub(elapsed));
        1000.0 * elapsed.as_secs_f64()
    };
    let mut all_ms: Vec<f64> = (0..FRAMES).map(time).collect();
    rig.frame(button(false));
    rest(rig);
    all_ms.sort_by(f64::total_cmp);
    Frames { median_ms: all_ms[FRAMES / 2], slow_ms: all_ms[FRAMES * 95 / 100] }
}

fn rest(rig: &mut Rig) {
    for _ in 0..5 {
        rig.frame(Vec::new());
        while !rig.is_at_rest() {
            std::thread::sleep(FRAME);
            rig.frame(Vec::new());
        }
    }
}
