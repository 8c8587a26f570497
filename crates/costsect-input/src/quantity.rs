//! The four amounts that a candidate can have.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::column::Column;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Cost,
    PassCost,
    FailCost,
    Weight,
}

impl Quantity {
    pub const ALL: [Quantity; 4] =
        [Quantity::Cost, Quantity::PassCost, Quantity::FailCost, Quantity::Weight];
    pub const PRICES: [Quantity; 3] = [Quantity::Cost, Quantity::PassCost, Quantity::FailCost];

    /// The flag that gives it as a formula.
    pub fn flag(self) -> &'static str {
        ["--cost", "--pass-cost", "--fail-cost", "--weight"][self as usize]
    }

    /// Its own heading in a table.
    pub fn heading(self) -> &'static str {
        ["cost", "pass_cost", "fail_cost", "weight"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["price", "price for a pass", "price for a failure", "weight"][self as usize]
    }

    /// Itself, and then what stands in where it is missing.
    pub fn with_fallback(self) -> &'static [Quantity] {
        match self {
            Quantity::Cost => &[Quantity::Cost],
            Quantity::PassCost => &[Quantity::PassCost, Quantity::Cost],
            Quantity::FailCost => &[Quantity::FailCost, Quantity::Cost],
            Quantity::Weight => &[Quantity::Weight],
        }
    }
}

/// A column for each quantity. One that was not given is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Amounts {
    #[serde(skip_serializing_if = "Column::is_empty")]
    cost: Column,
    #[serde(skip_serializing_if = "Column::is_empty")]
    pass_cost: Column,
    #[serde(skip_serializing_if = "Column::is_empty")]
    fail_cost: Column,
    #[serde(skip_serializing_if = "Column::is_empty")]
    weight: Column,
}

impl Amounts {
    pub fn has_prices(&self) -> bool {
        Quantity::PRICES.iter().any(|&price| !self[price].is_empty())
    }

    /// These rows, counted from zero, in this order. `None` gives a row without amounts.
    pub fn select(&self, rows: impl Iterator<Item = Option<usize>> + Clone) -> Amounts {
        let mut selected = Amounts::default();
        for quantity in Quantity::ALL.into_iter().filter(|&given| !self[given].is_empty()) {
            selected[quantity] = rows.clone().map(|row| self[quantity].get(row?)).collect();
        }
        selected
    }
}

impl Index<Quantity> for Amounts {
    type Output = Column;

    fn index(&self, quantity: Quantity) -> &Column {
        match quantity {
            Quantity::Cost => &self.cost,
            Quantity::PassCost => &self.pass_cost,
            Quantity::FailCost => &self.fail_cost,
            Quantity::Weight => &self.weight,
        }
    }
}

impl IndexMut<Quantity> for Amounts {
    fn index_mut(&mut self, quantity: Quantity) -> &mut Column {
        match quantity {
            Quantity::Cost => &mut self.cost,
            Quantity::PassCost => &mut self.pass_cost,
            Quantity::FailCost => &mut self.fail_cost,
            Quantity::Weight => &mut self.weight,
        }
    }
}
