//! Tables as people save them, and what is read of them.

mod columns;
mod forms;
mod guesses;
mod order;
mod refusals;
mod structured;
mod workbooks;

use costsect::{Feedback, Objective, Verdict};
use costsect_input::{
    Candidates, ColumnRole, Error, Formulas, Message, ProblemInput, Quantity, Role, Table,
    TableOptions,
};

/// A file, and how it is to be read.
struct Case {
    bytes: Vec<u8>,
    role: Role,
    options: TableOptions,
    formulas: Formulas,
}

fn plan(table: impl AsRef<[u8]>) -> Case {
    let (options, formulas) = (TableOptions::default(), Formulas::default());
    Case { bytes: table.as_ref().into(), role: Role::Prices, options, formulas }
}

fn search(table: impl AsRef<[u8]>) -> Case {
    Case { role: Role::Labels, ..plan(table) }
}

fn list(lines: impl AsRef<[u8]>) -> Case {
    Case { role: Role::List, ..plan(lines) }
}

impl Case {
    fn with(mut self, change: impl FnOnce(&mut TableOptions)) -> Case {
        change(&mut self.options);
        self
    }

    fn cost_column(self, name: &str) -> Case {
        self.with(|it| it.set_column(ColumnRole::Amount(Quantity::Cost), name.into()))
    }

    fn label_column(self, name: &str) -> Case {
        self.with(|it| it.set_column(ColumnRole::Label, name.into()))
    }

    fn cost(mut self, formula: &str) -> Case {
        self.formulas.cost = Some(formula.parse().unwrap());
        self
    }

    fn parse(&self, warnings: &mut Vec<Message>) -> Result<Table, Error> {
        self.options.parse("the file", &*self.bytes, self.role, &self.formulas, warnings)
    }

    fn price(&self, warnings: &mut Vec<Message>) -> Result<ProblemInput, Error> {
        let rows = Candidates::Table(Box::new(self.parse(warnings)?));
        ProblemInput::new(rows, &self.formulas, Feedback::PayHit, Objective::Worst, None, warnings)
    }

    /// Each row as `label=price`, and the warnings.
    #[track_caller]
    fn read(&self) -> (String, String) {
        let mut warnings = Vec::new();
        let ProblemInput { problem, labels, unit } = self.expect(self.price(&mut warnings));
        let row = |row| {
            let price = unit.plain(problem.price(row, Verdict::Hit).unwrap());
            format!("{}={price}", labels.get(row).unwrap_or_default())
        };
        (
            Vec::from_iter(problem.candidates().map(row)).join(" "),
            warnings.iter().map(text).collect(),
        )
    }

    #[track_caller]
    fn labels(&self) -> Vec<String> {
        self.expect(self.parse(&mut Vec::new())).labels.iter().map(String::from).collect()
    }

    #[track_caller]
    fn expect<T>(&self, result: Result<T, Error>) -> T {
        result.unwrap_or_else(|error| {
            panic!("{error}\n{:.400}", String::from_utf8_lossy(&self.bytes))
        })
    }

    /// Asserts a refusal whose text, or the name of one of whose hints, has each of `words`.
    #[track_caller]
    fn assert_refused(&self, words: &[&str]) {
        let Err(Error::Invalid(message)) = self.price(&mut Vec::new()) else {
            panic!("not refused: {:.400}", String::from_utf8_lossy(&self.bytes));
        };
        let message = text(&message);
        words.iter().for_each(|word| assert!(message.contains(word), "no {word:?} in: {message}"));
    }
}

fn text(message: &Message) -> String {
    format!("{message} {:?}\n", message.hints)
}

#[track_caller]
fn assert_read(table: impl AsRef<[u8]>, expected: &str) {
    let shown = String::from_utf8_lossy(table.as_ref());
    assert_eq!(plan(&table).read(), (expected.into(), String::new()), "{shown}");
}

#[track_caller]
fn assert_read_with_warning(table: impl AsRef<[u8]>, expected: &str, warning: &str) {
    let (rows, warnings) = plan(&table).read();
    assert_eq!(rows, expected, "{}", String::from_utf8_lossy(table.as_ref()));
    assert!(warnings.contains(warning), "no {warning:?} in: {warnings}");
}
