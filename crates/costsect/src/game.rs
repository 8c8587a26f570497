//! The guessing game in one call.

use crate::solve::Sequence;
use crate::{Cost, Problem, Result};

/// The least money that guarantees a win, when a number is picked from 1 to `n` and a wrong guess
/// `x` costs `x`. For the strategy too, solve [`Problem::game`].
///
/// ```
/// assert_eq!(costsect::game_value(10)?, 16);
/// assert_eq!(costsect::game_value(10u64.pow(18))?, 53_960_757_718_747_709_498);
/// # Ok::<(), costsect::Error>(())
/// ```
///
/// # Errors
///
/// If `n` is zero, or above [`Problem::MAX_POSITION`].
pub fn game_value(n: u64) -> Result<Cost> {
    Ok(Problem::game(1..=n)?.solve()?.cost())
}

/// The [game's value](game_value) for n = 1, 2, 3 and so on. Each term builds on those before it,
/// so this is far faster than solving each game apart.
///
/// ```
/// let values: Vec<u128> = costsect::game_values().take(5).collect();
/// assert_eq!(values, [0, 1, 2, 4, 6]);
/// ```
pub fn game_values() -> impl Iterator<Item = u128> {
    Sequence::new()
}
