import os
from collections.abc import Callable, Sequence
from typing import Final, Literal, TypedDict, final

from typing_extensions import Self, TypeAlias

__all__ = [
    "MAX_LISTED",
    "MAX_POSITION",
    "MAX_PRICE",
    "VERSION",
    "Contradiction",
    "JournalError",
    "Numbers",
    "Plan",
    "Series",
    "Session",
    "choose_unit",
    "solve",
]

VERSION: Final[str]
MAX_POSITION: Final[int]
MAX_PRICE: Final[int]
MAX_LISTED: Final[int]

_Amount: TypeAlias = tuple[str, Literal["exact", "upper-bound", "estimate"]]
_ProbeData: TypeAlias = tuple[int, int, bool, Literal["search", "end", "check"]]
_Times: TypeAlias = tuple[float | None, float | None]

class Contradiction(ValueError): ...
class JournalError(ValueError): ...

@final
class Numbers:
    def __new__(cls, values: list[object], name_at: Callable[[int], str]) -> Self: ...
    @property
    def are_whole(self) -> bool: ...
    def count_first(self, decimals: int) -> int: ...

def choose_unit(
    columns: Sequence[Numbers], limit: float, are_samples: bool
) -> tuple[int, bool]: ...

@final
class Series:
    @staticmethod
    def line(base: int, slope: int) -> Series: ...
    @staticmethod
    def listed(first: int, numbers: Numbers, decimals: int) -> Series: ...
    @staticmethod
    def function(
        value_at: Callable[[int], object],
        name_at: Callable[[int], str],
        decimals: int,
        is_whole: bool,
    ) -> Series: ...

class _Problem(TypedDict):
    costs: Series | None
    pass_costs: Series | None
    fail_costs: Series | None
    weights: Series | None
    objective: str
    max_failures: int | None

class _Request(_Problem):
    first: int
    last: int
    monotone: bool
    feedback: str
    method: str
    exact: bool
    memory_limit: int | None

class _Outcome(TypedDict):
    verdict: str
    first: int
    last: int
    ends_search: bool
    is_costliest: bool
    price: _Amount
    rest: _Amount
    probability: float
    plan: Plan

@final
class Plan:
    @property
    def cost(self) -> _Amount: ...
    @property
    def lower_bound(self) -> _Amount | None: ...
    @property
    def optimal(self) -> bool: ...
    @property
    def method(self) -> str: ...
    def probe_in(self, first: int, last: int) -> int | None: ...
    def outcomes(self, first: int, last: int, probe: int) -> list[_Outcome]: ...
    def evaluate(self) -> tuple[_Amount, _Amount]: ...

def solve(request: _Request) -> Plan: ...

class _Graph(TypedDict):
    parents: list[list[int]]
    good: list[int]
    bad: int

class _Settings(_Problem):
    candidates: int | _Graph
    setup_costs: Series | None
    failure_rates: tuple[float | None, float | None] | None
    measured: bool
    confidence: float
    confirm: dict[str, int | None] | None
    check_ends: bool
    max_probes: int | None
    max_time: float | None

class _Journal(TypedDict):
    path: os.PathLike[str]
    names: list[str] | tuple[int, bool]
    decimals: int

@final
class Session:
    def __new__(
        cls, settings: _Settings, journal: _Journal | None, title: Callable[[int], str]
    ) -> Self: ...
    def advise(self, workers: int) -> tuple[list[_ProbeData], list[_ProbeData], bool]: ...
    def running(self) -> list[tuple[int, int]]: ...
    def outcome(self) -> tuple[str, list[tuple[int, int]]]: ...
    def forecast(self, workers: int) -> str: ...
    def drop_doubtful_verdicts(self) -> None: ...
    def start(self, worker: int, candidate: int) -> None: ...
    def observe(self, probe: tuple[int, int, str], reading: str | float, times: _Times) -> None: ...
    def cancel(self, worker: int, candidate: int, seconds: float | None) -> None: ...
    def skip(self, stretches: list[tuple[int, int]]) -> None: ...
    def withdraw(self, candidate: int) -> None: ...
    def undo(self) -> None: ...
    def close(self) -> None: ...
