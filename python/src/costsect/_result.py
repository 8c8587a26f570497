"""What a search found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple

from ._amounts import Unit
from ._row import Row, T

if TYPE_CHECKING:
    from ._core import _Report

_END_FAULTS = {
    "good": "{} should pass, but fails too: check the test, or name another good commit",
    "bad": "{} should fail, but passes, so nothing fails: check the test",
    "merge_base": "the merge base {} fails, so the fault is older, and was fixed on the way to "
    "the good commit: name a good commit from before it",
    "unchecked": "{} was skipped, and the answer rests on it: "
    "pass check_ends=False to take it on trust",
}


@dataclass(frozen=True)
class Observation(Generic[T]):
    """One run of the test. It has a `value` if its verdict is "measured"."""

    candidate: T
    verdict: Literal["good", "bad", "skip", "measured"]
    value: float | None


@dataclass(frozen=True)
class Suspect(Generic[T]):
    """A candidate, and how likely it is to be the answer."""

    candidate: T
    probability: float


class Change(NamedTuple):
    """A failure rate or a measured level: before the answer, and from it on."""

    before: float
    after: float


@dataclass(frozen=True)
class Spending:
    """What the probes took. Cancelled ones count too, except in `probes`.

    Attributes:
        probes: How many runs gave a reading.
        setups: How many times a worker moved to another candidate.
        seconds: The time of all runs and setups that were timed.
        clock: The seconds for which the search was open, up to its last probe.
        cost: The total by the costs that were given, or None if none were.
    """

    probes: int
    setups: int
    seconds: float
    clock: float
    cost: float | None


@dataclass(frozen=True)
class Forecast:
    """What it should take to finish a search, without checks of its ends.

    Attributes:
        unit: "cost" if costs were given, "seconds" once probes were timed, and otherwise "probes".
        expected: The average total over all workers.
        worst: The highest total, where there is one.
        clock: The average wait, if costs are times.
    """

    unit: Literal["cost", "seconds", "probes"]
    expected: float
    worst: float | None
    clock: float


@dataclass(frozen=True, repr=False)
class Result(Generic[T]):
    """Where a search stands.

    Attributes:
        status: "found" if `first_bad` is known. It is "ambiguous" if skips hide which of
            `remaining` it is, and "undecided" if the search stopped for the `reason` given. A
            `Session` may also be "open", or "failed" where `bisect` raises `EndError`.
        reason: Why there is no answer, such as "max_probes" or "no_difference".
        first_bad: The answer, or None.
        last_good: The one candidate just before the answer, if there is one.
        remaining: The candidates that can still be the answer. In a flaky or measured search, the
            fewest that hold it with the confidence that was asked for.
        probes: Each run of the test that counts, in order, with those of the journal.
        confidence: In a flaky or measured search, the probability that the answer is right, or
            else that the leading suspect is. It is None where verdicts are taken as certain.
        suspects: In such a search, the few likeliest candidates.
        rates: In a flaky search, the estimated failure rates.
        change: In a measured search, the estimated levels.
        spent: What the probes took.
        warnings: The reasons to doubt the result, in words.
        error: What went wrong, in words, if the search failed.
    """

    status: Literal["open", "found", "ambiguous", "undecided", "failed"]
    reason: str | None
    first_bad: T | None
    last_good: T | None
    remaining: Sequence[T]
    probes: list[Observation[T]]
    confidence: float | None
    suspects: list[Suspect[T]]
    rates: Change | None
    change: Change | None
    spent: Spending
    warnings: list[str]
    error: str | None

    def __repr__(self) -> str:
        shown = ["status", "reason", "first_bad" if self.status == "found" else "remaining"]
        shown += ["confidence", "warnings"] if self.warnings else ["confidence"]
        fields = [f"{it}={getattr(self, it)!r}" for it in shown if getattr(self, it) is not None]
        return f"Result({', '.join(fields)}, probes=<{len(self.probes)}>)"


class EndError(ValueError):
    """A candidate that was claimed to be good or bad is not, or could not be checked.

    Attributes:
        result: The search as it stood.
    """

    result: Result[Any]


def result_of(report: _Report, row: Row[T], unit: Unit, is_measured: bool) -> Result[T]:
    """Put the user's candidates and unit into the engine's report."""
    first_bad, cost, error = report["first_bad"], report["cost"], None
    last_good = None if first_bad is None else row.before(first_bad)
    change = Change(*report["change"]) if report["change"] else None
    if report["end"]:
        end, role = report["end"]
        fault = _END_FAULTS["unchecked" if report["reason"] == "unchecked_end" else role]
        error = fault.format(repr(row[end]))
    return Result(
        status=report["status"],
        reason=report["reason"],
        first_bad=None if first_bad is None else row[first_bad],
        last_good=None if last_good is None else row[last_good],
        remaining=row.select(report["remaining"]),
        probes=[Observation(row[at], verdict, value) for at, verdict, value in report["probes"]],
        confidence=report["confidence"],
        suspects=[Suspect(row[at], probability) for at, probability in report["suspects"]],
        rates=None if is_measured else change,
        change=change if is_measured else None,
        spent=Spending(
            probes=len(report["probes"]),
            setups=report["setups"],
            seconds=report["seconds"],
            clock=report["clock"],
            cost=None if cost is None else unit.number(cost),
        ),
        warnings=[
            text if at is None else text.format(repr(row[at])) for text, at in report["warnings"]
        ],
        error=error,
    )
