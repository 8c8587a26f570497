//! Telling a candidate that cannot be tested from a run that failed by chance.

use std::collections::BTreeMap;

use crate::{Candidate, CandidateSet};

/// Runs are taken to fail by chance at least this often.
const LEAST_ACCIDENT_RATE: f64 = 0.05;
/// A candidate with no reading is given up for good once its skips are this unlikely to be chance.
const UNTESTED_RISK: f64 = 3e-3;
/// The same for one that has given a reading, and so is known to build.
const TESTED_RISK: f64 = 1e-5;

#[derive(Default)]
pub(super) struct Skips {
    /// What is not probed in the ordinary course of a search: `declared` and `probed` together.
    pub closed: CandidateSet,
    /// Those that the caller ruled out.
    pub declared: CandidateSet,
    /// Those that probes found they could not test.
    pub probed: CandidateSet,
    /// How many probes have been skipped since the last reading of any candidate.
    pub in_a_row: u64,
    records: BTreeMap<Candidate, Record>,
    /// Skips that a reading of the same candidate followed.
    accidents: u32,
    readings: u32,
}

/// What is known of a candidate that was skipped at least once.
#[derive(Default)]
struct Record {
    /// Since its last reading.
    skips: u32,
    has_reading: bool,
}

impl Skips {
    pub fn add_skip(&mut self, candidate: Candidate, has_reading: bool) {
        let record = self.records.entry(candidate).or_default();
        *record = Record { skips: record.skips + 1, has_reading };
        self.in_a_row += 1;
    }

    pub fn add_reading(&mut self, candidate: Candidate) {
        if let Some(record) = self.records.get_mut(&candidate) {
            self.accidents += record.skips;
            *record = Record { skips: 0, has_reading: true };
        }
        self.readings += 1;
        self.in_a_row = 0;
    }

    /// Recomputes the sets.
    pub fn refresh(&mut self, declared: CandidateSet) {
        let is_closed =
            |record: &Record| !record.has_reading || self.chance(record.skips) < TESTED_RISK;
        self.probed = self.records.iter().filter(|it| is_closed(it.1)).map(|it| *it.0).collect();
        self.declared = declared;
        self.closed.clone_from(&self.declared);
        self.probed.ranges().for_each(|range| self.closed.insert(range));
    }

    /// Whether `candidate` is closed by skips that may still be chance. A search passes such a
    /// candidate by, and tries it again only if the answer depends on it.
    pub fn is_doubtful(&self, candidate: Candidate) -> bool {
        let record = self.records.get(&candidate);
        !self.declared.contains(candidate)
            && record.is_some_and(|it| !it.has_reading && self.chance(it.skips) > UNTESTED_RISK)
    }

    /// The probability of so many accidents in a row.
    fn chance(&self, skips: u32) -> f64 {
        let rate = f64::from(self.accidents) / f64::from(self.accidents + self.readings + 1);
        libm::pow(rate.max(LEAST_ACCIDENT_RATE), f64::from(skips))
    }
}
