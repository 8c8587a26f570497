use std::path::PathBuf;

use costsect_search::git::Commits;
use costsect_search::git::history::History;
use costsect_search::statement::Candidates;

use super::begin::BeginArgs;
use super::drive;
use crate::args::commits::RangeArgs;
use crate::args::git::CheckoutArgs;
use crate::args::search::{CommitCosts, OutputArgs};
use crate::args::table::TableArgs;
use crate::current;
use crate::error::Result;

/// Find the first bad commit, as git bisect run does, but for less
#[derive(Debug, clap::Args)]
#[command(mut_arg("cumulative", |arg| arg.hide(true)))]
#[command(after_help = "\
Examples:
  costsect git --good v1.0 --bad HEAD -- ./test.sh
  costsect git --good v1.0 --cost 1h --costs cached.csv -- ./test.sh
  costsect git --good v1.0 --flaky --setup make -- ./test.sh
  costsect git --good v1.0 --metric time --setup 'cargo build --release' -- target/release/bench
  costsect git --good v1.0 --jobs 4 --path src/net --bad-status crash -- make check")]
pub struct Args {
    #[command(flatten)]
    range: RangeArgs,

    #[command(flatten)]
    checkout: CheckoutArgs,

    /// Rows of commit,cost, where a commit is a hash, short or full, or a tag
    #[arg(long, value_name = "FILE", help_heading = "Prices")]
    costs: Option<PathBuf>,

    /// A shell command that reads the commits, one a line, and prints such rows
    #[arg(long, value_name = "CMD", help_heading = "Prices")]
    costs_from: Option<String>,

    #[command(flatten)]
    begin: BeginArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    table: TableArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (commits, history) =
        args.commits().inspect_err(|error| drive::report_false_start(&args.output, error))?;
    let statement = args.begin.statement(Candidates::Git(commits))?;
    args.begin.run(statement, Some(history.into()), &args.output)
}

impl Args {
    fn commits(&self) -> Result<(Commits, History)> {
        self.begin.check_table_source(self.costs.as_deref())?;
        self.begin.check_table_source(self.range.suspects.suspect_from.as_deref())?;
        let directory = current::directory()?;
        let range = self.range.range(&directory)?;
        let mut commits = range.resolve(&directory)?;
        self.range.suspects.apply(&mut commits, &directory)?;
        if !self.output.dry_run {
            self.checkout.apply_for_probes(&mut commits, &range, || self.begin.new_worktree())?;
        }
        let history = History::new(&commits, crate::terminal::reporter())?;
        let (file, command) = (self.costs.as_deref(), self.costs_from.as_deref());
        let costs = CommitCosts { file, command, table: &self.table };
        costs.fill(&mut commits, &history, &self.begin.formulas())?;
        Ok((commits, history))
    }
}
