//! Tables with a row for each candidate, as people save them.
//!
//! A file in any [format] becomes [rows](row::Rows), the first of which show the
//! [layout](layout::Layout), and one pass over the [body] fills the columns.

mod body;
mod file;
mod footer;
mod format;
mod layout;
mod marks;
mod options;
mod order;
mod row;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::labels::Labels;
use super::pricing::Formulas;
use super::quantity::Amounts;
use crate::error::{Error, Result};
use layout::Layout;
pub use options::{Order, Role, Separator, TableOptions};
use options::{Read, Reading};

#[derive(Debug, Default)]
pub struct Table {
    pub row_count: usize,
    pub labels: Labels,
    pub amounts: Amounts,
}

impl TableOptions {
    /// Reads a file, or standard input for `-`.
    pub fn read(
        &self,
        path: &Path,
        role: Role,
        formulas: &Formulas,
        warnings: &mut Vec<String>,
    ) -> Result<Table> {
        let name = if path == "-" { "standard input".into() } else { path.to_string_lossy() };
        let bytes = file::read(path, format::has_a_row_per_line)
            .map_err(|cause| Error::new(format!("{name}: {cause}")))?;
        self.parse(&name, bytes, role, formulas, warnings)
    }

    /// Reads the contents of a file. Errors and warnings call it `name`.
    pub fn parse(
        &self,
        name: &str,
        bytes: impl Into<Vec<u8>>,
        role: Role,
        formulas: &Formulas,
        warnings: &mut Vec<String>,
    ) -> Result<Table> {
        let mut reading = Reading { options: self, role, formulas, warnings: Vec::new() };
        let table = read(bytes.into(), &mut reading);
        warnings.extend(reading.warnings.iter().map(|warning| format!("{name}: {warning}")));
        table.map_err(|cause| Error::new(format!("{name}: {cause}")))
    }
}

fn read(bytes: Vec<u8>, reading: &mut Reading) -> Read<Table> {
    let mut table = if reading.role == Role::List {
        let labels = format::list(&file::decode(bytes, reading)?)?;
        Table { row_count: labels.len(), labels, ..Table::default() }
    } else {
        let rows = format::open(bytes, reading)?;
        let layout = Layout::of(&*rows, reading)?;
        layout.map(|layout| body::read(&*rows, &layout, reading)).transpose()?.unwrap_or_default()
    };
    if table.row_count == 0 && reading.role != Role::Commits {
        return Err("the table has no rows: give a row for each candidate".into());
    }
    order::apply(&mut table, reading).map(|()| table)
}
