//! What `--dry-run` prints.

use std::io::Write;

use serde_json::{Value, json};

use crate::amount::json_whole;
use crate::bisect::planner::{Choice, Forecast};
use crate::bisect::progress::{self, count};
use crate::bisect::space::{End, Space};
use crate::error::Result;
use crate::terminal;
use crate::terminal::style::{self, paint};

pub struct Preview<'a> {
    pub space: &'a dyn Space,
    /// The end that must be probed before anything else.
    pub check: Option<End>,
    /// The planner's choice and the forecast for midpoint search, unless the candidates are settled.
    pub outlook: Option<(Choice, Option<Forecast>)>,
}

impl Preview<'_> {
    pub fn print(&self, is_json: bool) -> Result<()> {
        let choice = self.outlook.as_ref().map(|(choice, _)| choice);
        let midpoint = self.outlook.as_ref().and_then(|(_, midpoint)| *midpoint);
        let probe = self.check.map(|end| end.position).or(choice.map(|choice| choice.probe));
        if is_json {
            return Ok(terminal::print_json(&json!({
                "first_probe": probe.map(|probe| self.space.json(probe)),
                "remaining": choice.map(|choice| json_whole(choice.candidates)),
                "forecast": choice.map(|choice| forecast_json(choice.forecast)),
                "midpoint": midpoint.map(forecast_json),
            }))?);
        }

        let mut out = terminal::stdout();
        let purpose =
            self.check.map(|end| format!(" (to check {})", end.role.noun())).unwrap_or_default();
        match probe {
            Some(probe) => writeln!(
                out,
                "First probe: {}{purpose}",
                paint(style::PROBE, self.space.title(probe))
            )?,
            None => writeln!(out, "No probe is needed.")?,
        }
        if let Some(Choice { candidates, forecast, .. }) = choice {
            let (cost, candidates) =
                (progress::forecast(*forecast), count(candidates, "candidate"));
            let midpoint = midpoint
                .map(|cost| format!(", against {} by midpoint search", progress::forecast(cost)));
            writeln!(
                out,
                "Forecast: about {cost} for {candidates}{}",
                midpoint.unwrap_or_default()
            )?;
        }
        Ok(out.flush()?)
    }
}

fn forecast_json(forecast: Forecast) -> Value {
    match forecast {
        Forecast::Price(cost) => json!({ "cost": cost, "unit": "price" }),
        Forecast::Seconds(cost) => json!({ "cost": cost, "unit": "seconds" }),
        Forecast::Probes(cost) => json!({ "cost": cost, "unit": "probes" }),
    }
}
