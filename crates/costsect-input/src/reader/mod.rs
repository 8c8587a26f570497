//! Tables with a row for each candidate, as people save them.
//!
//! A file in any [format] becomes [rows](row::Rows), the first of which show the
//! [layout](layout::Layout), and one pass over the [body] fills the columns.
//!
//! A guess about which rows are the candidates, their labels or their order could change the
//! answer, so it is refused unless it is certain. What is left over gets a warning.

mod body;
mod decimal_mark;
mod footer;
mod format;
mod guard;
mod layout;
mod limits;
mod options;
mod order;
mod row;
#[cfg(test)]
mod tests;
mod text;
mod version;

pub use guard::SizeGuard;
use layout::Layout;
use options::{Context, Parsed};
pub use options::{Encoding, Order, Role, Separator, TableOptions};
pub use order::check_oldest_first;

use crate::error::{Message, Result};
use crate::pricing::Formulas;
use crate::table::Table;

impl TableOptions {
    /// Reads the contents of a file. Errors and warnings call it `name`.
    ///
    /// A cell may be empty if one of `formulas` stands in for it.
    pub fn parse(
        &self,
        name: &str,
        bytes: impl Into<Vec<u8>>,
        role: Role,
        formulas: &Formulas,
        warnings: &mut Vec<Message>,
    ) -> Result<Table> {
        let mut context = Context::new(self, role, formulas);
        let table = read(bytes.into(), &mut context);
        warnings.extend(context.warnings.into_iter().map(|warning| warning.at(name)));
        Ok(table.map_err(|cause| cause.at(name))?)
    }
}

fn read(bytes: Vec<u8>, context: &mut Context) -> Parsed<Table> {
    let mut table = if context.role == Role::List {
        let labels = format::list(&text::decode(bytes, context)?)?;
        Table { row_count: labels.len(), labels, ..Table::default() }
    } else {
        let rows = format::open(bytes, context)?;
        let layout = Layout::of(&*rows, context)?;
        layout.map(|layout| body::read(&*rows, &layout, context)).transpose()?.unwrap_or_default()
    };
    if table.row_count == 0 && context.role != Role::Commits {
        return Err("the table has no rows: give a row for each candidate".into());
    }
    text::check_labels(&table.labels, context)?;
    if context.is_test_report && context.role == Role::Labels {
        format::merge_repeated_tests(&mut table);
    }
    order::apply(&mut table, context).map(|()| table)
}
