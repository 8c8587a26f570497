//! Where a test that fails for low values starts to pass.

/// The least value from `low` to `high` that passes, or `high` if none below it does.
pub(super) fn least_passing(
    mut low: u128,
    mut high: u128,
    mut passes: impl FnMut(u128) -> bool,
) -> u128 {
    while low < high {
        let middle = low.midpoint(high);
        if passes(middle) {
            high = middle;
        } else {
            low = middle + 1;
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
