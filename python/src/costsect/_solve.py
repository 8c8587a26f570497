"""Finding the cheapest plan."""

from __future__ import annotations

from collections.abc import Mapping, Sized
from numbers import Integral
from typing import Any, Literal, SupportsFloat

from . import _core
from ._amounts import Amounts, scale, whole
from ._plan import Plan
from ._row import Indexable, Row, T, plain

Feedback = Literal["higher-lower", "pay-hit", "pass-fail"]
Objective = Literal["worst", "expected"]


def game_value(n: int) -> int:
    """Give the least money that guarantees a win in the guessing game from 1 to `n`.

    A wrong guess x costs x. The value is exact for any `n` up to 10**18.

    >>> game_value(10), game_value(10**18)
    (16, 53960757718747709498)
    """
    whole("n", n, 1, _core.MAX_POSITION)
    return int(solve(range(1, int(n) + 1)).cost)


def solve(
    candidates: Indexable[T] | int | None = None,
    *,
    costs: Amounts[T] | None = None,
    pass_costs: Amounts[T] | None = None,
    fail_costs: Amounts[T] | None = None,
    weights: Amounts[T] | None = None,
    feedback: Feedback = "higher-lower",
    objective: Objective = "worst",
    max_failures: int | None = None,
    monotone: bool = False,
    method: str = "auto",
    exact: bool = False,
    memory_limit: int | None = None,
) -> Plan[T]:
    """Find the cheapest way to search for one of the candidates.

    Costs and weights are each a number, a sequence or NumPy array with a value for each
    candidate, a mapping, or a function of the candidate. Ints stay exact. Other threads run
    during a solve, and Ctrl-C stops it.

    Args:
        candidates: Any sequence, in order. An int n stands for 1 to n. Without it, the candidates
            count from 1, one for each of the listed costs.
        costs: What it costs to probe each candidate. By default, probing x costs x.
        pass_costs: With "pass-fail", what a probe costs when it passes, in place of `costs`.
        fail_costs: With "pass-fail", what a probe costs when it fails, in place of `costs`.
        weights: How likely each candidate is to be the answer, relative to the others.
        feedback: With "higher-lower", a probe answers higher, lower or hit, and a hit is free.
            With "pay-hit", the search ends only on a hit, which is paid for. With "pass-fail", the
            answer is the first candidate that fails, and the last is known to.
        objective: Whether to keep the "worst" cost low, or the "expected" one.
        max_failures: With "pass-fail", the most probes that may fail in one search.
        monotone: A promise that each function only rises or only falls. It is then called for few
            of a long range's candidates, and the plan has a `lower_bound` at any size.
        method: A method by the name that the command line gives it, such as "midpoint".
        exact: Work as long as it takes for an optimal plan, and refuse rather than approximate.
        memory_limit: The most bytes to solve in. The default is 4 GiB.

    Raises:
        ValueError: If the problem makes no sense, or the method cannot take it.
        MemoryError: If the method needs more than `memory_limit`.

    >>> plan = solve(range(1, 11))
    >>> plan.cost, plan.first_probe, plan.optimal
    (16, 7, True)
    """
    whole("max_failures", max_failures, 0)
    whole("memory_limit", memory_limit, 0, 2**64 - 1)
    row: Row[T] = _row(candidates, [costs, pass_costs, fail_costs, weights])
    if costs is None and (pass_costs is None or fail_costs is None):
        costs = _own_costs(row)
    scaled = scale(
        row,
        {"costs": costs, "pass_costs": pass_costs, "fail_costs": fail_costs},
        weights,
        most_listed=1 << 20 if monotone else _core.MAX_LISTED,
        unprobed=int(feedback == "pass-fail"),
    )
    plan = _core.solve(
        {
            "first": row.numbers[0],
            "last": row.numbers[-1],
            "costs": scaled.series.get("costs"),
            "pass_costs": scaled.series.get("pass_costs"),
            "fail_costs": scaled.series.get("fail_costs"),
            "weights": scaled.series.get("weights"),
            "monotone": bool(monotone),
            "feedback": str(feedback),
            "objective": str(objective),
            "max_failures": max_failures,
            "method": str(method),
            "exact": bool(exact),
            "memory_limit": memory_limit,
        }
    )
    return Plan(plan, row, scaled.unit, objective)


def _row(candidates: Any, amounts: list[Any]) -> Row[Any]:  # noqa: ANN401
    if candidates is None:
        lengths = [len(each) for each in amounts if isinstance(each, Sized)]
        if not lengths:
            raise TypeError("give the candidates, such as range(1, 11), or a list of costs")
        mappings = [each for each in amounts if isinstance(each, Mapping)]
        candidates = list(mappings[0]) if mappings else lengths[0]
    if isinstance(candidates, Integral):
        candidates = range(1, int(candidates) + 1)
    # A range is its own numbers where it can be, so that the solver's messages name them.
    is_numbered = (
        isinstance(candidates, range)
        and candidates.step == 1
        and 0 <= candidates.start < candidates.stop <= _core.MAX_POSITION + 1
    )
    return Row(candidates, candidates.start if is_numbered else 1)


def _own_costs(row: Row[Any]) -> Indexable[Any]:
    first = plain(row[row.numbers.start])
    if isinstance(first, str) or not isinstance(first, SupportsFloat):
        raise TypeError(f"{first!r} is no price: give costs=, such as costs=1")
    return row.items if isinstance(row.items, range) else list(row)
