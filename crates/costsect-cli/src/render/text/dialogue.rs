//! What `play` and `guide` say between one answer and the next.

use costsect::{Cost, Round, Search, Verdict};

use super::rounds::payment;
use super::summary::failures;
use crate::render::Words;
use crate::terminal::style::{FAINT, PROBE, STRONG, paint};

/// What the problem's probes answer.
pub fn rules(words: Words) -> String {
    let range = words.range(words.problem().candidates());
    if words.is_pass_fail() {
        let cap = words.problem().max_failures();
        let cap =
            cap.map(|most| format!(" You can afford {}.", failures(most))).unwrap_or_default();
        format!(
            "Find the first failure in {range}: a probe fails from there on, and passes before.{cap}"
        )
    } else {
        format!("Find the secret in {range}: it is higher than a guess, lower, or a hit.")
    }
}

/// Asks the user for a probe.
pub fn request(words: Words, search: &Search) -> String {
    format!("Your {} in {}?", words.probe(), paint(STRONG, words.range(search.remaining())))
}

/// Asks the user for a verdict.
pub fn question(words: Words, search: &Search, probe: u64) -> String {
    let answers = if words.is_pass_fail() { "pass or fail" } else { "higher, lower or hit" };
    let (left, paid) = (words.range(search.remaining()), words.cost(search.spent()));
    format!(
        "{} {}: {answers}? {}",
        words.probe_capitalised(),
        paint(PROBE, words.candidate(probe)),
        paint(FAINT, format!("({left} left, {paid} paid)")),
    )
}

pub fn answer(words: Words, round: &Round) -> String {
    let probe = words.candidate(round.probe());
    let verdict = match round.verdict() {
        Verdict::Higher => format!("Higher than {probe}"),
        Verdict::Lower => format!("Lower than {probe}"),
        Verdict::Pass => format!("{probe} passes"),
        Verdict::Fail => format!("{probe} fails"),
        verdict => format!("{probe} is a {verdict}"),
    };
    let (price, paid) = (words.cost(round.price()), words.cost(round.spent()));
    format!("{}. That costs {price}, which makes {paid}.", paint(STRONG, verdict))
}

pub fn hint(words: Words, probe: u64, rest: Cost) -> String {
    format!(
        "Hint: {} {}. {} pays another {}.",
        words.probe(),
        paint(PROBE, words.candidate(probe)),
        words.player(),
        payment(words, rest),
    )
}
