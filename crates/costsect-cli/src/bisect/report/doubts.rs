//! The reasons not to trust what a search found.

use super::Report;
use crate::bisect::journal::{Probe, Verdict};
use crate::bisect::space::{End, Position, Role};
use crate::error::{CliError, Result};
use crate::runner::{doubtful_status, log_folder};
use crate::terminal;

impl Report<'_> {
    pub(super) fn wrong_end(&self, end: End) -> CliError {
        let (noun, title) = (end.role.noun(), self.space.title(end.position));
        let mut lines = vec![match end.role {
            Role::Good => {
                format!("{noun}, {title}, fails too: check the test, or name another --good")
            }
            Role::Bad => format!(
                "{noun}, {title}, passes, so nothing fails: check the test, or name another --bad"
            ),
            Role::MergeBase => format!(
                "{noun}, {title}, is bad, so the fault is older, and was fixed on the way to --good: \
                 name a --good from before the merge base"
            ),
        }];
        let probe = self.probe_of(end.position);
        lines.extend(probe.and_then(|probe| self.could_not_run(probe)));
        lines.extend(self.space.advice(end).into_iter().map(String::from));
        lines.extend(probe.and_then(|probe| self.output_of(probe)));
        lines.push(
            "Once that is mended, start a new search: resuming would keep these verdicts.".into(),
        );
        CliError::unfinished(lines.join("\n"))
    }

    pub(super) fn unchecked_end(&self, culprit: Position, end: End) -> CliError {
        CliError::unfinished(format!(
            "{}, {}, was skipped, and no other probe bears it out. If it is right, the answer is {}\n\
             To take it on trust, go on with: {} --no-check-ends",
            end.role.noun(),
            self.space.title(end.position),
            self.space.title(culprit),
            self.journal.resume_command()
        ))
    }

    /// A test that breaks halfway, as when the disk fills, fails from then on in a way of its own.
    pub(super) fn warn_of_unlike_failure(&self, culprit: Position) {
        let is_failed_run = |probe: &&Probe| probe.verdict == Verdict::Bad && probe.log.is_some();
        let ending = |probe: &Probe| {
            probe.status.map_or("a time-out".into(), |status| format!("status {status}"))
        };
        if let Some(first) = self.journal.probes().iter().find(is_failed_run)
            && let Some(last) = self.probe_of(culprit).filter(is_failed_run)
            && last.status != first.status
        {
            terminal::warn(format!(
                "{} failed with {}, but the first failure was {}, so this may be another fault.\n{}",
                self.space.title(culprit),
                ending(last),
                ending(first),
                self.output_of(last).unwrap_or_default()
            ));
        }
    }

    /// Warns of whatever the answer takes on trust, and fails if the test may never have run.
    pub(super) fn voice_doubts(&self) -> Result<()> {
        for &end in self.space.ends() {
            if self.probe_of(end.position).is_some_and(|probe| probe.verdict == Verdict::Skip) {
                let (noun, title) = (end.role.noun(), self.space.title(end.position));
                terminal::warn(format!("{noun}, {title}, was skipped, so it is taken on trust"));
            }
        }
        let by_new_command =
            |verdict| self.journal.probes_by_new_command().any(|probe| probe.verdict == verdict);
        if by_new_command(Verdict::Bad) && !by_new_command(Verdict::Good) {
            terminal::warn(
                "nothing has passed since the test was replaced: check that it can pass",
            );
        }
        let probes = self.journal.probes();
        if probes.iter().any(|probe| probe.verdict == Verdict::Good) {
            return Ok(());
        }
        let first_failure = probes.iter().find(|probe| probe.verdict == Verdict::Bad);
        if let Some(cause) = first_failure.and_then(|probe| self.could_not_run(probe)) {
            return Err(CliError::unfinished(format!("nothing passed.\n{cause}")));
        }
        if self.space.end(Role::Good).is_none() {
            terminal::warn(
                "nothing passed, so the fault may be older than the first row, or lie in the test",
            );
        }
        Ok(())
    }

    fn output_of(&self, probe: &Probe) -> Option<String> {
        Some(format!(
            "Its output is in {}",
            log_folder(self.journal.path()).join(probe.log.as_ref()?).display()
        ))
    }

    fn probe_of(&self, position: Position) -> Option<&Probe> {
        let name = self.space.name(position);
        self.journal.probes().iter().find(|probe| probe.candidate == name)
    }

    fn could_not_run(&self, probe: &Probe) -> Option<String> {
        let status = doubtful_status(probe.status, self.journal.rules())?;
        Some(format!(
            "Status {status} is how a shell says that it could not find or run a command. \
             If it is the fault that you are looking for, give --bad-status {status}."
        ))
    }
}
