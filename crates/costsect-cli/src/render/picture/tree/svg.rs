//! The tree as a drawing that needs nothing else.

use std::io::Write;

use askama::Template;

use super::card::{Card, Deck};
use super::layout::{ANSWER, Direction, Layout, Place, Point, Size};
use super::{Kind, Tree};
use crate::error::Result;
use crate::render::picture::label;
use crate::terminal;

const MARGIN: u32 = 24;
const PADDING: Size = Size { width: 11, height: 6 };
const NARROWEST: u32 = 520;
const SCREEN_WIDTH: u32 = 1400;

/// The reader's font is unknown, so each column is given room for the widest in common use.
#[derive(Clone, Copy)]
struct Font {
    class: &'static str,
    column: f32,
    line: u32,
}

const HEADLINE: Font = Font { class: "headline", column: 10.4, line: 24 };
const LEGEND: Font = Font { class: "legend", column: 6.9, line: 18 };
const NAME: Font = Font { class: "name", column: 8.9, line: 18 };
const NOTE: Font = Font { class: "note", column: 7.1, line: 15 };

#[derive(Template)]
#[template(path = "tree.svg")]
struct Drawing<'a> {
    size: Size,
    title: &'a str,
    prose: Vec<Line>,
    /// The top left of the tree.
    origin: Point,
    nodes: Vec<Shape<'a>>,
}

struct Shape<'a> {
    card: &'a Card,
    place: Place,
    size: Size,
    lines: Vec<Line>,
}

struct Line {
    class: &'static str,
    baseline: u32,
    text: String,
}

pub fn print(tree: &Tree) -> Result<()> {
    let deck = Deck::of(tree)?;
    let sizes: Vec<Size> = deck.cards.iter().map(size).collect();
    let layout = best_layout(&deck.cards, &sizes);
    let width = layout.size.width.max(NARROWEST);

    let mut prose = Lines { lines: Vec::new(), bottom: MARGIN };
    prose.wrap(HEADLINE, &deck.headline, width);
    prose.wrap(LEGEND, &deck.standing, width);
    let origin = Point { x: MARGIN + (width - layout.size.width) / 2, y: prose.bottom + MARGIN };
    prose.bottom = origin.y + layout.size.height + MARGIN;
    for sentence in &deck.legend {
        prose.wrap(LEGEND, sentence, width);
    }

    let nodes = deck.cards.iter().zip(layout.places).zip(sizes);
    let drawing = Drawing {
        size: Size { width: width + 2 * MARGIN, height: prose.bottom + MARGIN },
        title: &deck.headline,
        prose: prose.lines,
        origin,
        nodes: nodes.map(|((card, place), size)| Shape::new(card, place, size)).collect(),
    };
    let mut out = terminal::plain_stdout();
    drawing.write_into(&mut out)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// Trees grow downward, unless wide boxes make a large one far more compact on its side.
fn best_layout(cards: &[Card], sizes: &[Size]) -> Layout {
    let down = Layout::new(cards, sizes, Direction::Down);
    let right = Layout::new(cards, sizes, Direction::Right);
    if down.size.width <= SCREEN_WIDTH.max(right.size.height * 3 / 2) { down } else { right }
}

fn texts(card: &Card) -> impl Iterator<Item = (Font, &String)> {
    let name = card.name.iter().map(|line| (NAME, line));
    name.chain(card.notes.iter().map(|line| (NOTE, line)))
}

fn size(card: &Card) -> Size {
    let width = |(font, text): (Font, &String)| (label::columns(text) as f32 * font.column) as u32;
    let widest = texts(card).map(width).max().unwrap_or(0);
    let height: u32 = texts(card).map(|(font, _)| font.line).sum();
    // Even widths keep the middle of a box on a whole pixel.
    let width = widest.next_multiple_of(2) + 2 * PADDING.width;
    Size { width, height: height + 2 * PADDING.height }
}

impl<'a> Shape<'a> {
    fn new(card: &'a Card, place: Place, size: Size) -> Shape<'a> {
        let mut lines = Lines { lines: Vec::new(), bottom: PADDING.height };
        for (font, text) in texts(card) {
            lines.push(font, text.clone());
        }
        Shape { card, place, size, lines: lines.lines }
    }

    fn class(&self) -> &'static str {
        match self.card.kind {
            Kind::Probe(_) => "probe",
            Kind::Found => "found",
            Kind::Folded => "folded",
        }
    }

    fn stress(&self) -> &'static str {
        if self.card.is_costliest { " costliest" } else { "" }
    }

    fn corner_radius(&self) -> u32 {
        if self.card.kind == Kind::Found { 15 } else { 6 }
    }
}

/// Lines of text, each below the last.
struct Lines {
    lines: Vec<Line>,
    bottom: u32,
}

impl Lines {
    fn push(&mut self, Font { class, line, .. }: Font, text: String) {
        self.bottom += line;
        self.lines.push(Line { class, baseline: self.bottom - line / 4, text });
    }

    fn wrap(&mut self, font: Font, text: &str, width: u32) {
        for line in label::wrapped(text, (width as f32 / font.column) as usize) {
            self.push(font, line);
        }
    }
}
