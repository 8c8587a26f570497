//! The narrowest whole numbers in which a problem can be solved exactly.

use std::ops::{Add, Mul, Sub};

use crate::cost::Total;
use crate::{Objective, Problem};

/// A type of whole number that tables are filled with. Narrower ones are faster.
pub(crate) trait Lane:
    Copy + Ord + Send + Sync + 'static + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    const ZERO: Self;
    /// Above every real total, yet two of it still add up.
    const INFINITE: Self;
    fn narrow(value: u128) -> Self;
    fn widen(self) -> Total;
}

macro_rules! primitive_lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            const ZERO: Self = 0;
            const INFINITE: Self = Self::MAX / 2;
            fn narrow(value: u128) -> Self {
                value as Self
            }
            fn widen(self) -> Total {
                Total::new(self as u128)
            }
        }
    )*};
}

// 64 bits are signed, because AVX2 cannot compare them otherwise.
primitive_lanes!(u32, i64, u128);

impl Lane for Total {
    const ZERO: Self = Total::ZERO;
    const INFINITE: Self = Total::from_words(u128::MAX / 2, 0);
    fn narrow(value: u128) -> Self {
        value.into()
    }
    fn widen(self) -> Total {
        self
    }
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
    /// than halving would at the highest price.
    pub fn of(problem: &Problem) -> Width {
        let highest = problem.price_extremes().map_or(Problem::MAX_PRICE, |(_, highest)| highest);
        let weight = match problem.objective() {
            Objective::Worst => 1,
            Objective::Expected => problem.weight_in(problem.candidates()).unwrap_or(u128::MAX),
        };
        let probes = u128::from(problem.candidate_count().ilog2() + 2);
        match Total::from(highest.max(1)) * weight * probes {
            bound if bound < u32::INFINITE.widen() => Width::Four,
            bound if bound < i64::INFINITE.widen() => Width::Eight,
            bound if bound < u128::INFINITE.widen() => Width::Sixteen,
            _ => Width::ThirtyTwo,
        }
    }
}

/// Lists a problem as a `Row` in its narrowest lane, and evaluates an expression on that row.
macro_rules! with_row {
    ($problem:expr, |$row:ident| $body:expr) => {{
        use $crate::solve::listed::{Row, Width};
        match Width::of($problem) {
            Width::Four => Row::<u32>::new($problem).and_then(|$row| $body),
            Width::Eight => Row::<i64>::new($problem).and_then(|$row| $body),
            Width::Sixteen => Row::<u128>::new($problem).and_then(|$row| $body),
            Width::ThirtyTwo => Row::<$crate::cost::Total>::new($problem).and_then(|$row| $body),
        }
    }};
}
pub(crate) use with_row;
