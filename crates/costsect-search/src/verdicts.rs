//! Verdicts and skips that a user gives or takes back.

use costsect_bisect::journal::Names;
use costsect_bisect::{Candidate, CandidateSet, Event, Observation, Reading};
use costsect_input::printable;
use serde_json::{Value, json};

use super::catalog::Catalog;
use super::search::Search;
use crate::error::{Error, Result};
use crate::journal::{Entry, JournalFile, RunDetails};
use crate::terminal;

impl Search<'_> {
    /// Says whether the reading is news. In a plain search, a verdict replaces a skip.
    pub fn give(
        &mut self,
        candidate: Candidate,
        reading: Reading,
        details: &RunDetails,
    ) -> Result<bool> {
        if matches!(reading, Reading::Value(_)) {
            self.check_unit(details.is_seconds)?;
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
                terminal::warn(format!("`{}` holds no candidate to skip", printable(text)));
            }
            self.tell(Event::Skipped(stretch.clone()), &details)?;
            return Ok(stretch);
        };
        if !self.statement.is_noisy() && self.readings(candidate).any(|it| it != Reading::Skip) {
            return Err(Error::input(format!(
                "`{}` has a verdict already, so to skip it, resume with --withdraw too",
                self.catalog.short_name(candidate)
            )));
        }
        let one = CandidateSet::from(candidate..=candidate);
        if is_probe {
            self.give(candidate, Reading::Skip, &details)
        } else {
            self.tell(Event::Skipped(one.clone()), &details)
        }?;
        Ok(one)
    }

    /// After `12ms`, a bare `13` would be read as a thousand times as much.
    fn check_unit(&self, is_seconds: bool) -> Result<()> {
        let entries = self.journal.entries()?;
        let earlier = entries.iter().filter_map(Entry::probe).find(|it| it.value.is_some());
        match (earlier.map(|probe| probe.details.is_seconds), is_seconds) {
            (Some(true), false) => Err(Error::input(
                "the earlier measurements are durations, so give this one a unit, as in 12.1ms",
            )),
            (Some(false), true) => Err(Error::input(
                "the earlier measurements are bare numbers, so leave out the unit of this one",
            )),
            _ => Ok(()),
        }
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
    let entries = journal.entries()?;
    let mut undoable =
        entries.iter().filter(|it| matches!(it, Entry::Probe(_) | Entry::Skip { .. }));
    let (subject, is_alone) = match undoable.next_back() {
        Some(Entry::Probe(last)) => {
            let is_other =
                |entry: &Entry| entry.probe().is_some_and(|it| it.candidate != last.candidate);
            (last.candidate.clone(), undoable.all(is_other))
        }
        Some(_) => ("the stretch that was skipped last".into(), false),
        None => return Err(Error::input("the journal has no verdict to undo")),
    };
    // Version 1 of the journal has only withdrawals.
    if is_alone {
        withdraw(journal, &subject)?;
    } else {
        journal.draft_fields(json!({ "event": "undo" }), Value::Null)?;
    }
    Ok(subject)
}

/// Takes back every verdict on what the user calls `text`, and gives its name.
pub fn draft_withdrawal(
    journal: &mut JournalFile,
    catalog: &mut Catalog,
    text: &str,
) -> Result<String> {
    let entries = journal.entries()?;
    let candidate = catalog.admit(text)?;
    let is_within = |(first, last): &(String, String)| {
        let range = catalog.find(first).zip(catalog.find(last));
        range.zip(candidate).is_some_and(|((first, last), it)| (first..=last).contains(&it))
    };
    let has_verdict = |name: &String| {
        entries.iter().any(|entry| match entry {
            Entry::Probe(probe) => probe.candidate == *name,
            Entry::Skip { ranges } => ranges.iter().any(is_within),
            _ => false,
        })
    };
    let mut names = candidate.map(|it| catalog.name(it)).into_iter().chain([text.into()]);
    let name = names.find(has_verdict).ok_or_else(|| {
        Error::input(format!("--withdraw: the journal has no verdict on `{}`", printable(text)))
    })?;
    withdraw(journal, &name).map(|()| name)
}

fn withdraw(journal: &mut JournalFile, name: &str) -> Result<()> {
    journal.draft_fields(json!({ "event": "withdraw", "candidate": name }), Value::Null)
}
