//! Hints about the search and its journal.

use costsect_search::hint::SearchHint;

pub fn words(hint: &SearchHint) -> String {
    match hint {
        SearchHint::Resume(journal) => {
            format!("go on with: {}", costsect_search::journal::resume_command(journal))
        }
    }
}
