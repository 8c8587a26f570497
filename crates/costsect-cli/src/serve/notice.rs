//! Errors and warnings in the form's terms: the field that they are about, and buttons that settle
//! them. The command line words the same hints as flags.

use std::fmt::Display;

use costsect_input::{ColumnName, ColumnRole, Hint, Message, Quantity, Setting};
use serde::Serialize;

/// An error or a warning for the page to show.
#[derive(Clone, Serialize)]
pub struct Notice {
    message: String,
    /// The field of the form that caused it, if any.
    field: Option<&'static str>,
    offers: Vec<Offer>,
}

/// Values for one field, each of which would settle a notice.
#[derive(Clone, Serialize)]
struct Offer {
    field: &'static str,
    /// The text before the buttons.
    lead: String,
    /// Each value, with the text of its button.
    values: Vec<(String, String)>,
}

/// The field that names the column for each role.
pub const COLUMN_FIELDS: [(ColumnRole, &str); 5] = [
    (ColumnRole::Label, "label-column"),
    (ColumnRole::Amount(Quantity::Cost), "cost-column"),
    (ColumnRole::Amount(Quantity::PassCost), "pass-cost-column"),
    (ColumnRole::Amount(Quantity::FailCost), "fail-cost-column"),
    (ColumnRole::Amount(Quantity::Weight), "weight-column"),
];

impl Notice {
    /// One that no field caused.
    pub fn new(message: impl Display) -> Notice {
        Notice { message: message.to_string(), field: None, offers: Vec::new() }
    }

    pub fn about(field: &'static str, message: impl Display) -> Notice {
        // Further lines repeat a formula and point into it, which the first line does in words.
        let message = message.to_string().lines().next().unwrap_or_default().into();
        Notice { message, field: Some(field), offers: Vec::new() }
    }

    /// `candidates` is the field that states them, which is at fault if no other is.
    pub fn of_message(message: &Message, candidates: &'static str) -> Notice {
        let field = match message.about {
            Some(Setting::Formula(quantity)) => formula_field(quantity).unwrap_or(candidates),
            Some(Setting::Cumulative) => "cumulative",
            Some(Setting::MaxFailures) => "max-failures",
            None => candidates,
        };
        let offers = message.hints.iter().filter_map(offer).collect();
        Notice { offers, ..Notice::about(field, &message.text) }
    }

    pub fn of_error(error: costsect_input::Error, candidates: &'static str) -> Notice {
        use costsect::Error::{NoWeight, NotExact, TooLarge, Unsuited, WeightsTooLarge};
        let error = match error {
            costsect_input::Error::Invalid(it) => return Notice::of_message(&it, candidates),
            costsect_input::Error::Solver(error) => error,
        };
        let field = match error {
            TooLarge { .. } | Unsuited { .. } => "method",
            NotExact { .. } => "exact",
            NoWeight | WeightsTooLarge if candidates == "range" => "weight",
            _ => candidates,
        };
        Notice::about(field, error)
    }
}

fn formula_field(quantity: Quantity) -> Option<&'static str> {
    match quantity {
        Quantity::Cost => Some("cost"),
        Quantity::PassCost => Some("pass-cost"),
        Quantity::FailCost => Some("fail-cost"),
        Quantity::Weight => Some("weight"),
        Quantity::SetupCost => None,
    }
}

fn offer(hint: &Hint) -> Option<Offer> {
    let (field, lead, values): (_, _, &[(&str, &str)]) = match hint {
        Hint::ChooseColumn { role, among } => return column_offer(*role, among),
        Hint::ChooseHeader => {
            ("header", "The first row is", &[("yes", "a header"), ("no", "a candidate")])
        }
        Hint::ChooseFooter => {
            ("footer", "The last row is", &[("yes", "a summary"), ("no", "a candidate")])
        }
        Hint::ChooseOrder => {
            ("order", "Order the rows", &[("version", "as versions"), ("file", "as pasted")])
        }
        Hint::KeepOrder => ("order", "Order the rows", &[("file", "as pasted")]),
        Hint::ChooseSeparator => (
            "separator",
            "Split each line",
            &[("space", "at spaces"), (",", "at commas"), ("none", "nowhere")],
        ),
        Hint::ReadAsList => ("separator", "Split each line", &[("none", "nowhere")]),
        Hint::ChooseDecimalMark => {
            ("decimal-mark", "Numbers look like", &[("point", "1,234.5"), ("comma", "1.234,5")])
        }
        Hint::GiveFormula(quantity) => {
            (formula_field(*quantity)?, "Where a row has none, take", &[("1", "1")])
        }
        Hint::UseRange => ("source", "Search", &[("range", "a range instead")]),
        Hint::UsePassFail => ("feedback", "Make the answers", &[("pass-fail", "pass or fail")]),
        // These are about files, and the form holds text.
        Hint::ChooseEncoding(_) | Hint::ChooseSheet(_) | Hint::DropSheet | Hint::ReadAsTable => {
            return None;
        }
    };
    let values = values.iter().map(|&(value, text)| (value.into(), text.into())).collect();
    Some(Offer { field, lead: lead.into(), values })
}

fn column_offer(role: ColumnRole, among: &[ColumnName]) -> Option<Offer> {
    let (_, field) = COLUMN_FIELDS.into_iter().find(|&(other, _)| other == role)?;
    let noun = match role {
        ColumnRole::Label => "label",
        ColumnRole::Amount(quantity) => quantity.noun(),
    };
    let value = |column: &ColumnName| (column.number.to_string(), format!("column {column}"));
    Some(Offer {
        field,
        lead: format!("The {noun} is in"),
        values: among.iter().map(value).collect(),
    })
}
