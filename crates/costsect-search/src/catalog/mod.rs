//! The engine's candidates, and what people and programs call them.

mod rows;
mod scale;

use costsect::Problem;
use costsect_bisect::journal::{Journal, Names};
use costsect_bisect::{Candidate, CandidateSet, Candidates, Graph, Role};
use serde_json::Value;

use rows::Rows;
pub use scale::{Scale, is_bare_date};

use crate::error::{Error, Result};
#[cfg(feature = "git")]
use crate::git::history::History;
use crate::sink::Reporter;
use crate::statement::{self, Ends, SharedLabels, Statement};
use costsect_input::json_whole;
use costsect_input::printable;
use costsect_input::{Amounts, Quantity, parse_position};

/// A search's candidates, and their names.
pub struct Catalog {
    candidates: Candidates,
    naming: Naming,
    /// Whether candidate 0 stands for none of the rows of a list.
    has_empty_prefix: bool,
}

type Title = Box<dyn Fn(Candidate) -> String + Send>;

/// How candidates are named.
pub enum Naming {
    /// By their own numbers.
    Numbers,
    /// By their values on a scale.
    Scale(Scale),
    /// By the labels of a list.
    Labels(Rows),
    /// By their hashes.
    #[cfg(feature = "git")]
    Commits(Box<History>),
    /// By labels too, but its candidates count from 0.
    Graph(Rows),
    /// As a program names them in its journal, and as it would in a sentence.
    Program(Box<Journal>, Title),
}

impl Catalog {
    /// Lists the candidates that `statement` has.
    #[cfg_attr(not(feature = "git"), expect(unused_variables))]
    pub fn of(statement: &Statement, reporter: &Reporter) -> Result<Catalog> {
        match &statement.candidates {
            statement::Candidates::Range { good, bad } => {
                Ok(Catalog::new(range(*good, *bad)?, Naming::Numbers))
            }
            statement::Candidates::Scale(ends) => Catalog::of_scale(ends),
            statement::Candidates::List { good, bad, labels, amounts } => {
                let mut catalog = Catalog::of_rows(labels, amounts, good.as_deref(), bad)?;
                // The empty prefix is a good end, which comes before the first row.
                if let (&Candidates::List { len }, true) =
                    (&catalog.candidates, statement.has_prefixes())
                {
                    (catalog.candidates, catalog.has_empty_prefix) = (range(0, len)?, true);
                }
                Ok(catalog)
            }
            #[cfg(feature = "git")]
            statement::Candidates::Git(commits) => Ok(History::new(commits, reporter)?.into()),
            #[cfg(not(feature = "git"))]
            statement::Candidates::Git(_) => {
                Err(Error::input("a search of commits needs the feature `git`"))
            }
            statement::Candidates::Graph(graph) => Catalog::of_graph(graph),
        }
    }

    pub(crate) fn of_program(journal: Journal, title: Title) -> Catalog {
        Catalog::new(journal.spec().candidates().clone(), Naming::Program(Box::new(journal), title))
    }

    fn new(candidates: Candidates, naming: Naming) -> Catalog {
        Catalog { candidates, naming, has_empty_prefix: false }
    }

    fn of_graph(stored: &statement::Graph) -> Result<Catalog> {
        let statement::Graph { good, bad, merge_bases, labels, parents, .. } = stored;
        let damaged = || Error::input("the journal's graph does not match its labels: fix it");
        let rows = Rows::new(labels)?;
        if labels.is_empty() || labels.len() != parents.len() {
            return Err(damaged());
        }
        let mut graph = Graph::new();
        for parents in parents {
            graph.add(&Vec::from_iter(parents.iter().copied().map(Candidate::new)))?;
        }
        for (ends, role) in [(good, Role::Good), (bad, Role::Bad), (merge_bases, Role::MergeBase)] {
            for end in ends {
                graph.mark(Candidate::new(rows.find(end).ok_or_else(damaged)? - 1), role)?;
            }
        }
        Ok(Catalog::new(Candidates::Graph(graph), Naming::Graph(rows)))
    }

    fn of_scale(ends: &Ends) -> Result<Catalog> {
        let scale = Scale::new(ends)?;
        let is_plain = ends.bad.is_none() && ends.tolerance.is_none();
        let limit = ends.limit.as_deref().map_or(Ok(Problem::MAX_POSITION), parse_position);
        // Whole numbers that rise are their own candidates, which keeps their costs exact.
        let (candidates, naming) = match (parse_position(&ends.good), limit) {
            (Ok(good), Ok(limit)) if is_plain && good < limit => {
                (Candidates::Open { good, limit }, Naming::Numbers)
            }
            _ if ends.bad.is_none() => {
                (Candidates::Open { good: 0, limit: scale.last() }, Naming::Scale(scale))
            }
            _ => (Candidates::Range { good: 0, bad: scale.last() }, Naming::Scale(scale)),
        };
        Ok(Catalog::new(candidates, naming))
    }

    fn of_rows(
        labels: &SharedLabels,
        amounts: &Amounts,
        good: Option<&str>,
        bad: &str,
    ) -> Result<Catalog> {
        let priced = Quantity::ALL.map(|quantity| amounts[quantity].iter().count());
        let rows = priced.into_iter().fold(labels.len(), usize::max) as u64;
        let naming =
            if labels.is_empty() { Naming::Numbers } else { Naming::Labels(Rows::new(labels)?) };
        let len = if rows == 0 { Problem::MAX_POSITION } else { rows };
        let whole = Catalog::new(Candidates::List { len }, naming);
        let row = |end, label| match whole.recognise(label)? {
            Some(row) => Ok(row.get()),
            None => Err(Error::input(format!(
                "the list has no row `{}` for the {end} end",
                printable(label)
            ))),
        };
        let candidates = match good {
            Some(good) => range(row("good", good)?, row("bad", bad)?)?,
            None => Candidates::List { len: row("bad", bad)? },
        };
        Ok(Catalog { candidates, ..whole })
    }

    /// The candidates as the engine knows them.
    pub fn candidates(&self) -> &Candidates {
        &self.candidates
    }

    /// How they are named.
    pub fn naming(&self) -> &Naming {
        &self.naming
    }

    /// Their history, if they are the commits of a repository.
    #[cfg(feature = "git")]
    pub fn history(&self) -> Option<&History> {
        if let Naming::Commits(history) = &self.naming { Some(history) } else { None }
    }

    /// Like [`Names::find`], for any way in which a user may write the name.
    pub fn recognise(&self, text: &str) -> Result<Option<Candidate>> {
        let number = match &self.naming {
            Naming::Numbers => parse_position(text).ok(),
            Naming::Scale(scale) => scale.locate(text).and_then(|(step, is)| is.then_some(step)),
            Naming::Labels(labels) => labels.recognise(text)?,
            Naming::Graph(rows) => rows.recognise(text)?.map(|row| row - 1),
            Naming::Program(..) => return Ok(self.find(text)),
            #[cfg(feature = "git")]
            Naming::Commits(history) => {
                return Ok(history.resolve(text)?.and_then(|hash| self.find(&hash)));
            }
        };
        Ok(self.within(number))
    }

    /// Like [`Catalog::recognise`], but a commit from outside the range becomes a candidate if its
    /// verdict can tell something.
    pub fn admit(&mut self, text: &str) -> Result<Option<Candidate>> {
        #[cfg(feature = "git")]
        if let Naming::Commits(history) = &mut self.naming {
            let Some(hash) = history.resolve(text)? else { return Ok(None) };
            let commit = history.admit(&hash)?;
            if commit.is_some_and(|commit| !self.candidates.contains(commit)) {
                self.candidates = Candidates::Graph(history.listing().graph().clone());
            }
            return Ok(commit);
        }
        self.recognise(text)
    }

    /// The candidates of `A..B`, unless `text` is no such thing. Its ends may lie past the search's.
    pub fn stretch(&self, text: &str) -> Result<Option<CandidateSet>> {
        #[cfg(feature = "git")]
        if let Some(history) = self.history().filter(|_| text.contains("..")) {
            return history.stretch(text).map(Some);
        }
        let splits = text.match_indices("..").map(|(at, _)| (&text[..at], &text[at + 2..]));
        let mut ends = splits.filter_map(|(a, b)| Some([self.locate(a)?, self.locate(b)?]));
        let Some(mut ends) = ends.next() else { return Ok(None) };
        ends.sort_unstable_by_key(|&(number, is_exact)| (number, is_exact));
        let [(first, _), (last, is_exact)] = ends;
        let (lowest, highest) = self.extremes();
        let first = first.max(lowest);
        let last = last.checked_sub(u64::from(!is_exact)).map(|last| last.min(highest));
        let range = last
            .filter(|&last| first <= last)
            .map(|last| Candidate::new(first)..=Candidate::new(last));
        Ok(Some(range.map(CandidateSet::from).unwrap_or_default()))
    }

    /// The reverse of [`Catalog::stretch`].
    pub fn spell_stretch(&self, first: Candidate, last: Candidate) -> Option<String> {
        match &self.naming {
            #[cfg(feature = "git")]
            Naming::Commits(history) => history.spell_stretch(first, last),
            Naming::Graph(_) | Naming::Program(..) => None,
            _ => Some(format!("{}..{}", self.name(first), self.name(last))),
        }
    }

    /// The name for a person, in a sentence.
    pub fn short_name(&self, candidate: Candidate) -> String {
        let name = self.name(candidate);
        match &self.naming {
            #[cfg(feature = "git")]
            Naming::Commits(_) => format!("{name:.12}"),
            Naming::Program(_, title) => title(candidate),
            _ if self.is_empty_prefix(candidate) => "the empty prefix".into(),
            _ => printable(&name).into(),
        }
    }

    /// The same, with the subject of a commit.
    pub fn title(&self, candidate: Candidate) -> String {
        let subject = match &self.naming {
            #[cfg(feature = "git")]
            Naming::Commits(history) => history.subject(candidate),
            _ => String::new(),
        };
        let gap = if subject.is_empty() { "" } else { " " };
        format!("{}{gap}{}", self.short_name(candidate), printable(&subject))
    }

    /// The name for a program.
    pub fn json(&self, candidate: Candidate) -> Value {
        match &self.naming {
            Naming::Numbers | Naming::Program(..) => json_whole(candidate.get()),
            Naming::Scale(scale) => scale.json(candidate.get()),
            _ => self.name(candidate).into(),
        }
    }

    /// How far along the search `candidate` lies, from 0 at the good end.
    pub fn rank(&self, candidate: Candidate) -> u64 {
        match (&self.naming, &self.candidates) {
            #[cfg(feature = "git")]
            (Naming::Commits(history), _) => history.listing().rank(candidate),
            (_, Candidates::Range { good, .. } | Candidates::Open { good, .. }) => {
                good.abs_diff(candidate.get())
            }
            _ => candidate.get(),
        }
    }

    /// The one candidate just before this one, if there is one.
    pub fn predecessor(&self, candidate: Candidate) -> Option<Candidate> {
        match (&self.naming, &self.candidates) {
            #[cfg(feature = "git")]
            (Naming::Commits(history), _) => history.listing().only_parent(candidate),
            (_, Candidates::Graph(graph)) => graph.only_parent(candidate),
            _ => {
                let before = self.within(candidate.get().checked_add_signed(-self.direction()));
                before.filter(|&before| !self.is_empty_prefix(before))
            }
        }
    }

    /// In a search of commits that goes back in time, the one that fixed what `first_bad` has.
    #[cfg_attr(not(feature = "git"), expect(unused_variables))]
    pub fn fix(&self, first_bad: Candidate) -> Option<Candidate> {
        match &self.naming {
            #[cfg(feature = "git")]
            Naming::Commits(history) => history.fix(first_bad),
            _ => None,
        }
    }

    /// Whether `candidate` is a commit whose parents a shallow clone lacks.
    #[cfg_attr(not(feature = "git"), expect(unused_variables))]
    pub fn is_cut_at(&self, candidate: Candidate) -> bool {
        match &self.naming {
            #[cfg(feature = "git")]
            Naming::Commits(history) => history.is_cut_at(candidate),
            _ => false,
        }
    }

    /// The members of `set`, in the order of the search.
    pub fn in_order<'b>(&self, set: &'b CandidateSet) -> Box<dyn Iterator<Item = Candidate> + 'b> {
        if self.direction() < 0 { Box::new(set.iter().rev()) } else { Box::new(set.iter()) }
    }

    /// The first and last member and the length of each unbroken run in `set`, in that order too.
    pub fn runs(&self, set: &CandidateSet) -> Vec<(Candidate, Candidate, u64)> {
        if !matches!(self.candidates, Candidates::Graph(_)) {
            let ends = set.ranges().map(|range| range.into_inner());
            let runs = ends.map(|(low, high)| (low, high, high.get() - low.get() + 1));
            let turned = |(low, high, len)| (high, low, len);
            return if self.direction() < 0 {
                runs.rev().map(turned).collect()
            } else {
                runs.collect()
            };
        }
        let commits: Vec<Candidate> = set.iter().collect();
        let runs = commits.chunk_by(|&parent, &child| self.predecessor(child) == Some(parent));
        runs.map(|run| (run[0], run[run.len() - 1], run.len() as u64)).collect()
    }

    /// The lowest and the highest number of a candidate in a row.
    pub fn extremes(&self) -> (u64, u64) {
        match self.candidates {
            Candidates::Range { good, bad: far } | Candidates::Open { good, limit: far } => {
                (good.min(far), good.max(far))
            }
            Candidates::List { len } => (1, len),
            _ => (0, u64::MAX),
        }
    }

    fn is_empty_prefix(&self, candidate: Candidate) -> bool {
        self.has_empty_prefix && candidate.get() == 0
    }

    fn direction(&self) -> i64 {
        if matches!(self.candidates, Candidates::Range { good, bad } if good > bad) {
            -1
        } else {
            1
        }
    }

    /// The number at or after `text`, candidate or not, and whether it is exactly that.
    fn locate(&self, text: &str) -> Option<(u64, bool)> {
        match &self.naming {
            Naming::Scale(scale) => scale.locate(text),
            Naming::Labels(labels) => Some((labels.recognise(text).ok()??, true)),
            Naming::Numbers => Some((parse_position(text).ok()?, true)),
            _ => None,
        }
    }

    fn within(&self, number: Option<u64>) -> Option<Candidate> {
        number.map(Candidate::new).filter(|&candidate| self.candidates.contains(candidate))
    }
}

#[cfg(feature = "git")]
impl From<History> for Catalog {
    fn from(history: History) -> Self {
        let candidates = Candidates::Graph(history.listing().graph().clone());
        Catalog::new(candidates, Naming::Commits(Box::new(history)))
    }
}

/// What the command is given, and the journal keeps.
impl Names for Catalog {
    fn name(&self, candidate: Candidate) -> String {
        match &self.naming {
            Naming::Numbers => candidate.to_string(),
            Naming::Scale(scale) => scale.name(candidate.get()),
            Naming::Labels(labels) => labels.get(candidate.get()).unwrap_or_default().into(),
            #[cfg(feature = "git")]
            Naming::Commits(history) => history.listing().hash(candidate).into(),
            Naming::Graph(rows) => rows.get(candidate.get() + 1).unwrap_or_default().into(),
            Naming::Program(journal, _) => journal.name(candidate),
        }
    }

    fn find(&self, name: &str) -> Option<Candidate> {
        match &self.naming {
            Naming::Labels(_) if name.is_empty() => self.within(Some(0)),
            Naming::Labels(labels) => self.within(labels.find(name)),
            Naming::Program(journal, _) => journal.find(name),
            #[cfg(feature = "git")]
            Naming::Commits(history) => history.listing().find(name),
            Naming::Graph(rows) => rows.find(name).map(|row| Candidate::new(row - 1)),
            Naming::Numbers | Naming::Scale(_) => self.recognise(name).ok()?,
        }
    }
}

fn range(good: u64, bad: u64) -> Result<Candidates> {
    if good == bad {
        return Err(Error::input(
            "the good and bad ends are the same, so there is nothing between them to search",
        ));
    }
    Ok(Candidates::Range { good, bad })
}
