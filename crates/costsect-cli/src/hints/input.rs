//! What is said of tables and formulas.

use costsect_input::{ColumnRole, Hint, Message, Quantity, Setting, listed, quoted};

/// The flag at fault, the text, and a line for each hint.
pub fn message(message: &Message) -> String {
    let flag = match message.about {
        Some(Setting::Formula(quantity)) => format!("{}: ", flag(quantity)),
        Some(Setting::Cumulative) => "--cumulative: ".into(),
        Some(Setting::MaxFailures) => "--max-failures: ".into(),
        None => String::new(),
    };
    let hints = message.hints.iter().map(|hint| format!("\nhint: {}", words(hint)));
    flag + &message.text + &hints.collect::<String>()
}

pub fn words(hint: &Hint) -> String {
    match hint {
        Hint::ChooseColumn { role, among } => {
            let flag = match role {
                ColumnRole::Label => "--label",
                ColumnRole::Amount(quantity) => flag(*quantity),
            };
            format!("{flag}-column names the column: {}", listed(among))
        }
        Hint::ChooseHeader => "--header says that the table has a header, and --no-header keeps every row".into(),
        Hint::ChooseFooter => "--footer skips such rows, and --no-footer keeps them".into(),
        Hint::ChooseOrder => "--order version sorts the rows as versions, and --order file keeps them as they are".into(),
        Hint::KeepOrder => "--order file keeps the rows as they are".into(),
        Hint::ChooseSeparator => "--separator space or --separator , splits each line, and --separator none keeps it whole".into(),
        Hint::ChooseDecimalMark => "give --decimal-mark point or --decimal-mark comma".into(),
        Hint::ChooseEncoding(name) => format!("if that is right, give --encoding {name}, or else save the file as UTF-8"),
        Hint::ChooseSheet(names) => format!("--sheet names the sheet: {}", listed(names.iter().map(|name| quoted(name)))),
        Hint::DropSheet => "drop --sheet".into(),
        Hint::ReadAsTable => "give a table with --costs".into(),
        Hint::ReadAsList => "--list takes each line whole".into(),
        Hint::GiveFormula(quantity) => format!("{} gives the {} of the rows without one", flag(*quantity), quantity.noun()),
        Hint::UseRange => "or give a range and --cost FORMULA".into(),
        Hint::UsePassFail => "add --feedback pass-fail".into(),
    }
}

fn flag(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::Cost => "--cost",
        Quantity::PassCost => "--pass-cost",
        Quantity::FailCost => "--fail-cost",
        Quantity::Weight => "--weight",
        Quantity::SetupCost => "--setup-cost",
    }
}
