//! The probe that `git bisect` would choose.
//!
//! Git lists the suspects by date, and counts the ancestors of each from the oldest on: first of the
//! merges, and then of the rest, each once its parent has been counted. It stops at the first commit
//! that halves the suspects to within a thousandth, or else takes the oldest that comes nearest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::splits::{NONE, Split, Splits};

impl Splits<'_> {
    /// Gives nothing if no probe is left.
    pub(super) fn halving(&self) -> Option<usize> {
        let count = self.suspects.len();
        let order = |split: &Split| {
            let imbalance = (2 * split.count as usize).abs_diff(count);
            (
                !split.is_suspect,
                if imbalance > 1 && imbalance >= count / 1024 { imbalance } else { 0 },
            )
        };
        let best @ (is_outside, imbalance) = self.open().map(|(_, split)| order(split)).min()?;
        let tied = self.open().filter(|(_, split)| order(split) == best).map(|(at, _)| at);
        let tied: Vec<usize> = tied.collect();
        if tied.len() == 1 || is_outside || self.is_sample() {
            return Some(tied[0]);
        }

        let places = self.places();
        let turns = if imbalance == 0 { self.turns(&places) } else { vec![0; count] };
        tied.into_iter().min_by_key(|&split| {
            self.added_by(split).last().map(|&it| (turns[it as usize], places[it as usize]))
        })
    }

    /// Where each suspect stands in git's list, oldest first. Git makes the list backwards, by
    /// taking the newest commit that it has come across, or of several the one that it met first.
    fn places(&self) -> Vec<u32> {
        let count = self.suspects.len();
        let date = |suspect: usize| self.graph.date(self.suspects[suspect].0 as usize);
        let (mut places, mut unplaced) = (vec![NONE; count], count as u32);
        let (mut queue, mut met) = (BinaryHeap::new(), 0u32);
        for tip in (0..count).rev() {
            if places[tip] == NONE {
                queue.push((date(tip), Reverse(met), tip));
            }
            while let Some((_, _, suspect)) = queue.pop() {
                unplaced -= 1;
                places[suspect] = unplaced;
                for parent in self.parents(suspect) {
                    if places[parent] == NONE {
                        (places[parent], met) = (0, met + 1);
                        queue.push((date(parent), Reverse(met), parent));
                    }
                }
            }
        }
        places
    }

    /// In which pass over its list git weighs up each suspect. A commit that is listed before its
    /// parent waits for the next pass, and one with no parent among the suspects comes last.
    fn turns(&self, places: &[u32]) -> Vec<u32> {
        let mut turns: Vec<u32> = Vec::with_capacity(places.len());
        for (suspect, &place) in places.iter().enumerate() {
            let mut parents = self.parents(suspect);
            turns.push(match (parents.next(), parents.next()) {
                (None, _) => NONE,
                (Some(parent), None) => match turns[parent] {
                    0 | NONE => 1,
                    turn => turn + u32::from(place < places[parent]),
                },
                _ => 0,
            });
        }
        turns
    }

    /// Those that are suspects too.
    fn parents(&self, suspect: usize) -> impl Iterator<Item = usize> {
        let commit = self.suspects[suspect].0;
        self.graph.parents(commit as usize).iter().filter_map(move |&parent| {
            let first = suspect.saturating_sub((commit - parent) as usize);
            let found = self.suspects[first..suspect].binary_search_by_key(&parent, |it| it.0);
            found.ok().map(|at| first + at)
        })
    }
}
