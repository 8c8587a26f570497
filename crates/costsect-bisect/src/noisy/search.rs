//! A search whose every answer is a probability.

use super::breakage::Breakage;
use super::choice::Choice;
use super::flaky::Flaky;
use super::knob;
use super::measured::{self, Shape};
use super::posterior::{Posterior, Standard, has_good_end};
use super::sample::Sample;
use super::summary;
use crate::belief::Belief;
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, Candidates, Change, Finding, Forecast, Noise, Observation, Probe, Purpose,
    Report, Result, Spec, Undecided, Warning, Worker,
};

/// So many measurements that are all equal show that nothing changes, if both ends have their share.
const EQUAL_READINGS: u32 = 12;
/// An end whose measurements all stray from the fit is run this often, in case it has a level of
/// its own.
const STRAY_RUNS: u32 = 5;
/// A slope is not claimed on fewer readings.
const SLOPE_READINGS: usize = 40;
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
    breakage: Option<Breakage>,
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
            Noise::Flaky { before, after } => {
                Some(Flaky::new(before, after, has_good_end(&spec.candidates), 1.0 - spec.confidence))
            }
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
        let ((likelihoods, shape), breakage) = match &self.flaky {
            Some(flaky) => ((flaky.likelihoods(sample), Shape::default()), Breakage::of(sample)),
            None => (measured::likelihoods(sample, host), None),
        };
        let posterior = Posterior::new(likelihoods, sample, self.standard);
        let next = self.next(spec, &posterior, &shape, breakage);
        Analysis { posterior, shape, breakage, next }
    }

    fn next(
        &self,
        spec: &Spec,
        posterior: &Posterior,
        shape: &Shape,
        breakage: Option<Breakage>,
    ) -> Next {
        let sample = &self.sample;
        let Some(extremes) = sample.partition.extremes(sample.skips()) else {
            return Next::Stop(Finding::Ambiguous(sample.partition.members(posterior.leader)));
        };
        let is_open = matches!(spec.candidates, Candidates::Open { .. });
        let answer = self.answer(posterior);
        if let Some(breakage) = breakage {
            if breakage.is_conclusive() {
                return Next::Stop(Finding::Undecided(Undecided::StaysBroken));
            } else if breakage.is_urgent() || answer.is_some() {
                return Next::Check(vec![breakage.witness]);
            }
        }
        if self.flaky.is_none() && spec.checks_ends {
            // Only the ends can show a step that lies beyond the one that the search is heading for.
            let is_due = |end: &Candidate| match sample.site_number(*end) {
                Some(site) => {
                    answer.is_some() && shape.strays[site] && sample.sites[site].runs < STRAY_RUNS
                }
                None => true,
            };
            let due =
                Vec::from_iter(extremes[..2 - usize::from(is_open)].iter().copied().filter(is_due));
            if !due.is_empty() {
                return Next::Check(due);
            }
        }
        let undecided = match &self.flaky {
            _ if answer.is_some() => None,
            Some(flaky) => self.undecided_rates(flaky, posterior),
            None => self.undecided_levels(posterior, shape, extremes),
        };
        let has_failed = sample.sites.iter().any(|site| site.failures > 0);
        match undecided {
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
        if 1.0 - posterior.confidence > self.standard.risk || posterior.level > 0.5 {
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

    fn undecided_rates(&self, flaky: &Flaky, posterior: &Posterior) -> Option<Undecided> {
        if posterior.level < 0.5 {
            return None;
        }
        let (fall, risk) = (libm::exp(flaky.log_odds_of_fall(&self.sample)), self.standard.risk);
        let is_level = posterior.is_level(self.standard);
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
        let is_slope = shape.slope > 0.999
            && posterior.null > knob!("SN", 0.3)
            && runs.len() >= SLOPE_READINGS;
        let is_level = posterior.is_level(self.standard);
        if is_slope || shape.is_staircase() || is_level && (shape.steps > 1 || shape.slope > 0.9) {
            return Some(Undecided::Gradual);
        }
        let has_share = |end| self.sample.site(end).is_some_and(|site| site.runs >= EQUAL_READINGS);
        let is_constant = extremes.into_iter().all(has_share)
            && runs.windows(2).all(|pair| pair[0].value == pair[1].value);
        (is_level || is_constant).then_some(Undecided::NoDifference)
    }
}

impl Belief for Search {
    fn admit(&mut self, _: &Spec, _: &Evidence, _: &Observation) -> Result<bool> {
        Ok(true)
    }

    fn advise(&mut self, spec: &Spec, evidence: &Evidence, idle: &[Worker]) -> Result<Advice> {
        let host = idle.first().map_or(0, |worker| worker.host());
        let (sample, analysis) = self.analyze(spec, evidence, Some(host));
        let mut checks = match &analysis.next {
            Next::Stop(finding) => return Ok(finding.clone().into()),
            Next::Check(checks) => checks.clone(),
            Next::Search => Vec::new(),
        };
        let mut choice = Choice::new(spec, evidence, sample, &analysis.posterior, idle)?;
        let (running, ends) = (evidence.running(), spec.candidates.ends());
        let is_useless =
            |probe: &&Probe| !checks.contains(&probe.candidate) && choice.is_useless(probe);
        let cancel = running.iter().filter(is_useless).copied().collect();
        checks.retain(|&check| running.iter().all(|probe| probe.candidate != check));

        let (mut start, mut checks) = (Vec::new(), checks.into_iter());
        for (index, &worker) in idle.iter().enumerate() {
            let check = checks.next();
            let Some(candidate) = check.or_else(|| choice.best(worker)) else { continue };
            let end = ends.iter().find(|end| check == Some(end.candidate));
            let purpose = end.map_or(Purpose::Search, |&end| Purpose::Check(end));
            start.push(Probe { worker, candidate, purpose });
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
        let (sample, Analysis { posterior, shape, breakage, next }) =
            self.analyze(spec, evidence, None);
        let finding = if let Next::Stop(finding) = next { Some(finding) } else { None };
        let change = match finding {
            Some(Finding::Undecided(Undecided::Reversed)) => rates_at_extremes(sample),
            _ if is_flaky => (!sample.runs.is_empty()).then(|| posterior.change()),
            _ => shape.change,
        };
        let mut report = summary::report(spec, sample, posterior, finding, change);
        let is_gradual = finding == Some(&Finding::Undecided(Undecided::Gradual));
        let is_slope = is_gradual || shape.slope > 0.99;
        let doubts = [
            (breakage.is_some_and(Breakage::is_suspicious), Warning::StaysBroken),
            (shape.steps > 1 && !is_slope, Warning::SeveralSteps),
            (is_slope, Warning::Slope),
        ];
        report.warnings.extend(doubts.into_iter().filter(|it| it.0).map(|it| it.1));
        Ok(report)
    }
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
