//! How likely a commit is to be the answer, judged by what it changes.
//!
//! A commit's weight is its *size* plus its *boosts*. docs/internals/weights.md has the figures.

use super::paths::{FileKind, kind};

/// The mean of [`sizes`], and so the size of a commit whose diff was not read.
pub const MEAN_SIZE: u64 = 1000;

/// Beyond this many lines a commit is usually an import or a reformatting.
const MOST_LINES: f64 = 2000.0;
/// Twice the lines are less than twice the risk.
const EXPONENT: f64 = 0.6;
/// The share of the sizes that is spread evenly, which bounds what a small culprit costs.
const EVEN_SHARE: f64 = 0.25;
/// The chance that the answer touches a suspected file, beyond what its size says.
const SUSPECTED_SHARE: f64 = 0.65;

/// What so many changed `lines` of the file at `path` count for.
pub fn risky_lines(path: &str, lines: u64) -> f64 {
    let factor = match kind(path) {
        FileKind::Source => 1.0,
        FileKind::Test => 0.1,
        FileKind::Document => 0.01,
    };
    // A change of mode, or an empty file, has no lines.
    factor * lines.max(1) as f64
}

/// The size of each commit, from the sum of its [`risky_lines`]. None is zero.
pub fn sizes(lines: &[f64]) -> Vec<u64> {
    let even = MEAN_SIZE as f64 * EVEN_SHARE;
    let total = (MEAN_SIZE as f64 - even) * lines.len() as f64;
    share_out(total, lines).map(|share| (even + share).round() as u64).collect()
}

/// What each commit gains, from the sum of its [`risky_lines`] in the suspected files.
pub fn boosts(lines: &[f64]) -> Vec<u64> {
    let sizes = MEAN_SIZE as f64 * lines.len() as f64;
    let total = sizes * SUSPECTED_SHARE / (1.0 - SUSPECTED_SHARE);
    share_out(total, lines).map(|share| share.ceil() as u64).collect()
}

/// Divides `total` by risk. If no commit has any lines, all get nothing.
fn share_out(total: f64, lines: &[f64]) -> impl Iterator<Item = f64> {
    let risk = |lines: &f64| libm::pow(lines.min(MOST_LINES), EXPONENT);
    let sum = lines.iter().map(risk).sum::<f64>().max(f64::MIN_POSITIVE);
    lines.iter().map(move |lines| total * (risk(lines) / sum))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_keep_their_mean_and_order_and_leave_no_commit_out() {
        let sizes = sizes(&[0.0, 1.0, 50.0, 2000.0, 1e9]);
        assert!(sizes[0] > 0 && sizes.is_sorted() && sizes[2] < sizes[3] && sizes[3] == sizes[4]);
        assert!(sizes.iter().sum::<u64>().abs_diff(5 * MEAN_SIZE) <= 5);
    }

    #[test]
    fn only_commits_that_touch_a_suspected_file_gain() {
        let gained = boosts(&[0.0, 3.0, 0.0, 30.0]);
        assert!(gained[0] == 0 && gained[2] == 0 && gained[1] < gained[3]);
        let total = gained.iter().sum::<u64>() as f64;
        assert!((total / (total + 4.0 * MEAN_SIZE as f64) - SUSPECTED_SHARE).abs() < 0.001);
        assert_eq!(boosts(&[0.0, 0.0]), [0, 0]);
    }
}
