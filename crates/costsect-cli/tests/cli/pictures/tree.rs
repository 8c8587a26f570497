use serde_json::{Value, json};

use super::{KINDS, LABELS, run, run_labelled};

fn nodes(problem: &str) -> Vec<Value> {
    run(&format!("tree {problem} --json")).json()["nodes"].as_array().unwrap().clone()
}

#[test]
fn the_game_of_ten_opens_with_seven_and_then_nine() {
    let nodes = nodes("10");
    assert_eq!(nodes[0], json!({ "from": 1, "to": 10, "probe": 7, "cost": 16 }));
    assert!(nodes.contains(&json!({ "from": 8, "to": 10, "probe": 9, "cost": 9 })));
}

#[test]
fn the_nodes_lead_to_each_secret_as_replay_does() {
    for problem in KINDS {
        let nodes = nodes(problem);
        for secret in 1..=12 {
            let holds = |node: &&Value| {
                (node["from"].as_u64()..=node["to"].as_u64()).contains(&Some(secret))
            };
            let path: Vec<&Value> = nodes.iter().filter(holds).map(|node| &node["probe"]).collect();
            let replay = run(&format!("replay {problem} --secret {secret} --json")).json();
            let probes: Vec<&Value> = replay["probes"].as_array().unwrap().iter().collect();
            // A replay may close by naming the lone candidate that is left.
            let named = [path.clone(), vec![probes[probes.len() - 1]]].concat();
            assert!(probes == path || probes == named, "{problem}, secret {secret}");
        }
    }
}

#[test]
fn json_is_whole_up_to_a_million_candidates() {
    let whole = run("tree 1e6 --cost 1 --feedback pass-fail --json");
    assert_eq!(whole.text().matches("\"probe\":").count(), 999_999);
    assert!(whole.text().ends_with("\"folded\":[]}\n"));
    let folded = run("tree 1000001 --cost 1 --feedback pass-fail --json").json();
    assert_eq!(folded["folded"].as_array().unwrap().len(), 256);
}

#[test]
fn a_huge_tree_is_exact_and_says_what_is_folded() {
    assert_eq!(nodes("1e18 --depth 1")[0]["cost"], "53960757718747709498");
    let text = run("tree 1e18 --depth 1");
    assert!(text.text().contains("below depth 1: 999999999999999999 candidates in 2 ranges"));
}

#[test]
fn a_depth_past_the_limit_is_refused() {
    run("tree 1e18 --cost 1 --depth 40").assert_refused(&["10000 probes", "--depth 13"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    for format in ["text", "json", "dot", "svg"] {
        let tree = run_labelled(&format!("tree --format {format}"));
        let is_control = |c: char| c != '\n' && c.is_control() || c == '\u{202e}';
        assert!(!tree.text().contains(is_control), "{format}");
    }
    let text = run_labelled("tree");
    for (_, shown) in LABELS {
        assert!(text.text().contains(&format!("it is {shown}\n")), "{shown}");
    }
}
