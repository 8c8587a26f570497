use serde_json::{Value, json};

use crate::support::Run;
use crate::{KINDS, LABELS, run, run_labelled, run_with};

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
            assert_same(&data["game"]["board"]["costs"][from - 1][to - from], &cell["cost"]);
        }
        for (index, option) in ask("explain")["options"].as_array().unwrap().iter().enumerate() {
            assert_same(&data["firstProbes"][index]["cost"], &option["cost"]);
        }
        for secret in 1..=12 {
            let replay = ask(&format!("replay --secret {secret}"));
            assert_same(&data["bills"][secret - 1]["plan"], &replay["paid"]);
        }
        let count = |list: &Value| list.as_array().unwrap().len();
        assert_eq!(count(&data["tree"]["forks"]), count(&ask("tree")["nodes"]));
    }
}

#[test]
fn secrets_are_as_likely_as_their_weights() {
    for feedback in ["higher-lower", "pass-fail"] {
        let line = format!("report 4 --objective expected --weight x --feedback {feedback} -o -");
        let chances = data(&run(&line))["game"]["board"]["chances"].clone();
        let tenths = (0..4).map(|index| (chances[index].as_f64().unwrap() * 10.0).round());
        assert_eq!(Vec::from_iter(tenths), [1.0, 2.0, 3.0, 4.0]);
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
    assert_eq!(data(&page)["tree"]["forks"][0]["cost"], "53960757718747709498");
}

#[test]
fn an_estimated_plan_says_so() {
    let page = run("report 1e18 --method midpoint -o -");
    assert!(page.text().contains("is approximate") && page.text().contains("cost is estimated"));
    assert!(data(&page)["tree"]["forks"][0]["cost"].as_str().unwrap().starts_with('~'));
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
        assert_eq!(data(&page)["labels"][row.to_string()], json!(shown));
    }
}

#[test]
fn a_lone_candidate_has_nothing_to_play() {
    let page = run("report 1 -o -");
    assert!(page.text().contains("A lone candidate") && !page.text().contains("<script"));
}
