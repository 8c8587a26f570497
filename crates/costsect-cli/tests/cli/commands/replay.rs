use serde_json::json;

use super::{KINDS, assert_has, number, run};

#[test]
fn shows_where_guesses_left_the_best_line() {
    let line = "replay 10 --secret 8 --guesses 5,7,9";
    let json = run(&format!("{line} --json")).json();
    assert_eq!((&json["probes"], &json["paid"]), (&json!([5, 7, 9]), &json!(21)));
    assert_eq!((&json["finished"], &json["plan_paid"]), (&json!(true), &json!(16)));
    assert_eq!(
        json["rounds"][0]["departure"],
        json!({ "cost": 21, "plan_probe": 7, "plan_cost": 16 })
    );
    assert!(json["rounds"][2].get("departure").is_none());
    assert_has(run(line).text(), &["loses 5 at worst", "Round 1 left the best line"]);
}

#[test]
fn a_hit_is_a_probe_but_a_lone_candidate_is_not() {
    let replay = |flags| {
        let json = run(&format!("replay {flags} --json")).json();
        (json["probes"].clone(), number(&json["paid"]))
    };
    assert_eq!(replay("10 --secret 9"), (json!([7, 9]), 7.0));
    assert_eq!(replay("10 --secret 8"), (json!([7, 9]), 16.0));
    assert_eq!(replay("10 --secret 8 --guesses 7,9,8"), (json!([7, 9, 8]), 16.0));
    assert_eq!(replay("8..8 --secret 8"), (json!([]), 0.0));
    assert_eq!(replay("8..8 --secret 8 --pay-hit"), (json!([8]), 8.0));
}

#[test]
fn the_secrets_add_up_to_what_solve_reports() {
    for kind in KINDS.iter().filter(|kind| !kind.contains("--weight")) {
        let paid = |secret| {
            number(&run(&format!("replay {kind} --secret {secret} --json")).json()["paid"])
        };
        let paid: Vec<f64> = (1..=9).map(paid).collect();
        let plan = &run(&format!("solve {kind} --json")).json()["plan"];
        assert_eq!(paid.iter().copied().reduce(f64::max), plan["worst"].as_f64(), "{kind}");
        assert!((paid.iter().sum::<f64>() / 9.0 - number(&plan["average"])).abs() < 1e-9, "{kind}");
    }
}

#[test]
fn a_wasted_guess_is_paid_for() {
    let line = "replay 10 --secret 8 --guesses 7,3,9,10";
    let json = run(&format!("{line} --json")).json();
    assert_eq!(json["paid"], 29);
    let wasted = [0, 1, 2, 3].map(|round| json["rounds"][round]["wasted"] == true);
    assert_eq!(wasted, [false, true, false, true]);
    assert_has(run(line).text(), &["wastes 3", "Round 2 taught nothing: only 8..10 was left."]);
}

#[test]
fn guesses_may_stop_short_or_run_past_a_hit() {
    assert_eq!(run("replay 10 --secret 8 --guesses 7 --json").json()["finished"], false);
    assert_has(run("replay 10 --secret 8 --guesses 7").text(), &["Stopped with 8..10 left"]);
    let unpaid_hit = run("replay 10 --secret 8 --pay-hit --guesses 7,9 --json").json();
    assert_eq!(unpaid_hit["finished"], false);

    let run = run("replay 10 --secret 8 --guesses 8,3 --json");
    assert_eq!(run.json()["probes"], json!([8]));
    assert_has(&run.stderr, &["not played"]);
}

#[test]
fn a_comma_always_separates() {
    let json = run("replay 1,000 --secret 1,000 --guesses 1,500 --json").json();
    assert_eq!(json["probes"], json!([1, 500]));
}

#[test]
fn an_approximate_plan_is_not_called_perfect() {
    let run = run("replay 10 --secret 8 --guesses 7 --method midpoint");
    assert_has(
        run.text(),
        &["beats the plan", "Round 1 left the plan", "The approximate plan pays 22"],
    );
    assert!(!run.text().contains("best") && !run.text().contains("loses"));
}

#[test]
fn follows_the_plan_at_the_largest_size() {
    let json = run("replay 1e18 --secret 1e18 --json").json();
    let whole = |value: &serde_json::Value| value.as_str().unwrap().parse::<u128>().unwrap();
    let sum: u128 = json["probes"].as_array().unwrap().iter().map(whole).sum();
    assert_eq!(whole(&json["paid"]), sum);
    assert!(sum <= whole(&json["cost"]));
}

#[test]
fn refuses_what_cannot_be_played() {
    run("replay 10").assert_refused(&["--secret"]);
    run("replay 10 --secret 11").assert_refused(&["secret 11", "1..10"]);
    run("replay 10 --secret 8 --guesses 8,0").assert_refused(&["guess 0", "1..10"]);
    run("replay 10 --secret 8 --feedback pass-fail --guesses 0").assert_refused(&["probe 0"]);
    run("replay 10 --secret 8 --guesses 5,,7").assert_refused(&["--guesses"]);
    run("replay 10 --secret 8 --feedback pass-fail --guesses 10")
        .assert_refused(&["known to fail"]);
}
