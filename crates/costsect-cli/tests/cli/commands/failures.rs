//! A cap on failures, in every planning command.

use super::{assert_has, run, run_with};

const EGGS: &str = "101 --feedback pass-fail --cost 1 --max-failures 2";

#[test]
fn two_eggs_and_a_hundred_floors_take_fourteen_drops() {
    let json = run(&format!("solve {EGGS} --json")).json();
    assert_eq!([&json["cost"], &json["first_probe"], &json["max_failures"]], [14, 14, 2]);
    assert_eq!(json["plan"]["worst"], 14);
    assert_has(run(&format!("table {EGGS}")).text(), &["with at most 2 failures costs 14"]);
}

#[test]
fn no_replay_sees_more_failures_than_the_cap() {
    for secret in [1, 13, 14, 77, 101] {
        let line =
            format!("replay 101 --feedback pass-fail --max-failures 2 --secret {secret} --json");
        let json = run(&line).json();
        let rounds = json["rounds"].as_array().unwrap();
        assert!(rounds.iter().filter(|round| round["verdict"] == "fail").count() <= 2);
        assert_eq!(json["finished"], true);
    }
}

#[test]
fn the_last_failure_is_risked_only_on_the_lowest_candidate() {
    let json = run("explain 9 --feedback pass-fail --max-failures 1 --json").json();
    assert_eq!(json["options"].as_array().unwrap().len(), 1);
    run(&format!("replay {EGGS} --secret 5 --guesses 14,7"))
        .assert_refused(&["only one failure is left", "probe 1"]);
    let guided = run_with(&format!("guide {EGGS}"), "fail\npass\nfail\n");
    assert_has(guided.text(), &["You can afford 2 failures.", "The first failure is 2."]);
}

#[test]
fn a_cap_that_makes_no_sense_names_the_fix() {
    run("solve 9 --max-failures 2").assert_refused(&["add --feedback pass-fail"]);
    for cap in ["0", "-1", "two"] {
        let line = format!("solve 9 --feedback pass-fail --max-failures {cap}");
        run(&line).assert_refused(&["from 1 up"]);
    }
}
