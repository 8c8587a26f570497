//! Real numbers, negative numbers and dates, as the evenly numbered steps from one end to the other.

use costsect_input::{parse_position, printable};
use jiff::civil::DateTime;
use jiff::fmt::strtime;
use jiff::{Span, Unit};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::hint::ProbeHint;
use crate::statement::Ends;

/// A double holds this many decimal digits exactly.
const DIGITS: i32 = 15;
/// How many steps an open scale has if no limit is given.
const OPEN_STEPS: f64 = 1e12;
/// The ways to write a date, which a probe gets back as they were typed.
const DATE_FORMS: [&str; 8] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y-%m-%dT%H:%M",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%dT%H:%M:%S",
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%SZ",
];

/// Dates that are numbers too. They are read as dates only if a step is given.
const BARE_DATE_FORMS: [&str; 3] = ["%Y%m%d", "%Y%m%d%H%M", "%Y%m%d%H%M%S"];

/// Step 0 is the good end, and step `last` the bad end or the limit.
#[derive(Clone)]
pub struct Scale {
    steps: Steps,
    last: u64,
}

#[derive(Clone)]
enum Steps {
    Whole {
        good: i64,
        is_rising: bool,
    },
    /// Between the ends, the multiples of `mantissa * 10^exponent` from the `first` on.
    Even {
        ends: [f64; 2],
        first: i64,
        mantissa: i64,
        exponent: i32,
    },
    /// Between the ends, a geometric series, rounded to so many digits.
    Geometric {
        ends: [f64; 2],
        digits: usize,
    },
    Dates {
        ends: [DateTime; 2],
        step: Span,
        form: &'static str,
    },
}

impl Scale {
    pub fn new(ends: &Ends) -> Result<Scale> {
        let (role, far) = match &ends.bad {
            Some(bad) => ("the bad end", Some(bad.as_str())),
            None => ("the limit", ends.limit.as_deref()),
        };
        let bare = bare_date_form(&ends.good).filter(|_| ends.step.is_some());
        let scale = match (date_form(&ends.good).or(bare), &ends.tolerance) {
            (Some(form), None) => {
                Scale::of_dates(&ends.good, role, far, ends.step.as_deref(), form)?
            }
            (Some(_), Some(_)) => {
                return Err(Error::input("dates take a step, not a tolerance")
                    .hint(ProbeHint::StepOrTolerance));
            }
            _ if ends.step.is_some() => {
                return Err(Error::input("a step is for dates").hint(ProbeHint::StepOrTolerance));
            }
            (None, Some(tolerance)) => {
                let far = far.map(|text| real(role, text)).transpose()?;
                Scale::of_reals(real("the good end", &ends.good)?, far, tolerance)?
            }
            (None, None) => {
                let good = whole("the good end", &ends.good)?;
                let far = far.map_or(Ok(good.min(0) + 10i64.pow(18)), |text| whole(role, text))?;
                Scale {
                    steps: Steps::Whole { good, is_rising: far > good },
                    last: far.abs_diff(good),
                }
            }
        };
        if scale.last == 0 {
            return Err(Error::input(format!(
                "the good end and {role} are the same, so there is nothing between them to search"
            )));
        }
        Ok(scale)
    }

    fn of_reals(good: f64, far: Option<f64>, tolerance: &str) -> Result<Scale> {
        let percent = tolerance.trim().strip_suffix('%');
        let size = real("the tolerance", percent.unwrap_or(tolerance))?;
        if size <= 0.0 {
            return Err(Error::input("the tolerance must be above zero"));
        }
        let too_fine =
            || Error::input(format!("the tolerance asks for more than {DIGITS} digits: raise it"));
        if percent.is_some() {
            let far = far.filter(|far| far.signum() == good.signum() && *far != 0.0 && good != 0.0);
            let far = far.ok_or_else(|| {
                Error::input(
                    "a tolerance in percent needs two ends on the same side of zero: change the ends, \
                     or give a tolerance such as 0.01",
                ).hint(ProbeHint::GiveFarEnd)
            })?;
            // Four fifths of the tolerance go to the steps, and the rest to rounding their ends.
            let allowed = libm::log1p(size / 100.0);
            let digits = libm::log10(5.0 * 12.0 / allowed).ceil().max(1.0);
            let last =
                ((libm::log(far.abs()) - libm::log(good.abs())).abs() / (0.8 * allowed)).ceil();
            let steps = Steps::Geometric { ends: [good, far], digits: digits as usize };
            let is_exact = digits < f64::from(DIGITS) - 2.0;
            return is_exact.then_some(Scale { steps, last: last as u64 }).ok_or_else(too_fine);
        }

        let (mantissa, exponent) = two_digits(size);
        let step = decimal(mantissa, exponent);
        let far = far.unwrap_or_else(|| rounded(good + step * OPEN_STEPS, 2));
        if good.abs().max(far.abs()) / step * mantissa as f64 >= 10f64.powi(DIGITS) {
            return Err(too_fine());
        }
        // A falling scale is the mirror image of a rising one.
        let sign = if far < good { -1.0 } else { 1.0 };
        let multiple = |times: i64| decimal(times * mantissa, exponent);
        let near = |end: f64| (sign * end / step) as i64;
        let first = (near(good) - 2..).find(|&times| multiple(times) > sign * good).unwrap_or(0);
        let beyond = (near(far) - 2..).find(|&times| multiple(times) >= sign * far).unwrap_or(0);
        let steps =
            Steps::Even { ends: [good, far], first, mantissa: mantissa * sign as i64, exponent };
        Ok(Scale { steps, last: (beyond - first + 1) as u64 * u64::from(far != good) })
    }

    fn of_dates(
        good: &str,
        role: &str,
        far: Option<&str>,
        step: Option<&str>,
        form: &'static str,
    ) -> Result<Scale> {
        let read = |role: &str, text: &str| {
            date(text, form).ok_or_else(|| {
                Error::input(format!(
                    "{role}: `{}` is no date in the calendar, written as {good} is",
                    printable(text)
                ))
            })
        };
        let far = far.ok_or_else(|| {
            Error::input("a range of dates needs two ends").hint(ProbeHint::GiveFarEnd)
        })?;
        let ends = [read("the good end", good)?, read(role, far)?];
        let step = step.unwrap_or("1d").parse().ok().filter(|step: &Span| step.is_positive());
        let step = step.ok_or_else(|| {
            Error::input("the step is no length of time: write one such as 6h, 1d, 1w or 1mo")
        })?;
        let step = if ends[1] < ends[0] { -step } else { step };
        // Each step must show in the form of the dates.
        let next = ends[0].saturating_add(step);
        if date(&next.strftime(form).to_string(), form) != Some(next) {
            return Err(Error::input(format!(
                "the step is finer than {good} is written: add the time to both ends, or write 1mo \
                 for a month"
            )));
        }
        let seconds = ends[0].until((Unit::Second, ends[1])).map_or(0, |span| span.get_seconds());
        let mut scale = Scale { steps: Steps::Dates { ends, step, form }, last: u64::MAX };
        let far = date_value(ends[1]);
        scale.last = partition_point(seconds.unsigned_abs(), |step| scale.is_before(step, far));
        Ok(scale)
    }

    pub fn last(&self) -> u64 {
        self.last
    }

    /// Whether a formula's `x` is the value. For dates it is the number of the step.
    pub fn is_numeric(&self) -> bool {
        !matches!(self.steps, Steps::Dates { .. })
    }

    pub fn name(&self, step: u64) -> String {
        match self.steps {
            Steps::Whole { good, is_rising: true } => (good + step as i64).to_string(),
            Steps::Whole { good, .. } => (good - step as i64).to_string(),
            Steps::Dates { form, .. } => self.date(step).strftime(form).to_string(),
            _ => self.value(step).to_string(),
        }
    }

    pub fn json(&self, step: u64) -> Value {
        let name = self.name(step);
        // A reader might round a larger number.
        let is_exact = self.is_numeric() && self.value(step).abs() < 2f64.powi(53);
        serde_json::from_str(&name).ok().filter(|_| is_exact).unwrap_or(Value::String(name))
    }

    /// The number, or for a date the seconds since 1970.
    pub fn value(&self, step: u64) -> f64 {
        match self.steps {
            Steps::Whole { .. } => self.name(step).parse().unwrap_or_default(),
            Steps::Dates { .. } => date_value(self.date(step)),
            Steps::Even { ends, .. } | Steps::Geometric { ends, .. }
                if step == 0 || step == self.last =>
            {
                ends[usize::from(step > 0)]
            }
            Steps::Even { first, mantissa, exponent, .. } => {
                decimal((first + step as i64 - 1) * mantissa, exponent)
            }
            Steps::Geometric { ends, digits } => {
                let [from, to] = ends.map(|end| libm::log(end.abs()));
                let size = libm::exp(from + (to - from) * step as f64 / self.last as f64);
                rounded(size.copysign(ends[0]), digits)
            }
        }
    }

    /// The first step that is not before `text`, and whether it is exactly that. It is one past
    /// the last if they all are.
    pub fn locate(&self, text: &str) -> Option<(u64, bool)> {
        let value = match self.steps {
            Steps::Whole { good, is_rising } => {
                let distance = (whole("", text).ok()? - good) * if is_rising { 1 } else { -1 };
                let step = (distance.max(0) as u64).min(self.last + 1);
                return Some((step, distance >= 0 && step <= self.last));
            }
            Steps::Dates { form, .. } => date_value(date(text, date_form(text).unwrap_or(form))?),
            _ => real("", text).ok()?,
        };
        let step = partition_point(self.last + 1, |step| self.is_before(step, value));
        Some((step, step <= self.last && self.value(step) == value))
    }

    fn is_before(&self, step: u64, value: f64) -> bool {
        let is_rising = self.value(self.last) > self.value(0);
        if is_rising { self.value(step) < value } else { self.value(step) > value }
    }

    fn date(&self, number: u64) -> DateTime {
        let Steps::Dates { ends, step, .. } = self.steps else { return DateTime::ZERO };
        let span = step.checked_mul(number as i64).ok().filter(|_| number != self.last);
        span.and_then(|span| ends[0].checked_add(span).ok()).unwrap_or(ends[1])
    }
}

/// The first number below `end` of which `is_before` is false, or else `end`.
fn partition_point(mut end: u64, is_before: impl Fn(u64) -> bool) -> u64 {
    let mut start = 0;
    while start < end {
        let middle = start.midpoint(end);
        if is_before(middle) { start = middle + 1 } else { end = middle }
    }
    start
}

fn whole(role: &str, text: &str) -> Result<i64> {
    let (sign, size) = text.trim().strip_prefix('-').map_or((1, text), |size| (-1, size));
    parse_position(size).map(|size| sign * size as i64).map_err(|fault| {
        let error = Error::input(format!("{role}: {fault}"));
        match text.parse::<f64>() {
            Ok(number) if number.abs() > 1e18 => error,
            Ok(_) => error.hint(ProbeHint::GiveTolerance),
            Err(_) => error.hint(ProbeHint::ListCandidates),
        }
    })
}

fn real(role: &str, text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    // Adding zero turns -0 into 0.
    number.map(|number| number + 0.0).ok_or_else(|| {
        Error::input(format!(
            "{role}: `{}` is no number: write one such as 2.5, -10 or 1e-6",
            printable(text)
        ))
    })
}

/// The double nearest to `mantissa * 10^exponent`, which prints as just that.
fn decimal(mantissa: i64, exponent: i32) -> f64 {
    format!("{mantissa}e{exponent}").parse().unwrap_or_default()
}

fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// The first two digits of a positive number, and the power of ten of the last of them.
fn two_digits(number: f64) -> (i64, i32) {
    let text = format!("{number:e}").replace('.', "");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    let kept = &digits[..digits.len().min(2)];
    (kept.parse().unwrap_or(1), exponent.parse::<i32>().unwrap_or(0) + 1 - kept.len() as i32)
}

/// The form that `text` is shaped like, whether or not its day exists.
fn date_form(text: &str) -> Option<&'static str> {
    DATE_FORMS.into_iter().find(|form| is_shaped_like(text, form))
}

fn is_shaped_like(text: &str, form: &str) -> bool {
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
    shape(&DateTime::ZERO.strftime(form).to_string()) == shape(text)
}

/// Whether `text` could be a date, such as `20260131`, as well as a number.
pub fn is_bare_date(text: &str) -> bool {
    bare_date_form(text).is_some()
}

fn bare_date_form(text: &str) -> Option<&'static str> {
    let is_recent = |date: DateTime| (1970..2100).contains(&date.year());
    BARE_DATE_FORMS
        .into_iter()
        .find(|form| is_shaped_like(text, form) && date(text, form).is_some_and(is_recent))
}

fn date(text: &str, form: &str) -> Option<DateTime> {
    strtime::parse(form, text).and_then(|parts| parts.to_datetime()).ok()
}

fn date_value(date: DateTime) -> f64 {
    date.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0)).as_secs_f64()
}
