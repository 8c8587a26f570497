use serde_json::{Value, json};

use super::{KINDS, LABELS, run, run_labelled, run_with};
use crate::support::Run;

/// What the page's script is told.
fn data(page: &Run) -> Value {
    let (_, script) = page.text().split_once("id=\"data\">").unwrap();
    serde_json::from_str(script.split_once("</script>").unwrap().0).unwrap()
}

#[track_caller]
fn assert_same(amount: &Value, expected: &Value) {
    let amount: f64 = amount.as_str().unwrap().trim_start_matches('≈').parse().unwrap();
    assert!((amount - expected.as_f64().unwrap()).abs() < 1e-5, "{amount} is not {expected}");
}

#[test]
fn the_page_holds_what_the_other_commands_print() {
    for problem in KINDS {
        let data = data(&run(&format!("report {problem} -o -")));
        let ask = |command: &str| run(&format!("{command} {problem} --json")).json();
        for cell in ask("table")["cells"].as_array().unwrap() {
            let [from, to] = ["from", "to"].map(|end| cell[end].as_u64().unwrap() as usize);
            assert_same(&data["facts"]["boards"][0]["costs"][from - 1][to - from], &cell["cost"]);
        }
        for (index, option) in ask("explain")["options"].as_array().unwrap().iter().enumerate() {
            assert_same(&data["figures"]["firstProbes"][index]["cost"], &option["cost"]);
        }
        for secret in 1..=12 {
            let replay = ask(&format!("replay --secret {secret}"));
            assert_same(&data["figures"]["secretCosts"][secret - 1]["plan"], &replay["paid"]);
        }
        let count = |list: &Value| list.as_array().unwrap().len();
        assert_eq!(count(&data["facts"]["forks"]), count(&ask("tree")["nodes"]));
    }
}

#[test]
fn secrets_are_as_likely_as_their_weights() {
    for feedback in ["higher-lower", "pass-fail"] {
        let line = format!("report 4 --objective expected --weight x --feedback {feedback} -o -");
        assert_eq!(data(&run(&line))["facts"]["boards"][0]["chances"], json!([1, 2, 3, 4]));
    }
}

#[test]
fn a_small_page_is_whole() {
    let page = run("report 10 -o -");
    for part in ["from 1 to 10 costs at most 16.", "<dd>22</dd>", "<dd>10.7</dd>", "saves 27%"] {
        assert!(page.text().contains(part), "{part}");
    }
    assert!(!page.text().contains("<p class=\"note\">\n") && !page.text().contains("Sampled."));
}

#[test]
fn a_huge_page_is_exact_and_says_what_it_leaves_out() {
    let page = run("report 1e18 -o -");
    assert!(page.text().len() < 3_000_000);
    for part in ["53,960,757,718,747,709,498", "Limited.", "Folded.", "Sampled."] {
        assert!(page.text().contains(part), "{part}");
    }
    assert_eq!(data(&page)["data"]["cost"], "53960757718747709498");
}

#[test]
fn a_limited_page_gives_the_whole_command_that_lifts_the_limit() {
    let page = run("report -o - --cost=-1+2*x 300 --pay-hit");
    assert!(page.stderr.contains("run: costsect serve 300 '--cost=-1+2*x' --pay-hit\n"));
    assert!(page.text().contains(">costsect serve 300 &#39;--cost=-1+2*x&#39; --pay-hit<"));
    assert!(!run("report 200 -o -").text().contains("costsect serve"));
}

#[test]
fn the_rule_is_stated_with_its_formulas() {
    for (problem, rule) in [
        ("10", "A wrong guess x costs x. A right guess is free."),
        ("10 --pay-hit --cost x^2", "Every guess x costs x^2."),
        (
            "10 --feedback pass-fail --fail-cost 9 --max-failures 2",
            "A probe x costs x if it passes, and 9 if it fails. At most 2 probes may fail.",
        ),
        ("--costs - --pay-hit", "Every guess costs the price in its row of the table."),
    ] {
        let page = run_with(&format!("report {problem} -o -"), "cost\n1\n2\n");
        let (_, rest) = page.text().split_once("id=\"rule\">").unwrap();
        let pieces = rest.split_once("</p>").unwrap().0.split(['<', '>']);
        assert_eq!(String::from_iter(pieces.step_by(2)), rule);
    }
}

#[test]
fn a_problem_always_gives_the_same_page() {
    let line = "report 1e12 --cost x%7+1 -o -";
    assert!(run(line).text() == run(line).text());
}

#[test]
fn an_estimated_plan_says_so() {
    let page = run("report 1e18 --cost x%7+1 --method midpoint --objective expected -o -");
    assert!(page.text().contains("is approximate") && page.text().contains("cost is estimated"));
    assert!(data(&page)["facts"]["forks"][0]["cost"].as_str().unwrap().starts_with('~'));
}

#[test]
fn a_bound_is_shown_as_a_bound_with_the_gap_that_solve_gives() {
    let problem = "1e9 --cost x^2";
    let solved = run(&format!("solve {problem}"));
    let gap = solved.text().split_once("That is ").unwrap().1.split_once(':').unwrap().0;
    let (page, tree) = (run(&format!("report {problem} -o -")), run(&format!("tree {problem}")));
    assert!(gap.starts_with("within ") && page.text().contains(gap) && tree.text().contains(gap));
    assert!(page.text().contains("<dd>up to ") && tree.text().contains("(up to "));
    assert!(data(&page)["data"]["cost"].as_str().unwrap().starts_with('≤'));
    assert_eq!(run(&format!("tree {problem} --json")).json()["nodes"][1]["upper_bound"], true);
}

#[test]
fn a_cap_on_failures_is_in_the_headline() {
    let page = run("report 101 --feedback pass-fail --cost 1 --max-failures 2 -o -");
    assert!(page.text().contains("with no more than 2 failing probes, costs at most 14."));
}

#[test]
fn a_plan_too_deep_to_follow_still_has_a_page() {
    let page = run("report 1e18 --feedback pass-fail --cost 1 --max-failures 2 -o -");
    assert!(page.text().contains("too many probes in a row") && page.text().contains("Left out."));
}

#[test]
fn long_labels_make_the_page_hold_less() {
    let table = format!("label,cost\n{}", format!("{},1\n", "<".repeat(200)).repeat(3900));
    let page = run_with("report --costs - -o -", table);
    assert!(page.text().len() < 3_000_000 && page.text().contains("Folded."));
}

#[test]
fn labels_stay_text() {
    let page = run_labelled("report -o -");
    assert_eq!(page.text().matches("</script>").count(), 2);
    assert!(!page.text().contains("<!--"));
    for (row, (_, shown)) in (1..).zip(LABELS) {
        assert_eq!(data(&page)["facts"]["labels"][row.to_string()], json!(shown));
    }
}

#[test]
fn a_lone_candidate_has_nothing_to_play() {
    let page = run("report 1 -o -");
    assert!(page.text().contains("A lone candidate") && !page.text().contains("<script"));
}
