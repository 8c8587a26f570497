//! The flags that name a table or a list, and say how to read it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use costsect_input::{Formulas, Notation, Order, Role, Separator, Table, TableOptions};

use crate::error::{CliError, Result};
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

    /// The column of weights
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    weight_column: Option<String>,

    /// The first row is a header
    #[arg(long, overrides_with = "no_header", help_heading = "Table")]
    header: bool,

    /// The first row is a candidate, and no header or title
    #[arg(long, help_heading = "Table")]
    no_header: bool,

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

    /// The candidates, or `None` if neither flag is given. `warnings` are for the caller to
    /// print, even after an error.
    pub fn read(&self, formulas: &Formulas, warnings: &mut Vec<String>) -> Result<Option<Table>> {
        let Some(path) = self.file() else { return self.table.forbid().map(|()| None) };
        let role = if self.list.is_some() { Role::List } else { Role::Labels };
        let table = self.table.read(path, role, formulas, warnings)?;
        warnings.extend(formulas.unused(&table.amounts));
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
            ],
            has_header: (args.header || args.no_header).then_some(args.header),
            keeps_footer: args.no_footer,
            order: args.order,
            separator: args.separator,
            decimal_mark: args.decimal_mark,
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
        warnings: &mut Vec<String>,
    ) -> Result<Table> {
        let options = self.options();
        let has_header = options.has_header.filter(|&has| !has);
        let for_lists = TableOptions { has_header, order: self.order, ..TableOptions::default() };
        if role == Role::List
            && (TableOptions { keeps_footer: false, ..self.options() }) != for_lists
        {
            return Err(CliError::input(
                "--list reads each line whole, with no header or columns: give a table with --costs",
            ));
        }
        let read = |warnings| Ok(options.read(path, role, formulas, warnings)?);
        if path == "-" && io::stdin().is_terminal() {
            terminal::note("type or paste the table, and end it with Ctrl-D");
            return read(warnings);
        }
        progress::during("Reading the table", || read(warnings))
    }
}
