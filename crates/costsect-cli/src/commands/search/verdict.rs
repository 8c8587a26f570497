//! `good`, `bad`, `measured`, `skip` and `undo`.

use costsect_bisect::{Candidate, Reading, Worker};
use costsect_input::{MeasureUnit, Measurement};
use costsect_search::git::checkout;
use costsect_search::journal::{Access, RunDetails};
use costsect_search::statement::Statement;
use costsect_search::{Catalog, Search, draft_undo};

use super::pending::Pending;
use super::start;
use super::step::{self, StepArgs};
use super::typed::parse_value;
use crate::error::{CliError, Result};
use crate::render::search::{progress, words};
use crate::terminal::{self, printable};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What was tested [default: the commit that is checked out, or the candidate proposed]
    #[arg(allow_negative_numbers = true)]
    candidate: Option<String>,

    #[command(flatten)]
    step: StepArgs,
}

/// Record a measurement, in a search that was started with --metric
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  costsect measured 1042\n  costsect measured 12.1ms v2.3")]
pub struct MeasuredArgs {
    /// A number, perhaps with a unit, as in 12.1ms or 990MB
    #[arg(value_parser = parse_value, allow_negative_numbers = true)]
    value: Measurement,

    #[command(flatten)]
    subject: Args,
}

/// Record that candidates cannot be tested
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  costsect skip\n  costsect skip v2.5..v2.6 1a2b3c4")]
pub struct SkipArgs {
    /// Candidates, or stretches A..B [default: the commit that is checked out, or the one proposed]
    #[arg(allow_negative_numbers = true)]
    candidates: Vec<String>,

    #[command(flatten)]
    step: StepArgs,
}

/// Take back the last verdict or skip
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  costsect undo")]
pub struct UndoArgs {
    #[command(flatten)]
    step: StepArgs,
}

pub fn good(args: Args) -> Result<()> {
    give(&args, Reading::Pass, None)
}

pub fn bad(args: Args) -> Result<()> {
    give(&args, Reading::Fail, None)
}

pub fn measured(
    MeasuredArgs { value: Measurement { value, unit }, subject }: MeasuredArgs,
) -> Result<()> {
    give(&subject, Reading::Value(value), Some(unit))
}

pub fn skip(SkipArgs { candidates, step }: SkipArgs) -> Result<()> {
    if candidates.is_empty() {
        return give(&Args { candidate: None, step }, Reading::Skip, None);
    }
    let mut search = step.place.search(Access::Step)?;
    let counts = candidates.iter().map(|text| Ok(search.skip(text, true)?.len()));
    let skipped: u64 = counts.sum::<Result<u64>>()?;
    search.journal.flush()?;
    progress::say(format_args!("Skipped {}.", words::count(skipped, "candidate")));
    step::advance(&mut search, step.json)
}

pub fn undo(UndoArgs { step }: UndoArgs) -> Result<()> {
    let (mut journal, statement) = step.place.open(Access::Step)?;
    let subject = draft_undo(&mut journal)?;
    journal.flush()?;
    progress::say(format_args!("Withdrew the verdict on {}.", printable(&subject)));
    step::advance(&mut Search::open(statement, journal, terminal::reporter())?, step.json)
}

fn give(args: &Args, reading: Reading, unit: Option<MeasureUnit>) -> Result<()> {
    if let Some(pending) = Pending::find(args.step.place.journal.as_deref()) {
        return start::mark_end(pending, reading, args.candidate.as_deref(), args.step.json);
    }
    let (journal, statement) = args.step.place.open(Access::Step)?;
    let mut catalog = Catalog::of(&statement, terminal::reporter())?;
    let name =
        args.candidate.clone().map_or_else(|| checked_out(&statement), |name| Ok(Some(name)))?;
    let named =
        name.map(|name| catalog.admit(&name)?.ok_or_else(|| no_candidate(&statement, &name)));
    let named = named.transpose()?;
    let mut search = Search::with_catalog(statement, catalog, journal, terminal::reporter())?;
    let candidate = named.map_or_else(|| proposed(&mut search), Ok)?;

    let details = RunDetails { unit, ..RunDetails::default() };
    let is_news = search.give(candidate, reading, &details)?;
    search.journal.flush()?;
    let said = match reading {
        Reading::Pass => "good".into(),
        Reading::Fail => "bad".into(),
        Reading::Value(value) | Reading::AtLeast(value) => {
            words::measurement(value, &details.unit())
        }
        Reading::Skip => "skipped".into(),
    };
    let verb = if is_news { "Recorded" } else { "Known already" };
    progress::say(format_args!("{verb}: {} is {said}.", search.catalog.short_name(candidate)));
    progress::skip_advice(&search, "run: costsect skip").inspect(|advice| progress::say(advice));
    step::advance(&mut search, args.step.json)
}

/// As in git, a verdict is on the commit that the user has before them, however it got there.
fn checked_out(statement: &Statement) -> Result<Option<String>> {
    let tested = |commits| checkout::step::tested(&statement.id, commits);
    Ok(statement.commits().map_or(Ok(None), tested)?)
}

fn proposed(search: &mut Search) -> Result<Candidate> {
    let advice = search.session.advise(&[Worker::new(0)])?;
    advice.start().first().map(|probe| probe.candidate()).ok_or_else(|| {
        CliError::input(
            "the search has ended, as costsect status shows: name the candidate to add a verdict",
        )
    })
}

fn no_candidate(statement: &Statement, name: &str) -> CliError {
    let advice = match statement.commits() {
        Some(_) => "it must be a commit between the ends, or one that descends from such a commit",
        None => "write it as costsect status does",
    };
    CliError::input(format!("`{}` is no candidate: {advice}", printable(name)))
}
