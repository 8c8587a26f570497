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
const SHARED: &str = joined![
    "data.js",
    "dom.js",
    "amounts.js",
    "forks.js",
    "board.js",
    "facts.js",
    "names.js",
    "match.js",
    "typing.js",
    "commentary.js",
    "tiles.js",
    "game.js",
    "tree.js",
    "chart.js",
    "cost-charts.js",
    "heat-map.js",
    "table.js",
    "page.js",
];

pub fn file_script() -> String {
    script(joined!["report.js"])
}

pub fn live_script() -> String {
    script(joined!["server.js", "form.js", "live.js"])
}

/// All the modules as one. They then share a scope, and so need no imports.
fn script(last: &str) -> String {
    let mut script = String::new();
    let mut is_import = false;
    for line in [SHARED, last].into_iter().flat_map(|modules| modules.split_inclusive('\n')) {
        is_import |= line.starts_with("import ");
        if !is_import {
            script.push_str(line);
        }
        is_import &= !line.trim_end().ends_with(';');
    }
    script
}
