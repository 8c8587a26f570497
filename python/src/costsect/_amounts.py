"""Costs and weights as users give them, and as the whole numbers that the libraries take."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any, Generic, SupportsFloat, Union

from . import _core
from ._graph import GraphRow
from ._row import Indexable, Row, T, plain

Amounts = Union[
    SupportsFloat, Indexable[SupportsFloat], Mapping[T, SupportsFloat], Callable[[T], SupportsFloat]
]

# Weights that are worked out as they are needed have 64 bits.
_MAX_WEIGHT = 2e18
_SAMPLES = 64


@dataclass(frozen=True)
class Unit:
    """What the libraries count: so many decimals of the user's own unit."""

    decimals: int = 0
    is_whole: bool = True
    is_rounded: bool = False

    @property
    def size(self) -> Fraction:
        return Fraction(10) ** -self.decimals

    def number(self, count: int | str, is_exact: bool = True) -> float:
        """Give an int if ints were given and the result is one, and otherwise a float."""
        value = Fraction(count) * self.size
        return int(value) if self.is_whole and is_exact and value.denominator == 1 else float(value)


@dataclass
class Scaled:
    """The series for each argument that was given, and the unit of the costs among them."""

    series: dict[str, _core.Series]
    unit: Unit


def scale(
    row: Row[T],
    costs: Mapping[str, Amounts[T] | None],
    weights: Amounts[T] | None,
    *,
    most_listed: int,
    unprobed: int = 0,
) -> Scaled:
    """Bring all costs to one unit, and the weights to another.

    A function is called at once for up to `most_listed` candidates, and otherwise as it is needed.
    So many candidates at the end as are `unprobed` need no cost.
    """

    def together(given: Mapping[str, Amounts[T] | None], unprobed: int, limit: float) -> Scaled:
        columns = [
            _Column(name, amounts, row, most_listed, unprobed)
            for name, amounts in given.items()
            if amounts is not None
        ]
        numbers = [column.numbers for column in columns]
        are_samples = any(column.function for column in columns)
        decimals, is_rounded = _core.choose_unit(numbers, limit, are_samples)
        unit = Unit(decimals, all(each.are_whole for each in numbers), is_rounded)
        return Scaled({column.name: column.series(unit) for column in columns}, unit)

    scaled = together(costs, unprobed, _core.MAX_PRICE)
    scaled.series.update(together({"weights": weights}, 0, _MAX_WEIGHT).series)
    return scaled


class _Column(Generic[T]):
    """One argument. `numbers` has all of its values, or else enough of them to choose a unit."""

    def __init__(
        self, name: str, amounts: Amounts[T], row: Row[T], most_listed: int, unprobed: int
    ) -> None:
        self.name, self._row = name, row
        self.function: Callable[[T], object] | None = None
        self._line: range | None = None
        self._is_constant = False

        needed = row.numbers[: row.count - unprobed]
        given = self._look_up(amounts) if isinstance(amounts, Mapping) else plain(amounts)
        if callable(given) and row.count <= most_listed:
            self.numbers = self._read([given(each) for each in islice(row, len(needed))], needed)
        elif callable(given):
            self.function = given
            samples = [*needed[:: len(needed) // _SAMPLES], needed[-1]]
            self.numbers = self._read([given(row[number]) for number in samples], samples)
        elif not hasattr(given, "__len__"):
            self._is_constant = True
            self.numbers = _core.Numbers([given], lambda _: name)
        else:
            self._check_sequence(given, len(needed))
            if isinstance(given, range) and given:
                self._line = given
                ends = [needed.start, needed.start + len(given) - 1]
                self.numbers = self._read([given[0], given[-1]], ends)
            else:
                self.numbers = self._read(
                    given if type(given) is list else list(given), row.numbers
                )

    def series(self, unit: Unit) -> _core.Series:
        first, function = self._row.numbers.start, self.function
        if self._is_constant:
            return self._linear(self.numbers.count_first(unit.decimals), 0)
        if self._line is not None:
            start, slope = (round(it / unit.size) for it in (self._line.start, self._line.step))
            if start + slope * (len(self._line) - 1) < 0 or not slope:
                raise ValueError(f"{self.name} is too wide a range to go with floats: give ints")
            return self._linear(start - slope * first, slope)
        if function is None:
            return _core.Series.listed(first, self.numbers, unit.decimals)
        items = self._row.items
        return _core.Series.function(
            lambda number: function(items[number - first]),
            self._name_at,
            unit.decimals,
            unit.is_whole,
        )

    def _linear(self, base: int, slope: int) -> _core.Series:
        if max(abs(base), abs(slope) * self._row.count) >= 1 << 126:
            raise ValueError(f"{self.name} must be at most 2**120: use a larger unit")
        return _core.Series.line(base, slope)

    def _read(self, values: list[object], numbers: Indexable[int]) -> _core.Numbers:
        return _core.Numbers(values, lambda at: self._name_at(numbers[at]))

    def _name_at(self, number: int) -> str:
        return f"{self.name} for {self._row[number]!r}"

    def _look_up(self, amounts: Mapping[T, object]) -> Callable[[T], object]:
        def look_up(candidate: T) -> object:
            try:
                return amounts[candidate]
            except KeyError:
                raise ValueError(f"{self.name} has nothing for {candidate!r}") from None

        return look_up

    def _check_sequence(self, given: Any, needed: int) -> None:  # noqa: ANN401
        if isinstance(given, (str, bytes, Set)) or isinstance(self._row, GraphRow):
            forms = "" if isinstance(self._row, GraphRow) else "a sequence, "
            raise TypeError(
                f"{self.name} must be a number, {forms}a mapping or a function, "
                f"not {type(given).__name__}"
            )
        if len(given) not in (needed, self._row.count):
            raise ValueError(
                f"{self.name} has {len(given):,} values for {self._row.count:,} candidates: "
                "give one for each"
            )
        if len(given) > _core.MAX_LISTED and not isinstance(given, range):
            raise ValueError(f"{self.name} may list at most 2**24 values: give a function instead")


def whole(name: str, value: int | None, least: int, most: int = 2**32 - 1) -> None:
    """Refuse a count that the libraries cannot take, naming its argument."""
    if value is not None and not isinstance(plain(value), int):
        raise TypeError(f"{name} must be an int, not {value!r}")
    if value is not None and not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most:,}, not {value}")
