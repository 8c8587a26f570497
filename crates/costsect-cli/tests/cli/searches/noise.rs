//! Flaky tests and measurements. Each test draws from a seed, so every run of it is the same.

use serde_json::Value;

use crate::support::sandbox::Sandbox;

/// `./test X` runs `body` in awk, with the candidate in `x` and a fresh number from 0 to 1 in `u`.
fn with_test(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(375);
    sandbox.write("draws", (0..20_000).map(|_| format!("{}\n", random.f64())).collect::<String>());
    let draw = "echo $1 >> calls; u=$(sed -n \"$(($(wc -l < calls))){p;q;}\" draws)";
    sandbox.script("test", &format!("{draw}; exec awk -v x=$1 -v u=$u 'BEGIN {{ {body} }}'"));
    sandbox
}

const SEARCH: &str = "run --good 0 --bad 64 --cost 1 --journal j --json";

#[track_caller]
fn assert_near(value: &Value, expected: f64, margin: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= margin, "{value} is not {expected}");
}

#[test]
fn a_flaky_test_gives_the_culprit_with_its_confidence_and_rates() {
    for rates in ["--flaky", "--failure-rates 0,50%", "--failure-rates '0,?'"] {
        let result = with_test("exit x >= 41 && u < 0.5")
            .costsect(&format!("{SEARCH} {rates} -- ./test {{}}"))
            .json();
        assert_eq!(
            (&result["first_bad"], &result["suspects"][0]["candidate"]),
            (&41.into(), &41.into())
        );
        assert_near(&result["confidence"], 0.995, 0.005);
        assert_near(&result["rates"]["before"], 0.0, 0.1);
        assert_near(&result["rates"]["after"], 0.5, 0.3);
    }
}

#[test]
fn a_setup_runs_once_for_each_move_and_its_price_keeps_moves_few() {
    let sandbox = with_test("exit x >= 41 && u < 0.3");
    let flags = "--flaky --setup 'echo $COSTSECT_PROBE >> builds' --setup-cost 60";
    let result = sandbox.costsect(&format!("{SEARCH} {flags} -- ./test {{}}")).json();
    assert_eq!(sandbox.sh("uniq calls"), sandbox.sh("cat builds"));
    let [setups, probes, cost] =
        ["setups", "probes", "cost"].map(|it| result["spent"][it].as_u64().unwrap());
    assert_eq!(
        (setups as usize, cost),
        (sandbox.read("builds").lines().count(), 60 * setups + probes)
    );
    assert!(result["first_bad"] == 41 && 3 * setups < probes, "{result}");
}

#[test]
fn a_measurement_gives_its_levels() {
    let sandbox = with_test(r#"printf "took %.2f ms\n", (x >= 23 ? 14 : 12) + u - 0.5"#);
    let result = sandbox.costsect(&format!("{SEARCH} --metric output -- ./test {{}}")).json();
    assert_eq!(result["first_bad"], 23);
    assert_near(&result["change"]["before"], 0.012, 0.0004);
    assert_near(&result["change"]["after"], 0.014, 0.0004);
    assert_near(&result["probes"][0]["value"], 0.013, 0.0015);
    let text = sandbox.costsect("resume j").text().to_owned();
    assert!(text.contains(" ms to 1") && text.contains("ms, +1") && text.contains("-^"), "{text}");
}

#[test]
fn ends_that_do_not_differ_name_no_culprit() {
    for (flags, body, reason) in [
        ("--flaky", "exit u < 0.5", "no_difference"),
        ("--flaky", "exit x < 30", "reversed"),
        ("--metric output", "print 10 + u", "no_difference"),
    ] {
        let result = with_test(body)
            .costsect(&format!("{SEARCH} {flags} -- ./test {{}}"))
            .assert_status(3)
            .result();
        assert_eq!((&result["reason"], &result["first_bad"]), (&reason.into(), &Value::Null));
    }
}

#[test]
fn when_skips_hide_the_change_the_answer_is_the_stretch() {
    let sandbox = with_test("if (x >= 20 && x <= 24) exit 125; print (x >= 22 ? 20 : 10) + u");
    let run = sandbox.costsect(&format!("{SEARCH} --metric output -- ./test {{}}"));
    assert_eq!(
        run.assert_status(3).result()["candidates"],
        serde_json::json!([20, 21, 22, 23, 24, 25])
    );
}

#[test]
fn a_plain_search_that_was_misled_can_go_on_as_flaky() {
    // Only the first probe misleads.
    let body = r#"exit x >= 9 && system("[ $(wc -l < calls) -eq 1 ]")"#;
    let sandbox = with_test(body);
    let misled = sandbox.costsect(&format!("{SEARCH} --confirm 0 -- ./test {{}}")).json();
    assert_eq!(misled["first_bad"], 33);
    let result = sandbox.costsect("resume j --flaky --json").json();
    assert_eq!((&result["first_bad"], &result["probes"][3]), (&9.into(), &misled["probes"][3]));

    let run = with_test(body).costsect(&format!("{SEARCH} --confirm 3 -- ./test {{}}"));
    assert_eq!(run.assert_says(&["taken to be flaky"]).json()["first_bad"], 9);
}

#[test]
fn confirming_catches_a_test_that_stays_broken() {
    let sandbox = Sandbox::new();
    sandbox.script("test", "[ $1 -ge 41 ] && touch broken; [ ! -e broken ]");
    let run = sandbox.costsect(&format!("{SEARCH} --confirm 2 -- ./test {{}}"));
    assert!(run.status != Some(0) && run.result()["first_bad"].is_null());
    assert_eq!(run.assert_says(&["stopped working"]).result()["reason"], "broken");
}

#[test]
fn measurements_can_be_given_step_by_step() {
    let sandbox = Sandbox::new();
    let mut state = sandbox.costsect("start --range 0..16 --metric output --json").json();
    sandbox.costsect("good").assert_refused(&["costsect measured"]);
    sandbox.costsect("measured nan").assert_refused(&["no measurement"]);
    for step in 0.. {
        let Some(x) = state["next"][0].as_u64() else { break };
        let value = if x < 6 { -50 } else { -90 } + step % 3;
        state = sandbox.costsect(&format!("measured {value} --json")).json();
    }
    assert_eq!(state["first_bad"], 6);
}

#[test]
fn flags_that_do_not_go_together_are_refused() {
    for (flags, cause) in [
        ("--flaky --confidence 1", "below 1"),
        ("--flaky --confidence 95", "95%"),
        ("--failure-rates 0.5,0.1", "higher after"),
        ("--failure-rates 0.5", "two rates"),
        ("--flaky --metric time", "--metric"),
        ("--flaky --max-failures 2", "plain search"),
    ] {
        Sandbox::new()
            .costsect(&format!("run --good 0 --bad 9 {flags} -- true"))
            .assert_refused(&[cause]);
    }
}
