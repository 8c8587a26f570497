//! The names of the candidates.

use std::collections::BTreeMap;
use std::ops::Range;

/// A label for each row, or for none. There may be millions, of which few are ever shown, so
/// they stay where they are in the text of the table.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    text: String,
    /// The limit on the size of a table keeps these within 32 bits.
    spans: Vec<Range<u32>>,
    /// The labels that differ from their text, by where that starts.
    unescaped: BTreeMap<u32, String>,
}

impl Labels {
    /// The label of a row, counted from 1, as the user wrote it: escape it for wherever it goes.
    pub fn get(&self, position: u64) -> Option<&str> {
        let span = self.spans.get(usize::try_from(position.checked_sub(1)?).ok()?)?;
        let written = || &self.text[span.start as usize..span.end as usize];
        (!span.is_empty())
            .then(|| self.unescaped.get(&span.start).map_or_else(written, String::as_str))
    }

    /// Each row's label. That of a row without one is empty.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.spans.len()).map(|row| self.get(row as u64 + 1).unwrap_or_default())
    }

    /// Adds the label at `span` of a text that is [attached](Labels::attach) later.
    #[inline]
    pub(super) fn push(&mut self, span: Range<usize>, unescaped: Option<String>) {
        self.spans.push(span.start as u32..span.end as u32);
        if let Some(label) = unescaped {
            self.unescaped.insert(span.start as u32, label);
        }
    }

    pub(super) fn append(&mut self, mut later: Labels) {
        self.spans.append(&mut later.spans);
        self.unescaped.append(&mut later.unescaped);
    }

    pub(super) fn attach(&mut self, text: String) {
        if !self.spans.is_empty() {
            self.text = text;
        }
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.spans.truncate(rows);
    }
}
