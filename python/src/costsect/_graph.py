"""A history with merges."""

from __future__ import annotations

import graphlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Generic

from ._row import Row, T

if TYPE_CHECKING:
    from ._core import _Graph


class Graph(Generic[T]):
    """Commits and their parents, to be searched in place of a sequence.

    A commit is bad if it is the answer or descends from it. The suspects are the ancestors of
    `bad` that are ancestors of no good commit.

    Args:
        parents: The parents of each commit. A commit that is named only as a parent has none.
        good: A commit that passes, or a list of them.
        bad: A commit that fails.

    >>> history = Graph({"a": ["v1"], "b": ["v1"], "v2": ["a", "b"]}, good="v1", bad="v2")
    """

    def __init__(
        self, parents: Mapping[T, Sequence[T]], *, good: T | list[T] | None = None, bad: T
    ) -> None:
        for commit, own in parents.items():
            if isinstance(own, str) or not isinstance(own, Sequence):
                raise TypeError(f"the parents of {commit!r} must be a list, not {own!r}")
        try:
            commits = list(graphlib.TopologicalSorter(parents).static_order())
        except graphlib.CycleError as error:
            raise ValueError(f"{error.args[1][0]!r} is its own ancestor") from None
        goods = good if isinstance(good, list) else [] if good is None else [good]
        self._row = GraphRow(commits, parents, goods, bad)

    def __repr__(self) -> str:
        return f"<Graph of {self._row.count:,} commits>"


class GraphRow(Row[T]):
    """Commits from 0, each after its parents."""

    def __init__(
        self, commits: list[T], parents: Mapping[T, Sequence[T]], good: list[T], bad: T
    ) -> None:
        super().__init__(commits, first=0)
        self._numbers = dict(zip(commits, self.numbers))
        self._parents = [[self._numbers[it] for it in parents.get(each, ())] for each in commits]
        self._good, self._bad = [self.number(commit) for commit in good], self.number(bad)

    def number(self, candidate: T) -> int:
        if candidate not in self._numbers:
            raise ValueError(f"{candidate!r} is no commit of the graph")
        return self._numbers[candidate]

    def shape(self) -> _Graph:
        return {"parents": self._parents, "good": self._good, "bad": self._bad}
