//! What a model of the noise says of the readings, and of the next one.

/// How well each place for the answer explains the readings.
#[derive(Clone, Debug)]
pub(super) struct Likelihoods {
    pub fit: Fit,
    /// The independent parts of the next reading. What they teach adds up.
    pub channels: Vec<Channel>,
}

/// A hypothesis for each group, and one that nothing changes.
#[derive(Clone, Debug)]
pub(super) struct Fit {
    pub groups: Vec<Hypothesis>,
    pub null: Hypothesis,
}

impl Fit {
    /// Builds each hypothesis from its group, which is `None` for the null.
    pub fn from_fn(groups: usize, mut of: impl FnMut(Option<usize>) -> Hypothesis) -> Fit {
        Fit { groups: (0..groups).map(|group| of(Some(group))).collect(), null: of(None) }
    }

    pub fn get(&self, group: Option<usize>) -> &Hypothesis {
        group.map_or(&self.null, |group| &self.groups[group])
    }

    /// The average of alternative models, each with its prior probability.
    pub fn mix(models: &[(f64, &Fit)]) -> Fit {
        Fit::from_fn(models[0].1.groups.len(), |group| {
            Hypothesis::mix(models.iter().map(|(prior, fit)| (*prior, *fit.get(group))))
        })
    }
}

/// One part of a reading: a verdict, which mode a run is in, or its value within a mode.
#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub family: Family,
    /// The share of the readings that have this part.
    pub share: f64,
    /// For each group, the prediction before the answer and from it on.
    pub groups: Vec<[Prediction; 2]>,
    pub null: [Prediction; 2],
}

impl Channel {
    pub fn new(family: Family, share: f64, fit: &Fit) -> Channel {
        let sides = |hypothesis: &Hypothesis| {
            // A group that only another model explains has no prediction of its own.
            let hypothesis = if hypothesis.log.is_finite() { hypothesis } else { &fit.null };
            hypothesis.predictions.map(|side| Prediction {
                entropy: family.entropy(side.mean, side.mean_square),
                ..side
            })
        };
        let groups = fit.groups.iter().map(sides).collect();
        Channel { family, share, groups, null: sides(&fit.null) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hypothesis {
    /// The logarithm of the likelihood, with all parameters averaged out.
    pub log: f64,
    pub parameters: Parameters,
    /// What it expects of a reading before the answer, and of one from the answer on.
    pub predictions: [Prediction; 2],
}

impl Hypothesis {
    pub const IMPOSSIBLE: Hypothesis = Hypothesis {
        log: f64::NEG_INFINITY,
        parameters: Parameters::NONE,
        predictions: [Prediction::NONE; 2],
    };

    /// The average of alternatives, each with its prior probability.
    pub fn mix(parts: impl Iterator<Item = (f64, Hypothesis)> + Clone) -> Hypothesis {
        let top = parts.clone().fold(f64::MIN, |top, (_, part)| top.max(part.log));
        let mut mixture = Mixture::EMPTY;
        for (prior, part) in parts.filter(|(_, part)| part.log > f64::NEG_INFINITY) {
            mixture.add(prior * libm::exp(part.log - top), &part.parameters, &part.predictions);
        }
        mixture.hypothesis(top)
    }
}

/// A weighted sum of alternatives, on its way to becoming a hypothesis.
#[derive(Clone, Copy)]
pub(super) struct Mixture {
    weight: f64,
    parameters: Parameters,
    predictions: [Prediction; 2],
}

impl Mixture {
    pub const EMPTY: Mixture =
        Mixture { weight: 0.0, parameters: Parameters::NONE, predictions: [Prediction::NONE; 2] };

    pub fn add(&mut self, weight: f64, parameters: &Parameters, predictions: &[Prediction; 2]) {
        self.weight += weight;
        self.parameters.add(parameters, weight);
        self.predictions[0].add(&predictions[0], weight);
        self.predictions[1].add(&predictions[1], weight);
    }

    pub fn scaled(&self, factor: f64) -> Mixture {
        let mut scaled = Mixture::EMPTY;
        scaled.add(factor, &self.parameters, &self.predictions);
        Mixture { weight: self.weight * factor, ..scaled }
    }

    /// `log_unit` is the logarithm of the likelihood that a weight of 1 stands for.
    pub fn hypothesis(&self, log_unit: f64) -> Hypothesis {
        if self.weight < f64::MIN_POSITIVE {
            return Hypothesis::IMPOSSIBLE;
        }
        let Mixture { parameters, predictions, .. } = self.scaled(1.0 / self.weight);
        Hypothesis { log: log_unit + libm::log(self.weight), parameters, predictions }
    }
}

/// Posterior means of what the search needs to know about the change and the noise.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parameters {
    /// The probability that the change is large enough to be worth a search.
    pub notable: f64,
    /// The probability that builds differ by luck.
    pub lucky: f64,
    /// The share of a reading's variance that belongs to its build.
    pub build_share: f64,
    /// The share that belongs to its visit.
    pub visit_share: f64,
    /// The probability that measurements have a slope.
    pub slope: f64,
    /// The size of the step, and that of the slope from end to end.
    pub step: f64,
    pub rise: f64,
}

impl Parameters {
    pub const NONE: Parameters = Parameters {
        notable: 0.0,
        lucky: 0.0,
        build_share: 0.0,
        visit_share: 0.0,
        slope: 0.0,
        step: 0.0,
        rise: 0.0,
    };

    pub fn add(&mut self, other: &Parameters, weight: f64) {
        self.notable += weight * other.notable;
        self.lucky += weight * other.lucky;
        self.build_share += weight * other.build_share;
        self.visit_share += weight * other.visit_share;
        self.slope += weight * other.slope;
        self.step += weight * other.step;
        self.rise += weight * other.rise;
    }
}

/// What is expected of a reading, in terms that can be averaged over hypotheses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prediction {
    pub mean: f64,
    pub mean_square: f64,
    /// In nats, like all information here. A [`Channel`] fills it in.
    pub entropy: f64,
    /// What the reading would teach about the rates or levels.
    pub learning: f64,
}

impl Prediction {
    pub const NONE: Prediction =
        Prediction { mean: 0.0, mean_square: 0.0, entropy: 0.0, learning: 0.0 };

    /// Of something that happens at this rate.
    pub fn rate(rate: f64, learning: f64) -> Prediction {
        Prediction { mean: rate, mean_square: rate, entropy: 0.0, learning }
    }

    pub fn add(&mut self, other: &Prediction, weight: f64) {
        self.mean += weight * other.mean;
        self.mean_square += weight * other.mean_square;
        self.entropy += weight * other.entropy;
        self.learning += weight * other.learning;
    }
}

/// The kind of distribution that a reading has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Bernoulli,
    Normal,
}

impl Family {
    /// Up to a constant.
    pub fn entropy(self, mean: f64, mean_square: f64) -> f64 {
        match self {
            Family::Bernoulli => binary_entropy(mean),
            Family::Normal => libm::log((mean_square - mean * mean).max(f64::MIN_POSITIVE)) / 2.0,
        }
    }

    /// What a reading tells of which hypothesis holds, given the average of their predictions.
    /// `ceiling` is the entropy of which side the reading is on.
    pub fn information(self, average: &Prediction, ceiling: f64) -> f64 {
        let amount = (self.entropy(average.mean, average.mean_square) - average.entropy).max(0.0);
        match self {
            Family::Bernoulli => amount,
            // Two levels that are far apart make no normal distribution, and teach less than one.
            Family::Normal => ceiling * libm::tanh(amount / ceiling.max(f64::MIN_POSITIVE)),
        }
    }
}

pub(super) fn binary_entropy(p: f64) -> f64 {
    if p > 0.0 && p < 1.0 { -p * libm::log(p) - (1.0 - p) * libm::log1p(-p) } else { 0.0 }
}

pub(super) fn log_beta([a, b]: [f64; 2]) -> f64 {
    libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b)
}

/// Turns logarithms of weights into shares of their total, and gives the total's logarithm.
pub(super) fn normalize(logs: &mut [f64]) -> f64 {
    let top = logs.iter().copied().fold(f64::MIN, f64::max);
    logs.iter_mut().for_each(|log| *log = libm::exp(*log - top));
    let total = logs.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    logs.iter_mut().for_each(|weight| *weight /= total);
    top + libm::log(total)
}

/// The first place of the greatest value.
pub(super) fn argmax(values: impl IntoIterator<Item = f64>) -> usize {
    let keep_greater =
        |best: (usize, f64), new: (usize, f64)| if new.1 > best.1 { new } else { best };
    values.into_iter().enumerate().fold((0, f64::NEG_INFINITY), keep_greater).0
}
