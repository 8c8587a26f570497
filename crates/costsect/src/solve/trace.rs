//! The calls of the two recursive methods, for a learner to read.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use ethnum::I256;

use super::listed::{Lane, Row};
use super::needs::lacking;
use super::recursive::{Observer, minimax};
use crate::problem::Span;
use crate::{Cost, Error, Method, Problem, Result};

/// One call of a recursive method, on a range that needs a probe. Made by [`Solver::trace`](crate::Solver::trace).
#[derive(Clone, Debug)]
pub struct Call {
    depth: usize,
    candidates: RangeInclusive<u64>,
    cost: Cost,
    repeat: bool,
}

impl Call {
    /// How many calls are waiting for this one.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The range that the call solves.
    pub fn candidates(&self) -> RangeInclusive<u64> {
        self.candidates.clone()
    }

    /// What the call returns.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// Whether an earlier call solved the same range.
    pub fn is_repeat(&self) -> bool {
        self.repeat
    }
}

/// The calls that `method` makes on `problem`, in order.
pub(crate) fn trace(problem: &Problem, method: Method) -> Result<Vec<Call>> {
    let candidates = problem.candidate_count();
    let limit = match method {
        Method::Recursive => 10,
        Method::Memo => 30,
        _ => return Err(Error::NothingToTrace { method }),
    };
    if candidates > limit {
        return Err(Error::TraceTooLong { method, candidates, limit });
    }
    if let Some(needs) = lacking(method, problem) {
        return Err(Error::Unsuited { method, needs, instead: Method::Auto });
    }
    let row = Row::<I256>::new(problem)?;
    let mut tracer = Tracer { remembers: method == Method::Memo, ..Tracer::default() };
    minimax(&row, 0, row.len(), &mut tracer)?;

    let origin = problem.whole().start;
    let describe = |&(depth, (start, end), repeat): &Entry| {
        let span = Span { start: origin + start as u64, end: origin + end as u64 };
        let cost = problem.cost_of(tracer.solved[&(start, end)].widen(), span)?;
        Ok(Call { depth, candidates: problem.candidates_in(span), cost, repeat })
    };
    tracer.calls.iter().map(describe).collect()
}

/// A call's depth, its span, and whether it is a repeat.
type Entry = (usize, (usize, usize), bool);

#[derive(Default)]
struct Tracer {
    remembers: bool,
    depth: usize,
    calls: Vec<Entry>,
    solved: HashMap<(usize, usize), I256>,
}

impl Observer<I256> for Tracer {
    fn enter(&mut self, start: usize, end: usize) -> Result<Option<I256>> {
        let known = self.solved.get(&(start, end)).copied();
        self.calls.push((self.depth, (start, end), known.is_some()));
        let answer = known.filter(|_| self.remembers);
        self.depth += usize::from(answer.is_none());
        Ok(answer)
    }

    fn leave(&mut self, start: usize, end: usize, total: I256) {
        self.depth -= 1;
        self.solved.insert((start, end), total);
    }
}
