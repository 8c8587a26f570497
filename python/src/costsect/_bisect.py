"""A search that calls your test by itself."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from typing import Literal

from ._amounts import Amounts
from ._graph import Graph
from ._reading import SKIP, Reading
from ._result import EndError, Result
from ._row import Indexable, T
from ._session import Probe, Session


def bisect(
    candidates: Indexable[T] | Graph[T],
    test: Callable[[T], Reading],
    *,
    setup: Callable[[T], object] | None = None,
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
    confirm: int | Literal["auto"] = "auto",
    check_ends: bool = True,
    max_failures: int | None = None,
    max_probes: int | None = None,
    max_time: float | None = None,
    journal: str | os.PathLike[str] | None = None,
    label: Callable[[T], str] = str,
) -> Result[T]:
    """Find the first bad candidate, for the least cost.

    Costs and weights are each a number, a sequence or NumPy array with a value for each
    candidate, a mapping, or a function of the candidate. If no costs are given, they are learned
    from how long the probes take. An exception from any function of yours comes through unchanged.

    Args:
        candidates: Any sequence whose last item is bad, or a `Graph`. It is not listed, so it may
            be a range of up to 10**18 numbers.
        test: Returns True for a bad candidate, False for a good one, or `SKIP` for one that cannot
            be tested. An exit status will do, and 125 is a skip. With `measured`, it returns a
            number.
        setup: Called before the test whenever the search moves to another candidate, as to build
            it. If it returns `SKIP`, the candidate is skipped.
        costs: What each run of the test costs. It is 1 if only other costs are given.
        pass_costs: What a run costs when it passes, in place of `costs`.
        fail_costs: What a run costs when it fails or is skipped, in place of `costs`.
        setup_costs: What it costs to move to a candidate, on top of the run.
        weights: How likely each candidate is to be the answer, relative to the others.
        objective: Whether to keep the "expected" cost low, or the "worst".
        skip: Candidates that are known to be untestable.
        flaky: The test fails at one rate before the answer, and at a higher one from it on.
        failure_rates: Those two rates, with None for one that is to be learned. Implies `flaky`.
        measured: Find where the number that the test returns rises or falls.
        confidence: How probable the answer of a flaky or measured search must be.
        confirm: How to check the answer: "auto" for as many further runs as it needs, a number of
            further runs of it and of what precedes it, or 0 to believe each verdict. If any run
            disagrees, the search goes on as a flaky one.
        check_ends: Whether to test an end, such as the last item, before an answer rests on it.
        max_failures: The most probes that may fail, in a plain search of a sequence.
        max_probes: Stop as "undecided" after this many probes, counting those of the journal.
        max_time: Start no probe after this many seconds, counting those of the journal.
        journal: A file that keeps each verdict before the next probe starts. If it exists, the
            search goes on from it. The `costsect` command can read it too.
        label: Gives each candidate's name in the journal.

    Raises:
        EndError: If the last candidate passes, or another claim about an end is wrong, or the
            test has stopped working.
        JournalError: If the journal is damaged, is of other candidates, or is in use.

    >>> bisect(["1.0", "1.1", "1.2", "2.0"], lambda version: version >= "1.2").first_bad
    '1.2'
    """
    if not callable(test):
        raise TypeError(f"test must be a function of a candidate, not {test!r}")
    with Session(
        candidates,
        costs=costs,
        pass_costs=pass_costs,
        fail_costs=fail_costs,
        setup_costs=setup_costs,
        weights=weights,
        objective=objective,
        skip=skip,
        flaky=flaky,
        failure_rates=failure_rates,
        measured=measured,
        confidence=confidence,
        confirm=confirm,
        check_ends=check_ends,
        max_failures=max_failures,
        max_probes=max_probes,
        max_time=max_time,
        journal=journal,
        label=label,
    ) as session:
        session._engine.drop_doubtful_verdicts()
        while probes := session.start():
            _run(session, probes[0], test, setup)
        result = session.result()
    if result.error:
        error = EndError(result.error)
        error.result = result
        raise error
    return result


def _run(
    session: Session[T],
    probe: Probe[T],
    test: Callable[[T], Reading],
    setup: Callable[[T], object] | None,
) -> None:
    setup_seconds = None
    if setup is not None and probe.needs_setup:
        began = time.perf_counter()
        is_skipped = setup(probe.candidate) is SKIP
        setup_seconds = time.perf_counter() - began
        if is_skipped:
            session.tell(probe, SKIP, setup_seconds=setup_seconds)
            return
    began = time.perf_counter()
    reading = test(probe.candidate)
    session.tell(probe, reading, seconds=time.perf_counter() - began, setup_seconds=setup_seconds)
