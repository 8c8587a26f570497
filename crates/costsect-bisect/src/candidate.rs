//! One candidate, and sets of them.

use std::fmt;
use std::ops::RangeInclusive;

/// Something that can be probed: a number of a range, a row of a list from 1, or a node of a
/// [`Graph`](crate::Graph) from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate(u64);

impl Candidate {
    /// The candidate with this number.
    pub const fn new(number: u64) -> Candidate {
        Candidate(number)
    }

    /// Its number.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// Its number, for a graph's node, of which there are few enough to list.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A set of candidates, held as ranges so that a long stretch takes no room.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CandidateSet {
    /// Both ends included, in order, and with a gap between each and the next.
    ranges: Vec<(u64, u64)>,
}

impl CandidateSet {
    /// Adds every candidate from one end of `range` to the other.
    pub fn insert(&mut self, range: RangeInclusive<Candidate>) {
        let (a, b) = (range.start().0, range.end().0);
        let (mut first, mut last) = (a.min(b), a.max(b));
        let from = self.ranges.partition_point(|range| range.1.saturating_add(1) < first);
        let to = self.ranges.partition_point(|range| range.0 <= last.saturating_add(1));
        if from < to {
            first = first.min(self.ranges[from].0);
            last = last.max(self.ranges[to - 1].1);
        }
        self.ranges.splice(from..to, [(first, last)]);
    }

    /// Takes one candidate out.
    pub fn remove(&mut self, Candidate(number): Candidate) {
        if let Some(at) = self.find(number) {
            let (first, last) = self.ranges[at];
            let below = (first < number).then(|| (first, number - 1));
            let above = (number < last).then(|| (number + 1, last));
            self.ranges.splice(at..=at, below.into_iter().chain(above));
        }
    }

    /// Whether `candidate` is in the set.
    pub fn contains(&self, candidate: Candidate) -> bool {
        self.find(candidate.0).is_some()
    }

    /// How many candidates there are, up to `u64::MAX`.
    pub fn len(&self) -> u64 {
        let lens = self.ranges.iter().map(|(first, last)| (last - first).saturating_add(1));
        lens.fold(0, u64::saturating_add)
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// The stretches of consecutive numbers, lowest first.
    pub fn ranges(&self) -> impl DoubleEndedIterator<Item = RangeInclusive<Candidate>> {
        self.ranges.iter().map(|&(first, last)| Candidate(first)..=Candidate(last))
    }

    /// The candidates, lowest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Candidate> {
        self.ranges.iter().flat_map(|&(first, last)| (first..=last).map(Candidate))
    }

    /// Whether all of `other` is in the set.
    pub(crate) fn includes(&self, other: &CandidateSet) -> bool {
        other.ranges().all(|range| {
            self.stretch_around(*range.start()).is_some_and(|(_, last)| last >= range.end().0)
        })
    }

    /// The first and last numbers of the stretch that holds `candidate`.
    pub(crate) fn stretch_around(&self, candidate: Candidate) -> Option<(u64, u64)> {
        self.find(candidate.0).map(|at| self.ranges[at])
    }

    fn find(&self, number: u64) -> Option<usize> {
        let at = self.ranges.partition_point(|range| range.1 < number);
        self.ranges.get(at).filter(|range| range.0 <= number).map(|_| at)
    }
}

impl From<RangeInclusive<Candidate>> for CandidateSet {
    fn from(range: RangeInclusive<Candidate>) -> CandidateSet {
        let mut set = CandidateSet::default();
        set.insert(range);
        set
    }
}

impl FromIterator<Candidate> for CandidateSet {
    fn from_iter<I: IntoIterator<Item = Candidate>>(candidates: I) -> CandidateSet {
        let mut candidates = Vec::from_iter(candidates);
        // In order, each insertion is at the end.
        candidates.sort_unstable();
        let mut set = CandidateSet::default();
        candidates.into_iter().for_each(|candidate| set.insert(candidate..=candidate));
        set
    }
}
