//! A git history as the candidates of a search.

use std::collections::HashSet;

use serde_json::Value;

use super::graph::Commit;
use super::listing::Listing;
use super::replay;
use crate::bisect::journal::{Checkout, Commits, Probe, Start, Verdict};
use crate::bisect::line::{Line, Stop};
use crate::bisect::space::{End, Left, Marks, Opening, Position, Role, Space};
use crate::bisect::tariff::Tariff;
use crate::error::{CliError, Result};
use crate::git::checkout;
use crate::git::command::Git;
use crate::terminal::{printable, printable_lines};
use crate::workspace::Workspace;

pub struct History<'a> {
    commits: &'a Commits,
    git: Git,
    listing: Listing,
    ends: Vec<End>,
    tariff: Tariff,
}

impl<'a> History<'a> {
    pub fn new(start: &Start, commits: &'a Commits, listing: Listing) -> Result<History<'a>> {
        let mut rows = vec![None; listing.last_position() as usize + 1];
        for (row, hash) in commits.labels.iter().enumerate() {
            if let Some(position) = listing.find(hash) {
                rows[position as usize] = Some(row);
            }
        }
        let (needed, wanted) = (1..=listing.candidate_count(), 0..=listing.last_position());
        let tariff = Tariff::new(start, needed, wanted, &commits.amounts, &|position| {
            rows[position as usize]
        })?;
        Ok(History {
            commits,
            git: Git::of(commits),
            ends: listing.ends().collect(),
            listing,
            tariff,
        })
    }

    fn marked(&self, marks: &Marks, wanted: Verdict) -> impl Iterator<Item = Commit> {
        let marked = marks.iter().filter(move |&(_, &verdict)| verdict == wanted);
        marked.filter_map(|(&position, _)| self.listing.commit(position))
    }

    /// Decoration, which is not worth failing for.
    fn describe(&self, position: Position, format: &str) -> String {
        let format = format!("--format={format}");
        let output = self.git.read(&[
            "rev-list",
            "--max-count=1",
            &format,
            self.listing.hash(position),
            "--",
        ]);
        output.unwrap_or_default().split_once('\n').map(|(_, text)| text.into()).unwrap_or_default()
    }
}

impl Space for History<'_> {
    fn name(&self, position: Position) -> String {
        self.listing.hash(position).into()
    }

    fn find(&self, hash: &str) -> Option<Position> {
        self.listing.find(hash)
    }

    fn recognise(&self, text: &str) -> Result<Option<Position>> {
        Ok(self.git.resolve(text)?.and_then(|hash| self.find(&hash)))
    }

    fn title(&self, position: Position) -> String {
        let subject = self.describe(position, "%<(40,trunc)%s");
        format!("{:.12} {}", self.listing.hash(position), printable(&subject)).trim_end().into()
    }

    fn json(&self, position: Position) -> Value {
        self.name(position).into()
    }

    fn tariff(&self) -> &Tariff {
        &self.tariff
    }

    fn ends(&self) -> &[End] {
        &self.ends
    }

    fn narrow(&self, marks: &Marks) -> Option<Left> {
        let (listing, graph) = (&self.listing, &self.listing.graph);
        // Each probe is an ancestor of every earlier failure, so the oldest failure says it all.
        let bad = self.marked(marks, Verdict::Bad).max().unwrap_or(0);
        let suspects = graph.suspects(bad, self.marked(marks, Verdict::Good))?;
        let skipped_before = self.commits.skipped.iter().filter_map(|hash| graph.find(hash));
        let skipped: HashSet<Commit> =
            self.marked(marks, Verdict::Skip).chain(skipped_before).collect();
        let positions = |commits: Vec<Commit>| {
            commits.into_iter().map(|commit| listing.position(commit)).collect()
        };

        let Some(line) = suspects.line(|commit| skipped.contains(&commit)) else {
            return Some(Left::Settled(positions(suspects.all())));
        };
        let probes = (0..).zip(&line[..line.len() - 1]);
        let skips = probes
            .filter(|(_, (commit, _))| skipped.contains(commit))
            .map(|(place, _)| place)
            .collect();
        let stop = |(commit, brings)| Stop {
            position: listing.position(commit),
            brings: positions(brings),
        };
        Some(Left::Open(Opening { line: Line::Stops(line.into_iter().map(stop).collect()), skips }))
    }

    fn trusted_good(&self, culprit: Position, marks: &Marks) -> Result<Option<End>> {
        let passed = marks.iter().filter(|&(_, &verdict)| verdict == Verdict::Good);
        let passed: Vec<String> = passed.map(|(&position, _)| self.name(position)).collect();
        // A pass on another branch says nothing of the culprit's parents.
        let commit = self.listing.commit(culprit).filter(|_| !self.listing.is_reversed);
        for parent in
            commit.into_iter().flat_map(|commit| self.listing.graph.unlisted_parents(commit))
        {
            if self.git.is_in_history(parent, &passed)? {
                continue;
            }
            for &good in self.ends.iter().filter(|end| end.role == Role::Good) {
                if self.git.is_in_history(parent, &[self.name(good.position)])? {
                    return Ok(Some(good));
                }
            }
        }
        Ok(passed.is_empty().then_some(self.ends[0]))
    }

    fn failures(&self, culprit: Position) -> Box<dyn Fn(Position) -> bool + '_> {
        let descends = self.listing.graph.descendants(self.listing.commit(culprit).unwrap_or(0));
        Box::new(move |probe| self.listing.commit(probe).is_some_and(|commit| descends[commit]))
    }

    fn announce(&self, culprit: Position) -> Result<String> {
        let hash = self.listing.hash(culprit);
        if self.listing.commit(culprit).is_some_and(|commit| self.listing.cut.contains(&commit)) {
            return Err(CliError::unfinished(format!(
                "{hash:.12} is bad, but this shallow clone lacks the commits before it: \
                 run git fetch --unshallow, and resume"
            )));
        }
        let details = printable_lines(&self.describe(culprit, "    %s%n    %an <%ae>, %ai"));
        if !self.listing.is_reversed {
            return Ok(format!("{hash} is the first bad commit\n{details}"));
        }
        let fix = self.listing.graph.unlisted_parents(self.listing.graph.len() - 1).next();
        let fix = fix.filter(|_| culprit == 1).unwrap_or(self.listing.hash(culprit - 1));
        Ok(format!(
            "{hash} is the first bad commit, going back in time\n{details}\nThe fix came with {fix}."
        ))
    }

    fn advice(&self, end: End) -> Vec<&'static str> {
        let is_new = matches!(self.commits.checkout, Checkout::Own { .. });
        let new = "A new worktree lacks ignored files, such as .env, and untracked files that the \
                   command does not name. If the test needs them, have it copy them, or use --in-place.";
        let is_limited = end.role == Role::Bad && !self.commits.paths.is_empty();
        let limited =
            "That is the last commit that touches --path, so the fault may lie elsewhere.";
        is_new.then_some(new).into_iter().chain(is_limited.then_some(limited)).collect()
    }

    fn replay_log(&self, probes: &[Probe]) -> Option<String> {
        Some(replay::log(self.commits, self.listing.is_reversed, probes))
    }

    fn site(&self, start: &Start, command: &[String]) -> Result<Box<dyn Workspace>> {
        checkout::open(&start.id, &start.directory, self.commits, command, None, 0, 1)
    }
}
