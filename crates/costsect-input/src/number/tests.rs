use std::time::Duration;

use num_rational::BigRational;
use proptest::prelude::*;

use super::*;
use crate::seeded;

fn read(text: &str, notation: Notation) -> String {
    Amount::parse(text, notation)
        .map_or_else(|flaw| format!("{flaw:?}"), |amount| amount.to_string())
}

#[test]
fn amounts_are_read_exactly() {
    for (text, exact) in [
        ("90", "90"),
        ("007", "7"),
        ("+.5", "0.5"),
        ("12.", "12"),
        ("-0.0", "0"),
        ("1.5E+01", "15"),
        ("7.3e-05", "0.000073"),
        ("1,234,567.5", "1234567.5"),
        ("1 234", "1234"),
        ("1'234.5", "1234.5"),
        ("1_0", "10"),
        ("$ 4.50", "4.5"),
        ("12.5 %", "0.125"),
        ("１２．５", "12.5"),
        ("0.00073112407699227333", "0.00073112407699227333"),
        ("45 s", "45s"),
        ("1m30s", "90s"),
        ("1H 30M", "5400s"),
        ("1.5 hours", "5400s"),
        ("2d", "172800s"),
        ("250ms", "0.25s"),
        ("3 µs", "0.000003s"),
        ("00:10:00", "600s"),
        ("100:00:01.5", "360001.5s"),
        ("1:30.00", "90s"),
        ("1 day, 2:00:00", "93600s"),
        ("PT1M30S", "90s"),
        ("PT5M", "300s"),
    ] {
        assert_eq!(read(text, Notation::Point), exact, "{text}");
    }
    for (text, exact) in [
        ("1,5", "1.5"),
        ("1.234,5", "1234.5"),
        ("1,5E+01", "15"),
        ("2,5 min", "150s"),
        ("4,50 €", "4.5"),
    ] {
        assert_eq!(read(text, Notation::Comma), exact, "{text}");
    }
}

#[test]
fn each_flaw_is_told_apart() {
    let malformed = [
        "",
        ".",
        "ten",
        "1.2.3",
        "1,23",
        "1e",
        "0x10",
        "5k",
        "1h30",
        "30s1m",
        "1:60:00",
        "$5m",
        "1.2 3",
        "2024-01-02",
    ];
    for (flaw, texts) in [
        (AmountError::Negative, &["-1", "−2.5", "(3)", "-1m", "-$4"][..]),
        (AmountError::NotFinite, &["NaN", "inf", "-Infinity", "∞"]),
        (AmountError::TooLarge, &["1e400", "1e99999999999"]),
        (AmountError::TooSmall, &["1e-500", "66.1e-30066", "0:.1e-300000"]),
        (AmountError::AmbiguousClock, &["1:30"]),
        (AmountError::AmbiguousM, &["5M", "1.5 M"]),
        (AmountError::Malformed, &malformed),
    ] {
        for text in texts {
            assert_eq!(Amount::parse(text, Notation::Point), Err(flaw), "{text}");
        }
    }
}

#[test]
fn positions_and_ranges_have_many_spellings() {
    for text in ["1000000", "1e6", "1E+6", "0.1e7", "10^6", "1_000_000", "1,000,000", " +1000000 "]
    {
        assert_eq!(parse_position(text), Ok(1_000_000), "{text}");
    }
    assert_eq!(parse_range("999999999999999999"), Ok(1..=10u64.pow(18) - 1));
    assert_eq!(parse_range("0..1e18"), Ok(0..=10u64.pow(18)));
    assert_eq!(parse_range("5..=5"), Ok(5..=5));
}

#[test]
fn a_time_out_is_above_zero() {
    assert_eq!(parse_duration("1h30m"), Ok(Duration::from_secs(5_400)));
    assert_eq!(parse_duration("0.25"), Ok(Duration::from_millis(250)));
    for text in ["0", "-1s", "soon", "1e30h"] {
        assert!(parse_duration(text).is_err(), "{text}");
    }
}

const NUMBER_LIKE: &str = "[-+$(]?0{0,5}[0-9]{0,21}[.,:_ ]?0{0,14}[0-9]{0,21}( ?(s|m|ms|min|h|d|%|M|e-?[0-9]{1,4}|:[0-9]{2}|[0-9]s)){0,2}";

/// Each part may have any number of bits.
fn fraction() -> impl Strategy<Value = Ratio> {
    let part = || (-i128::MAX..=i128::MAX, 0..127).prop_map(|(part, shift)| part >> shift);
    (part(), part()).prop_map(|(above, below)| Ratio::new(above, below.abs().max(1)))
}

proptest! {
    #![proptest_config(seeded(5_000))]

    #[test]
    fn a_printed_double_is_read_back(double in proptest::num::f64::POSITIVE | proptest::num::f64::NORMAL) {
        prop_assume!(double < 1e300);
        for text in [format!("{double}"), format!("{double:e}")] {
            let read = Amount::parse(&text, Notation::Point).unwrap();
            prop_assert_eq!(read.to_string().parse(), Ok(double));
        }
    }

    #[test]
    fn arithmetic_agrees_with_unbounded_fractions(left in fraction(), right in fraction()) {
        let unbounded = |it: Ratio| BigRational::new_raw((*it.numer()).into(), (*it.denom()).into());
        let ([a, b], [x, y]) = ([left, right].map(unbounded), [left, right].map(Value::Exact));
        let mut pairs = vec![(x.plus(y), &a + &b), (x.times(y), &a * &b)];
        if *right.numer() != 0 {
            pairs.extend([(x.over(y), &a / &b), (x.modulo(y), &a - &b * (&a / &b).floor())]);
        }
        let is_small = [left, right].iter().all(|it| it.numer().abs().max(*it.denom()) < 1 << 30);
        for (value, expected) in pairs {
            match value.to_ratio() {
                Some(ratio) => prop_assert_eq!(unbounded(ratio).into_raw(), expected.into_raw()),
                None => prop_assert!(!is_small),
            }
        }
    }

    #[test]
    fn an_amount_survives_its_text(text in NUMBER_LIKE) {
        if let Ok(amount) = Amount::parse(&text, Notation::Point) {
            let stored: Amount = amount.to_string().parse().unwrap();
            prop_assert!(stored == amount || amount.size.to_decimal().is_none());
            prop_assert!((stored.size.to_f64() - amount.size.to_f64()).abs() <= 1e-15 * amount.size.to_f64());
        }
    }

    #[test]
    fn the_short_reader_agrees_with_the_full_one(text in NUMBER_LIKE) {
        for notation in [Notation::Point, Notation::Comma] {
            if let Some((short, is_time)) = PackedDecimal::parse(&text, notation) {
                prop_assert_eq!(Amount::parse(&text, notation), Ok(Amount { size: short.to_value(), is_time }));
            }
        }
    }
}
