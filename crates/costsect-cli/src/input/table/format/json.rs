//! JSON and JSON Lines. Values are kept as they are written, so that `1.10` stays `1.10`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserializer as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::sheet::Sheet;
use crate::input::labels::Labels;
use crate::input::table::file::{MAX_COLUMNS, TOO_WIDE};
use crate::input::table::options::Read;
use crate::input::table::row::{Rows, is_duration, line_after, quoted, trimmed};

/// Objects within a row give columns such as `stats.time`, down to this depth.
const DEPTH: usize = 3;

/// Whether a text starts as JSON does, and not as a label such as `[linux] build` or `[1/5] a`.
pub fn opens(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix(['[', '{']) else { return false };
    let line = rest.lines().next().unwrap_or_default().trim();
    let is_numbers = line.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        && (!line.contains(']') || line.ends_with(']'));
    is_numbers || matches!(line, "" | "]" | "}") || line.starts_with(['"', '\'', '{', '['])
}

pub fn has_several_values(text: &str) -> bool {
    Deserializer::from_str(text).into_iter::<IgnoredAny>().take(2).flatten().count() == 2
}

/// A row for each item of an array, each member of an object, or each of several values.
pub fn read(text: &str) -> Read<Sheet> {
    let mut table =
        Builder { text, counted: 0, line: 1, sheet: Sheet::of("item"), columns: HashMap::new() };
    let mut values = Deserializer::from_str(text).into_iter::<&RawValue>().peekable();
    let mut is_first = true;
    while let Some(value) = values.next() {
        let value = value.map_err(malformed)?.get();
        if let Some(Err(error)) = values.next_if(Result::is_err) {
            return Err(malformed(error));
        } else if std::mem::take(&mut is_first) && values.peek().is_none() {
            for_each(value, &mut |name, item| table.add(name, item))?;
        } else {
            table.add(None, value)?;
        }
    }
    let mut headings = vec![String::new(); table.columns.len()];
    table.columns.into_iter().for_each(|(heading, column)| headings[column] = heading);
    // Arrays of cells may have a header among them, as a sheet does.
    if headings != [""] || table.sheet.len() == 0 {
        table.sheet.headings = Some(headings).filter(|headings| !headings.is_empty());
    } else {
        table.sheet.headings = Some(Vec::new());
    }
    Ok(table.sheet)
}

/// The items of an array of strings or numbers.
pub fn list(text: &str) -> Read<Labels> {
    let (sheet, mut labels) = (read(text)?, Labels::default());
    let is_flat = |headings: &Vec<String>| headings.is_empty() || headings == &["label"];
    sheet.scan(0, &mut |row| {
        if !sheet.headings.as_ref().is_some_and(is_flat) || row.cell(0).is_empty() {
            let fix = "give strings or numbers, or read a table with --costs";
            return Err(format!("{}: this is no label: {fix}", sheet.place(row.offset)));
        }
        labels.push(row.cell(0));
        Ok(true)
    })?;
    Ok(labels)
}

fn malformed(error: serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let fix = "fix it there, or have the program write JSON, as `npm view --json` does";
    format!("line {}: this is not valid JSON ({cause}): {fix}", error.line())
}

struct Builder<'a> {
    text: &'a str,
    /// How much of the text is above or on `line`.
    counted: usize,
    line: usize,
    sheet: Sheet,
    /// By heading. That of an array of bare prices is empty.
    columns: HashMap<String, usize>,
}

type Cells<'a> = Vec<(usize, Cow<'a, str>)>;

impl<'a> Builder<'a> {
    fn add(&mut self, name: Option<&'a str>, item: &'a str) -> Read<()> {
        let offset = name.unwrap_or(item).as_ptr().addr() - self.text.as_ptr().addr();
        self.line += line_after(&self.text[self.counted..offset]) - 1;
        self.counted = offset;
        self.sheet.start_row(self.line)?;
        let mut cells = self.cells(name, item).map_err(|cause| self.sheet.error(cause))?;
        cells.sort_by_key(|&(column, _)| column);
        cells.iter().try_for_each(|(column, text)| self.sheet.put(*column, text))
    }

    fn cells(&mut self, name: Option<&'a str>, item: &'a str) -> Read<Cells<'a>> {
        let (mut cells, first) = (Vec::new(), self.sheet.len() == 1);
        let is_lone = |heading| self.columns.len() == 1 && self.columns.contains_key(heading);
        let is_scalars = is_lone("") || is_lone("label");
        if let Some(name) = name {
            self.collect("label", name, 0, &mut cells)?;
        }
        match (item.as_bytes()[0], name) {
            (b'[', Some(name)) => {
                let name = quoted(&scalar(name)?);
                return Err(format!(
                    "{name} holds a list: if that is the table, take it out with jq"
                ));
            }
            (b'[', None) if self.columns.is_empty() => for_each(item, &mut |_, cell| {
                cells.push((cells.len(), scalar(cell)?));
                if cells.len() > MAX_COLUMNS { Err(TOO_WIDE.into()) } else { Ok(()) }
            })?,
            (b'{', _) if first || !(self.columns.is_empty() || is_lone_price(&self.columns)) => {
                self.collect("", item, DEPTH, &mut cells)?;
            }
            (b'[' | b'{', _) => return Err(UNLIKE.into()),
            (_, Some(_)) => self.collect("seconds", item, 0, &mut cells)?,
            (opening, None) if first => {
                let is_label = opening == b'"' && !is_duration(&scalar(item)?);
                self.collect(if is_label { "label" } else { "" }, item, 0, &mut cells)?;
            }
            _ if is_scalars => cells.push((0, scalar(item)?)),
            _ => return Err(UNLIKE.into()),
        }
        Ok(cells)
    }

    /// Adds a value's cell, or those of its members. Lists within a row are left out.
    fn collect(
        &mut self,
        heading: &str,
        value: &'a str,
        depth: usize,
        cells: &mut Cells<'a>,
    ) -> Read<()> {
        if value.starts_with('{') && depth > 0 {
            return for_each(value, &mut |name, member| {
                let name = scalar(name.unwrap_or_default())?;
                let name = if depth == DEPTH { name } else { format!("{heading}.{name}").into() };
                self.collect(&name, member, depth - 1, cells)
            });
        } else if !value.starts_with(['[', '{']) {
            let (known, next) = (self.columns.get(heading).copied(), self.columns.len());
            let column =
                known.unwrap_or_else(|| *self.columns.entry(heading.into()).or_insert(next));
            cells.push((column, scalar(value)?));
        }
        if cells.len() > MAX_COLUMNS || heading.len() > 1 << 10 {
            Err(TOO_WIDE.into())
        } else {
            Ok(())
        }
    }
}

const UNLIKE: &str = "it is not of the same kind as the items above: make them all alike";

fn is_lone_price(columns: &HashMap<String, usize>) -> bool {
    columns.len() == 1 && columns.contains_key("")
}

/// The text of a string, or any other value as it is written.
fn scalar(value: &str) -> Read<Cow<'_, str>> {
    Ok(match value.strip_prefix('"') {
        Some(_) if value.contains('\\') => serde_json::from_str::<String>(value)
            .map_err(|_| format!("{} has half of a character: fix its \\u", quoted(value)))?
            .into(),
        Some(rest) => trimmed(&rest[..rest.len() - 1]).into(),
        None => if value == "null" { "" } else { value }.into(),
    })
}

type Each<'a, 'b> = &'b mut dyn FnMut(Option<&'a str>, &'a str) -> Read<()>;

/// Goes through a valid array or object, without holding its items or merging equal names.
fn for_each<'a>(value: &'a str, each: Each<'a, '_>) -> Read<()> {
    struct Items<'a, 'b>(Each<'a, 'b>, &'b mut Read<()>);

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
    outcome.and(parsed.map_err(malformed))
}
