//! What every command owes the reader of a plan that may not be the cheapest.

use crate::{KINDS, number, run, run_with};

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
            for claim in ["best", "optimal", "perfect", "no plan does better"] {
                assert!(!text.contains(claim), "{command} {problem}: {claim}");
            }
        }
    }
}
