use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::args::probes::ProbeArgs;
use crate::bisect;
use crate::bisect::journal::{Event, Journal, Probe, Start, Verdict};
use crate::bisect::options::OutputArgs;
use crate::bisect::space::Space;
use crate::error::{CliError, Result};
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

    /// Skip this candidate without probing it; may be repeated
    #[arg(long, value_name = "CANDIDATE", conflicts_with = "dry_run", help_heading = "Verdicts")]
    skip: Vec<String>,

    #[command(flatten)]
    probing: ProbeArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (mut journal, start) = Journal::open(&args.journal)?;
    let false_start = |failure: &CliError| args.output.report_false_start(failure);
    let space = bisect::space_of(&start).inspect_err(false_start)?;
    args.amend(&mut journal, &start, space.as_ref()).inspect_err(false_start)?;
    bisect::go_on(space.as_ref(), &start, journal, &args.output)
}

impl Args {
    /// Everything is checked before anything is written.
    fn amend(&self, journal: &mut Journal, start: &Start, space: &dyn Space) -> Result<()> {
        self.output.check(space)?;
        let rules = self.probing.applied_to(journal.rules().clone(), &start.directory)?;
        let withdrawn = self.withdrawn(journal, space)?;
        let skipped = self.skipped(space)?;
        let is_probed = |name: &&String| {
            journal.probes().iter().any(|probe| probe.candidate == **name)
                && !withdrawn.contains(name)
        };
        if let Some(name) = skipped.iter().find(is_probed) {
            return Err(CliError::input(format!(
                "--skip: `{}` has a verdict already, so --withdraw it too",
                printable(name)
            )));
        }

        for candidate in withdrawn {
            journal.withdraw(&candidate)?;
        }
        for candidate in skipped {
            journal.record(Event::Probe(Probe::new(&candidate, Verdict::Skip)))?;
        }
        if rules != *journal.rules() && !self.output.dry_run {
            journal.record(Event::Rules(rules))?;
        }
        Ok(())
    }

    fn skipped(&self, space: &dyn Space) -> Result<BTreeSet<String>> {
        let name = |text: &String| {
            let refuse =
                || CliError::input(format!("--skip: `{}` is no candidate", printable(text)));
            Ok(space.name(space.recognise(text)?.ok_or_else(refuse)?))
        };
        self.skip.iter().map(name).collect()
    }

    /// The candidates whose verdicts are to go, as the journal names them.
    fn withdrawn(&self, journal: &Journal, space: &dyn Space) -> Result<Vec<String>> {
        let probed: Vec<&String> = journal.probes().iter().map(|probe| &probe.candidate).collect();
        let mut names = Vec::new();
        if self.undo {
            let last = probed
                .last()
                .ok_or_else(|| CliError::input("the journal has no verdict to undo"))?;
            names.push(last.to_string());
        }
        for text in &self.withdraw {
            let recognised = space.recognise(text)?.map(|position| space.name(position));
            let name = [Some(text.clone()), recognised]
                .into_iter()
                .flatten()
                .find(|name| probed.contains(&name));
            names.push(name.ok_or_else(|| {
                CliError::input(format!(
                    "--withdraw: the journal has no verdict on `{}`",
                    printable(text)
                ))
            })?);
        }
        Ok(names)
    }
}
