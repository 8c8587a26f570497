//! The state of a search, for a person.

use std::io::Write;

use costsect_bisect::journal::Names;
use costsect_bisect::{Candidate, CandidateSet, Candidates, Forecast, Report, Undecided, Worker};
use costsect_search::journal::{Entry, Verdict, resume_command};
use costsect_search::workers::RunningProbe;
use costsect_search::{Naming, Search};

use super::plot;
use super::status::{Outlook, Status};
use super::words::{self, count};
use crate::error::Result;
use crate::terminal::style::{self, paint};
use crate::terminal::{self, printable, printable_lines};

/// So many candidates, or runs of them, are listed one by one.
const LISTED: usize = 20;

/// The first line of a result.
pub fn headline(search: &Search, status: &Status) -> String {
    let history = search.catalog.history();
    match status {
        Status::Found { culprit, .. } => {
            let noun = match history {
                Some(history) if history.is_reversed() => "commit, going back in time",
                Some(_) => "commit",
                None => "candidate",
            };
            format!("{} is the first bad {noun}", printable(&search.catalog.name(*culprit)))
        }
        Status::Ambiguous(_) => {
            "Skipped probes hide the answer. The first bad one is among:".into()
        }
        Status::Undecided(reason) => format!("Undecided: {}.", undecided(search, *reason)),
        Status::Open(_) => "The search goes on.".into(),
        Status::Failed(error) => {
            format!("The search failed: {}", printable_lines(&error.to_string()))
        }
    }
}

pub fn undecided(search: &Search, reason: Undecided) -> &'static str {
    match reason {
        Undecided::ProbeLimit => "the search reached --max-probes",
        Undecided::TimeLimit => "the search reached --max-time",
        Undecided::FailureLimit => "another probe could fail more often than --max-failures allows",
        Undecided::Reversed => "the ends differ the wrong way round: the good one fails more often",
        Undecided::Gradual => "the measurements change gradually, and no step stands out",
        Undecided::StaysBroken => "the test has failed ever since its first failure",
        _ if search.statement.is_measured() => "the ends do not differ by enough to be measured",
        _ => "the ends do not differ in how often the test fails",
    }
}

/// Prints all but an error, which the command reports.
pub fn print(search: &Search, status: &Status, report: &Report) -> Result<()> {
    let mut lines = vec![paint(style::STRONG, headline(search, status)).to_string()];
    match status {
        Status::Failed(_) => return Ok(()),
        Status::Open(outlook) => return write(&next_step(search, outlook, report)?),
        Status::Found { culprit, .. } => lines.extend(details(search, *culprit)),
        Status::Ambiguous(suspects) => lines.extend(listing(search, suspects)),
        Status::Undecided(_) => {}
    }
    lines.extend(beliefs(search, status, report));
    let mut spent = format!("Spent {}.", spent(search, report));
    if let Status::Found { midpoint: Some(midpoint), .. } = status {
        let rival =
            if search.catalog.history().is_some() { "Git's halving" } else { "Midpoint search" };
        spent +=
            &format!(" {rival} would have spent {}.", words::spending(search, *midpoint, "about "));
    }
    lines.push(spent);
    if let Status::Undecided(Undecided::ProbeLimit | Undecided::TimeLimit) = status {
        lines.push(format!("Go on with: {}", printable(&resume_command(search.journal.path()))));
    }
    write(&lines)
}

/// What `--dry-run` prints.
pub fn print_preview(
    search: &Search,
    status: &Status,
    report: &Report,
    midpoint: Option<Forecast>,
) -> Result<()> {
    let Status::Open(Outlook { next, forecast }) = status else {
        return write(&["No probe is needed.".into()]);
    };
    let titles = next.iter().map(|probe| {
        let purpose = words::purpose(probe.purpose()).map(|purpose| format!(" ({purpose})"));
        let title = paint(style::PROBE, search.catalog.title(probe.candidate()));
        format!("{title}{}", purpose.unwrap_or_default())
    });
    let plural = if next.len() > 1 { "s" } else { "" };
    let mut lines = vec![format!("First probe{plural}: {}", titles.collect::<Vec<_>>().join(", "))];
    let Some(forecast) = forecast else { return write(&lines) };

    let rival =
        if search.catalog.history().is_some() { "git's halving" } else { "midpoint search" };
    let say = |figure| words::forecast(search, figure, forecast.unit());
    let against =
        |figure: Option<f64>| figure.map(|it| format!(", against {} by {rival}", say(it)));
    lines.push(format!(
        "Forecast: about {} for {}{}",
        say(forecast.expected()),
        count(report.remaining().len(), "candidate"),
        against(midpoint.map(Forecast::expected)).unwrap_or_default()
    ));
    if let Some(worst) = forecast.worst() {
        let against = against(midpoint.and_then(Forecast::worst)).unwrap_or_default();
        lines.push(format!("At worst: {}{against}", say(worst)));
    }
    if let jobs @ 2.. = search.statement.rules.worker_count() {
        lines.push(format!(
            "On the clock: about as long as {} with {jobs} jobs",
            say(forecast.clock())
        ));
    }
    write(&lines)
}

/// Each verdict in order.
pub fn print_log(search: &Search) -> Result<()> {
    let title = |name: &str| {
        search.catalog.find(name).map(|it| search.catalog.title(it)).unwrap_or_default()
    };
    let line = |entry: &Entry| match entry {
        Entry::Probe(probe) => {
            let value =
                probe.value.map(|value| words::measurement(value, probe.details.is_seconds));
            let time =
                (probe.seconds > 0.0).then(|| format!(" ({})", words::duration(probe.seconds)));
            let said =
                paint(verdict_style(probe.verdict), value.unwrap_or(probe.verdict.to_string()));
            Some(format!("{said:<9} {}{}", title(&probe.candidate), time.unwrap_or_default()))
        }
        Entry::Cancel { candidate, .. } => Some(format!("cancelled {}", title(candidate))),
        Entry::Skip { ranges } => {
            let (first, last) = (title(&ranges.first()?.0), title(&ranges.last()?.1));
            let stretch = if first == last { first } else { format!("{first} to {last}") };
            Some(format!("{:<9} {stretch}", paint(style::NOTICE, "skip")))
        }
        Entry::Other => None,
    };
    write(&search.journal.entries()?.iter().filter_map(line).collect::<Vec<_>>())
}

/// The probes that another process has started.
pub fn print_running(search: &Search, running: &[RunningProbe]) -> Result<()> {
    let line = |probe: &RunningProbe| {
        let title = search.catalog.title(search.catalog.find(&probe.candidate)?);
        let age = words::duration(probe.since.elapsed().unwrap_or_default().as_secs() as f64);
        let state = if probe.is_abandoned { "Left by a search that was killed" } else { "Running" };
        Some(format!(
            "{state}: {title} (job {} on {}, for {age})",
            probe.slot,
            printable(&probe.host)
        ))
    };
    write(&Vec::from_iter(running.iter().filter_map(line)))
}

pub fn verdict_style(verdict: Verdict) -> anstyle::Style {
    match verdict {
        Verdict::Good => style::GOOD,
        Verdict::Bad => style::BAD,
        Verdict::Skip => style::NOTICE,
        Verdict::Measured => style::STRONG,
    }
}

/// How much is left, such as "500 candidates left, about 26m to go".
pub fn outlook(search: &Search, report: &Report, forecast: Option<Forecast>) -> String {
    let (remaining, limit) = (report.remaining(), Candidate::new(search.catalog.extremes().1));
    let is_open = matches!(search.catalog.candidates(), Candidates::Open { .. });
    // Before any suspect stands out, the likeliest would only be the first few.
    let leading = (1.5 / remaining.len() as f64).clamp(0.01, 0.5);
    let left = match report.estimate().map(|estimate| estimate.suspects()) {
        Some(suspects) if suspects.first().is_some_and(|it| it.probability() >= leading) => {
            format!("likeliest: {}", words::suspects(search, &suspects[..suspects.len().min(3)]))
        }
        _ if is_open && remaining.contains(limit) => "no upper end yet".into(),
        _ => format!("{} left", count(remaining.len(), "candidate")),
    };
    let rest = forecast
        .map(|it| format!(", about {} to go", words::forecast(search, it.clock(), it.unit())));
    left + &rest.unwrap_or_default()
}

fn next_step(search: &Search, next: &Outlook, report: &Report) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for probe in &next.next {
        let cost = search.session.cost(Worker::new(0), probe.candidate())?;
        let price =
            search.unit.map(|unit| format!("priced at {}", unit.text((cost as u128).into())));
        let notes: Vec<String> = words::purpose(probe.purpose()).into_iter().chain(price).collect();
        let notes =
            if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        lines.push(format!(
            "Test next: {}{notes}",
            paint(style::PROBE, search.catalog.title(probe.candidate()))
        ));
    }
    lines.push(format!("    {}", outlook(search, report, next.forecast)));
    Ok(lines)
}

fn details(search: &Search, culprit: Candidate) -> Vec<String> {
    let before = search.catalog.predecessor(culprit);
    let Some(history) = search.catalog.history() else {
        let before = before.map(|before| search.catalog.title(before));
        return Vec::from_iter(before.map(|before| format!("The last good one is {before}.")));
    };
    let fix = before.filter(|_| history.is_reversed());
    let fix = fix.map(|fix| format!("The fix came with {}.", search.catalog.name(fix)));
    [printable_lines(&history.details(culprit))].into_iter().chain(fix).collect()
}

/// Each suspect, or where there are many, each run of them.
fn listing(search: &Search, suspects: &CandidateSet) -> Vec<String> {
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
fn beliefs(search: &Search, status: &Status, report: &Report) -> Vec<String> {
    let is_cut_short = match status {
        Status::Undecided(
            Undecided::ProbeLimit | Undecided::TimeLimit | Undecided::FailureLimit,
        ) => true,
        Status::Undecided(_) => return Vec::new(),
        _ => false,
    };
    let Some(estimate) = report.estimate() else {
        let left = ["The first bad one is among:".into()]
            .into_iter()
            .chain(listing(search, report.remaining()));
        return if is_cut_short { left.collect() } else { Vec::new() };
    };
    let (suspects, confidence) = (estimate.suspects(), words::percent(estimate.confidence()));
    let mut lines = vec![match status {
        Status::Found { .. } => {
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
        lines.push(format!("{subject}: {}", words::change(search, change)));
    }
    lines.extend(plot::lines(search, suspects.first().map(|it| it.candidate())));
    lines
}

pub fn spent(search: &Search, report: &Report) -> String {
    let (spending, statement) = (report.spending(), search.statement);
    let mut text = words::spending(search, spending, "");
    if statement.rules.setup.is_some() || statement.options.setup_cost.is_some() {
        text += &format!(" and {}", count(spending.setups(), "setup"));
    }
    if statement.rules.worker_count() > 1 {
        let entries = search.journal.entries().unwrap_or_default();
        let cancelled =
            entries.iter().filter(|entry| matches!(entry, Entry::Cancel { .. })).count();
        if cancelled > 0 {
            text += &format!(", with {cancelled} more cancelled");
        }
        text += &format!(", in {} on the clock", words::duration(spending.clock()));
    }
    text
}

pub fn write(lines: &[String]) -> Result<()> {
    let mut out = terminal::stdout();
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    Ok(out.flush()?)
}
