//! Hints about which commits are searched.

use costsect_search::hint::HistoryHint;

pub fn words(hint: &HistoryHint) -> String {
    match hint {
        HistoryHint::NameEnds => {
            "give --good and --bad, or first mark a good and a bad commit with git bisect"
        }
        HistoryHint::SwapEnds => "swap --good and --bad, or give one --good to search for a fix",
        HistoryHint::Unshallow => "git fetch --unshallow brings in the rest",
        HistoryHint::StartAtTop => "start the search from the top of the checkout",
    }
    .into()
}
