//! The loop that probes until the verdicts settle the matter.

use std::path::PathBuf;

use super::course::{self, Caution, Finding, Step};
use super::journal::{Event, Journal, Probe, Rules, Start, Verdict};
use super::options::{OutputArgs, StartArgs};
use super::planner::Planner;
use super::probe::{Answer, Prober, doubtful_status, interrupt};
use super::report::{Preview, Report};
use super::site::Site;
use super::space::{Left, Space};
use super::{learning, progress};
use crate::failure::{Failure, Result};
use crate::terminal;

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
    go_on(space, start, Journal::create(args.journal.as_deref(), start)?, output)
}

/// Takes a search from where its journal stops.
pub fn go_on(
    space: &dyn Space,
    start: &Start,
    mut journal: Journal,
    output: &OutputArgs,
) -> Result<()> {
    output.export(space, journal.probes())?;
    if output.dry_run {
        return preview(space, journal.probes(), journal.rules(), output);
    }
    interrupt::catch()?;
    progress::opening(&journal);

    let mut site = space.site(start, &journal.rules().command)?;
    let finding = search(space, start, &mut journal, site.as_mut(), output.show_output);
    if interrupt::is_raised() {
        progress::clear_of_echo();
    }
    // Ctrl-C also reaches a git that is at work, whose failure is then no news.
    let finding = finding.map_err(|failure| interrupt::check().err().unwrap_or(failure));
    // Neither of these is worth losing the answer for.
    for tidied in [site.leave(finding.is_ok()), output.export(space, journal.probes())] {
        tidied.unwrap_or_else(terminal::warn);
    }
    Report { space, journal: &journal, is_json: output.json }.close(finding)
}

fn search(
    space: &dyn Space,
    start: &Start,
    journal: &mut Journal,
    site: &mut dyn Site,
    show_output: bool,
) -> Result<Finding> {
    let rules = journal.rules().clone();
    let mut prober = Prober::new(&rules, journal.path(), show_output);
    let mut planner = Planner::new(space.tariff());
    let lost = lost_script(start, &rules);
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
        if let Some(script) = &lost {
            return Err(Failure::unfinished(format!(
                "the test script {} is gone: put it back, or resume with another command after --",
                script.display()
            )));
        }
        interrupt::check()?;
        let name = space.name(position);
        let launch = site.prepare(&name)?;
        interrupt::check()?;
        progress::probing(probes.len() + 1, &space.title(position), &purpose);
        match prober.probe(launch)? {
            Answer::Probed(probe) => {
                journal.record(Event::Probe(probe.clone()))?;
                let price = space.tariff().price(position, probe.verdict)?;
                progress::verdict(
                    &probe,
                    space.tariff().unit().map(|unit| unit.text(price.into())),
                );
            }
            Answer::Undo => match probes.last().map(|probe| probe.candidate.clone()) {
                Some(candidate) => journal.withdraw(&candidate)?,
                None => terminal::warn("there is no verdict to undo"),
            },
        }
    }
}

/// An interpreter that cannot find its script fails, which would pass for a verdict.
fn lost_script(start: &Start, rules: &Rules) -> Option<PathBuf> {
    let mut paths = start
        .scripts
        .iter()
        .map(|script| start.directory.join(script).components().collect::<PathBuf>());
    paths.find(|path| rules.command == start.rules.command && !path.exists())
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
