//! The flags that price candidates by their position.

use costsect_input::{Formula, Formulas};

#[derive(Clone, Debug, clap::Args)]
pub struct FormulaArgs {
    /// The price of probing x, such as 1, 30+2*x, 90s or 'if(x%10==0, 1m, 1h)'
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    cost: Option<Formula>,

    /// The price of a probe that passes [default: --cost]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    pass_cost: Option<Formula>,

    /// The price of a probe that fails [default: --cost]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    fail_cost: Option<Formula>,

    /// How likely x is to be the answer, relative to the others [default: equal; commits, by their diffs]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    weight: Option<Formula>,

    /// A probe costs the sum of the prices up to it
    #[arg(long)]
    cumulative: bool,
}

impl FormulaArgs {
    pub fn formulas(&self) -> Formulas {
        let FormulaArgs { cost, pass_cost, fail_cost, weight, cumulative } = self.clone();
        Formulas { cost, pass_cost, fail_cost, weight, cumulative }
    }
}
