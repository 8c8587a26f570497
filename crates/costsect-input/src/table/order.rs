//! Labels in the order of their versions.
//!
//! The `semver` crate refuses tags such as `v1.10`. The `versions` crate puts `v1.2-rc1` after
//! `v1.2`, and its order has circles (`0.9` < `1.02` < `v1.0` < `0.9`), on which a sort may panic.

use std::cmp::Ordering;

use super::Table;
use super::options::{Order, Read, Reading, Role};
use super::row::quoted;
use crate::labels::hash;

/// How many rows are looked at to tell whether they were sorted as text.
const SAMPLED_ROWS: usize = 10_000;

/// Sorts the rows if that was asked for, and otherwise warns of versions that are sorted as text.
pub fn apply(table: &mut Table, reading: &mut Reading) -> Read<()> {
    match reading.options.order {
        Some(Order::Version) if table.labels.len() < table.row_count => {
            return Err("there are no labels to sort: drop --order, or give --label-column".into());
        }
        Some(Order::Version) => {
            let mut rows: Vec<_> = table.labels.iter().enumerate().collect();
            rows.sort_by(|a, b| parts(a.1).cmp(parts(b.1)));
            table.amounts = table.amounts.select(rows.iter().map(|&(row, _)| Some(row)));
            table.labels = rows.iter().map(|&(_, label)| label).collect();
        }
        None if reading.role != Role::Commits => reading.warnings.extend(text_order(table)),
        _ => {}
    }
    Ok(())
}

/// Whether a label is like `12`, `v1.2` or `tool-1.2rc1`.
pub fn is_version(label: &str) -> bool {
    let number = label.trim_start_matches(|c: char| c.is_alphabetic() || "-_/@".contains(c));
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_dotted = matches!(rest.as_bytes(), [b'.' | b'_', b'0'..=b'9', ..]);
    rest.len() < number.len() && (is_dotted || rest.is_empty()) && !label.contains([' ', ':'])
}

/// Whether the texts are versions that rise, or fall, from each to the next.
pub fn is_series(texts: &[&str]) -> bool {
    let runs = |way| texts.is_sorted_by(|a, b| parts(a).cmp(parts(b)) == way);
    texts.iter().all(|text| is_version(text)) && (runs(Ordering::Less) || runs(Ordering::Greater))
}

fn text_order(table: &Table) -> Option<String> {
    let sample = table.labels.iter().take(SAMPLED_ROWS);
    // `git tag -n` puts a message after each tag.
    let words = sample.clone().filter_map(|label| label.split(' ').next());
    let versions: Vec<_> = words.filter(|word| is_version(word) && hash(word).is_none()).collect();
    let pairs = || versions.windows(2).map(|pair| (pair[0], pair[1]));
    let is_rising = 2 * pairs().filter(|(a, b)| a < b).count() >= pairs().len();
    let against_text = pairs().filter(|(a, b)| (a < b) != is_rising).count();
    let against: Vec<_> = pairs().filter(|(a, b)| parts(a).le(parts(b)) != is_rising).collect();
    // A locale's order of text differs from that of the bytes here and there.
    let is_text = 10 * against_text <= pairs().len() && against_text < against.len();
    let is_mixed = against.len() < pairs().len() && 2 * versions.len() >= sample.len();
    let (a, b) =
        against.first().filter(|_| is_text && is_mixed).map(|(a, b)| (quoted(a), quoted(b)))?;
    Some(format!(
        "{a} comes before {b}, so the rows seem to be sorted as text: \
         --order version sorts them as versions, and --order file keeps them as they are"
    ))
}

/// In ascending order: `1.0-rc1`, `1.0`, `1.0a`, `1.0.1`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Prerelease(String),
    End,
    Word(String),
    /// The count of digits, and the digits.
    Number(usize, String),
}

/// The runs of digits and of letters in a version, without its leading `v`.
fn parts(label: &str) -> impl Iterator<Item = Part> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut rest =
        label.strip_prefix(['v', 'V']).filter(|rest| rest.starts_with(is_digit)).unwrap_or(label);
    let mut has_number = false;
    let runs = std::iter::from_fn(move || {
        let (marks, text) = rest.split_at(rest.find(|c: char| is_digit(c) || c.is_alphabetic())?);
        let is_number = text.starts_with(is_digit);
        rest = text.trim_start_matches(if is_number { is_digit } else { char::is_alphabetic });
        let run = text[..text.len() - rest.len()].trim_start_matches('0').to_lowercase();
        has_number |= is_number;
        Some(match &*run {
            _ if is_number => Part::Number(run.len(), run),
            "post" | "patch" | "p" | "sp" => Part::Word(run),
            _ if !has_number => Part::Word(run),
            "dev" => Part::Prerelease(String::new()),
            "alpha" | "beta" | "pre" | "preview" | "rc" => Part::Prerelease(run),
            "a" | "b" | "m" if rest.starts_with(is_digit) => Part::Prerelease(run),
            _ if marks.contains(['-', '~']) => Part::Prerelease(run),
            _ => Part::Word(run),
        })
    });
    runs.chain([Part::End])
}
