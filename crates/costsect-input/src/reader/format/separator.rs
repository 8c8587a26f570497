//! What separates the cells of a row.
//!
//! Counting marks is not enough: a table may have titles, no header, decimal commas, or only spaces
//! between its columns. So the rule looks for the mark that sets an amount apart.

use super::delimited::Delimited;
use super::sheet::Sheet;
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;
use crate::labels::hash;
use crate::number::Notation;
use crate::reader::layout::{is_distinct, is_own};
use crate::reader::limits::MAX_LINE;
use crate::reader::options::{Context, Parsed, Role, Separator};
use crate::reader::row::{Row, Rows, SAMPLED_ROWS, is_amount, is_duration};
use crate::reader::version::is_series;

const COMMA: Separator = Separator::Mark(b',');
/// The later ones are likelier to occur within a cell, so the earlier ones win a tie.
const MARKS: [Separator; 4] =
    [Separator::Mark(b'\t'), Separator::Mark(b';'), Separator::Mark(b'|'), COMMA];

/// The first rows of a text, as one separator splits them.
struct Split {
    separator: Separator,
    rows: Vec<Row>,
    /// How many rows are split with an amount set apart, and how many are split at all.
    score: (usize, usize),
    has_header: bool,
}

impl Split {
    fn new(text: &str, separator: Separator) -> Split {
        let rows = Delimited::new(text.into(), separator).sample().0;
        let split = || rows.iter().filter(|row| row.width() > 1 && !row.is_comment);
        let score = (split().filter(|row| row.has_amount()).count(), split().count());
        let has_header = split().next().is_some_and(|row| row.cells().any(is_own));
        Split { separator, rows, score, has_header }
    }
}

/// The mark with the best score, if it sets an amount apart, or splits the header or two rows in
/// three. Failing that, spaces, if they set an amount apart in half of the rows.
pub fn detect(text: &str, context: &mut Context) -> Parsed<Separator> {
    let mut filled = text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric));
    let beyond = filled.nth(5 * SAMPLED_ROWS).map(|line| line.as_ptr().addr());
    let text = beyond.map_or(text, |line| &text[..line - text.as_ptr().addr()]);
    let lines = Lines::new(text, context);
    let prices = if context.role == Role::Prices { lines.amounts } else { 0 };
    let fits = |Split { rows, score: (priced, split), has_header, .. }: &Split| match lines.is_log {
        true => *priced == rows.len(),
        false => {
            *priced >= prices.max(1)
                || 3 * split >= 2 * rows.len().max(1)
                || (prices == 0 && *has_header)
        }
    };
    let marks = MARKS.into_iter().rev().map(|mark| Split::new(text, mark)).filter(fits);
    let words = Split::new(text, Separator::Spaces);
    match marks.max_by_key(|split| split.score) {
        Some(best) if best.separator != COMMA => Ok(best.separator),
        // Columns that are lined up may have decimal commas in them.
        Some(best) if !(lines.is_aligned && words.score > best.score) => {
            match prices >= best.score.0.max(1) {
                true => lines.comma_or_none(&best, context),
                false => Ok(COMMA),
            }
        }
        best => lines.spaces_or(best.map(|_| COMMA), &words, context),
    }
}

/// The first lines, each whole.
struct Lines {
    source: Delimited,
    rows: Vec<Row>,
    /// How many are an amount and no more.
    amounts: usize,
    is_aligned: bool,
    /// The subjects in `git log --oneline` may have any mark in them.
    is_log: bool,
}

impl Lines {
    fn new(text: &str, context: &Context) -> Lines {
        let source = Delimited::new(text.into(), Separator::None);
        let rows = source.sample().0;
        let all = |is_so: fn(&str) -> bool| rows.iter().all(|line| is_so(line.cell(0)));
        let is_commit =
            |line: &str| hash(line).is_some_and(|hash| line[hash.len()..].starts_with(' '));
        let (is_aligned, is_log) =
            (all(|line| line.contains("  ")), all(is_commit) && !context.needs_prices());
        let amounts = rows.iter().filter(|line| line.has_amount()).count();
        Lines { source, rows, amounts, is_aligned, is_log }
    }

    fn doubt(&self, index: usize, text: &str) -> Message {
        let line = &self.rows[index];
        let text = format!("{} {text}", quoted(line.cell(0)));
        Message::new(text).at(self.source.place(line.offset)).hint(Hint::ChooseSeparator)
    }

    /// Lines such as `1,5` are two cells, or one number.
    fn comma_or_none(&self, split: &Split, context: &Context) -> Parsed<Separator> {
        // Labels never repeat or group their digits, and no price is written `05`.
        let is_number = |row: &Row| {
            matches!(row.cell(1).as_bytes(), [b'0', b'0'..=b'9', ..]) || row.cell(0).contains('.')
        };
        let has_comma = |line: &Row| line.cell(0).contains(',');
        let is_decimal = context.options.decimal_mark == Some(Notation::Comma);
        match self.rows.iter().position(Row::has_amount).unwrap_or_default() {
            first @ 1.. if has_comma(&self.rows[first - 1]) => return Ok(COMMA),
            0 if context.options.named_columns().next().is_some() => return Ok(COMMA),
            first if first > 0 || is_decimal || !self.rows.iter().all(has_comma) => {}
            _ if !is_distinct(&split.rows, 0) || split.rows.iter().any(is_number) => {}
            _ => {
                let text =
                    "could be one number or two cells: add a header, such as cost or label,cost";
                return Err(self.doubt(0, text));
            }
        }
        Ok(Separator::None)
    }

    /// Labels have spaces in them too, so a line that makes sense both whole and split is refused.
    fn spaces_or(
        &self,
        mark: Option<Separator>,
        words: &Split,
        context: &mut Context,
    ) -> Parsed<Separator> {
        let rows = &words.rows;
        let is_priced = words.score.0 > self.amounts && 2 * words.score.0 >= rows.len();
        if is_priced && (words.has_header || context.needs_prices()) {
            return Ok(Separator::Spaces);
        }
        let could_be_split = mark.is_none() && !self.is_log && self.amounts == 0;
        if is_priced && self.is_regular(rows) {
            let has_bare_number = rows[0].has_amount() && !rows[0].cells().any(is_duration);
            let has_formula = context.formulas.has_price();
            if !has_formula && !has_bare_number {
                return Ok(Separator::Spaces);
            } else if !has_formula || could_be_split {
                return Err(self.doubt(0, "could be one label, or a label and a price"));
            }
        }
        let has_several = |row: &Row| row.width() > 1 && is_series(&Vec::from_iter(row.cells()));
        match rows.iter().take(self.rows.len()).position(has_several) {
            Some(index) if could_be_split => Err(self.doubt(
                index,
                "could be one label or several: give each candidate a line of its own",
            )),
            _ => Ok(mark.unwrap_or(Separator::None)),
        }
    }

    /// Whether words stand in columns, one of which could name the rows, as `step 1` could not.
    fn is_regular(&self, rows: &[Row]) -> bool {
        let (width, last) = (rows[0].width(), &rows[rows.len() - 1]);
        let price = (0..width).rfind(|&column| is_amount(last.cell(column)));
        let is_timed = rows.iter().all(|row| is_duration(row.cell(width - 1)));
        rows.iter().all(|row| row.width() == width)
            && (0..width).any(|column| Some(column) != price && is_distinct(rows, column))
            && (!self.is_log || width == 2 || is_timed)
    }
}

/// `3 1 4 1 5` or `3,1,4,1,5`, as a column.
pub fn one_line_of_prices(text: &str, context: &Context) -> Parsed<Option<Sheet>> {
    let line = text.trim();
    if context.role != Role::Prices || line.len() > MAX_LINE || line.contains(['\n', '\r']) {
        return Ok(None);
    }
    let list = MARKS.into_iter().chain([Separator::Spaces]).find_map(|separator| {
        // One comma may be a decimal mark.
        let fewest = if separator == COMMA && !line.contains(", ") { 3 } else { 2 };
        let row = Split::new(line, separator).rows.pop()?;
        (row.width() >= fewest && row.cells().take(2).all(is_amount)).then_some(row)
    });
    let mut sheet = Sheet::of("item");
    for cell in list.iter().flat_map(Row::cells) {
        sheet.start_row(0).and_then(|()| sheet.put(0, cell))?;
    }
    Ok(list.map(|_| sheet))
}
