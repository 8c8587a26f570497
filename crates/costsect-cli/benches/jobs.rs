//! Eight jobs beside one, on a flaky test of 0.1 s that has a child.
//!
//! On Linux this process takes in orphans and never reaps them, as a container's first process may.
//!
//! `cargo bench -p costsect-cli --bench jobs -- [ANOTHER BINARY]`

use std::process::Command;
use std::time::Instant;

/// One search may take three times as long as another, by chance.
const SEARCHES: u32 = 16;
/// From the culprit on, it fails half of the time.
const TEST: &str = r#"sleep 0.1; [ "$1" -lt "$2" ] || [ $(od -An -N1 -tu1 /dev/urandom) -lt 128 ]"#;

fn main() {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid())).unwrap();
    let binary = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let binary = binary.unwrap_or(env!("CARGO_BIN_EXE_costsect").into());
    let [one, eight] = [1, 8].map(|jobs| mean_seconds(&binary, jobs));
    println!("1 job: {one:.1} s, 8 jobs: {eight:.1} s, {:.1} times as fast", one / eight);
}

fn mean_seconds(binary: &str, jobs: u32) -> f64 {
    let state = tempfile::tempdir().unwrap();
    let began = Instant::now();
    let finds = |culprit: &u32| {
        let output = Command::new(binary)
            .env("XDG_STATE_HOME", state.path())
            .args(format!("run --good 0 --bad 1000 --flaky --json --jobs {jobs}").split(' '))
            .args(["--", "sh", "-c", TEST, "sh", "{}", &culprit.to_string()])
            .output()
            .unwrap();
        let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        result["first_bad"] == *culprit
    };
    let culprits = (0..SEARCHES).map(|index| 37 + index * 950 / SEARCHES);
    // One search in a hundred may be wrong.
    assert!(culprits.filter(finds).count() as u32 >= SEARCHES - 1);
    began.elapsed().as_secs_f64() / f64::from(SEARCHES)
}
