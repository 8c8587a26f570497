"""The cheapest way to search when every probe has a price.

`bisect` finds the first bad candidate with a test of yours, which may be flaky or a measurement,
and a `Session` does the same one question at a time. `solve` finds the cheapest plan without
running anything.

>>> import costsect
>>> costsect.bisect(range(1000), lambda n: n * n > 2000).first_bad
45
>>> costsect.solve(range(1, 11)).cost
16
"""

from . import _core
from ._bisect import bisect
from ._core import JournalError
from ._graph import Graph
from ._plan import Evaluation, Outcome, Plan, Step
from ._reading import SKIP, Skip
from ._result import Change, EndError, Forecast, Observation, Result, Spending, Suspect
from ._session import ContradictionError, Probe, Session
from ._solve import game_value, solve

__version__: str = _core.VERSION

__all__ = [
    "SKIP",
    "Change",
    "ContradictionError",
    "EndError",
    "Evaluation",
    "Forecast",
    "Graph",
    "JournalError",
    "Observation",
    "Outcome",
    "Plan",
    "Probe",
    "Result",
    "Session",
    "Skip",
    "Spending",
    "Step",
    "Suspect",
    "bisect",
    "game_value",
    "solve",
]
