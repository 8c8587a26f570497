//! What can be told about a formula without trying every position.

use super::evaluate::{Purpose, evaluate};
use super::expression::{Expression, Function, Kind, Operator};
use crate::input::number::{Ratio, Value};

/// The value of an expression that has no `x` in it.
fn constant(expression: &Expression) -> Option<Value> {
    fn has_x(expression: &Expression) -> bool {
        matches!(expression.kind, Kind::X) || expression.kind.operands().iter().any(has_x)
    }
    if has_x(expression) { None } else { evaluate(expression, 0, Purpose::Price).ok() }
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
            match exponent.to_ratio().filter(|ratio| ratio.is_whole())?.numerator {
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
    let common = |a, b| measure(a)?.common_measure(measure(b)?);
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
                Operator::Multiply => measure(left)?.times(measure(right)?),
                Operator::Divide => {
                    measure(left)?.times(constant(right)?.abs().to_ratio()?.inverted()?)
                }
                Operator::Power => {
                    let exponent = constant(right)?.to_ratio().filter(|ratio| ratio.is_whole())?;
                    measure(left).filter(|_| exponent.numerator >= 0)?.power(exponent.numerator)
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
