"""A solved problem, and the tree of its probes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Generic, Literal, NamedTuple

from . import _core
from ._amounts import Unit
from ._drawing import Box, draw, figure
from ._row import Row, T

if TYPE_CHECKING:
    from ._core import _Amount


def _number(amount: _Amount, unit: Unit) -> float:
    count, precision = amount
    return unit.number(count, precision != "estimate")


class Evaluation(NamedTuple):
    """What a plan costs at worst and on average, and whether either comes from a sample."""

    worst: float
    average: float
    is_estimate: bool


class Plan(Generic[T]):
    """What to probe, whatever the answers so far. It is made by `solve`.

    Attributes:
        cost: What following the plan costs, at worst or on average as the objective says. It is an
            int if the costs were ints and it is a whole number, and otherwise a float.
        exact_cost: The same as a fraction, which is never rounded.
        precision: "exact", unless the plan is too large to walk. `cost` is then an "upper-bound"
            that the plan never exceeds, or an "estimate" from a sample.
        first_probe: The candidate to probe first, or None if no probe is needed.
        optimal: Whether no plan is cheaper.
        lower_bound: A cost that no plan can beat, or None if none is proven.
        method: The name of the method that made the plan.
        rounded_to: The step to which floats were rounded before solving, or None if they were not.
        root: The first step, from which the whole plan can be followed.
    """

    def __init__(self, plan: _core.Plan, row: Row[T], unit: Unit, objective: str) -> None:
        self._plan, self._unit, self._objective = plan, unit, objective
        self.cost: float = _number(plan.cost, unit)
        self.exact_cost: Fraction = Fraction(plan.cost[0]) * unit.size
        self.precision: Literal["exact", "upper-bound", "estimate"] = plan.cost[1]
        self.optimal: bool = plan.optimal
        bound = plan.cost if plan.optimal else plan.lower_bound
        self.lower_bound: float | None = None if bound is None else _number(bound, unit)
        self.method: str = plan.method
        self.rounded_to: float | None = float(unit.size) if unit.is_rounded else None
        self.root: Step[T] = Step(plan, row, unit, (row.numbers[0], row.numbers[-1]), self.cost)
        self.first_probe: T | None = self.root.probe

    def evaluate(self) -> Evaluation:
        """Work out what the plan costs both at worst and on average, whichever it was made for."""
        worst, average = self._plan.evaluate()
        is_estimate = "estimate" in (worst[1], average[1])
        return Evaluation(_number(worst, self._unit), _number(average, self._unit), is_estimate)

    def svg(self, depth: int = 4) -> str:
        """Draw the first `depth` probes of every path, as a notebook does by itself."""
        if not 1 <= depth <= 10:
            raise ValueError(f"depth must be from 1 to 10, not {depth}")
        is_worst = self._objective == "worst"
        about = {"exact": "", "upper-bound": "at most ", "estimate": "about "}[self.precision]
        title = f"This plan costs {about}{figure(self.cost)} "
        title += "at worst." if is_worst else "on average."
        if self.optimal:
            title += " No plan does better."
        elif self.lower_bound is not None:
            title += f" No plan costs less than {figure(self.lower_bound)}."
        return draw(self.root._box("", depth, is_worst), title)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"Plan(cost={self.cost}, first_probe={self.first_probe!r}, optimal={self.optimal})"


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """One answer that a probe can give.

    Attributes:
        price: What the probe costs with this answer.
        probability: How likely the answer is, by the weights.
        is_costliest: Whether an adversary would give it.
        step: Where the plan stands after it.
    """

    price: float
    probability: float
    is_costliest: bool
    step: Step[T]


class Step(Generic[T]):
    """Where a plan stands after some answers. Later steps are worked out as they are asked for.

    Attributes:
        candidates: Those that can still be the answer.
        probe: The candidate to probe now, or None if the search is over.
        cost: What it costs to finish from here.
    """

    def __init__(
        self, plan: _core.Plan | None, row: Row[T], unit: Unit, ends: tuple[int, int], cost: float
    ) -> None:
        self._plan, self._row, self._unit, self._ends = plan, row, unit, ends
        self._probe = plan.probe_in(*ends) if plan else None
        self.candidates: Sequence[T] = row.select([ends])
        self.probe: T | None = None if self._probe is None else row[self._probe]
        self.cost: float = cost

    @cached_property
    def outcomes(self) -> dict[str, Outcome[T]]:
        """Those of "lower", "hit" and "higher", or of "fail" and "pass", that can happen."""
        if self._plan is None or self._probe is None:
            return {}
        outcomes, unit = {}, self._unit
        for each in self._plan.outcomes(*self._ends, self._probe):
            plan, ends = (
                None if each["ends_search"] else each["plan"],
                (each["first"], each["last"]),
            )
            step = Step(plan, self._row, unit, ends, _number(each["rest"], unit))
            outcomes[each["verdict"]] = Outcome(
                _number(each["price"], unit), each["probability"], each["is_costliest"], step
            )
        return outcomes

    def after(self, verdict: str) -> Step[T]:
        """Go to the step that follows when the probe answers `verdict`."""
        if verdict not in self.outcomes:
            possible = " or ".join(map(repr, self.outcomes))
            fault = f"this probe answers {possible}" if possible else "the search is over"
            raise ValueError(f"{verdict!r} is no answer here: {fault}")
        return self.outcomes[verdict].step

    def _box(self, verdict: str, depth: int, is_marked: bool) -> Box:
        if self._probe is None:
            return Box("answer", verdict, str(self.candidates[0]), "", is_marked)
        if depth == 0:
            left = f"{figure(len(self.candidates))} left"
            return Box("folded", verdict, left, f"{figure(self.cost)} more", is_marked)
        children = [
            outcome.step._box(answer, depth - 1, is_marked and outcome.is_costliest)
            for answer, outcome in self.outcomes.items()
            if answer != "hit"
        ]
        prices = dict.fromkeys(
            figure(outcome.price)
            for answer, outcome in self.outcomes.items()
            if answer != "hit" or not children
        )
        return Box(
            "probe", verdict, str(self.probe), f"pay {' or '.join(prices)}", is_marked, children
        )

    def __repr__(self) -> str:
        return f"Step(candidates={self.candidates!r}, probe={self.probe!r}, cost={self.cost})"
