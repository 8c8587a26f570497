use std::path::PathBuf;

use crate::bisect;
use crate::bisect::journal::{Event, Journal};
use crate::bisect::options::{OutputArgs, ProbeArgs};
use crate::bisect::space::Space;
use crate::failure::{Failure, Result};
use crate::terminal::printable;

/// Go on with a search from its journal
#[derive(Debug, clap::Args)]
#[command(mut_arg("command", |arg| arg.help("Another test, in place of the one in the journal")))]
#[command(after_help = "\
A flag for the probes replaces what the search had, from here on.

Examples:
  costsect resume search.jsonl
  costsect resume search.jsonl --withdraw 2500
  costsect resume search.jsonl --timeout 3h --bad-status 255")]
pub struct Args {
    /// The journal that the search named when it started
    journal: PathBuf,

    /// Take back the last verdict
    #[arg(long, conflicts_with = "dry_run", help_heading = "Verdicts")]
    undo: bool,

    /// Take back the verdict on this candidate; may be repeated
    #[arg(long, value_name = "CANDIDATE", conflicts_with = "dry_run", help_heading = "Verdicts")]
    withdraw: Vec<String>,

    #[command(flatten)]
    probing: ProbeArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (mut journal, start) = Journal::open(&args.journal)?;
    let space = bisect::space_of(&start)?;
    // Everything is checked before anything is written.
    let rules = args.probing.applied_to(journal.rules().clone())?;
    args.output.check(space.as_ref())?;
    for candidate in args.withdrawn(&journal, space.as_ref())? {
        journal.withdraw(&candidate)?;
    }
    if rules != *journal.rules() && !args.output.dry_run {
        journal.record(Event::Rules(rules))?;
    }
    bisect::go_on(space.as_ref(), &start, journal, &args.output)
}

impl Args {
    /// The candidates whose verdicts are to go, as the journal names them.
    fn withdrawn(&self, journal: &Journal, space: &dyn Space) -> Result<Vec<String>> {
        let probed: Vec<&String> = journal.probes().iter().map(|probe| &probe.candidate).collect();
        let mut names = Vec::new();
        if self.undo {
            let last = probed
                .last()
                .ok_or_else(|| Failure::input("the journal has no verdict to undo"))?;
            names.push(last.to_string());
        }
        for text in &self.withdraw {
            let recognised = space.recognise(text)?.map(|position| space.name(position));
            let name = [Some(text.clone()), recognised]
                .into_iter()
                .flatten()
                .find(|name| probed.contains(&name));
            names.push(name.ok_or_else(|| {
                Failure::input(format!(
                    "--withdraw: the journal has no verdict on `{}`",
                    printable(text)
                ))
            })?);
        }
        Ok(names)
    }
}
