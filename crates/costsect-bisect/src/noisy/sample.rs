//! The readings, arranged by site and by visit.
//!
//! A *site* is a candidate that has readings. A *visit* is a series of runs that one worker makes
//! of one site, without moving in between.

use std::collections::{BTreeMap, HashMap};

use super::partition::Partition;
use super::skips::Skips;
use crate::evidence::Evidence;
use crate::{Candidate, Observation, Purpose, Reading, Result, Spec, Worker};

/// A group in which probes met this many skips is taken to hold nothing else, once there have been
/// enough more to find both of its edges.
const MAX_SKIPS: u64 = 64;

pub(super) struct Sample {
    pub partition: Partition,
    pub sites: Vec<Site>,
    pub visits: Vec<Visit>,
    /// In order.
    pub runs: Vec<Run>,
    pub skips: Skips,
    /// Those that have given a reading, by number.
    workers: BTreeMap<u32, Progress>,
    site_numbers: HashMap<Candidate, usize>,
    /// The evidence that this reflects.
    revision: u64,
    observations: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub candidate: Candidate,
    pub runs: u32,
    pub failures: u32,
    pub visits: u32,
    pub first_run: usize,
    /// Whether any two of its readings differ.
    pub has_varied: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub site: usize,
    pub runs: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub site: usize,
    pub visit: usize,
    /// A measurement, or else 1 for a failure and 0 for a pass.
    pub value: f64,
    /// The logarithm of the value's ratio to the first, if both are positive.
    pub log_ratio: f64,
    /// Whether the value is only a lower bound.
    pub is_cut_short: bool,
    pub worker: Worker,
    pub is_move: bool,
    /// Whether the other workers waited while it ran.
    pub is_alone: bool,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    last_visit: usize,
    runs: u32,
}

/// What a model needs to catch up with a sample.
pub(super) struct Update {
    /// How many of the runs were there before. It is 0 if any was taken back.
    pub old_runs: usize,
    /// For each group, the one that it was part of before.
    pub origins: Vec<usize>,
}

impl Sample {
    pub fn new(spec: &Spec) -> Result<Sample> {
        Ok(Sample {
            partition: Partition::new(spec)?,
            sites: Vec::new(),
            visits: Vec::new(),
            runs: Vec::new(),
            skips: Skips::default(),
            workers: BTreeMap::new(),
            site_numbers: HashMap::new(),
            revision: 0,
            observations: 0,
        })
    }

    /// Catches up with `evidence`. Returns `None` if nothing changed.
    pub fn update(&mut self, evidence: &Evidence) -> Option<Update> {
        let (observations, declared) = (evidence.observations(), evidence.declared_skips());
        if self.revision != evidence.revision() {
            self.clear();
        } else if self.observations == observations.len() && self.skips.declared == declared {
            return None;
        }
        let origins = (0..self.partition.groups().len()).collect();
        let mut update = Update { old_runs: self.runs.len(), origins };
        for observation in &observations[self.observations..] {
            self.add(observation, &mut update.origins);
        }
        self.skips.refresh(declared);
        (self.revision, self.observations) = (evidence.revision(), observations.len());
        Some(update)
    }

    /// How many probes have ended, in a reading or in a skip.
    pub fn probes(&self) -> usize {
        self.observations
    }

    /// How many runs were not the first of their site.
    pub fn repeats(&self) -> usize {
        self.runs.len() - self.sites.len()
    }

    pub fn last_visit(&self, worker: Worker) -> Option<Visit> {
        self.workers.get(&worker.id()).map(|progress| self.visits[progress.last_visit])
    }

    pub fn runs_by(&self, worker: Worker) -> u32 {
        self.workers.get(&worker.id()).map_or(0, |progress| progress.runs)
    }

    pub fn site_number(&self, candidate: Candidate) -> Option<usize> {
        self.site_numbers.get(&candidate).copied()
    }

    pub fn site(&self, candidate: Candidate) -> Option<&Site> {
        self.site_number(candidate).map(|number| &self.sites[number])
    }

    pub fn runs_of(&self, candidate: Candidate) -> u32 {
        self.site(candidate).map_or(0, |site| site.runs)
    }

    /// For each group, how many sites are after it.
    pub fn sites_after(&self) -> Vec<usize> {
        let counts = self.partition.sums_after(&vec![[1.0]; self.sites.len()]);
        counts.into_iter().map(|[count]| count as usize).collect()
    }

    /// The depth of the deepest site.
    pub fn reach(&self) -> u64 {
        (0..self.sites.len()).map(|site| self.partition.depth(site)).max().unwrap_or(0)
    }

    /// The shallowest and the deepest of the sites that may be probed again.
    pub fn outer_sites(&self) -> Option<[Candidate; 2]> {
        let open = (0..self.sites.len()).filter(|&site| self.is_open(self.sites[site].candidate));
        let depth = |site: &usize| self.partition.depth(*site);
        let outer = [open.clone().min_by_key(depth)?, open.max_by_key(depth)?];
        Some(outer.map(|site| self.sites[site].candidate))
    }

    /// Whether `candidate` may be probed in the ordinary course of the search.
    pub fn is_open(&self, candidate: Candidate) -> bool {
        self.partition.may_probe(candidate) && !self.skips.closed.contains(candidate)
    }

    /// Whether so many probes of `group` were skipped that it is not worth trying the rest.
    pub fn is_hopeless(&self, group: usize) -> bool {
        if self.skips.probed.len() < MAX_SKIPS {
            return false;
        }
        let members = self.partition.members(group);
        let skips = self.skips.probed.iter().filter(|&skip| members.contains(skip)).count() as u64;
        skips >= MAX_SKIPS + 2 * u64::from(members.len().ilog2())
    }

    /// Whether a probe may yet tell the members of `group` apart.
    pub fn can_split(&self, group: usize) -> bool {
        self.partition.groups()[group].size > 1
            && self.partition.splitter(group, &self.skips.closed).is_some()
            && !self.is_hopeless(group)
    }

    fn add(&mut self, observation: &Observation, origins: &mut Vec<usize>) {
        let Observation { candidate, reading, worker, is_move, .. } = *observation;
        let value = match reading {
            Reading::Skip => return self.skips.add_skip(candidate, self.runs_of(candidate) > 0),
            Reading::Pass => 0.0,
            Reading::Fail => 1.0,
            Reading::Value(value) | Reading::AtLeast(value) => value,
        };
        self.skips.add_reading(candidate);
        let site = *self.site_numbers.entry(candidate).or_insert_with(|| {
            *origins = self.partition.add_site(candidate).iter().map(|&it| origins[it]).collect();
            let first_run = self.runs.len();
            self.sites.push(Site {
                candidate,
                runs: 0,
                failures: 0,
                visits: 0,
                first_run,
                has_varied: false,
            });
            self.sites.len() - 1
        });
        let is_new_visit = self.last_visit(worker).is_none_or(|visit| visit.site != site);
        let progress = self.workers.entry(worker.id()).or_default();
        progress.runs += 1;
        if is_new_visit {
            progress.last_visit = self.visits.len();
            self.visits.push(Visit { site, runs: 0 });
            self.sites[site].visits += 1;
        }
        let visit = progress.last_visit;
        self.visits[visit].runs += 1;
        self.sites[site].runs += 1;
        self.sites[site].failures += u32::from(reading == Reading::Fail);
        let earliest = self.runs.get(self.sites[site].first_run);
        self.sites[site].has_varied |= earliest.is_some_and(|run| run.value != value);

        let is_cut_short = matches!(reading, Reading::AtLeast(_));
        let first = self.runs.iter().find(|run| !run.is_cut_short).map_or(value, |run| run.value);
        let log_ratio = log_ratio(value, first);
        let is_alone = observation.purpose() == Purpose::Check;
        self.runs.push(Run {
            site,
            visit,
            value,
            log_ratio,
            is_cut_short,
            worker,
            is_move,
            is_alone,
        });
    }

    fn clear(&mut self) {
        self.partition.clear();
        self.sites.clear();
        self.visits.clear();
        self.runs.clear();
        self.workers.clear();
        self.site_numbers.clear();
        self.skips = Skips::default();
        self.observations = 0;
    }
}

/// Keeps the difference between two large values that are close, as their logarithms would not.
pub(super) fn log_ratio(value: f64, reference: f64) -> f64 {
    let rise = (value - reference) / reference;
    if rise.abs() < 0.5 { libm::log1p(rise) } else { libm::log(value) - libm::log(reference) }
}
