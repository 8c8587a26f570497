//! What a plan pays to find each of many secrets.

use costsect::{Cost, Plan, Search};

use crate::error::Result;

/// Plays out secrets. Each resumes from the last one's path, so shared probes are not played
/// again, and all the secrets in rising order take time in step with the size of the tree.
pub struct Payments {
    search: Search,
    /// For each secret, beyond the probes that it shares with the last.
    most_probes: usize,
}

impl Payments {
    pub fn new(plan: &Plan, most_probes: usize) -> Payments {
        Payments { search: Search::new(plan.clone()), most_probes }
    }

    /// The sum paid for `secret`, unless it takes too many probes.
    pub fn paid_for(&mut self, secret: u64) -> Result<Option<Cost>> {
        let search = &mut self.search;
        let feedback = search.plan().problem().feedback();
        while !search.remaining().contains(&secret) && search.undo().is_some() {}
        for _ in 0..=self.most_probes {
            let Some(probe) = search.next_probe()? else { return Ok(Some(search.spent())) };
            search.tell(probe, feedback.verdict(probe, secret))?;
        }
        Ok(None)
    }
}
