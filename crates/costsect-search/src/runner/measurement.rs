//! Finding the measurement in what a test printed.

use std::sync::LazyLock;

use costsect_input::printable;
use regex_lite::{Captures, Regex};

/// A whole word that is a number, perhaps with a unit of time: `-1.5e3`, `1,234`, `12 ms`, `1:02.5`.
/// It takes in all the digits, points and commas that belong together, so that `1.2.3` is refused
/// rather than read as 3.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?P<sign> [-−] )?
        (?: \b (?P<word> (?i: nan | inf | infinity ) ) \b
          | (?P<digits> (?: \b\d+ | \B\.\d+ ) (?: [.,:]\d+ )* (?: [eE][-+]?\d+ )? )
            (?: \x20* (?P<unit> [a-zµμ]+ ) )?
        )";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A part of a duration such as `1m2.5s` or `1min 3s`, at the end of what precedes the next part.
static LARGER_PART: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\d+)(h|m|min) ?$").expect("the pattern is valid"));

/// A digit straight after such a part does not start a word, so a space is put between them.
static JOINT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\d(?:h|m|min))(\d)").expect("the pattern is valid"));

/// Each unit's names, and its seconds as a fraction.
const UNITS: [(&[&str], f64, f64); 6] = [
    (&["ns", "nsec", "nsecs", "nanosecond", "nanoseconds"], 1.0, 1e9),
    (&["us", "µs", "μs", "usec", "usecs", "microsecond", "microseconds"], 1.0, 1e6),
    (&["ms", "msec", "msecs", "millisecond", "milliseconds"], 1.0, 1e3),
    (&["s", "sec", "secs", "second", "seconds"], 1.0, 1.0),
    (&["m", "min", "mins", "minute", "minutes"], 60.0, 1.0),
    (&["h", "hr", "hrs", "hour", "hours"], 3600.0, 1.0),
];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MeasurementError {
    #[error("standard output has no number")]
    NoNumber,
    #[error("nothing on standard output matches --metric-regex")]
    NoMatch,
    #[error("the test printed `{}`, which is not a finite number", printable(.0))]
    NotANumber(String),
    #[error("{0}")]
    Regex(String),
}

pub fn parse_regex(pattern: &str) -> Result<String, String> {
    compile(pattern).map(|_| pattern.into())
}

fn compile(pattern: &str) -> Result<Regex, String> {
    let regex = regex_lite::RegexBuilder::new(pattern).multi_line(true).crlf(true).build();
    regex.map_err(|error| format!("this is no regular expression: {error}"))
}

/// The measurement, and whether it was a duration, which is given in seconds.
pub fn measure(output: &str, regex: Option<&str>) -> Result<(f64, bool), MeasurementError> {
    // The codes of colours have numbers of their own.
    let output = anstream::adapter::strip_str(output).to_string();
    let Some(pattern) = regex else {
        // From the end, so that a long output is not searched whole.
        return output.lines().rev().find_map(last_number).ok_or(MeasurementError::NoNumber)?;
    };
    let regex = compile(pattern).map_err(MeasurementError::Regex)?;
    let found = regex.captures_iter(&output).last().ok_or(MeasurementError::NoMatch)?;
    let text = found.iter().skip(1).flatten().next().map_or(&found[0], |group| group.as_str());
    last_number(text).ok_or_else(|| MeasurementError::NotANumber(text.into()))?
}

fn last_number(line: &str) -> Option<Result<(f64, bool), MeasurementError>> {
    let line = JOINT.replace_all(line, "$1 $2");
    let line = JOINT.replace_all(&line, "$1 $2");
    let number = NUMBER.captures_iter(&line).last()?;
    if let Some(word @ ("nan" | "inf" | "infinity")) = number.name("unit").map(|it| it.as_str()) {
        return Some(Err(MeasurementError::NotANumber(word.into())));
    }
    let whole = number.get(0)?;
    let value = value_of(&number, &line[..whole.start()]).filter(|(value, _)| value.is_finite());
    Some(value.ok_or_else(|| MeasurementError::NotANumber(whole.as_str().into())))
}

fn value_of(number: &Captures<'_>, mut before: &str) -> Option<(f64, bool)> {
    let digits = number.name("digits")?.as_str();
    // In `run-3` and `1-5` the dash is no sign.
    let is_negative = number.name("sign").is_some() && !before.ends_with(char::is_alphanumeric);
    let sign = if is_negative { -1.0 } else { 1.0 };
    if digits.contains(':') {
        let seconds = digits.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + plain(part)?));
        return Some((sign * seconds?, true));
    }
    let count = plain(digits)?;
    let Some(mut seconds) = number.name("unit").and_then(|unit| in_seconds(count, unit.as_str()))
    else {
        return Some((sign * count, false));
    };
    let mut last_unit = in_seconds(1.0, &number["unit"])?;
    while let Some(part) = LARGER_PART.captures(before)
        && let Some(unit) = in_seconds(1.0, &part[2]).filter(|&unit| unit > last_unit)
    {
        seconds += plain(&part[1])? * unit;
        (last_unit, before) = (unit, &before[..before.len() - part[0].len()]);
    }
    Some((sign * seconds, true))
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

fn in_seconds(count: f64, unit: &str) -> Option<f64> {
    let (_, times, divisor) = UNITS.iter().find(|(names, ..)| names.contains(&unit))?;
    Some(count * times / divisor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_number_is_read_as_people_print_it() {
        for (output, value) in [
            ("3 runs\nscore: 41.5\ndone\n", 41.5),
            ("delta -1.5e3.", -1500.0),
            ("run-3", 3.0),
            ("ratio .25", 0.25),
            ("1,234,567.5 ops", 1_234_567.5),
            ("\x1b[1m7\x1b[0m\r\n", 7.0),
            ("18 on x86_64 at p99", 18.0),
            ("12 MB", 12.0),
            ("4 information", 4.0),
            ("count:5", 5.0),
        ] {
            assert_eq!(measure(output, None), Ok((value, false)), "{output}");
        }
    }

    #[test]
    fn durations_become_seconds() {
        for (output, seconds) in [
            ("took 250ms", 0.25),
            ("took 12.5 µs", 12.5e-6),
            ("1,500 ns/iter", 1.5e-6),
            ("real\t1m2.500s", 62.5),
            ("1h2m3s", 3723.0),
            ("1min 3s", 63.0),
            ("5m 2m", 120.0),
            ("elapsed 1:02.5", 62.5),
        ] {
            assert_eq!(measure(output, None), Ok((seconds, true)), "{output}");
        }
    }

    #[test]
    fn what_is_not_a_number_is_never_passed_over() {
        for last in ["nan", "-NaN", "inf", "1e999", "1.2.3", "12,5", "0,125", "1.5,250"] {
            let refusal = MeasurementError::NotANumber(last.into());
            assert_eq!(measure(&format!("run 1\nloss {last}\n"), None), Err(refusal));
        }
        assert_eq!(measure("epoch 3 inf", None), Err(MeasurementError::NotANumber("inf".into())));
        assert_eq!(measure("done", None), Err(MeasurementError::NoNumber));
    }

    #[test]
    fn a_regex_takes_the_first_group_of_the_last_match() {
        let output = "mean 9 ms of 3\nmean 12 ms of 4\nerror n/a\n";
        assert_eq!(measure(output, Some(r"^mean (\d+ \w+) of (\d)$")), Ok((0.012, true)));
        assert_eq!(measure(output, Some(r"mean \d+")), Ok((12.0, false)));
        assert_eq!(measure(output, Some("median (.*)")), Err(MeasurementError::NoMatch));
        let refusal = MeasurementError::NotANumber("n/a".into());
        assert_eq!(measure(output, Some("error (.*)")), Err(refusal));
    }
}
