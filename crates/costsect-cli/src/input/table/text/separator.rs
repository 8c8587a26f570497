//! What separates the cells of a row, and how to tell.

use std::str::FromStr;

use super::{Row, Text};
use crate::input::number::Notation;
use crate::input::table::layout::{counts_up, is_own};
use crate::input::table::{Read, Reading, Role, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// An ASCII character.
    Mark(u8),
    /// One space or more.
    Spaces,
    /// Each line is one cell.
    None,
}

impl Separator {
    pub const TAB: Separator = Separator::Mark(b'\t');
    pub const SEMICOLON: Separator = Separator::Mark(b';');
    pub const COMMA: Separator = Separator::Mark(b',');
    /// The later ones are likelier to occur within a cell, so the earlier ones win a tie.
    pub(super) const ALL: [Separator; 5] = [
        Separator::TAB,
        Separator::SEMICOLON,
        Separator::Mark(b'|'),
        Separator::COMMA,
        Separator::Spaces,
    ];

    #[inline]
    pub(super) fn byte(self) -> u8 {
        match self {
            Separator::Mark(mark) => mark,
            Separator::Spaces => b' ',
            Separator::None => b'\n',
        }
    }

    /// What a first line such as `sep=;` tells Excel, and where that line ends.
    pub(super) fn declared_in(content: &str) -> Option<(Separator, usize)> {
        let unquoted = content.strip_prefix('"').unwrap_or(content);
        let (key, rest) = unquoted.split_at_checked("sep=".len())?;
        let separator = rest.get(..1).filter(|_| key.eq_ignore_ascii_case("sep="))?.parse().ok()?;
        Some((separator, content.find(['\n', '\r']).unwrap_or(content.len())))
    }
}

impl FromStr for Separator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Separator, Self::Err> {
        match text.as_bytes() {
            b"tab" | b"\\t" | b"\t" => Ok(Separator::TAB),
            b"space" | b" " => Ok(Separator::Spaces),
            b"none" => Ok(Separator::None),
            &[mark] if mark.is_ascii_punctuation() && mark != b'"' => Ok(Separator::Mark(mark)),
            _ => Err("give one mark such as , or ; or else tab, space or none"),
        }
    }
}

/// The separator that lays bare the most amounts in the first rows.
pub fn detect(text: &Text, reading: &mut Reading) -> Read<Separator> {
    let lines = text.sample(Separator::None);
    let is_price = |line: &&Row| reading.role == Role::Prices && line.has_amount();
    let lone_amounts = lines.iter().filter(is_price).count();
    let (mut best, mut best_score) = (Separator::None, (0, 0));
    for separator in Separator::ALL {
        let rows = text.sample(separator);
        let split = || rows.iter().filter(|row| row.cells.len() > 1 && !row.is_comment());
        let score = (split().filter(|row| row.has_amount()).count(), split().count());
        let has_header = || split().take(1).any(|row| row.cells.iter().any(|&cell| is_own(cell)));
        let is_plausible = match separator {
            // Labels and durations have spaces in them too.
            Separator::Spaces => {
                let is_aligned = lines.iter().all(|line| line.cell(0).text.contains("  "));
                let needs_prices = match reading.role {
                    Role::Prices => !reading.formulas.has_price(),
                    role => role == Role::Commits,
                };
                let may_win = match best {
                    Separator::None => needs_prices || has_header(),
                    _ => best == Separator::COMMA && needs_prices && is_aligned,
                };
                may_win && score.0 > lone_amounts && 2 * score.0 >= rows.len()
            }
            _ => {
                score.0 >= lone_amounts.max(1)
                    || 3 * score.1 >= 2 * rows.len().max(1)
                    || (lone_amounts == 0 && has_header())
            }
        };
        if is_plausible && score > best_score {
            (best, best_score) = (separator, score);
        }
    }
    if best == Separator::COMMA && lone_amounts >= best_score.0.max(1) {
        return comma_or_none(text, &lines, reading);
    }
    Ok(best)
}

/// Lines such as `1,5` are two cells, or one number.
fn comma_or_none(text: &Text, lines: &[Row], reading: &mut Reading) -> Read<Separator> {
    let first = lines.iter().position(Row::has_amount).unwrap_or_default();
    let has_comma = |line: &Row| line.cell(0).text.contains(',');
    let rows = text.sample(Separator::COMMA);
    if first > 0 {
        return Ok(if has_comma(&lines[first - 1]) { Separator::COMMA } else { Separator::None });
    } else if reading.args.amount_columns[0].is_some() || reading.args.label_column.is_some() {
        return Ok(Separator::COMMA);
    } else if reading.args.decimal_mark == Some(Notation::Comma) || !lines.iter().all(has_comma) {
        return Ok(Separator::None);
    }
    let (place, line) = (text.place(lines[0].offset), quoted(lines[0].cell(0).text));
    let fix = "add a header, such as cost or label,cost";
    if counts_up(&rows, 0) {
        return Err(format!("{place}: {line} could be one number or two cells: {fix}"));
    }
    reading.warnings.push(format!("{place}: {line} is read as one number: to be sure, {fix}"));
    Ok(Separator::None)
}
