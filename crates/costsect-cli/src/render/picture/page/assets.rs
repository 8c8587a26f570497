//! The page's styles and scripts, joined so that one file can hold them.

macro_rules! joined {
    ($($file:literal),* $(,)?) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/page/", $file))),*)
    };
}

pub const STYLE: &str = joined!["page.css", "game.css", "tree.css", "figures.css"];

/// Each module comes after those that it imports.
const MODULES: &str = joined![
    "data.js",
    "dom.js",
    "amounts.js",
    "words.js",
    "forks.js",
    "board.js",
    "working.js",
    "match.js",
    "commentary.js",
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
    "main.js",
];

/// All the modules as one. They then share a scope, and so need no imports.
pub fn script() -> String {
    MODULES.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect()
}
