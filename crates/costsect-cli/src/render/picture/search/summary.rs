//! The top of the page: how the search stands, in the terminal's words.

use costsect_bisect::journal::Names;
use costsect_search::journal::Stop;
use costsect_search::outcome::{Answer, Outlook};
use costsect_search::{Outcome, Search, Status};

use super::probes::ending;
use crate::hints;
use crate::render::search::{text, words};
use crate::terminal::{printable, printable_lines};

#[derive(Default)]
pub struct Summary {
    pub headline: String,
    /// The subject, author and date of the commit that the headline names.
    pub commit: Option<String>,
    /// What the headline has no room for, a sentence each.
    pub details: Vec<String>,
    /// The candidates that can still be the answer.
    pub suspects: Vec<String>,
    /// The last lines of the answer's failing output.
    pub failure: Option<String>,
    pub warnings: Vec<String>,
    pub advice: Vec<Advice>,
    /// Each with its name.
    pub figures: Vec<(&'static str, String)>,
}

/// A hint, with the command that ends it set apart for copying.
#[derive(PartialEq)]
pub struct Advice {
    pub text: String,
    pub command: Option<String>,
}

impl Summary {
    pub fn new(search: &Search, outcome: &Outcome) -> Summary {
        let warnings = outcome.warnings.iter().chain(&outcome.remarks);
        let headline = text::headline(search, outcome);
        let mut summary = Summary {
            // The terminal goes straight on to its list of suspects.
            headline: headline.trim_end_matches(text::SUSPECTS_FOLLOW).trim_end().into(),
            warnings: warnings.map(|it| printable_lines(&hints::message(it))).collect(),
            figures: figures(search, outcome),
            ..Summary::default()
        };
        match &outcome.status {
            Status::Open(outlook) => summary.add_outlook(search, outcome, outlook),
            Status::Failed(_, error) => {
                // The first line is in the headline.
                summary.add_error(hints::message(&error.message).lines().skip(1));
            }
            Status::Found | Status::Ambiguous(_) | Status::Undecided(_) => {}
        }
        if let Some(answer) = &outcome.answer {
            summary.add_answer(search, outcome, answer);
        }
        if let Some(suspects) = text::suspects_left(outcome) {
            summary.suspects = text::listing(search, suspects);
        }
        for hint in &outcome.hints {
            summary.add_advice(&hints::words(hint));
        }
        summary
    }

    fn add_answer(&mut self, search: &Search, outcome: &Outcome, answer: &Answer) {
        self.failure = answer.failure.as_ref().map(|it| printable_lines(&it.replace('\t', "    ")));
        if outcome.first_bad().is_none() {
            return self.details.push(text::unchecked(search, answer.first_bad));
        }
        let named = answer.fix.unwrap_or(answer.first_bad);
        self.commit = search.catalog.history().map(|it| printable_lines(&it.details(named)));
        let unchecked = "Not checked: each verdict was believed as it was given.";
        self.details.push(text::check(search, answer).unwrap_or_else(|| unchecked.into()));
        self.details.extend(text::other_failure(search, answer));
    }

    fn add_outlook(&mut self, search: &Search, outcome: &Outcome, outlook: &Outlook) {
        if let Some(stop) = &outlook.stop {
            self.details.push(stopping_place(search, outcome, stop));
            self.add_error(stop.message.lines().skip(usize::from(stop.interrupted)));
        }
        self.details.extend(outlook.running.iter().filter_map(|it| text::running(search, it)));
        if outlook.running.is_empty() {
            let title = |probe: &costsect_bisect::Probe| search.catalog.title(probe.candidate());
            self.details.extend(outlook.next.iter().map(|it| format!("Test next: {}", title(it))));
        }
        let estimate = outcome.estimate.as_ref();
        let left = text::outlook(search, &outcome.remaining, estimate, outlook.forecast);
        self.figures.insert(0, ("Outlook", left));
    }

    /// Adds the lines of an error, as the terminal prints them.
    fn add_error<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        for line in lines.filter(|line| !line.trim().is_empty()) {
            match line.strip_prefix("hint: ") {
                Some(hint) => self.add_advice(hint),
                None => self.details.push(printable(line).into()),
            }
        }
    }

    fn add_advice(&mut self, hint: &str) {
        let hint = printable(hint);
        let command_start = hint.find(": costsect ").map(|colon| colon + 2);
        let (text, command) = hint.split_at(command_start.unwrap_or(hint.len()));
        let advice =
            Advice { text: text.into(), command: (!command.is_empty()).then(|| command.into()) };
        if !self.advice.contains(&advice) {
            self.advice.push(advice);
        }
    }
}

fn stopping_place(search: &Search, outcome: &Outcome, stop: &Stop) -> String {
    let probes = words::count(outcome.spent.probes(), "probe");
    let mut sentence = format!("It stopped after {} and {probes}", words::duration(stop.clock));
    if let Some(abort) = &stop.aborted
        && let Some(candidate) = search.catalog.find(&abort.candidate)
    {
        sentence += &format!(", at {}", search.catalog.title(candidate));
        sentence.extend(ending(&abort.details).map(|ending| format!(" ({ending})")));
    }
    sentence + "."
}

fn figures(search: &Search, outcome: &Outcome) -> Vec<(&'static str, String)> {
    let title = |candidate| search.catalog.title(candidate);
    let mut figures = Vec::new();
    match outcome.answer.as_ref().filter(|_| outcome.first_bad().is_some()) {
        Some(&Answer { fix: Some(_), first_bad, .. }) => {
            figures.push(("The last bad one", title(first_bad)));
        }
        Some(&Answer { last_good: Some(good), .. }) => {
            figures.push(("The last good one", title(good)));
        }
        _ => {}
    }
    if let Some(estimate) = text::telling_estimate(outcome) {
        let is_over = matches!(outcome.status, Status::Found | Status::Ambiguous(_));
        figures.extend(is_over.then(|| ("Confidence", words::percent(estimate.confidence()))));
        let subject = if search.statement.is_measured() { "Change" } else { "Failure rate" };
        figures.extend(estimate.change().map(|it| (subject, words::change(search, outcome, it))));
    }
    figures.push(("Spent", text::spent(search, outcome)));
    if let Some(midpoint) = outcome.answer.as_ref().and_then(|answer| answer.midpoint) {
        figures.push(("Halving would have spent", words::spending(search, midpoint, "about ")));
    }
    figures
}
