//! Turning values into whole numbers of a unit.

use ethnum::U256;

use crate::number::{Ratio, Value, count_of};
use crate::unit::Unit;

/// Below this, the error in a double is far smaller than what rounding takes away.
const SAFE_IN_A_DOUBLE: f64 = 1e14;

#[derive(Clone, Copy, Debug)]
pub enum Scale {
    /// Every value is a whole multiple of this.
    Exact(Ratio),
    /// Values are rounded to so many decimals. `root` squared is ten to that power, which by
    /// itself may be too large for a double.
    Rounded { decimals: i32, root: f64 },
}

impl Scale {
    pub fn rounded(decimals: i32) -> Scale {
        Scale::Rounded { decimals, root: libm::exp10(f64::from(decimals) / 2.0) }
    }

    /// How many units a value of zero or more is: at least one, unless it is zero.
    ///
    /// `None` if it should be exact and is not, which takes an overflow that no sample showed.
    #[inline(always)]
    pub fn count(self, value: Value) -> Option<u128> {
        match self {
            _ if value.sign().is_eq() => Some(0),
            Scale::Exact(measure) => {
                count_of(value.to_ratio()?, measure).map(|count| count as u128)
            }
            Scale::Rounded { decimals, root } => {
                let double = value.to_f64();
                let wide = || wide_count(value, decimals).unwrap_or((double * root * root) as u128);
                Some(self.round(double).map_or_else(wide, u128::from))
            }
        }
    }

    /// Whether a value is nearer to zero than to one unit.
    pub fn is_negligible(self, value: Value) -> bool {
        matches!(self, Scale::Rounded { root, .. } if value.to_f64() * root * root < 0.5)
    }

    /// [`Scale::count`] on a rounded scale, where a double is precise enough for it.
    #[inline]
    pub fn round(self, value: f64) -> Option<u64> {
        let Scale::Rounded { root, .. } = self else { return None };
        let count = value * root * root;
        (count < SAFE_IN_A_DOUBLE).then(|| ((count + 0.5) as i64).max((value > 0.0).into()) as u64)
    }

    /// The unit, for a scale of prices.
    pub fn unit(self, is_time: bool) -> Unit {
        match self {
            Scale::Exact(measure) => {
                Unit::new(*measure.numer() as u128, *measure.denom() as u128, is_time)
            }
            Scale::Rounded { decimals, .. } => {
                Unit::new(1, 10u128.pow(decimals as u32), is_time).rounded()
            }
        }
    }
}

/// Rounds a fraction without passing through a double.
fn wide_count(value: Value, decimals: i32) -> Option<u128> {
    let (numerator, denominator) = value.to_ratio()?.into_raw();
    let power = 10u128.checked_pow(decimals.try_into().ok()?)?;
    let (scaled, denominator) = (U256::from(numerator as u128) * power, denominator as u128);
    ((scaled + denominator / 2) / denominator).try_into().ok()
}
