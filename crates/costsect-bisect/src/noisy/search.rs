//! A search whose every answer is a probability.

use super::choice::Choice;
use super::flaky::Flaky;
use super::measured::{self, Measured};
use super::posterior::{Posterior, Standard, has_good_end};
use super::sample::Sample;
use super::stopping::{self, Kind, Next, State};
use super::summary;
use crate::belief::Belief;
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, Change, Finding, Forecast, Noise, Probe, Purpose, Report, Result, Spec,
    Undecided, Warning, Worker,
};

/// With several workers, each first measures one common site this often, to show its own level.
const CALIBRATION_RUNS: u32 = 2;

pub(super) struct Search {
    standard: Standard,
    model: Model,
    sample: Sample,
    cached: Option<Analysis>,
}

enum Model {
    Flaky(Flaky),
    Measured(Measured),
}

struct Analysis {
    posterior: Posterior,
    kind: Kind,
    next: Next,
}

impl Search {
    pub fn new(spec: &Spec) -> Result<Search> {
        let standard = Standard::new(spec);
        let model = match spec.noise {
            Noise::Flaky { before, after } => {
                let has_good_end = has_good_end(&spec.candidates);
                Model::Flaky(Flaky::new(
                    [before, after],
                    has_good_end,
                    spec.min_change,
                    standard.risk,
                ))
            }
            Noise::Measured | Noise::None => Model::Measured(Measured::new(spec)),
        };
        Ok(Search { standard, model, sample: Sample::new(spec)?, cached: None })
    }

    fn analyze(&mut self, spec: &Spec, evidence: &Evidence) -> (&Sample, &Analysis) {
        if let Some(update) = self.sample.update(evidence) {
            self.cached = None;
            match &mut self.model {
                Model::Flaky(flaky) => flaky.update(&self.sample, &update),
                Model::Measured(measured) => measured.update(&update),
            }
        }
        let analysis = self.cached.take().unwrap_or_else(|| self.analysis(spec));
        (&self.sample, self.cached.insert(analysis))
    }

    fn analysis(&mut self, spec: &Spec) -> Analysis {
        let (sample, standard) = (&self.sample, self.standard);
        let (posterior, kind) = match &mut self.model {
            Model::Flaky(flaky) => {
                let posterior = Posterior::new(flaky.likelihoods(sample), sample, standard);
                let odds_of_fall = match posterior.level < 0.5 {
                    true => 0.0,
                    false => {
                        libm::exp(flaky.log_of_fall(sample) - posterior.likelihoods.fit.null.log)
                    }
                };
                (posterior, Kind::Flaky { odds_of_fall })
            }
            Model::Measured(measured) => {
                let (likelihoods, shape) = measured.likelihoods(sample);
                (Posterior::new(likelihoods, sample, standard), Kind::Measured(shape))
            }
        };
        let next = State { spec, standard, sample, posterior: &posterior, kind: &kind }.next();
        Analysis { posterior, kind, next }
    }
}

impl Belief for Search {
    fn advise(&mut self, spec: &Spec, evidence: &Evidence, idle: &[Worker]) -> Result<Advice> {
        let (sample, analysis) = self.analyze(spec, evidence);
        let mut checks = match &analysis.next {
            Next::Stop(finding) => return Ok(finding.clone().into()),
            Next::Check(checks) => checks.clone(),
            Next::Search => Vec::new(),
        };
        let running = evidence.running();
        let is_calibrating =
            matches!(analysis.kind, Kind::Measured(_)) && idle.len() + running.len() > 1;
        let calibration = |worker| calibration(sample, worker).filter(|_| is_calibrating);
        let mut choice = Choice::new(spec, evidence, sample, &analysis.posterior, idle)?;
        let is_useless = |probe: &&Probe| {
            !checks.contains(&probe.candidate)
                && calibration(probe.worker) != Some(probe.candidate)
                && choice.is_useless(probe)
        };
        let cancel = running.iter().filter(is_useless).copied().collect();
        checks.retain(|&check| running.iter().all(|probe| probe.candidate != check));

        let mut start = Vec::new();
        for (index, &worker) in idle.iter().enumerate() {
            let is_set_up = |&check: &Candidate| evidence.position(worker) == Some(check);
            let check = checks.iter().copied().find(is_set_up).or(checks.first().copied());
            let Some(candidate) = calibration(worker).or(check).or_else(|| choice.best(worker))
            else {
                continue;
            };
            checks.retain(|&check| check != candidate);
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
        match self.analyze(spec, evidence) {
            (_, Analysis { next: Next::Stop(_), .. }) => Ok(None),
            (sample, Analysis { posterior, .. }) => {
                summary::forecast(spec, evidence, sample, posterior, risk, workers)
            }
        }
    }

    fn report(&mut self, spec: &Spec, evidence: &Evidence) -> Result<Report> {
        let (sample, Analysis { posterior, kind, next }) = self.analyze(spec, evidence);
        let finding = if let Next::Stop(finding) = next { Some(finding) } else { None };
        let change = match (kind, finding) {
            (Kind::Measured(shape), _) => measured::change(sample, shape, posterior.leader),
            (_, Some(Finding::Undecided(Undecided::Reversed))) => rates_at_extremes(sample),
            (Kind::Flaky { .. }, _) => (!sample.runs.is_empty()).then(|| posterior.rates()),
        };
        let mut report = summary::report(spec, sample, posterior, finding, change);
        if let Kind::Measured(shape) = kind {
            let (is_sloping, is_settled) = (shape.slope > 0.99, posterior.is_settled);
            let has_steps = !shape.other_steps.is_empty()
                || is_settled && stopping::has_stray_end(sample, posterior);
            if finding == Some(&Finding::Undecided(Undecided::Gradual)) || is_sloping && !is_settled
            {
                report.warnings.push(Warning::Slope);
            } else if is_sloping || has_steps {
                report.warnings.push(Warning::SeveralSteps);
            }
        }
        Ok(report)
    }
}

/// The common site, if `worker` has yet to show its level there. It is the first that gave a
/// reading, or until there is one, the good end.
fn calibration(sample: &Sample, worker: Worker) -> Option<Candidate> {
    let is_new = sample.runs_by(worker) < CALIBRATION_RUNS;
    let good_end = || sample.partition.extremes(&sample.skips.declared).map(|[good, _]| good);
    let site = is_new.then(|| sample.sites.first().map(|site| site.candidate).or_else(good_end))?;
    site.filter(|&site| sample.is_open(site))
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
