//! The loop that probes until the verdicts settle the matter.

use std::path::{Path, PathBuf};

use super::course::{self, Caution, Finding, Step};
use super::journal::{Event, Journal, Probe, Rules, Start, Verdict};
use super::options::{OutputArgs, StartArgs};
use super::planner::Planner;
use super::report::{Preview, Report};
use super::space::{Left, Space};
use super::{learning, progress};
use crate::error::{CliError, Result};
use crate::interrupt;
use crate::runner::{Answer, Prober, doubtful_status};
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
    let mut site = space.site(start, &journal.rules().command)?;
    let finding = search(space, start, journal, site.as_mut(), output.show_output);
    if interrupt::is_raised() {
        progress::clear_of_echo();
    }
    // Neither of these is worth losing the answer for.
    for tidied in [site.leave(finding.is_ok()), output.export(space, journal.probes())] {
        tidied.unwrap_or_else(terminal::warn);
    }
    finding
}

fn search(
    space: &dyn Space,
    start: &Start,
    journal: &mut Journal,
    site: &mut dyn Workspace,
    show_output: bool,
) -> Result<Finding> {
    let rules = journal.rules().clone();
    let mut prober = Prober::new(&rules, journal.path(), show_output);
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
        check_scripts(&rules, &start.directory, site)?;
        interrupt::check()?;
        let name = space.name(position);
        let launch = site.prepare(&name).map_err(|failure| match failure {
            PrepareError::Candidate(cause) => CliError::unfinished(format!(
                "{cause}\nIf that cannot be mended, resume with --skip {name:.12}"
            )),
            PrepareError::Workspace(cause) => cause,
        })?;
        interrupt::check()?;
        progress::probing(probes.len() + 1, &space.title(position), &purpose);
        let answer = prober.probe(&name, launch);
        // To stop now would lose the verdicts for certain.
        if let Err(error) = journal.restore() {
            terminal::warn(format!("the journal is gone, and cannot be restored: {error}"));
        }
        match answer? {
            Answer::Probed(probe) => {
                journal.record(Event::Probe(probe.clone()))?;
                let price = space.tariff().price(position, probe.verdict)?;
                progress::verdict(
                    &probe,
                    space.tariff().unit().map(|unit| unit.text(price.into())),
                );
            }
            Answer::Undo => match journal.probes().last().map(|probe| probe.candidate.clone()) {
                Some(candidate) => journal.withdraw(&candidate)?,
                None => terminal::warn("there is no verdict to undo"),
            },
        }
    }
}

/// An interpreter that cannot find its script fails, which would pass for a verdict.
fn check_scripts(rules: &Rules, directory: &Path, site: &dyn Workspace) -> Result<()> {
    for script in rules.scripts.iter().filter(|script| !site.has_copy_of(script)) {
        let path: PathBuf = directory.join(script).components().collect();
        if !path.exists() {
            return Err(CliError::unfinished(format!(
                "the test script {} is gone: put it back, or resume with another command after --",
                path.display()
            )));
        }
    }
    Ok(())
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
    let doubts_failure = first_failure.is_some_and(|probe| doubtful_status(probe, rules).is_some());
    course::next(
        space,
        &space.marks(probes)?,
        Caution { checks_ends: rules.check_ends, doubts_failure },
    )
}
