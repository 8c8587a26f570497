use std::path::Path;

use roxmltree::{Document, Node};

use super::{KINDS, LABELS, run, run_labelled};

fn groups<'a>(drawing: &'a Document, class: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    let has_class =
        move |node: &Node| node.attribute("class").is_some_and(|all| all.contains(class));
    drawing.descendants().filter(|node| node.has_tag_name("g")).filter(has_class)
}

fn texts<'a>(group: Node<'a, 'a>) -> impl Iterator<Item = &'a str> {
    group.children().filter(|child| child.has_tag_name("text")).filter_map(|text| text.text())
}

/// What a box covers, across and down.
fn extent(group: Node) -> [(u32, u32); 2] {
    let corner = group.attribute("transform").unwrap().split(['(', ' ', ')']).collect::<Vec<_>>();
    let rect = group.children().find(|child| child.has_tag_name("rect")).unwrap();
    [(corner[1], "width"), (corner[2], "height")].map(|(start, length)| {
        let start: u32 = start.parse().unwrap();
        (start, start + rect.attribute(length).unwrap().parse::<u32>().unwrap())
    })
}

#[test]
fn no_two_boxes_overlap() {
    let lopsided = "60 --feedback pass-fail --pass-cost 0";
    for problem in KINDS.into_iter().chain(["200", "1e18", lopsided]) {
        let svg = run(&format!("tree {problem} --format svg"));
        assert!(svg.text().len() < 1_000_000);
        let drawing = Document::parse(svg.text()).unwrap();
        let boxes = groups(&drawing, "node").chain(groups(&drawing, "answer"));
        let boxes: Vec<_> = boxes.map(extent).collect();
        assert!(boxes.len() > 12);
        for (index, one) in boxes.iter().enumerate() {
            let meets = |other: &[_; 2]| {
                one.iter().zip(other).all(|(a, b): (_, &(u32, u32))| a.0 < b.1 && b.0 < a.1)
            };
            assert!(!boxes[..index].iter().any(meets), "{problem}: {one:?}");
        }
    }
}

#[test]
fn the_prices_on_the_thick_line_add_up_to_the_worst_case() {
    let svg = run("tree 100 --format svg");
    let drawing = Document::parse(svg.text()).unwrap();
    let notes = groups(&drawing, "probe costliest").flat_map(texts);
    let prices = notes.filter_map(|note| note.strip_prefix("pay ")?.parse::<u32>().ok());
    assert_eq!(prices.sum::<u32>(), 400);
}

#[test]
fn labels_stay_text() {
    let svg = run_labelled("tree --format svg");
    let drawing = Document::parse(svg.text()).unwrap();
    let found: Vec<String> = groups(&drawing, "found").map(|leaf| texts(leaf).collect()).collect();
    assert_eq!(found, LABELS.map(|(_, shown)| shown));
}

#[test]
fn the_manual_shows_what_is_drawn_today() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    // A packaged crate comes without its workspace, and so without the manual.
    if root.join("crates/costsect-cli").is_dir() {
        let shown = std::fs::read_to_string(root.join("docs/images/game-10.svg")).unwrap();
        let advice = "run `costsect tree 10 --format svg > docs/images/game-10.svg`";
        assert!(shown == run("tree 10 --format svg").text(), "{advice}");
    }
}
