//! One page about a real search. It is drawn here, and has no script.

mod axis;
mod chances;
mod readings;
mod timeline;
mod visits;

use askama::Template;
use costsect_bisect::Candidate;
use costsect_search::{Outcome, Search, Status};

use super::page::assets;
use crate::error::Result;
use crate::render::search::{text, words};
use crate::terminal::printable_lines;
use axis::Axis;
use chances::Chances;
use readings::Readings;
use timeline::Timeline;
use visits::Visits;

/// So many runs of candidates are listed as still in doubt.
const MOST_LISTED: usize = 20;
/// A page with more of the journal's entries than this would be slow to open.
const MOST_ENTRIES: usize = 5000;

#[derive(Template)]
#[template(path = "search/index.html")]
struct Page<'a> {
    headline: String,
    /// The culprit's author, date and message.
    commit: Option<String>,
    /// The candidates that a plain search has left.
    doubts: Vec<String>,
    /// The figures of the result, each with its name.
    figures: Vec<(&'static str, String)>,
    warnings: &'a [String],
    axis: Axis,
    readings: Option<Readings>,
    chances: Option<Chances>,
    timeline: Option<Timeline>,
    visits: Visits,
}

pub fn render(search: &Search, outcome: &Outcome) -> Result<String> {
    let status = &outcome.status;
    // Where the readings show no step, the likeliest candidate means nothing.
    let has_change = !matches!(status, Status::Undecided(reason) if !reason.is_limit());
    let estimate = outcome.estimate.as_ref().filter(|_| has_change);
    let culprit = outcome.first_bad();
    let warnings = outcome.warnings.iter().chain(&outcome.remarks).map(crate::hints::message);
    let warnings = &Vec::from_iter(warnings);
    let suspect = estimate.and_then(|it| it.suspects().first()).map(|it| it.candidate());
    let axis = Axis::new(search, estimate, culprit, suspect);
    let history = search.catalog.history();

    let (entries, later) = outcome.steps.split_at(outcome.steps.len().min(MOST_ENTRIES));

    let mut figures = Vec::new();
    if let Some(before) = culprit.and_then(|culprit| search.catalog.predecessor(culprit)) {
        figures.push(("The last good one", search.catalog.title(before)));
    }
    if let Some(estimate) = estimate {
        let is_over = matches!(status, Status::Found | Status::Ambiguous(_));
        figures.extend(is_over.then(|| ("Confidence", words::percent(estimate.confidence()))));
        let subject = if search.statement.is_measured() { "Change" } else { "Failure rate" };
        figures.extend(
            estimate.change().map(|change| (subject, words::change(search, outcome, change))),
        );
    }
    figures.push(("Spent", text::spent(search, outcome)));
    if let Some(midpoint) = outcome.answer.as_ref().and_then(|answer| answer.midpoint) {
        figures.push(("Halving would have spent", words::spending(search, midpoint, "about ")));
    }

    super::html(&Page {
        headline: text::headline(search, outcome),
        commit: history.zip(culprit).map(|(history, it)| printable_lines(&history.details(it))),
        doubts: doubts(search, outcome),
        figures,
        warnings,
        readings: Readings::of(search, outcome, &axis, estimate.and_then(|it| it.change())),
        chances: estimate.map(|estimate| Chances::of(search, &axis, estimate)),
        timeline: Timeline::of(search, entries),
        visits: Visits::of(search, &axis, entries, later.len()),
        axis,
    })
}

fn doubts(search: &Search, outcome: &Outcome) -> Vec<String> {
    let left = match outcome.status {
        Status::Ambiguous(_) => &outcome.remaining,
        Status::Open(_) | Status::Undecided(_) if outcome.estimate.is_none() => &outcome.remaining,
        _ => return Vec::new(),
    };
    let runs = search.catalog.runs(left);
    let more = runs.len().checked_sub(MOST_LISTED + 1).map(|more| format!("and {} more", more + 1));
    let lines = runs.iter().take(MOST_LISTED).map(|&run| stretch(search, run));
    lines.chain(more).collect()
}

fn stretch(search: &Search, (first, last, count): (Candidate, Candidate, u64)) -> String {
    let [first, last] = [first, last].map(|candidate| search.catalog.title(candidate));
    if count == 1 { first } else { format!("{first} to {last} ({count} in all)") }
}
