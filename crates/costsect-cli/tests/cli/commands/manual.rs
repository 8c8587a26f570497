//! The `console` blocks of the README and the docs, run against the real binary.

use std::fs;
use std::path::Path;

#[test]
fn the_examples_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    // A packaged crate comes without its workspace, and so without the manual.
    if !root.join("crates/costsect-cli").is_dir() {
        eprintln!("skipped: the manual is not part of this package");
        return;
    }
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([root.join("README.md")]);
    let pages =
        pages.filter(|page| page.is_file() && page.extension().is_some_and(|end| end == "md"));

    let cases = trycmd::TestCases::new();
    cases.register_bin("costsect", Path::new(env!("CARGO_BIN_EXE_costsect")));
    for page in pages {
        cases.case(page);
    }
    cases.run();
}
