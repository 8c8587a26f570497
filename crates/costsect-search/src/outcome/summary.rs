//! An outcome for a program: by name, and in the user's unit. No field here may go, or change its
//! meaning.

use costsect_bisect::journal::{Names, Verdict};
use costsect_bisect::{Candidate, Change, CostUnit, Estimate, Forecast, Purpose, Spending};
use costsect_input::{Goal, Unit, json_whole};
use serde::Serialize;
use serde_json::Value;

use super::{Outcome, Reason, Status};
use crate::catalog::Catalog;
use crate::error::Error;
use crate::sink::Reporter;
use crate::statement::Statement;

/// A skipped stretch can be too long to list. Its `stretches` are always whole.
const MOST_LISTED: usize = 1_000_000;

/// An [`Outcome`] that can be serialized. The manual's page on searching describes the fields.
#[derive(Debug, Default, Serialize)]
pub struct Summary {
    status: &'static str,
    first_bad: Option<Value>,
    last_good: Option<Value>,
    checked: bool,
    failure: Option<String>,
    failure_changes_at: Option<Value>,
    fix: Option<Value>,
    #[serde(flatten)]
    particulars: Option<Particulars>,
    #[serde(flatten)]
    estimate: Option<EstimateSummary>,
    #[serde(flatten)]
    record: Option<Record>,
    probes: Vec<ProbeSummary>,
    cancelled: Vec<Cancelled>,
    warnings: Vec<String>,
}

/// The fields that go with one status.
#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Particulars {
    Open {
        next: Vec<Value>,
        remaining: Value,
        forecast: Option<ForecastSummary>,
        running: Vec<Running>,
    },
    Found {
        midpoint: Option<Spent>,
    },
    Ambiguous {
        candidates: Vec<Value>,
        stretches: Vec<Stretch>,
    },
    Undecided {
        reason: Reason,
        remaining: Value,
    },
    Failed {
        reason: Reason,
        error: String,
    },
}

/// What a search has once its journal is written.
#[derive(Debug, Serialize)]
struct Record {
    spent: Spent,
    journal: String,
}

#[derive(Debug, Serialize)]
struct EstimateSummary {
    confidence: f64,
    suspects: Vec<Suspect>,
    #[serde(flatten)]
    difference: Difference,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Difference {
    Rates(Option<Levels>),
    Change(Option<Levels>),
}

#[derive(Debug, Serialize)]
struct Levels {
    before: f64,
    after: f64,
}

#[derive(Debug, Serialize)]
struct Suspect {
    candidate: Value,
    probability: f64,
}

#[derive(Debug, Serialize)]
struct Stretch {
    first: Value,
    last: Value,
    count: Value,
}

#[derive(Debug, Serialize)]
struct Running {
    candidate: Option<Value>,
    slot: usize,
    host: String,
}

#[derive(Debug, Serialize)]
struct ProbeSummary {
    candidate: Value,
    verdict: Verdict,
    seconds: f64,
    purpose: Purpose,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
}

#[derive(Debug, Serialize)]
struct Cancelled {
    candidate: Value,
    seconds: f64,
}

#[derive(Debug, Serialize)]
struct Spent {
    probes: u64,
    seconds: f64,
    cost: Option<Value>,
    setups: u64,
    clock: f64,
}

/// A [`Forecast`] in the user's unit.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ForecastSummary {
    /// The figure that the objective keeps low.
    pub cost: f64,
    /// `price`, `seconds` or `probes`.
    pub unit: &'static str,
    /// The average total, over all workers.
    pub expected: f64,
    /// The highest total, where there is one.
    pub worst: Option<f64>,
    /// The average wait, if prices are times.
    pub clock: f64,
}

impl Summary {
    pub(crate) fn new(
        outcome: &Outcome,
        statement: &Statement,
        catalog: &Catalog,
        journal: String,
        reporter: &Reporter,
    ) -> Summary {
        let name = |candidate: Candidate| catalog.json(candidate);
        let answer = outcome.answer.as_ref();
        let mut summary = Summary {
            status: outcome.status.name(),
            first_bad: answer.map(|it| name(it.first_bad)),
            last_good: answer.and_then(|it| it.last_good).map(name),
            checked: answer.is_some_and(|it| it.is_checked),
            failure: answer.and_then(|it| it.failure.clone()),
            failure_changes_at: answer.and_then(|it| it.failure_changes_at).map(name),
            fix: answer.and_then(|it| it.fix).map(name),
            particulars: Some(Particulars::new(outcome, statement, catalog, reporter)),
            estimate: outcome
                .estimate
                .as_ref()
                .map(|it| EstimateSummary::new(it, statement, catalog)),
            record: Some(Record { spent: Spent::new(outcome.spent, outcome.unit), journal }),
            ..Summary::default()
        };
        for run in outcome.runs() {
            let (candidate, seconds) = (name(run.candidate), run.info.seconds);
            let Some(verdict) = run.verdict else {
                summary.cancelled.push(Cancelled { candidate, seconds });
                continue;
            };
            let (purpose, value) = (run.purpose, run.value);
            summary.probes.push(ProbeSummary { candidate, verdict, seconds, purpose, value });
        }
        let warnings = outcome.warnings.iter().chain(&outcome.remarks);
        summary.warnings = warnings.map(|warning| reporter.describe(warning)).collect();
        summary
    }

    /// That of a search which failed before it had a journal.
    pub fn false_start(error: &Error, reporter: &Reporter) -> Summary {
        let error = reporter.describe(&error.message);
        Summary {
            status: "failed",
            particulars: Some(Particulars::Failed { reason: Reason::Error, error }),
            warnings: reporter.warnings().iter().map(|it| reporter.describe(it)).collect(),
            ..Summary::default()
        }
    }
}

impl Particulars {
    fn new(
        outcome: &Outcome,
        statement: &Statement,
        catalog: &Catalog,
        reporter: &Reporter,
    ) -> Particulars {
        let (name, remaining) = (|it| catalog.json(it), json_whole(outcome.remaining.len()));
        match outcome.status {
            Status::Open(ref outlook) => {
                let running = outlook.running.iter().map(|probe| Running {
                    candidate: catalog.find(&probe.candidate).map(name),
                    slot: probe.slot,
                    host: probe.host.clone(),
                });
                let convert = |it| ForecastSummary::new(it, outcome.unit, statement.objective);
                Particulars::Open {
                    next: outlook.next.iter().map(|probe| name(probe.candidate())).collect(),
                    remaining,
                    forecast: outlook.forecast.map(convert),
                    running: running.collect(),
                }
            }
            Status::Found => {
                let midpoint = outcome.answer.as_ref().and_then(|answer| answer.midpoint);
                Particulars::Found { midpoint: midpoint.map(|it| Spent::new(it, outcome.unit)) }
            }
            Status::Ambiguous(_) => {
                let stretches = catalog.runs(&outcome.remaining).into_iter();
                let stretch = |(first, last, count): (_, _, u64)| Stretch {
                    first: name(first),
                    last: name(last),
                    count: json_whole(count),
                };
                let listed = catalog.in_order(&outcome.remaining).take(MOST_LISTED);
                Particulars::Ambiguous {
                    candidates: listed.map(name).collect(),
                    stretches: stretches.map(stretch).collect(),
                }
            }
            Status::Undecided(reason) => Particulars::Undecided { reason, remaining },
            Status::Failed(reason, ref error) => {
                Particulars::Failed { reason, error: reporter.describe(&error.message) }
            }
        }
    }
}

impl EstimateSummary {
    fn new(estimate: &Estimate, statement: &Statement, catalog: &Catalog) -> EstimateSummary {
        let suspects = estimate.suspects().iter().map(|suspect| Suspect {
            candidate: catalog.json(suspect.candidate()),
            probability: suspect.probability(),
        });
        let levels = |change: Change| Levels { before: change.before(), after: change.after() };
        let levels = estimate.change().map(levels);
        EstimateSummary {
            confidence: estimate.confidence(),
            suspects: suspects.collect(),
            difference: match statement.is_measured() {
                true => Difference::Change(levels),
                false => Difference::Rates(levels),
            },
        }
    }
}

impl Spent {
    fn new(spending: Spending, unit: Option<Unit>) -> Spent {
        Spent {
            probes: spending.probes(),
            seconds: spending.seconds(),
            cost: unit.zip(spending.cost()).map(|(unit, cost)| unit.json(cost.into())),
            setups: spending.setups(),
            clock: spending.clock(),
        }
    }
}

impl ForecastSummary {
    /// `unit` is that of the prices, if any were given.
    pub fn new(forecast: Forecast, unit: Option<Unit>, objective: Goal) -> ForecastSummary {
        let size = unit.map_or(1.0, |unit| unit.to_f64(1.into()));
        let (expected, worst) = (forecast.expected() * size, forecast.worst().map(|it| it * size));
        ForecastSummary {
            cost: worst.filter(|_| objective == Goal::Worst).unwrap_or(expected),
            unit: match forecast.unit() {
                CostUnit::Given if !unit.is_some_and(Unit::is_time) => "price",
                CostUnit::Given | CostUnit::Seconds => "seconds",
                CostUnit::Probes => "probes",
            },
            expected,
            worst,
            clock: forecast.clock() * size,
        }
    }
}
