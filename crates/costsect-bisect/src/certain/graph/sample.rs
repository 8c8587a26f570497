//! Splits of a sample of the suspects, for a history that is too tangled to count them all.

use super::build::History;
use super::splits::{NONE, Split, Splits};
use crate::Result;
use crate::certain::walk::Random;

const SAMPLE: usize = u128::BITS as usize;

impl<'a> History<'a, '_> {
    /// For each number of the sample that a probe can contain, the cheapest such probe.
    pub(super) fn sampled_splits(&self, suspects: &[(u32, f64)]) -> Result<Splits<'a>> {
        let sample = sample(suspects);
        let mut contained = vec![0u128; self.graph.len()];
        (0..).zip(&sample).for_each(|(bit, suspect)| contained[suspect.0 as usize] = 1 << bit);
        let mut cheapest: [Option<Split>; SAMPLE + 1] = [None; _];
        for commit in 0..self.graph.len() {
            let parents = self.graph.parents(commit).iter().map(|&it| contained[it as usize]);
            contained[commit] |= parents.fold(0, |all, parent| all | parent);
            let count = contained[commit].count_ones() as usize;
            if count > 0 && count < sample.len() {
                let split = self.split(commit, NONE)?;
                let limit = cheapest[count].map_or(f64::INFINITY, |rival| rival.cost.mean(0.5));
                cheapest[count] =
                    Some(split).filter(|it| it.cost.mean(0.5) < limit).or(cheapest[count]);
            }
        }

        let mut splits = Splits { total: suspects.len(), ..Splits::new(self.graph, sample) };
        for split in cheapest.into_iter().flatten() {
            let set = contained[split.probe as usize];
            splits.added.extend((0..u128::BITS).filter(|bit| set >> bit & 1 == 1));
            splits.push(split);
        }
        let skipped_probes =
            self.skipped_probes.iter().map(|skip| u64::from(contained[skip.index()].count_ones()));
        splits.avoid(
            skipped_probes
                .filter(|count| (1..splits.suspects.len() as u64).contains(count))
                .collect(),
        );
        Ok(splits)
    }
}

/// One suspect from each of some stretches of equal weight. It weighs as many as it stands for.
fn sample(suspects: &[(u32, f64)]) -> Vec<(u32, f64)> {
    let stretch = suspects.iter().map(|suspect| suspect.1).sum::<f64>() / SAMPLE as f64;
    let mut random = Random(0);
    let mut points = (0..SAMPLE).map(|at| (at as f64 + random.fraction()) * stretch).peekable();
    let mut sum = 0.0;
    let draw = |&(commit, weight): &(u32, f64)| {
        sum += weight;
        let hits = std::iter::from_fn(|| points.next_if(|&point| point < sum)).count();
        (hits > 0).then_some((commit, hits as f64))
    };
    suspects.iter().filter_map(draw).collect()
}
