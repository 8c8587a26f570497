//! `tree` and `report`, through the real binary. `browser-test/` tries them in a browser.

mod destination;
mod dot;
mod report;
mod search;
mod serve;
mod svg;
mod tree;

use crate::support::{self, Run};

const KINDS: [&str; 7] = [
    "12",
    "12 --pay-hit",
    "12 --objective expected --weight x",
    "12 --feedback pass-fail --pass-cost 10h --fail-cost 1h",
    "12 --feedback pass-fail --objective expected",
    "12 --feedback pass-fail --max-failures 2",
    "12 --cost (x-4)^2 --method midpoint",
];

/// Labels that try to be something other than text, and how a picture shows each.
const LABELS: [(&str, &str); 7] = [
    ("</script>", "</script>"),
    ("</svg><!--", "</svg><!--"),
    ("a \"b\" & c", "a \"b\" & c"),
    ("\\N &lt;\\", "\\N &lt;\\"),
    ("\u{1b}[31m\u{202e}", "\\u{1b}[31m\\u{202e}"),
    ("two\nlines\u{ffff}", "two\\nlines\u{fffd}"),
    ("日本語の名前", "日本語の名前"),
];

fn run(line: &str) -> Run {
    run_with(line, "")
}

fn run_with(line: &str, input: impl AsRef<[u8]>) -> Run {
    support::costsect_with_input(&line.split_whitespace().collect::<Vec<_>>(), input)
}

fn run_labelled(line: &str) -> Run {
    let rows = LABELS.map(|(label, _)| format!("\"{}\",5\n", label.replace('"', "\"\"")));
    run_with(
        &format!("{line} --costs - --feedback pass-fail"),
        format!("label,cost\n{}", rows.concat()),
    )
}
