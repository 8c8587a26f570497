//! A number and its unit, as programs print them.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::unit::{MeasureUnit, is_among, seconds};
use super::{Measurement, MeasurementError};

/// A number that starts a word: `-1.5e3`, `1,234`, `1:02.5`, or the `1m2.5` of `1m2.5s`. It takes
/// in all the digits, points and commas that belong together, so that `1.2.3` is refused rather
/// than read as 3.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?P<sign> [-−] )?
        (?: \b (?i: nan | inf | infinity ) \b
          | (?: \b (?P<larger> (?: \d+ (?: h | min | m ) \x20? )* ) (?P<whole> \d+ ) | \B (?P<point> \.\d+ ) )
            (?: [.,:]\d+ )* (?: [eE][-+]?\d+ )?
        )";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Words that follow a number in a sentence, and are not its unit.
const NOT_UNITS: &str = "a after and as at but by for from in is of on or over than to was with";

/// The last number within a stretch of `text`. Its unit may lie past the stretch.
///
/// A pattern has matched `matched_after` more bytes there, and a word among those counts as the
/// unit only if it is not a plain one, such as `ok`.
pub fn last(
    text: &str,
    within: Range<usize>,
    matched_after: usize,
) -> Option<Result<Measurement, MeasurementError>> {
    let stretch = &text[within.clone()];
    let number = NUMBER.captures_iter(stretch).last()?;
    let end = within.start + number.get(0)?.end();
    // A group such as `(\d+)` may stop short of the decimals.
    let rest = &text[end..];
    let decimals = rest.strip_prefix('.').filter(|rest| rest.starts_with(is_digit));
    let (word, after) = unit_word(decimals.map_or(rest, |rest| rest.trim_start_matches(is_digit)));
    let is_passed_over = (within.end + 1..=within.end + matched_after)
        .contains(&(text.len() - after.len()))
        && is_plain_word(word);
    let measurement = read(&number, stretch, if is_passed_over { "" } else { word });
    Some(measurement.ok_or_else(|| MeasurementError::NotANumber(number[0].into())))
}

/// All of `text`, if it is one number and its unit.
pub fn only(text: &str) -> Option<Measurement> {
    let number = NUMBER.captures(text)?;
    let whole = number.get(0).filter(|whole| whole.start() == 0)?;
    let (word, after) = unit_word(&text[whole.end()..]);
    read(&number, text, word).filter(|_| after.is_empty())
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// The word with which `text` starts, if it could be a unit, and what follows it.
fn unit_word(text: &str) -> (&str, &str) {
    let start = text.trim_start_matches([' ', '\t', '\u{a0}']);
    let after = start.trim_start_matches(|c: char| c.is_alphabetic() || c == '/' || c == '%');
    let word = start[..start.len() - after.len()].trim_end_matches('/');
    // `p99` and `size=4` are names.
    let is_name = after.starts_with(|c: char| is_digit(c) || "_=".contains(c))
        && seconds(1.0, word).is_none();
    if is_name || is_among(word, NOT_UNITS) { ("", text) } else { (word, &start[word.len()..]) }
}

fn is_plain_word(word: &str) -> bool {
    let is_unknown = matches!(MeasureUnit::convert(1.0, word).1, MeasureUnit::Other(_));
    let is_all = |case: fn(&u8) -> bool| word.as_bytes().iter().all(case);
    is_unknown
        && word.len() > 1
        && (is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase))
}

/// `number` was found in `text`, and `word` is its unit.
fn read(number: &Captures<'_>, text: &str, word: &str) -> Option<Measurement> {
    let whole = number.get(0)?;
    let digits = &text[number.name("whole").or(number.name("point"))?.start()..whole.end()];
    let (size, unit) = if digits.contains(':') {
        let clock = digits.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + plain(part)?));
        (clock?, MeasureUnit::Seconds)
    } else {
        let (size, unit) = MeasureUnit::convert(plain(digits)?, word);
        let larger = number.name("larger").zip(seconds(1.0, word));
        (size + larger.map_or(0.0, |(parts, unit)| larger_parts(parts.as_str(), unit)), unit)
    };
    // In `run-3` and `1-5` the dash is no sign.
    let is_negative =
        number.name("sign").is_some() && !text[..whole.start()].ends_with(char::is_alphanumeric);
    size.is_finite().then(|| Measurement { value: if is_negative { -size } else { size }, unit })
}

/// The seconds in the `1h2m` of `1h2m3s`, as far back as each part's unit is larger than the next.
fn larger_parts(mut parts: &str, mut next_unit: f64) -> f64 {
    let mut sum = 0.0;
    loop {
        let counted = parts.trim_end().trim_end_matches(char::is_alphabetic);
        let unit = seconds(1.0, parts[counted.len()..].trim_end());
        let Some(unit) = unit.filter(|&unit| unit > next_unit) else { return sum };
        parts = counted.trim_end_matches(is_digit);
        sum += unit * counted[parts.len()..].parse().unwrap_or(0.0);
        next_unit = unit;
    }
}

/// Commas may only set thousands apart: `12,5` could be one number or two.
fn plain(digits: &str) -> Option<f64> {
    let mut groups = digits.split('.').next()?.split(',');
    let first = groups.next()?;
    let has_commas = digits.contains(',');
    let is_grouped = first.len() <= 3
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3)
        && digits.split_once('.').is_none_or(|(_, decimals)| !decimals.contains(','));
    (!has_commas || is_grouped).then(|| digits.replace(',', "").parse().ok())?
}
