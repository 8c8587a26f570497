//! The flags that name a table or a list, and say how to read it.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use costsect_input::{
    Encoding, Formulas, Message, Notation, Order, Role, Separator, SizeGuard, Table, TableOptions,
    check_oldest_first,
};

use crate::error::{CliError, Result};
use crate::hints;
use crate::terminal::{self, progress};

/// How to read a table, where it does not show that by itself.
#[derive(Clone, Debug, clap::Args)]
pub struct TableArgs {
    /// The column of labels, by heading or by number
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    label_column: Option<String>,

    /// The column of prices
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    cost_column: Option<String>,

    /// The column of prices for a pass
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    pass_cost_column: Option<String>,

    /// The column of prices for a failure
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    fail_cost_column: Option<String>,

    /// The column of prices for moving to a row, as for a build
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    setup_cost_column: Option<String>,

    /// The column of weights
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    weight_column: Option<String>,

    /// The first row is a header
    #[arg(long, overrides_with = "no_header", help_heading = "Table")]
    header: bool,

    /// The first row is a candidate, and no header or title
    #[arg(long, help_heading = "Table")]
    no_header: bool,

    /// The last row is a total or another summary
    #[arg(long, overrides_with = "no_footer", help_heading = "Table")]
    footer: bool,

    /// The last row is a candidate, even if it is called Total or Average
    #[arg(long, help_heading = "Table")]
    no_footer: bool,

    /// file keeps the rows as they are (default), and version sorts them by their labels
    #[arg(long, value_name = "ORDER", hide_possible_values = true, help_heading = "Table")]
    #[arg(value_parser = PossibleValuesParser::new(["file", "version"])
        .map(|order| if order == "version" { Order::Version } else { Order::File }))]
    order: Option<Order>,

    /// What stands between cells: a character, tab, space or none
    #[arg(long, value_name = "CHAR", help_heading = "Table")]
    separator: Option<Separator>,

    /// point for 1,234.5, or comma for 1.234,5
    #[arg(long, value_name = "MARK", hide_possible_values = true, help_heading = "Table")]
    #[arg(value_parser = PossibleValuesParser::new(["point", "comma"])
        .map(|mark| if mark == "comma" { Notation::Comma } else { Notation::Point }))]
    decimal_mark: Option<Notation>,

    /// The encoding of a file that is not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME", help_heading = "Table")]
    encoding: Option<Encoding>,

    /// The sheet of a workbook
    #[arg(long, value_name = "NAME", help_heading = "Table")]
    sheet: Option<String>,
}

/// The file that lists the candidates of a search.
#[derive(Clone, Debug, clap::Args)]
pub struct ListArgs {
    /// Search the rows of a table: a label, and perhaps a price. - is standard input
    #[arg(long, value_name = "FILE", help_heading = "Candidates")]
    costs: Option<PathBuf>,

    /// Search the lines of a file, each one whole, or the items of a JSON array
    #[arg(long, value_name = "FILE", conflicts_with = "costs", help_heading = "Candidates")]
    list: Option<PathBuf>,

    #[command(flatten)]
    pub table: TableArgs,
}

impl ListArgs {
    /// The file given with `--costs` or `--list`.
    pub fn file(&self) -> Option<&Path> {
        self.costs.as_deref().or(self.list.as_deref())
    }

    pub fn is_list(&self) -> bool {
        self.list.is_some()
    }

    /// The candidates, or `None` if neither flag is given. Unless the search `has_both_ends`, it
    /// runs down the rows.
    pub fn read(&self, formulas: &Formulas, has_both_ends: bool) -> Result<Option<Table>> {
        let Some(path) = self.file() else { return self.table.forbid().map(|()| None) };
        let role = if self.list.is_some() { Role::List } else { Role::Labels };
        let table = with_warnings(|warnings| {
            let table = self.table.read(path, role, formulas, warnings)?;
            warnings.extend(formulas.unused(&table.amounts));
            Ok(table)
        })?;
        if !has_both_ends && self.table.order.is_none() {
            check_oldest_first(&table.labels)?;
        }
        Ok(Some(table))
    }
}

impl TableArgs {
    pub fn options(&self) -> TableOptions {
        let args = self.clone();
        TableOptions {
            label_column: args.label_column,
            amount_columns: [
                args.cost_column,
                args.pass_cost_column,
                args.fail_cost_column,
                args.weight_column,
                args.setup_cost_column,
            ],
            has_header: (args.header || args.no_header).then_some(args.header),
            has_footer: (args.footer || args.no_footer).then_some(args.footer),
            order: args.order,
            separator: args.separator,
            decimal_mark: args.decimal_mark,
            encoding: args.encoding,
            sheet: args.sheet,
        }
    }

    /// Refuses these flags, for a command that was given no table.
    pub fn forbid(&self) -> Result<()> {
        if self.options() == TableOptions::default() {
            return Ok(());
        }
        Err(CliError::input(
            "--cost-column, --order and their like describe a table: give one with --costs FILE",
        ))
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(
        &self,
        path: &Path,
        role: Role,
        formulas: &Formulas,
        warnings: &mut Vec<Message>,
    ) -> Result<Table> {
        let options = self.options();
        let for_lists = TableOptions {
            has_header: self.no_header.then_some(false),
            has_footer: self.no_footer.then_some(false),
            order: self.order,
            encoding: self.encoding,
            ..TableOptions::default()
        };
        if role == Role::List && options != for_lists {
            return Err(CliError::input(
                "--list reads each line whole, with no header or columns: give a table with --costs",
            ));
        }
        let name = if path == "-" { "standard input".into() } else { path.to_string_lossy() };
        let read = |warnings| {
            let bytes = read_bytes(path)
                .map_err(|cause| Message { text: format!("{name}: {}", cause.text), ..cause })?;
            Ok(options.parse(&name, bytes, role, formulas, warnings)?)
        };
        if path == "-" && io::stdin().is_terminal() {
            terminal::note("type or paste the table, and end it with Ctrl-D");
            return read(warnings);
        }
        progress::during("Reading the table", || read(warnings))
    }
}

/// Prints the warnings that `read` leaves, even if it fails.
pub fn with_warnings<T>(read: impl FnOnce(&mut Vec<Message>) -> Result<T>) -> Result<T> {
    let mut warnings = Vec::new();
    let result = read(&mut warnings);
    warnings.iter().map(hints::input::message).for_each(terminal::warn);
    result
}

fn read_bytes(path: &Path) -> std::result::Result<Vec<u8>, Message> {
    let (mut source, size): (Box<dyn Read>, _) = if path == "-" {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        (Box::new(file), size)
    };
    let (mut guard, mut bytes) = (SizeGuard::new(size)?, Vec::new());
    bytes.try_reserve_exact(size as usize).map_err(|error| unreadable(error.into()))?;
    loop {
        let mut piece = source.by_ref().take(SizeGuard::PIECE as u64);
        if piece.read_to_end(&mut bytes).map_err(unreadable)? < SizeGuard::PIECE {
            return Ok(bytes);
        }
        guard.check(&bytes)?;
    }
}

fn unreadable(error: io::Error) -> Message {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file: check the path".into(),
        io::ErrorKind::IsADirectory => "this is a folder: name the table inside it".into(),
        _ => format!("cannot read it: {error}").into(),
    }
}
