//! A shortcut for the many formulas that never leave the whole numbers.

use super::evaluate::satisfies;
use super::expression::{Expression, Function, Kind, Operator};
use crate::number::Value;

/// Whether [`evaluate`] knows every part of the expression.
pub fn covers(expression: &Expression) -> bool {
    let is_known = match &expression.kind {
        Kind::X | Kind::If(_) => true,
        Kind::Number { value, .. } => value.is_whole(),
        Kind::Unary(function, _) => matches!(function, Function::Negate | Function::Abs),
        Kind::Binary(operator, _) => *operator != Operator::Divide,
    };
    is_known && expression.kind.operands().iter().all(covers)
}

/// `None` wherever there is more to say, such as a fault, which the full evaluation then does.
#[inline(always)]
pub fn evaluate(expression: &Expression, x: u64) -> Option<i128> {
    match expression.kind {
        Kind::X => Some(x.into()),
        Kind::Number { value: Value::Exact(ratio), .. } => Some(*ratio.numer()),
        _ => operate(&expression.kind, x),
    }
}

fn operate(kind: &Kind, x: u64) -> Option<i128> {
    let (operator, [left, right]) = match kind {
        Kind::Binary(operator, operands) => (operator, &**operands),
        Kind::If(operands) => {
            return evaluate(&operands[if evaluate(&operands[0], x)? != 0 { 1 } else { 2 }], x);
        }
        Kind::Unary(Function::Negate, operand) => return evaluate(operand, x)?.checked_neg(),
        Kind::Unary(Function::Abs, operand) => return evaluate(operand, x)?.checked_abs(),
        _ => return None,
    };
    let (left, right) = (evaluate(left, x)?, evaluate(right, x)?);
    match operator {
        Operator::Or => Some((left != 0 || right != 0).into()),
        Operator::And => Some((left != 0 && right != 0).into()),
        Operator::Compare(comparison) => Some(satisfies(left.cmp(&right), *comparison).into()),
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_add(right.checked_neg()?),
        Operator::Multiply => left.checked_mul(right),
        Operator::Remainder => {
            u64::try_from(left).ok()?.checked_rem(right.try_into().ok()?).map(i128::from)
        }
        Operator::Power if right == 2 => left.checked_mul(left),
        Operator::Power => left.checked_pow(right.try_into().ok()?),
        Operator::Min => Some(left.min(right)),
        Operator::Max => Some(left.max(right)),
        Operator::Divide => None,
    }
}
