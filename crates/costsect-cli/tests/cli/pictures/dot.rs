use std::process::Command;

use super::{KINDS, LABELS, run, run_labelled};
use crate::support;

#[test]
fn quotes_backslashes_and_entities_are_escaped() {
    let dot = run_labelled("tree --format dot");
    for label in [r#"label="a \"b\" &amp; c""#, r#"label="\\N &amp;lt;\\""#] {
        assert!(dot.text().contains(label), "{label}");
    }
}

#[test]
fn graphviz_draws_every_kind_and_keeps_labels_as_text() {
    if Command::new("dot").arg("-V").output().is_err() {
        eprintln!("skipped: Graphviz is not installed");
        return;
    }
    let draw = |dot: &str| support::run(Command::new("dot").arg("-Tsvg"), dot);
    for problem in KINDS.into_iter().chain(["1", "1e18"]) {
        let drawn = draw(run(&format!("tree {problem} --format dot")).text());
        assert!(drawn.text().contains("class=\"node\""), "{problem}");
    }

    let drawn = draw(run_labelled("tree --format dot").text());
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let drawing = roxmltree::Document::parse_with_options(drawn.text(), options).unwrap();
    for (_, shown) in LABELS {
        assert!(drawing.descendants().any(|node| node.text() == Some(shown)), "{shown}");
    }
}
