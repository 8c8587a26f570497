//! Dodging runs of candidates that cannot be tested. What does not build has neighbours that
//! probably do not either.

use crate::noisy::sample::Sample;
use crate::{Candidate, Candidates, Spec};

/// Skips that probes met, with no site between them.
struct Cluster {
    /// The nearest site or end on each side.
    bounds: [u64; 2],
    skips: Vec<u64>,
}

/// Where skips were met.
pub(super) struct Hazards(Vec<Cluster>);

impl Hazards {
    pub fn new(spec: &Spec, sample: &Sample) -> Hazards {
        let mut clusters: Vec<Cluster> = Vec::new();
        let Some(last_skip) = sample.skips.probed.iter().next_back() else {
            return Hazards(clusters);
        };
        let (first, mut last) = spec.candidates.numbers().into_inner();
        if matches!(spec.candidates, Candidates::Open { .. }) {
            // Nothing is known of the far end, so a run of skips is taken to be as long again.
            last = last.min(2 * last_skip.get() - first + 2);
        }
        let marks = sample.sites.iter().map(|site| site.candidate.get()).chain([first, last]);
        let mut marks = Vec::from_iter(marks);
        marks.sort_unstable();
        for skip in sample.skips.probed.iter().map(Candidate::get) {
            let next =
                marks.partition_point(|&mark| mark < skip.max(first + 1)).min(marks.len() - 1);
            let bounds = [marks[next - 1], marks[next]];
            match clusters.last_mut() {
                Some(cluster) if cluster.bounds == bounds => cluster.skips.push(skip),
                _ => clusters.push(Cluster { bounds, skips: vec![skip] }),
            }
        }
        Hazards(clusters)
    }

    /// A guess at the chance that `candidate` can be tested.
    pub fn chance(&self, candidate: Candidate) -> f64 {
        let number = candidate.get();
        let cluster = self.0.get(self.0.partition_point(|cluster| cluster.bounds[1] <= number));
        let Some(Cluster { bounds, skips }) = cluster.filter(|it| it.bounds[0] < number) else {
            return 1.0;
        };
        let next = skips.partition_point(|&skip| skip < number);
        let (below, above) = (next.checked_sub(1).map(|at| skips[at]), skips.get(next).copied());
        // One run of skips is as likely to end at any place up to the nearest site.
        let distance = |other: u64| number.abs_diff(other) as f64;
        let past_the_run = match (below, above) {
            (Some(skip), None) => distance(skip) / (bounds[1] - skip) as f64,
            (None, Some(skip)) => distance(skip) / (skip - bounds[0]) as f64,
            _ => 0.0,
        };
        // Or the skips are scattered, which is less likely with each one that is met.
        let nearest = below.into_iter().chain(above).map(distance).fold(f64::INFINITY, f64::min);
        let apart = nearest / (nearest + (bounds[1] - bounds[0]) as f64 / 16.0);
        past_the_run.max(apart * libm::exp2(1.0 - skips.len() as f64) / skips.len() as f64)
    }

    /// The middle of the gap on each side of each cluster, and of the widest gap within it.
    pub fn gaps(&self) -> impl Iterator<Item = Candidate> {
        let gaps = self.0.iter().flat_map(|Cluster { bounds, skips }| {
            let widest = skips.windows(2).max_by_key(|pair| pair[1] - pair[0]);
            let sides =
                [bounds[0].midpoint(skips[0]), bounds[1].midpoint(skips[skips.len() - 1] + 1)];
            sides.into_iter().chain(widest.map(|pair| pair[0].midpoint(pair[1])))
        });
        gaps.map(Candidate::new)
    }
}
