//! The order of the rows.

use super::options::{Context, Order, Parsed, Role};
use super::version::{first_word, is_version, rises, sorted_rows};
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;
use crate::labels::{Labels, hash};
use crate::table::Table;

/// How many rows are looked at to tell how they were sorted.
const SAMPLED_ROWS: usize = 10_000;

/// Sorts the rows if that was asked for, and otherwise refuses versions that are sorted as text.
pub fn apply(table: &mut Table, context: &mut Context) -> Parsed<()> {
    match context.options.order {
        Some(Order::Version) if table.labels.len() < table.row_count => {
            Err(Message::new("there are no labels to sort").hint(Hint::KeepOrder))
        }
        Some(Order::Version) => {
            let rows = sorted_rows(&Vec::from_iter(table.labels.iter()))?;
            table.amounts = table.amounts.select(rows.iter().map(|&row| Some(row)));
            table.labels = rows.iter().map(|&row| table.labels.at(row as u32 + 1)).collect();
            Ok(())
        }
        // Tests are reported in the order in which they ran.
        None if context.role != Role::Commits && !context.is_test_report => {
            check_not_text_order(&table.labels, context)
        }
        Some(Order::File) | None => Ok(()),
    }
}

/// Refuses versions or dates that are listed newest first. This is for a search that takes its
/// direction from the list, and not from two stated ends.
pub fn check_oldest_first(labels: &Labels) -> Result<(), Message> {
    // Plain numbers may well fall, as limits on memory do.
    let is_release = |word: &str| is_version(word) && word.parse::<u64>().is_err();
    let is_date =
        |word: &str| matches!(word.as_bytes(), [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _, ..]);
    let versions = sampled(labels, |word| is_release(word) || is_date(word));
    let (up, down): (Vec<bool>, _) = rises(&versions).into_iter().partition(|&rises| rises);
    match versions[..] {
        [first, .., last] if down.len() > up.len() => Err(Message::new(format_args!(
            "the rows run from {} down to {}, so the newest seems to come first, but a search \
                 takes the last row for the bad end",
            quoted(first),
            quoted(last)
        ))
        .hint(Hint::ChooseOrder)),
        _ => Ok(()),
    }
}

fn check_not_text_order(labels: &Labels, context: &mut Context) -> Parsed<()> {
    let versions = sampled(labels, is_version);
    let pairs = || versions.windows(2).map(|pair| (pair[0], pair[1]));
    let is_rising = 2 * pairs().filter(|(a, b)| a < b).count() >= pairs().len();
    let against_text = pairs().filter(|(a, b)| (a < b) != is_rising).count();
    let steps = pairs().zip(rises(&versions));
    let against =
        Vec::from_iter(steps.filter(|&(_, rises)| rises != is_rising).map(|(pair, _)| pair));
    // A locale's order of text differs from that of the bytes here and there.
    let is_text = 10 * against_text <= pairs().len() && against_text < against.len();
    let is_mixed = is_rising || against.len() < pairs().len();
    let Some((a, b)) = against.first().filter(|_| is_text && is_mixed) else { return Ok(()) };
    let text =
        format!("{} comes before {}, so the rows seem to be sorted as text", quoted(a), quoted(b));
    let doubt = Message::new(text).hint(Hint::ChooseOrder);
    // Decimals such as 0.1, 0.25 and 0.5 are in the order of their text too.
    let decimals: Result<Vec<f64>, _> = versions.iter().map(|text| text.parse()).collect();
    if decimals.is_ok_and(|it| it.is_sorted() || it.iter().rev().is_sorted()) {
        context.refuse_guess_in_search(doubt)
    } else {
        Err(doubt)
    }
}

/// The first words of the first labels that are of a kind, if at least half of them are.
fn sampled(labels: &Labels, is_of_kind: impl Fn(&str) -> bool) -> Vec<&str> {
    let words = labels.iter().take(SAMPLED_ROWS).map(first_word);
    let found: Vec<_> = words.clone().filter(|it| is_of_kind(it) && hash(it).is_none()).collect();
    if 2 * found.len() >= words.len() { found } else { Vec::new() }
}
