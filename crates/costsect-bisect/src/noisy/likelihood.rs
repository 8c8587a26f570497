//! What a model of the noise says of the readings, and of the next one.

/// How well each group explains the readings, if it holds the answer.
#[derive(Clone, Debug)]
pub(super) struct Likelihoods {
    pub groups: Vec<Hypothesis>,
    /// That there is no step anywhere.
    pub null: Hypothesis,
    pub family: Family,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hypothesis {
    /// The logarithm of the likelihood, with the unknown rates or levels averaged out.
    pub log: f64,
    /// The probability that the change is large enough to be worth a search.
    pub notable: f64,
    /// The probability that measurements also have a slope.
    pub slope: f64,
    /// How many times it counts as a rival of the leader. A posterior is right on average over its
    /// prior, and not at each rate or step, so this is measured to cover the hard cases too.
    pub caution: f64,
    /// What it expects of a reading before the answer, and of one from the answer on.
    pub predictions: [Prediction; 2],
}

impl Hypothesis {
    pub const IMPOSSIBLE: Hypothesis = Hypothesis {
        log: f64::NEG_INFINITY,
        notable: 0.0,
        slope: 0.0,
        caution: 1.0,
        predictions: [Prediction::NONE; 2],
    };
}

/// What is expected of a reading, in terms that can be averaged over hypotheses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prediction {
    pub mean: f64,
    pub mean_square: f64,
    /// In nats, like all information here.
    pub entropy: f64,
    /// What the reading would teach about the rates or levels.
    pub learning: f64,
}

impl Prediction {
    pub const NONE: Prediction =
        Prediction { mean: 0.0, mean_square: 0.0, entropy: 0.0, learning: 0.0 };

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
