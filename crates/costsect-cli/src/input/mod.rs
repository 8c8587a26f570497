//! From arguments and files to a problem.

mod formula;
mod number;
mod pricing;
mod stated;
mod table;

pub use self::{
    number::{Amount, parse_duration, parse_position, parse_range},
    pricing::{Formulas, Priced, report_rounding},
    stated::{Goal, ProblemArgs, Stated},
    table::{Amounts, Labels, Quantity, Role, Table, TableArgs},
};
