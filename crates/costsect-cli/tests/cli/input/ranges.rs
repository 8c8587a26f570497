use super::{cost, solve, solve_table};
use crate::support::costsect;

#[test]
fn a_million_has_many_spellings() {
    for range in ["1e6", "10^6", "1_000_000", "1,000,000", "1..1e6"] {
        assert_eq!(cost(range), cost("1000000"), "{range}");
    }
    assert_eq!(cost("1e18"), "53960757718747709498");
    assert_eq!(cost("0..1"), 0);
    assert_eq!(cost("999999999999999998..1e18"), "999999999999999999");
}

#[test]
fn what_is_no_range_is_refused_with_the_fix() {
    for (range, words) in [
        ("0", "at least 1"),
        ("9..3", "as in 3..9"),
        ("ten", "write one in digits"),
        ("2.5", "not a whole number"),
        ("1.000", "without a point"),
        ("1,5", "not a whole number"),
        ("1e40", "the limit is 10^18"),
        ("1000000000000000001", "the limit is 10^18"),
        ("2^999", "the limit is 10^18"),
        ("-5", "negative"),
        ("5-100", "5..100"),
        ("5..", "two numbers"),
        ("1...5", "two numbers"),
    ] {
        solve(range).assert_refused(&[words]);
    }
}

#[test]
fn flags_that_do_not_go_together_are_refused() {
    solve("9 --feedback pass-fail --pay-hit").assert_refused(&["drop --pay-hit"]);
    solve("9 --pass-cost 1").assert_refused(&["--pass-cost", "add --feedback pass-fail"]);
    solve("9 --fail-cost 1 --pay-hit").assert_refused(&["--fail-cost", "--feedback pass-fail"]);
    solve("9 --cost-column a").assert_refused(&["--costs FILE"]);
    solve("9 --feedback maybe").assert_refused(&["higher-lower", "pass-fail"]);
    solve("9 --objective best").assert_refused(&["worst", "expected"]);
    solve_table("9", "1\n2\n").assert_refused(&["drop the range"]);
    solve_table("", "pass_cost,fail_cost\n1,2\n")
        .assert_refused(&["pass_cost", "--feedback pass-fail"]);
    costsect(&["explain"]).assert_refused(&["give a range", "--costs"]);
}
