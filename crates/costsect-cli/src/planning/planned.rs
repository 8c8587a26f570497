//! A plan, with what it takes to show it.

use costsect::{Cost, Guarantee, Objective, Plan};
use costsect_input::{Labels, Unit, json_whole};
use serde_json::{Map, Value};

pub struct Planned {
    pub plan: Plan,
    pub labels: Labels,
    pub unit: Unit,
}

impl Planned {
    pub fn is_optimal(&self) -> bool {
        self.plan.guarantee() == Guarantee::Optimal
    }

    /// Whether the cost is from a sample that the lower bound shows to be clearly too low.
    pub fn is_underestimated(&self) -> bool {
        let is_above = |bound: Cost| 0.98 * bound.to_f64() > self.plan.cost().to_f64();
        self.plan.lower_bound().is_some_and(is_above)
    }

    /// How close an approximate plan is to the cheapest, as in "within 1.3% of the best".
    pub fn gap(&self) -> Option<String> {
        let (cost, bound) = (self.plan.cost(), self.plan.lower_bound()?);
        if cost == bound {
            return Some("as good as the best".into());
        } else if self.is_underestimated() {
            return None;
        }
        let percent = 100.0 * (cost.to_f64() / bound.to_f64() - 1.0);
        // Rounded up, so that the claim stays true.
        let (about, steps) = match percent {
            _ if cost.is_estimate() => ("about ", 1.0),
            ..1.0 => ("", 100.0),
            _ => ("", 10.0),
        };
        let percent = (percent * steps).ceil().max(1.0) / steps;
        (bound > Cost::ZERO).then(|| format!("within {about}{percent}% of the best"))
    }

    /// The fields that open the JSON of every planning command.
    pub fn json_head(&self) -> Map<String, Value> {
        let Planned { plan, labels, unit } = self;
        let on_average = plan.problem().objective() == Objective::Expected;
        let first_label = plan.first_probe().and_then(|probe| labels.get(probe));
        let fields = [
            ("cost", Some(unit.json(plan.cost()))),
            ("first_probe", Some(plan.first_probe().map(json_whole).into())),
            ("first_probe_label", first_label.map(Value::from)),
            ("objective", Some(if on_average { "expected" } else { "worst" }.into())),
            ("method", Some(plan.method().name().into())),
            ("guarantee", Some(if self.is_optimal() { "optimal" } else { "approximate" }.into())),
            ("lower_bound", plan.lower_bound().map(|bound| unit.json(bound))),
            ("precision", unit.precision().map(Value::from)),
            ("estimated", plan.cost().is_estimate().then_some(true.into())),
            ("upper_bound", plan.cost().is_upper_bound().then_some(true.into())),
            ("max_failures", plan.problem().max_failures().map(Value::from)),
        ];
        fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
    }
}
