//! The value of a formula at one position.

use std::cmp::Ordering;

use costsect::Problem;

use super::error::FormulaError;
use super::expression::{Comparison, Expression, Function, Kind, Operator};
use crate::number::{Ratio, Value};

/// Past this, a double no longer tells one whole number from the next.
const DOUBLE_PRECISION: f64 = (1u64 << 53) as f64;

/// What a value is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Whole numbers must stay exact.
    Price,
    /// Only proportions matter, so a whole number that overflows goes on as a double.
    Weight,
}

type Evaluated = Result<Value, Box<FormulaError>>;

/// The value of a whole formula, checked for its purpose.
#[inline]
pub fn checked(formula: &Expression, x: Value, purpose: Purpose) -> Evaluated {
    let value = evaluate(formula, x, purpose)?;
    if value.sign().is_lt() {
        let what =
            if purpose == Purpose::Price { "a price below zero" } else { "a weight below zero" };
        return Err(FormulaError::at(
            formula.offset,
            what,
            "keep it at zero or more, as with max(0, …)",
        ));
    }
    if purpose == Purpose::Price && value.exceeds(Problem::MAX_PRICE) {
        return Err(overflow(formula.offset));
    }
    Ok(value)
}

pub fn evaluate(expression: &Expression, x: Value, purpose: Purpose) -> Evaluated {
    let offset = expression.offset;
    let operand = |operand: &Expression| match operand.kind {
        // Spares the commonest operands a call.
        Kind::X => Ok(x),
        Kind::Number { value: Value::Exact(ratio), .. } => Ok(Value::Exact(ratio)),
        _ => evaluate(operand, x, purpose),
    };
    let value = match &expression.kind {
        Kind::X => x,
        Kind::Number { value, .. }
            if purpose == Purpose::Price && value.exceeds(i128::MAX as u128) =>
        {
            return Err(overflow(offset));
        }
        Kind::Number { value, .. } => *value,
        Kind::Unary(function, argument) => call(*function, operand(argument)?, offset)?,
        Kind::If(operands) => {
            operand(&operands[if holds(operand(&operands[0])?) { 1 } else { 2 }])?
        }
        Kind::Binary(operator, operands) => match (operator, operand(&operands[0])?) {
            (Operator::And, left) if !holds(left) => truth(false),
            (Operator::Or, left) if holds(left) => truth(true),
            (_, left) => apply(*operator, left, operand(&operands[1])?, purpose, offset)?,
        },
    };
    match value {
        Value::Approximate(double) if !double.is_finite() => Err(overflow(offset)),
        _ => Ok(value),
    }
}

#[inline]
fn apply(
    operator: Operator,
    left: Value,
    right: Value,
    purpose: Purpose,
    offset: usize,
) -> Evaluated {
    let value = match operator {
        Operator::And | Operator::Or => truth(holds(right)),
        Operator::Compare(comparison) => truth(satisfies(left.compare(right), comparison)),
        Operator::Min => {
            if left.compare(right).is_le() {
                left
            } else {
                right
            }
        }
        Operator::Max => {
            if left.compare(right).is_ge() {
                left
            } else {
                right
            }
        }
        Operator::Add => left.plus(right),
        Operator::Subtract => left.plus(right.negated()),
        Operator::Multiply => left.times(right),
        Operator::Divide | Operator::Remainder if !holds(right) => {
            return Err(division_by_zero(offset));
        }
        Operator::Divide => left.over(right),
        Operator::Remainder => match left.modulo(right) {
            Value::Approximate(_) if (left.to_f64() / right.to_f64()).abs() > DOUBLE_PRECISION => {
                return Err(overflow(offset));
            }
            rest => rest,
        },
        Operator::Power if !holds(left) && right.sign().is_lt() => {
            return Err(division_by_zero(offset));
        }
        Operator::Power => match left.power(right) {
            Value::Approximate(double) if double.is_nan() => {
                return Err(FormulaError::at(offset, "a root of a negative number", KEEP_IN_RANGE));
            }
            power => power,
        },
    };
    let has_overflowed = matches!(value, Value::Approximate(double) if double.abs() > DOUBLE_PRECISION)
        && left.is_whole()
        && right.is_whole();
    if has_overflowed && purpose == Purpose::Price { Err(overflow(offset)) } else { Ok(value) }
}

fn call(function: Function, value: Value, offset: usize) -> Evaluated {
    let approximately = |function: fn(f64) -> f64| Value::Approximate(function(value.to_f64()));
    Ok(match function {
        Function::Negate => value.negated(),
        Function::Not => truth(!holds(value)),
        Function::Abs => value.abs(),
        Function::Floor => value.floor(),
        Function::Ceil => value.negated().floor().negated(),
        Function::Round => {
            let size = value.abs().plus(Value::Exact(Ratio::new_raw(1, 2))).floor();
            if value.sign().is_lt() { size.negated() } else { size }
        }
        Function::Sqrt if value.sign().is_lt() => {
            return Err(FormulaError::at(
                offset,
                "the square root of a negative number",
                KEEP_IN_RANGE,
            ));
        }
        Function::Ln | Function::Log2 | Function::Log10 if value.sign().is_le() => {
            return Err(FormulaError::at(offset, "the logarithm of zero or less", KEEP_IN_RANGE));
        }
        // The system's own functions differ in their last digit from one processor to the next.
        Function::Sqrt => approximately(libm::sqrt),
        Function::Exp => approximately(|power| libm::exp(power).max(f64::MIN_POSITIVE)),
        Function::Ln => approximately(libm::log),
        Function::Log2 => approximately(libm::log2),
        Function::Log10 => approximately(libm::log10),
    })
}

pub fn satisfies(order: Ordering, comparison: Comparison) -> bool {
    match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::Unequal => order.is_ne(),
        Comparison::Below => order.is_lt(),
        Comparison::AtMost => order.is_le(),
        Comparison::Above => order.is_gt(),
        Comparison::AtLeast => order.is_ge(),
    }
}

fn holds(condition: Value) -> bool {
    condition.sign().is_ne()
}

fn truth(holds: bool) -> Value {
    Value::whole(holds.into())
}

const KEEP_IN_RANGE: &str = "change the range, or guard that case with if(…)";

fn division_by_zero(offset: usize) -> Box<FormulaError> {
    FormulaError::at(offset, "division by zero", KEEP_IN_RANGE)
}

fn overflow(offset: usize) -> Box<FormulaError> {
    let advice = "the value is too large, as the limit on a price is 2^120, about 1.3e36: use a smaller range or a larger unit";
    FormulaError::at(offset, "overflow", advice)
}
