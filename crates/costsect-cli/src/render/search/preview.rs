//! What `--dry-run` prints.

use costsect_bisect::{Forecast, Probe};
use costsect_input::json_whole;
use costsect_search::outcome::ForecastSummary;
use costsect_search::{Outcome, Search, Status};
use serde::Serialize;
use serde_json::Value;

use super::text::write;
use super::words::{self, count};
use crate::error::Result;
use crate::terminal;
use crate::terminal::style::{self, paint};

#[derive(Serialize)]
struct Preview {
    first_probe: Option<Value>,
    next: Vec<Value>,
    remaining: Option<Value>,
    forecast: Option<ForecastSummary>,
    midpoint: Option<ForecastSummary>,
    warnings: Vec<String>,
}

pub fn print_json(search: &Search, outcome: &Outcome, midpoint: Option<Forecast>) -> Result<()> {
    let outlook = if let Status::Open(outlook) = &outcome.status { Some(outlook) } else { None };
    let probes = outlook.iter().flat_map(|outlook| &outlook.next);
    let next: Vec<Value> = probes.map(|probe| search.catalog.json(probe.candidate())).collect();
    let forecast = outlook.and_then(|outlook| outlook.forecast);
    let convert = |it| ForecastSummary::new(it, search.unit, search.statement.objective);
    Ok(terminal::print_json(&Preview {
        first_probe: next.first().cloned(),
        next,
        remaining: outlook.map(|_| json_whole(outcome.remaining.len())),
        forecast: forecast.map(convert),
        midpoint: forecast.and(midpoint).map(convert),
        warnings: outcome.warnings.iter().map(crate::hints::message).collect(),
    })?)
}

pub fn print_text(search: &Search, outcome: &Outcome, midpoint: Option<Forecast>) -> Result<()> {
    let Status::Open(outlook) = &outcome.status else {
        return write(&["No probe is needed.".into()]);
    };
    let title = |probe: &Probe| {
        let purpose = words::purpose(search, *probe).map(|purpose| format!(" ({purpose})"));
        let title = paint(style::PROBE, search.catalog.title(probe.candidate()));
        format!("{title}{}", purpose.unwrap_or_default())
    };
    let titles = Vec::from_iter(outlook.next.iter().map(title));
    let plural = if titles.len() > 1 { "s" } else { "" };
    let mut lines = vec![format!("First probe{plural}: {}", titles.join(", "))];
    let Some(forecast) = outlook.forecast else { return write(&lines) };

    let rival =
        if search.catalog.history().is_some() { "git's halving" } else { "midpoint search" };
    let convert = |it| ForecastSummary::new(it, search.unit, search.statement.objective);
    let (forecast, midpoint) = (convert(forecast), midpoint.map(convert));
    let say = |figure| words::forecast(figure, forecast.unit);
    let against =
        |figure: Option<f64>| figure.map(|it| format!(", against {} by {rival}", say(it)));
    lines.push(format!(
        "Forecast: about {} for {}{}",
        say(forecast.expected),
        count(outcome.remaining.len(), "candidate"),
        against(midpoint.map(|it| it.expected)).unwrap_or_default()
    ));
    if let Some(worst) = forecast.worst {
        let against = against(midpoint.and_then(|it| it.worst)).unwrap_or_default();
        lines.push(format!("At worst: {}{against}", say(worst)));
    }
    if let jobs @ 2.. = search.statement.rules.worker_count() {
        let clock = say(forecast.clock);
        lines.push(format!("On the clock: about as long as {clock} with {jobs} jobs"));
    }
    write(&lines)
}
