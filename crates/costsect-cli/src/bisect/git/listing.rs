//! Asking git for the commits between the ends, and giving each a position.
//!
//! The candidates count from 1, parents first. The first good end is 0, and the other ends follow
//! the last candidate.

use std::collections::HashSet;
use std::fs;

use super::graph::{Commit, Graph};
use crate::bisect::journal::Commits;
use crate::bisect::space::{End, Position, Role};
use crate::error::{CliError, Result};
use crate::git::command::Git;
use crate::terminal;

pub struct Listing {
    pub(super) graph: Graph,
    /// The good ends, and then the merge bases.
    outsiders: Vec<(String, Role)>,
    /// Whether the good end is the newer one, so that the search goes back in time.
    pub(super) is_reversed: bool,
    /// The commits whose parents a shallow clone lacks.
    pub(super) cut: Vec<Commit>,
}

impl Listing {
    pub fn of(commits: &Commits) -> Result<Listing> {
        let git = Git::of(commits);
        let order: &[&str] = if commits.first_parent { &["--first-parent"] } else { &[] };
        let listed = rev_list(
            &git,
            &[&["--parents", "--topo-order"], order].concat(),
            &commits.bad,
            &commits.good,
            &commits.paths,
        )?;
        let mut outsiders: Vec<_> =
            commits.good.iter().map(|hash| (hash.clone(), Role::Good)).collect();
        if listed.is_empty() {
            return Ok(Listing {
                graph: reversed(&git, commits)?,
                outsiders,
                is_reversed: true,
                cut: Vec::new(),
            });
        }

        let graph = Graph::parse(&listed, commits.first_parent);
        // Finding merge bases takes a second walk, which a good end that was met on the first spares.
        if !commits.good.iter().all(|good| graph.borders_on(good)) {
            let ask =
                [&["merge-base".into(), "--all".into(), commits.bad.clone()], &commits.good[..]]
                    .concat();
            let bases = git.ask(&ask)?.unwrap_or_default();
            let bases = bases
                .lines()
                .map(String::from)
                .filter(|base| !commits.good.contains(base) && !commits.skipped.contains(base));
            outsiders.extend(bases.map(|base| (base, Role::MergeBase)));
        }
        let shallow = fs::read_to_string(git.path_of("shallow")?).unwrap_or_default();
        let cut: Vec<Commit> = shallow.lines().filter_map(|hash| graph.find(hash)).collect();
        if let Some(&commit) = cut.first() {
            terminal::warn(format!(
                "this is a shallow clone, which cuts the range short at {:.12}: git fetch --unshallow brings in the rest",
                graph.hash(commit)
            ));
        }
        Ok(Listing { graph, outsiders, is_reversed: false, cut })
    }

    /// Which is also the position of the bad end.
    pub fn candidate_count(&self) -> u64 {
        self.graph.len() as u64
    }

    pub fn last_position(&self) -> Position {
        self.candidate_count() + self.outsiders.len() as u64 - 1
    }

    pub fn hash(&self, position: Position) -> &str {
        match self.commit(position) {
            Some(commit) => self.graph.hash(commit),
            None => &self.outsiders[position.saturating_sub(self.candidate_count()) as usize].0,
        }
    }

    pub fn find(&self, hash: &str) -> Option<Position> {
        let outsider = || self.ends().map(|end| end.position).find(|&end| self.hash(end) == hash);
        self.graph.find(hash).map(|commit| self.position(commit)).or_else(outsider)
    }

    pub fn ends(&self) -> impl Iterator<Item = End> {
        let bad = self.candidate_count();
        let positions = [0].into_iter().chain(bad + 1..);
        let outsiders =
            positions.zip(&self.outsiders).map(|(position, &(_, role))| End { position, role });
        outsiders.chain([End { position: bad, role: Role::Bad }])
    }

    pub(super) fn commit(&self, position: Position) -> Option<Commit> {
        let count = self.candidate_count();
        (1..=count).contains(&position).then(|| (count - position) as Commit)
    }

    pub(super) fn position(&self, commit: Commit) -> Position {
        self.candidate_count() - commit as u64
    }
}

/// The first-parent line from the good end back to the bad one, if that is why nothing was listed.
fn reversed(git: &Git, commits: &Commits) -> Result<Graph> {
    let Commits { good, bad, paths, .. } = commits;
    let untouched = || {
        CliError::input(format!(
            "no commit between --good and --bad touches {}",
            paths.join(" or ")
        ))
    };
    if good.contains(bad) {
        return Err(CliError::input(
            "--good and --bad are the same commit, so there is nothing between them to search",
        ));
    }
    if !git.is_in_history(bad, good)? {
        return Err(untouched());
    }
    let [good] = &good[..] else {
        return Err(CliError::input(
            "--bad is an ancestor of a --good: swap them, or give one --good to search backwards from",
        ));
    };
    let since_bad =
        |option, paths| rev_list(git, &[option], good, std::slice::from_ref(bad), paths);
    // If the bad commit is on a branch, the line passes before that is merged, with no fix at all.
    let descendants = since_bad("--ancestry-path", &[])?;
    let descendants: HashSet<&str> = descendants.lines().collect();
    let line = since_bad("--first-parent", paths)?;
    let line: Vec<&str> = line.lines().filter(|hash| descendants.contains(hash)).collect();
    if line.is_empty() {
        return Err(untouched());
    }
    terminal::note(
        "--good is newer than --bad, so the search goes back in time, to the last commit before the fix",
    );
    let oldest_first: Vec<&str> =
        [bad.as_str()].into_iter().chain(line.into_iter().rev()).collect();
    let links: Vec<String> = oldest_first.windows(2).map(|pair| pair.join(" ")).collect();
    Ok(Graph::parse(&links.join("\n"), true))
}

fn rev_list(
    git: &Git,
    options: &[&str],
    tip: &str,
    without: &[String],
    paths: &[String],
) -> Result<String> {
    let without = without.iter().map(String::as_str);
    let mut args: Vec<&str> = [&["rev-list"], options, &[tip, "--not"]].concat();
    args.extend(without.chain(["--"]).chain(paths.iter().map(String::as_str)));
    git.read(&args).map_err(CliError::input)
}
