#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| costsect_input::fuzzing::table(input));
