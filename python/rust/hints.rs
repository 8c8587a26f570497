//! The library's hints, in terms of Python's arguments.

use costsect_bisect::Role;
use costsect_search::hint::SearchHint;
use costsect_search::{Hint, Level, Message, Sink};

/// A sink that prints nothing, since a result holds its own warnings.
pub struct Wording;

impl Sink for Wording {
    fn message(&self, _level: Level, _message: &Message) {}

    fn describe(&self, message: &Message) -> String {
        let hints = Vec::from_iter(message.hints.iter().filter_map(words));
        let text = message.text.replace('\n', ". ");
        if hints.is_empty() { text } else { format!("{text}: {}", hints.join(", or ")) }
    }
}

/// Most hints are about commands, repositories and logs, of which Python has none.
fn words(hint: &Hint) -> Option<&'static str> {
    let Hint::Search(hint) = hint else { return None };
    Some(match hint {
        SearchHint::Withdraw(_) => "withdraw the verdict that is wrong",
        SearchHint::GoOnAsFlaky(_) => "search with flaky=True",
        SearchHint::TrustEnds(_) => "pass check_ends=False to take it on trust",
        SearchHint::FixAndResume(_) => "fix that, and search again",
        SearchHint::OtherEnd(Role::Good) => "check the test, or name another good commit",
        SearchHint::OtherEnd(Role::Bad) => "check the test",
        SearchHint::OtherEnd(Role::MergeBase) => "name a good commit from before it",
        SearchHint::StopOtherSearch { .. } => "close the one that has it open",
        _ => return None,
    })
}
