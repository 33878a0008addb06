//! The fuzz targets, on seeded damage to their seeds and on what fuzzing has found.

use switchback::unstable::fuzzing;

type Target = fn(&[u8]) -> bool;

const TARGETS: [(&str, Target); 3] =
    [("heightmap", fuzzing::heightmap), ("import", fuzzing::import), ("project", fuzzing::project)];
const WORDS: [&str; 12] = ["1e308", "-", "0", ",", "\"", "\n", "nan", "4294967295", "[", "}", "é", "1e-300"];

fn files(folder: &str, target: &str) -> Vec<Vec<u8>> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz").join(folder).join(target);
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

#[test]
fn damaged_files_are_read_or_refused_without_a_panic() {
    for (name, target) in TARGETS {
        let (seeds, mut random) = (files("seeds", name), fastrand::Rng::with_seed(8));
        assert!(!seeds.is_empty() && seeds.iter().all(|seed| target(seed)), "{name}");
        files("findings", name).iter().for_each(|finding| _ = target(finding));
        for _ in 0..500 {
            let mut bytes = seeds[random.usize(..seeds.len())].clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                let replacement =
                    if random.bool() { vec![random.u8(..)] } else { WORDS[random.usize(..WORDS.len())].into() };
                bytes.splice(at..bytes.len().min(at + random.usize(..3)), replacement);
            }
            target(&bytes);
        }
    }
}
