//! The tree as a flat list, streamed, so that its size and depth take no memory.

use std::cell::RefCell;

use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Kind, Node, Tree};
use crate::amount::json_whole;
use crate::failure::{Failure, Result};
use crate::terminal;

#[derive(Serialize)]
struct Document<'a, 'tree> {
    #[serde(flatten)]
    head: Map<String, Value>,
    nodes: &'a Probes<'tree>,
    /// Filled while the nodes are written.
    folded: &'a RefCell<Vec<Entry<'tree>>>,
}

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
}

pub fn print(tree: &Tree) -> Result<()> {
    let probes = Probes { tree, folded: RefCell::default(), failure: RefCell::default() };
    let head = tree.planned.json_head();
    let printed = terminal::print_json(&Document { head, nodes: &probes, folded: &probes.folded });
    match probes.failure.take() {
        Some(failure) => Err(failure),
        None => Ok(printed?),
    }
}

/// Walks the tree as it is written.
struct Probes<'a> {
    tree: &'a Tree<'a>,
    folded: RefCell<Vec<Entry<'a>>>,
    /// Serde would turn this into a failure to write.
    failure: RefCell<Option<Failure>>,
}

impl<'a> Probes<'a> {
    fn entry(&self, node: &Node, probe: Option<u64>) -> Entry<'a> {
        let planned = self.tree.planned;
        Entry {
            from: json_whole(*node.candidates.start()),
            to: json_whole(*node.candidates.end()),
            probe: probe.map(json_whole),
            label: probe.and_then(|probe| planned.labels.get(probe)),
            cost: planned.unit.json(node.cost),
            estimated: node.cost.is_estimate(),
        }
    }
}

impl Serialize for Probes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for node in self.tree.nodes() {
            let node = node.map_err(|failure| {
                self.failure.replace(Some(failure));
                S::Error::custom("the plan failed")
            })?;
            match node.kind {
                Kind::Probe(probe) => list.serialize_element(&self.entry(&node, Some(probe)))?,
                Kind::Folded => self.folded.borrow_mut().push(self.entry(&node, None)),
                Kind::Found => {}
            }
        }
        list.end()
    }
}
