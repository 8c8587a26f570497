//! A search as a log for `git bisect replay`.

use crate::bisect::journal::{Commits, Probe, Verdict};

pub fn log(commits: &Commits, is_reversed: bool, probes: &[Probe]) -> String {
    let mut ends: Vec<&str> =
        [&commits.bad].into_iter().chain(&commits.good).map(String::as_str).collect();
    let mut options =
        Vec::from_iter((commits.first_parent || is_reversed).then_some("--first-parent"));
    if is_reversed {
        // Git will not have a good commit after a bad one, unless they go by other names.
        options.extend(["--term-old=broken", "--term-new=fixed"]);
        ends.reverse();
    }
    let paths = ["--"].into_iter().chain(commits.paths.iter().map(String::as_str));
    let words: String =
        options.into_iter().chain(ends.iter().copied()).chain(paths).map(quoted).collect();

    let skips = commits.skipped.iter().map(|hash| format!("git bisect skip {hash}\n"));
    let verdicts = probes.iter().map(|Probe { candidate, verdict, .. }| {
        // Git takes the ends on trust, so a check of one is a comment.
        let start = if ends.contains(&candidate.as_str()) { "# checked:" } else { "git bisect" };
        match verdict {
            Verdict::Good if is_reversed => format!("{start} fixed {candidate}\n"),
            Verdict::Bad if is_reversed => format!("{start} broken {candidate}\n"),
            _ => format!("{start} {verdict} {candidate}\n"),
        }
    });
    [format!("git bisect start{words}\n")].into_iter().chain(skips).chain(verdicts).collect()
}

/// Git reads back only its own way of quoting.
fn quoted(word: &str) -> String {
    format!(" '{}'", word.replace('\'', r"'\''"))
}
