//! Reading a journal, and telling a line that was cut short from one that was damaged.

use serde::Deserialize;

use super::{Event, FORMAT, Start, VERSION};

/// The line that follows one which was cut short.
pub const TORN: &str = "{\"event\":\"torn\"}\n";

pub struct Contents {
    pub start: Start,
    pub events: Vec<Event>,
    /// Whether it ends in a line that was cut short.
    pub is_torn: bool,
}

/// All that the first line of every version has in common.
#[derive(Deserialize)]
struct Signature {
    format: String,
    version: u64,
}

pub fn parse(bytes: &[u8]) -> Result<Contents, String> {
    // An editor may have added a byte order mark.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).zip(1..);
    let mut lines = lines.filter(|(line, _)| !line.is_empty());
    let start = parse_start(lines.next().map_or(&[], |(line, _)| line))?;

    let damaged = |number, cause| format!("line {number} is damaged ({cause}): mend or delete it");
    let mut events = Vec::new();
    let mut torn = None;
    for (line, number) in lines {
        match (serde_json::from_slice(line), torn) {
            (Ok(Event::Torn), _) => torn = None,
            // A second crash may have cut short the very mark of the first.
            (Err(_), Some(_)) if is_part_of_mark(line) => {}
            (_, Some(number)) => return Err(damaged(number, "it is not JSON".into())),
            (Ok(Event::Probe(probe)), _) if !(0.0..1e12).contains(&probe.seconds) => {
                return Err(damaged(number, "the time is impossible".into()));
            }
            (Ok(event), _) => events.push(event),
            (Err(error), _) if error.is_data() => return Err(damaged(number, cause(&error))),
            (Err(_), _) => torn = Some(number),
        }
    }
    Ok(Contents { start, events, is_torn: torn.is_some() })
}

/// A power cut can leave zeros in place of what was written.
fn is_part_of_mark(line: &[u8]) -> bool {
    line.split(|&byte| byte == 0).next().is_some_and(|part| TORN.as_bytes().starts_with(part))
}

fn parse_start(line: &[u8]) -> Result<Start, String> {
    let damaged = |error| format!("the journal's first line is damaged ({})", cause(&error));
    match serde_json::from_slice::<Signature>(line) {
        Ok(Signature { format, version: VERSION }) if format == FORMAT => {
            serde_json::from_slice(line).map_err(damaged)
        }
        Ok(Signature { format, version }) if format == FORMAT => Err(format!(
            "it has format version {version}, and this costsect reads version {VERSION}: upgrade"
        )),
        Err(error) if looks_like_start(line) => Err(damaged(error)),
        _ => Err("it does not start as a costsect journal does".into()),
    }
}

pub fn looks_like_start(line: &[u8]) -> bool {
    String::from_utf8_lossy(&line[..line.len().min(64)]).contains(FORMAT)
}

/// Each line is parsed by itself, so the parser's own line number would mislead.
fn cause(error: &serde_json::Error) -> String {
    error.to_string().replace(" at line 1 column ", " at column ")
}
