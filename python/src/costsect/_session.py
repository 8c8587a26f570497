"""A search that you run yourself, one question at a time."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Literal

from . import _core
from ._amounts import Amounts, scale, whole
from ._graph import Graph, GraphRow
from ._reading import Reading, interpret
from ._result import Forecast, Purpose, Result, result_of
from ._row import Indexable, Row, T, is_same

if TYPE_CHECKING:
    from ._core import _Journal, _ProbeData, _Settings

# The engine samples a function beyond this, so listing it would be wasted.
_MOST_LISTED = 1 << 18
_MOST_WORKERS = 4096


class ContradictionError(ValueError):
    """No answer fits both of two verdicts. The later one has been refused.

    Attributes:
        passed: The candidate that was good.
        failed: The candidate that was bad, which may be the same.
    """

    passed: object
    failed: object


@dataclass(frozen=True)
class Probe(Generic[T]):
    """One run of the test, which `Session.start` has given to a worker.

    Attributes:
        candidate: What to test.
        worker: Who tests it, counting from 0.
        needs_setup: Whether that worker has not just tested the same candidate.
        purpose: To "search", to test what is claimed of an "end", or to "check" the answer.
    """

    candidate: T = field(compare=False)
    worker: int
    needs_setup: bool = field(compare=False)
    purpose: Purpose = field(compare=False)
    _number: int = field(repr=False)


class Session(Generic[T]):
    """A search for the first bad candidate: `ask` what to test, and `tell` what came of it.

    It takes the arguments of `bisect`, apart from `test` and `setup`, but believes your verdicts
    unless you pass `confirm`. To run several probes at once, call `start` in place of `ask`.
    A session may be used from any thread. With a journal, use it in a `with` block or `close` it,
    so that another search can open the file.

    >>> session = Session(range(100))
    >>> while not session.done:
    ...     number = session.ask()
    ...     session.tell(number, number >= 42)
    >>> session.result().first_bad
    42
    """

    def __init__(
        self,
        candidates: Indexable[T] | Graph[T],
        *,
        costs: Amounts[T] | None = None,
        pass_costs: Amounts[T] | None = None,
        fail_costs: Amounts[T] | None = None,
        setup_costs: Amounts[T] | None = None,
        weights: Amounts[T] | None = None,
        objective: Literal["expected", "worst"] = "expected",
        skip: Iterable[T] = (),
        flaky: bool = False,
        failure_rates: tuple[float | None, float | None] | None = None,
        measured: bool = False,
        confidence: float = 0.99,
        confirm: int | Literal["auto"] | None = None,
        check_ends: bool = True,
        max_failures: int | None = None,
        max_probes: int | None = None,
        max_time: float | None = None,
        journal: str | os.PathLike[str] | None = None,
        label: Callable[[T], str] = str,
    ) -> None:
        rates = _failure_rates(flaky, failure_rates)
        if rates and measured:
            raise ValueError("a search is flaky or measured: choose one")
        if max_time is not None and not max_time > 0:
            raise ValueError(f"max_time must be a number of seconds above zero, not {max_time}")
        repeats = None if confirm == "auto" else confirm
        whole("confirm", repeats, 0)
        whole("max_failures", max_failures, 1)
        whole("max_probes", max_probes, 1, 2**63)

        row = candidates._row if isinstance(candidates, Graph) else Row(candidates)
        skipped = row.stretches(skip)
        by_verdict = {"pass_costs": pass_costs, "fail_costs": fail_costs}
        others = {**by_verdict, "setup_costs": setup_costs}
        if costs is None and any(each is not None for each in others.values()):
            # The engine's own default would be one count of the unit.
            costs = 1 if any(each is None for each in by_verdict.values()) else None
        scaled = scale(row, {"costs": costs, **others}, weights, most_listed=_MOST_LISTED)
        settings: _Settings = {
            "candidates": row.shape() if isinstance(row, GraphRow) else row.count,
            "costs": scaled.series.get("costs"),
            "pass_costs": scaled.series.get("pass_costs"),
            "fail_costs": scaled.series.get("fail_costs"),
            "setup_costs": scaled.series.get("setup_costs"),
            "weights": scaled.series.get("weights"),
            "objective": str(objective),
            "failure_rates": rates,
            "measured": bool(measured),
            "confidence": float(confidence),
            "confirm": None if confirm is None else {"times": repeats},
            "check_ends": bool(check_ends),
            "max_failures": max_failures,
            "max_probes": max_probes,
            "max_time": max_time,
        }
        file: _Journal | None = None
        if journal is not None:
            path = Path(journal).absolute()
            file = {"path": path, "names": row.names(label), "decimals": scaled.unit.decimals}

        self._row, self._unit, self._is_measured = row, scaled.unit, measured
        self._lock = threading.RLock()
        self._asked: Probe[T] | None = None
        with self._turn():
            self._engine = _core.Session(settings, file, lambda number: repr(row[number]))
        self._engine.skip(skipped)

    @property
    def done(self) -> bool:
        """Whether the search has ended, with an answer or without."""
        with self._turn():
            return self._engine.advise(0)[2]

    def ask(self) -> T:
        """Give the candidate to test next. Asking again gives the same one."""
        with self._turn():
            probes, _, is_over = self._engine.advise(0 if self._engine.running() else 1)
            if not probes:
                raise RuntimeError(
                    "the search is over: see result()"
                    if is_over
                    else "probes are running: tell or cancel them, or call start()"
                )
            self._asked = self._probe(probes[0])
            return self._asked.candidate

    def start(self, workers: int = 1) -> list[Probe[T]]:
        """Give a probe to each idle one of so many workers, where one is worth running.

        Each counts as running until you `tell` its reading or `cancel` it. If the list is empty
        and the search is not `done`, wait for a running probe to end.
        """
        whole("workers", workers, 1, _MOST_WORKERS)
        with self._turn():
            probes = [self._probe(data) for data in self._engine.advise(workers)[0]]
            for probe in probes:
                self._engine.start(probe.worker, probe._number)
            return probes

    def tell(
        self,
        probe: T | Probe[T],
        reading: Reading,
        *,
        seconds: float | None = None,
        setup_seconds: float | None = None,
    ) -> None:
        """Take note of a run of the test. It is in the journal when this returns.

        Args:
            probe: A running probe, or any candidate, whether or not it was asked for.
            reading: True if it is bad, False if it is good, `SKIP`, or a measurement.
            seconds: How long the test took. Costs that were not given are learned from this.
            setup_seconds: How long the setup before it took.

        Raises:
            ContradictionError: If the verdict does not fit an earlier one. A probe goes on
                counting as running.
        """
        with self._turn():
            worker, number, purpose = self._identify(probe)
            told = interpret(reading, self._row[number], self._is_measured)
            self._engine.observe((worker, number, purpose), told, (seconds, setup_seconds))

    def obsolete(self) -> list[Probe[T]]:
        """List the running probes that can no longer teach anything, and are best cancelled."""
        with self._turn():
            return [self._probe(data) for data in self._engine.advise(0)[1]]

    def cancel(self, probe: Probe[T], *, seconds: float | None = None) -> None:
        """Take note that a running probe has ended with no reading, which frees its worker."""
        with self._turn():
            worker, number, _ = self._identify(probe)
            self._engine.cancel(worker, number, seconds)

    def skip(self, candidates: Iterable[T]) -> None:
        """Never ask for these, though any of them may be the answer. A range is not listed."""
        with self._turn():
            self._engine.skip(self._row.stretches(candidates))

    def withdraw(self, candidate: T) -> None:
        """Take back every reading and skip of this candidate."""
        with self._turn():
            self._engine.withdraw(self._row.number(candidate))

    def undo(self) -> None:
        """Take back the last reading or call of `skip` that still counts."""
        with self._turn():
            self._engine.undo()

    def result(self) -> Result[T]:
        """Say what is known so far."""
        with self._turn():
            summary, remaining = self._engine.outcome()
        return result_of(json.loads(summary), self._row.select(remaining), self._row, self._unit)

    def forecast(self, workers: int = 1) -> Forecast | None:
        """Say what it should take to finish, unless no probe is left or too little is known."""
        whole("workers", workers, 1, _MOST_WORKERS)
        with self._turn():
            forecast = json.loads(self._engine.forecast(workers))
        if forecast is None:
            return None
        size, worst = self._unit.size, forecast["worst"]
        worst = None if worst is None else worst * size
        return Forecast(
            forecast["unit"], forecast["expected"] * size, worst, forecast["clock"] * size
        )

    def close(self) -> None:
        """Let go of the journal. The result can still be read, but nothing more can be told."""
        with self._turn():
            self._engine.close()

    def __enter__(self) -> Session[T]:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Keep other threads out, and name the candidates of a contradiction."""
        with self._lock:
            try:
                yield
            except _core.Contradiction as contradiction:
                passed, failed = (self._row[number] for number in contradiction.args)
                error = ContradictionError(
                    f"{passed!r} is good and {failed!r} is bad, and no answer fits both: "
                    "withdraw the verdict that is wrong, or search with flaky=True"
                )
                error.passed, error.failed = passed, failed
                raise error from None

    def _probe(self, data: _ProbeData) -> Probe[T]:
        worker, number, needs_setup, purpose = data
        return Probe(self._row[number], worker, needs_setup, purpose, number)

    def _identify(self, probe: T | Probe[T]) -> tuple[int, int, Purpose]:
        """Find the worker, the number of the candidate, and why it was probed."""
        running = dict(self._engine.running())
        if isinstance(probe, Probe):
            if running.get(probe.worker) != probe._number:
                raise ValueError(f"{probe!r} is not running: it has been told or cancelled")
            return probe.worker, probe._number, probe.purpose
        # What was asked for is found at once, even among duplicates or in a lazy sequence.
        purpose: Purpose
        if self._asked is not None and is_same(self._asked.candidate, probe):
            number, purpose = self._asked._number, self._asked.purpose
        else:
            number, purpose = self._row.number(probe), "search"
        busy = (worker for worker, at in running.items() if at == number)
        return next(busy, min(set(range(len(running) + 1)).difference(running))), number, purpose


def _failure_rates(
    flaky: bool, given: tuple[float | None, float | None] | None
) -> tuple[float | None, float | None] | None:
    if given is None:
        return (None, None) if flaky else None
    try:
        before, after = given
    except (TypeError, ValueError):
        raise TypeError(
            f"failure_rates must be a pair, such as (0, 0.3) or (0, None), not {given!r}"
        ) from None
    return before, after
