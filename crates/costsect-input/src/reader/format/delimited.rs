//! CSV and its kin.

use crate::reader::limits::{MAX_LINE, TOO_LONG};
use crate::reader::options::{Parsed, Separator};
use crate::reader::row::{Form, Row, Rows, is_padding, line_after};

/// About how many bytes a thread reads at a time.
const PIECE: usize = if cfg!(test) { 16 } else { 1 << 18 };

pub struct Delimited {
    text: String,
    separator: Separator,
    /// Where a quote opens that is never closed.
    stray_quote: Option<usize>,
    has_multiline_cells: bool,
}

/// What a first line such as `sep=;` tells Excel.
pub fn declared_separator(text: &str) -> Option<Separator> {
    let (key, rest) = text.strip_prefix('"').unwrap_or(text).split_at_checked("sep=".len())?;
    rest.get(..1).filter(|_| key.eq_ignore_ascii_case("sep="))?.parse().ok()
}

impl Delimited {
    pub fn new(mut text: String, separator: Separator) -> Delimited {
        if declared_separator(&text).is_some() {
            text.drain(..text.find(['\n', '\r']).unwrap_or(text.len()));
        }
        let mut delimited =
            Delimited { text, separator, stray_quote: None, has_multiline_cells: false };
        delimited.stray_quote = delimited.straighten_quotes();
        delimited
    }

    fn delimiter(&self) -> u8 {
        match self.separator {
            Separator::Mark(mark) => mark,
            Separator::Spaces => b' ',
            // No text has this byte.
            Separator::None => 0xFF,
        }
    }

    /// The `csv` crate sees no quote behind a space, drops the quotes of `"so" called`, and lets
    /// one that is never closed swallow the rows below. This fixes the first two, and finds the last.
    fn straighten_quotes(&mut self) -> Option<usize> {
        let (text, ends) = (&self.text, [self.delimiter(), b'\n', b'\r']);
        let pads = |c: char| is_padding(c) && !(c.is_ascii() && ends.contains(&(c as u8)));
        let is_end = |byte: Option<u8>| byte.is_none_or(|byte| ends.contains(&byte));
        let mut quotes = memchr::memchr_iter(b'"', text.as_bytes()).peekable();
        let (mut fixed, mut copied, mut stray) = (String::new(), 0, None);
        while let Some(opening) = quotes.next() {
            let start = text[..opening].trim_end_matches(pads).len();
            if !is_end(text[..start].bytes().next_back()) {
                continue;
            }
            let mut closing = quotes.next();
            while closing.is_some_and(|quote| quotes.next_if_eq(&(quote + 1)).is_some()) {
                closing = quotes.next();
            }
            let inside = &text.as_bytes()[opening..closing.unwrap_or(opening)];
            let is_multiline = memchr::memchr2(b'\n', b'\r', inside).is_some();
            self.has_multiline_cells |= is_multiline;
            let padding = match closing {
                Some(end) if is_end(text[end + 1..].trim_start_matches(pads).bytes().next()) => "",
                Some(_) if !is_multiline => " ",
                _ => {
                    stray = Some(fixed.len() + opening - copied);
                    break;
                }
            };
            if padding.len() != opening - start {
                fixed.extend([&text[copied..start], padding]);
                copied = opening;
            }
        }
        self.text.replace_range(..copied, &fixed);
        stray
    }
}

impl Rows for Delimited {
    fn scan(&self, from: usize, visit: &mut dyn FnMut(&Row) -> Parsed<bool>) -> Parsed<()> {
        let (bytes, mut row) = (self.text.as_bytes(), Row { end: from, ..Row::default() });
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).delimiter(self.delimiter());
        let (mut reader, mut words) = (reader.from_reader(&bytes[from..]), row.record.clone());
        while reader.read_record(&mut row.record).map_err(|error| error.to_string())? {
            let blank = bytes[row.end..].iter().take_while(|&&byte| byte == b'\n' || byte == b'\r');
            row.offset = row.end + blank.count();
            row.end = from + reader.position().byte() as usize;
            row.end += usize::from(bytes[row.end - 1..].starts_with(b"\r\n"));
            if let Some(quote) = self.stray_quote.filter(|&quote| quote < row.end) {
                let fix = "close it, and double any quote within a cell";
                return Err(format!("{}: a quote is never closed: {fix}", self.place(quote)).into());
            } else if row.end - row.offset > MAX_LINE + 1 {
                return Err(format!("{}: {TOO_LONG}", self.place(row.offset)).into());
            } else if self.separator == Separator::Spaces {
                words.clear();
                words.extend(row.cells().filter(|cell| !cell.is_empty()));
                std::mem::swap(&mut row.record, &mut words);
            }
            // `#12` is a label. In a lone column, `""` is how a missing value is written.
            let (first, is_quoted) = (row.cell(0), bytes[row.offset] == b'"');
            let is_blank = first.is_empty() && row.cells().all(str::is_empty);
            row.is_comment = !is_quoted && matches!(first.as_bytes(), [b'#'] | [b'#', b' ', ..]);
            if (!is_blank || (is_quoted && row.width() == 1)) && !visit(&row)? {
                break;
            }
        }
        Ok(())
    }

    fn place(&self, offset: usize) -> String {
        format!("line {}", line_after(&self.text[..offset]))
    }

    fn piece_starts(&self, from: usize) -> Vec<usize> {
        let next = |&start: &usize| {
            let rest = self.text.as_bytes().get(start + PIECE..)?;
            Some(start + PIECE + memchr::memchr(b'\n', rest)? + 1)
        };
        let most = if self.has_multiline_cells { 1 } else { usize::MAX };
        std::iter::successors(Some(from), next).take(most).collect()
    }

    fn form(&self) -> Form<'_> {
        Form::Text(&self.text, self.separator)
    }
}
