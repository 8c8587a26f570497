//! What a probe can answer, and what each answer leaves.

use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;

/// What a probe tells, and when the search is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feedback {
    /// A probe answers higher, lower or hit. A hit is free, and a lone candidate needs no probe.
    #[default]
    HigherLower,
    /// Like `HigherLower`, but the search ends only on a hit, and the hit is paid for.
    PayHit,
    /// The answer is the first failing candidate: a probe fails when the answer is at or below it.
    /// The last candidate is known to fail, and is never probed.
    PassFail,
}

/// What a probe answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The answer is below the probe.
    Lower,
    /// The answer is the probe.
    Hit,
    /// The answer is above the probe.
    Higher,
    /// The first failure is at or below the probe.
    Fail,
    /// The first failure is above the probe.
    Pass,
    /// The probe could not tell.
    Skip,
}

impl Feedback {
    /// What a truthful probe answers.
    pub fn verdict(self, probe: u64, secret: u64) -> Verdict {
        match (self, secret.cmp(&probe)) {
            (Feedback::PassFail, Ordering::Greater) => Verdict::Pass,
            (Feedback::PassFail, _) => Verdict::Fail,
            (_, Ordering::Less) => Verdict::Lower,
            (_, Ordering::Equal) => Verdict::Hit,
            (_, Ordering::Greater) => Verdict::Higher,
        }
    }

    /// The verdicts that narrow the search, from the lowest candidates to the highest.
    pub(crate) fn verdicts(self) -> &'static [Verdict] {
        match self {
            Feedback::PassFail => &[Verdict::Fail, Verdict::Pass],
            _ => &[Verdict::Lower, Verdict::Hit, Verdict::Higher],
        }
    }

    /// How many candidates at the end of a range are never probed.
    pub(crate) fn unprobed(self) -> u64 {
        u64::from(self == Feedback::PassFail)
    }

    /// How many probes may be left unasked when the search ends.
    pub(crate) fn spare_probes(self) -> u64 {
        u64::from(self == Feedback::HigherLower)
    }

    /// Whether a probe is paid for when it is the answer itself.
    pub(crate) fn pays_for_answer(self) -> bool {
        self != Feedback::HigherLower
    }
}

impl Verdict {
    /// The candidates that agree with this verdict, if any do.
    pub(crate) fn leaves(
        self,
        probe: u64,
        candidates: &RangeInclusive<u64>,
    ) -> Option<RangeInclusive<u64>> {
        let (from, to) = match self {
            Verdict::Lower => (0, probe.checked_sub(1)?),
            Verdict::Fail => (0, probe),
            Verdict::Hit => (probe, probe),
            Verdict::Higher | Verdict::Pass => (probe + 1, u64::MAX),
            Verdict::Skip => (0, u64::MAX),
        };
        let left = from.max(*candidates.start())..=to.min(*candidates.end());
        (!left.is_empty()).then_some(left)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Lower => "lower",
            Verdict::Hit => "hit",
            Verdict::Higher => "higher",
            Verdict::Fail => "fail",
            Verdict::Pass => "pass",
            Verdict::Skip => "skip",
        })
    }
}
