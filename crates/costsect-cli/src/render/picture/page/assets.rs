//! The page's styles and scripts, joined so that one document can hold them.

macro_rules! joined {
    ($($file:literal),* $(,)?) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/page/", $file))),*)
    };
}

pub const STYLE: &str = joined!["page.css", "game.css", "tree.css", "figures.css"];
pub const FORM_STYLE: &str = joined!["form.css"];
pub const SEARCH_STYLE: &str = joined!["page.css", "search.css"];

/// Each module comes after those that it imports.
const LESSON: &str = joined![
    "data.js",
    "dom.js",
    "amounts.js",
    "forks.js",
    "board.js",
    "facts.js",
    "labels.js",
    "words.js",
    "working.js",
    "match.js",
    "saved.js",
    "typing.js",
    "commentary.js",
    "rounds.js",
    "tiles.js",
    "game.js",
    "branches.js",
    "cards.js",
    "tree.js",
    "axes.js",
    "marks.js",
    "chart.js",
    "first-probes.js",
    "bills.js",
    "heat-map.js",
    "cell.js",
    "table.js",
    "lesson.js",
];

pub fn file_script() -> String {
    script(joined!["report.js"])
}

pub fn live_script() -> String {
    script(joined!["server.js", "form.js", "live.js"])
}

/// All the modules as one. They then share a scope, and so need no imports.
fn script(last: &str) -> String {
    let lines = [LESSON, last].into_iter().flat_map(|modules| modules.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
