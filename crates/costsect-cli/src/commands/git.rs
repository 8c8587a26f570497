use crate::bisect;
use crate::bisect::git::{CostArgs, History, Listing};
use crate::bisect::journal::{Candidates, Commits, new_id};
use crate::bisect::options::{OutputArgs, StartArgs};
use crate::error::{CliError, Result};
use crate::git::{CheckoutArgs, RangeArgs};
use crate::input::TableArgs;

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
        let mut commits = self.range.resolve()?;
        if !self.output.dry_run {
            commits.checkout = self.checkout.choose(&commits, id, self.start.journal.as_deref())?;
        }
        let listing = Listing::of(&commits)?;
        self.costs.fill(&mut commits, &listing, &self.start, &self.layout)?;
        Ok((commits, listing))
    }
}
