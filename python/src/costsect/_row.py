"""The user's candidates, and the numbers by which the libraries know them."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, overload

from . import _core

if TYPE_CHECKING:
    import typing_extensions

    # Where `solve` is given no sequence, it numbers the candidates itself.
    T = typing_extensions.TypeVar("T", default=int)
else:
    T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# A journal lists this many of a range at most, and this many of any other lazy sequence.
_LISTED_NUMBERS = 1 << 16
_LISTED_LABELS = 1 << 20


class Indexable(Protocol[T_co]):
    """A sequence, or anything else with a length and items from 0, such as a NumPy array."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> T_co: ...


def plain(value: Any) -> Any:  # noqa: ANN401
    """Turn a NumPy scalar or array, or a pandas series, into Python's own types."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_same(one: object, other: object) -> bool:
    """Compare two candidates, which may be arrays."""
    return one is other or bool(plain(one) == plain(other))


class Row(Generic[T]):
    """Candidates in order, numbered from `first`."""

    def __init__(self, items: Indexable[T], first: int = 1) -> None:
        if isinstance(items, (str, bytes, Mapping, Set)) or not hasattr(items, "__getitem__"):
            raise TypeError(
                "the candidates must be a sequence, such as a list or a range, "
                f"not {type(items).__name__}"
            )
        # A list may change while it is searched, and a pandas series is indexed by its labels.
        self.items: Indexable[T] = (
            list(items) if isinstance(items, list) else getattr(items, "iloc", items)
        )
        try:
            self.count = len(items)
        except OverflowError:
            self.count = _core.MAX_POSITION + 1
        if not 0 < self.count <= _core.MAX_POSITION:
            raise ValueError(
                "there are more than 10**18 candidates" if self.count else "there are no candidates"
            )
        self.numbers = range(first, first + self.count)

    def __getitem__(self, number: int) -> T:
        return self.items[number - self.numbers.start]

    def __iter__(self) -> Iterator[T]:
        if isinstance(self.items, (list, tuple, range)):
            return iter(self.items)
        return map(self.items.__getitem__, range(self.count))

    def number(self, candidate: T) -> int:
        """Find the number of a candidate that occurs once."""
        if isinstance(self.items, range):
            # For anything but an int, a range looks at each of its items.
            value = plain(candidate)
            is_member = isinstance(value, int) and value in self.items
            found = [self.numbers[self.items.index(value)]] if is_member else []
        else:
            pairs = zip(self.numbers, self)
            matches = (number for number, item in pairs if is_same(item, candidate))
            found = list(islice(matches, 2))
        if len(found) != 1:
            fault = "is several of the candidates" if found else "is no candidate"
            raise ValueError(f"{candidate!r} {fault}")
        return found[0]

    def stretches(self, candidates: Iterable[T]) -> list[tuple[int, int]]:
        """Find the first and last numbers of stretches that hold just these candidates."""
        if isinstance(candidates, str):
            raise TypeError(f"give the candidates to skip as a list, such as [{candidates!r}]")
        items: object = self.items
        if isinstance(candidates, range) and isinstance(items, range):
            if candidates and abs(candidates.step) == abs(items.step):
                ends: Any = candidates
                return [(self.number(ends[0]), self.number(ends[-1]))]
        elif isinstance(items, (list, tuple)):
            candidates = list(candidates)
            try:
                numbers = dict(zip(items, self.numbers))
                if len(numbers) == self.count:
                    return [(numbers[each],) * 2 for each in candidates]
            except (KeyError, TypeError):
                pass  # Looking for each in turn needs no hash, and names what is missing.
        return [(number, number) for number in map(self.number, candidates)]

    def names(self, label: Callable[[T], str]) -> list[str] | tuple[int, bool]:
        """Name the candidates for a journal: by labels, or by the first and whether they rise."""
        items = self.items
        if (
            isinstance(items, range)
            and abs(items.step) == 1
            and label is str
            and self.count > _LISTED_NUMBERS
            and max(abs(items.start - items.step), abs(items[-1])) <= _core.MAX_POSITION
        ):
            return items.start, items.step > 0
        is_lazy = not isinstance(items, (list, tuple)) and not hasattr(items, "tolist")
        if is_lazy and self.count > _LISTED_LABELS:
            raise ValueError(
                f"a journal cannot list {self.count:,} candidates: "
                "search a range of their indices instead"
            )
        labels = [str(label(item)) for item in self]
        if "" in labels or len(set(labels)) < len(labels):
            name = "" if "" in labels else Counter(labels).most_common(1)[0][0]
            fault = f"several are called {name!r}" if name else "one has none"
            raise ValueError(
                f"a journal needs a name for each candidate, and {fault}: "
                "pass a function that names them as label="
            )
        return labels

    def select(self, stretches: list[tuple[int, int]]) -> Sequence[T]:
        """View the candidates of these stretches, without listing them."""
        if isinstance(self.items, range) and len(stretches) == 1:
            first, last = (number - self.numbers.start for number in stretches[0])
            return self.items[first : last + 1]
        return Selection(self, [range(first, last + 1) for first, last in stretches])


class Selection(Sequence[T]):
    """Some of a row's candidates, in order. It equals any sequence that has the same."""

    def __init__(self, row: Row[T], stretches: list[range]) -> None:
        self._row, self._stretches = row, stretches

    def __len__(self) -> int:
        return sum(map(len, self._stretches))

    def __iter__(self) -> Iterator[T]:
        return (self._row[number] for stretch in self._stretches for number in stretch)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: int | slice) -> T | list[T]:
        indices = range(len(self))
        if isinstance(index, slice):
            return [self[each] for each in indices[index]]
        index = indices[index]
        for stretch in self._stretches:
            if index < len(stretch):
                break
            index -= len(stretch)
        return self._row[stretch[index]]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        if len(self) <= 10:
            return repr(list(self))
        return f"<{len(self):,} candidates from {self[0]!r} to {self[-1]!r}>"
