//! The tree as a flat list, streamed, so that its size and depth take no memory.

use costsect_input::json_whole;
use serde::Serialize;
use serde_json::Value;

use super::{Kind, Node, Tree};
use crate::error::Result;
use crate::planning::Planned;
use crate::terminal;

#[derive(Serialize)]
struct Entry<'a> {
    from: Value,
    to: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    probe: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    cost: Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    estimated: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    upper_bound: bool,
}

pub fn print(tree: &Tree) -> Result<()> {
    terminal::stream_json(tree.planned.json_head(), |json| {
        let mut folded = Vec::new();
        let mut sort = |node: Node| match node.kind {
            Kind::Probe(probe) => Some(entry(tree.planned, &node, Some(probe))),
            Kind::Folded => {
                folded.push(entry(tree.planned, &node, None));
                None
            }
            Kind::Found => None,
        };
        let probes = tree.nodes().filter_map(|node| node.map(&mut sort).transpose());
        json.list("nodes", probes)?;
        json.list("folded", folded.into_iter().map(Ok))
    })
}

fn entry<'a>(planned: &'a Planned, node: &Node, probe: Option<u64>) -> Entry<'a> {
    Entry {
        from: json_whole(*node.candidates.start()),
        to: json_whole(*node.candidates.end()),
        probe: probe.map(json_whole),
        label: probe.and_then(|probe| planned.labels.get(probe)),
        cost: planned.unit.json(node.cost),
        estimated: node.cost.is_estimate(),
        upper_bound: node.cost.is_upper_bound(),
    }
}
