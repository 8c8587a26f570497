//! The problem as the page's form states it. Its fields have the names of the flags.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::num::NonZeroU32;
use std::str::FromStr;

use costsect::{Cost, Feedback, Method, Objective, Solver, Verdict};
use costsect_input::{
    Candidates, Formulas, Message, Notation, Order, ProblemInput, Quantity, Role, TableOptions,
    parse_range, rounding_note,
};
use serde::{Deserialize, Serialize};

use super::notice::{COLUMN_FIELDS, Notice};
use crate::error::Result;
use crate::planning::Planned;
use crate::render::picture::page::{PageModel, ProblemSource};

/// A table has to fit in the address.
const MAX_TABLE_BYTES: usize = 300_000;
/// The flags that still apply once a table has been read, priced and written out again.
const FLAGS_BESIDE_A_TABLE: [&str; 5] =
    ["feedback", "objective", "max-failures", "method", "exact"];

type Checked<T> = std::result::Result<T, Notice>;

/// A solved problem, with the warnings that reading it gave.
pub struct Solved {
    pub model: PageModel,
    pub warnings: Vec<Notice>,
}

/// An absent field has its default.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form(BTreeMap<String, String>);

impl Form {
    /// The form that says what a command line says. A table comes as it was read.
    pub fn new(flags: BTreeMap<String, String>, table: Option<&ProblemInput>) -> Result<Form> {
        let mut form = Form(flags);
        if form.has("pay-hit") {
            form.set("feedback", "pay-hit");
        }
        if form.get("objective") == Some("average") {
            form.set("objective", "expected");
        }
        if let Some(input) = table {
            let (is_ordered, keeps_footer) = (form.has("order"), form.has("no-footer"));
            form.0.retain(|name, _| FLAGS_BESIDE_A_TABLE.contains(&name.as_str()));
            if is_ordered {
                form.set("order", "file");
            }
            if keeps_footer {
                form.set("footer", "no");
            }
            form.set("source", "table");
            form.set("table", table_text(input)?);
        } else if !form.has("range") {
            form.set("range", "10");
        }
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
            form.set("order", "file");
            form.set("footer", "no");
        }
        form
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.trim().is_empty())
    }

    fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn set(&mut self, name: &str, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    fn parsed<T: FromStr<Err: Display>>(&self, name: &'static str) -> Checked<Option<T>> {
        self.get(name)
            .map(|text| text.trim().parse().map_err(|why| Notice::about(name, why)))
            .transpose()
    }

    /// The choice that a field names, if it names one.
    fn choice<T: Copy>(&self, name: &'static str, choices: &[(&str, T)]) -> Checked<Option<T>> {
        let find = |text| {
            let found = choices.iter().find(|choice| choice.0 == text);
            found
                .map(|choice| choice.1)
                .ok_or_else(|| Notice::about(name, "there is no such choice"))
        };
        self.get(name).map(find).transpose()
    }

    /// The same, where the first choice is the default.
    fn chosen<T: Copy>(&self, name: &'static str, choices: &[(&str, T)]) -> Checked<T> {
        Ok(self.choice(name, choices)?.unwrap_or(choices[0].1))
    }

    /// `on_priced` is called between the reading and the solving.
    pub(super) fn solve(self, solver: Solver, on_priced: impl Fn()) -> Checked<Solved> {
        let methods = Vec::from_iter(Method::ALL.iter().map(|&method| (method.name(), method)));
        let solver = solver.method(self.chosen("method", &methods)?).exact(self.has("exact"));
        let mut messages = Vec::new();
        let (ProblemInput { problem, labels, unit }, source) = self.state(&mut messages)?;
        on_priced();
        let plan = solver.solve(&problem).map_err(|error| self.refusal(error.into()))?;
        let field = self.candidates_field();
        let model = PageModel::new(Planned { plan, labels, unit }, source)
            .map_err(|error| Notice::about(field, error))?;
        let warnings = messages.iter().map(|message| Notice::of_message(message, field));
        Ok(Solved {
            model,
            warnings: warnings.chain(rounding_note(unit).map(Notice::new)).collect(),
        })
    }

    fn state(&self, warnings: &mut Vec<Message>) -> Checked<(ProblemInput, ProblemSource)> {
        let formulas = Formulas {
            cost: self.parsed("cost")?,
            pass_cost: self.parsed("pass-cost")?,
            fail_cost: self.parsed("fail-cost")?,
            weight: self.parsed("weight")?,
            cumulative: self.has("cumulative"),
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
            Notice::about("max-failures", "give a whole number from 1 up, or leave this empty")
        })?;
        let max_failures = max_failures.map(NonZeroU32::get);

        let candidates = self.candidates(&formulas, warnings)?;
        let is_table = matches!(candidates, Candidates::Table(_));
        let input =
            ProblemInput::new(candidates, &formulas, feedback, objective, max_failures, warnings)
                .map_err(|error| self.refusal(error))?;
        Ok((input, ProblemSource { formulas, is_table, arguments: None }))
    }

    fn candidates(&self, formulas: &Formulas, warnings: &mut Vec<Message>) -> Checked<Candidates> {
        match (self.get("source").unwrap_or("range"), self.get("table")) {
            ("range", _) => match self.get("range") {
                Some(range) => parse_range(range.trim()).map_err(|why| Notice::about("range", why)),
                None => Err(Notice::about(
                    "range",
                    "give a number, such as 100, or a range, such as 5..20",
                )),
            }
            .map(Candidates::Range),
            (_, None) => {
                Err(Notice::about("table", "paste a table, with a row for each candidate"))
            }
            ("table", Some(text)) if text.len() > MAX_TABLE_BYTES => Err(Notice::about(
                "table",
                "a pasted table may have at most 300 kB: for a larger one, run costsect serve --costs FILE",
            )),
            (_, Some(text)) => self
                .table_options()?
                .parse("the table", text, Role::Prices, formulas, warnings)
                .map(|table| Candidates::Table(Box::new(table)))
                .map_err(|error| self.refusal(error)),
        }
    }

    fn table_options(&self) -> Checked<TableOptions> {
        let yes_or_no = [("yes", true), ("no", false)];
        let marks = [("point", Notation::Point), ("comma", Notation::Comma)];
        let mut options = TableOptions {
            has_header: self.choice("header", &yes_or_no)?,
            has_footer: self.choice("footer", &yes_or_no)?,
            order: self.choice("order", &[("file", Order::File), ("version", Order::Version)])?,
            separator: self.parsed("separator")?,
            decimal_mark: self.choice("decimal-mark", &marks)?,
            ..TableOptions::default()
        };
        for (role, field) in COLUMN_FIELDS {
            if let Some(column) = self.get(field) {
                options.set_column(role, column.trim().into());
            }
        }
        Ok(options)
    }

    fn candidates_field(&self) -> &'static str {
        if self.get("source").is_none_or(|source| source == "range") { "range" } else { "table" }
    }

    fn refusal(&self, error: costsect_input::Error) -> Notice {
        Notice::of_error(error, self.candidates_field())
    }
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
