#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| costsect_input::fuzzing::measurement(input));
