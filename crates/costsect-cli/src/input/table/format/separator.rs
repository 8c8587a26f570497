//! What separates the cells of a row.

use super::delimited::Delimited;
use super::sheet::Sheet;
use crate::input::labels::hash;
use crate::input::number::Notation;
use crate::input::table::file::MAX_LINE;
use crate::input::table::layout::{counts_up, is_distinct, is_own};
use crate::input::table::options::{Read, Reading, Role, Separator};
use crate::input::table::row::{Row, Rows, SAMPLED_ROWS, is_amount, is_duration, quoted};

const COMMA: Separator = Separator::Mark(b',');
/// The later ones are likelier to occur within a cell, so the earlier ones win a tie.
const MARKS: [Separator; 4] =
    [Separator::Mark(b'\t'), Separator::Mark(b';'), Separator::Mark(b'|'), COMMA];

fn sample(text: &str, separator: Separator) -> Vec<Row> {
    Delimited::new(text.into(), separator).sample().0
}

/// How many rows are split with an amount set apart, and how many are split at all.
fn score(rows: &[Row]) -> (usize, usize) {
    let split = || rows.iter().filter(|row| row.width() > 1 && !row.is_comment);
    (split().filter(|row| row.has_amount()).count(), split().count())
}

fn has_header(rows: &[Row]) -> bool {
    let first = rows.iter().find(|row| row.width() > 1 && !row.is_comment);
    first.is_some_and(|row| row.cells().any(is_own))
}

/// The mark with the best [`score`], if it sets an amount apart, or splits the header or two rows
/// in three. Failing that, spaces, if they set an amount apart in half of the rows.
pub fn detect(text: &str, reading: &mut Reading) -> Read<Separator> {
    let mut filled = text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric));
    let beyond = filled.nth(5 * SAMPLED_ROWS).map(|line| line.as_ptr().addr());
    let text = beyond.map_or(text, |line| &text[..line - text.as_ptr().addr()]);
    let lines = sample(text, Separator::None);
    let amounts = lines.iter().filter(|line| line.has_amount()).count();
    let prices = if reading.role == Role::Prices { amounts } else { 0 };
    // The subjects in `git log --oneline` may have any mark in them.
    let is_commit = |line: &str| hash(line).is_some_and(|hash| line[hash.len()..].starts_with(' '));
    let is_log = !reading.needs_prices() && lines.iter().all(|line| is_commit(line.cell(0)));

    let marks = MARKS.into_iter().rev().filter_map(|mark| {
        let rows = sample(text, mark);
        let (priced, split) = score(&rows);
        let fits = priced >= prices.max(1)
            || 3 * split >= 2 * rows.len().max(1)
            || (prices == 0 && has_header(&rows));
        (fits && (!is_log || priced == rows.len())).then_some((mark, (priced, split)))
    });
    let words = sample(text, Separator::Spaces);
    let is_spaced = score(&words).0 > amounts && 2 * score(&words).0 >= words.len();
    let is_aligned = is_spaced && lines.iter().all(|line| line.cell(0).contains("  "));
    let mut ask = |line: &Row, doubt: &str| {
        let place = Delimited::new(text.into(), Separator::None).place(line.offset);
        reading.warnings.push(format!("{place}: {} {doubt}", quoted(line.cell(0))));
    };
    let (options, has_formula) = (reading.options, reading.formulas.has_price());
    let may_split = !has_formula || reading.role == Role::Commits;
    Ok(match marks.max_by_key(|&(_, score)| score) {
        Some((COMMA, best)) if is_aligned && may_split && score(&words) > best => Separator::Spaces,
        // Lines such as `1,5` are two cells, or one number.
        Some((COMMA, (priced, _))) if prices >= priced.max(1) => {
            let has_comma = |line: &Row| line.cell(0).contains(',');
            match lines.iter().position(Row::has_amount).unwrap_or_default() {
                first @ 1.. if has_comma(&lines[first - 1]) => COMMA,
                0 if options.named_columns().next().is_some() => COMMA,
                0 if options.decimal_mark != Some(Notation::Comma)
                    && lines.iter().all(has_comma) =>
                {
                    let fix = "add a header, such as cost or label,cost";
                    if counts_up(&sample(text, COMMA), 0) {
                        ask(&lines[0], &format!("could be one number or two cells: {fix}"));
                        return Err(reading.warnings.pop().unwrap_or_default());
                    }
                    ask(&lines[0], &format!("is read as one number: to be sure, {fix}"));
                    Separator::None
                }
                _ => Separator::None,
            }
        }
        Some((mark, _)) => mark,
        None if is_spaced
            && (has_header(&words) || (may_split && reading.role != Role::Labels)) =>
        {
            Separator::Spaces
        }
        None if is_spaced && may_split && is_regular(&words, is_log) => {
            if words[0].has_amount() && !words[0].cells().any(is_duration) {
                ask(&lines[0], "is read as a label and a price: --list keeps each line whole");
            }
            Separator::Spaces
        }
        None => {
            let has_digit = |word: &str| word.contains(|c: char| c.is_ascii_digit());
            let is_several = |row: &Row| {
                let is_priced = is_spaced && row.has_amount();
                row.width() > 1 && (is_priced || row.cells().all(has_digit))
            };
            let mut pairs = lines.iter().zip(&words).filter(|(line, _)| !line.has_amount());
            if let Some((line, _)) =
                pairs.find(|(_, row)| !is_log && amounts == 0 && is_several(row))
            {
                ask(line, "is read as one label: --separator says whether spaces part cells");
            }
            Separator::None
        }
    })
}

/// Whether the words stand in columns, one of which could name the rows, as `step 1` could not.
fn is_regular(rows: &[Row], is_log: bool) -> bool {
    let (width, last) = (rows[0].width(), &rows[rows.len() - 1]);
    let price = (0..width).rfind(|&column| is_amount(last.cell(column)));
    rows.iter().all(|row| row.width() == width)
        && (0..width).any(|column| Some(column) != price && is_distinct(rows, column))
        && (!is_log || width == 2 || rows.iter().all(|row| is_duration(row.cell(width - 1))))
}

/// `3 1 4 1 5` or `3,1,4,1,5`, as a column.
pub fn one_line_of_prices(text: &str, reading: &Reading) -> Read<Option<Sheet>> {
    let line = text.trim();
    if reading.role != Role::Prices || line.len() > MAX_LINE || line.contains(['\n', '\r']) {
        return Ok(None);
    }
    let list = MARKS.into_iter().chain([Separator::Spaces]).find_map(|separator| {
        // One comma may be a decimal mark.
        let fewest = if separator == COMMA && !line.contains(", ") { 3 } else { 2 };
        let row = sample(line, separator).pop()?;
        (row.width() >= fewest && row.cells().take(2).all(is_amount)).then_some(row)
    });
    let mut sheet = Sheet::of("item");
    for cell in list.iter().flat_map(Row::cells) {
        sheet.start_row(0).and_then(|()| sheet.put(0, cell))?;
    }
    Ok(list.map(|_| sheet))
}
