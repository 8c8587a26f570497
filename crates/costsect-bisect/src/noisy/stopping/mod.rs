//! When a search ends, and with what finding.

mod due;

pub(super) use self::due::has_stray_end;
use super::choice;
use super::measured::{self, Shape};
use super::posterior::{Posterior, Standard};
use super::sample::Sample;
use crate::{Candidate, CandidateSet, Candidates, Finding, Noise, Spec, Undecided};

/// After so many skips and no reading, nothing can be measured.
const HOPELESS_START: u64 = 16;
/// After so many skips in a row, nothing can any longer. Fewer may all lie in one broken stretch.
const HOPELESS_STREAK: u64 = 200;
/// So many measurements of each end, all equal, show that nothing changes.
const EQUAL_READINGS: u32 = 12;
/// A slope is not claimed on fewer readings.
const SLOPE_READINGS: usize = 80;
/// Nor that noisy measurements are level. A few outliers can make a handful look so.
const LEVEL_READINGS: usize = 120;
/// Nor that a rate is, or that a change is less than the least of interest.
const FEW_LEVEL_READINGS: usize = 30;
/// So many extra sites are needed before a search gives up on narrowing the suspects,
const PATIENT_SITES: usize = 20;
/// and after so many it does, since more would hardly narrow the luck.
const MOST_SITES: usize = 70;
/// Where no new site is left, each gets so many runs on average to show that builds are alike.
const PATIENT_RUNS: usize = 30;
/// More suspects than this, skipped ones apart, are no answer worth giving.
const WIDEST_STRETCH: u64 = 40;
/// A search may take so many probes, and so many times what it should need.
const BUDGET: (f64, f64) = (1000.0, 8.0);
/// What a run is taken to teach at least, in working out that budget.
const LEAST_CAPACITY: f64 = 0.01;

pub(super) enum Next {
    Stop(Finding),
    /// These must be probed before anything is concluded.
    Check(Vec<Candidate>),
    Search,
}

/// What only one kind of search knows.
pub(super) enum Kind {
    /// With the odds that the failure rate falls, against its being level.
    Flaky {
        odds_of_fall: f64,
    },
    Measured(Shape),
}

/// All that the decision depends on.
pub(super) struct State<'a> {
    pub spec: &'a Spec,
    pub standard: Standard,
    pub sample: &'a Sample,
    pub posterior: &'a Posterior,
    pub kind: &'a Kind,
}

impl State<'_> {
    pub fn next(&self) -> Next {
        let Sample { partition, skips, runs, .. } = self.sample;
        let Some(ends) = partition.extremes(&skips.declared) else {
            return Next::Stop(self.give_up());
        };
        let is_stuck = partition.extremes(&skips.closed).is_none();
        if runs.is_empty() && (is_stuck || skips.probed.len() >= HOPELESS_START) {
            return Next::Stop(Finding::Undecided(Undecided::NoReadings));
        }
        if is_stuck || skips.in_a_row >= HOPELESS_STREAK {
            return Next::Stop(self.give_up());
        }
        // A model that has not settled by now does not fit, so its suspects are not worth naming.
        if self.is_over_budget() {
            return Next::Stop(Finding::Undecided(Undecided::Stalled));
        }

        let finding = self.finding();
        let mut due = self.due_ends(ends, finding.as_ref());
        for candidate in finding.iter().flat_map(|finding| self.due_for(finding)) {
            if !due.contains(&candidate) {
                due.push(candidate);
            }
        }
        match finding {
            _ if !due.is_empty() => Next::Check(due),
            Some(Finding::Found(_) | Finding::Ambiguous(_)) if self.is_lost_in_luck() => {
                Next::Stop(Finding::Undecided(Undecided::Stalled))
            }
            Some(finding) => Next::Stop(finding),
            None => Next::Search,
        }
    }

    fn is_lost_in_luck(&self) -> bool {
        matches!(self.kind, Kind::Measured(_))
            && self.posterior.is_luck_evident()
            && !measured::stands_out(self.sample, self.posterior.leader)
    }

    /// What the readings show, before the probes that it still needs.
    fn finding(&self) -> Option<Finding> {
        let (sample, posterior) = (self.sample, self.posterior);
        match self.undecided() {
            Some(Undecided::NoDifference) => return Some(self.no_difference()),
            Some(why) => return Some(Finding::Undecided(why)),
            None => {}
        }
        if posterior.is_settled {
            return (!sample.can_split(posterior.leader)).then(|| self.among(&[posterior.leader]));
        }
        self.has_stopped_learning().then(|| self.give_up())
    }

    /// Whether the doubt that is left is about luck between builds, and no run would lessen it.
    fn has_stopped_learning(&self) -> bool {
        let (sample, posterior) = (self.sample, self.posterior);
        let is_exhausted = || choice::is_exhausted(self.spec, sample, posterior);
        let has_tried_all = || choice::control(sample, posterior).is_none();
        if posterior.is_luck_evident() {
            matches!(self.kind, Kind::Measured(_)) && self.has_sites(MOST_SITES)
                || (self.has_sites(PATIENT_SITES) || has_tried_all()) && is_exhausted()
        } else {
            let is_patient = sample.runs.len() >= PATIENT_RUNS * sample.sites.len();
            is_patient && posterior.is_doubt_of_luck() && has_tried_all() && is_exhausted()
        }
    }

    /// The suspects that are left, if they are few and the readings show one change among them.
    fn give_up(&self) -> Finding {
        let (sample, posterior) = (self.sample, self.posterior);
        if sample.runs.is_empty() {
            return self.among(&[posterior.leader]);
        }
        if matches!(self.kind, Kind::Measured(shape) if shape.slope > 0.5 || shape.other_steps.len() > 1)
        {
            return Finding::Undecided(Undecided::Gradual);
        }
        let credible =
            posterior.credible_groups().filter(|_| posterior.level <= self.standard.risk / 10.0);
        match credible.map(|groups| self.among(&groups)) {
            Some(Finding::Ambiguous(suspects)) if self.is_too_wide(&suspects) => {
                Finding::Undecided(Undecided::Stalled)
            }
            Some(finding) => finding,
            None => Finding::Undecided(Undecided::Stalled),
        }
    }

    fn is_too_wide(&self, suspects: &CandidateSet) -> bool {
        let open = suspects.ranges().map(|range| {
            let (first, last) = (range.start().get(), range.end().get());
            let skipped = self.sample.skips.closed.ranges().map(|skips| {
                (skips.end().get().min(last) + 1).saturating_sub(skips.start().get().max(first))
            });
            last - first + 1 - skipped.sum::<u64>()
        });
        open.sum::<u64>() > WIDEST_STRETCH
    }

    fn among(&self, groups: &[usize]) -> Finding {
        let partition = &self.sample.partition;
        let mut members = CandidateSet::default();
        for &group in groups {
            partition.members(group).ranges().for_each(|range| members.insert(range));
        }
        let (first, last) = (members.iter().next(), members.iter().next_back());
        match first.zip(last) {
            Some((first, last)) if first == last => Finding::Found(first),
            Some((first, last)) if self.spec.candidates.line().is_some() => {
                Finding::Ambiguous((first..=last).into())
            }
            _ => Finding::Ambiguous(members),
        }
    }

    /// What follows when no two readings differ. That shows nothing of an end that has none.
    fn no_difference(&self) -> Finding {
        let (sample, candidates) = (self.sample, &self.spec.candidates);
        if sample.runs.iter().all(|run| run.is_cut_short) {
            return Finding::Undecided(Undecided::NoReadings);
        }
        let ends = sample.partition.extremes(&CandidateSet::default());
        let is_unmeasured =
            ends.map_or([false; 2], |ends| ends.map(|end| sample.site(end).is_none()));
        let mut beyond = CandidateSet::default();
        for (group, after) in sample.sites_after().into_iter().enumerate() {
            if self.posterior.hidden[group] && is_unmeasured[usize::from(after == 0)] {
                sample.partition.members(group).ranges().for_each(|range| beyond.insert(range));
            }
        }
        let has_failed = sample.sites.iter().any(|site| site.failures > 0);
        match candidates {
            _ if !beyond.is_empty() => Finding::Ambiguous(beyond),
            Candidates::Open { .. } if !has_failed => Finding::NoFailure,
            _ => Finding::Undecided(Undecided::NoDifference),
        }
    }

    fn undecided(&self) -> Option<Undecided> {
        let (sample, posterior) = (self.sample, self.posterior);
        let is_level = |least_runs: usize| {
            let extremes = sample.partition.extremes(&sample.skips.closed);
            let is_single = extremes.is_some_and(|[first, last]| first == last);
            posterior.is_level() && (sample.runs.len() >= least_runs || is_single)
        };
        match self.kind {
            Kind::Flaky { odds_of_fall } => {
                let is_level = is_level(FEW_LEVEL_READINGS);
                if odds_of_fall * self.standard.risk > if is_level { 1.0 } else { 10.0 } {
                    return Some(Undecided::Reversed);
                }
                is_level.then_some(Undecided::NoDifference)
            }
            Kind::Measured(shape) => {
                let is_level = is_level(if self.standard.has_min_change {
                    FEW_LEVEL_READINGS
                } else {
                    LEVEL_READINGS
                });
                let is_slope =
                    shape.is_spread_out() || shape.slope > 0.999 && posterior.gradual > 0.3;
                let is_ripe = posterior.is_settled || sample.runs.len() >= SLOPE_READINGS;
                if is_slope && is_ripe || is_level && !shape.other_steps.is_empty() {
                    return Some(Undecided::Gradual);
                }
                (is_level || self.is_constant()).then_some(Undecided::NoDifference)
            }
        }
    }

    /// Whether all measurements are equal, and reach as far out as any can.
    fn is_constant(&self) -> bool {
        let (sample, runs) = (self.sample, &self.sample.runs);
        let mut groups = sample.sites_after().into_iter().zip(&self.posterior.hidden);
        runs.len() >= EQUAL_READINGS as usize
            && runs
                .iter()
                .all(|it| (it.value, it.is_cut_short) == (runs[0].value, runs[0].is_cut_short))
            && groups
                .all(|(after, &is_hidden)| is_hidden || 0 < after && after < sample.sites.len())
    }

    /// Whether so many candidates have been tried, beyond those that a bisection takes.
    fn has_sites(&self, extra: usize) -> bool {
        let sample = self.sample;
        let tried = sample.sites.len() + sample.skips.probed.len() as usize / 4;
        tried >= self.halvings() as usize + extra
    }

    /// How many times the range halves, or an open one as far as it has been searched.
    fn halvings(&self) -> u32 {
        match self.spec.candidates {
            Candidates::Open { .. } => 2 * (self.sample.reach() + 1).ilog2(),
            _ => self.sample.partition.size().ilog2(),
        }
    }

    /// The last resort, which makes every search end.
    fn is_over_budget(&self) -> bool {
        let (probes, (base, factor)) = (self.sample.probes() as f64, BUDGET);
        probes > base && {
            let nats = libm::log(self.sample.partition.size() as f64 / self.standard.risk);
            probes > base + factor * nats / self.posterior.capacity().max(self.least_capacity())
        }
    }

    /// What a run teaches about the smallest change that the caller has asked to find.
    fn least_capacity(&self) -> f64 {
        let asked = match (self.spec.noise, self.spec.min_change) {
            (Noise::Flaky { before, after: Some(after) }, _) => after - before.unwrap_or(0.0),
            (_, Some(least)) => least,
            _ => 1.0,
        };
        LEAST_CAPACITY.min(asked / 3.0)
    }
}
