//! Weights for commits, from their diffs and from the files that are suspected.
//!
//! Weights only choose probes. A wrong one costs a probe or two, and never the answer.

mod diffs;
pub mod mentions;
pub mod model;
mod paths;
mod weigher;

use costsect_bisect::{Candidate, Series};

pub(crate) use self::weigher::{Pace, Weigher};
use super::Commits;
use super::command::Git;
use super::history::Listing;
use crate::error::Result;
use crate::statement::commits::{Clue, ClueSource};

/// The magic of a pathspec that is a plain path.
const LITERAL: &str = ":(literal)";
/// All the commits outside the search's paths weigh about one part in so many.
const OFF_PATH_ODDS: u128 = 1000;

/// Pathspecs for the files of `commits` that a stack trace or a bug report names.
///
/// # Errors
///
/// If git cannot list the files of the ends.
pub fn suspects_in(text: &str, commits: &Commits) -> Result<Vec<String>> {
    let is_plain = |file: &str| !file.starts_with(':') && !file.contains(['*', '?', '[', '\\']);
    let pathspec = |file: String| if is_plain(&file) { file } else { format!("{LITERAL}{file}") };
    Ok(files_named_in(text, commits)?.into_iter().map(pathspec).collect())
}

fn files_named_in(text: &str, commits: &Commits) -> Result<Vec<String>> {
    if !text.contains('.') {
        return Ok(Vec::new());
    }
    // With both ends, a file that has moved is known in both its places.
    let git = Git::of(commits).offline();
    let list = |end| git.read(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", end]);
    let lists = [list(&commits.bad)?, list(&commits.good[0])?];
    let mut paths: Vec<&str> = lists.iter().flat_map(|it| it.split_terminator('\0')).collect();
    paths.sort();
    paths.dedup();
    Ok(mentions::named_files(text, &paths))
}

/// The weight of each node, unless all are equal.
///
/// If the user has `given` weights, they take the place of all clues but the user's own suspects.
pub(crate) fn combine(
    listing: &Listing,
    commits: &Commits,
    given: Option<Vec<u128>>,
) -> Option<Series> {
    let counts = |clue: &&Clue| given.is_none() || clue.source == ClueSource::User;
    let clues = commits.clues.iter().filter(counts).filter(|clue| !clue.weights.is_empty());
    let (sizes, boosts): (Vec<&Clue>, Vec<&Clue>) =
        clues.partition(|clue| clue.source == ClueSource::Size);
    if sizes.is_empty() && boosts.is_empty() && commits.paths.is_empty() {
        let uneven = given.filter(|given| given.iter().any(|&weight| weight != given[0]));
        return uneven.map(|given| Series::list(Candidate::new(0), given));
    }

    let on_path = listing.range().filter(|&commit| listing.is_on_path(commit)).count() as u128;
    let off_path = u128::from(listing.range_len()) - on_path;
    let favour = (OFF_PATH_ODDS * off_path / on_path.max(1)).max(1);
    let weight = |node: Candidate| {
        let of = |clue: &&Clue| clue.weights.get(listing.changing_commit(node)).copied();
        let size = sizes.iter().find_map(of).unwrap_or(model::MEAN_SIZE);
        // Two lists of files share what one would get.
        let boost: u128 = boosts.iter().filter_map(of).map(u128::from).sum();
        let weight = u128::from(size) + boost / boosts.len().max(1) as u128;
        let weight = if listing.is_on_path(node) { weight * favour } else { weight };
        weight.saturating_mul(given.as_ref().map_or(1, |given| given[node.get() as usize]))
    };
    Some(Series::list(Candidate::new(0), listing.nodes().map(weight)))
}
