use serde_json::json;

use crate::support::sandbox::Sandbox;

#[test]
fn every_culprit_is_found_in_either_direction() {
    let sandbox = Sandbox::new();
    for prices in ["", "--cost x", "--pass-cost 1 --fail-cost 9 --objective worst", "--weight x^2"]
    {
        for culprit in 4..=12 {
            let up = format!("run --good 3 --bad 12 {prices} --json -- test {{}} -lt {culprit}");
            sandbox.costsect(&up).assert_found(culprit);
            let down = format!("run --good 13 --bad 4 {prices} --json -- test {{}} -gt {culprit}");
            sandbox.costsect(&down).assert_found(culprit);
        }
    }
}

#[test]
fn each_probe_and_the_sum_are_shown() {
    let run = Sandbox::new().costsect(
        "run --good 0 --bad 4 --cost 'if(x==1, 1m, 1h)' --weight 'if(x==1, 9, 1)' --confirm 0 -- test {} -lt 1",
    );
    let summary = "Spent 1m on 1 probe, and 1h on 1 more for the check. Midpoint search would have spent 2h 1m on 3 probes.";
    assert_eq!(
        run.text(),
        format!("1 is the first bad candidate\nThe last good one is 0.\n{summary}\n")
    );
    run.assert_says(&[
        "Probe 1: 1 (4 candidates left, about 26m to go)\n    bad after ",
        ", status 1, priced at 1m\n",
    ]);
    run.assert_says(&["Probe 2: 0 (to check the good end)"]);
}

#[test]
fn prices_follow_the_number_when_the_search_runs_downwards() {
    let run = Sandbox::new().costsect(
        "run --good 20 --bad 0 --cost 'if(x==15, 1, 100)' --confirm 0 --json -- test {} -gt 14",
    );
    assert_eq!(run.assert_found(14).probed()[0], 15);
    assert_eq!(run.json()["spent"]["cost"], 1 + 100 * (run.probed().len() - 1));
}

#[test]
fn a_dry_run_forecasts_what_solve_does_and_runs_nothing() {
    let sandbox = Sandbox::new();
    let solved =
        sandbox.costsect("solve 100 --feedback pass-fail --objective expected --json").json();
    let preview =
        sandbox.costsect("run --good 0 --bad 100 --cost x --dry-run --json -- touch ran").json();
    assert_eq!(
        (&preview["first_probe"], &preview["forecast"]["cost"]),
        (&solved["first_probe"], &solved["cost"])
    );
    assert_eq!(preview["midpoint"]["cost"], solved["midpoint"]["average"]);

    let text = "First probe: 8\nForecast: about 4 probes for 16 candidates, against 4 probes by midpoint search\nAt worst: 4 probes, against 4 probes by midpoint search\n";
    assert_eq!(sandbox.costsect("run --good 0 --bad 16 --dry-run -- touch ran").text(), text);
    assert_eq!(sandbox.sh("find .. -type f"), "");
}

#[test]
fn a_forecast_shows_what_the_best_guarantee_costs_on_average() {
    let run = Sandbox::new()
        .costsect("run --good 0 --bad 1000 --cost x --objective worst --dry-run --json");
    let figure = |plan: &str, field: &str| run.json()[plan][field].as_f64().unwrap();
    assert_eq!(figure("forecast", "cost"), figure("forecast", "worst"));
    assert!(figure("forecast", "worst") < figure("midpoint", "worst"));
    assert!(figure("forecast", "expected") > figure("midpoint", "expected"));
}

#[test]
fn a_cap_on_failures_is_kept() {
    for culprit in [1, 14, 50, 100] {
        let search = format!(
            "run --good 0 --bad 101 --cost 1 --max-failures 2 --objective worst --no-check-ends --json -- test {{}} -lt {culprit}"
        );
        let run = Sandbox::new().costsect(&search);
        assert!(run.assert_found(culprit).probed().len() <= 14);
        assert!(run.probed().iter().filter(|probe| probe.as_u64() >= Some(culprit)).count() <= 2);
    }
}

#[test]
fn a_limit_leaves_a_search_undecided_and_resumable() {
    let sandbox = Sandbox::new();
    let run = sandbox.costsect(
        "run --good 0 --bad 64 --cost 1 --confirm 0 --max-probes 2 --journal j --json -- test {} -lt 5",
    );
    let result = run.assert_status(3).result();
    assert_eq!(
        json!([result["status"], result["first_bad"], result["remaining"]]),
        json!(["undecided", null, 16])
    );
    assert_eq!(
        sandbox.costsect("resume j --max-probes 3 --json").assert_status(3).probed().len(),
        3
    );
    sandbox.costsect("resume j --json").assert_found(5).assert_says(&["no longer applies"]);

    // The probe would never end by itself.
    let run = sandbox.costsect(
        "run --good 0 --bad 64 --confirm 0 --max-time 0.2s --journal k --json -- sleep 1000",
    );
    assert_eq!(run.assert_status(3).result()["cancelled"][0]["candidate"], 32);
    sandbox.costsect("resume k --json -- test {} -lt 5").assert_found(5);
}

#[test]
fn a_stretch_can_be_skipped_from_the_start_and_is_shown_as_one() {
    let sandbox = Sandbox::new();
    let search = "run --good 0 --bad 1e12 --skip 1000..9e11 --skip 5";
    let run = sandbox.costsect(&format!("{search} -- test {{}} -lt 5000"));
    assert!(run.assert_status(3).stdout.contains("1000 to 900000000001 (899999999002 candidates)"));
    let run = sandbox.costsect(&format!("{search} --json -- test {{}} -lt 7"));
    let is_allowed = |x: u64| x != 5 && !(1000..=900_000_000_000).contains(&x);
    assert!(run.assert_found(7).probed().iter().all(|x| is_allowed(x.as_u64().unwrap())));
}

#[test]
fn the_forecast_for_a_long_line_is_close() {
    let run = Sandbox::new().costsect("run --good 0 --bad 1e18 --cost x --dry-run --json");
    // Halving takes about log2(n) probes, at n / 2 each on average.
    let halving = 1e18f64.log2() * 0.5e18;
    for plan in ["forecast", "midpoint"] {
        let cost = run.json()[plan]["cost"].as_f64().unwrap();
        assert!((cost / halving - 1.0).abs() < 0.01, "{plan}: {cost}");
    }
}

#[test]
fn a_slow_failure_is_learned_unless_prices_are_given() {
    let sandbox = Sandbox::new();
    let times = [
        (512, "good", 60),
        (896, "bad", 6000),
        (640, "good", 60),
        (832, "bad", 6000),
        (704, "good", 60),
    ];
    let probes = times.map(|(x, verdict, seconds)| {
        json!({ "event": "probe", "candidate": x.to_string(), "verdict": verdict, "seconds": seconds, "log": "" }).to_string() + "\n"
    });
    let next = |journal: &str, prices: &str| {
        sandbox.costsect(&format!(
            "run --good 0 --bad 1024 {prices} --confirm 0 --journal {journal} -- sh -c 'exit 255'"
        ));
        sandbox.write(journal, sandbox.read(journal) + &probes.concat());
        sandbox.costsect(&format!("resume {journal} --dry-run --json")).json()["first_probe"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(next("given", "--cost 1"), 768);
    assert!(next("learned", "") < 725);
}

#[test]
fn a_run_of_skips_is_left_quickly() {
    let sandbox = Sandbox::new();
    sandbox.script("test", "[ $1 -ge 300 ] && [ $1 -le 700 ] && exit 125; [ $1 -lt 900 ]");
    let run = sandbox.costsect("run --good 0 --bad 1000 --cost 1 --json -- ./test {}");
    assert!(run.assert_found(900).probed().len() <= 20, "{}", run.stderr);
    let run = sandbox.costsect("run --good 300 --bad 310 --no-check-ends -- ./test {}");
    run.assert_status(3).assert_says(&["5 skips in a row", "--skip 30"]);
}

#[test]
fn skips_that_hide_the_answer_are_listed() {
    let sandbox = Sandbox::new();
    sandbox.script("test", "case $1 in 6|7) exit 125;; esac; [ $1 -lt 7 ]");
    let result =
        sandbox.costsect("run --good 0 --bad 20 --json -- ./test {}").assert_status(3).result();
    assert_eq!(
        (&result["status"], &result["candidates"]),
        (&json!("ambiguous"), &json!([6, 7, 8]))
    );
    let run = sandbox.costsect("run --good 0 --bad 20 -- ./test {}");
    assert!(run.assert_status(3).stdout.contains("among:\n6\n7\n8\nSpent "), "{}", run.stdout);
}

#[test]
fn bad_arguments_start_no_search() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("--bad 3", "--good"),
        ("--good 3 --bad 3", "the same"),
        ("--good v1 --bad 3", "--costs"),
        ("--good 0.5 --bad 3", "--tolerance"),
        ("--good 0 --bad 2e18", "too large"),
        ("--good 0 --bad 9 --cost 5-x", "below zero"),
        ("--good 0 --bad 9 --on-timeout bad", "--timeout"),
        ("--good 0 --bad 9 --bad-status 256", "no status"),
        ("--good 0 --bad 9 --bad-status 2-9 --skip-status 5", "two meanings"),
        ("--good 0 --bad 9 --export-log log", "commits"),
    ] {
        sandbox.costsect(&format!("run {flags} -- true")).assert_refused(&[cause]);
    }
    assert_eq!(sandbox.sh("find .. -type f"), "");
}
