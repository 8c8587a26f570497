//! The tree for Graphviz.

use std::io::Write;

use super::card::{Card, Deck};
use super::{Kind, Tree};
use crate::error::Result;
use crate::terminal;

/// The drawing brings its own background, so that it reads on any other.
const DEFAULTS: &str = r##"  graph [ordering=out, bgcolor="#fdfcf9", pad=0.3, fontname=Helvetica, fontsize=12, fontcolor="#20242c"]
  node [shape=box, style="rounded,filled", fillcolor=white, color="#7d8594", fontname=Helvetica, fontcolor="#20242c", margin="0.16,0.07"]
  edge [color="#7d8594", fontname=Helvetica, fontsize=11, fontcolor="#5a6270", arrowsize=0.7]"##;
const COSTLIEST: &str = r##", color="#c2410c", penwidth=3"##;

pub fn print(tree: &Tree) -> Result<()> {
    let Deck { headline, standing, cards, legend } = Deck::of(tree)?;
    let mut out = terminal::plain_stdout();
    writeln!(out, "digraph plan {{\n{DEFAULTS}")?;
    writeln!(out, "  label={}", quoted([String::new(), headline, standing].iter().chain(&legend)))?;
    for (index, card) in cards.iter().enumerate() {
        let label = quoted(card.name.iter().chain(&card.notes));
        let (tooltip, shape) = (quoted([&card.tooltip]), shape(card));
        let stress = if card.is_costliest { COSTLIEST } else { "" };
        writeln!(out, "  n{index} [label={label}, tooltip={tooltip}{shape}{stress}]")?;
        if let Some((parent, answer)) = card.parent {
            writeln!(out, "  n{parent} -> n{index} [label=\" {answer} \"{stress}]")?;
        }
    }
    writeln!(out, "}}")?;
    Ok(out.flush()?)
}

fn shape(card: &Card) -> &'static str {
    match card.kind {
        Kind::Probe(_) => "",
        Kind::Found => {
            r##", shape=ellipse, height=0.35, width=0.5, margin=0.03, fillcolor="#e3efea""##
        }
        Kind::Folded => r#", style="rounded,dashed""#,
    }
}

/// Graphviz expands both backslash sequences and HTML entities within quotes.
fn quoted<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    let escape =
        |line: &String| line.replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;");
    format!("\"{}\"", lines.into_iter().map(escape).collect::<Vec<_>>().join(r"\n"))
}
