//! What midpoint search costs on a row.

use std::collections::HashMap;

use super::{MOST_FOLLOWED, PATHS, Row, Stretch};
use crate::Result;
use crate::certain::suspects::{ByVerdict, Offer, Suspects};
use crate::certain::walk::{Outlook, Step, walk};

impl Row<'_> {
    pub fn halving_outlook(&self) -> Result<Outlook> {
        let whole = self.whole();
        if self.is_plain() && self.costs.is_constant() {
            return Ok(by_count(whole.count(), self.cost(0)?, &mut HashMap::new()));
        }
        let paths = (whole.last > MOST_FOLLOWED).then_some(PATHS);
        let outlook = walk(whole, paths, |stretch, _| {
            if stretch.first == stretch.last {
                return Ok(Step::Known(Outlook::default()));
            }
            let probe = stretch.middle();
            let Offer { cost, chance, .. } = stretch.offer(probe)?;
            Ok(Step::Probe { cost, chance, next: stretch.split(probe) })
        })?;
        Ok(Outlook { worst: outlook.worst.max(expensive_path(whole)?), ..outlook })
    }
}

/// With constant costs only the number of suspects matters, and each level has two such numbers.
fn by_count(count: u64, cost: ByVerdict<f64>, known: &mut HashMap<u64, Outlook>) -> Outlook {
    if count > 1 && !known.contains_key(&count) {
        let sides = ByVerdict { pass: count / 2, fail: count.div_ceil(2) };
        let rest = sides.map(|side| by_count(side, cost, known));
        known.insert(count, Outlook::after(cost, sides.fail as f64 / count as f64, rest));
    }
    known.get(&count).copied().unwrap_or_default()
}

/// A sample would miss a worst case that few answers have, so this looks for one.
fn expensive_path(mut stretch: Stretch) -> Result<f64> {
    let mut paid = 0.0;
    while stretch.first < stretch.last {
        let probe = stretch.middle();
        let (cost, sides) = (stretch.row.cost(probe)?, stretch.split(probe));
        let rest = sides.try_map(|side| {
            let probes = (side.last - side.first + 1).next_power_of_two().ilog2();
            let cost = if probes > 0 { side.row.cost(side.middle())? } else { cost };
            Ok(f64::from(probes) * cost.pass.max(cost.fail))
        })?;
        let fails = cost.fail + rest.fail > cost.pass + rest.pass;
        (paid, stretch) = (paid + cost.get(fails), sides.get(fails));
    }
    Ok(paid)
}
