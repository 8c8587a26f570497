//! Everything that a game on a few candidates can come to, so that the page only looks things up.

use std::collections::BTreeMap;

use costsect::Plan;
use serde::Serialize;

use super::figures::{Amount, Position};
use super::table::{Table, triangle};
use crate::amount::Unit;
use crate::error::Result;

/// Up to this many candidates, each cell lists the cost of every probe. That takes cubic room.
const MOST_WORKED: usize = 32;

#[derive(Serialize)]
pub struct Board {
    #[serde(flatten)]
    pub table: Table,
    /// The plan's probe in each cell, as an index into the positions.
    probes: Vec<Vec<Option<u64>>>,
    /// The cost of each probe in each cell.
    pub trials: Option<Vec<Vec<Vec<Amount>>>>,
    /// What each probe costs, by its verdict.
    prices: Vec<BTreeMap<String, Amount>>,
    /// How likely each candidate is.
    chances: Vec<f64>,
}

impl Board {
    pub fn of(plan: &Plan, unit: Unit) -> Result<Board> {
        let problem = plan.problem();
        let positions: Vec<u64> = problem.candidates().collect();
        let amount = |cost| Amount::new(unit, cost);
        let costs = triangle(&positions, |from, to| Ok(amount(plan.cost_in(from..=to)?)))?;
        let probes = triangle(&positions, |from, to| {
            Ok(plan.probe_in(from..=to)?.map(|probe| probe - positions[0]))
        })?;
        let trials = |from, to| {
            let trial = |probe| Ok(amount(plan.choice(from..=to, probe)?.cost()));
            problem.probes_in(from..=to)?.map(trial).collect()
        };
        let trials = (positions.len() <= MOST_WORKED).then(|| triangle(&positions, trials));

        let (mut prices, mut chances_above) = (Vec::new(), vec![1.0]);
        for probe in problem.probes_in(problem.candidates())? {
            let choice = plan.choice(problem.candidates(), probe)?;
            let outcomes = choice.outcomes().iter();
            let above = outcomes.clone().find(|side| *side.candidates().start() > probe);
            chances_above.push(above.map_or(0.0, |side| side.probability()));
            prices.push(
                outcomes.map(|side| (side.verdict().to_string(), amount(side.price()))).collect(),
            );
        }
        chances_above.resize(positions.len() + 1, 0.0);
        Ok(Board {
            table: Table { positions: positions.into_iter().map(Position).collect(), costs },
            probes,
            trials: trials.transpose()?,
            prices,
            chances: chances_above.windows(2).map(|pair| pair[0] - pair[1]).collect(),
        })
    }
}
