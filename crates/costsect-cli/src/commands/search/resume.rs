use std::path::PathBuf;

use costsect_bisect::journal::{Entry, Record, Verdict};
use costsect_input::Role;
use costsect_search::git::history::History;
use costsect_search::journal::{Access, JournalFile};
use costsect_search::runner::Rules;
use costsect_search::statement::{Candidates, Statement};
use costsect_search::{Catalog, Reporter, Search, draft_undo, draft_withdrawal};
use serde_json::{Value, json};

use super::drive;
use super::step::{self, JournalArgs};
use crate::args::commits::SuspectArgs;
use crate::args::git::ContentArgs;
use crate::args::probes::ProbeArgs;
use crate::args::search::{CommitCosts, OutputArgs, SettingsArgs};
use crate::args::table::{TableArgs, with_warnings};
use crate::current::{self, Mode};
use crate::error::{CliError, Result};
use crate::render::search::progress;
use crate::terminal::{self, printable};

/// Go on with a search, perhaps with another test or other prices
#[derive(Debug, clap::Args)]
#[command(mut_arg("command", |arg| arg.help("Another test, in place of the one in the journal")))]
#[command(mut_arg("journal", |arg| arg.hide(true)))]
#[command(after_help = "\
A flag replaces what the search had, from here on. Earlier verdicts stand.

Examples:
  costsect resume search.jsonl
  costsect resume search.jsonl --withdraw 2500
  costsect resume search.jsonl --flaky
  costsect resume -- ./test.sh")]
pub struct Args {
    /// The search's journal [default: that of this checkout or folder]
    #[arg(value_name = "JOURNAL", conflicts_with = "journal")]
    path: Option<PathBuf>,

    #[command(flatten)]
    place: JournalArgs,

    /// Take back the last verdict
    #[arg(long, conflicts_with = "dry_run", help_heading = "Verdicts")]
    undo: bool,

    /// Take back the verdicts on this candidate; may be repeated
    #[arg(long, value_name = "CANDIDATE", allow_hyphen_values = true, help_heading = "Verdicts")]
    #[arg(conflicts_with = "dry_run")]
    withdraw: Vec<String>,

    /// Skip this candidate, or a stretch A..B, without probing it; may be repeated
    #[arg(long, value_name = "CANDIDATE", allow_hyphen_values = true, help_heading = "Verdicts")]
    skip: Vec<String>,

    /// New prices: rows of commit,cost, or a table with the same labels as before
    #[arg(long, value_name = "FILE", help_heading = "Prices")]
    costs: Option<PathBuf>,

    /// A shell command that reads the commits, one a line, and prints rows of commit,cost
    #[arg(long, value_name = "CMD", help_heading = "Prices")]
    costs_from: Option<String>,

    #[command(flatten)]
    settings: SettingsArgs,

    #[command(flatten)]
    probing: ProbeArgs,

    #[command(flatten)]
    contents: ContentArgs,

    #[command(flatten)]
    suspects: SuspectArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    table: TableArgs,
}

pub fn run(mut args: Args) -> Result<()> {
    args.place.journal = args.path.take().or(args.place.journal);
    let (mut journal, mut statement) = args.place.open(Access::Search)?;
    let false_start = |error: &CliError| drive::report_false_start(&args.output, error);
    let rules = statement.rules.clone();
    args.amend_statement(&mut statement, &mut journal).inspect_err(false_start)?;
    let mut search = args.amend_verdicts(statement, journal).inspect_err(false_start)?;
    if search.statement.rules != rules {
        search.journal.draft_rules(&search.statement)?;
    }
    // Everything has been checked, and nothing written until now.
    if !args.output.dry_run {
        search.journal.flush().map_err(CliError::from).inspect_err(false_start)?;
    }

    let is_stepped = current::at(search.statement.home(), Mode::Steps)
        .is_some_and(|stepped| current::is_same(&stepped, search.journal.path()));
    if is_stepped && search.statement.rules.command.is_empty() && !args.output.dry_run {
        drive::export(&mut search, args.output.export_log.as_deref())?;
        return step::advance(&mut search, args.output.json);
    }
    drive::run(&mut search, &args.output)
}

impl Args {
    fn amend_statement(&self, statement: &mut Statement, journal: &mut JournalFile) -> Result<()> {
        let settings = |it: &Statement| json!([it.objective, it.prices, it.options]);
        let before: Value = settings(statement);
        let rules = self.probing.applied_to(statement.rules.clone(), &statement.directory)?;
        check_metric(statement, &rules, journal)?;
        statement.rules = rules;
        lift_reached_limits(statement, journal, &self.settings)?;
        self.settings.apply(statement)?;
        drive::check(statement, &self.output)?;
        let has_new_candidates = self.amend_candidates(statement)?;
        if has_new_candidates || settings(statement) != before {
            journal.draft_settings(statement, has_new_candidates)?;
        }
        Ok(())
    }

    /// Says whether they, or their rows of costs, have changed.
    fn amend_candidates(&self, statement: &mut Statement) -> Result<bool> {
        let (file, command) = (self.costs.as_deref(), self.costs_from.as_deref());
        if statement.commits().is_none() {
            self.suspects.forbid()?;
        }
        match (&mut statement.candidates, file, command) {
            (Candidates::Git(commits), ..) => {
                let before = commits.clone();
                self.contents.apply(commits)?;
                self.suspects.apply(commits, &current::directory()?)?;
                if file.is_some() || command.is_some() {
                    let costs = CommitCosts { file, command, table: &self.table };
                    costs.fill(
                        commits,
                        &History::new(&before, &Reporter::default())?,
                        &statement.prices,
                    )?;
                }
                Ok(*commits != before)
            }
            (Candidates::List { labels, amounts, .. }, Some(path), None) => {
                let read = |warnings: &mut _| {
                    self.table.read(path, Role::Labels, &statement.prices, warnings)
                };
                let table = with_warnings(read)?;
                if table.labels != **labels {
                    return Err(CliError::input(
                        "--costs: the table must have the search's labels, in the same order",
                    ));
                }
                *amounts = table.amounts;
                Ok(true)
            }
            (_, None, None) => self.table.forbid().map(|()| false),
            _ => Err(CliError::input(
                "--costs is for commits and lists, and --costs-from for commits: give --cost",
            )),
        }
    }

    fn amend_verdicts(&self, statement: Statement, mut journal: JournalFile) -> Result<Search> {
        let mut catalog = Catalog::of(&statement, terminal::reporter())?;
        let mut withdrawn =
            Vec::from_iter(self.undo.then(|| draft_undo(&mut journal)).transpose()?);
        for text in &self.withdraw {
            if !withdrawn.contains(text) {
                withdrawn.push(draft_withdrawal(&mut journal, &mut catalog, text)?);
            }
        }
        let mut search = Search::with_catalog(statement, catalog, journal, terminal::reporter())?;
        progress::rounding(&search);
        if self.contents.has_patches() {
            search.retry_skipped()?;
        }
        self.skip.iter().try_for_each(|text| search.skip(text, true).map(drop))?;
        for subject in withdrawn {
            progress::say(format_args!("Withdrew the verdict on {}.", printable(&subject)));
        }
        Ok(search)
    }
}

/// Readings of one kind say nothing of another.
fn check_metric(statement: &Statement, rules: &Rules, journal: &JournalFile) -> Result<()> {
    let is_reading = |record: &Record| matches!(record.entry(), Entry::Probe { verdict, .. } if *verdict != Verdict::Skip);
    let has_readings = journal.standing().into_iter().any(is_reading);
    // A program's journal has measurements, but does not say how a command would take them.
    let is_first_metric = statement.is_measured() && !statement.rules.is_measured();
    if has_readings && rules.metric != statement.rules.metric && !is_first_metric {
        return Err(CliError::input(
            "the readings so far cannot be compared with those of this --metric: start a new search",
        ));
    }
    Ok(())
}

/// To resume a search that stopped at a limit, with no new one, is to ask for more.
fn lift_reached_limits(
    statement: &mut Statement,
    journal: &JournalFile,
    flags: &SettingsArgs,
) -> Result<()> {
    let probes = journal.probe_count() as u64;
    let options = &mut statement.options;
    if options.max_probes.take_if(|most| probes >= *most && flags.max_probes.is_none()).is_some() {
        terminal::note("--max-probes was reached, and no longer applies");
    }
    let is_reached = |most: &mut f64| journal.clock() >= *most && flags.max_time.is_none();
    if options.max_seconds.take_if(is_reached).is_some() {
        terminal::note("--max-time was reached, and no longer applies");
    }
    Ok(())
}
