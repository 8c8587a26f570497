//! What a search spent, and what midpoint search would have spent on the same answer.

use super::course::{self, Caution, Step};
use super::journal::{Probe, Verdict};
use super::space::{Marks, Position, Space};
use crate::error::Result;

pub struct Spending {
    pub probes: usize,
    /// On the clock.
    pub seconds: f64,
    /// By the prices given, in their unit.
    pub price: u128,
}

pub fn spent(space: &dyn Space, probes: &[Probe]) -> Result<Spending> {
    let seconds = probes.iter().fold(0.0, |sum, probe| sum + probe.seconds);
    Ok(Spending { probes: probes.len(), seconds, price: price(space, &space.marks(probes)?)? })
}

/// It is taken to meet no skip, and each of its probes to last as long as those that were made
/// with the same verdict.
pub fn by_midpoint(
    space: &dyn Space,
    probes: &[Probe],
    culprit: Position,
    checks_ends: bool,
) -> Result<Spending> {
    let marks = play_midpoint(space, culprit, checks_ends)?;
    let mean = |verdict: Option<Verdict>| {
        let alike =
            probes.iter().filter(|probe| verdict.is_none_or(|verdict| probe.verdict == verdict));
        let (count, sum) =
            alike.fold((0.0, 0.0), |(count, sum), probe| (count + 1.0, sum + probe.seconds));
        (count > 0.0).then(|| sum / count)
    };
    let times = marks.values().filter_map(|&verdict| mean(Some(verdict)).or_else(|| mean(None)));
    let seconds = times.fold(0.0, |sum, time| sum + time);
    Ok(Spending { probes: marks.len(), seconds, price: price(space, &marks)? })
}

fn play_midpoint(space: &dyn Space, culprit: Position, checks_ends: bool) -> Result<Marks> {
    let (fails, mut marks) = (space.failures(culprit), Marks::new());
    loop {
        let probe =
            match course::next(space, &marks, Caution { checks_ends, doubts_failure: false })? {
                Step::Choose(opening) => opening.line.middle(),
                Step::Check(end) => end.position,
                Step::Finish(_) => return Ok(marks),
            };
        marks.insert(probe, if fails(probe) { Verdict::Bad } else { Verdict::Good });
    }
}

fn price(space: &dyn Space, marks: &Marks) -> Result<u128> {
    marks.iter().try_fold(0u128, |sum, (&position, &verdict)| {
        Ok(sum.saturating_add(space.tariff().price(position, verdict)?))
    })
}
