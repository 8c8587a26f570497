//! The reasons not to trust what a search found.

use costsect_bisect::journal::Names;
use costsect_bisect::{Candidate, End, Report, Role, Warning};
use costsect_search::Search;
use costsect_search::git::Checkout;
use costsect_search::journal::{Entry, Probe, Verdict, resume_command};
use costsect_search::runner::log_folder;

use super::words::role;
use crate::error::{CliError, Result};
use crate::terminal;

pub struct Doubts<'a> {
    search: &'a Search<'a>,
    entries: Vec<Entry>,
}

impl<'a> Doubts<'a> {
    pub fn new(search: &'a Search) -> Result<Doubts<'a>> {
        Ok(Doubts { search, entries: search.journal.entries()? })
    }

    pub fn wrong_end(&self, end: End) -> CliError {
        let end_name = self.name(end);
        let mut lines = vec![match end.role() {
            Role::Good => format!("{end_name} fails too: check the test, or name another --good"),
            Role::Bad => {
                format!(
                    "{end_name} passes, so nothing fails: check the test, or name another --bad"
                )
            }
            _ => format!(
                "{end_name} is bad, so the fault is older, and was fixed on the way to --good: \
                 name a --good from before the merge base"
            ),
        }];
        let probe = self.probe_of(end.candidate());
        lines.extend(probe.and_then(|probe| self.could_not_run(probe)));
        if let Some(commits) = self.search.statement.commits() {
            let new = "A new worktree lacks ignored files, such as .env, and untracked files that \
                       the command does not name. If the test needs them, give --copy or --in-place.";
            let limited =
                "That is the last commit that touches --path, so the fault may lie elsewhere.";
            lines.extend(matches!(commits.checkout, Checkout::Own { .. }).then(|| new.into()));
            let is_limited = end.role() == Role::Bad && !commits.paths.is_empty();
            lines.extend(is_limited.then(|| limited.into()));
        }
        lines.extend(probe.and_then(|probe| self.output_of(probe)));
        lines.push(format!(
            "Once that is fixed, start a new search: resuming would keep these verdicts.\n\
             If the test is flaky, keep them, and go on with: {} --flaky",
            resume_command(self.search.journal.path())
        ));
        CliError::unfinished(lines.join("\n"))
    }

    pub fn unchecked_end(&self, culprit: Candidate, end: End) -> CliError {
        CliError::unfinished(format!(
            "{} was skipped, and no other probe shows that it is right. If it is, the answer is {}\n\
             To take it on trust, go on with: {} --no-check-ends",
            self.name(end),
            self.search.catalog.title(culprit),
            resume_command(self.search.journal.path())
        ))
    }

    /// Fails if the search could not have seen the true answer.
    pub fn check_answer(&self, culprit: Candidate) -> Result<()> {
        let catalog = &self.search.catalog;
        if catalog.history().is_some_and(|history| history.is_cut_at(culprit)) {
            return Err(CliError::unfinished(format!(
                "{} is bad, but this shallow clone lacks the commits before it: \
                 run git fetch --unshallow, and resume",
                catalog.short_name(culprit)
            )));
        }
        // A test that breaks halfway, as when the disk fills, fails from then on in a way of its own.
        let is_failed_run =
            |probe: &&Probe| probe.verdict == Verdict::Bad && probe.details.log.is_some();
        let ending = |probe: &Probe| {
            probe.details.status.map_or("a time-out".into(), |status| format!("status {status}"))
        };
        if let Some(first) = self.probes().find(is_failed_run)
            && let Some(last) = self.probe_of(culprit).filter(is_failed_run)
            && last.details.status != first.details.status
        {
            terminal::warn(format!(
                "{} failed with {}, but the first failure was {}, so this may be another fault.\n{}",
                catalog.title(culprit),
                ending(last),
                ending(first),
                self.output_of(last).unwrap_or_default()
            ));
        }
        Ok(())
    }

    /// Warns of whatever the result takes on trust, and fails if the test may never have run.
    pub fn warn(&self, report: &Report) -> Result<()> {
        let has = |entries: &[Entry], verdict| {
            entries.iter().filter_map(Entry::probe).any(|probe| probe.verdict == verdict)
        };
        let first_failure = self.probes().find(|probe| probe.verdict == Verdict::Bad);
        let cause = first_failure.and_then(|probe| self.could_not_run(probe));
        if let Some(cause) = cause.filter(|_| !has(&self.entries, Verdict::Good)) {
            return Err(CliError::unfinished(format!("nothing passed.\n{cause}")));
        }
        let recent = self.search.journal.entries_by_new_command()?;
        if has(&recent, Verdict::Bad) && !has(&recent, Verdict::Good) {
            terminal::warn(
                "nothing has passed since the test was replaced: check that it can pass",
            );
        }
        report.warnings().iter().for_each(|&warning| terminal::warn(self.describe(warning)));
        Ok(())
    }

    fn describe(&self, warning: Warning) -> String {
        let title = |candidate| self.search.catalog.title(candidate);
        match warning {
            Warning::SkippedEnd(end) => {
                format!("{} was skipped, so it is taken on trust", self.name(end))
            }
            Warning::NothingPassed => {
                "nothing passed, so the fault may be older than the first row, or lie in the test"
                    .into()
            }
            Warning::RootCulprit(root) => format!(
                "{} has no parent, so nothing shows that the test can pass on its line. The fault \
                 may have come with the merge that brought it in, which --first-parent would find",
                title(root)
            ),
            Warning::UntestedCulprit(culprit) => format!(
                "{} did not fail itself: it is the only commit that all the failing ones contain",
                title(culprit)
            ),
            Warning::NotConfirmed(candidate) => format!(
                "{} did not give the same verdict each time, so the test was taken to be flaky",
                title(candidate)
            ),
            Warning::StaysBroken => {
                "the test now fails where it passed before, and has not passed \
                                     since it first failed: a failure may leave something behind"
                    .into()
            }
            Warning::SeveralSteps => {
                "the measurements show more than one step, and this is the largest".into()
            }
            Warning::Slope => {
                "the measurements show a slope rather than a single step, and this is \
                               the largest step in it"
                    .into()
            }
            other => format!("{other:?}"),
        }
    }

    fn name(&self, end: End) -> String {
        format!("{}, {},", role(end.role()), self.search.catalog.title(end.candidate()))
    }

    fn probes(&self) -> impl Iterator<Item = &Probe> {
        self.entries.iter().filter_map(Entry::probe)
    }

    fn probe_of(&self, candidate: Candidate) -> Option<&Probe> {
        let name = self.search.catalog.name(candidate);
        self.probes().find(|probe| probe.candidate == name)
    }

    fn output_of(&self, probe: &Probe) -> Option<String> {
        let log = log_folder(self.search.journal.path()).join(probe.details.log.as_ref()?);
        Some(format!("Its output is in {}", log.display()))
    }

    fn could_not_run(&self, probe: &Probe) -> Option<String> {
        let status = self.search.doubtful_status(&probe.details)?;
        Some(format!(
            "Status {status} is how a shell says that it could not find or run a command. \
             If it is the fault that you are looking for, give --bad-status {status}."
        ))
    }
}
