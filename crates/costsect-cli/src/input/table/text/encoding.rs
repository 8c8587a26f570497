//! From bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::input::table::Read;

/// How many bytes tell what kind of file this is.
const OPENING: usize = 1 << 10;
/// How many bytes tell its legacy encoding.
const EVIDENCE: usize = 1 << 18;

const RESAVE: &str = "save it as CSV in UTF-8, or as .xlsx";

const FOREIGN: [(&[u8], &str); 6] = [
    (b"\xD0\xCF\x11\xE0", "an old .xls workbook, or one with a password"),
    (b"\x1F\x8B", "a compressed file"),
    (b"%PDF-", "a PDF"),
    (b"<?xml", "XML"),
    (b"\xFF\xFE\0\0", "in UTF-32"),
    (b"\0\0\xFE\xFF", "in UTF-32"),
];

pub fn decode(bytes: Vec<u8>, warnings: &mut Vec<String>) -> Read<String> {
    if let Some((_, kind)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(format!("this is {kind}: {RESAVE}"));
    }
    let opening = &bytes[..bytes.len().min(OPENING)];
    let text = match Encoding::for_bom(&bytes).or_else(|| Some((unmarked_utf16(opening)?, 0))) {
        Some((encoding, mark)) => {
            let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
            let damaged =
                || format!("this is {}, but damaged or cut short: {RESAVE}", encoding.name());
            text.ok_or_else(damaged)?.into_owned()
        }
        None => String::from_utf8(bytes).unwrap_or_else(|error| {
            decode_legacy(error.as_bytes(), error.utf8_error().valid_up_to(), warnings)
        }),
    };
    match text.trim_start() {
        text if is_binary(text) => Err(format!("this is not text: {RESAVE}")),
        text if is_json(text) => Err(format!("this is JSON: {RESAVE}")),
        _ => Ok(text),
    }
}

/// Digits and separators leave every other byte zero.
fn unmarked_utf16(opening: &[u8]) -> Option<&'static Encoding> {
    let zeros = |side| opening.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    let is_high =
        |side: usize| 8 * zeros(side) > opening.len() && zeros(side) > 8 * zeros(1 - side);
    [(0, UTF_16BE), (1, UTF_16LE)].into_iter().find(|&(side, _)| is_high(side)).map(|found| found.1)
}

fn decode_legacy(bytes: &[u8], fault: usize, warnings: &mut Vec<String>) -> String {
    let line = memchr::memrchr2(b'\n', b'\r', &bytes[..fault]).unwrap_or(0);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let end = bytes.len().min(fault + EVIDENCE);
    detector.feed(&bytes[line..end], end == bytes.len());
    let encoding = detector.guess(None, Utf8Detection::Deny);
    warnings.push(format!(
        "this is not UTF-8, so it is read as {}: if labels look wrong, save it as UTF-8",
        encoding.name()
    ));
    encoding.decode_without_bom_handling(bytes).0.into_owned()
}

fn is_binary(text: &str) -> bool {
    let is_odd = |byte: &u8| byte.is_ascii_control() && !b"\0\t\n\r\x0C\x1A\x1B".contains(byte);
    text.bytes().take(OPENING).filter(is_odd).count() > 8
}

fn is_json(text: &str) -> bool {
    text.starts_with(['{', '[']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}
