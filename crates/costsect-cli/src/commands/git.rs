use crate::args::git::{CheckoutArgs, RangeArgs};
use crate::args::table::TableArgs;
use crate::bisect;
use crate::bisect::git::{CostArgs, History, Listing};
use crate::bisect::journal::{Candidates, Commits, new_id, state_folder};
use crate::bisect::options::{OutputArgs, StartArgs, current_directory};
use crate::error::{CliError, Result};

/// Find the first bad commit, as git bisect does, but cheaply
#[derive(Debug, clap::Args)]
#[command(mut_arg("cumulative", |arg| arg.hide(true)))]
#[command(after_help = "\
Examples:
  costsect git --good v1.0 --bad HEAD -- ./test.sh
  costsect git --good v1.0 --cost 1h --costs cached.csv -- ./test.sh
  costsect git --good v1.0 --path src/net --bad-status crash -- make check")]
pub struct Args {
    #[command(flatten)]
    range: RangeArgs,

    #[command(flatten)]
    checkout: CheckoutArgs,

    #[command(flatten)]
    costs: CostArgs,

    #[command(flatten)]
    start: StartArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    layout: TableArgs,
}

pub fn run(args: Args) -> Result<()> {
    if args.start.formulas().cumulative {
        return Err(CliError::input("a commit is built by itself, so drop --cumulative"));
    }
    let id = new_id();
    let (commits, listing) =
        args.commits(&id).inspect_err(|failure| args.output.report_false_start(failure))?;
    let start = args.start.start(id, Candidates::Git(commits.clone()))?;
    bisect::begin(&History::new(&start, &commits, listing)?, &start, &args.start, &args.output)
}

impl Args {
    fn commits(&self, id: &str) -> Result<(Commits, Listing)> {
        let directory = current_directory()?;
        let range = self.range.range(&directory)?;
        let mut commits = range.resolve(&directory)?;
        if !self.output.dry_run {
            self.checkout.apply_for_probes(&mut commits, &range, || {
                let beside = |journal| Some(std::path::absolute(journal).ok()?.parent()?.into());
                let folder = state_folder().or_else(|failure| {
                    self.start.journal.as_ref().and_then(beside).ok_or(failure)
                })?;
                Ok(folder.join(format!("{id}.worktree")))
            })?;
        }
        let listing = Listing::of(&commits)?;
        self.costs.fill(&mut commits, &listing, &self.start, &self.layout)?;
        Ok((commits, listing))
    }
}
