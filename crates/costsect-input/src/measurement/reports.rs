//! The reports of benchmark tools. Each gives the time that its tool puts first, or the mean.

use serde_json::{Deserializer, Value};

use super::Measurement;
use super::unit::MeasureUnit;

/// How to read one tool's reports. Each reader gives nothing for another tool's.
struct Format {
    tool: &'static str,
    text: fn(&[&str]) -> Vec<Benchmark>,
    json: fn(&[Value]) -> Vec<Benchmark>,
}

const FORMATS: [Format; 6] = [
    Format { tool: "hyperfine", text: hyperfine, json: hyperfine_json },
    Format { tool: "criterion", text: criterion, json: criterion_json },
    Format { tool: "cargo bench", text: libtest, json: libtest_json },
    Format { tool: "go test", text: go, json: go_json },
    Format { tool: "Google Benchmark", text: google, json: google_json },
    Format { tool: "pytest-benchmark", text: pytest, json: pytest_json },
];

/// One result in a report.
pub struct Benchmark {
    pub tool: &'static str,
    /// What tells it from every other in the report.
    pub name: String,
    /// Shorter names that a user may give.
    aliases: Vec<String>,
    pub result: Measurement,
    pub line: String,
}

impl Benchmark {
    /// `result` is a number and its unit, in `line`.
    fn in_line(name: &str, result: &str, line: &str) -> Option<Benchmark> {
        let line = Vec::from_iter(line.split_whitespace()).join(" ");
        let (name, result) = (name.trim().into(), result.parse().ok()?);
        Some(Benchmark { tool: "", name, aliases: Vec::new(), result, line })
    }

    /// The number at a JSON pointer within `object`.
    fn in_json(name: &str, object: &Value, pointer: &str, unit: &str) -> Option<Benchmark> {
        let count = object.pointer(pointer)?.as_f64()?;
        let (value, unit) = MeasureUnit::convert(count, unit);
        let line = format!("{name} {}: {count}", pointer[1..].replace('/', ".")).trim().into();
        let result = value.is_finite().then_some(Measurement { value, unit })?;
        Some(Benchmark { tool: "", name: name.into(), aliases: Vec::new(), result, line })
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.aliases.iter().any(|alias| alias == name)
    }
}

/// Every result in `output`. Where a tool printed both, its JSON has more digits than its text.
pub fn benchmarks(output: &str) -> Vec<Benchmark> {
    let (objects, lines) = (json_objects(output), Vec::from_iter(output.split(['\n', '\r'])));
    let read = |format: &Format| {
        let from_json = Some((format.json)(&objects)).filter(|found| !found.is_empty());
        let (found, tool) = (from_json.unwrap_or_else(|| (format.text)(&lines)), format.tool);
        found.into_iter().map(move |benchmark| Benchmark { tool, ..benchmark })
    };
    FORMATS.iter().flat_map(read).collect()
}

/// Those that start a line, among whatever else was printed.
fn json_objects(mut rest: &str) -> Vec<Value> {
    let mut objects = Vec::new();
    while !rest.is_empty() {
        let mut values = Deserializer::from_str(rest).into_iter();
        if rest.starts_with('{')
            && let Some(Ok(object)) = values.next()
        {
            objects.push(object);
            rest = &rest[values.byte_offset()..];
        }
        rest = rest.split_once('\n').unwrap_or_default().1;
    }
    objects
}

/// The items of the list that each object has under `key`.
fn items<'a>(objects: &'a [Value], key: &'a str) -> impl Iterator<Item = &'a Value> {
    objects.iter().filter_map(move |object| object[key].as_array()).flatten()
}

/// ```text
/// Benchmark 1: ./job
///   Time (mean ± σ):      21.4 ms ±   2.6 ms    [User: 2.0 ms, System: 0.0 ms]
/// ```
fn hyperfine(lines: &[&str]) -> Vec<Benchmark> {
    let mut name = "";
    let read = |line: &&str| {
        let (heading, rest) = line.trim().split_once(':')?;
        heading.strip_prefix("Time (mean ± σ)").or(heading.strip_prefix("Time (abs ≡)"))?;
        Benchmark::in_line("", rest.split(['±', '[']).next()?, line)
    };
    let mut found = Vec::new();
    for line in lines {
        let title = line.strip_prefix("Benchmark ").and_then(|rest| rest.split_once(": "));
        name = title.map_or(name, |(_number, name)| name.trim());
        found.extend(read(line).map(|it| Benchmark { name: name.into(), ..it }));
    }
    found
}

fn hyperfine_json(objects: &[Value]) -> Vec<Benchmark> {
    let read = |it: &Value| Benchmark::in_json(it["command"].as_str()?, it, "/mean", "s");
    items(objects, "results").filter_map(read).collect()
}

/// A long name has a line of its own.
///
/// ```text
/// parse/small             time:   [61.208 µs 61.438 µs 61.714 µs]
/// ```
fn criterion(lines: &[&str]) -> Vec<Benchmark> {
    let read = |(index, line): (usize, &&str)| {
        let (name, rest) = line.rsplit_once("time:")?;
        let inside = rest.trim().strip_prefix('[')?.strip_suffix(']')?;
        let [_, _, count, unit, _, _] = Vec::from_iter(inside.split_whitespace())[..] else {
            return None;
        };
        let above = || lines[..index].iter().rev().find(|line| !line.trim().is_empty());
        let name = if name.trim().is_empty() { above()? } else { name };
        Benchmark::in_line(name, &format!("{count} {unit}"), line)
    };
    lines.iter().enumerate().filter_map(read).collect()
}

/// The messages of `cargo criterion`, or the `estimates.json` of one benchmark.
fn criterion_json(objects: &[Value]) -> Vec<Benchmark> {
    let read = |it: &Value| {
        if it["reason"] == "benchmark-complete" {
            let unit = it["typical"]["unit"].as_str()?;
            return Benchmark::in_json(it["id"].as_str()?, it, "/typical/estimate", unit);
        }
        let estimate = |pointer| Benchmark::in_json("", it, pointer, "ns");
        estimate("/slope/point_estimate").or_else(|| estimate("/mean/point_estimate"))
    };
    objects.iter().filter_map(read).collect()
}

/// ```text
/// test sum ... bench:      64,842.82 ns/iter (+/- 5,532.90)
/// ```
fn libtest(lines: &[&str]) -> Vec<Benchmark> {
    let read = |line: &&str| {
        let (name, rest) = line.strip_prefix("test ")?.split_once("... bench:")?;
        Benchmark::in_line(name, rest.split('(').next()?, line)
    };
    lines.iter().filter_map(read).collect()
}

fn libtest_json(objects: &[Value]) -> Vec<Benchmark> {
    let read = |it: &Value| Benchmark::in_json(it["name"].as_str()?, it, "/median", "ns");
    objects.iter().filter(|it| it["type"] == "bench").filter_map(read).collect()
}

/// What a benchmark prints may come between its name and its result.
///
/// ```text
/// BenchmarkJob-8       1000       52.61 ns/op     112 B/op
/// ```
fn go(lines: &[&str]) -> Vec<Benchmark> {
    let (mut package, mut name, mut found) = ("", None, Vec::new());
    for line in lines {
        package = line.strip_prefix("pkg: ").unwrap_or(package);
        let mut words = Vec::from_iter(line.split_whitespace());
        if line.starts_with("Benchmark") && words[0] != "Benchmark" {
            name = Some(words.remove(0));
        }
        let is_result = words.first().is_some_and(|count| count.parse::<u64>().is_ok());
        let time = words.windows(2).find(|pair| is_result && pair[1] == "ns/op");
        if let Some((name, time)) = name.zip(time) {
            found.extend(Benchmark::in_line(name, &time.join(" "), line).map(|it| (package, it)));
        }
    }
    let has_several_packages = found.iter().any(|(package, _)| *package != found[0].0);
    let with_aliases = |(package, mut benchmark): (&str, Benchmark)| {
        let name = benchmark.name.clone();
        // The suffix is the number of processors.
        let suffixed = name.rsplit_once('-').filter(|(_, last)| last.parse::<u32>().is_ok());
        let bare = suffixed.map_or(&*name, |(bare, _)| bare);
        let names = [&name, bare, bare.trim_start_matches("Benchmark")];
        benchmark.aliases = names.map(String::from).into();
        if has_several_packages {
            benchmark.name = format!("{package}.{name}");
        }
        benchmark
    };
    found.into_iter().map(with_aliases).collect()
}

/// `go test -json` wraps the text, in pieces.
fn go_json(objects: &[Value]) -> Vec<Benchmark> {
    let pieces = objects.iter().filter(|it| it["Action"] == "output");
    let text: String = pieces.filter_map(|it| it["Output"].as_str()).collect();
    go(&Vec::from_iter(text.lines()))
}

/// ```text
/// Benchmark             Time             CPU   Iterations
/// BM_Sum/8            129 ns         37.4 ns       415846
/// ```
fn google(lines: &[&str]) -> Vec<Benchmark> {
    let is_header = |line: &str| line.split_whitespace().take(3).eq(["Benchmark", "Time", "CPU"]);
    let read = |line: &&str| {
        let words = Vec::from_iter(line.split_whitespace());
        let is_time = |pair: &[&str]| {
            pair[0].parse::<f64>().is_ok() && ["ns", "us", "ms", "s"].contains(&pair[1])
        };
        let at = words.windows(5).position(|it| is_time(&it[..2]) && is_time(&it[2..4]))?;
        Benchmark::in_line(&words[..at].join(" "), &words[at..at + 2].join(" "), line)
    };
    without_aggregates(lines.iter().skip_while(|line| !is_header(line)).filter_map(read).collect())
}

fn google_json(objects: &[Value]) -> Vec<Benchmark> {
    let read = |it: &Value| {
        Benchmark::in_json(it["name"].as_str()?, it, "/real_time", it["time_unit"].as_str()?)
    };
    let results = items(objects, "benchmarks");
    let finished = results.filter(|it| it["error_occurred"] != true && it["skipped"] != true);
    without_aggregates(finished.filter_map(read).collect())
}

/// Repetitions are followed by their statistics, of which the mean stands for them all.
fn without_aggregates(mut rows: Vec<Benchmark>) -> Vec<Benchmark> {
    let names: std::collections::HashSet<String> = rows.iter().map(|it| it.name.clone()).collect();
    let is_repeated =
        |name: &str| ["mean", "stddev"].iter().all(|it| names.contains(&format!("{name}_{it}")));
    rows.retain_mut(|row| match row.name.rsplit_once('_') {
        Some((name, "mean")) if is_repeated(name) => {
            row.name = name.into();
            true
        }
        Some((name, _)) if is_repeated(name) => false,
        _ => !is_repeated(&row.name),
    });
    rows
}

/// The columns can be chosen, and each may have a ratio in brackets.
///
/// ```text
/// Name (time in us)        Min            Max           Mean         Rounds
/// test_sum              696.50 (1.0)   861.28 (1.0)   796.73 (1.0)        3
/// ```
fn pytest(lines: &[&str]) -> Vec<Benchmark> {
    let (mut table, mut found) = (None, Vec::new());
    for line in lines {
        let header = line.strip_prefix("Name (time in ").and_then(|rest| rest.split_once(')'));
        if let Some((unit, headings)) = header {
            table = Some((unit, Vec::from_iter(headings.split_whitespace().filter(is_cell))));
        } else if line.starts_with("Legend:") {
            table = None;
        } else if let Some((unit, headings)) = &table {
            found.extend(pytest_row(line, unit, headings));
        }
    }
    // A comparison also lists the saved runs.
    if found.iter().any(|row| row.name.ends_with(" (NOW)")) {
        found.retain(|row| row.name.ends_with(" (NOW)"));
        found.iter_mut().for_each(|row| row.name.truncate(row.name.len() - " (NOW)".len()));
    }
    found
}

fn is_cell(word: &&str) -> bool {
    !word.starts_with('(')
}

fn pytest_row(line: &str, unit: &str, headings: &[&str]) -> Option<Benchmark> {
    let is_wanted = |wanted| headings.iter().rev().position(|heading| *heading == wanted);
    let from_end = ["Mean", "Median", "Min"].into_iter().find_map(is_wanted)?;
    let cells = Vec::from_iter(line.split_whitespace().rev().filter(is_cell).take(headings.len()));
    let are_numbers = cells.iter().all(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
    let first = cells.get(headings.len() - 1).filter(|_| are_numbers)?;
    let name = &line[..first.as_ptr().addr() - line.as_ptr().addr()];
    Benchmark::in_line(name, &format!("{} {unit}", cells[from_end]), line)
}

fn pytest_json(objects: &[Value]) -> Vec<Benchmark> {
    let read = |it: &Value| {
        let benchmark = Benchmark::in_json(it["fullname"].as_str()?, it, "/stats/mean", "s")?;
        Some(Benchmark { aliases: vec![it["name"].as_str()?.into()], ..benchmark })
    };
    items(objects, "benchmarks").filter_map(read).collect()
}
