//! The amounts that a candidate can have.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::column::Column;

/// A kind of amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// The price of a probe.
    Cost,
    /// The price of a probe that passes.
    PassCost,
    /// The price of a probe that fails.
    FailCost,
    /// How likely the candidate is to be the answer.
    Weight,
    /// The price of moving to the candidate, as for a build. A repeated probe does not pay it.
    SetupCost,
}

impl Quantity {
    /// Every quantity.
    pub const ALL: [Quantity; 5] = [
        Quantity::Cost,
        Quantity::PassCost,
        Quantity::FailCost,
        Quantity::Weight,
        Quantity::SetupCost,
    ];
    /// Those that price a probe itself.
    pub const PRICES: [Quantity; 3] = [Quantity::Cost, Quantity::PassCost, Quantity::FailCost];
    /// Those that share one unit.
    pub(crate) const COSTS: [Quantity; 4] =
        [Quantity::Cost, Quantity::PassCost, Quantity::FailCost, Quantity::SetupCost];

    /// Its own heading in a table.
    pub fn heading(self) -> &'static str {
        match self {
            Quantity::Cost => "cost",
            Quantity::PassCost => "pass_cost",
            Quantity::FailCost => "fail_cost",
            Quantity::Weight => "weight",
            Quantity::SetupCost => "setup_cost",
        }
    }

    /// What a sentence calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Quantity::Cost => "price",
            Quantity::PassCost => "price for a pass",
            Quantity::FailCost => "price for a failure",
            Quantity::Weight => "weight",
            Quantity::SetupCost => "setup price",
        }
    }

    /// Itself, and then what stands in where it is missing.
    pub(crate) fn with_fallback(self) -> &'static [Quantity] {
        match self {
            Quantity::Cost => &[Quantity::Cost],
            Quantity::PassCost => &[Quantity::PassCost, Quantity::Cost],
            Quantity::FailCost => &[Quantity::FailCost, Quantity::Cost],
            Quantity::Weight => &[Quantity::Weight],
            Quantity::SetupCost => &[Quantity::SetupCost],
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
    #[serde(skip_serializing_if = "Column::is_empty")]
    setup_cost: Column,
}

impl Amounts {
    /// Whether any of [`Quantity::PRICES`] was given.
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
            Quantity::SetupCost => &self.setup_cost,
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
            Quantity::SetupCost => &mut self.setup_cost,
        }
    }
}
