use serde_json::Value;

use super::{KINDS, assert_has, number, run, run_with};

fn options(json: &Value) -> &[Value] {
    json["options"].as_array().unwrap()
}

#[test]
fn shows_each_guess_plus_its_more_expensive_side() {
    let json = run("explain 4 --json").json();
    let costs: Vec<_> = options(&json).iter().map(|option| number(&option["cost"])).collect();
    assert_eq!(costs, [4.0, 5.0, 4.0, 6.0]);
    let sums = ["1 + 3 = 4  best\n", "2 + 3 = 5\n", "3 + 1 = 4  best, the plan's", "4 + 2 = 6\n"];
    assert_has(run("explain 4").text(), &sums);
}

#[test]
fn every_total_follows_from_its_sides_and_the_least_is_the_cost() {
    for kind in KINDS {
        let json = run(&format!("explain {kind} --json")).json();
        assert_eq!(options(&json).len(), if kind.contains("pass-fail") { 8 } else { 9 });
        for option in options(&json) {
            let sides = option["outcomes"].as_array().unwrap().iter();
            let cost = |side: &Value| number(&side["price"]) + number(&side["rest"]);
            let total = match kind.contains("expected") {
                true => sides.map(|side| number(&side["probability"]) * cost(side)).sum(),
                false => sides.map(cost).fold(0.0, f64::max),
            };
            assert!((total - number(&option["cost"])).abs() < 1e-9, "{kind}: {option}");
        }
        let least = options(&json).iter().map(|option| number(&option["cost"])).reduce(f64::min);
        assert_eq!(least, json["cost"].as_f64(), "{kind}");
        assert_has(run(&format!("explain {kind}")).text(), &["best, the plan's choice"]);
    }
}

#[test]
fn each_side_shows_its_own_price_and_chance() {
    let by_outcome = run("explain 3 --feedback pass-fail --pass-cost 10h --fail-cost 1h");
    assert_has(by_outcome.text(), &["1h + 10h", "10h + 0s"]);
    let average = run("explain 4 --pay-hit --objective expected");
    assert_has(average.text(), &["if hit", "25.0% × (2 + 0)", "25.0% × (2 + 1)"]);
}

#[test]
fn nothing_is_called_best_in_an_approximate_plan() {
    let run = run("explain 10 --method midpoint");
    assert_has(run.text(), &["approximate", "lowest here", "the plan's choice"]);
    assert!(!run.text().replace("% of the best", "").contains("best"));
}

#[test]
fn a_lone_candidate_has_a_probe_only_if_the_hit_is_paid() {
    assert!(options(&run("explain 7..7 --json").json()).is_empty());
    assert_has(run("explain 7..7").text(), &["needs no guess"]);
    assert_has(run("explain 7..7 --pay-hit").text(), &["7 + 0 = 7"]);
}

#[test]
fn columns_line_up_after_wide_and_long_labels() {
    let table = format!("label,cost\n日本語,1\nab,1\n{}end,1\n", "長".repeat(500));
    let run = run_with("explain --costs -", table);
    let columns: Vec<usize> = (run.text().lines())
        .filter_map(|line| line.split_once(" = "))
        .map(|(before, _)| unicode_width::UnicodeWidthStr::width(before))
        .collect();
    assert_eq!(columns, [columns[0]; 3]);
    assert!(columns[0] < 120);
    assert_has(run.text(), &["…長", "長end"]);
}

#[test]
fn refuses_past_its_limit() {
    run("explain 100001").assert_refused(&["100000", "costsect solve"]);
}
