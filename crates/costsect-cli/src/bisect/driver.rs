//! The loop that probes until the verdicts settle the matter.

use std::time::{Duration, Instant};

use super::course::{self, Caution, Finding, Step};
use super::journal::{Event, Journal, Probe, Rules, Start, Verdict};
use super::options::{OutputArgs, StartArgs};
use super::planner::Planner;
use super::report::{Preview, Report};
use super::space::{Left, Space};
use super::{learning, progress};
use crate::error::{CliError, Result};
use crate::interrupt;
use crate::runner::manual::{self, Reply};
use crate::runner::{Job, OutcomeKind, Reading, Runner, doubtful_status, log_folder};
use crate::search::workers::{self, Search};
use crate::terminal;
use crate::workspace::{PrepareError, Workspace};

/// Starts a search.
pub fn begin(
    space: &dyn Space,
    start: &Start,
    args: &StartArgs,
    output: &OutputArgs,
) -> Result<()> {
    output.check(space)?;
    if output.dry_run {
        return preview(space, &[], &start.rules, output);
    }
    // From here on Ctrl-C must not leave half a journal.
    interrupt::catch()?;
    let journal = Journal::create(args.journal.as_deref(), start)
        .inspect_err(|failure| output.report_false_start(failure))?;
    go_on(space, start, journal, output)
}

/// Takes a search from where its journal stops.
pub fn go_on(
    space: &dyn Space,
    start: &Start,
    mut journal: Journal,
    output: &OutputArgs,
) -> Result<()> {
    if output.dry_run {
        output.export(space, journal.probes())?;
        return preview(space, journal.probes(), journal.rules(), output);
    }
    interrupt::catch()?;
    progress::opening(&journal);
    // Ctrl-C also reaches a git that is at work, whose failure is then no news.
    let finding = search_and_tidy(space, start, &mut journal, output)
        .map_err(|failure| interrupt::check().err().unwrap_or(failure));
    Report { space, journal: &journal, is_json: output.json }.close(finding)
}

fn search_and_tidy(
    space: &dyn Space,
    start: &Start,
    journal: &mut Journal,
    output: &OutputArgs,
) -> Result<Finding> {
    output.export(space, journal.probes())?;
    let commits = match &start.candidates {
        super::journal::Candidates::Git(commits) => Some(commits),
        _ => None,
    };
    let logs: Vec<String> = journal.probes().iter().filter_map(|probe| probe.log.clone()).collect();
    let mut site = match journal.rules().command.is_empty() {
        true => Site::Manual(space.site(start, &[])?),
        false => {
            progress::place("Logs", &log_folder(journal.path()));
            let (runner, _) = workers::open(Search {
                id: &start.id,
                journal: journal.path(),
                directory: &start.directory,
                rules: journal.rules(),
                commits,
                show_output: output.show_output,
                recorded_logs: &logs,
            })?;
            Site::Runner(runner)
        }
    };
    let finding = search(space, journal, &mut site);
    if interrupt::is_raised() {
        progress::clear_of_echo();
    }
    // Neither of these is worth losing the answer for.
    match site {
        Site::Manual(site) => site.leave(finding.is_ok()).unwrap_or_else(terminal::warn),
        Site::Runner(runner) => runner.close(finding.is_ok()).iter().for_each(terminal::warn),
    }
    output.export(space, journal.probes()).unwrap_or_else(terminal::warn);
    finding
}

enum Site {
    Manual(Box<dyn Workspace>),
    Runner(Box<dyn Runner>),
}

impl Site {
    /// `None` takes back the verdict before.
    fn probe(&mut self, name: &str) -> Result<Option<Probe>> {
        let runner = match self {
            Site::Runner(runner) => runner,
            Site::Manual(site) => {
                site.prepare(name).map_err(
                    |(PrepareError::Candidate(cause) | PrepareError::Workspace(cause))| cause,
                )?;
                let asked = Instant::now();
                let Reply::Verdict(verdict) = manual::ask()? else { return Ok(None) };
                let seconds = asked.elapsed().as_secs_f64();
                return Ok(Some(Probe { seconds, ..Probe::new(name, verdict) }));
            }
        };
        runner.start(0, Job { candidate: name.into(), prefix: None });
        let outcome = runner.wait(Duration::MAX).ok_or(CliError::Interrupted)?;
        let verdict = match outcome.kind {
            OutcomeKind::Reading(Reading::Good) => Verdict::Good,
            OutcomeKind::Reading(Reading::Bad) => Verdict::Bad,
            OutcomeKind::Reading(_) => Verdict::Skip,
            OutcomeKind::Cancelled => return Err(CliError::Interrupted),
            OutcomeKind::Lost { cause, .. } => return Err(CliError::unfinished(cause)),
            OutcomeKind::Error(error) => return Err(error),
        };
        let (seconds, status, timed_out) = (outcome.seconds, outcome.status, outcome.timed_out);
        let log = Some(outcome.log);
        Ok(Some(Probe { seconds, status, timed_out, log, ..Probe::new(name, verdict) }))
    }
}

fn search(space: &dyn Space, journal: &mut Journal, site: &mut Site) -> Result<Finding> {
    let rules = journal.rules().clone();
    let mut planner = Planner::new(space.tariff());
    loop {
        let probes = journal.probes();
        let (position, purpose) = match next_step(space, probes, &rules)? {
            Step::Finish(finding) => return Ok(finding),
            Step::Check(end) => (end.position, format!("to check {}", end.role.noun())),
            Step::Choose(opening) => {
                let choice = planner.choose(&opening, learning::times(probes))?;
                (choice.probe, progress::outlook(&choice))
            }
        };
        interrupt::check()?;
        let name = space.name(position);
        progress::probing(probes.len() + 1, &space.title(position), &purpose);
        let answer = site.probe(&name);
        // To stop now would lose the verdicts for certain.
        if let Err(error) = journal.restore() {
            terminal::warn(format!("the journal is gone, and cannot be restored: {error}"));
        }
        match answer? {
            Some(probe) => {
                journal.record(Event::Probe(probe.clone()))?;
                let price = space.tariff().price(position, probe.verdict)?;
                progress::verdict(
                    &probe,
                    space.tariff().unit().map(|unit| unit.text(price.into())),
                );
            }
            None => match journal.probes().last().map(|probe| probe.candidate.clone()) {
                Some(candidate) => journal.withdraw(&candidate)?,
                None => terminal::warn("there is no verdict to undo"),
            },
        }
    }
}

/// Shows the next probe and the forecast, and runs nothing.
fn preview(space: &dyn Space, probes: &[Probe], rules: &Rules, output: &OutputArgs) -> Result<()> {
    let step = next_step(space, probes, rules)?;
    let check = if let Step::Check(end) = step { Some(end) } else { None };
    let (mut planner, times) = (Planner::new(space.tariff()), learning::times(probes));
    let outlook = match space.narrow(&space.marks(probes)?) {
        Some(Left::Open(opening)) if !matches!(step, Step::Finish(_)) => {
            Some((planner.choose(&opening, times)?, planner.midpoint(&opening.line, times)?))
        }
        _ => None,
    };
    Preview { space, check, outlook }.print(output.json)
}

fn next_step(space: &dyn Space, probes: &[Probe], rules: &Rules) -> Result<Step> {
    let first_failure = probes.iter().find(|probe| probe.verdict == Verdict::Bad);
    let doubts_failure =
        first_failure.is_some_and(|probe| doubtful_status(probe.status, rules).is_some());
    course::next(
        space,
        &space.marks(probes)?,
        Caution { checks_ends: rules.check_ends, doubts_failure },
    )
}
