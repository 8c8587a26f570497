use crate::{Cost, Problem, Result};
/// x
pub fn game_value(n: u64) -> Result<Cost> {
    Ok(Problem::game(1..=n)?.solve()?.cost())
}
/// The game's value for n = 1, 2, 3 and so on.
pub fn game_values() -> impl Iterator<Item = u128> {
    (1..).map_while(|n| game_value(n).ok()?.to_u128())
}
