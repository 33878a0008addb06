//! Times each piece of work beside a peer, in one run. Name a part to run it alone: `cargo bench -- geodesic`.

mod carving;
#[cfg(feature = "editor")]
mod editor;
mod engineered;
mod geodesic;
mod lookup;
mod network;
mod peer;
mod threads;
mod traffic;
mod vectors;

use std::sync::Arc;
use std::time::Instant;

use cap::Cap;
use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::DVec2;
use mimalloc::MiMalloc;
use switchback::unstable::{
    Document, Effort, Heightmap, LoadedTerrain, Solution, SolveCache, Task, ZonedTerrain, solve,
};

/// The program's own allocator, with a count of its bytes.
#[global_allocator]
static HEAP: Cap<MiMalloc> = Cap::new(MiMalloc, usize::MAX);

fn main() {
    let parts: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    println!("{} threads", rayon::current_num_threads());
    let all: [(&str, fn()); 8] = [
        ("geodesic", geodesic::run),
        ("engineered", engineered::run),
        ("threads", threads::run),
        ("vectors", vectors::run),
        ("lookup", lookup::run),
        ("carving", carving::run),
        ("network", network::run),
        ("traffic", traffic::run),
    ];
    all.into_iter().filter(|(name, _)| is_wanted(name)).for_each(|(_, run)| run());
    #[cfg(feature = "editor")]
    if is_wanted("editor") {
        editor::run();
    }
}

/// Ridged noise with up to `relief_m` between valley and summit, and ridges about a kilometre apart.
fn mountains(side: usize, cell_m: f64, relief_m: f64) -> Arc<Heightmap> {
    let mut noise = FastNoiseLite::with_seed(7);
    noise.set_frequency(Some(0.0005));
    noise.set_fractal_type(Some(FractalType::Ridged));
    noise.set_fractal_octaves(Some(8));
    noise.set_fractal_gain(Some(0.45));
    let height_m =
        |point: DVec2| relief_m / 2.0 * (1.0 + f64::from(noise.get_noise_2d(point.x as f32, point.y as f32)));
    Arc::new(Heightmap::from_fn(side, side, DVec2::splat(cell_m), height_m))
}

struct Timed<T> {
    result: T,
    seconds: f64,
}

fn median_of<T>(runs: usize, mut work: impl FnMut() -> T) -> Timed<T> {
    let mut timed = || {
        let began = Instant::now();
        Timed { result: work(), seconds: began.elapsed().as_secs_f64() }
    };
    let mut all: Vec<Timed<T>> = (0..runs).map(|_| timed()).collect();
    all.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    all.swap_remove(runs / 2)
}

/// The R2 sequence scatters points evenly over the unit square, with no grid and no seed.
fn scattered(index: usize) -> DVec2 {
    (DVec2::new(0.754_877_666_2, 0.569_840_291) * index as f64).fract()
}

fn land_of(document: &Document, heights: &Arc<Heightmap>) -> Arc<ZonedTerrain> {
    Arc::new(ZonedTerrain::bare(LoadedTerrain::of(&document.terrain, Arc::clone(heights))))
}

fn solved(document: &Document, zoned: &Arc<ZonedTerrain>, cache: &SolveCache) -> Solution {
    solve(document, zoned, cache, Effort::Full, &Task::default()).expect("nothing cancels it")
}

/// Short roads on a square grid of plots over the whole map, so that none meets another.
fn separate_roads(per_side: usize, heights: &Heightmap) -> Document {
    let plot_m = heights.extent_m() / per_side as f64;
    let road = |index: usize| {
        let centre = (DVec2::new((index % per_side) as f64, (index / per_side) as f64) + 0.5) * plot_m;
        let half = DVec2::from_angle(std::f64::consts::TAU * scattered(index).x) * 0.2 * plot_m;
        serde_json::json!({"from": (centre - half).round(), "to": (centre + half).round(), "class": "mountain"})
    };
    let roads: Vec<_> = (0..per_side * per_side).map(road).collect();
    switchback::unstable::from_json(&serde_json::json!({"version": 1, "terrain": {"heightmap": ""}, "roads": roads}))
}
