//! What is read from a test's output: the failure that was meant, and the measurement.

use crate::support::Run;
use crate::support::sandbox::Sandbox;

const SEARCH: &str = "run --good 0 --bad 16 --cost 1 --json";

impl Run {
    /// Unlike `assert_found`, it allows repeated probes.
    #[track_caller]
    fn assert_blames(&self, culprit: u64) -> &Run {
        assert_eq!(self.json()["first_bad"], culprit, "{}", self.stderr);
        self
    }
}

/// A test in which `$t` doubles at 11, with a little noise.
fn benchmark(print: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let time = "echo >> runs; t=$(( ($1 < 11 ? 600 : 1200) + $(wc -l < runs) * 7 % 5 ))";
    sandbox.script("test", &format!("{time}\n{print}"));
    sandbox
}

#[test]
fn a_failure_that_does_not_match_is_a_skip() {
    let sandbox = Sandbox::new();
    // The words come first, on standard error, and the setup's do not count.
    sandbox.script(
        "test",
        "[ $1 -lt 4 -o $1 -gt 9 ] || { echo no module; exit 1; }
         [ $1 -lt 13 ] || { echo 'E: wrong sum' >&2; [ $1 != 13 ] || seq 50000; exit 1; }",
    );
    for flags in ["", "--flaky", "--setup 'echo E: wrong sum'"] {
        let run = sandbox.costsect(&format!("{SEARCH} {flags} --match '^E: wrong' -- ./test {{}}"));
        run.assert_blames(13).assert_says(&["does not match"]);
    }
    let never = sandbox.costsect(&format!("{SEARCH} --match other -- ./test {{}}"));
    assert_ne!(never.status, Some(0), "{}", never.stdout);
    sandbox
        .costsect(&format!("{SEARCH} --match ( -- true"))
        .assert_refused(&["regular expression"]);
}

#[test]
fn a_report_is_read_and_its_line_is_shown() {
    let sandbox = benchmark(
        r#"echo "test other ... bench: 5 ns/iter (+/- 7)"
           echo "test job ... bench: $t ns/iter (+/- 7)"; echo 0 filtered out"#,
    );
    let unnamed = sandbox.costsect(&format!("{SEARCH} --metric output -- ./test {{}}"));
    unnamed.assert_status(1).assert_says(&[r#""job", "other""#, "--metric-name"]);
    let named = sandbox.costsect("resume --json --metric-name job");
    named.assert_blames(11).assert_says(&["cargo bench's report, at `test job ... bench:"]);
}

#[test]
fn a_report_may_be_in_a_file() {
    let sandbox =
        benchmark(r#"echo "{\"results\":[{\"command\":\"a\",\"mean\":$t}]}" > out.json; echo 1"#);
    sandbox.costsect(&format!("{SEARCH} --metric-file out.json -- ./test {{}}")).assert_blames(11);
}

#[test]
fn a_last_number_that_never_varies_stops_the_search() {
    let sandbox = benchmark("echo took $t ms, 10 runs");
    let run = sandbox.costsect(&format!("{SEARCH} --metric output -- ./test {{}}"));
    run.assert_status(1).assert_says(&["10 runs, never varies", "--metric-regex"]);

    // One that varies only at the answer is a measurement all the same.
    let sandbox = benchmark("echo took $t ms; echo $(($1 < 11 ? 40 : 50)) kB");
    sandbox.costsect(&format!("{SEARCH} --metric output -- ./test {{}}")).assert_blames(11);
}

#[test]
fn units_are_converted_or_else_never_compared() {
    let print = |small, large| {
        format!("[ $t -lt 1000 ] && echo size $t {small} || echo size 1.${{t#1}} {large}")
    };
    let search = "run --good 0 --bad 16 --cost 1 --metric-regex 'size ([0-9.]+)' -- ./test {}";
    let sizes = benchmark(&print("MB", "GB")).costsect(search);
    assert!(sizes.text().starts_with("11 is") && sizes.text().contains(" MB to 1.20 GB, +"));
    let rates = benchmark(&print("ops", "kops")).costsect(search);
    rates.assert_status(1).assert_says(&["`ops`", "`kops`"]);

    let sandbox = Sandbox::new();
    sandbox.sh("costsect start --range 0..16 --metric output; costsect measured 990MB");
    sandbox.costsect("measured 1.01GB").assert_status(0).assert_says(&["is 1.01 GB"]);
    for value in ["12", "12ms"] {
        sandbox.costsect(&format!("measured {value}")).assert_refused(&["a unit of size"]);
    }
}

#[test]
fn a_run_past_measuring_counts_as_the_slowest() {
    let sandbox = benchmark("[ $1 -lt 11 ] || { echo out of memory; exit 3; }; echo $t");
    for flags in ["--match memory", "--bad-status 3"] {
        let run = sandbox.costsect(&format!("{SEARCH} --metric output {flags} -- ./test {{}}"));
        run.assert_blames(11);
    }
    let flags = "--metric time --timeout 0.05 --max-probes 1 --journal ../j";
    sandbox.costsect(&format!("{SEARCH} {flags} -- sleep 60")).assert_status(3);
    assert!(sandbox.read("../j").contains(r#""verdict":"at_least""#));
}

#[test]
fn a_least_change_ends_a_search_without_one_sooner() {
    let sandbox = benchmark("echo $((t % 600 + 100))");
    let probes = |share: &str| {
        let flags = format!("--metric output --max-probes 60 --min-change {share}");
        let result = sandbox.costsect(&format!("{SEARCH} {flags} -- ./test {{}}")).result();
        (result["probes"].as_array().unwrap().len(), result["reason"].clone())
    };
    let (coarse, fine) = (probes("50%"), probes("0.001"));
    assert!(coarse.0 < fine.0 && coarse.1 == "no_difference", "{coarse:?} {fine:?}");
    sandbox.costsect(&format!("{SEARCH} --min-change 5 -- true")).assert_refused(&["5%"]);
    sandbox.costsect(&format!("{SEARCH} --min-change 5% -- true")).assert_refused(&["--metric"]);
}
