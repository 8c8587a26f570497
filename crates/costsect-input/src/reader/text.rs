//! From bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::limits::{MAX_BYTES, TOO_LARGE};
use super::options::{Context, Parsed};
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;
use crate::labels::Labels;

pub fn decode(bytes: Vec<u8>, context: &mut Context) -> Parsed<String> {
    // No library tells UTF-16 without its byte-order mark, which the manual promises to read.
    let wide = bytes.windows(4).step_by(2).take(512).find_map(|units| match units {
        [1..=255, 0, 1..=255, 0] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255] => Some(UTF_16BE),
        _ => None,
    });
    let mut text = match String::from_utf8(bytes) {
        Ok(text) if wide.is_none() => text,
        other => {
            let bytes = other.map_or_else(|error| error.into_bytes(), String::into_bytes);
            let known =
                wide.or(context.options.encoding.map(|it| it.0)).or_else(|| declared(&bytes));
            let (text, used, is_damaged) = known.unwrap_or_else(|| legacy(&bytes)).decode(&bytes);
            let name = used.name();
            if known.is_none() && ![UTF_8, UTF_16LE, UTF_16BE].contains(&used) {
                context.guessed_encoding = Some(name);
            } else if is_damaged {
                return Err(
                    format!("this is {name}, but damaged or cut short: save it as UTF-8").into()
                );
            }
            text.into_owned()
        }
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    let is_odd = |c: &char| c.is_ascii_control() && !"\t\n\r\x0C\x1B".contains(*c);
    let odd_within = |length| text.chars().take(length).filter(is_odd).count();
    if odd_within(4) > 0 || odd_within(1 << 10) > 8 {
        return Err("this is not text, but perhaps a compressed file or an old .xls workbook: \
                    save it as CSV in UTF-8, or as .xlsx"
            .into());
    }
    if text.len() > MAX_BYTES { Err(TOO_LARGE.into()) } else { Ok(text) }
}

/// A wrong guess at the encoding would garble the labels that are not ASCII.
pub fn check_labels(labels: &Labels, context: &mut Context) -> Parsed<()> {
    let Some(name) = context.guessed_encoding else { return Ok(()) };
    let Some(label) = labels.iter().find(|label| !label.is_ascii()) else { return Ok(()) };
    let text = format!("this is not UTF-8, and as {name} it has the label {}", quoted(label));
    context.refuse_guess_in_search(Message::new(text).hint(Hint::ChooseEncoding(name)))
}

/// The legacy encoding that XML names in its first line.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let name = declaration.split(|byte| b"\"'".contains(byte)).nth(3)?;
    Encoding::for_label(name).filter(|named| named.output_encoding() != UTF_8)
}

/// The detector is slow, so it gets only some of the lines that can tell it anything.
fn legacy(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    lines.take(5_000).for_each(|line| _ = detector.feed(line, false));
    detector.guess(None, Utf8Detection::Deny)
}
