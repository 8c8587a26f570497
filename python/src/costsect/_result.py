"""What a search found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple

from ._amounts import Unit
from ._row import Row, T

Purpose = Literal["search", "end", "check"]


@dataclass(frozen=True)
class Observation(Generic[T]):
    """One run of the test. It has a `value` if its verdict is "measured"."""

    candidate: T
    verdict: Literal["good", "bad", "skip", "measured"]
    value: float | None
    purpose: Purpose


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
        unit: "price" if costs were given, "seconds" once probes were timed, or else "probes".
        expected: The average total over all workers.
        worst: The highest total, where there is one.
        clock: The average wait, if costs are times.
    """

    unit: Literal["price", "seconds", "probes"]
    expected: float
    worst: float | None
    clock: float


@dataclass(frozen=True, repr=False)
class Result(Generic[T]):
    """Where a search stands.

    Attributes:
        status: "found" if `first_bad` is known. It is "ambiguous" if skips or noise hide
            which of `remaining` it is, and "undecided" if the search stopped for the `reason`
            given. A `Session` may also be "open", or "failed" where `bisect` raises `EndError`.
        reason: Why there is no answer, such as "max_probes" or "no_difference".
        first_bad: The answer, or None.
        last_good: The one candidate just before the answer, if there is one.
        checked: Whether the answer passed its check.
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
    checked: bool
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
    """A candidate that was claimed to be good or bad is not, or the test has stopped working.

    Attributes:
        result: The search as it stood.
    """

    result: Result[Any]


def result_of(
    summary: dict[str, Any], remaining: Sequence[T], row: Row[T], unit: Unit
) -> Result[T]:
    """Put the user's candidates and unit into what the command line would print as JSON.

    Its large whole numbers are strings.
    """

    def candidate(number: int | str) -> T:
        return row[int(number)]

    def found(field: str) -> T | None:
        is_known = summary["status"] == "found" and summary[field] is not None
        return candidate(summary[field]) if is_known else None

    def levels(field: str) -> Change | None:
        return Change(**summary[field]) if summary.get(field) else None

    cost = summary["spent"]["cost"]
    return Result(
        status=summary["status"],
        reason=summary.get("reason"),
        first_bad=found("first_bad"),
        last_good=found("last_good"),
        checked=summary["checked"],
        remaining=remaining,
        probes=[
            Observation(candidate(it["candidate"]), it["verdict"], it.get("value"), it["purpose"])
            for it in summary["probes"]
        ],
        confidence=summary.get("confidence"),
        suspects=[
            Suspect(candidate(it["candidate"]), it["probability"])
            for it in summary.get("suspects", ())
        ],
        rates=levels("rates"),
        change=levels("change"),
        spent=Spending(**summary["spent"] | {"cost": cost and unit.number(int(cost))}),
        warnings=summary["warnings"],
        error=summary.get("error"),
    )
