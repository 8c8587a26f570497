//! Reading long tables in each format, with every answer checked.
//!
//! `BASELINE=path/to/another/costsect cargo bench --bench tables -- [read] [search]`
//!
//! Each row gives the time, the CPU time and the peak memory, and then those of the baseline on the same rows.
//! The baseline is given them as CSV where the format is JSON or XML.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempDir, TempPath};
use wait4::Wait4;

/// What stands before, between and after the rows, and a row with `N` and `P` for its number and price.
#[derive(Clone, Copy)]
struct Format([&'static str; 3], &'static str);

const CSV: Format = Format(["label,cost\n", "\n", "\n"], "tests/a.py::test_N,P");
const TEXT: [(&str, Format); 5] = [
    ("bare prices", Format(["", "\n", "\n"], "P")),
    ("CSV", CSV),
    ("CSV with quotes", Format(["label,cost\r\n", "\r\n", "\r\n"], r#""test_N[a, b]","P.5""#)),
    ("durations", Format(["name;time\n", "\n", "\n"], "test_N;Pm 30s")),
    ("spaces", Format(["", "\n", "\n"], "test_N   P")),
];
const STRUCTURED: [(&str, Format); 3] = [
    ("JSON object", Format(["{\n", ",\n", "\n}"], r#""tests/a.py::test_N": P"#)),
    ("JSON Lines", Format(["", "\n", "\n"], r#"{"name": "tests/a.py::test_N", "cost": P}"#)),
    (
        "JUnit XML",
        Format(
            ["<testsuite>\n", "\n", "\n</testsuite>"],
            r#"<testcase classname="tests.a" name="test_N" time="P"/>"#,
        ),
    ),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    for (name, part) in [("read", read as fn()), ("search", search)] {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            println!("\n{name}");
            part();
        }
    }
}

/// The last of a million prices is negative, so that all are read and nothing is solved.
fn read() {
    let text = TEXT.map(|(name, format)| (name, [format, format]));
    let structured = STRUCTURED.map(|(name, format)| (name, [format, CSV]));
    for (name, formats) in text.into_iter().chain(structured) {
        compare(name, 7, formats.map(|format| table(format, 1_000_000, "-1")), |program, table| {
            let usage = measure(Command::new(program).args(["solve", "--costs"]).arg(table));
            assert!(usage.output.contains(" 100000") && usage.output.contains("is negative"));
            usage
        });
    }
}

/// A whole search of ten million rows, with its journal.
fn search() {
    const TEST: &str = r#"[ "${COSTSECT_PROBE##*_}" -lt 7654321 ]"#;
    let tables = [(); 2].map(|()| table(CSV, 10_000_000, "1"));
    compare("`run` on 10^7 rows of CSV", 1, tables, |program, table| {
        let (mut command, state) = (Command::new(program), TempDir::new().unwrap());
        command.env("XDG_STATE_HOME", state.path()).args(["run", "--costs"]).arg(table);
        let usage = measure(command.args(["--", "sh", "-c", TEST]));
        assert!(usage.output.contains("test_7654321 is the first bad"), "{}", usage.output);
        usage
    });
}

/// The two programs take turns, and the fastest run of each counts.
fn compare(name: &str, runs: usize, tables: [TempPath; 2], run: fn(&OsString, &Path) -> Usage) {
    let programs = [Some(env!("CARGO_BIN_EXE_costsect").into()), std::env::var_os("BASELINE")];
    let round = || programs.iter().flatten().zip(&tables).map(|(it, table)| run(it, table));
    let mut best: Vec<Usage> = round().collect();
    for _ in 1..runs {
        for (best, next) in best.iter_mut().zip(round()) {
            (best.wall, best.cpu) = (best.wall.min(next.wall), best.cpu.min(next.cpu));
        }
    }
    print!("| {name} |");
    for Usage { wall, cpu, megabytes, .. } in &best {
        print!(" {wall:.2?}, CPU {cpu:.2?}, {megabytes:.0} MB |");
    }
    let ratio =
        best.get(1).map(|other| format!(" {:.2} |", best[0].wall.div_duration_f64(other.wall)));
    println!("{}", ratio.unwrap_or_default());
}

struct Usage {
    wall: Duration,
    cpu: Duration,
    megabytes: f64,
    /// Both streams.
    output: String,
}

fn measure(command: &mut Command) -> Usage {
    let log = NamedTempFile::new().unwrap();
    let stream = || File::options().append(true).open(log.path()).unwrap();
    command.stdout(stream()).stderr(stream());
    let started = Instant::now();
    let used = command.spawn().unwrap().wait4().unwrap().rusage;
    let (wall, output) = (started.elapsed(), fs::read_to_string(log.path()).unwrap());
    Usage { wall, cpu: used.utime + used.stime, megabytes: used.maxrss as f64 / 1e6, output }
}

fn table(Format([start, between, end], row): Format, rows: u32, last_price: &str) -> TempPath {
    let mut file = BufWriter::new(NamedTempFile::new().unwrap());
    let mut random = fastrand::Rng::with_seed(375);
    for number in 1..=rows {
        let price =
            if number == rows { last_price.into() } else { random.u32(1..3600).to_string() };
        let row = row.replace('N', &number.to_string()).replace('P', &price);
        write!(file, "{}{row}", if number == 1 { start } else { between }).unwrap();
    }
    write!(file, "{end}").unwrap();
    file.into_inner().unwrap().into_temp_path()
}
