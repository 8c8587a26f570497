//! The game's value for each n in turn. Step 7 of `docs/internals/proofs.md`.
//!
//! For thousands of terms on end, the best first guess stays the same distance below n. Earlier
//! terms give its left side, and bounds worked out once for the whole run show that no other guess
//! does better. A term that the bounds do not pin down is solved in full.

use std::collections::VecDeque;

use super::ramp::Ramp;
use crate::Problem;
use crate::problem::Span;
use crate::solve::threshold::{least_passing, least_passing_near};

/// The most earlier terms that are kept. They last until n = 2^26.
const MEMORY: u64 = 1 << 24;

pub(crate) struct Sequence {
    ramp: Ramp,
    n: u64,
    /// No more than the current term.
    floor: u128,
    /// The latest terms, newest first.
    earlier: VecDeque<u64>,
    run: Option<Run>,
    /// How long the next run should try to be.
    ambition: u64,
}

/// Bounds that hold for every n from `first` to `last`. A guess is named by its distance below n.
struct Run {
    first: u64,
    last: u64,
    distance: u64,
    /// The least that any guess from `distance` on, with its right side, gains when n rises by one.
    growth: u64,
    /// The guess at `distance` with its right side, at `last`.
    right_at_last: u64,
    /// No more than any guess past `distance` and up to `horizon`, with its right side, at `first`.
    rivals_at_first: u64,
    horizon: u64,
}

impl Sequence {
    pub fn new() -> Sequence {
        Sequence {
            ramp: Ramp::new(0, 1),
            n: 0,
            floor: 0,
            earlier: VecDeque::new(),
            run: None,
            ambition: 16,
        }
    }

    /// The current term, if the run's bounds meet.
    fn pinned(&self, run: &Run) -> Option<u64> {
        let n = self.n;
        let value_before = |distance: u64| self.earlier.get(distance as usize).copied();
        let left = n - run.distance + value_before(run.distance)?;
        let at_most = left.max(run.right_at_last - run.growth * run.last.checked_sub(n)?);

        let no_rival_is_better = at_most == left
            && at_most <= run.rivals_at_first + run.growth * (n - run.first)
            && value_before(run.horizon + 1)? + 2 * n < at_most;
        (u128::from(at_most) == self.floor || no_rival_is_better).then_some(at_most)
    }

    fn solve(&mut self) -> u128 {
        let game = Span { start: 1, end: self.n + 1 };
        let value = least_passing_near(self.floor, |budget| self.ramp.affords(game, budget));
        self.ambition = match &self.run {
            Some(run) if self.n > run.last => 2 * self.ambition,
            Some(run) if self.n == run.first + 1 => self.ambition / 4,
            _ => self.ambition,
        }
        .clamp(1, self.n.div_ceil(16));
        self.run = self.start_run(game, value);
        value
    }

    fn start_run(&self, game: Span, value: u128) -> Option<Run> {
        let (ramp, first, last) = (&self.ramp, self.n, self.n + self.ambition);
        let horizon = first / 4;
        let guess = (1..MEMORY).contains(&horizon).then(|| ramp.root(game, value))??;
        let distance = Some(first - guess).filter(|&distance| distance < horizon)?;
        let with_right_side =
            |guess: u64, n: u64| guess + ramp.cost(Span { start: guess + 1, end: n + 1 }) as u64;

        let rivals = Span { start: first - horizon, ..game };
        let some_rival_is_within =
            |margin: u128| ramp.first_fit(rivals, guess, value + (1 << margin)).is_some();
        let margin = least_passing(0, (first.ilog2() + 1).into(), some_rival_is_within);
        let rivals_at_first = if margin == 0 { 0 } else { value + (1 << (margin - 1)) };
        Some(Run {
            first,
            last,
            distance,
            growth: 1 + (with_right_side(guess, first) - guess).div_ceil(last),
            right_at_last: with_right_side(last - distance, last),
            rivals_at_first: rivals_at_first as u64,
            horizon,
        })
    }
}

impl Iterator for Sequence {
    type Item = u128;

    fn next(&mut self) -> Option<u128> {
        self.n = Some(self.n + 1).filter(|&n| n <= Problem::MAX_POSITION)?;
        let pinned = self.run.as_ref().and_then(|run| self.pinned(run));
        let value = pinned.map_or_else(|| self.solve(), u128::from);
        // The costliest path has at least this many guesses, and each costs one more next time.
        self.floor = value + value.div_ceil(self.n.into());
        self.earlier.truncate((self.n / 4 + 1).min(MEMORY) as usize);
        self.earlier.push_front(value as u64);
        Some(value)
    }
}
