//! One row or column of a tile.
//!
//! These loops have a fixed length and no branches, so the compiler turns them into whichever
//! vector instructions their caller was dispatched for. That needs every call on the way inlined.

use std::hint::black_box;
use std::ops::Range;

use crate::Objective;
use crate::solve::listed::Lane;

pub(super) const SIDE: usize = 32;

pub(super) type Strip<T> = [T; SIDE];

/// The lanes of a strip. Numbers too wide for vectors gain nothing from unrolled loops, which would
/// double the time that this crate takes to compile.
#[inline(always)]
fn lanes<T>() -> Range<usize> {
    0..if size_of::<T>() <= 8 { SIDE } else { black_box(SIDE) }
}

#[inline(always)]
pub(super) fn column<T: Lane>(rows: &[Strip<T>; SIDE], index: usize) -> Strip<T> {
    let mut column = [T::ZERO; SIDE];
    for lane in lanes::<T>() {
        column[lane] = rows[lane][index];
    }
    column
}

#[inline(always)]
pub(super) fn sum<T: Lane>(one: &Strip<T>, other: &Strip<T>) -> Strip<T> {
    let mut sum = *one;
    for lane in lanes::<T>() {
        sum[lane] = sum[lane] + other[lane];
    }
    sum
}

/// The least amount by which `one` exceeds `other` in any lane.
#[inline(always)]
pub(super) fn least_excess<T: Lane>(one: &Strip<T>, other: &Strip<T>) -> T {
    let mut least = T::INFINITE;
    for lane in lanes::<T>() {
        least = least.min(one[lane] - other[lane]);
    }
    least
}

/// Tries probes on the spans with one start and many ends. Each probe has one number for the side
/// before it, and a strip for the side after it.
#[inline(always)]
pub(super) fn relax<T: Lane>(
    objective: Objective,
    mut best: Strip<T>,
    befores: &[T],
    afters: &[Strip<T>],
) -> Strip<T> {
    // With the count in sight, the compiler vectorises across probes instead, and badly.
    for (&before, after) in befores.iter().zip(afters).take(black_box(SIDE)) {
        for lane in lanes::<T>() {
            best[lane] = best[lane].min(match objective {
                Objective::Worst => before.max(after[lane]),
                Objective::Expected => before + after[lane],
            });
        }
    }
    best
}
