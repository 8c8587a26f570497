//! A search whose every answer is a probability.

use super::choice::Choice;
use super::flaky::Flaky;
use super::measured::{self, Shape};
use super::posterior::{Posterior, Standard, has_good_end};
use super::sample::Sample;
use super::summary;
use crate::belief::Belief;
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, Candidates, Change, Finding, Forecast, Noise, Probe, Purpose, Report,
    Result, Spec, Undecided, Warning, Worker,
};

/// So many measurements that are all equal show that nothing changes, if both ends have their share.
const EQUAL_READINGS: u32 = 12;
/// An end that seems to have a level of its own is run this often, to be sure.
const STRAY_RUNS: u32 = 4;
/// Ends are not said to be alike until each has had so many runs, or a tenth of all.
const END_RUNS: usize = 30;
/// A slope is not claimed on fewer readings.
const SLOPE_READINGS: usize = 80;
/// Nor that noisy measurements are level. A few outliers can make a handful look so.
const LEVEL_READINGS: usize = 120;
/// Nor that a rate is. The prior would take a few failures at the good end for proof.
const LEVEL_VERDICTS: usize = 30;
/// The fewest measurements of an answer, and of what precedes it. Fewer may all be outliers.
const ANSWER_RUNS: [u32; 2] = [3, 2];
/// A stretch in which probes met this many skips is taken to hold nothing else, once there have
/// been enough more to find both of its edges.
const MAX_SKIPS: u64 = 64;

pub(super) struct Search {
    standard: Standard,
    /// `None` for measurements.
    flaky: Option<Flaky>,
    sample: Sample,
    /// The last analysis, and the host that its predictions are for.
    cached: Option<(u32, Analysis)>,
}

struct Analysis {
    posterior: Posterior,
    shape: Shape,
    next: Next,
}

enum Next {
    Stop(Finding),
    /// These must be probed before anything is concluded.
    Check(Vec<Candidate>),
    Search,
}

impl Search {
    pub fn new(spec: &Spec, noise: Noise) -> Result<Search> {
        let flaky = match noise {
            Noise::Flaky { before, after } => Some(Flaky::new(
                before,
                after,
                has_good_end(&spec.candidates),
                1.0 - spec.confidence,
            )),
            _ => None,
        };
        let (standard, sample) = (Standard::new(spec, noise), Sample::new(spec)?);
        Ok(Search { standard, flaky, sample, cached: None })
    }

    /// Only predictions depend on `host`, so without one any analysis will do.
    fn analyze(
        &mut self,
        spec: &Spec,
        evidence: &Evidence,
        host: Option<u32>,
    ) -> (&Sample, &Analysis) {
        let host = host.filter(|_| self.flaky.is_none());
        let has_changed = self.sample.update(evidence);
        let is_current = |cached: &(u32, _)| !has_changed && host.is_none_or(|it| it == cached.0);
        let (cached, host) = (self.cached.take().filter(is_current), host.unwrap_or(0));
        let cached = cached.unwrap_or_else(|| (host, self.analysis(spec, host)));
        (&self.sample, &self.cached.insert(cached).1)
    }

    fn analysis(&self, spec: &Spec, host: u32) -> Analysis {
        let sample = &self.sample;
        let (likelihoods, shape) = match &self.flaky {
            Some(flaky) => (flaky.likelihoods(sample), Shape::default()),
            None => measured::likelihoods(sample, host),
        };
        let posterior = Posterior::new(likelihoods, sample, self.standard);
        let next = self.next(spec, &posterior, &shape);
        Analysis { posterior, shape, next }
    }

    fn next(&self, spec: &Spec, posterior: &Posterior, shape: &Shape) -> Next {
        let sample = &self.sample;
        let Some(extremes) = sample.partition.extremes(sample.skips()) else {
            return Next::Stop(Finding::Ambiguous(sample.partition.members(posterior.leader)));
        };
        let is_open = matches!(spec.candidates, Candidates::Open { .. });
        let answer = self.answer(posterior);
        let undecided = match &self.flaky {
            Some(flaky) => self.undecided_rates(flaky, posterior, extremes),
            None => self.undecided_levels(posterior, shape, extremes),
        };

        let ends = &extremes[..if is_open { 1 } else { 2 }];
        let least_runs = if is_open { baseline_runs(sample.reach()) } else { 1 };
        let is_due = |&end: &Candidate| match (undecided, sample.runs_of(end)) {
            (Some(Undecided::NoDifference), runs) => {
                (runs as usize) < END_RUNS.min(sample.runs.len() / 10)
            }
            (Some(_), _) => false,
            _ if self.flaky.is_some() || !spec.checks_ends => false,
            (None, runs) => {
                runs < least_runs
                    || runs < STRAY_RUNS && answer.is_some() && strays(sample, posterior, end)
            }
        };
        let mut due = Vec::from_iter(ends.iter().copied().filter(is_due));
        // Readings far from the step tell it from a slope, so they get a share of the runs.
        let fears_slope = posterior.fears_slope && !posterior.is_settled && undecided.is_none();
        if fears_slope && sample.runs.len().is_multiple_of(3) {
            let far = [extremes[0], sample.furthest().filter(|_| is_open).unwrap_or(extremes[1])];
            let fewest = sample.runs_of(far[0]).min(sample.runs_of(far[1]));
            let is_wanted = |end: &Candidate| sample.runs_of(*end) == fewest && !due.contains(end);
            due.extend(Vec::from_iter(far.into_iter().filter(is_wanted)));
        }
        if let (None, None, Some(Finding::Found(answer))) = (&self.flaky, undecided, &answer) {
            due.extend(unrepeated(sample, *answer));
            due.dedup();
        }
        let has_failed = sample.sites.iter().any(|site| site.failures > 0);
        match undecided {
            _ if !due.is_empty() => Next::Check(due),
            Some(Undecided::NoDifference) if is_open && !has_failed => {
                Next::Stop(Finding::NoFailure)
            }
            Some(why) => Next::Stop(Finding::Undecided(why)),
            None => answer.map_or(Next::Search, Next::Stop),
        }
    }

    /// The leader, once it is probable enough and no probe can narrow it.
    fn answer(&self, posterior: &Posterior) -> Option<Finding> {
        let Sample { partition, probed_skips, .. } = &self.sample;
        if !posterior.is_settled {
            return None;
        }
        let members = partition.members(posterior.leader);
        if members.len() == 1 {
            return members.iter().next().map(Finding::Found);
        }
        let skips_met = probed_skips.iter().filter(|&skip| members.contains(skip)).count() as u64;
        let is_hopeless = skips_met >= MAX_SKIPS + 2 * u64::from(members.len().ilog2());
        (is_hopeless || partition.splitter(posterior.leader, self.sample.skips()).is_none())
            .then_some(Finding::Ambiguous(members))
    }

    fn undecided_rates(
        &self,
        flaky: &Flaky,
        posterior: &Posterior,
        extremes: [Candidate; 2],
    ) -> Option<Undecided> {
        if posterior.level < 0.5 {
            return None;
        }
        let (fall, risk) = (libm::exp(flaky.log_odds_of_fall(&self.sample)), self.standard.risk);
        let is_level = posterior.is_level(self.standard)
            && (self.sample.runs.len() >= LEVEL_VERDICTS || extremes[0] == extremes[1]);
        if fall * risk > if is_level { 1.0 } else { 10.0 } {
            return Some(Undecided::Reversed);
        }
        is_level.then_some(Undecided::NoDifference)
    }

    fn undecided_levels(
        &self,
        posterior: &Posterior,
        shape: &Shape,
        extremes: [Candidate; 2],
    ) -> Option<Undecided> {
        let runs = &self.sample.runs;
        let is_slope = shape.is_spread_out() || shape.slope > 0.999 && posterior.gradual > 0.3;
        let is_level = posterior.is_level(self.standard)
            && (runs.len() >= LEVEL_READINGS || extremes[0] == extremes[1]);
        let is_ripe = posterior.is_settled || runs.len() >= SLOPE_READINGS;
        if is_slope && is_ripe || is_level && shape.steps > 1 {
            return Some(Undecided::Gradual);
        }
        let has_share = |end| self.sample.runs_of(end) >= EQUAL_READINGS;
        let is_constant = extremes.into_iter().all(has_share)
            && runs.windows(2).all(|pair| pair[0].value == pair[1].value);
        (is_level || is_constant).then_some(Undecided::NoDifference)
    }
}

impl Belief for Search {
    fn advise(&mut self, spec: &Spec, evidence: &Evidence, idle: &[Worker]) -> Result<Advice> {
        let host = idle.first().map_or(0, |worker| worker.host());
        let (sample, analysis) = self.analyze(spec, evidence, Some(host));
        let mut checks = match &analysis.next {
            Next::Stop(finding) => return Ok(finding.clone().into()),
            Next::Check(checks) => checks.clone(),
            Next::Search => Vec::new(),
        };
        let mut choice = Choice::new(spec, evidence, sample, &analysis.posterior, idle)?;
        let running = evidence.running();
        let is_useless =
            |probe: &&Probe| !checks.contains(&probe.candidate) && choice.is_useless(probe);
        let cancel = running.iter().filter(is_useless).copied().collect();
        checks.retain(|&check| running.iter().all(|probe| probe.candidate != check));

        let mut start = Vec::new();
        for (index, &worker) in idle.iter().enumerate() {
            let is_set_up = |&check: &Candidate| evidence.position(worker) == Some(check);
            let first = checks.iter().position(is_set_up).unwrap_or(0);
            let check = (!checks.is_empty()).then(|| checks.remove(first));
            let Some(candidate) = check.or_else(|| choice.best(worker)) else { continue };
            start.push(Probe { worker, candidate, purpose: Purpose::Search });
            if index + 1 < idle.len() {
                choice.take(candidate);
            }
        }
        Ok(Advice { start, cancel, finding: None })
    }

    fn forecast(
        &mut self,
        spec: &Spec,
        evidence: &Evidence,
        workers: u32,
    ) -> Result<Option<Forecast>> {
        let risk = self.standard.risk;
        match self.analyze(spec, evidence, Some(0)) {
            (_, Analysis { next: Next::Stop(_), .. }) => Ok(None),
            (sample, Analysis { posterior, .. }) => {
                summary::forecast(spec, evidence, sample, posterior, risk, workers)
            }
        }
    }

    fn report(&mut self, spec: &Spec, evidence: &Evidence) -> Result<Report> {
        let is_flaky = self.flaky.is_some();
        let (sample, Analysis { posterior, shape, next }) = self.analyze(spec, evidence, None);
        let finding = if let Next::Stop(finding) = next { Some(finding) } else { None };
        let change = match finding {
            Some(Finding::Undecided(Undecided::Reversed)) => rates_at_extremes(sample),
            _ if is_flaky => (!sample.runs.is_empty()).then(|| posterior.change()),
            _ => shape.change,
        };
        let mut report = summary::report(spec, sample, posterior, finding, change);
        let is_gradual = finding == Some(&Finding::Undecided(Undecided::Gradual));
        let is_slope = is_gradual || shape.slope > 0.99 && !posterior.is_settled;
        let mut ends = sample.partition.extremes(sample.skips()).into_iter().flatten();
        let has_own_level =
            |end| sample.runs_of(end) >= STRAY_RUNS && strays(sample, posterior, end);
        let has_steps = shape.steps > 1
            || shape.slope > 0.99
            || !is_flaky && posterior.is_settled && ends.any(has_own_level);
        let doubts = [(has_steps && !is_slope, Warning::SeveralSteps), (is_slope, Warning::Slope)];
        report.warnings.extend(doubts.into_iter().filter(|it| it.0).map(|it| it.1));
        Ok(report)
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

/// Those of `answer` and what precedes it that have too few measurements to rest on.
fn unrepeated(sample: &Sample, answer: Candidate) -> impl Iterator<Item = Candidate> {
    let before = sample.partition.predecessors(answer).into_iter().map(|it| (it, ANSWER_RUNS[1]));
    let wanted = [(answer, ANSWER_RUNS[0])].into_iter().chain(before);
    wanted.filter(|&(it, runs)| sample.is_open(it) && sample.runs_of(it) < runs).map(|it| it.0)
}

/// Whether the measurements of `end` stray from the others on its side of the leader.
fn strays(sample: &Sample, posterior: &Posterior, end: Candidate) -> bool {
    let site = sample.site_number(end);
    site.is_some_and(|site| measured::has_own_level(sample, site, posterior.leader))
}

/// The shares of runs that failed at the outermost sites.
fn rates_at_extremes(sample: &Sample) -> Option<Change> {
    let (sites, depth) = (0..sample.sites.len(), |site: &usize| sample.partition.depth(*site));
    let rate =
        |site: usize| f64::from(sample.sites[site].failures) / f64::from(sample.sites[site].runs);
    Some(Change {
        before: rate(sites.clone().min_by_key(depth)?),
        after: rate(sites.max_by_key(depth)?),
    })
}
