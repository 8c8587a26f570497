//! JUnit XML: a row for each test case. Only XML's own five entities are ever expanded.

use std::collections::{HashMap, HashSet};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::sheet::Sheet;
use crate::column::Column;
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::{ColumnName, ColumnRole, Hint};
use crate::number::Amount;
use crate::quantity::Quantity;
use crate::reader::options::{Context, Parsed, Role};
use crate::reader::row::line_after;
use crate::table::Table;

/// Every test repeats the names of the suites around it.
const MAX_SUITE_NAMES: usize = 1 << 12;

pub fn opens(text: &str) -> bool {
    ["<?xml", "<!", "<testsuite"].iter().any(|tag| text.starts_with(tag))
}

pub fn read(text: &str, first_line: usize, context: &Context) -> Parsed<Sheet> {
    let (mut reader, mut sheet) = (Reader::from_str(text), Sheet::of("test"));
    reader.config_mut().expand_empty_elements = true;
    // The names of the open suites, and the length that this had outside each open element.
    let (mut suites, mut outside) = (String::new(), Vec::new());
    let (mut line, mut counted, mut has_times) = (first_line, 0, false);
    // A search hands the labels back to the test runner, and pytest takes only its own IDs.
    let wants_ids = context.role == Role::Labels && context.options.label_column.is_none();
    let mut is_pytest = false;
    loop {
        let offset = reader.buffer_position() as usize;
        let refuse = |cause: &dyn std::fmt::Display| {
            let line = first_line + line_after(&text[..offset]) - 1;
            Message::new(format_args!(
                "line {line}: this is not valid JUnit XML ({cause}): write the report again"
            ))
        };
        let element = match reader.read_event().map_err(|error| refuse(&error))? {
            Event::Start(element) => element,
            Event::End(_) => {
                suites.truncate(outside.pop().unwrap_or(0));
                continue;
            }
            Event::Eof if !outside.is_empty() => return Err(refuse(&"it is cut short")),
            Event::Eof if sheet.len() == 0 => return Err(refuse(&"it has no <testcase>")),
            Event::Eof => break,
            _ => continue,
        };
        outside.push(suites.len());
        let get = |name| attribute(&element, name).map_err(|error| refuse(&error));
        if suites.len() + outside.len() > MAX_SUITE_NAMES {
            return Err(refuse(&"it is nested too deep"));
        } else if element.local_name().as_ref() == "testsuite" {
            let name = get("name")?;
            is_pytest = name == "pytest";
            suites += &joined(&name, "");
        } else if element.local_name().as_ref() == "testcase" {
            let (class, name, time) = (get("classname")?, get("name")?, get("time")?);
            line += line_after(&text[counted..offset]) - 1;
            (counted, has_times) = (offset, has_times || !time.is_empty());
            sheet.start_row(line)?;
            let dotted = if class == name { name.clone() } else { joined(&class, &name) };
            let test = if is_pytest && wants_ids {
                pytest_id(&class, &name, &get("file")?)
                    .ok_or_else(|| sheet.error(no_id(&dotted)))?
            } else {
                dotted
            };
            let cells = [&test, &format!("{suites}{test}"), &name, &time];
            cells.iter().enumerate().try_for_each(|(column, cell)| sheet.put(column, cell))?;
        }
    }
    // The names of the suites are left out of the label, unless they tell some tests apart.
    let distinct =
        |column| HashSet::<_>::from_iter(sheet.cells.iter().skip(column).step_by(4)).len();
    let tests = distinct(0);
    let needs_suites = tests < sheet.len() && tests < distinct(1);
    let [short, long] = if needs_suites { ["test", "label"] } else { ["label", "full name"] };
    let headings = [short, long, "name", "seconds"];
    sheet.headings = Some(headings[..if has_times { 4 } else { 3 }].into());
    Ok(sheet)
}

/// Undoes what pytest did to `tests/test_a.py::TestB::test_c`, if it is clear where the file's
/// path ends. Only its older format of report has `file`.
fn pytest_id(class: &str, name: &str, file: &str) -> Option<String> {
    // A module that was skipped whole has no class, and its path for a name.
    let (dotted, name) = if class.is_empty() { (name, None) } else { (class, Some(name)) };
    let stem = file.strip_suffix(".py").map(|stem| stem.replace(['/', '\\'], "."));
    let (path, classes) = match stem.and_then(|stem| dotted.strip_prefix(&stem)) {
        Some(rest) if rest.is_empty() || rest.starts_with('.') => (file.to_owned(), rest),
        _ => {
            let parts: Vec<&str> = dotted.split('.').collect();
            let module = parts.iter().rposition(|part| !part.starts_with(char::is_uppercase))?;
            if !parts[module].starts_with("test") && !parts[module].ends_with("_test") {
                return None;
            }
            let path = parts[..=module].join("/");
            (format!("{path}.py"), &dotted[path.len()..])
        }
    };
    let name = name.map(|name| format!("::{name}")).unwrap_or_default();
    Some(format!("{path}{}{name}", classes.replace('.', "::")))
}

fn no_id(dotted: &str) -> Message {
    let text =
        "does not show the ID that pytest takes: list the tests with `pytest --collect-only -q`";
    let among = [(1, "label"), (3, "name")]
        .map(|(number, heading)| ColumnName { number, heading: heading.into() });
    Message::new(format_args!("{} {text}", quoted(dotted)))
        .hint(Hint::ChooseColumn { role: ColumnRole::Label, among: among.into() })
}

/// A test runner that is given a name runs every test of that name, so those are one candidate.
/// It stands where the first of them did, and costs what they all do.
pub fn merge_repeated_tests(table: &mut Table) {
    let mut merged_rows = HashMap::new();
    let merged_row = |label| {
        let next = merged_rows.len();
        *merged_rows.entry(label).or_insert(next)
    };
    let targets: Vec<usize> = table.labels.iter().map(merged_row).collect();
    let count = merged_rows.len();
    if count == targets.len() {
        return;
    }
    let mut labels = vec![""; count];
    targets.iter().zip(table.labels.iter()).for_each(|(&target, label)| labels[target] = label);
    (table.row_count, table.labels) = (count, labels.into_iter().collect());
    for quantity in Quantity::ALL {
        let column = &mut table.amounts[quantity];
        let mut sums: Vec<Option<Amount>> = vec![None; if column.is_empty() { 0 } else { count }];
        for (&target, amount) in targets.iter().zip(column.iter()) {
            let add = |a: Amount, b: Amount| Amount { size: a.size.plus(b.size), ..a };
            sums[target] = sums[target].into_iter().chain(amount).reduce(add);
        }
        *column = Column::from_iter(sums);
    }
}

fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() { inner.into() } else { format!("{outer}.{inner}") }
}

/// A missing one is empty.
fn attribute(element: &BytesStart, name: &str) -> quick_xml::Result<String> {
    let Some(found) = element.try_get_attribute(name)? else { return Ok(String::new()) };
    Ok(found.normalized_value(XmlVersion::Implicit1_0)?.into())
}
