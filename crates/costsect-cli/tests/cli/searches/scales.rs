//! Ranges that are open, or are of negative numbers, real numbers or dates.

use serde_json::json;

use crate::support::sandbox::Sandbox;

fn below(threshold: f64) -> String {
    format!("awk 'BEGIN {{ exit !({{}} < {threshold}) }}'")
}

#[test]
fn an_open_range_finds_its_own_upper_end() {
    let sandbox = Sandbox::new();
    for answer in [2u64, 3, 100, 70_000] {
        let run =
            sandbox.costsect(&format!("run --good 1 --cost 1 --json -- test {{}} -lt {answer}"));
        let probes = run.assert_found(answer).probed().len() as f64;
        assert!(probes <= 2.0 * (answer as f64).log2() + 2.0, "{}", run.stderr);
        assert_eq!(run.json()["last_good"], answer - 1);
        for cost in ["x", "x^3"] {
            let run = sandbox
                .costsect(&format!("run --good 1 --cost {cost} --json -- test {{}} -lt {answer}"));
            assert!(
                run.assert_found(answer).probed().iter().all(|x| x.as_u64() <= Some(4 * answer))
            );
        }
    }
    let run = sandbox.costsect("run --good 1 --limit 50 --json -- true");
    run.assert_status(1).assert_says(&["nothing fails up to the limit, 50"]);
    assert_eq!(run.probed().last().unwrap(), 50);
}

#[test]
fn whole_numbers_may_be_negative() {
    let sandbox = Sandbox::new();
    for (ends, test, answer) in [
        ("--good -10 --bad 10 --cost 'abs(x)'", "-lt -3", -3),
        ("--good 4 --bad -9", "-gt -9", -9),
        ("--good -100", "-lt 40", 40),
    ] {
        sandbox.costsect(&format!("run {ends} --json -- test {{}} {test}")).assert_found(answer);
    }
}

#[test]
fn real_numbers_end_within_the_tolerance_and_are_short() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(375);
    for (good, bad, tolerance) in [(-10.0, 2.5, 0.01), (0.123, 0.9, 0.05), (3.0, -3.0, 0.25)] {
        for _ in 0..4 {
            let threshold = good + (bad - good) * random.f64();
            let test = format!(
                "{}{}",
                if good > bad { "sh -c '! \"$@\"' sh " } else { "" },
                below(threshold)
            );
            let search =
                format!("run --good {good} --bad {bad} --tolerance {tolerance} --cost 'abs(x)+1'");
            let run = sandbox.costsect(&format!("{search} --json -- {test}"));
            let [last, first] =
                ["last_good", "first_bad"].map(|it| run.json()[it].as_f64().unwrap());
            assert!((last - first).abs() <= tolerance + 1e-12, "{last} {first}");
            assert!(last.min(first) < threshold && threshold <= last.max(first));
            assert!(
                run.probed().iter().all(|probe| probe.to_string().len() <= 5),
                "{}",
                run.stderr
            );
        }
    }
}

#[test]
fn a_relative_tolerance_searches_on_a_logarithmic_scale() {
    let sandbox = Sandbox::new();
    for threshold in [3.3e-6, 0.5, 987.0] {
        let run = sandbox.costsect(&format!(
            "run --good 1e-6 --bad 1000 --tolerance 1% --json -- {}",
            below(threshold)
        ));
        let [last, first] = ["last_good", "first_bad"].map(|it| run.json()[it].as_f64().unwrap());
        assert!(last < threshold && threshold <= first && first <= 1.01 * last, "{last} {first}");
        assert!(run.probed().len() <= 13);
    }
}

#[test]
fn dates_are_passed_on_as_they_were_written() {
    let sandbox = Sandbox::new();
    for (ends, threshold, last, first) in [
        ("--good 2024-01-01 --bad 2024-06-30", "2024-03-01", "2024-02-29", "2024-03-01"),
        ("--good 2026/01/01 --bad 2026/06/30 --step 1w", "2026/06/29", "2026/06/25", "2026/06/30"),
        ("--good 2026-01-31 --bad 2026-12-01 --step 1mo", "2026-03-02", "2026-02-28", "2026-03-31"),
        (
            "--good 2026-01-01T00:00 --bad 2026-01-09T00:00 --step 6h",
            "2026-01-03T07:00",
            "2026-01-03T06:00",
            "2026-01-03T12:00",
        ),
    ] {
        let run =
            sandbox.costsect(&format!("run {ends} --cost x --json -- expr {{}} '<' {threshold}"));
        assert_eq!(run.assert_found(first).json()["last_good"], last);
    }
}

#[test]
fn dates_in_bare_digits_need_a_step() {
    let (sandbox, search) = (Sandbox::new(), "run --good 20260101 --bad 20260630 --json");
    let test = "-- test {} -lt 20260250";
    sandbox.costsect(&format!("{search} {test}")).assert_refused(&["--step 1d", "20260101e0"]);
    sandbox.costsect("run --good 202601011200 -- true").assert_refused(&["could be a date"]);
    let numbers = search.replace("20260101", "20260101e0");
    sandbox.costsect(&format!("{numbers} {test}")).assert_found(20260250);
    let run = sandbox.costsect(&format!("{search} --step 1d {test}"));
    assert_eq!(run.assert_found("20260301").json()["last_good"], "20260228");
}

#[test]
fn a_scale_can_be_skipped_stepped_and_resumed() {
    let sandbox = Sandbox::new();
    sandbox.sh("costsect start --range -1..1 --tolerance 0.1; costsect good -0.5; costsect skip 0.25..0.42");
    sandbox.costsect("good 0.123").assert_refused(&["no candidate"]);
    let run = sandbox.costsect(&format!("resume --json -- {}", below(0.35)));
    assert_eq!(run.assert_status(3).result()["candidates"], json!([0.3, 0.4, 0.5]));
}

#[test]
fn a_scale_that_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("--good 0 --bad 1 --tolerance 0", "above zero"),
        ("--good 0 --bad 1 --tolerance 1e-20", "15 digits"),
        ("--good -1 --bad 1 --tolerance 1%", "same side of zero"),
        ("--good nan --bad 1 --tolerance 0.1", "no number"),
        ("--good 1.5 --bad 1.5 --tolerance 0.1", "the same"),
        ("--good 2026-01-01 --bad 2026-02-30", "no date"),
        ("--good 2026-01-01 --bad 2026-02-01 --step 1m", "1mo"),
        ("--good 2026-01-01 --bad 2026-02-01 --step 0d", "the step"),
        ("--good 01/02/2026 --bad 03/04/2026", "2026-01-31"),
        ("--good 0 --bad 9 --limit 5", "--limit"),
        ("--good 0 --bad 9 --step 1d", "for dates"),
    ] {
        sandbox.costsect(&format!("run {flags} -- true")).assert_refused(&[cause]);
    }
}
