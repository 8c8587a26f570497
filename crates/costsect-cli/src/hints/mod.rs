//! The library's hints, in terms of this program's flags and commands.

mod checkout;
mod history;
pub mod input;
mod probe;
mod runner;
mod search;

use costsect_search::{Hint, Message};
pub use search::resume_command;

/// The text, and a line for each hint.
pub fn message(message: &Message) -> String {
    let hints = message.hints.iter().map(|hint| format!("\nhint: {}", words(hint)));
    message.text.clone() + &hints.collect::<String>()
}

pub fn words(hint: &Hint) -> String {
    match hint {
        Hint::Search(hint) => search::words(hint),
        Hint::History(hint) => history::words(hint),
        Hint::Checkout(hint) => checkout::words(hint),
        Hint::Probe(hint) => probe::words(hint),
        Hint::Runner(hint) => runner::words(hint),
    }
}
