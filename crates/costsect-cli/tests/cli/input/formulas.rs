use super::{cost, solve, solve_table};
use crate::support::costsect;

#[test]
fn the_check_values_hold() {
    assert_eq!(cost("10 --feedback pass-fail --cost x"), 23);
    assert_eq!(cost("40 --feedback pass-fail --cost x"), 145);
    assert_eq!(cost("35 --feedback pass-fail --pass-cost 10h --fail-cost 1h"), 25 * 3_600);
    assert_eq!(cost("10 --objective expected"), 49.0 / 5.0);
}

#[test]
fn a_formula_costs_what_its_table_does() {
    type Price = fn(u32) -> f64;
    let prices: [(&str, Price); 5] = [
        ("30+2*x", |x| f64::from(30 + 2 * x)),
        ("(12-x)/4", |x| f64::from(12 - x) / 4.0),
        ("x^2", |x| f64::from(x * x)),
        ("if(x%5==0,1m,1h)", |x| if x % 5 == 0 { 60.0 } else { 3_600.0 }),
        ("0", |_| 0.0),
    ];
    for (formula, price) in prices {
        let table: String = (1..=12).map(|x| format!("{}\n", price(x))).collect();
        for flags in [
            "",
            "--pay-hit",
            "--feedback pass-fail --cumulative",
            "--objective expected --weight 1/x",
        ] {
            let listed = solve_table(flags, &table).json()["cost"].clone();
            assert_eq!(cost(&format!("12 --cost {formula} {flags}")), listed, "{formula} {flags}");
        }
    }
}

#[test]
fn a_line_is_solved_exactly_at_any_size() {
    for (flags, expected) in [
        ("--cost 1", "59"),
        ("--cost 90s --feedback pass-fail", "5400"),
        ("--cost 0.5 --pay-hit", "30"),
        ("--cost 2*(x+1)-2", "\"107921515437495418996\""),
        ("--cost 1e18+1-x", "\"53960757718747709498\""),
        ("--cost 1 --cumulative", "\"53960757718747709498\""),
    ] {
        let result = solve(&format!("1e18 {flags}")).json();
        assert_eq!(result["cost"].to_string(), expected, "{flags}");
        assert_eq!(result["guarantee"], "optimal");
    }
}

#[test]
fn a_formula_is_checked_wherever_a_huge_plan_evaluates_it() {
    let probe =
        solve("1e18 --method greedy --cost x^2").json()["first_probe"].to_string().replace('"', "");
    let faulty = format!("1e18 --method greedy --cost x^2+0%(x-{probe})");
    solve(&faulty).assert_refused(&[&format!("division by zero at character 6 when x = {probe}")]);
}

#[test]
fn a_long_thin_tail_does_not_outweigh_the_peak() {
    let average = cost("1e18 --objective expected --cost 1 --weight 0.5^x");
    assert!(average.as_f64().unwrap() < 2.0, "{average}");
}

#[test]
fn a_slope_that_is_lost_in_a_double_makes_no_line() {
    assert_eq!(cost("9 --cost pi-x/1e20-pi"), 0);
}

#[test]
fn cumulative_prices_start_with_the_range() {
    assert_eq!(cost("10 --cost x --cumulative"), cost("10 --cost x*(x+1)/2"));
    assert_eq!(cost("101..110 --cost 1 --cumulative"), 16);
    solve("1e18 --cost x^2 --cumulative").assert_refused(&["16777216", "running total"]);
}

#[test]
fn each_outcome_falls_back_on_the_general_price() {
    assert_eq!(cost("35 --feedback pass-fail --cost 10h --fail-cost 1h"), 25 * 3_600);
    assert_eq!(cost("10 --feedback pass-fail --pass-cost x"), 23);
}

#[test]
fn weights_are_relative() {
    // Only 3 and 4 can be the answer, and a guess of 3 is wrong one time in four.
    for weight in ["if(x==3,3,x==4)", "if(x==3,0.75,(x==4)/4)", "1e300*if(x==3,3,x==4)"] {
        assert_eq!(cost(&format!("9 --objective expected --weight {weight}")), 0.75, "{weight}");
    }
    assert!(cost("200 --objective expected --cost 1 --weight 2^x").as_f64().unwrap() < 1.001);
    solve("9 --weight 0").assert_refused(&["every weight is zero"]);
}

#[test]
fn rounding_is_reported_and_only_where_it_happens() {
    let exact = solve("3 --cost x/3");
    assert_eq!((exact.json()["cost"].as_f64(), exact.stderr.as_str()), (Some(2.0 / 3.0), ""));
    assert!(exact.json()["precision"].is_null());

    let rounded = solve("3 --cost sqrt(x)");
    assert_eq!(rounded.json()["cost"].to_string(), "1.414213562");
    assert_eq!(rounded.json()["precision"], 1e-9);
    assert!(rounded.stderr.contains("rounded to the nearest 0.000000001"), "{}", rounded.stderr);

    let measured = solve_table("", "seconds\n9\n0.00073112407699227333\n9\n");
    assert_eq!(measured.json()["cost"], 0.000_731_124);
}

#[test]
fn a_candidate_that_is_never_probed_needs_no_price() {
    assert_eq!(cost("3 --feedback pass-fail --cost 2-x"), 1);
    assert_eq!(cost("1 --feedback pass-fail --cost 1/0"), 0);
}

#[test]
fn faults_come_with_their_position() {
    for (formula, fault) in [
        ("", "a value is missing at character 1"),
        ("2x", "an operator is missing at character 2"),
        ("(x+1", "still open at character 5"),
        ("x+1)", "never opened at character 4"),
        ("x+n", "unknown name \"n\" at character 3"),
        ("1,5", "a comma outside a function at character 2"),
        ("if(x=1,2,3)", "at character 5: compare with =="),
        ("if(x,1)", "a wrong call of if at character 1"),
        ("1<x<5", "a chain of comparisons at character 4"),
        ("1+1:30", "a bad number at character 3"),
        ("5-x", "below zero at character 2 when x = 10"),
        ("-1", "below zero at character 1"),
        ("abs(1/(x-3))", "division by zero at character 6 when x = 3"),
        ("x%0", "division by zero at character 2"),
        ("1+x^99", "overflow at character 4 when x = 3"),
        ("1e40", "overflow at character 1"),
        ("exp(1000*x)", "overflow at character 1"),
        ("log(x-1)", "the logarithm of zero or less at character 1 when x = 1"),
        ("sqrt(5-x)", "negative number at character 1 when x = 6"),
    ] {
        costsect(&["solve", "10", "--cost", formula]).assert_refused(&["--cost", fault]);
    }
    solve("1e18 --cost x^3").assert_refused(&["overflow at character 2", "2^120"]);
    solve("9 --weight 4-x").assert_refused(&["--weight: a weight below zero", "x = 5"]);
}

#[test]
fn nesting_and_length_have_limits() {
    let nested = |depth| format!("9 --cost {}x{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(cost(&nested(200)), 14);
    solve(&nested(201)).assert_refused(&["limit of 200 at character 202"]);
    for chain in ["-", "x+", "2^", "abs("] {
        solve(&format!("9 --cost {}x", chain.repeat(2_000))).assert_refused(&["limit of 200"]);
    }
    solve(&format!("9 --cost {}", "1".repeat(10_001))).assert_refused(&["at most 10000"]);
}
