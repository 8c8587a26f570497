//! Timing whole processes.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

use serde_json::Value;
use wait4::Wait4;

pub struct Run {
    /// The least time of several runs.
    pub seconds: f64,
    pub processor_seconds: f64,
    pub megabytes: f64,
    pub output: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap()
    }

    pub fn number(&self) -> f64 {
        self.output.trim().parse().unwrap()
    }

    pub fn time(&self) -> String {
        match self.seconds {
            ..0.01 => format!("{:.1} ms", self.seconds * 1e3),
            ..1.0 => format!("{:.0} ms", self.seconds * 1e3),
            _ => format!("{:.1} s", self.seconds),
        }
    }
}

/// `input` goes in place of `FILE`.
pub fn costsect(arguments: &str, input: Option<&Path>) -> Run {
    let path = |word| input.filter(|_| word == "FILE").map_or(Path::new(word), |input| input);
    fastest(Command::new(env!("CARGO_BIN_EXE_costsect")).args(arguments.split(' ').map(path)), None)
}

/// A single run, for benchmarks with too many cells to repeat each.
pub fn costsect_once(arguments: &str) -> Run {
    once(Command::new(env!("CARGO_BIN_EXE_costsect")).args(arguments.split(' ')), None)
}

pub fn baseline(name: &str, size: usize, input: Option<&Path>) -> Run {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(compile_baselines);
    fastest(Command::new(&*PROGRAM).args([name, &size.to_string()]), input)
}

/// This package's own profile would optimize them too little, and flatter costsect.
fn compile_baselines() -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/baselines.rs");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("baselines");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "-Copt-level=3", "-Ctarget-cpu=native", "-o"]);
    assert!(rustc.arg(&program).arg(source).status().unwrap().success());
    program
}

/// Runs up to 50 times, while that takes under two seconds.
fn fastest(command: &mut Command, stdin: Option<&Path>) -> Run {
    let started = Instant::now();
    let mut best = once(command, stdin);
    for _ in (1..50).take_while(|_| started.elapsed().as_secs() < 2) {
        let run = once(command, stdin);
        assert_eq!(run.output, best.output, "{command:?} is not repeatable");
        best.seconds = best.seconds.min(run.seconds);
    }
    best
}

fn once(command: &mut Command, stdin: Option<&Path>) -> Run {
    command.stdin(stdin.map_or(Stdio::null(), |path| File::open(path).unwrap().into()));
    let (started, mut output) = (Instant::now(), String::new());
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    let usage = child.wait4().unwrap();
    let seconds = started.elapsed().as_secs_f64();
    assert!(usage.status.success(), "{command:?} failed");
    let processor_seconds = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
    Run { seconds, processor_seconds, megabytes: usage.rusage.maxrss as f64 / 1e6, output }
}
