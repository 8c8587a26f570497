//! The problem as the page's form states it. Its fields have the names of the flags.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::num::NonZeroU32;
use std::str::FromStr;

use costsect::{Cost, Feedback, Method, Objective, Solver, Verdict};
use costsect_input::{
    Candidates, Formulas, Message, ProblemInput, Quantity, Role, TableOptions, parse_range,
    rounding_note,
};
use serde::{Deserialize, Serialize};

use super::message::Refusal;
use crate::error::{CliError, Result};
use crate::planning::Planned;
use crate::render::picture::page::{PageModel, ProblemSource};

/// A table has to fit in the address.
const MAX_TABLE_BYTES: usize = 300_000;
/// The fields that a message of the command line can name, as `--cost`.
const FLAGS: [&str; 8] =
    ["cost", "pass-cost", "fail-cost", "weight", "cumulative", "max-failures", "method", "exact"];

type Checked<T> = std::result::Result<T, Refusal>;

/// An absent field has its default.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form(BTreeMap<String, String>);

impl Form {
    /// The form that says what a command line says. A table comes as it was read.
    pub fn new(flags: BTreeMap<String, String>, table: Option<&ProblemInput>) -> Result<Form> {
        let mut form = Form(flags);
        if form.get("pay-hit").is_some() {
            form.set("feedback", "pay-hit");
        }
        if form.get("objective") == Some("average") {
            form.set("objective", "expected");
        }
        if let Some(input) = table {
            form.0.retain(|name, _| !FLAGS[..5].contains(&name.as_str()));
            form.set("source", "table");
            form.set("table", table_text(input)?);
        } else if form.get("range").is_none() {
            form.set("range", "10");
        }
        form.0.retain(|name, _| name != "costs" && name != "list");
        Ok(form)
    }

    /// Takes out a table that is too large for the form. The server keeps it instead.
    pub(super) fn keep_large_table(&mut self) -> Option<String> {
        self.get("table").filter(|table| table.len() > MAX_TABLE_BYTES)?;
        self.set("source", "kept");
        self.0.remove("table")
    }

    pub(super) fn with_kept_table(&self, table: Option<&str>) -> Form {
        let mut form = self.clone();
        if self.get("source") == Some("kept") {
            form.set("table", table.unwrap_or_default());
        }
        form
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.trim().is_empty())
    }

    fn set(&mut self, name: &str, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    fn parsed<T: FromStr<Err: Display>>(&self, name: &'static str) -> Checked<Option<T>> {
        self.get(name).map(|text| text.trim().parse().map_err(|why| blame(name, why))).transpose()
    }

    /// The choice that a field names, or else the first.
    fn chosen<T: Copy>(&self, name: &'static str, choices: &[(&str, T)]) -> Checked<T> {
        let said = self.get(name).unwrap_or(choices[0].0);
        let found = choices.iter().find(|choice| choice.0 == said);
        found.map(|choice| choice.1).ok_or_else(|| blame(name, "there is no such choice"))
    }

    /// `on_priced` is called between the reading and the solving.
    pub(super) fn solve(self, solver: Solver, on_priced: impl Fn()) -> Checked<PageModel> {
        let methods = Vec::from_iter(Method::ALL.iter().map(|&method| (method.name(), method)));
        let solver = solver.method(self.chosen("method", &methods)?);
        let solver = solver.exact(self.get("exact").is_some());
        let (ProblemInput { problem, labels, unit }, source) = self.state()?;
        on_priced();
        let plan = solver.solve(&problem).map_err(|error| self.attribute(error.into()))?;
        PageModel::new(Planned { plan, labels, unit }, source).map_err(|it| self.attribute(it))
    }

    fn state(&self) -> Checked<(ProblemInput, ProblemSource)> {
        let formulas = Formulas {
            cost: self.parsed("cost")?,
            pass_cost: self.parsed("pass-cost")?,
            fail_cost: self.parsed("fail-cost")?,
            weight: self.parsed("weight")?,
            cumulative: self.get("cumulative").is_some(),
        };
        let feedbacks = [
            ("higher-lower", Feedback::HigherLower),
            ("pay-hit", Feedback::PayHit),
            ("pass-fail", Feedback::PassFail),
        ];
        let feedback = self.chosen("feedback", &feedbacks)?;
        let objectives = [("worst", Objective::Worst), ("expected", Objective::Expected)];
        let objective = self.chosen("objective", &objectives)?;
        let max_failures = self.parsed("max-failures").map_err(|_| {
            blame("max-failures", "give a whole number from 1 up, or leave this empty")
        })?;
        let max_failures = max_failures.map(NonZeroU32::get);

        let mut warnings = Vec::new();
        let candidates = self.candidates(&formulas, &mut warnings)?;
        let is_table = matches!(candidates, Candidates::Table(_));
        let input = ProblemInput::new(
            candidates,
            &formulas,
            feedback,
            objective,
            max_failures,
            &mut warnings,
        )
        .map_err(|error| self.attribute(error.into()))?;
        let warnings =
            warnings.iter().map(ToString::to_string).chain(rounding_note(input.unit)).collect();
        Ok((input, ProblemSource { formulas, is_table, warnings, arguments: None }))
    }

    fn candidates(&self, formulas: &Formulas, warnings: &mut Vec<Message>) -> Checked<Candidates> {
        match (self.get("source").unwrap_or("range"), self.get("table")) {
            ("range", _) => match self.get("range") {
                Some(range) => parse_range(range.trim()).map_err(|why| blame("range", why)),
                None => {
                    Err(blame("range", "give a number, such as 100, or a range, such as 5..20"))
                }
            }
            .map(Candidates::Range),
            (_, None) => Err(blame("table", "paste a table, with a row for each candidate")),
            ("table", Some(text)) if text.len() > MAX_TABLE_BYTES => Err(blame(
                "table",
                "the address holds at most 300 kB of a table: start the server with --costs FILE",
            )),
            (_, Some(text)) => TableOptions::default()
                .parse("the table", text, Role::Prices, formulas, warnings)
                .map(|table| Candidates::Table(Box::new(table)))
                .map_err(|error| blame("table", error)),
        }
    }

    /// Blames the field that a message names first, or else the candidates.
    fn attribute(&self, error: CliError) -> Refusal {
        let message = error.to_string();
        let is_in_flag = |c: char| c == '-' || c.is_ascii_lowercase();
        let mut flags = message.split(|c| !is_in_flag(c)).filter_map(|it| it.strip_prefix("--"));
        let named = flags.find_map(|flag| FLAGS.into_iter().find(|&field| field == flag));
        let is_range = self.get("source").is_none_or(|source| source == "range");
        let is_about_weights = self.get("weight").is_some() && message.contains("weight");
        let named = named.or(is_about_weights.then_some("weight"));
        let field = named.unwrap_or(if is_range { "range" } else { "table" });
        blame(field, message.strip_prefix(&format!("--{field}: ")).unwrap_or(&message))
    }
}

fn blame(field: &'static str, why: impl Display) -> Refusal {
    // Further lines repeat a formula and point into it, which the first line does in words.
    let message = why.to_string().lines().next().unwrap_or_default().into();
    Refusal { message, field: Some(field) }
}

/// A problem's rows as plain CSV, whatever the file and the flags that they came from.
fn table_text(ProblemInput { problem, labels, unit }: &ProblemInput) -> Result<String> {
    let is_pass_fail = problem.feedback() == Feedback::PassFail;
    let verdicts = if is_pass_fail { [Verdict::Pass, Verdict::Fail] } else { [Verdict::Lower; 2] };
    let mut rows = Vec::new();
    for row in problem.candidates() {
        // The last row of a pass-fail table is never probed, and so has no price.
        let prices = verdicts.map(|verdict| problem.price(row, verdict).unwrap_or(Cost::ZERO));
        rows.push((prices, problem.weight(row)?));
    }
    let has_two_prices = rows.iter().any(|([pass, fail], _)| pass != fail);
    let has_weights = rows.iter().any(|&(_, weight)| weight != rows[0].1);
    let is_shown = [!labels.is_empty(), true, has_two_prices, has_weights];

    let mut text = String::new();
    let mut write_row = |cells: [&str; 4]| {
        let shown = cells.into_iter().zip(is_shown).filter_map(|(cell, is)| is.then_some(cell));
        let _ = writeln!(text, "{}", Vec::from_iter(shown).join(","));
    };
    let first_price = if has_two_prices { Quantity::PassCost } else { Quantity::Cost };
    write_row(["label", first_price.heading(), Quantity::FailCost.heading(), "weight"]);
    for (row, (prices, weight)) in (1..).zip(rows) {
        let label = format!("\"{}\"", labels.get(row).unwrap_or_default().replace('"', "\"\""));
        let [pass, fail] = prices.map(|it| unit.plain(it) + if unit.is_time() { "s" } else { "" });
        write_row([&label, &pass, &fail, &weight.to_string()]);
    }
    Ok(text)
}
