//! Times each piece of work beside a peer, in one run. Name a part to run it alone: `cargo bench -- geodesic`.

#[cfg(feature = "editor")]
mod editor;
mod engineered;
mod geodesic;
mod network;
mod peer;
mod traffic;

use std::sync::Arc;
use std::time::Instant;

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::DVec2;
use peak_alloc::PeakAlloc;
use switchback::unstable::Heightmap;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() {
    let parts: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    println!("{} threads", rayon::current_num_threads());
    if is_wanted("geodesic") {
        geodesic::run();
    }
    if is_wanted("engineered") {
        engineered::run();
    }
    if is_wanted("network") {
        network::run();
    }
    if is_wanted("traffic") {
        traffic::run();
    }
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
