//! What can be told about a formula without trying every position.

use num_traits::{CheckedDiv, CheckedMul};

use super::evaluate::{Purpose, evaluate};
use super::expression::{Expression, Function, Kind, Operator};
use crate::number::{Ratio, Value, common_measure};

/// The value of an expression that has no `x` in it.
fn constant(expression: &Expression) -> Option<Value> {
    fn has_x(expression: &Expression) -> bool {
        matches!(expression.kind, Kind::X) || expression.kind.operands().iter().any(has_x)
    }
    if has_x(expression) { None } else { evaluate(expression, Value::ZERO, Purpose::Price).ok() }
}

/// The rise from each position to the next, if the expression is linear.
pub fn slope(expression: &Expression) -> Option<Value> {
    if constant(expression).is_some() {
        return Some(Value::ZERO);
    }
    let (operator, [left, right]) = match &expression.kind {
        Kind::X => return Some(Value::whole(1)),
        Kind::Unary(Function::Negate, operand) => return Some(slope(operand)?.negated()),
        Kind::If(operands) => {
            return slope(&operands[if constant(&operands[0])?.sign().is_ne() { 1 } else { 2 }]);
        }
        Kind::Binary(operator, operands) => (operator, &**operands),
        _ => return None,
    };
    match (operator, constant(left), constant(right)) {
        (Operator::Add, ..) => Some(slope(left)?.plus(slope(right)?)),
        (Operator::Subtract, ..) => Some(slope(left)?.plus(slope(right)?.negated())),
        (Operator::Multiply, Some(factor), _) => Some(slope(right)?.times(factor)),
        (Operator::Multiply, _, Some(factor)) => Some(slope(left)?.times(factor)),
        (Operator::Divide, _, Some(divisor)) if divisor.sign().is_ne() => {
            Some(slope(left)?.over(divisor))
        }
        (Operator::Power, _, Some(exponent)) => {
            match exponent.to_ratio().filter(Ratio::is_integer)?.to_integer() {
                0 => slope(left).map(|_| Value::ZERO),
                1 => slope(left),
                _ => None,
            }
        }
        _ => None,
    }
}

/// A fraction of which every value of the expression is a whole multiple.
pub fn measure(expression: &Expression) -> Option<Ratio> {
    if let Some(value) = constant(expression) {
        return value.abs().to_ratio();
    }
    let common = |a, b| common_measure(measure(a)?, measure(b)?);
    match &expression.kind {
        Kind::X
        | Kind::Unary(Function::Not | Function::Floor | Function::Ceil | Function::Round, _) => {
            Some(Ratio::ONE)
        }
        Kind::Unary(Function::Negate | Function::Abs, operand) => measure(operand),
        Kind::Unary(..) | Kind::Number { .. } => None,
        Kind::If(operands) => common(&operands[1], &operands[2]),
        Kind::Binary(operator, operands) => {
            let [left, right] = &**operands;
            match operator {
                Operator::Or | Operator::And | Operator::Compare(_) => Some(Ratio::ONE),
                Operator::Add
                | Operator::Subtract
                | Operator::Remainder
                | Operator::Min
                | Operator::Max => common(left, right),
                Operator::Multiply => measure(left)?.checked_mul(&measure(right)?),
                Operator::Divide => measure(left)?.checked_div(&constant(right)?.abs().to_ratio()?),
                Operator::Power => {
                    let exponent =
                        constant(right).filter(|value| value.is_whole() && value.sign().is_ge())?;
                    Value::Exact(measure(left)?).power(exponent).to_ratio()
                }
            }
        }
    }
}

/// Whether the values are seconds. A bare number that is added to a duration counts as seconds.
pub fn is_time(expression: &Expression) -> bool {
    match &expression.kind {
        Kind::Number { is_time, .. } => *is_time,
        Kind::Unary(Function::Not, _)
        | Kind::Binary(Operator::Or | Operator::And | Operator::Compare(_), _) => false,
        Kind::Binary(Operator::Divide, operands) => is_time(&operands[0]) && !is_time(&operands[1]),
        Kind::If(operands) => operands[1..].iter().any(is_time),
        kind => kind.operands().iter().any(is_time),
    }
}
