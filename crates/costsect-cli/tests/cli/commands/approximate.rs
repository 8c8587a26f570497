//! What every command owes the reader of a plan that may not be the cheapest.

use super::{KINDS, assert_has, number, run, run_with};

/// Each kind of problem, large enough to be approximated, by each method that takes it.
fn problems() -> impl Iterator<Item = String> {
    KINDS.into_iter().flat_map(|kind| {
        let can_round = !kind.contains("expected") && !kind.contains("--pass-cost");
        let methods = ["greedy", "midpoint"].into_iter().chain(can_round.then_some("rounded"));
        methods.map(move |method| format!("150{} --method {method}", &kind[1..]))
    })
}

#[test]
fn the_cost_is_that_of_walking_the_plan_and_no_more_than_halving() {
    for problem in problems() {
        let json = run(&format!("solve {problem} --json")).json();
        let measure = if problem.contains("expected") { "average" } else { "worst" };
        assert_eq!(json["cost"], json["plan"][measure], "{problem}");
        assert!(number(&json["cost"]) <= number(&json["midpoint"][measure]), "{problem}");
        assert!(json.get("estimated").is_none(), "{problem}");
    }
}

#[test]
fn no_command_calls_it_the_best() {
    let commands =
        ["solve", "explain", "tree", "replay --secret 70 --guesses 3,99", "play --hints", "guide"];
    for problem in problems() {
        for command in commands {
            let text = run_with(&format!("{command} {problem}"), "40\n").text().to_lowercase();
            assert!(text.contains("approximate"), "{command} {problem}");
            let text = text.replace("% of the best", "").replace("as good as the best", "");
            for claim in ["best", "optimal", "perfect", "no plan does better"] {
                assert!(!text.contains(claim), "{command} {problem}: {claim}");
            }
        }
    }
}

fn gap(line: &str) -> Option<f64> {
    let json = run(&format!("solve {line} --json")).json();
    let size = |name: &str| json[name].as_f64().or_else(|| json[name].as_str()?.parse().ok());
    Some(size("cost")? / size("lower_bound")? - 1.0)
}

#[test]
fn a_formula_that_never_turns_back_is_proven_close_at_any_size() {
    let formulas = ["x^2", "sqrt(x)", "x*log2(x)", "x/ln(x+2)", "(1e18-x)^2", "if(x<9e17,1,60)"];
    for formula in formulas {
        assert!(gap(&format!("1e18 --cost {formula}")).unwrap() < 0.02, "{formula}");
    }
    assert!(gap("1e12 --cost x --cumulative").unwrap() < 0.02);
    assert!(gap("1e5 --feedback pass-fail --pass-cost x --fail-cost 2*x").unwrap() < 0.02);
    let squares = run("solve 1e18 --cost x^2");
    assert_has(squares.text(), &["costs no more than", "% of the best: no plan costs less than"]);
}

#[test]
fn a_formula_that_turns_back_anywhere_gets_no_bound() {
    for formula in ["if(x==123456789012,1,x)", "x+x%7*9", "abs(x-1e15)", "x+1e9/(1+(x-5e9)^2)"] {
        assert_eq!(gap(&format!("1e18 --cost {formula}")), None, "{formula}");
    }
}

#[test]
fn tiny_weights_do_not_pass_for_larger_ones() {
    let line =
        |last| format!("solve {last} --objective expected --cost 2^x --weight 3^(-x) --json");
    assert!((number(&run(&line(100)).json()["cost"]) - 2.0).abs() < 1e-5);
    run(&line(119)).assert_refused(&["smallest weights", "narrow the range"]);
}
