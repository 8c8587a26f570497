//! Everything that can go wrong.

use std::ops::RangeInclusive;

use crate::{Method, Verdict};

/// Why a problem was refused, or work on it stopped. Each message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the fields")]
pub enum Error {
    /// The range ends before it starts.
    #[error("the range {first}..{last} is empty: put the lower end first")]
    #[non_exhaustive]
    EmptyRange { first: u64, last: u64 },

    /// The range goes past [`Problem::MAX_POSITION`](crate::Problem::MAX_POSITION).
    #[error("{position} is past the last position allowed, 10^18")]
    #[non_exhaustive]
    PositionTooLarge { position: u64 },

    /// A list does not have one entry for each candidate.
    #[error("the list has {entries} entries for {candidates} candidates: give one for each")]
    #[non_exhaustive]
    WrongLength { entries: usize, candidates: u64 },

    /// A list is longer than [`Problem::MAX_LISTED`](crate::Problem::MAX_LISTED).
    #[error("a list may have at most 2^24 entries: give a function instead")]
    ListTooLong,

    /// A linear price falls below zero.
    #[error("the price of probing {position} is below zero")]
    #[non_exhaustive]
    NegativePrice { position: u64 },

    /// A price is above [`Problem::MAX_PRICE`](crate::Problem::MAX_PRICE).
    #[error("the price of probing {position} is above the limit of 2^120: use a larger unit")]
    #[non_exhaustive]
    PriceTooLarge { position: u64 },

    /// No candidate could be the answer.
    #[error("every weight is zero: give at least one candidate a weight above zero")]
    NoWeight,

    /// [Wide weights](crate::Weights::wide_list) are too large to add up, times these prices.
    #[error("the weights are too large for these prices: divide them all by the same number")]
    WeightsTooLarge,

    /// Prices for pass and fail were given with another feedback.
    #[error("prices that depend on the outcome need pass-fail feedback")]
    OutcomePricesNeedPassFail,

    /// A cap on failures was given with another feedback.
    #[error("a cap on failures needs pass-fail feedback")]
    MaxFailuresNeedsPassFail,

    /// The [cap on failures](crate::ProblemBuilder::max_failures) is used up, or a probe would use
    /// it up, while several candidates are left.
    #[error("no failure is left to tell the candidates {}..{} apart", remaining.start(), remaining.end())]
    #[non_exhaustive]
    NoFailuresLeft { remaining: RangeInclusive<u64> },

    /// The caller's price or weight function failed.
    #[error("at position {position}: {cause}")]
    #[non_exhaustive]
    Function { position: u64, cause: Box<dyn std::error::Error + Send + Sync> },

    /// A probe, secret or sub-range lies outside what the problem allows.
    #[error("{position} is outside the range {}..{}", allowed.start(), allowed.end())]
    #[non_exhaustive]
    OutOfRange { position: u64, allowed: RangeInclusive<u64> },

    /// The method would not finish on so many candidates.
    #[error(
        "the {method} method takes at most {limit} candidates, not {candidates}: use {instead}"
    )]
    #[non_exhaustive]
    TooLarge { method: Method, candidates: u64, limit: u64, instead: Method },

    /// The method does not solve this kind of problem.
    #[error("the {method} method needs {needs}: use {instead}")]
    #[non_exhaustive]
    Unsuited { method: Method, needs: &'static str, instead: Method },

    /// Only the recursive methods make calls that can be traced.
    #[error("the {method} method makes no calls to trace: use recursive or memo")]
    #[non_exhaustive]
    NothingToTrace { method: Method },

    /// The trace would be too long to read.
    #[error("a trace of the {method} method takes at most {limit} candidates, not {candidates}")]
    #[non_exhaustive]
    TraceTooLong { method: Method, candidates: u64, limit: u64 },

    /// The method needs more memory than [`Solver::memory_limit`](crate::Solver::memory_limit).
    #[error(
        "the {method} method needs about {} for this problem, and the limit is {}",
        bytes(*needed),
        bytes(*limit)
    )]
    #[non_exhaustive]
    OutOfMemory { method: Method, needed: u64, limit: u64 },

    /// An optimal plan was [required](crate::Solver::exact), and only an approximate one is to be had.
    #[error("no exact plan: {reason}")]
    #[non_exhaustive]
    NotExact { reason: &'static str },

    /// The plan asks too many questions in a row to be followed to its end.
    #[error(
        "this plan takes more than {limit} probes in a row, too many to follow: use a smaller range"
    )]
    #[non_exhaustive]
    TooDeep { limit: u64 },

    /// The [watcher](crate::Solver::watch) asked to stop.
    #[error("cancelled")]
    Cancelled,

    /// The problem's feedback has no such verdict.
    #[error("a probe in this problem cannot answer \"{verdict}\"")]
    #[non_exhaustive]
    WrongVerdict { verdict: Verdict },

    /// The verdict leaves no candidate.
    #[error(
        "\"{verdict}\" at {probe} contradicts what is known: the answer is in {}..{}",
        remaining.start(),
        remaining.end()
    )]
    #[non_exhaustive]
    Contradiction { probe: u64, verdict: Verdict, remaining: RangeInclusive<u64> },
}

fn bytes(count: u64) -> String {
    let (size, unit) = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB")]
        .into_iter()
        .find(|&(size, _)| count as f64 >= size)
        .unwrap_or((1e3, "kB"));
    format!("{:.1} {unit}", count as f64 / size)
}
