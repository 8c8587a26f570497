//! Reading a journal, and telling a line that was cut short from one that was damaged.

use serde::Deserialize;

use super::{Event, FORMAT, Start, VERSION};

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
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let mut lines = bytes.split(|&byte| byte == b'\n').zip(1..);
    let start = parse_start(lines.next().map_or(&[], |(line, _)| line))?;

    let damaged = |number, cause| format!("line {number} is damaged ({cause}): mend or delete it");
    let mut events = Vec::new();
    let mut torn = None;
    for (line, number) in lines.filter(|(line, _)| !line.trim_ascii().is_empty()) {
        match (serde_json::from_slice(line), torn.take()) {
            (Ok(Event::Torn), _) => {}
            (Ok(Event::Probe(probe)), None) if !(0.0..1e12).contains(&probe.seconds) => {
                return Err(damaged(number, "the time is impossible".into()));
            }
            (Ok(event), None) => events.push(event),
            (Ok(_), Some((number, cause))) => return Err(damaged(number, cause)),
            (Err(error), _) if error.is_data() => return Err(damaged(number, error.to_string())),
            (Err(_), earlier) => torn = earlier.or(Some((number, "it is not JSON".into()))),
        }
    }
    Ok(Contents { start, events, is_torn: torn.is_some() })
}

fn parse_start(line: &[u8]) -> Result<Start, String> {
    match serde_json::from_slice::<Signature>(line).ok().filter(|found| found.format == FORMAT) {
        None => Err("it does not start as a costsect journal does".into()),
        Some(Signature { version: VERSION, .. }) => {
            serde_json::from_slice(line).map_err(|error| format!("line 1 is damaged ({error})"))
        }
        Some(Signature { version, .. }) => Err(format!(
            "it has format version {version}, and this costsect reads version {VERSION}: upgrade"
        )),
    }
}
