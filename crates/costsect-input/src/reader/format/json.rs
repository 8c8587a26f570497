//! JSON and JSON Lines. Values are kept as they are written, so that `1.10` stays `1.10`.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexSet;
use serde::de::{Deserializer as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::sheet::Sheet;
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;
use crate::reader::limits::{MAX_COLUMNS, TOO_WIDE};
use crate::reader::options::{Parsed, Role};
use crate::reader::row::{is_duration, line_after, trimmed};

/// Objects within a row give columns such as `stats.time`, down to this depth.
const DEPTH: u8 = 3;
const LONGEST_KEY: usize = 1 << 10;

/// Whether a text starts as JSON does, and not as a label such as `[linux] build` or `[1/5] a`.
pub fn opens(text: &str) -> bool {
    let Some(rest) = text.strip_prefix(['[', '{']) else {
        // Such as below a warning of the program that wrote it. The parser will point at that.
        return text.trim_end().ends_with("\n]") && text.lines().take(20).any(|line| line == "[");
    };
    let line = rest.lines().next().unwrap_or_default().trim();
    let is_numbers = line.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        && (!line.contains(']') || line.ends_with(']'));
    is_numbers || matches!(line, "" | "]" | "}") || line.starts_with(['"', '\'', '{', '['])
}

/// Whether a text is one array, or starts as one, and not a list of lines such as `[1]`.
pub fn opens_array(text: &str) -> bool {
    let values = || Deserializer::from_str(text).into_iter::<IgnoredAny>().take(2).flatten();
    opens(text) && !text.starts_with('{') && values().count() < 2
}

pub fn is_object(text: &str) -> bool {
    text.starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// A row for each item of an array, each member of an object, or each of several values.
pub fn read(text: &str, line: usize, role: Role) -> Parsed<Sheet> {
    let (sheet, headings) = (Sheet::of("item"), IndexSet::new());
    let mut table = Builder { text, role, counted: 0, line, shape: None, headings, sheet };
    let malformed = |error| malformed(error, line);
    let mut values = Deserializer::from_str(text).into_iter::<&RawValue>().peekable();
    while let Some(value) = values.next() {
        let value = value.map_err(malformed)?.get();
        if let Some(Err(error)) = values.next_if(Result::is_err) {
            return Err(malformed(error));
        } else if table.shape.is_none() && values.peek().is_none() {
            for_each(value, &mut |name, item| table.add(name, item))?;
        } else {
            table.add(None, value)?;
        }
    }
    // Arrays of cells may have a header among them, as a workbook does.
    let headings = (table.shape != Some(b'[')).then(|| table.headings.iter().collect());
    table.sheet.headings = headings;
    Ok(table.sheet)
}

fn malformed(error: serde_json::Error, first_line: usize) -> Message {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let fix = "fix it there, or have the program write JSON, as `npm view --json` does";
    format!("line {}: this is not valid JSON ({cause}): {fix}", first_line + error.line() - 1)
        .into()
}

struct Builder<'a> {
    text: &'a str,
    role: Role,
    /// The offset of the last row, and its line.
    counted: usize,
    line: usize,
    /// The bracket with which every item opens, or zero.
    shape: Option<u8>,
    headings: IndexSet<String>,
    sheet: Sheet,
}

type Cells<'a> = Vec<(usize, Cow<'a, str>)>;

impl<'a> Builder<'a> {
    fn add(&mut self, name: Option<&'a str>, item: &'a str) -> Parsed<()> {
        let offset = name.unwrap_or(item).as_ptr().addr() - self.text.as_ptr().addr();
        self.line += line_after(&self.text[self.counted..offset]) - 1;
        self.counted = offset;
        self.sheet.start_row(self.line)?;
        let mut cells = self.cells(name, item).map_err(|cause| self.sheet.error(cause))?;
        cells.sort_by_key(|&(column, _)| column);
        cells.iter().try_for_each(|(column, text)| self.sheet.put(*column, text))
    }

    fn cells(&mut self, name: Option<&'a str>, item: &'a str) -> Parsed<Cells<'a>> {
        let shape = item.bytes().next().filter(|byte| b"[{".contains(byte)).unwrap_or(0);
        if self.role == Role::List && (shape != 0 || scalar(item)?.is_empty()) {
            return Err(
                Message::new("this is no label: give strings or numbers").hint(Hint::ReadAsTable)
            );
        } else if let (b'[', Some(name)) = (shape, name) {
            let name = quoted(&scalar(name)?);
            return Err(
                format!("{name} holds a list: if that is the table, take it out with jq").into()
            );
        } else if shape != *self.shape.get_or_insert(shape) {
            return Err("it is not of the same kind as the items above: make them all alike".into());
        }
        let mut cells = Vec::new();
        name.map_or(Ok(()), |name| self.collect("label", name, 0, &mut cells))?;
        match shape {
            b'[' => for_each(item, &mut |_, cell| push(&mut cells, None, cell))?,
            b'{' => self.collect("", item, DEPTH, &mut cells)?,
            _ if name.is_some() => self.collect("seconds", item, 0, &mut cells)?,
            _ if self.headings.is_empty() => {
                let is_price = !item.starts_with('"') || is_duration(&scalar(item)?);
                let heading = if is_price && self.role == Role::Prices { "cost" } else { "label" };
                self.collect(heading, item, 0, &mut cells)?;
            }
            _ => push(&mut cells, None, item)?,
        }
        Ok(cells)
    }

    /// Adds the cell of a value, or those of its members. Lists within a row are left out.
    fn collect(
        &mut self,
        key: &str,
        value: &'a str,
        depth: u8,
        cells: &mut Cells<'a>,
    ) -> Parsed<()> {
        if key.len() > LONGEST_KEY {
            return Err(format!(
                "the key {} is over the limit of {LONGEST_KEY} bytes",
                quoted(key)
            )
            .into());
        } else if !value.starts_with(['[', '{']) {
            let known = self.headings.get_index_of(key);
            return push(
                cells,
                known.or_else(|| Some(self.headings.insert_full(key.into()).0)),
                value,
            );
        } else if value.starts_with('[') || depth == 0 {
            return Ok(());
        }
        for_each(value, &mut |name, member| {
            let name = scalar(name.unwrap_or_default())?;
            let name = if depth == DEPTH { name } else { format!("{key}.{name}").into() };
            self.collect(&name, member, depth - 1, cells)
        })
    }
}

/// Without a column, the cell takes the next one.
fn push<'a>(cells: &mut Cells<'a>, column: Option<usize>, value: &'a str) -> Parsed<()> {
    cells.push((column.unwrap_or(cells.len()), scalar(value)?));
    if cells.len() > MAX_COLUMNS { Err(TOO_WIDE.into()) } else { Ok(()) }
}

/// The text of a string, or any other value as it is written.
fn scalar(value: &str) -> Parsed<Cow<'_, str>> {
    Ok(match value.strip_prefix('"') {
        Some(_) if value.contains('\\') => serde_json::from_str::<String>(value)
            .map_err(|_| format!("{} has half of a character: fix its \\u", quoted(value)))?
            .into(),
        Some(rest) => trimmed(&rest[..rest.len() - 1]).into(),
        None => if value == "null" { "" } else { value }.into(),
    })
}

type Each<'a, 'b> = &'b mut dyn FnMut(Option<&'a str>, &'a str) -> Parsed<()>;

/// Goes through a valid array or object, without holding its items or merging equal names.
fn for_each<'a>(value: &'a str, each: Each<'a, '_>) -> Parsed<()> {
    struct Items<'a, 'b>(Each<'a, 'b>, &'b mut Parsed<()>);

    impl<'a> Visitor<'a> for Items<'a, '_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an array or an object")
        }

        fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
            while let (Ok(()), Some(item)) = (&self.1, items.next_element::<&RawValue>()?) {
                *self.1 = self.0(None, item.get());
            }
            Ok(())
        }

        fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<(), A::Error> {
            while let (Ok(()), Some((name, item))) =
                (&self.1, members.next_entry::<&RawValue, &RawValue>()?)
            {
                *self.1 = self.0(Some(name.get()), item.get());
            }
            Ok(())
        }
    }

    let mut outcome = Ok(());
    let parsed = Deserializer::from_str(value).deserialize_any(Items(each, &mut outcome));
    outcome.and(parsed.map_err(|error| error.to_string().into()))
}
