//! The arguments that every planning command shares, and the plan that they ask for.

use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use costsect::{Error, Method, Solver};
use costsect_input::ProblemInput;

use super::problem::ProblemArgs;
use crate::error::{CliError, Result};
use crate::planning::{Planned, memory, watched_solver};
use crate::terminal::progress;

#[derive(Debug, clap::Args)]
pub struct PlanArgs {
    #[command(flatten)]
    pub problem: ProblemArgs,

    /// How to find the plan; auto finds the best one if that takes only a few seconds
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = method_parser())]
    #[arg(help_heading = "Solving")]
    method: Method,

    /// Find the best plan however long it takes, and never an approximate one
    #[arg(long, help_heading = "Solving")]
    exact: bool,

    /// The most memory to use for solving, such as 500MB or 8GiB
    #[arg(long, value_name = "SIZE", value_parser = memory::parse_size, help_heading = "Solving")]
    pub memory: Option<u64>,
}

impl PlanArgs {
    /// Reads the problem and solves it.
    pub fn plan(&self) -> Result<Planned> {
        self.solve(self.problem.state()?)
    }

    /// Reads the problem for a command that needs standard input for the user's replies.
    pub fn state_for_dialogue(&self) -> Result<ProblemInput> {
        let is_stdin =
            |file: &Path| ["-", "/dev/stdin", "/dev/fd/0"].map(Path::new).contains(&file);
        if self.problem.costs_file().is_some_and(is_stdin) {
            return Err(CliError::input(
                "standard input is for your replies, so it cannot hold the table too: \
                 give --costs a file",
            ));
        }
        self.problem.state()
    }

    /// Solves a problem that the command has already read, and checked against its own limits.
    pub fn solve(&self, ProblemInput { problem, labels, unit }: ProblemInput) -> Result<Planned> {
        let plan = progress::during("Solving", || self.solver().solve(&problem));
        Ok(Planned { plan: plan.map_err(|error| self.with_advice(error))?, labels, unit })
    }

    /// Like [`PlanArgs::solve`], for a small problem whose every sub-range is wanted. A method that
    /// keeps no table would solve each one afresh, which takes far longer than filling one.
    pub fn tabulate(&self, stated: ProblemInput) -> Result<Planned> {
        let by_queue = || self.solver().method(Method::Queue).solve(&stated.problem).ok();
        match (self.method == Method::Auto).then(by_queue).flatten() {
            Some(plan) => Ok(Planned { plan, labels: stated.labels, unit: stated.unit }),
            None => self.solve(stated),
        }
    }

    pub fn solver(&self) -> Solver {
        let solver = watched_solver().method(self.method).exact(self.exact);
        // Left to itself, `auto` must choose alike on every machine.
        let insists = self.exact || self.method != Method::Auto;
        match self.memory.or_else(|| insists.then(memory::available)?) {
            Some(bytes) => solver.memory_limit(bytes),
            None => solver,
        }
    }

    /// Names the flags to change, where that depends on which were given.
    fn with_advice(&self, error: Error) -> CliError {
        let relax = match (self.method, self.exact) {
            (Method::Auto, true) => "drop --exact for an approximate plan",
            (Method::Auto, false) => "use fewer candidates",
            (_, true) => "drop --method or --exact",
            (_, false) => "drop --method",
        };
        match error {
            Error::OutOfMemory { .. } => {
                CliError::input(format!("{error}: {relax}, or allow more with --memory"))
            }
            Error::NotExact { .. } => CliError::input(format!("{error}; {relax}")),
            _ => error.into(),
        }
    }
}

fn method_parser() -> impl TypedValueParser<Value = Method> {
    let names = Method::ALL.iter().map(|method| PossibleValue::new(method.name()));
    PossibleValuesParser::new(names).try_map(|name| {
        Method::ALL.iter().copied().find(|method| method.name() == name).ok_or("no such method")
    })
}
