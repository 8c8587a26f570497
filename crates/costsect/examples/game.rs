//! The guessing game: its value, and its plan played against one secret.

use costsect::{Error, Problem, Search, game_value};

fn main() -> Result<(), Error> {
    for n in [10, 100, 1_000_000_000_000_000_000] {
        println!("1 to {n} costs {}", game_value(n)?);
    }

    let mut search = Search::new(Problem::game(1..=100)?.solve()?);
    search.play_out(42)?;
    for round in search.rounds() {
        println!("guess {}: {}", round.probe(), round.verdict());
    }
    println!("finding 42 cost {}", search.spent());
    Ok(())
}
