//! The units of measurements.

use serde::{Deserialize, Serialize};

/// Each unit's names, and its seconds as a fraction, since 1e-3 has no exact double.
const TIMES: [(&str, f64, f64); 8] = [
    ("ps psec psecs picosecond picoseconds", 1.0, 1e12),
    ("ns nsec nsecs nanosecond nanoseconds", 1.0, 1e9),
    ("us µs μs usec usecs microsecond microseconds", 1.0, 1e6),
    ("ms msec msecs millisecond milliseconds", 1.0, 1e3),
    ("s sec secs second seconds", 1.0, 1.0),
    ("m min mins minute minutes", 60.0, 1.0),
    ("h hr hrs hour hours", 3600.0, 1.0),
    ("d day days", 86_400.0, 1.0),
];

/// Each unit's names, and its bytes. `Mb` is left out, as it may be bits.
const SIZES: [(&str, f64); 9] = [
    ("B byte bytes Bytes", 1.0),
    ("kB KB kb kbyte kbytes kilobyte kilobytes", 1e3),
    ("MB mb mbyte mbytes megabyte megabytes", 1e6),
    ("GB gb gbyte gbytes gigabyte gigabytes", 1e9),
    ("TB tb terabyte terabytes", 1e12),
    ("KiB kiB kib", 1024.0),
    ("MiB mib", 1_048_576.0),
    ("GiB gib", 1_073_741_824.0),
    ("TiB tib", 1_099_511_627_776.0),
];

/// What a measurement counts. Measurements in different units are never compared.
///
/// It is stored as its symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum MeasureUnit {
    /// Nothing in particular.
    #[default]
    Plain,
    /// Every duration is converted to these.
    Seconds,
    /// Every size is converted to these.
    Bytes,
    /// Every rate of sizes is converted to these.
    BytesPerSecond,
    /// A word that is not converted, such as `ops/s`.
    Other(String),
}

impl MeasureUnit {
    /// `count` of `word`, in the unit to which that is converted. `ns/op` is a duration.
    pub(super) fn convert(count: f64, word: &str) -> (f64, MeasureUnit) {
        let (above, below) = word.split_once('/').unwrap_or((word, ""));
        let bytes = SIZES.iter().find(|(names, _)| is_among(above, names)).map(|it| count * it.1);
        match (seconds(count, above), bytes, seconds(1.0, below)) {
            _ if word.is_empty() => (count, MeasureUnit::Plain),
            (Some(seconds), _, None) => (seconds, MeasureUnit::Seconds),
            (_, Some(bytes), None) => (bytes, MeasureUnit::Bytes),
            (_, Some(bytes), Some(seconds)) => (bytes / seconds, MeasureUnit::BytesPerSecond),
            _ => (count, MeasureUnit::Other(word.into())),
        }
    }

    /// Whether measurements in the two can be compared, as those of `item` and `items` can.
    pub fn is_like(&self, other: &MeasureUnit) -> bool {
        match (self, other) {
            (MeasureUnit::Other(one), MeasureUnit::Other(other)) => {
                one.trim_end_matches('s') == other.trim_end_matches('s')
            }
            _ => self == other,
        }
    }

    /// Such as `s` or `B/s`. That of a plain number is empty.
    pub fn symbol(&self) -> &str {
        match self {
            MeasureUnit::Plain => "",
            MeasureUnit::Seconds => "s",
            MeasureUnit::Bytes => "B",
            MeasureUnit::BytesPerSecond => "B/s",
            MeasureUnit::Other(word) => word,
        }
    }

    /// The multiple in which a value of this size reads best: how large it is, and its symbol.
    pub fn multiple_for(&self, value: f64) -> (f64, String) {
        let prefixes: &[(f64, &str)] = match self {
            MeasureUnit::Seconds => {
                &[(1.0, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n"), (1e-12, "p")]
            }
            MeasureUnit::Bytes | MeasureUnit::BytesPerSecond => {
                &[(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")]
            }
            MeasureUnit::Plain | MeasureUnit::Other(_) => &[],
        };
        let (size, prefix) = prefixes.iter().find(|it| value.abs() >= it.0).unwrap_or(&(1.0, ""));
        (*size, format!("{prefix}{}", self.symbol()))
    }

    /// `value` with at least so many significant digits, unless it is a whole count.
    pub(super) fn text(&self, value: f64, digits: usize) -> String {
        let (size, symbol) = self.multiple_for(value);
        let whole_digits = libm::log10((value / size).abs()).floor().max(-12.0) as i32 + 1;
        let is_count =
            value == 0.0 || (value.fract() == 0.0 && size == 1.0 && *self != MeasureUnit::Seconds);
        let decimals = if is_count { 0 } else { (digits as i32 - whole_digits).max(0) as usize };
        format!("{:.decimals$} {symbol}", value / size).trim_end().into()
    }
}

/// So many of a unit of time, in seconds. `M` and `Ms` are none, but `Seconds` is.
pub(super) fn seconds(count: f64, word: &str) -> Option<f64> {
    let word = if word.len() > 2 { word.to_lowercase() } else { word.into() };
    let (_, times, divisor) = TIMES.iter().find(|(names, ..)| is_among(&word, names))?;
    Some(count * times / divisor)
}

pub(super) fn is_among(word: &str, names: &str) -> bool {
    names.split(' ').any(|name| name == word)
}

impl From<String> for MeasureUnit {
    fn from(symbol: String) -> MeasureUnit {
        MeasureUnit::convert(1.0, &symbol).1
    }
}

impl From<MeasureUnit> for String {
    fn from(unit: MeasureUnit) -> String {
        unit.symbol().into()
    }
}
