use costsect::{Cost, Objective, Problem};
use serde_json::json;

use super::*;

const SECONDS: Unit = Unit::new(1, 1, true);

fn game_average(last: u64) -> Cost {
    let problem = Problem::builder(1..=last).objective(Objective::Expected).build().unwrap();
    problem.solve().unwrap().cost()
}

#[test]
fn decimal_sums_are_written_exactly() {
    let cents = Unit::new(1, 100, false);
    assert_eq!(cents.text(1250.into()), "12.5");
    assert_eq!(cents.text(7.into()), "0.07");
    assert_eq!(cents.text(u128::MAX.into()), "3402823669209384634633746074317682114.55");
    assert_eq!(cents.plain(u128::MAX.into()), cents.text(u128::MAX.into()));
    assert_eq!(
        Unit::new(1000, 1, false).text(u128::MAX.into()),
        "340282366920938463463374607431768211455000"
    );
}

#[test]
fn other_fractions_get_a_few_digits() {
    let thirds = Unit::new(1, 3, false);
    assert_eq!(Unit::default().text(game_average(10)), "9.8");
    assert_eq!(Unit::default().text(game_average(3)), "1.33333");
    assert_eq!(thirds.text(2.into()), "0.666667");
    assert_eq!(thirds.text(30_000_001.into()), "10000000.33");
    assert_eq!(thirds.plain(2.into()), "0.6666666666666666");
    assert_eq!(Unit::new(1, 1_000_000_000, false).rounded().text(999_999_999.into()), "1");
}

#[test]
fn durations_are_split_into_hours_minutes_and_seconds() {
    for (seconds, text) in
        [(0, "0s"), (59, "59s"), (5400, "1h 30m"), (90_000, "25h"), (3601, "1h 1s")]
    {
        assert_eq!(SECONDS.text(seconds.into()), text);
        assert_eq!(SECONDS.plain(seconds.into()), seconds.to_string());
    }
    assert_eq!(Unit::new(1, 1000, true).text(60_250.into()), "1m 0.25s");
    assert_eq!(Unit::new(3600, 1, true).text(game_average(3)), "1h 20m");
    assert_eq!(Unit::new(100, 1, true).text(game_average(3)), "2m 13.3s");
}

#[test]
fn a_decimal_is_marked_if_its_text_is_rounded() {
    let unit = Unit::new(133, 1, true);
    assert_eq!(unit.text(game_average(4)), "4m 59.3s");
    assert_eq!(unit.decimal(game_average(4)), "≈299.25");
    assert_eq!(Unit::new(1, 10_000, true).decimal(2_992_501.into()), "299.2501");
}

#[test]
fn json_rounds_no_whole_number() {
    assert_eq!(Unit::new(60, 1, true).json(2.into()), json!(120));
    assert_eq!(Unit::new(1, 10, false).json(30.into()), json!(3));
    assert_eq!(Unit::new(1, 10, false).json(3.into()), json!(0.3));
    assert_eq!(Unit::default().json((1 << 53).into()), json!(1u64 << 53));
    assert_eq!(Unit::new(3, 1, false).json((1 << 53).into()), json!("27021597764222976"));
    assert_eq!(Unit::new(1, 10u128.pow(25), false).json(123.into()), json!(1.23e-23));
}

#[test]
fn only_the_whole_part_is_grouped() {
    for (text, grouped) in
        [("999", "999"), ("1234567.8912", "1,234,567.8912"), ("~1200h 5m", "~1,200h 5m")]
    {
        assert_eq!(group_digits(text), grouped);
    }
}
