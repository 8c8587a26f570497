//! What the methods that list every probe have in common.

mod lane;
mod minima;
mod row;
mod tabled;

pub(super) use lane::{Lane, Width, with_row};
pub(super) use minima::Minima;
pub(super) use row::Row;
pub(super) use tabled::{Tabled, Totals, Triangle, best_probe, cost};
