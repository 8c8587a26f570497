//! Costs in the user's own unit.

use costsect::Cost;
use serde_json::Value;

/// What one of the library's whole price units stands for: `10^-decimals`, of seconds or of
/// nothing in particular.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unit {
    pub decimals: u32,
    pub is_time: bool,
}

impl Unit {
    /// The cost in the user's unit, for charts and ratios.
    pub fn to_f64(self, cost: Cost) -> f64 {
        cost.to_f64() / 10f64.powi(self.decimals as i32)
    }

    /// The cost for a person: `16`, `9.8`, `1h 30m`. Exact when whole, and never grouped.
    pub fn text(self, cost: Cost) -> String {
        if self.decimals == 0 && cost.to_u128().is_some() {
            cost.to_string()
        } else {
            self.to_f64(cost).to_string()
        }
    }

    /// The cost for a program. Durations are in seconds.
    pub fn json(self, cost: Cost) -> Value {
        match cost.to_u128() {
            Some(whole) if self.decimals == 0 => json_whole(whole),
            _ => self.to_f64(cost).into(),
        }
    }
}

/// A number, or a decimal string where a reader might round it.
pub fn json_whole(whole: impl Into<u128>) -> Value {
    match whole.into() {
        small if small <= 1 << 53 => (small as u64).into(),
        large => large.to_string().into(),
    }
}
