#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    switchback::unstable::fuzzing::heightmap(bytes);
});
