//! What a plan pays to find each of many secrets.

use std::ops::RangeInclusive;

use costsect::{Cost, Plan, Search, Status};

use crate::error::Result;

/// Plays out secrets. Each resumes from the last one's path, so shared probes are not played
/// again, and all the secrets in rising order take time in step with the size of the tree.
pub struct Payments {
    search: Search,
    probes_left: usize,
}

impl Payments {
    pub fn new(plan: &Plan, most_probes: usize) -> Payments {
        Payments { search: Search::new(plan.clone()), probes_left: most_probes }
    }

    /// The sum paid for `secret`, unless the probes run out or `probe_in`, which speaks for the
    /// plan, names none.
    pub fn paid_for(
        &mut self,
        secret: u64,
        mut probe_in: impl FnMut(RangeInclusive<u64>) -> Result<Option<u64>>,
    ) -> Result<Option<Cost>> {
        let search = &mut self.search;
        let feedback = search.plan().problem().feedback();
        while !search.remaining().contains(&secret) && search.undo().is_some() {}
        while search.status() == Status::Searching {
            let Some(left) = self.probes_left.checked_sub(1) else { return Ok(None) };
            self.probes_left = left;
            let Some(probe) = probe_in(search.remaining())? else { return Ok(None) };
            search.tell(probe, feedback.verdict(probe, secret))?;
        }
        Ok(Some(search.spent()))
    }
}
