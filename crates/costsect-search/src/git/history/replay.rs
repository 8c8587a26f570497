//! Logs as `git bisect log` writes them and `git bisect replay` reads them.

use crate::error::{Error, Result};
use crate::git::Commits;
use crate::git::range::Range;

/// What `git bisect` can say of a commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It passes.
    Good,
    /// It fails.
    Bad,
    /// It cannot be tested.
    Skip,
}

/// The log of a search of `commits` that has given these `marks`.
pub fn write(commits: &Commits, is_reversed: bool, marks: &[(Mark, String)]) -> String {
    let first_parent = commits.first_parent.then_some("--first-parent");
    // Git will not have a good commit after a bad one, unless they go by other names.
    let terms = is_reversed.then_some(["--term-old=broken", "--term-new=fixed"]);
    let options = first_parent.into_iter().chain(terms.into_iter().flatten());
    let paths = commits.paths.iter().map(String::as_str);
    let words: String = options.chain(["--"]).chain(paths).map(quoted).collect();
    let line = |start: &str, mark, hash: &String| {
        let term = match mark {
            Mark::Good if is_reversed => "fixed",
            Mark::Bad if is_reversed => "broken",
            Mark::Good => "good",
            Mark::Bad => "bad",
            Mark::Skip => "skip",
        };
        format!("{start} {term} {hash}\n")
    };

    // With the ends on the first line, git would stop there if it had a merge base to test.
    let mut log = format!("git bisect start{words}\n");
    log += &line("git bisect", Mark::Bad, &commits.bad);
    log.extend(commits.good.iter().map(|hash| line("git bisect", Mark::Good, hash)));
    log.extend(commits.skipped.iter().map(|hash| line("git bisect", Mark::Skip, hash)));
    for (mark, hash) in marks {
        // Git takes the ends on trust, so a check of one is a comment.
        let is_end = *hash == commits.bad || commits.good.contains(hash);
        log += &line(if is_end { "# checked:" } else { "git bisect" }, *mark, hash);
    }
    log
}

/// The range with which a log begins, and the verdicts after that.
///
/// # Errors
///
/// If git would not write such a line, or an end is missing.
pub fn read(log: &str) -> Result<(Range, Vec<(Mark, String)>)> {
    let mut terms = Terms { good: "good".into(), bad: "bad".into() };
    let (mut range, mut marks, mut commented) = (Range::default(), Vec::new(), Vec::new());
    let mut given_ends = 0;
    for (line, number) in log.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty()) {
        if let Some(comment) = line.strip_prefix('#') {
            let hash = comment.split_once(": [").and_then(|(_, rest)| rest.split_once(']'));
            commented.extend(hash.map(|(hash, _)| hash.to_owned()));
            continue;
        }
        let refuse =
            || Error::input(format!("line {number} of the log is not as git bisect log writes it"));
        let command = ["git bisect ", "git-bisect "].iter().find_map(|it| line.strip_prefix(it));
        let words = command.and_then(shlex::split).ok_or_else(refuse)?;
        match &words[..] {
            [verb, words @ ..] if verb == "start" => {
                let mut ends = read_start(words, &mut range, &mut terms);
                // A name such as HEAD has moved since, but the comments have what it was. Any word
                // that has no comment is a path.
                if !commented.is_empty() && commented.len() <= ends.len() {
                    range.paths.splice(..0, ends.split_off(commented.len()));
                    ends = std::mem::take(&mut commented);
                }
                let kinds = [Mark::Bad].into_iter().chain(std::iter::repeat(Mark::Good));
                marks = kinds.zip(ends).collect();
                given_ends = marks.len();
            }
            [verb, commits @ ..] => {
                let mark = terms.mark(verb).ok_or_else(refuse)?;
                marks.extend(commits.iter().map(|commit| (mark, commit.clone())));
            }
            [] => return Err(refuse()),
        }
    }

    let first = |wanted| marks.iter().position(|(mark, _)| *mark == wanted);
    let (Some(good), Some(bad)) = (first(Mark::Good), first(Mark::Bad)) else {
        return Err(Error::input("the log needs both a good and a bad commit"));
    };
    let later = marks.split_off(given_ends.max(good.max(bad) + 1));
    for (mark, commit) in marks {
        match mark {
            Mark::Good => range.good.push(commit),
            Mark::Bad => range.bad = commit,
            Mark::Skip => range.skipped.push(commit),
        }
    }
    Ok((range, later))
}

struct Terms {
    good: String,
    bad: String,
}

impl Terms {
    fn mark(&self, term: &str) -> Option<Mark> {
        match term {
            _ if term == self.good => Some(Mark::Good),
            _ if term == self.bad => Some(Mark::Bad),
            "old" => Some(Mark::Good),
            "new" => Some(Mark::Bad),
            "skip" => Some(Mark::Skip),
            _ => None,
        }
    }
}

/// Takes in the options and paths of `git bisect start`, and gives its other words.
fn read_start(words: &[String], range: &mut Range, terms: &mut Terms) -> Vec<String> {
    let (mut words, mut ends) = (words.iter().cloned(), Vec::new());
    *range = Range::default();
    while let Some(word) = words.next() {
        let (name, value) = word.split_once('=').map_or((&*word, None), |(a, b)| (a, Some(b)));
        let mut value = || value.map(String::from).or_else(|| words.next()).unwrap_or_default();
        match name {
            "--term-good" | "--term-old" => terms.good = value(),
            "--term-bad" | "--term-new" => terms.bad = value(),
            "--first-parent" => range.first_parent = true,
            "--no-checkout" => range.no_checkout = true,
            "--" => range.paths.extend(&mut words),
            _ => ends.push(word),
        }
    }
    ends
}

/// Git reads back only its own way of quoting.
fn quoted(word: &str) -> String {
    format!(" '{}'", word.replace('\'', r"'\''"))
}
