//! JUnit XML: a row for each test case. Only XML's own five entities are ever expanded.

use std::collections::HashSet;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::sheet::Sheet;
use crate::table::options::Read;
use crate::table::row::line_after;

/// Every test repeats the names of the suites around it.
const MAX_SUITE_NAMES: usize = 1 << 12;

pub fn opens(text: &str) -> bool {
    ["<?xml", "<!", "<testsuite"].iter().any(|tag| text.starts_with(tag))
}

pub fn read(text: &str, first_line: usize) -> Read<Sheet> {
    let (mut reader, mut sheet) = (Reader::from_str(text), Sheet::of("test"));
    reader.config_mut().expand_empty_elements = true;
    // The names of the open suites, and the length that this had outside each open element.
    let (mut suites, mut outside) = (String::new(), Vec::new());
    let (mut line, mut counted, mut has_times) = (first_line, 0, false);
    loop {
        let offset = reader.buffer_position() as usize;
        let refuse = |cause: &dyn std::fmt::Display| {
            let line = first_line + line_after(&text[..offset]) - 1;
            format!("line {line}: this is not valid JUnit XML ({cause}): write the report again")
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
            suites += &joined(&get("name")?, "");
        } else if element.local_name().as_ref() == "testcase" {
            let (class, name, time) = (get("classname")?, get("name")?, get("time")?);
            let test = if class == name { name.clone() } else { joined(&class, &name) };
            line += line_after(&text[counted..offset]) - 1;
            (counted, has_times) = (offset, has_times || !time.is_empty());
            sheet.start_row(line)?;
            let cells = [&test, &format!("{suites}{test}"), &name, &time];
            cells.iter().enumerate().try_for_each(|(column, cell)| sheet.put(column, cell))?;
        }
    }
    // The names of the suites are left out of the label, unless it needs them.
    let mut seen = HashSet::with_capacity(sheet.len());
    let has_twins = !sheet.cells.iter().step_by(4).all(|test| seen.insert(test));
    let [short, long] = if has_twins { ["test", "label"] } else { ["label", "full name"] };
    let headings = [short, long, "name", "seconds"];
    sheet.headings = Some(headings[..if has_times { 4 } else { 3 }].into());
    Ok(sheet)
}

fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() { inner.into() } else { format!("{outer}.{inner}") }
}

/// A missing one is empty.
fn attribute(element: &BytesStart, name: &str) -> quick_xml::Result<String> {
    let Some(found) = element.try_get_attribute(name)? else { return Ok(String::new()) };
    Ok(found.normalized_value(XmlVersion::Implicit1_0)?.into())
}
