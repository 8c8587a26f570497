//! What several workers should spend and how long they should take, if costs are durations.

use std::rc::Rc;

use super::costs::Costs;
use super::spread::{Measure, spread};
use super::suspects::{ByVerdict, Division, Suspects};
use super::walk::{Outlook, Step, walk};
use crate::{CostUnit, Objective, Result};

/// More workers are forecast as so many, which overstates the wait and understates the total.
const MOST_WORKERS: usize = 256;
/// Workers are refilled once one in so many is idle, which bounds the work for large numbers.
const BATCHES: usize = 8;

/// A moment in a search, with what has been decided of its future.
#[derive(Clone)]
struct State<S: Suspects> {
    /// What the verdicts so far leave.
    known: Rc<S>,
    /// What will be left once the verdicts that are decided have come in too.
    decided: Rc<S>,
    running: Vec<Run<S>>,
    clock: f64,
    spent: f64,
}

#[derive(Clone)]
struct Run<S: Suspects> {
    cut: S::Cut,
    start: f64,
    cost: ByVerdict<f64>,
    /// Known once its verdict is decided.
    duration: Option<f64>,
}

/// The total cost, and the average time on the clock, along so many `paths` or along all.
pub(super) fn simulate<S: Suspects>(
    suspects: &S,
    costs: &Costs,
    workers: usize,
    paths: Option<u64>,
) -> Result<(Outlook, f64)> {
    let (known, workers, mut clock) = (Rc::new(suspects.clone()), workers.min(MOST_WORKERS), 0.0);
    let start = State { decided: known.clone(), known, running: Vec::new(), clock, spent: 0.0 };
    let total = walk(start, paths, |mut state, mass| {
        loop {
            if let Some(fork) = state.decide() {
                return Ok(fork);
            }
            state.finish_next(costs.unit);
            if (workers - state.running.len()) * BATCHES >= workers {
                state.start(workers, costs.objective)?;
            }
            if state.running.is_empty() {
                clock += mass * state.clock;
                return Ok(Step::Known(Outlook::fixed(state.spent)));
            }
        }
    })?;
    Ok((total, clock))
}

impl<S: Suspects> State<S> {
    /// Decides the verdicts of the running probes, as far as the first that could go either way.
    fn decide(&mut self) -> Option<Step<State<S>>> {
        for at in 0..self.running.len() {
            let run = &mut self.running[at];
            if run.duration.is_some() {
                continue;
            }
            match self.decided.divide(&run.cut) {
                Division::Alike { fails } => run.duration = Some(run.cost.get(fails)),
                Division::Split(sides) => {
                    let chance = (sides.fail.weight() / self.decided.weight()).min(1.0);
                    let next = sides.map(|side| State { decided: Rc::new(side), ..self.clone() });
                    return Some(Step::Probe { cost: ByVerdict::default(), chance, next });
                }
            }
        }
        None
    }

    /// Moves on to the next probes that end, and cancels those that they make useless.
    fn finish_next(&mut self, unit: CostUnit) {
        let end = |run: &Run<S>| run.start + run.duration.unwrap_or(0.0);
        self.clock = self.running.iter().map(end).reduce(f64::min).unwrap_or(self.clock);
        for run in self.running.extract_if(.., |run| end(run) <= self.clock) {
            self.spent += self.clock - run.start;
            if let (Division::Split(sides), Division::Alike { fails }) =
                (self.known.divide(&run.cut), self.decided.divide(&run.cut))
            {
                self.known = Rc::new(sides.get(fails));
            }
        }
        for run in self.running.extract_if(.., |run| !self.known.is_split_by(&run.cut)) {
            // As in the spending, a cost that was given is paid in full, and time only as it passes.
            self.spent +=
                if unit == CostUnit::Given { run.cost.fail } else { self.clock - run.start };
        }
    }

    fn start(&mut self, workers: usize, objective: Objective) -> Result<()> {
        let (cuts, idle) = (self.running.iter().map(|run| &run.cut), workers - self.running.len());
        let measure = Measure { by_count: objective == Objective::Worst, focus: 0.0 };
        for offer in spread(&*self.known, cuts, idle, measure)? {
            let cut = self.known.cut(offer.candidate);
            self.running.push(Run { cut, start: self.clock, cost: offer.cost, duration: None });
        }
        Ok(())
    }
}
