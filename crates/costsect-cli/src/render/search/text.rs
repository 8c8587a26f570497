//! The state of a search, for a person.

use std::io::Write;

use costsect_bisect::journal::{Names, Verdict};
use costsect_bisect::{
    Ambiguity, Candidate, CandidateSet, Candidates, Estimate, Forecast, Suspect, Worker,
};
use costsect_search::outcome::{Answer, ForecastSummary, Outlook, Reason, RunningProbe, Step};
use costsect_search::{Naming, Outcome, Search, Status};

use super::plot;
use super::words::{self, count};
use crate::error::Result;
use crate::hints;
use crate::terminal::style::{self, paint};
use crate::terminal::{self, printable, printable_lines};

/// So many candidates, or runs of them, are listed one by one.
const LISTED: usize = 20;
pub const SUSPECTS_FOLLOW: &str = "The first bad one is among:";

/// One short line that says how the search stands.
pub fn headline(search: &Search, outcome: &Outcome) -> String {
    let name = |candidate| printable(&search.catalog.name(candidate)).into_owned();
    match (&outcome.status, &outcome.answer) {
        (Status::Found, Some(Answer { fix: Some(fix), .. })) => {
            format!("{} is the commit that fixed it", name(*fix))
        }
        (Status::Found, Some(answer)) => {
            format!("{} is the first bad {}", name(answer.first_bad), noun(search))
        }
        (Status::Found, None) => "The search is over.".into(),
        (Status::Open(outlook), _) => unfinished(search, outlook),
        (Status::Ambiguous(Ambiguity::Skips), _) => {
            format!("Skipped probes hide the answer. {SUSPECTS_FOLLOW}")
        }
        (Status::Ambiguous(Ambiguity::Noise), _) => {
            format!("The noise between builds hides the answer. {SUSPECTS_FOLLOW}")
        }
        (Status::Undecided(reason), _) => {
            format!("Undecided: {}.", undecided(search, outcome, *reason))
        }
        (Status::Failed(_, error), _) => {
            let cause = error.message.text.lines().next().unwrap_or_default();
            format!("The search failed: {}", printable(cause))
        }
    }
}

fn unfinished(search: &Search, outlook: &Outlook) -> String {
    match &outlook.stop {
        Some(stop) if stop.interrupted => "The search was interrupted.".into(),
        Some(stop) => match stop.aborted.as_ref().and_then(|it| search.catalog.find(&it.candidate))
        {
            Some(at) => format!("The search stopped at {}.", search.catalog.short_name(at)),
            None => "The search stopped at an error.".into(),
        },
        None if outlook.running.iter().any(|it| !it.is_abandoned) => {
            "The search is running.".into()
        }
        None if search.statement.rules.command.is_empty() => {
            "The search waits for a verdict.".into()
        }
        None => "The search is not finished.".into(),
    }
}

fn undecided(search: &Search, outcome: &Outcome, reason: Reason) -> String {
    match reason {
        Reason::MaxProbes => "the search reached --max-probes",
        Reason::MaxTime => "the search reached --max-time",
        Reason::MaxFailures => "another probe could fail more often than --max-failures allows",
        Reason::Reversed => "the ends differ the wrong way round: the good one fails more often",
        Reason::Gradual => "the measurements change gradually, and no step stands out",
        Reason::NoDifference if search.statement.is_measured() => {
            "the ends do not differ by enough to be measured"
        }
        Reason::NoDifference => "the ends do not differ in how often the test fails",
        Reason::Stalled => "no one change stands out, and further runs teach nothing more",
        Reason::NoReadings => "every probe was skipped, so nothing can be compared",
        Reason::Unconfirmed => "repeated runs do not bear the likeliest answer out",
        Reason::Interference => "runs made alone disagree with those made side by side",
        Reason::FirstFails => {
            let first = outcome.remaining.iter().next().map(|it| search.catalog.title(it));
            let noun = if search.catalog.history().is_some() { "commit" } else { "row" };
            return format!(
                "the first {noun}, {}, already fails, so the fault is older or lies in the test",
                first.unwrap_or_default()
            );
        }
        Reason::NoFailure
        | Reason::WrongEnd
        | Reason::UncheckedEnd
        | Reason::Broken
        | Reason::Interrupted
        | Reason::Error => "the search stopped",
    }
    .into()
}

/// Prints all but an error, which the command reports.
pub fn print(search: &Search, outcome: &Outcome) -> Result<()> {
    let mut lines = vec![paint(style::STRONG, headline(search, outcome)).to_string()];
    let unchecked = outcome.answer.as_ref().map(|answer| unchecked(search, answer.first_bad));
    match (&outcome.status, &outcome.answer) {
        (Status::Failed(..), _) => return write(unchecked.as_slice()),
        (Status::Open(outlook), _) => {
            lines = outlook.running.iter().filter_map(|probe| running(search, probe)).collect();
            lines.extend(unchecked);
            lines.extend(next_step(search, outcome, outlook)?);
            return write(&lines);
        }
        (Status::Found, Some(answer)) => lines.extend(details(search, answer)),
        (Status::Ambiguous(_), _) => lines.extend(listing(search, &outcome.remaining)),
        (Status::Undecided(_) | Status::Found, _) => lines.extend(unchecked),
    }
    lines.extend(beliefs(search, outcome));
    lines.extend(outcome.answer.as_ref().and_then(|answer| check(search, answer)));
    let mut closing = format!("Spent {}.", spent(search, outcome));
    if let Some(midpoint) = outcome.answer.as_ref().and_then(|answer| answer.midpoint) {
        let rival =
            if search.catalog.history().is_some() { "Git's halving" } else { "Midpoint search" };
        let spending = words::spending(search, midpoint, "about ");
        closing += &format!(" {rival} would have spent {spending}.");
    }
    lines.push(closing);
    let hints = outcome.hints.iter().map(|hint| format!("hint: {}", hints::words(hint)));
    lines.extend(hints.map(|hint| printable(&hint).into_owned()));
    write(&lines)
}

/// Each verdict in order.
pub fn print_log(search: &Search, outcome: &Outcome) -> Result<()> {
    let title = |candidate| search.catalog.title(candidate);
    let line = |step: &Step| match step {
        Step::Run(run) => {
            let Some(verdict) = run.verdict else {
                return Some(format!("cancelled {}", title(run.candidate)));
            };
            let said =
                paint(verdict_style(verdict), words::reading(verdict, run.value, &run.details));
            let seconds = run.info.seconds;
            let time = (seconds > 0.0).then(|| format!(" ({})", words::duration(seconds)));
            Some(format!("{said:<9} {}{}", title(run.candidate), time.unwrap_or_default()))
        }
        Step::Skipped(set) => {
            let (first, last) = (title(set.iter().next()?), title(set.iter().next_back()?));
            let stretch = if first == last { first } else { format!("{first} to {last}") };
            Some(format!("{:<9} {stretch}", paint(style::NOTICE, "skip")))
        }
    };
    write(&Vec::from_iter(outcome.steps.iter().filter_map(line)))
}

/// A probe that another process has started.
pub fn running(search: &Search, probe: &RunningProbe) -> Option<String> {
    let title = search.catalog.title(search.catalog.find(&probe.candidate)?);
    let age = words::duration(probe.since.elapsed().unwrap_or_default().as_secs() as f64);
    let state = if probe.is_abandoned { "Left by a search that was killed" } else { "Running" };
    Some(format!("{state}: {title} (job {} on {}, for {age})", probe.slot, printable(&probe.host)))
}

pub fn unchecked(search: &Search, likely: Candidate) -> String {
    format!("The likely answer, unchecked, is {}", search.catalog.title(likely))
}

/// How the answer was checked, if it was.
pub fn check(search: &Search, answer: &Answer) -> Option<String> {
    let support = answer.support.filter(|_| answer.is_checked)?;
    let (own, before) = (support.answer(), support.before());
    let other = match answer.last_good {
        Some(_) if search.catalog.history().is_some() && answer.fix.is_none() => "its parent",
        Some(_) => "the one before",
        None => "what precedes it",
    };
    let runs = |tally: costsect_bisect::Tally| count(tally.runs(), "run");
    Some(if search.statement.is_measured() {
        format!("Checked: it was measured in {}, and {other} in {}.", runs(own), before.runs())
    } else {
        let passes = before.runs() - before.failures();
        let (failures, all) = (own.failures(), before.runs());
        format!(
            "Checked: it failed {failures} of {}, and {other} passed {passes} of {all}.",
            runs(own)
        )
    })
}

fn noun(search: &Search) -> &'static str {
    match search.catalog.history() {
        Some(history) if history.is_reversed() => "commit, going back in time",
        Some(_) => "commit",
        None => "candidate",
    }
}

pub fn verdict_style(verdict: Verdict) -> anstyle::Style {
    match verdict {
        Verdict::Good => style::GOOD,
        Verdict::Bad => style::BAD,
        Verdict::Skip => style::NOTICE,
        Verdict::Measured | Verdict::AtLeast => style::STRONG,
    }
}

/// How much is left, such as "500 candidates left, about 26m to go".
pub fn outlook(
    search: &Search,
    remaining: &CandidateSet,
    estimate: Option<&Estimate>,
    forecast: Option<Forecast>,
) -> String {
    let limit = Candidate::new(search.catalog.extremes().1);
    let is_open = matches!(search.catalog.candidates(), Candidates::Open { .. });
    let left = match estimate.map(|estimate| leading_suspects(remaining, estimate)) {
        Some(suspects @ [_, ..]) => {
            format!("likeliest: {}", words::suspects(search, &suspects[..suspects.len().min(3)]))
        }
        _ if is_open && remaining.contains(limit) => "no upper end yet".into(),
        _ => format!("{} left", count(remaining.len(), "candidate")),
    };
    let forecast =
        forecast.map(|it| ForecastSummary::new(it, search.unit, search.statement.objective));
    let rest = forecast.map(|it| format!(", about {} to go", words::forecast(it.clock, it.unit)));
    left + &rest.unwrap_or_default()
}

/// The likeliest candidates. Before any stands out, those would only be the first few.
pub fn leading_suspects<'a>(remaining: &CandidateSet, estimate: &'a Estimate) -> &'a [Suspect] {
    let least = (1.5 / remaining.len() as f64).clamp(0.01, 0.5);
    match estimate.suspects() {
        suspects @ [first, ..] if first.probability() >= least => suspects,
        _ => &[],
    }
}

/// Whether the search ended in a way that leaves its suspects meaning something.
fn has_suspects(outcome: &Outcome) -> bool {
    match outcome.status {
        Status::Open(_) | Status::Found | Status::Ambiguous(_) => true,
        Status::Undecided(reason) => reason.is_limit() || reason == Reason::Stalled,
        Status::Failed(..) => false,
    }
}

/// The probabilities, unless the readings show no step for them to be about.
pub fn telling_estimate(outcome: &Outcome) -> Option<&Estimate> {
    outcome.estimate.as_ref().filter(|_| has_suspects(outcome))
}

/// The candidates to list, where there is neither an answer nor probabilities to show instead.
pub fn suspects_left(outcome: &Outcome) -> Option<&CandidateSet> {
    let is_bare = has_suspects(outcome) && outcome.estimate.is_none() && outcome.answer.is_none();
    (is_bare || matches!(outcome.status, Status::Ambiguous(_))).then_some(&outcome.remaining)
}

fn next_step(search: &Search, outcome: &Outcome, next: &Outlook) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for probe in &next.next {
        let cost = search.session.cost(Worker::new(0), probe.candidate())?;
        let price =
            search.unit.map(|unit| format!("priced at {}", unit.text((cost as u128).into())));
        let notes: Vec<String> = words::purpose(search, *probe).into_iter().chain(price).collect();
        let notes =
            if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        lines.push(format!(
            "Test next: {}{notes}",
            paint(style::PROBE, search.catalog.title(probe.candidate()))
        ));
    }
    lines.push(format!(
        "    {}",
        outlook(search, &outcome.remaining, outcome.estimate.as_ref(), next.forecast)
    ));
    Ok(lines)
}

fn details(search: &Search, answer: &Answer) -> Vec<String> {
    let (catalog, mut lines) = (&search.catalog, Vec::new());
    match (catalog.history(), answer.fix) {
        (Some(history), Some(fix)) => {
            lines.push(printable_lines(&history.details(fix)));
            lines.push(format!("The last bad one is {}.", catalog.title(answer.first_bad)));
        }
        (Some(history), None) => lines.push(printable_lines(&history.details(answer.first_bad))),
        (None, _) => lines.extend(
            answer.last_good.map(|good| format!("The last good one is {}.", catalog.title(good))),
        ),
    }
    if let Some(failure) = &answer.failure {
        lines.push("Its output ends:".into());
        let line = |line: &str| format!("    {}", printable(&line.replace('\t', "    ")));
        lines.extend(failure.lines().map(|text| paint(style::FAINT, line(text)).to_string()));
    }
    lines.extend(other_failure(search, answer));
    lines
}

/// That the answer does not fail as the bad end does, if so.
pub fn other_failure(search: &Search, answer: &Answer) -> Option<String> {
    let later = search.catalog.title(answer.failure_changes_at?);
    Some(format!("It fails in another way than the bad end, whose failure begins at {later}."))
}

/// Each suspect, or where there are many, each run of them.
pub fn listing(search: &Search, suspects: &CandidateSet) -> Vec<String> {
    let title = |candidate| search.catalog.title(candidate);
    let has_names = matches!(search.catalog.naming(), Naming::Labels(_) | Naming::Commits(_));
    if suspects.len() <= if has_names { LISTED as u64 } else { 5 } {
        return search.catalog.in_order(suspects).map(title).collect();
    }
    let runs = search.catalog.runs(suspects);
    let noun = if search.catalog.history().is_some() { "commit" } else { "candidate" };
    let lines = runs.iter().take(LISTED).map(|&(first, last, len)| match len {
        1 => title(first),
        _ => format!("{} to {} ({})", title(first), title(last), count(len, noun)),
    });
    let more: u64 = runs.iter().skip(LISTED).map(|run| run.2).sum();
    lines.chain((more > 0).then(|| format!("and {more} more, which --json lists"))).collect()
}

/// What a noisy search has come to believe, or else what a plain one has left.
fn beliefs(search: &Search, outcome: &Outcome) -> Vec<String> {
    let is_cut_short = matches!(outcome.status, Status::Undecided(_));
    let Some(estimate) = telling_estimate(outcome) else {
        let Some(left) = suspects_left(outcome).filter(|_| is_cut_short) else { return Vec::new() };
        return [vec![SUSPECTS_FOLLOW.into()], listing(search, left)].concat();
    };
    let (suspects, confidence) = (estimate.suspects(), words::percent(estimate.confidence()));
    let mut lines = vec![match outcome.status {
        Status::Found => {
            let others = suspects.iter().skip(1).take(3).filter(|it| it.probability() >= 0.001);
            let others = words::suspects(search, &others.copied().collect::<Vec<_>>());
            let others = if others.is_empty() { others } else { format!(" Runners-up: {others}.") };
            format!("Confidence: {confidence}.{others}")
        }
        _ if is_cut_short => format!("Likeliest so far: {}.", words::suspects(search, suspects)),
        _ => format!("Confidence: {confidence}."),
    }];
    if let Some(change) = estimate.change() {
        let subject = if search.statement.is_measured() { "Change" } else { "Failure rate" };
        lines.push(format!("{subject}: {}", words::change(search, outcome, change)));
    }
    lines.extend(plot::lines(search, outcome, suspects.first().map(|it| it.candidate())));
    lines
}

/// Such as "4h on 10 probes, and 3m on 4 more for the check".
pub fn spent(search: &Search, outcome: &Outcome) -> String {
    let (statement, total) = (&search.statement, outcome.spent);
    let mut text = words::spending(search, outcome.spent_searching, "");
    let check = outcome.spent_checking;
    if check.probes() > 0 {
        let amount = words::amount(search, check).map(|amount| format!("{amount} on "));
        text +=
            &format!(", and {}{} more for the check", amount.unwrap_or_default(), check.probes());
    }
    if statement.rules.setup.is_some() || statement.options.setup_cost.is_some() {
        text += &format!(", with {}", count(total.setups(), "setup"));
    }
    if let cancelled @ 1.. = outcome.runs().filter(|run| run.verdict.is_none()).count() {
        text += &format!(", with {cancelled} more cancelled");
    }
    // Given prices need not be times, but without them the user reads the total as the wait.
    let has_clock = search.unit.is_none() || statement.rules.worker_count() > 1;
    if has_clock && total.clock() > 0.0 {
        text += &format!(", in {} on the clock", words::duration(total.clock()));
    }
    text
}

pub fn write(lines: &[String]) -> Result<()> {
    let mut out = terminal::stdout();
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    Ok(out.flush()?)
}
