//! The tree as an outline, one node to a line.

use std::io::Write;

use super::legend::{self, Folded};
use super::{Kind, Node, Tree};
use crate::error::Result;
use crate::render::picture::captions::Captions;
use crate::terminal::{self, style, style::paint};

/// Deeper lines give their level as a number. A lopsided plan would otherwise be mostly margin.
const DEEPEST_INDENT: usize = 32;

pub fn print(tree: &Tree) -> Result<()> {
    let captions = Captions::new(tree.planned, |number| terminal::grouped(number));
    let path = tree.costliest_path()?;
    let has_choice = tree.planned.plan.first_probe().is_some();
    let mut out = terminal::stdout();
    writeln!(out, "{}\n{}\n", paint(style::STRONG, captions.headline()), captions.standing())?;

    let (mut guides, mut folded) = (Guides::default(), Folded::default());
    for node in tree.nodes() {
        let node = node?;
        folded.note(&node);
        let is_costliest = has_choice && path.passes(&node.candidates);
        let (mark, look) = if is_costliest { ("*", style::NOTICE) } else { (" ", style::PROBE) };
        let answer = node.answer.map(|answer| format!("{answer}: ")).unwrap_or_default();
        let margin = paint(style::FAINT, guides.before(&node));
        writeln!(out, "{} {margin}{answer}{}", paint(look, mark), step(captions, &node, look)?)?;
    }

    let legend =
        legend::sentences(tree, captions, format!("* marks {}.", tree.path_name()), &folded);
    if !legend.is_empty() {
        writeln!(out, "\n{}", legend.join("\n"))?;
    }
    Ok(out.flush()?)
}

fn step(captions: Captions, node: &Node, look: anstyle::Style) -> Result<String> {
    let (range, cost) = (captions.range(&node.candidates), captions.outlook(node.cost));
    let rest = paint(style::FAINT, format!("({cost} for {range})"));
    Ok(match node.kind {
        Kind::Probe(probe) => {
            let (name, prices) = (paint(look, captions.name(probe)), captions.prices(probe)?);
            format!("{} {name}, {}  {rest}", captions.words().probe(), prices.join(" or "))
        }
        Kind::Found => format!("it is {}", captions.name(*node.candidates.start())),
        Kind::Folded => format!("…  {rest}"),
    })
}

/// For each level above the current line, whether a later line hangs from it.
#[derive(Default)]
struct Guides(Vec<bool>);

impl Guides {
    fn before(&mut self, node: &Node) -> String {
        let Some(above) = node.level.checked_sub(1) else { return String::new() };
        self.0.truncate(above);
        let lines = self.0.iter().map(|&goes_on| if goes_on { "│  " } else { "   " });
        let mut margin: String = lines.collect();
        if node.level > DEEPEST_INDENT {
            return format!("{margin}[depth {}] ", node.level);
        }
        margin.push_str(if node.is_last { "└─ " } else { "├─ " });
        self.0.push(!node.is_last);
        margin
    }
}
