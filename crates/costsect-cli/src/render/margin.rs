//! How a plan's cost stands beside that of midpoint search.

use std::fmt;

use costsect::Cost;

/// Estimates that are closer than this share do not show which cost is the lower.
const NOISE: f64 = 0.01;

/// Written as the end of a sentence that starts with "The plan".
#[derive(Clone, Copy)]
pub struct Margin {
    pub plan: Cost,
    pub midpoint: Cost,
}

impl Margin {
    pub fn is_estimate(self) -> bool {
        self.plan.is_estimate() || self.midpoint.is_estimate()
    }

    pub fn is_loss(self) -> bool {
        self.plan > self.midpoint && !self.is_too_close_to_call()
    }

    fn is_too_close_to_call(self) -> bool {
        let (plan, midpoint) = (self.plan.to_f64(), self.midpoint.to_f64());
        self.is_estimate() && (plan - midpoint).abs() <= NOISE * midpoint
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match 100.0 * (1.0 - self.plan.to_f64() / self.midpoint.to_f64()) {
            _ if self.is_too_close_to_call() => f.write_str("pays about the same"),
            _ if self.is_loss() => f.write_str("pays more"),
            _ if self.plan == self.midpoint => f.write_str("saves nothing"),
            ..1.0 => f.write_str("saves under 1%"),
            99.0.. if self.plan.to_f64() > 0.0 => f.write_str("saves over 99%"),
            percent if self.is_estimate() => write!(f, "saves about {percent:.0}%"),
            percent if self.plan.is_upper_bound() => {
                write!(f, "saves at least {}%", percent.floor())
            }
            percent => write!(f, "saves {percent:.0}%"),
        }
    }
}
