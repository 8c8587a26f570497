//! Where a test that fails for low values starts to pass.

use std::ops::{Add, Shr, Sub};

/// The least value from `low` to `high` that passes, or `high` if none below it does.
pub(super) fn least_passing<T>(mut low: T, mut high: T, mut passes: impl FnMut(T) -> bool) -> T
where
    T: Copy + Ord + From<u8> + Add<Output = T> + Sub<Output = T> + Shr<u32, Output = T>,
{
    while low < high {
        let middle = low + ((high - low) >> 1);
        if passes(middle) {
            high = middle;
        } else {
            low = middle + T::from(1);
        }
    }
    high
}

/// The least value from `low` up that passes. Quick when that is close to `low`.
pub(super) fn least_passing_near(mut low: u128, mut passes: impl FnMut(u128) -> bool) -> u128 {
    let mut stride = 0;
    while !passes(low + stride) {
        low += stride + 1;
        stride = 2 * stride + 1;
    }
    least_passing(low, low + stride, passes)
}
