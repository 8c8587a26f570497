//! A problem as the user wrote it, from which the page states its rule.

use costsect_input::{Formula, Formulas};

#[derive(Default)]
pub struct ProblemSource {
    pub formulas: Formulas,
    pub is_table: bool,
    /// The problem's arguments, ready for a shell. A live page has none, and needs none.
    pub arguments: Option<String>,
}

/// One price of the rule.
pub struct Clause {
    /// What a probe has to do to cost this, if it matters.
    pub outcome: Option<&'static str>,
    /// Absent if only the table can give the price.
    pub formula: Option<String>,
}

impl ProblemSource {
    pub fn prices(&self) -> Vec<Clause> {
        let Formulas { cost, pass_cost, fail_cost, .. } = &self.formulas;
        let clause = |outcome, own: &Option<Formula>| {
            let formula = own.as_ref().or(cost.as_ref()).cloned().map(String::from);
            Clause { outcome, formula: formula.or_else(|| (!self.is_table).then(|| "x".into())) }
        };
        match pass_cost.is_some() || fail_cost.is_some() {
            true => vec![clause(Some("passes"), pass_cost), clause(Some("fails"), fail_cost)],
            false => vec![clause(None, cost)],
        }
    }

    pub fn weight(&self) -> Option<String> {
        self.formulas.weight.clone().map(String::from)
    }

    /// The whole command line that runs another command on the same problem.
    pub fn command(&self, name: &str) -> Option<String> {
        Some(format!("costsect {name} {}", self.arguments.as_ref()?))
    }
}
