//! A search's probes in order, with what each cost. Repeats of one candidate share a row.

use costsect_bisect::journal::Verdict;
use costsect_bisect::{CandidateSet, Charge, Purpose};
use costsect_search::journal::RunDetails;
use costsect_search::outcome::{Run, Step};
use costsect_search::{Outcome, Search};

use super::axis::{Axis, Band, skipped_at_start};
use crate::render::search::words;
use crate::terminal::grouped;

pub struct Probes {
    pub rows: Vec<Row>,
    /// The heading of the costs: prices where the search has them, and otherwise times.
    pub cost_heading: &'static str,
    pub total: Option<String>,
    /// How many later steps are left out, and the command that lists them.
    pub left_out: Option<(usize, String)>,
}

#[derive(Default)]
pub struct Row {
    /// The number of its log, or of its first and last.
    pub numbers: String,
    pub title: String,
    /// What its runs said, each with the class to draw it in.
    pub results: Vec<(&'static str, String)>,
    /// Why it was run, and how long it took if that is not its cost.
    pub notes: Vec<String>,
    pub cost: Option<String>,
    pub setup_cost: Option<String>,
    /// Its class and its place, if it is one candidate.
    pub dot: Option<(&'static str, f64)>,
    /// Its places, if it was skipped without a probe.
    pub bands: Vec<Band>,
}

impl Probes {
    pub fn new(search: &Search, outcome: &Outcome, axis: &Axis, max_steps: usize) -> Probes {
        let (shown, later) = outcome.steps.split_at(outcome.steps.len().min(max_steps));
        let mut rows = Vec::from_iter(Row::of_skipped(search, axis, &skipped_at_start(search)));
        rows.extend(shown.chunk_by(is_repeat).filter_map(|steps| match steps {
            [Step::Skipped(set)] => Row::of_skipped(search, axis, set),
            _ => Row::of_runs(search, axis, &Vec::from_iter(steps.iter().filter_map(as_run))),
        }));
        let journal = search.journal.path().to_string_lossy();
        let command = shlex::try_join(["costsect", "log", "--journal", &journal]);
        Probes {
            rows,
            cost_heading: if search.unit.is_some() { "Price" } else { "Time" },
            total: words::amount(search, outcome.spent),
            left_out: (!later.is_empty()).then(|| (later.len(), command.unwrap_or_default())),
        }
    }
}

impl Row {
    fn of_runs(search: &Search, axis: &Axis, runs: &[&Run]) -> Option<Row> {
        let (first, last) = (runs.first()?, runs.last()?);
        let failed = runs.iter().find(|run| run.verdict == Some(Verdict::Bad));
        let time = |seconds: f64| (seconds > 0.0).then(|| words::duration(seconds));
        let test_time = time(runs.iter().map(|run| run.info.seconds).sum());
        let setup_time = time(runs.iter().filter_map(|run| run.info.setup_seconds).sum());
        let mut row = Row {
            numbers: match runs.len() {
                1 => first.number.to_string(),
                _ => format!("{}–{}", first.number, last.number),
            },
            title: search.catalog.title(first.candidate),
            results: results(runs),
            notes: Vec::from_iter(purpose(first.purpose).map(String::from)),
            dot: Some((class(failed.unwrap_or(first)), axis.place(search, first.candidate))),
            ..Row::default()
        };
        let Some(unit) = search.unit else {
            return Some(Row { cost: test_time, setup_cost: setup_time, ..row });
        };
        let total = |part: fn(Charge) -> u128| {
            runs.iter().filter_map(|run| run.charge).map(part).fold(0, u128::saturating_add)
        };
        let price = |amount: u128| grouped(unit.text(amount.into()));
        row.cost = Some(price(total(|charge| charge.run)));
        row.setup_cost = Some(total(|charge| charge.setup)).filter(|&it| it > 0).map(price);
        row.notes.extend(test_time.map(|time| format!("ran {time}")));
        row.notes.extend(setup_time.map(|time| format!("set up in {time}")));
        Some(row)
    }

    fn of_skipped(search: &Search, axis: &Axis, set: &CandidateSet) -> Option<Row> {
        let runs = search.catalog.runs(set);
        let [first, last] = [runs.first()?.0, runs.last()?.1].map(|it| search.catalog.title(it));
        let (title, notes) = match (set.len(), runs.len()) {
            (1, _) => (first, Vec::new()),
            (count, 1) => (format!("{first} to {last}"), vec![words::count(count, "candidate")]),
            (count, runs) => (
                format!("{first} to {last}"),
                vec![format!("{count} of them, in {runs} stretches")],
            ),
        };
        let results = vec![("skip", "skipped untested".into())];
        Some(Row { title, results, notes, bands: axis.bands(search, set), ..Row::default() })
    }
}

fn as_run(step: &Step) -> Option<&Run> {
    match step {
        Step::Run(run) => Some(run),
        Step::Skipped(_) => None,
    }
}

fn is_repeat(one: &Step, next: &Step) -> bool {
    as_run(one).zip(as_run(next)).is_some_and(|(one, next)| {
        (one.candidate, one.purpose) == (next.candidate, next.purpose)
            && next.number.checked_sub(one.number) == Some(1)
    })
}

/// What the runs said. Those that said the same are counted.
fn results(runs: &[&Run]) -> Vec<(&'static str, String)> {
    let mut counts: Vec<(&str, String, usize)> = Vec::new();
    for run in runs {
        let text = result(run);
        match counts.iter_mut().find(|(_, other, _)| *other == text) {
            Some((_, _, count)) => *count += 1,
            None => counts.push((class(run), text, 1)),
        }
    }
    let counted = |(class, text, count)| match count {
        1 => (class, text),
        _ => (class, format!("{text} ×{count}")),
    };
    counts.into_iter().map(counted).collect()
}

/// A run's verdict and the reason for it, or its measurement.
pub fn result(run: &Run) -> String {
    let Some(verdict) = run.verdict else {
        let has_run = run.info.seconds > 0.0;
        return if has_run { "cancelled" } else { "cancelled before it ran" }.into();
    };
    let reading = words::reading(verdict, run.value, &run.details);
    match ending(&run.details).filter(|ending| *ending != reading) {
        Some(ending) => format!("{reading} ({ending})"),
        None => reading,
    }
}

/// How the test ended, unless it succeeded or never ran.
pub fn ending(details: &RunDetails) -> Option<String> {
    match details.status {
        _ if details.timed_out => Some("timed out".into()),
        None | Some(0) => None,
        Some(status) => Some(format!("status {status}")),
    }
}

/// The class that a run is drawn in.
pub fn class(run: &Run) -> &'static str {
    match run.verdict {
        Some(Verdict::Good) => "good",
        Some(Verdict::Bad) => "bad",
        Some(Verdict::Skip) => "skip",
        Some(Verdict::Measured | Verdict::AtLeast) => "measured",
        None => "cancelled",
    }
}

fn purpose(purpose: Purpose) -> Option<&'static str> {
    match purpose {
        Purpose::Search => None,
        Purpose::End => Some("to check an end"),
        Purpose::Check => Some("to check the answer"),
    }
}
