//! Places the boxes of a tree so that none can overlap.
//!
//! Each level has a strip of its own. Across the strips, each subtree has a band of its own, which
//! its two sides share out between them.

use costsect::Verdict;

use super::card::Card;

/// The room that an answer's word takes on its branch, just before the box.
pub const ANSWER: Size = Size { width: 48, height: 16 };
/// The room between two bands.
const GAP: u32 = 12;
/// The room between two strips, for the branches to fan out in.
const FAN: u32 = 40;
/// The band of a side that has no candidates, which makes the other side lean its own way.
const EMPTY_SIDE: u32 = 28;

#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub x: u32,
    pub y: u32,
}

/// The way from the root to the leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Down,
    Right,
}

pub struct Layout {
    pub size: Size,
    pub places: Vec<Place>,
}

pub struct Place {
    /// The top left of the box.
    pub corner: Point,
    /// The middle of the word for the answer that leads here.
    pub answer: Point,
    /// The branch from the parent, as an SVG path.
    pub branch: Option<String>,
}

impl Direction {
    /// A size as (across the levels, along them).
    fn split(self, Size { width, height }: Size) -> (u32, u32) {
        if self == Direction::Down { (width, height) } else { (height, width) }
    }

    fn point(self, across: u32, along: u32) -> Point {
        let (x, y) = self.split(Size { width: across, height: along });
        Point { x, y }
    }
}

impl Layout {
    pub fn new(cards: &[Card], sizes: &[Size], direction: Direction) -> Layout {
        let (breadths, lengths): (Vec<_>, Vec<_>) =
            sizes.iter().map(|&size| direction.split(size)).unzip();
        let (answer_breadth, answer_length) = direction.split(ANSWER);
        let (centres, breadth) = centres(cards, |card| breadths[card].max(answer_breadth) + GAP);
        let strips = strips(cards, &lengths, FAN + answer_length);

        let at = |across, along| {
            let Point { x, y } = direction.point(across, along);
            format!("{x} {y}")
        };
        let branch = |parent: usize, child: usize| {
            let (from, to, level) = (centres[parent], centres[child], cards[parent].level);
            let Strip { start, end } = strips[level];
            let fan_end = end + FAN - 6;
            let bend = end.midpoint(fan_end);
            let (exit, entry) =
                (at(from, start + lengths[parent]), at(to, strips[level + 1].start));
            let curve = format!("{} {} {}", at(from, bend), at(to, bend), at(to, fan_end));
            format!("M{exit}L{}C{curve}L{entry}", at(from, end))
        };
        let place = |(index, card): (usize, &Card)| {
            let (centre, start) = (centres[index], strips[card.level].start);
            Place {
                corner: direction.point(centre - breadths[index] / 2, start),
                answer: direction.point(centre, start.saturating_sub(6 + answer_length / 2)),
                branch: card.parent.map(|(parent, _)| branch(parent, index)),
            }
        };
        let far = direction.point(breadth, strips.last().map_or(0, |strip| strip.end));
        let places = cards.iter().enumerate().map(place).collect();
        Layout { size: Size { width: far.x, height: far.y }, places }
    }
}

#[derive(Clone, Copy)]
struct Strip {
    start: u32,
    end: u32,
}

fn strips(cards: &[Card], lengths: &[u32], spacing: u32) -> Vec<Strip> {
    let mut longest = Vec::new();
    for (card, &length) in cards.iter().zip(lengths) {
        longest.resize(longest.len().max(card.level + 1), 0);
        longest[card.level] = length.max(longest[card.level]);
    }
    let strip = |next: &mut u32, length| {
        let start = std::mem::replace(next, *next + length + spacing);
        Some(Strip { start, end: start + length })
    };
    longest.into_iter().scan(0, strip).collect()
}

/// A subtree's share of the breadth, with everything measured from the start of that share.
#[derive(Clone, Copy)]
struct Band {
    breadth: u32,
    centre: u32,
    side_starts: [u32; 2],
}

/// The middle of each box across the levels, and the breadth of the whole tree.
fn centres(cards: &[Card], own_breadth: impl Fn(usize) -> u32) -> (Vec<u32>, u32) {
    let side = |answer| usize::from(matches!(answer, Verdict::Higher | Verdict::Pass));
    let empty = Band { breadth: EMPTY_SIDE, centre: EMPTY_SIDE / 2, side_starts: [0; 2] };
    let mut sides = vec![[empty; 2]; cards.len()];
    let mut bands = vec![empty; cards.len()];
    for (index, card) in cards.iter().enumerate().rev() {
        let ([lower, higher], half) = (sides[index], own_breadth(index).div_ceil(2));
        let between = lower.centre.midpoint(lower.breadth + higher.centre);
        let shift = half.saturating_sub(between);
        let centre = between + shift;
        let breadth = (shift + lower.breadth + higher.breadth).max(centre + half);
        bands[index] = Band { breadth, centre, side_starts: [shift, shift + lower.breadth] };
        if let Some((parent, answer)) = card.parent {
            sides[parent][side(answer)] = bands[index];
        }
    }

    let mut starts = vec![0; cards.len()];
    for (index, card) in cards.iter().enumerate() {
        if let Some((parent, answer)) = card.parent {
            starts[index] = starts[parent] + bands[parent].side_starts[side(answer)];
        }
    }
    let centres = starts.iter().zip(&bands).map(|(start, band)| start + band.centre);
    (centres.collect(), bands[0].breadth)
}
