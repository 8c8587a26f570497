//! A search as a log for `git bisect replay`.

use crate::bisect::journal::{Commits, Probe, Verdict};

pub fn log(commits: &Commits, is_reversed: bool, probes: &[Probe]) -> String {
    let first_parent = (commits.first_parent || is_reversed).then_some("--first-parent");
    // Git will not have a good commit after a bad one, unless they go by other names.
    let terms = is_reversed.then_some(["--term-old=broken", "--term-new=fixed"]);
    let options = first_parent.into_iter().chain(terms.into_iter().flatten());
    let paths = commits.paths.iter().map(String::as_str);
    let words: String = options.chain(["--"]).chain(paths).map(quoted).collect();
    let line = |start: &str, verdict, hash: &String| match verdict {
        Verdict::Good if is_reversed => format!("{start} fixed {hash}\n"),
        Verdict::Bad if is_reversed => format!("{start} broken {hash}\n"),
        _ => format!("{start} {verdict} {hash}\n"),
    };

    // With the ends on the first line, git would stop there if it had a merge base to test.
    let mut log = format!("git bisect start{words}\n");
    log += &line("git bisect", Verdict::Bad, &commits.bad);
    log.extend(commits.good.iter().map(|hash| line("git bisect", Verdict::Good, hash)));
    log.extend(commits.skipped.iter().map(|hash| line("git bisect", Verdict::Skip, hash)));
    for Probe { candidate, verdict, .. } in probes {
        // Git takes the ends on trust, so a check of one is a comment.
        let is_end = *candidate == commits.bad || commits.good.contains(candidate);
        log += &line(if is_end { "# checked:" } else { "git bisect" }, *verdict, candidate);
    }
    log
}

/// Git reads back only its own way of quoting.
fn quoted(word: &str) -> String {
    format!(" '{}'", word.replace('\'', r"'\''"))
}
