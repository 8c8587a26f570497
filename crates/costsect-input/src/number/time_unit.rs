//! The units of time that a duration or a heading may name.

use super::packed::PackedDecimal;
use super::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeUnit {
    pub seconds: PackedDecimal,
}

impl TimeUnit {
    pub const SECOND: TimeUnit = TimeUnit::new(1, 0);
    const MINUTE: TimeUnit = TimeUnit::new(60, 0);
    const HOUR: TimeUnit = TimeUnit::new(3_600, 0);

    const NAMES: [(TimeUnit, &[&str]); 8] = [
        (
            TimeUnit::SECOND,
            &["s", "sec", "secs", "second", "seconds", "sekunden", "secondes", "segundos"],
        ),
        (TimeUnit::MINUTE, &["m", "min", "mins", "minute", "minutes", "minuten", "minutos"]),
        (TimeUnit::HOUR, &["h", "hr", "hrs", "hour", "hours", "stunden", "heures", "horas"]),
        (TimeUnit::new(1, 3), &["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"]),
        (
            TimeUnit::new(1, 6),
            &["us", "µs", "μs", "usec", "usecs", "micros", "microsecond", "microseconds"],
        ),
        (TimeUnit::new(1, 9), &["ns", "nsec", "nsecs", "nanos", "nanosecond", "nanoseconds"]),
        (TimeUnit::new(86_400, 0), &["d", "day", "days"]),
        (TimeUnit::new(604_800, 0), &["w", "week", "weeks"]),
    ];

    const fn new(digits: u64, decimals: usize) -> TimeUnit {
        TimeUnit { seconds: PackedDecimal::new(digits, decimals).expect("a unit is short") }
    }

    /// So many of this unit, in seconds.
    pub fn times(self, count: Value) -> Value {
        count.times(self.seconds.to_value())
    }

    pub fn named(word: &str) -> Option<TimeUnit> {
        let is_named = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        TimeUnit::NAMES.iter().find(|(_, names)| is_named(names)).map(|&(unit, _)| unit)
    }

    /// Reads the unit at the start of `text`, spaces aside, and gives what follows it.
    pub fn scan(text: &str) -> Option<(TimeUnit, &str)> {
        let text = text.trim_start();
        let rest = text.trim_start_matches(char::is_alphabetic);
        Some((TimeUnit::named(&text[..text.len() - rest.len()])?, rest))
    }

    pub fn is_shorter_than(self, other: TimeUnit) -> bool {
        self.seconds.to_value().compare(other.seconds.to_value()).is_lt()
    }
}
