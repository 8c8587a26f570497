//! What a search of commits adds to its own statement as it goes: clues to the weights, and the
//! branches that a search for a fix enters.

use costsect_bisect::journal::{Entry, Names, Record, Verdict};
use costsect_bisect::{Candidate, Event, Finding, Worker};

use super::{Search, spec};
use crate::catalog::Catalog;
use crate::costs;
use crate::error::Result;
use crate::git::weights::{Pace, mentions};
use crate::journal::RunDetails;
use crate::sink::Reporter;
use crate::statement::Candidates;
use crate::statement::commits::{ClueSource, Commits, Detour};

impl Search {
    /// In a search of commits, reads the diffs that it lacks, for a second at most, and enters the
    /// merged branch that may hold a fix. Both go into the journal.
    ///
    /// [`Search::run`] does this itself. Call it before each step that you take by hand.
    ///
    /// # Errors
    ///
    /// If git cannot list a branch, or the journal cannot be written.
    pub fn refine(&mut self) -> Result<()> {
        self.refine_at(Pace::Foreground)
    }

    pub(super) fn refine_at(&mut self, pace: Pace) -> Result<()> {
        let is_rerouted = self.reroute()?;
        if !(self.gather_clues(pace)? || is_rerouted) {
            return Ok(());
        }
        self.journal.draft_settings(&self.statement, true)?;
        self.journal.flush()
    }

    /// Returns whether the line of a search back in time has changed.
    fn reroute(&mut self) -> Result<bool> {
        let (Some(commits), Some(history)) = (self.statement.commits(), self.catalog.history())
        else {
            return Ok(false);
        };
        if !history.is_reversed() {
            return Ok(false);
        }
        // A detour makes the line consistent only while the verdicts that led to it stand.
        let standing = self.journal.standing();
        let is_known = |hash: &String| {
            *hash == commits.bad
                || commits.good.contains(hash)
                || standing.iter().any(|record| record.probed() == Some(hash))
        };
        let is_founded = |detour: &Detour| is_known(&detour.merge) && is_known(&detour.before);
        let mut detours =
            Vec::from_iter(commits.detours.iter().take_while(|it| is_founded(it)).cloned());
        if detours == commits.detours
            && let Some(&Finding::Found(culprit)) = self.session.advise(&[])?.finding()
        {
            let detour = history.detour(culprit, |commit| self.is_skipped(commit))?;
            detours.extend(detour.filter(is_founded));
        }
        if detours == commits.detours {
            return Ok(false);
        }

        if let Some(Detour { merge, .. }) = detours.get(commits.detours.len()) {
            self.reporter.note(format!("the merge {merge:.12} fixed it, so its branch is next"));
        }
        let running = self.running();
        self.weigher = Default::default();
        self.amend_commits(|commits| {
            commits.detours = detours;
            commits.clues.retain(|clue| clue.source == ClueSource::Failure);
        });
        self.catalog = Catalog::of(&self.statement, &Reporter::default())?;
        self.rebuild(running).map(|()| true)
    }

    /// Returns whether there is a new one.
    fn gather_clues(&mut self, pace: Pace) -> Result<bool> {
        let (Some(commits), Some(history)) = (self.statement.commits(), self.catalog.history())
        else {
            return Ok(false);
        };
        let has_weights = costs::has_weights(&self.statement.prices, &commits.amounts);
        if !has_weights
            && self.weigher.wants_failure(commits)
            && let Some(output) = self.first_failure()
        {
            self.weigher.read_failure(commits, &output);
        }
        let wanted = self.weigher.wanted(commits, has_weights);
        if wanted.is_empty() {
            return Ok(false);
        }
        let report = self.session.report()?;
        self.weigher.start(wanted, commits, history.listing(), report.remaining());
        let clues = self.weigher.collect(pace, &self.reporter);
        if clues.is_empty() {
            return Ok(false);
        }
        self.amend_commits(|commits| {
            commits.clues.retain(|old| clues.iter().all(|new| new.source != old.source));
            commits.clues.extend(clues);
        });
        self.rebuild(self.running()).map(|()| true)
    }

    /// The output of the first probe that failed, if its log is still there.
    fn first_failure(&self) -> Option<String> {
        let is_failure =
            |record: &&Record| matches!(record.entry(), Entry::Probe { verdict: Verdict::Bad, .. });
        let mut failures = self.journal.standing().into_iter().filter(is_failure);
        let output =
            |record: &Record| record.fields::<RunDetails>().ok()?.test_output(self.journal.path());
        mentions::excerpt(failures.find_map(output)?).ok()
    }

    fn is_skipped(&self, commit: Candidate) -> bool {
        self.journal.standing().into_iter().any(|record| {
            matches!(record.event(&self.catalog), Ok(Some(Event::Skipped(set))) if set.contains(commit))
        })
    }

    fn amend_commits(&mut self, amend: impl FnOnce(&mut Commits)) {
        if let Candidates::Git(commits) = &mut self.statement.candidates {
            amend(commits);
        }
    }

    /// By name, since a new line numbers its commits anew.
    fn running(&self) -> Vec<(Worker, String)> {
        let probes = self.session.running().iter();
        probes.map(|probe| (probe.worker(), self.catalog.name(probe.candidate()))).collect()
    }

    fn rebuild(&mut self, running: Vec<(Worker, String)>) -> Result<()> {
        let unpriced = spec(&self.statement, &self.catalog);
        let (priced, unit) = costs::price(unpriced, &self.statement, &self.catalog)?;
        self.unit = unit;
        self.replay(priced)?;
        for (worker, name) in running {
            if let Some(commit) = self.catalog.find(&name) {
                self.session.apply(Event::Started(worker, commit))?;
            }
        }
        Ok(())
    }
}
