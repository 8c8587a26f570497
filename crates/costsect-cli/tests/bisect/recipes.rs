//! The recipes in docs/searching.md: each `sh` block must print the `text` block after it.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

#[test]
fn the_recipes_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    // A packaged crate comes without its workspace, and so without the manual.
    if !root.join("crates/costsect-cli").is_dir() {
        eprintln!("skipped: the manual is not part of this package");
        return;
    }
    let page = fs::read_to_string(root.join("docs/searching.md")).unwrap();
    let recipes = page.split("\n## ").find(|section| section.starts_with("Recipes")).unwrap();
    let blocks = |language| {
        recipes
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(move |block| block.strip_prefix(language))
    };
    assert_eq!((blocks("sh\n").count(), blocks("text\n").count()), (3, 3));

    for (script, shown) in blocks("sh\n").zip(blocks("text\n")) {
        let printed = Sandbox::new().sh(script);
        assert_eq!(printed.lines().count(), shown.lines().count(), "{printed}");
        for (line, pattern) in printed.lines().zip(shown.lines()) {
            let matches = match pattern.split_once('…') {
                Some((start, end)) => line.starts_with(start) && line.ends_with(end),
                None => line == pattern,
            };
            assert!(matches, "{printed}");
        }
    }
}
