//! When a search ends, and which probes it needs before it may.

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
/// An end that seems to have a level of its own is run this often, to be sure.
const STRAY_RUNS: u32 = 4;
/// Ends are not said to be alike until each has had so many runs, or a tenth of all.
const END_RUNS: usize = 30;
/// A slope is not claimed on fewer readings.
const SLOPE_READINGS: usize = 80;
/// Nor that noisy measurements are level. A few outliers can make a handful look so.
const LEVEL_READINGS: usize = 120;
/// Nor that a rate is, or that a change is less than the least of interest.
const FEW_LEVEL_READINGS: usize = 30;
/// The fewest measurements of an answer, and of what precedes it. Fewer may all be outliers.
const ANSWER_RUNS: [u32; 2] = [3, 2];
/// Their fewest visits, if visits have more than this share of the variance.
const ANSWER_VISITS: u32 = 3;
const SPELLS: f64 = 0.15;
/// Where builds differ by luck, an answer needs this many sites beyond those of a bisection. Any
/// bisection ends between a fast build and a slow one, even where nothing changes.
const CONTROL_SITES: usize = 12;
/// So many are needed before a search gives up on narrowing the suspects,
const PATIENT_SITES: usize = 20;
/// and after so many it does, since more would hardly narrow the luck.
const MOST_SITES: usize = 70;
/// Where there are more than two levels, each side of the answer needs so many sites,
const SIDE_SITES: usize = 8;
/// or if it has no room for them, the other side must show on so many that no build is slow by luck.
const ONE_SIDED_SITES: usize = 30;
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

    /// The runs that the ends still need.
    fn due_ends(&self, ends: [Candidate; 2], finding: Option<&Finding>) -> Vec<Candidate> {
        let (sample, posterior) = (self.sample, self.posterior);
        let is_open_range = matches!(self.spec.candidates, Candidates::Open { .. });
        let outer = sample.outer_sites();
        if self.undecided() == Some(Undecided::NoDifference) {
            let least = match self.kind {
                Kind::Measured(_) if self.is_constant() => EQUAL_READINGS,
                _ => END_RUNS.min(sample.runs.len() / 10) as u32,
            };
            let mut due = Vec::from_iter(
                outer.into_iter().flatten().filter(|&it| sample.runs_of(it) < least),
            );
            due.extend(ends.into_iter().filter(|&end| sample.skips.is_doubtful(end)));
            return due;
        }
        if matches!(self.kind, Kind::Flaky { .. }) || matches!(finding, Some(Finding::Undecided(_)))
        {
            return Vec::new();
        }
        let least_runs = if is_open_range { baseline_runs(sample.reach()) } else { 1 };
        let is_due = |&end: &Candidate| {
            let runs = sample.runs_of(end);
            let may_stray = runs < STRAY_RUNS && finding.is_some();
            sample.is_open(end)
                && (runs < least_runs || may_stray && strays(sample, posterior, end))
        };
        let checked = &ends[..if !self.spec.checks_ends {
            0
        } else if is_open_range {
            1
        } else {
            2
        }];
        let mut due = Vec::from_iter(checked.iter().copied().filter(is_due));
        // Readings far from the step tell it from a slope, so they get a share of the runs.
        if due.is_empty()
            && finding.is_none()
            && posterior.fears_slope()
            && sample.runs.len().is_multiple_of(3)
        {
            due.extend(outer.into_iter().flatten().min_by_key(|&site| sample.runs_of(site)));
        }
        due
    }

    /// The probes that `finding` cannot do without.
    fn due_for(&self, finding: &Finding) -> Vec<Candidate> {
        let (sample, is_measured) = (self.sample, matches!(self.kind, Kind::Measured(_)));
        let mut due = match finding {
            Finding::Found(answer) if is_measured => {
                let wanted = self.deciders(*answer).into_iter().enumerate();
                let lacking =
                    wanted.filter(|&(at, it)| sample.runs_of(it) < ANSWER_RUNS[at.min(1)]);
                lacking.map(|it| it.1).chain(self.revisit(*answer)).collect()
            }
            Finding::Found(_) => Vec::new(),
            // A skip in the midst of others is no accident, but one at their edge may be.
            Finding::Ambiguous(members) => {
                let edges = sample.skips.probed.ranges().flat_map(|it| [*it.start(), *it.end()]);
                edges.filter(|&it| members.contains(it) && sample.skips.is_doubtful(it)).collect()
            }
            Finding::WrongEnd(_)
            | Finding::UncheckedEnd(..)
            | Finding::FirstFails(_)
            | Finding::Broken(_)
            | Finding::NoFailure
            | Finding::Undecided(_) => return Vec::new(),
        };
        if due.is_empty() {
            due.extend(self.due_control());
        }
        due
    }

    /// A new site, if the step may yet be the luck of the builds that a bisection led to.
    fn due_control(&self) -> Option<Candidate> {
        let (sample, posterior) = (self.sample, self.posterior);
        let Kind::Measured(shape) = self.kind else { return None };
        let after = sample.sites_after()[posterior.leader];
        let is_lopsided =
            after.min(sample.sites.len() - after) < SIDE_SITES && !self.has_sites(ONE_SIDED_SITES);
        let has_third_level = || !shape.other_steps.is_empty() || has_stray_end(sample, posterior);
        let is_due = posterior.is_luck_evident() && !self.has_sites(CONTROL_SITES)
            || is_lopsided && has_third_level();
        is_due.then(|| choice::control(sample, posterior))?
    }

    /// A spell may last for a whole visit, so where visits differ, those that decide take turns.
    fn revisit(&self, answer: Candidate) -> Option<Candidate> {
        let (sample, deciders) = (self.sample, self.deciders(answer));
        let visits = |it: &Candidate| sample.site(*it).map_or(0, |site| site.visits);
        let is_owed = self.posterior.overall.visit_share > SPELLS
            && deciders.iter().any(|it| visits(it) < ANSWER_VISITS);
        let last = sample.sites[sample.runs.last()?.site].candidate;
        deciders.into_iter().filter(|&it| is_owed && it != last).min_by_key(visits)
    }

    /// The answer and what precedes it, as far as they can be probed.
    fn deciders(&self, answer: Candidate) -> Vec<Candidate> {
        let all = [answer].into_iter().chain(self.sample.partition.predecessors(answer));
        all.filter(|&it| self.sample.is_open(it)).collect()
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

/// How many measurements of the good end an open range needs before it goes past `reach`. One
/// unlucky reading there would hide an early step, and send the search all the way to the limit.
fn baseline_runs(reach: u64) -> u32 {
    match reach {
        ..4 => 1,
        4..16 => 2,
        16..256 => 4,
        _ => 8,
    }
}

/// Whether the measurements of `end` stray from the others on its side of the leader.
fn strays(sample: &Sample, posterior: &Posterior, end: Candidate) -> bool {
    let site = sample.site_number(end);
    site.is_some_and(|site| measured::has_own_level(sample, site, posterior.leader))
}

/// Whether an end has been run often enough to show a level of its own, and does.
pub(super) fn has_stray_end(sample: &Sample, posterior: &Posterior) -> bool {
    let mut ends = sample.partition.extremes(&sample.skips.closed).into_iter().flatten();
    ends.any(|end| sample.runs_of(end) >= STRAY_RUNS && strays(sample, posterior, end))
}
