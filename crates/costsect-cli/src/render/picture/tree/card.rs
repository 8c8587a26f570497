//! What a drawing of the tree says, whether Graphviz lays it out or we do.

use costsect::Verdict;

use super::legend::{self, Folded};
use super::{Kind, Node, Tree};
use crate::error::Result;
use crate::render::picture::captions::Captions;
use crate::render::picture::label;

/// The columns at which a label is wrapped. The highest position fits.
const LABEL_COLUMNS: usize = 24;

pub struct Deck {
    pub headline: String,
    pub standing: String,
    /// Each comes after its parent, and a lower side before a higher one.
    pub cards: Vec<Card>,
    pub legend: Vec<String>,
}

/// The box of one node.
pub struct Card {
    pub kind: Kind,
    pub level: usize,
    /// The index of the card before this one, and what its probe answered.
    pub parent: Option<(usize, Verdict)>,
    pub is_costliest: bool,
    /// Lines in large type: the candidate, or how many are folded away.
    pub name: Vec<String>,
    /// Lines in small type: the price, or the cost of what is folded away.
    pub notes: Vec<String>,
    pub tooltip: String,
}

impl Deck {
    pub fn of(tree: &Tree) -> Result<Deck> {
        let captions = Captions::new(tree.planned, str::to_owned);
        let path = tree.costliest_path()?;
        let (mut cards, mut ancestors, mut folded) = (Vec::new(), Vec::new(), Folded::default());
        for node in tree.nodes() {
            let node = node?;
            folded.note(&node);
            ancestors.truncate(node.level);
            let parent = ancestors.last().copied().zip(node.answer);
            ancestors.push(cards.len());
            cards.push(card(captions, &node, parent, path.passes(&node.candidates))?);
        }
        let marking = format!(
            "Each box is a {}. The thick line is {}.",
            captions.words().probe(),
            tree.path_name()
        );
        let legend = legend::sentences(tree, captions, marking, &folded);
        Ok(Deck { headline: captions.headline(), standing: captions.standing(), cards, legend })
    }
}

fn card(
    captions: Captions,
    node: &Node,
    parent: Option<(usize, Verdict)>,
    is_costliest: bool,
) -> Result<Card> {
    let cost = captions.outlook(node.cost);
    let rest = format!("{cost} for {}", captions.range(&node.candidates));
    let (name, notes, tooltip) = match node.kind {
        Kind::Probe(probe) => (captions.name(probe), captions.prices(probe)?, rest),
        Kind::Found => (captions.name(*node.candidates.start()), vec![], "the answer".into()),
        Kind::Folded => {
            (format!("{} left", node.candidate_count()), vec![format!("{cost} to finish")], rest)
        }
    };
    let name = label::wrapped(&name, LABEL_COLUMNS);
    Ok(Card { kind: node.kind, level: node.level, parent, is_costliest, name, notes, tooltip })
}
