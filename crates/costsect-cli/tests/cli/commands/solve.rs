use serde_json::json;

use super::{assert_has, number, run, run_with};

#[test]
fn gives_the_known_values() {
    for (n, cost) in [(1, 0), (2, 1), (3, 2), (4, 4), (5, 6), (10, 16), (100, 400)] {
        assert_eq!(run(&format!("solve {n} --json")).json()["cost"], cost);
    }
    assert_eq!(run("solve 1 --json").json()["first_probe"], json!(null));
    assert_eq!(run("solve 10 --objective expected --json").json()["cost"], 9.8);
    assert_eq!(run("solve 40 --feedback pass-fail --json").json()["cost"], 145);
}

#[test]
fn a_huge_cost_is_exact_in_text_and_a_string_in_json() {
    assert_has(run("solve 1e18").text(), &["costs 53960757718747709498 at worst"]);
    let json = run("solve 1e18 --json").json();
    assert_eq!(json["cost"], "53960757718747709498");
    assert_eq!(json["guarantee"], "optimal");
    assert!(json["first_probe"].is_string() && json.get("estimated").is_none());
}

#[test]
fn durations_are_seconds_in_json() {
    let line = "solve 35 --feedback pass-fail --pass-cost 10h --fail-cost 1h";
    assert_has(run(line).text(), &["costs 25h at worst", "Probe "]);
    assert_eq!(run(&format!("{line} --json")).json()["cost"], 25 * 3600);
}

#[test]
fn the_methods_agree_and_count_their_steps() {
    let steps = ["recursive", "memo", "table", "queue", "reach"].map(|method| {
        let json = run(&format!("solve 14 --method {method} --json")).json();
        assert_eq!((&json["method"], &json["cost"]), (&json!(method), &json!(27)));
        number(&json["steps"])
    });
    assert!(steps.is_sorted_by(|earlier, later| earlier > later), "{steps:?}");
}

#[test]
fn compares_small_problems_unasked_and_large_ones_on_request() {
    let json = run("solve 10 --json").json();
    assert_eq!(json["plan"], json!({ "worst": 16, "average": 10.7 }));
    assert_eq!(json["midpoint"], json!({ "worst": 22, "average": 10.1 }));

    assert!(run("solve 10000 --json").json().get("midpoint").is_some());
    assert!(run("solve 10001 --json").json().get("midpoint").is_none());
    let json = run("solve 10001 --compare --json").json();
    assert_eq!(json["plan"]["worst"], json["cost"]);
    assert!(json["midpoint"].get("estimated").is_none());
}

#[test]
fn a_sampled_comparison_says_so() {
    let json = run("solve 1e9 --compare --json").json();
    assert_eq!(json["midpoint"]["estimated"], true);
    assert!(json.get("estimated").is_none());
    // Halving's worst case is exact under monotone prices, and sampled under any others.
    assert_has(run("solve 1e9 --compare").text(), &["~ are estimated", "saves 10%"]);
    assert_has(run("solve 1e9 --cost 5+x%400 --compare").text(), &["saves about"]);
}

#[test]
fn an_approximate_plan_says_so() {
    let json = run("solve 10 --method midpoint --json").json();
    assert_eq!((&json["guarantee"], &json["cost"]), (&json!("approximate"), &json!(22)));
    let run_text = run("solve 10 --method midpoint");
    assert_has(run_text.text(), &["by an approximate plan", "saves nothing"]);
    assert!(!run_text.text().contains("no plan does better"));

    let sampled = "solve 1e12 --cost x^2 --method midpoint --objective expected";
    assert_eq!(run(&format!("{sampled} --json")).json()["estimated"], true);
    assert_has(run(sampled).text(), &["costs ~", "is estimated"]);
}

#[test]
fn a_lower_bound_is_shown_where_there_is_one() {
    let line = "solve 3000 --cost x^2 --method rounded";
    let json = run(&format!("{line} --json")).json();
    assert!(number(&json["lower_bound"]) <= number(&json["cost"]));
    assert_has(run(line).text(), &[&format!("no plan costs less than {}", json["lower_bound"])]);
}

#[test]
fn a_plan_that_meets_its_bound_is_not_said_to_miss_it() {
    assert_has(run("solve 10 --method rounded").text(), &["That is as good as the best"]);
    assert_has(run("tree 10 --method rounded").text(), &["as good as the best"]);
}

#[test]
fn an_estimate_below_the_bound_is_not_called_close() {
    let run = run("solve 1e12 --cost 1+1e12/x --feedback pass-fail --objective expected");
    assert_has(run.text(), &["The sample missed expensive secrets: no plan costs less than"]);
    assert!(!run.text().contains("of the best"));
}

#[test]
fn no_saving_is_claimed_from_the_noise_of_a_sample() {
    let run = run("solve 1e18 --cost 1 --weight 1e18+x --objective expected --compare");
    assert_has(run.text(), &["The plan pays about the same on average.\n"]);
}

#[test]
fn the_average_of_the_game_is_computed_and_proven_close_at_any_size() {
    let json = run("solve 1e18 --objective expected --json").json();
    assert!(json.get("estimated").is_none() && json.get("upper_bound").is_none());
    assert!((1.0..1.001).contains(&(number(&json["cost"]) / number(&json["lower_bound"]))));
}

#[test]
fn a_trace_marks_repeats() {
    let text = run("solve 4 --method recursive --trace");
    assert_has(text.text(), &["│ │ cost(2..3) = 2  repeat\n", "Calls: 9. Repeats: 3."]);
    assert_has(run("solve 5 --method memo --trace").text(), &["repeat, from the cache"]);

    let json = run("solve 4 --method recursive --trace --json").json();
    assert_eq!(
        json["calls"][4],
        json!({ "depth": 1, "from": 3, "to": 4, "cost": 3, "repeat": true })
    );
}

#[test]
fn reads_the_range_from_standard_input() {
    for input in ["10", "10\n", "\u{feff}\r\n 1..10 \r\n"] {
        assert_eq!(run_with("solve --json", input).json()["cost"], 16);
    }
    run_with("solve", "").assert_refused(&["costsect solve 10"]);
    run_with("solve", "ten\n10\n").assert_refused(&["standard input", "ten"]);
    run_with("solve", [b'1'; 100_000]).assert_refused(&["4096"]);
}

#[test]
fn refusals_name_the_flag_that_helps() {
    run("solve 1000 --method recursive").assert_refused(&["--method recursive", "use --method"]);
    run("solve 1e9 --method table").assert_refused(&["at most", "use --method"]);
    run("solve 10 --cost x^2 --method reach").assert_refused(&["--method reach needs"]);
    run("solve 10 --trace").assert_refused(&["--method memo"]);
    run("solve 11 --method recursive --trace").assert_refused(&["10", "--method memo"]);
    run("solve 1e18 --objective expected --exact").assert_refused(&["drop --exact"]);
    run("solve 9000 --method queue --memory 1MB").assert_refused(&["--memory", "drop --method"]);
    run("solve 10 --memory 500").assert_refused(&["500MB"]);
}

#[test]
fn refuses_what_is_not_a_range() {
    for range in ["0", "9..3", "ten", "2.5", "1e40"] {
        run(&format!("solve {range}")).assert_refused(&[range]);
    }
}
