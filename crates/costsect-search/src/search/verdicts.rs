//! Verdicts and skips that a user gives or takes back.

use std::collections::BTreeSet;

use costsect_bisect::journal::{Entry, Names, Record};
use costsect_bisect::{Candidate, CandidateSet, Event, Finding, Observation, Reading};
use costsect_input::printable;

use super::Search;
use super::measurements::Measurements;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::hint::SearchHint;
use crate::journal::{JournalFile, RunDetails};

impl Search {
    /// Returns false for a duplicate. In a plain search, a verdict replaces a skip.
    pub fn give(
        &mut self,
        candidate: Candidate,
        reading: Reading,
        details: &RunDetails,
    ) -> Result<bool> {
        if matches!(reading, Reading::Value(_)) {
            Measurements::default().check_comparable(self, details)?;
        }
        if reading != Reading::Skip && self.readings(candidate).eq([Reading::Skip]) {
            self.tell(Event::Withdrawn(candidate), &RunDetails::default())?;
        }
        // Even where readings are repeated, a skip is not.
        if reading == Reading::Skip && self.readings(candidate).any(|earlier| earlier == reading) {
            return Ok(false);
        }
        self.tell(Observation::new(candidate, reading).into(), details)
    }

    /// Skips a candidate or a stretch `A..B`, and gives what was named. With `is_probe`, a lone
    /// candidate counts as a probe whose verdict was typed.
    pub fn skip(&mut self, text: &str, is_probe: bool) -> Result<CandidateSet> {
        let details = RunDetails::default();
        let Some(candidate) = self.catalog.recognise(text)? else {
            let stretch = self.catalog.stretch(text)?.ok_or_else(|| {
                Error::input(format!(
                    "`{}` is no candidate, and no stretch A..B of them, so it cannot be skipped",
                    printable(text)
                ))
            })?;
            if stretch.is_empty() {
                self.reporter.warn(format!("`{}` holds no candidate to skip", printable(text)));
            }
            self.tell(Event::Skipped(stretch.clone()), &details)?;
            return Ok(stretch);
        };
        if !self.statement.is_noisy() && self.readings(candidate).any(|it| it != Reading::Skip) {
            return Err(Error::input(format!(
                "`{}` has a verdict already",
                self.catalog.short_name(candidate)
            ))
            .hint(SearchHint::WithdrawFirst));
        }
        let one = CandidateSet::from(candidate..=candidate);
        if is_probe {
            self.give(candidate, Reading::Skip, &details)
        } else {
            self.tell(Event::Skipped(one.clone()), &details)
        }?;
        Ok(one)
    }

    /// Takes back the skips of single probes, for when a new patch may let them be tested.
    pub fn retry_skipped(&mut self) -> Result<()> {
        let probed = self.session.observations().iter().map(Observation::candidate);
        let is_skipped =
            |&it: &Candidate| self.readings(it).all(|reading| reading == Reading::Skip);
        let skipped: BTreeSet<Candidate> = probed.filter(is_skipped).collect();
        for candidate in skipped {
            self.tell(Event::Withdrawn(candidate), &RunDetails::default())?;
        }
        Ok(())
    }

    /// If the test had stopped working, drops the verdicts that this puts in doubt. To go on with
    /// such a search is to say that the test is fixed.
    pub fn drop_doubtful_verdicts(&mut self) -> Result<()> {
        if let Some(&Finding::Broken(count)) = self.session.advise(&[])?.finding() {
            self.tell(Event::Dropped(count), &RunDetails::default())?;
            self.journal.flush()?;
            let plural = if count == 1 { "" } else { "s" };
            self.reporter.note(format!("dropped {count} doubtful verdict{plural}"));
        }
        Ok(())
    }

    fn readings(&self, candidate: Candidate) -> impl Iterator<Item = Reading> {
        let observations = self.session.observations().iter();
        observations.filter(move |each| each.candidate() == candidate).map(Observation::reading)
    }
}

/// Takes back the last verdict or skipped stretch, and says what that was on.
///
/// This and [`draft_withdrawal`] need no session, so they work where the verdicts allow none.
pub fn draft_undo(journal: &mut JournalFile) -> Result<String> {
    let subject = journal.standing().into_iter().rev().find_map(|record| match record.entry() {
        Entry::Skip { .. } => Some("the stretch that was skipped last".to_owned()),
        _ => record.probed().map(String::from),
    });
    let subject = subject.ok_or_else(|| Error::input("the journal has no verdict to undo"))?;
    journal.draft(Record::new(Entry::Undo));
    Ok(subject)
}

/// Takes back every verdict on what the user calls `text`, and gives its name.
pub fn draft_withdrawal(
    journal: &mut JournalFile,
    catalog: &mut Catalog,
    text: &str,
) -> Result<String> {
    let records = journal.standing();
    let candidate = catalog.admit(text)?;
    let is_within = |(first, last): &(String, String)| {
        let range = catalog.find(first).zip(catalog.find(last));
        range.zip(candidate).is_some_and(|((first, last), it)| (first..=last).contains(&it))
    };
    let has_verdict = |name: &String| {
        records.iter().any(|record| match record.entry() {
            Entry::Probe { candidate, .. } => candidate == name,
            Entry::Skip { ranges } => ranges.iter().any(is_within),
            _ => false,
        })
    };
    let mut names = candidate.map(|it| catalog.name(it)).into_iter().chain([text.into()]);
    let name = names.find(has_verdict).ok_or_else(|| {
        Error::input(format!("the journal has no verdict on `{}`", printable(text)))
    })?;
    journal.draft(Record::new(Entry::Withdraw { candidate: name.clone() }));
    Ok(name)
}
