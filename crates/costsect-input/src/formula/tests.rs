use proptest::prelude::*;

use super::*;
use crate::seeded;

fn at(text: &str, x: u64) -> Result<Value, String> {
    text.parse::<Formula>()?.at(x, Purpose::Price)
}

fn fraction(value: Value) -> Option<(i128, i128)> {
    value.to_ratio().map(|ratio| ratio.reduced().into_raw())
}

#[test]
fn operators_bind_as_in_mathematics() {
    for (text, whole) in [
        ("30+2*x", 44),
        ("100 - x^2", 51),
        ("100 + -x^2", 51),
        ("2^3^2", 512),
        ("2**-1*4", 2),
        ("20-x-3", 10),
        ("70/x/2", 5),
        ("-x % 5", 3),
        ("x/3*3", 7),
        ("2/3/4*6*x + 14/x/2 + if(x>0, 0, 1/0)", 8),
        ("(0.1+0.2)*10", 3),
        ("1 + (x>5 && x<=7) + (x==1 or x!=7) + !0", 3),
        ("if(x%10==0, 1m, 1h30m)", 5_400),
        ("if(x==7, 1, 1/(x-7))", 1),
        ("MAX(1, X, 3) + min(x,2)", 9),
        ("floor(x/2) + ceil(x/2) + round(x/2) + abs(1-x)", 17),
        ("floor(log2(x+1)) + ceil(sqrt(x+2)) + floor(log10(1000))", 9),
    ] {
        assert_eq!(at(text, 7).map(fraction), Ok(Some((whole, 1))), "{text}");
    }
}

#[test]
fn whole_numbers_are_exact_past_a_double() {
    let x = 10u64.pow(18) - 1;
    assert_eq!(at("x^2+1", x).map(fraction), Ok(Some((i128::from(x).pow(2) + 1, 1))));
    assert_eq!(at("x%10", x).map(fraction), Ok(Some((9, 1))));
}

#[test]
fn a_line_is_known_however_it_is_written() {
    let slope = |text: &str| text.parse::<Formula>().unwrap().slope().and_then(fraction);
    for (text, rise) in [
        ("1h", (0, 1)),
        ("sqrt(4)*0+x^0", (0, 1)),
        ("100-x", (-1, 1)),
        ("2*(x+1)/3", (2, 3)),
        ("x^1*1m + -x", (59, 1)),
        ("if(1<2, x, x^2)", (1, 1)),
    ] {
        assert_eq!(slope(text), Some(rise), "{text}");
    }
    for text in ["x*x", "1/x", "x%10", "2^x", "max(x,5)", "if(x<5,1,2)", "x/0"] {
        assert_eq!(slope(text), None, "{text}");
    }
}

#[test]
fn only_a_length_of_time_is_a_duration() {
    for (text, is_time) in
        [("90s", true), ("30+x*1s", true), ("1h/1m", false), ("if(x>1m,1,2)", false)]
    {
        assert_eq!(text.parse::<Formula>().unwrap().is_time(), is_time, "{text}");
    }
}

#[test]
fn a_mark_points_at_the_fault() {
    let message = at("1 × ÷ 2", 1).unwrap_err();
    assert!(message.starts_with("a value is missing at character 5: "), "{message}");
    assert!(message.ends_with("\n  1 × ÷ 2\n      ^"), "{message}");
}

/// A formula with every operation in brackets, and its value at 0 to 7 by plain arithmetic.
fn whole_formula() -> impl Strategy<Value = (String, [i128; 8])> {
    let x = Just(("x".to_owned(), [0, 1, 2, 3, 4, 5, 6, 7]));
    let leaf = prop_oneof![x, (0..20i128).prop_map(|whole| (whole.to_string(), [whole; 8]))];
    leaf.prop_recursive(4, 16, 2, |inner| {
        (inner.clone(), inner, 0..7).prop_map(|((a, left), (b, right), operation)| {
            let (text, apply): (_, fn(i128, i128) -> i128) = match operation {
                0 => (format!("({a}+{b})"), |a, b| a + b),
                1 => (format!("({a}-{b})"), |a, b| a - b),
                2 => (format!("({a}*{b})"), |a, b| a * b),
                3 => (format!("({a}%(abs({b})+1))"), |a, b| a.rem_euclid(b.abs() + 1)),
                4 => (format!("floor({a}/(abs({b})+1))"), |a, b| a.div_euclid(b.abs() + 1)),
                5 => (format!("if({a}<{b},{a},{b})"), i128::min),
                _ => (format!("max({a},{b})"), i128::max),
            };
            (text, std::array::from_fn(|x| apply(left[x], right[x])))
        })
    })
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn values_slopes_and_measures_agree_with_plain_arithmetic((text, values) in whole_formula()) {
        let formula: Formula = text.parse().unwrap();
        for (x, value) in (0..).zip(values) {
            let found = formula.at(x, Purpose::Price).ok().and_then(fraction);
            prop_assert_eq!(found, (value >= 0).then_some((value, 1)));
            let in_full = evaluate::evaluate(&formula.root, Value::whole(x.into()), Purpose::Price);
            prop_assert_eq!(in_full.ok().and_then(fraction), Some((value, 1)));
            if let Some(slope) = formula.slope() {
                prop_assert_eq!(values[0] + fraction(slope).unwrap().0 * i128::from(x), value);
            }
            if let Some(measure) = formula.measure().filter(|_| value != 0) {
                prop_assert_eq!(value * measure.denom() % measure.numer(), 0);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn a_formula_is_shown_to_be_monotone_only_if_it_is(text in any_formula(), first in 0..9u64) {
        let formula: Formula = format!("1000+{text}").parse().unwrap();
        let values: Option<Vec<f64>> =
            (first..=60).map(|x| formula.at(x, Purpose::Price).ok().map(Value::to_f64)).collect();
        let Some(values) = values else { return Ok(()) };
        // A constant in doubles, such as exp(ln(x))-x, may waver in its last digits.
        let follows = |sign: f64| values.is_sorted_by(|a, b| sign * (a - b) <= 1e-9 * a.max(*b));
        let is_monotone = follows(1.0) || follows(-1.0);
        prop_assert!(is_monotone || !formula.is_monotone(first, 60, Purpose::Price));
    }
}

fn any_formula() -> impl Strategy<Value = String> {
    const FORMS: [&str; 22] = [
        "(A+B)",
        "(A-B)",
        "(A*B)",
        "(A/B)",
        "(A%B)",
        "(A^B)",
        "(A^2)",
        "(A^3)",
        "(A^-2)",
        "(A<B)",
        "(A==B)",
        "(A&&B)",
        "(A||!B)",
        "min(A,B)",
        "max(A,B)",
        "if(A>9,B,x)",
        "abs(A)",
        "floor(A/7)",
        "round(A)",
        "sqrt(A)",
        "exp(A/9)",
        "log2(A)",
    ];
    let leaf = prop::sample::select(&["x", "x", "(x-20.5)", "(40-x)", "2", "0.3", "17"][..]);
    leaf.prop_map(String::from).prop_recursive(3, 12, 2, |inner| {
        (prop::sample::select(&FORMS[..]), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}
