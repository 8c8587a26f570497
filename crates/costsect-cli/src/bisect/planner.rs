//! Choosing the next probe, and forecasting the rest.

use std::ops::ControlFlow;

use costsect::{Method, Plan, Problem, Search, Solver};

use super::learning::Times;
use super::line::Line;
use super::space::{Opening, Position};
use super::tariff::{Rates, Tariff};
use crate::error::{CliError, Result};
use crate::interrupt;

/// About a fifth of a second. The plan is made anew after each verdict, so it becomes exact as
/// soon as the line is short enough.
const EFFORT: u64 = 200_000_000;
/// On a longer line, that effort would go into a whole plan, of which only one probe is used.
const LONG_LINE: u64 = 50_000;
/// Enough to sample the forecast to within about 1%.
const LONG_LINE_EFFORT: u64 = 33_000_000;
/// The price of the quicker verdict, where prices are learned.
const BASE_RATE: f64 = 20.0;

pub struct Planner<'a> {
    tariff: &'a Tariff,
    /// A skip changes neither the line nor the rates, so the plan is kept through a run of them.
    last: Option<(Line, Rates, Plan)>,
}

pub struct Choice {
    pub probe: Position,
    pub candidates: u64,
    /// What it should cost to finish.
    pub forecast: Forecast,
}

#[derive(Clone, Copy)]
pub enum Forecast {
    /// In whatever the user's prices are, if that is not time.
    Price(f64),
    Seconds(f64),
    Probes(f64),
}

impl<'a> Planner<'a> {
    pub fn new(tariff: &'a Tariff) -> Planner<'a> {
        Planner { tariff, last: None }
    }

    pub fn choose(
        &mut self,
        Opening { line, skips }: &Opening,
        times: Option<Times>,
    ) -> Result<Choice> {
        let rates = self.rates(times);
        let plan = match self.last.take().filter(|last| last.0 == *line && last.1 == rates) {
            Some((_, _, plan)) => plan,
            None => solve(&self.tariff.problem(line, rates)?, Method::Auto)?,
        };
        let mut search = Search::new(plan.clone());
        for &place in skips {
            search.tell(place, costsect::Verdict::Skip)?;
        }
        let place = search.next_probe()?.ok_or_else(|| CliError::unfinished("no probe is left"))?;
        let cost = plan.cost().to_f64() + self.tariff.descent(line, rates)?;
        self.last = Some((line.clone(), rates, plan));
        let (probe, candidates) = (line.position(place), line.candidate_count());
        Ok(Choice { probe, candidates, forecast: self.forecast(cost, times) })
    }

    /// The same forecast for midpoint search. There is none for a line with merges, since halving
    /// its stops is not halving its commits.
    pub fn midpoint(&self, line: &Line, times: Option<Times>) -> Result<Option<Forecast>> {
        let problem = self.tariff.problem(line, self.rates(times))?;
        if problem.candidate_count() != line.candidate_count() {
            return Ok(None);
        }
        let plan = solve(&problem, Method::Midpoint)?;
        Ok(Some(self.forecast(plan.cost().to_f64(), times)))
    }

    fn rates(&self, times: Option<Times>) -> Rates {
        let Times { pass, fail } = times
            .filter(|_| self.tariff.unit().is_none())
            .unwrap_or(Times { pass: 1.0, fail: 1.0 });
        let rate = |seconds: f64| (BASE_RATE * seconds / pass.min(fail)).round() as u32;
        Rates { pass: rate(pass), fail: rate(fail) }
    }

    fn forecast(&self, cost: f64, times: Option<Times>) -> Forecast {
        match (self.tariff.unit(), times) {
            (Some(unit), _) if unit.is_time() => Forecast::Seconds(cost * unit.to_f64(1.into())),
            (Some(unit), _) => Forecast::Price(cost * unit.to_f64(1.into())),
            (None, Some(Times { pass, fail })) => {
                Forecast::Seconds(cost / BASE_RATE * pass.min(fail))
            }
            (None, None) => Forecast::Probes(cost / BASE_RATE),
        }
    }
}

fn solve(problem: &Problem, method: Method) -> Result<Plan> {
    let effort = if problem.candidate_count() > LONG_LINE { LONG_LINE_EFFORT } else { EFFORT };
    let solver = Solver::new().method(method).effort(effort).watch(|_| {
        if interrupt::is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    Ok(solver.solve(problem)?)
}
