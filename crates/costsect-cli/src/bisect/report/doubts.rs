//! The reasons not to trust what a search found.

use super::Report;
use crate::bisect::journal::{Probe, Verdict};
use crate::bisect::probe::{doubtful_status, log_path};
use crate::bisect::space::{End, Role};
use crate::failure::{Failure, Result};
use crate::terminal;

impl Report<'_> {
    pub(super) fn wrong_end(&self, end: End) -> Failure {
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
        let probe = self.probe_of(end);
        lines.extend(probe.and_then(|probe| self.could_not_run(probe)));
        lines.extend(self.space.advice(end).into_iter().map(String::from));
        let log = probe.and_then(|probe| log_path(self.journal.path(), probe));
        lines.extend(log.map(|log| format!("Its output is in {}", log.display())));
        lines.push(
            "Once that is mended, start a new search: resuming would keep these verdicts.".into(),
        );
        Failure::unfinished(lines.join("\n"))
    }

    /// Warns of whatever the answer takes on trust, and fails if the test may never have run.
    pub(super) fn voice_doubts(&self) -> Result<()> {
        for &end in self.space.ends() {
            if self.probe_of(end).is_some_and(|probe| probe.verdict == Verdict::Skip) {
                let (noun, title) = (end.role.noun(), self.space.title(end.position));
                terminal::warn(format!("{noun}, {title}, was skipped, so it is taken on trust"));
            }
        }
        let probes = self.journal.probes();
        if probes.iter().any(|probe| probe.verdict == Verdict::Good) {
            return Ok(());
        }
        let first_failure = probes.iter().find(|probe| probe.verdict == Verdict::Bad);
        if let Some(cause) = first_failure.and_then(|probe| self.could_not_run(probe)) {
            return Err(Failure::unfinished(format!("nothing passed.\n{cause}")));
        }
        if self.space.end(Role::Good).is_none() {
            terminal::warn(
                "nothing passed, so the fault may be older than the first row, or lie in the test",
            );
        }
        Ok(())
    }

    fn probe_of(&self, end: End) -> Option<&Probe> {
        let name = self.space.name(end.position);
        self.journal.probes().iter().find(|probe| probe.candidate == name)
    }

    fn could_not_run(&self, probe: &Probe) -> Option<String> {
        let status = doubtful_status(probe, self.journal.rules())?;
        Some(format!(
            "Status {status} is how a shell says that it could not find or run a command. \
             If it is the fault that you are looking for, give --bad-status {status}."
        ))
    }
}
