//! Showing that a formula never turns back, by interval arithmetic on it and on its derivative.

use super::expression::{Comparison, Expression, Function, Kind, Operator};

/// The real numbers from one to the other.
#[derive(Clone, Copy, PartialEq)]
struct Interval(f64, f64);

const ZERO: Interval = Interval(0.0, 0.0);
const ANY: Interval = Interval(f64::NEG_INFINITY, f64::INFINITY);

impl Interval {
    fn around<const N: usize>(values: [f64; N]) -> Interval {
        let ends = |pick: fn(f64, f64) -> f64| values.into_iter().fold(values[0], pick);
        if values.iter().any(|value| value.is_nan()) {
            ANY
        } else {
            Interval(ends(f64::min), ends(f64::max))
        }
    }

    /// `function` is monotone on the interval.
    fn map(self, function: impl Fn(f64) -> f64) -> Interval {
        Interval::around([function(self.0), function(self.1)])
    }

    fn or(self, other: Interval) -> Interval {
        Interval::around([self.0, self.1, other.0, other.1])
    }

    fn plus(self, other: Interval) -> Interval {
        Interval::around([self.0 + other.0, self.1 + other.1])
    }

    fn times(self, other: Interval) -> Interval {
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        self.map(|a| product(a, other.0)).or(self.map(|a| product(a, other.1)))
    }

    fn power(self, exponent: f64) -> Interval {
        let ends = self.map(|base| libm::pow(base, exponent));
        match self.0 < 0.0 && self.1 >= 0.0 {
            true if exponent < 0.0 => ANY,
            true => ends.or(ZERO),
            false => ends,
        }
    }

    /// Whether it counts as true, if that is the same throughout.
    fn holds(self) -> Option<bool> {
        (self == ZERO || self.0 > 0.0 || self.1 < 0.0).then_some(self != ZERO)
    }
}

/// Where an expression and its derivative lie, on some stretch of `x`.
#[derive(Clone, Copy)]
struct Bounds {
    value: Interval,
    slope: Interval,
}

const UNKNOWN: Bounds = Bounds { value: ANY, slope: ANY };

impl Bounds {
    fn constant(value: f64) -> Bounds {
        Bounds { value: Interval(value, value), slope: ZERO }
    }

    fn truth(holds: Option<bool>) -> Bounds {
        holds.map_or(UNKNOWN, |holds| Bounds::constant(f64::from(u8::from(holds))))
    }

    /// The chain rule, for a function that has this `value` and `derivative` here.
    fn through(self, value: Interval, derivative: Interval) -> Bounds {
        Bounds { value, slope: derivative.times(self.slope) }
    }

    fn plus(self, other: Bounds) -> Bounds {
        Bounds { value: self.value.plus(other.value), slope: self.slope.plus(other.slope) }
    }

    fn times(self, other: Bounds) -> Bounds {
        let slope = self.slope.times(other.value).plus(other.slope.times(self.value));
        Bounds { value: self.value.times(other.value), slope }
    }

    fn scaled(self, factor: f64) -> Bounds {
        self.times(Bounds::constant(factor))
    }

    fn power(self, exponent: f64) -> Bounds {
        let derivative = self.value.power(exponent - 1.0).times(Interval(exponent, exponent));
        self.through(self.value.power(exponent), derivative)
    }

    fn max(self, other: Bounds) -> Bounds {
        let value = Interval(self.value.0.max(other.value.0), self.value.1.max(other.value.1));
        match (self.value.1 < other.value.0, other.value.1 < self.value.0) {
            (true, _) => other,
            (_, true) => self,
            _ => Bounds { value, slope: self.slope.or(other.slope) },
        }
    }

    fn call(self, function: Function) -> Bounds {
        let Bounds { value, .. } = self;
        let steps = |round| self.through(value.map(round), Interval(0.0, f64::INFINITY));
        let ln = || self.through(value.map(libm::log), value.power(-1.0));
        let stepped = match function {
            Function::Floor => steps(f64::floor as fn(f64) -> f64),
            Function::Ceil => steps(f64::ceil),
            Function::Round => steps(f64::round),
            Function::Negate => return self.scaled(-1.0),
            Function::Not => return Bounds::truth(value.holds().map(|holds| !holds)),
            Function::Abs => return self.max(self.scaled(-1.0)),
            Function::Sqrt => return self.power(0.5),
            Function::Exp => return self.through(value.map(libm::exp), value.map(libm::exp)),
            Function::Ln => return ln(),
            Function::Log2 => return ln().scaled(std::f64::consts::LOG2_E),
            Function::Log10 => return ln().scaled(std::f64::consts::LOG10_E),
        };
        if stepped.value.0 == stepped.value.1 { Bounds::constant(stepped.value.0) } else { stepped }
    }

    fn apply(self, operator: Operator, other: Bounds) -> Bounds {
        let (left, right) = (self.value.holds(), other.value.holds());
        let either = |decisive| match () {
            () if left == Some(decisive) || right == Some(decisive) => Some(decisive),
            () => left.and(right),
        };
        match operator {
            Operator::Or => Bounds::truth(either(true)),
            Operator::And => Bounds::truth(either(false)),
            Operator::Compare(comparison) => self.compare(comparison, other),
            Operator::Add => self.plus(other),
            Operator::Subtract => self.plus(other.scaled(-1.0)),
            Operator::Multiply => self.times(other),
            Operator::Divide => self.times(other.power(-1.0)),
            Operator::Remainder => UNKNOWN,
            Operator::Power if other.slope == ZERO => self.power(other.value.0),
            Operator::Power => self.call(Function::Ln).times(other).call(Function::Exp),
            Operator::Min => self.scaled(-1.0).max(other.scaled(-1.0)).scaled(-1.0),
            Operator::Max => self.max(other),
        }
    }

    fn compare(self, comparison: Comparison, other: Bounds) -> Bounds {
        let (left, right) = (self.value, other.value);
        let orders = [left.0.partial_cmp(&right.1), left.1.partial_cmp(&right.0)];
        let order = orders[0].filter(|_| orders[0] == orders[1]);
        Bounds::truth(order.map(|order| super::evaluate::satisfies(order, comparison)))
    }
}

fn bounds(expression: &Expression, x: Interval) -> Bounds {
    match &expression.kind {
        Kind::X => Bounds { value: x, slope: Interval(1.0, 1.0) },
        Kind::Number { value, .. } => Bounds::constant(value.to_f64()),
        Kind::Unary(function, operand) => bounds(operand, x).call(*function),
        Kind::Binary(operator, sides) => {
            bounds(&sides[0], x).apply(*operator, bounds(&sides[1], x))
        }
        Kind::If(operands) => match bounds(&operands[0], x).value.holds() {
            Some(holds) => bounds(&operands[if holds { 1 } else { 2 }], x),
            None => UNKNOWN,
        },
    }
}

/// Whether the derivative from `first` to `last` shows that the expression never falls, and
/// whether it shows that it never rises.
pub fn never_falls_and_never_rises(expression: &Expression, first: u64, last: u64) -> [bool; 2] {
    // Past 2^53 a double may lie on either side of the position that it stands for.
    let x = if last >> 53 == 0 {
        Interval(first as f64, last as f64)
    } else {
        Interval((first as f64).next_down().max(0.0), (last as f64).next_up())
    };
    let slope = bounds(expression, x).slope;
    [slope.0 >= 0.0, slope.1 <= 0.0]
}
