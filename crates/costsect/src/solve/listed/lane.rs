//! The narrowest whole numbers in which a problem can be solved exactly.

use std::ops::{Add, BitXor, Mul, Shr, Sub};

use ethnum::{AsI256, AsU256, I256};

use crate::cost::Total;
use crate::{Objective, Problem};

/// A type of whole number that tables are filled with. Narrower ones are faster.
pub(crate) trait Lane:
    Copy
    + Ord
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitXor<Output = Self>
    + Shr<u32, Output = Self>
{
    const ZERO: Self;
    /// Above every real total, yet four of it still add up.
    const INFINITE: Self;
    fn narrow(value: u128) -> Self;
    fn widen(self) -> Total;
    /// The place of the highest bit that is set, or 0 if none is.
    fn top_bit(self) -> u32;
}

macro_rules! lanes {
    ($($lane:ty: $zero:expr, $infinite:expr, $narrow:expr;)*) => {$(
        impl Lane for $lane {
            const ZERO: Self = $zero;
            const INFINITE: Self = $infinite;
            fn narrow(value: u128) -> Self {
                $narrow(value)
            }
            fn widen(self) -> Total {
                self.as_u256()
            }
            fn top_bit(self) -> u32 {
                Self::BITS - 1 - (self | 1).leading_zeros()
            }
        }
    )*};
}

lanes! {
    i32: 0, i32::MAX / 4, |value| value as i32;
    i64: 0, i64::MAX / 4, |value| value as i64;
    i128: 0, i128::MAX / 4, |value| value as i128;
    I256: I256::ZERO, I256::from_words(i128::MAX / 4, 0), u128::as_i256;
}

/// The size of a lane, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    Four = 4,
    Eight = 8,
    Sixteen = 16,
    ThirtyTwo = 32,
}

impl Width {
    /// The narrowest lane that holds any probe followed by a best plan. No best plan costs more
    /// than halving would at the highest price, or under a cap on failures than asking every probe.
    pub fn of(problem: &Problem) -> Width {
        let weight = match problem.objective() {
            Objective::Worst => 1,
            Objective::Expected => problem.weight_in(problem.candidates()).unwrap_or(u128::MAX),
        };
        let probes = match problem.max_failures() {
            None => u128::from(problem.candidate_count().ilog2() + 2),
            Some(_) => u128::from(problem.candidate_count() + 2),
        };
        match Total::from(problem.price_ceiling().max(1)) * weight * probes {
            bound if bound < i32::INFINITE.widen() => Width::Four,
            bound if bound < i64::INFINITE.widen() => Width::Eight,
            bound if bound < i128::INFINITE.widen() => Width::Sixteen,
            _ => Width::ThirtyTwo,
        }
    }
}

/// Lists a problem as a `Row` in its narrowest lane, and evaluates an expression on that row.
macro_rules! with_row {
    ($problem:expr, |$row:ident| $body:expr) => {{
        use $crate::solve::listed::{Row, Width};
        match Width::of($problem) {
            Width::Four => Row::<i32>::new($problem).and_then(|$row| $body),
            Width::Eight => Row::<i64>::new($problem).and_then(|$row| $body),
            Width::Sixteen => Row::<i128>::new($problem).and_then(|$row| $body),
            Width::ThirtyTwo => Row::<ethnum::I256>::new($problem).and_then(|$row| $body),
        }
    }};
}
pub(crate) use with_row;
