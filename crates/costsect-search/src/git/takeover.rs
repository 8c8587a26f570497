//! The state of a `git bisect` in progress.

use std::fs;
use std::path::Path;

use super::command::Git;
use super::range::Range;
use crate::error::{Error, Result};
use crate::hint::HistoryHint;
use crate::sink::Reporter;

/// The range that the `git bisect` in the checkout at `directory` has left to search.
///
/// # Errors
///
/// If there is no repository, or no bisection with both a good and a bad commit.
pub fn read(directory: &Path, reporter: &Reporter) -> Result<Range> {
    let git = Git::as_the_user(directory);
    git.read(&["rev-parse", "--git-dir"]).map_err(Error::input)?;
    let file = |name| Ok::<_, Error>(fs::read_to_string(git.path_of(name)?).ok());
    // A bisection may call its ends something else, such as `new` and `old`.
    let terms = file("BISECT_TERMS")?.unwrap_or_default();
    let mut terms = terms.lines();
    let (bad_term, good_term) = (terms.next().unwrap_or("bad"), terms.next().unwrap_or("good"));

    let refs = git.read(&["for-each-ref", "--format=%(refname:lstrip=2)", "refs/bisect"])?;
    let marked = |term: &str| -> Vec<String> {
        let is_marked = |name: &&str| name.rsplit_once('-').is_some_and(|(start, _)| start == term);
        refs.lines().filter(is_marked).map(|name| format!("refs/bisect/{name}")).collect()
    };
    let good = marked(good_term);
    if good.is_empty() || !refs.lines().any(|name| name == bad_term) {
        return Err(Error::input("the search has no ends").hint(HistoryHint::NameEnds));
    }

    let mut paths = shlex::split(&file("BISECT_NAMES")?.unwrap_or_default()).unwrap_or_default();
    paths.retain(|path| path != "--");
    reporter.note("taking over the git bisect that is under way");
    Ok(Range {
        good,
        bad: format!("refs/bisect/{bad_term}"),
        skipped: marked("skip"),
        first_parent: file("BISECT_FIRST_PARENT")?.is_some(),
        paths,
        no_checkout: git.resolve("BISECT_HEAD")?.is_some(),
    })
}
