//! The state of a search, for a program. No field here may go, or change its meaning.

use costsect_bisect::journal::Names;
use costsect_bisect::{Forecast, Objective, Report, Spending, Undecided};
use costsect_input::json_whole;
use costsect_search::Search;
use costsect_search::journal::{Entry, Verdict};
use costsect_search::workers::RunningProbe;
use serde::Serialize;
use serde_json::{Value, json};

use super::status::{Outlook, Status};
use super::words;
use crate::error::{CliError, Result};
use crate::terminal;

/// A skipped stretch can be too long to list. Its `stretches` are always whole.
const MOST_LISTED: usize = 1_000_000;

#[derive(Default, Serialize)]
struct Outcome {
    status: &'static str,
    first_bad: Option<Value>,
    last_good: Option<Value>,
    /// The fields that only some searches have.
    #[serde(flatten)]
    particulars: serde_json::Map<String, Value>,
    probes: Vec<Probe>,
    cancelled: Vec<Value>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Probe {
    candidate: Option<Value>,
    verdict: Verdict,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
}

impl Outcome {
    fn set(&mut self, field: &str, value: impl Serialize) {
        self.particulars.insert(field.into(), json!(value));
    }
}

pub fn print(
    search: &Search,
    status: &Status,
    report: &Report,
    running: &[RunningProbe],
) -> Result<()> {
    let catalog = &search.catalog;
    let by_name = |name: &str| catalog.find(name).map(|candidate| catalog.json(candidate));
    let mut outcome =
        Outcome { status: status.name(), warnings: terminal::warnings(), ..Outcome::default() };
    match status {
        Status::Open(Outlook { next, forecast }) => {
            outcome.set("next", Vec::from_iter(next.iter().map(|it| catalog.json(it.candidate()))));
            outcome.set("remaining", json_whole(report.remaining().len()));
            outcome.set("forecast", forecast.map(|forecast| forecast_json(search, forecast)));
            let running = running.iter().map(|it| {
                json!({ "candidate": by_name(&it.candidate), "slot": it.slot, "host": it.host })
            });
            outcome.set("running", Vec::from_iter(running));
        }
        Status::Found { culprit, midpoint } => {
            outcome.first_bad = Some(catalog.json(*culprit));
            outcome.last_good = catalog.predecessor(*culprit).map(|before| catalog.json(before));
            outcome.set("midpoint", midpoint.map(|midpoint| spending_json(search, midpoint)));
        }
        Status::Ambiguous(suspects) => {
            let listed = catalog.in_order(suspects).take(MOST_LISTED).map(|it| catalog.json(it));
            outcome.set("candidates", Vec::from_iter(listed));
            let stretches = catalog.runs(suspects).into_iter().map(|(first, last, len)| {
                json!({ "first": catalog.json(first), "last": catalog.json(last), "count": json_whole(len) })
            });
            outcome.set("stretches", Vec::from_iter(stretches));
        }
        Status::Undecided(reason) => {
            outcome.set("reason", reason_name(*reason));
            outcome.set("remaining", json_whole(report.remaining().len()));
        }
        Status::Failed(error) => outcome.set("error", error.to_string()),
    }
    if let Some(estimate) = report.estimate() {
        outcome.set("confidence", estimate.confidence());
        let suspects = estimate.suspects().iter().map(|it| {
            json!({ "candidate": catalog.json(it.candidate()), "probability": it.probability() })
        });
        outcome.set("suspects", Vec::from_iter(suspects));
        let change =
            estimate.change().map(|it| json!({ "before": it.before(), "after": it.after() }));
        outcome.set(if search.statement.is_measured() { "change" } else { "rates" }, change);
    }
    outcome.set("spent", spending_json(search, report.spending()));
    outcome.set("journal", search.journal.path().to_string_lossy());
    for entry in search.journal.entries()? {
        match entry {
            Entry::Probe(costsect_search::journal::Probe {
                candidate,
                verdict,
                seconds,
                value,
                ..
            }) => {
                outcome.probes.push(Probe {
                    candidate: by_name(&candidate),
                    verdict,
                    seconds,
                    value,
                });
            }
            Entry::Cancel { candidate, seconds, .. } => {
                outcome
                    .cancelled
                    .push(json!({ "candidate": by_name(&candidate), "seconds": seconds }));
            }
            Entry::Skip { .. } | Entry::Other => {}
        }
    }
    Ok(terminal::print_json(&outcome)?)
}

/// The result of a search that failed before it had begun. The error itself is told afterwards.
pub fn print_false_start(error: &CliError) {
    let mut outcome =
        Outcome { status: "failed", warnings: terminal::warnings(), ..Outcome::default() };
    outcome.set("error", error.to_string());
    let _ = terminal::print_json(&outcome);
}

/// What `--dry-run` prints.
pub fn print_preview(
    search: &Search,
    status: &Status,
    report: &Report,
    midpoint: Option<Forecast>,
) -> Result<()> {
    let outlook = if let Status::Open(outlook) = status { Some(outlook) } else { None };
    let probes = outlook.iter().flat_map(|outlook| &outlook.next);
    let next: Vec<Value> = probes.map(|probe| search.catalog.json(probe.candidate())).collect();
    let forecast = outlook.and_then(|outlook| outlook.forecast);
    Ok(terminal::print_json(&json!({
        "first_probe": next.first(),
        "next": next,
        "remaining": outlook.map(|_| json_whole(report.remaining().len())),
        "forecast": forecast.map(|forecast| forecast_json(search, forecast)),
        "midpoint": forecast.and(midpoint).map(|forecast| forecast_json(search, forecast)),
        "warnings": terminal::warnings(),
    }))?)
}

fn forecast_json(search: &Search, forecast: Forecast) -> Value {
    let convert = |figure| words::in_users_unit(search, figure, forecast.unit());
    let ((expected, unit), worst) =
        (convert(forecast.expected()), forecast.worst().map(|it| convert(it).0));
    let is_for_worst = Objective::from(search.statement.objective) == Objective::Worst;
    json!({
        "cost": worst.filter(|_| is_for_worst).unwrap_or(expected),
        "unit": unit,
        "expected": expected,
        "worst": worst,
        "clock": convert(forecast.clock()).0,
    })
}

fn spending_json(search: &Search, spending: Spending) -> Value {
    json!({
        "probes": spending.probes(),
        "seconds": spending.seconds(),
        "cost": search.unit.zip(spending.cost()).map(|(unit, cost)| unit.json(cost.into())),
        "setups": spending.setups(),
        "clock": spending.clock(),
    })
}

fn reason_name(reason: Undecided) -> &'static str {
    match reason {
        Undecided::ProbeLimit => "max_probes",
        Undecided::TimeLimit => "max_time",
        Undecided::FailureLimit => "max_failures",
        Undecided::Reversed => "reversed",
        Undecided::Gradual => "gradual",
        Undecided::StaysBroken => "stays_broken",
        _ => "no_difference",
    }
}
